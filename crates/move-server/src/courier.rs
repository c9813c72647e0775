//! Where a [`Post`](crate::Post) leads.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::ensure;
use move_core::Instant;
use move_net::Goodbye;

use crate::doors::Arrival;
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::seat::Seat;
use crate::shared::Shared;

/// Each method does what that of `Post` says.
#[doc(hidden)]
pub trait Courier: Send + Sync {
    fn scene(&self) -> u32;
    fn has(&self, player: PlayerId) -> bool;
    /// `frames` is not called for a player who is absent.
    fn write(&mut self, player: PlayerId, frames: &mut dyn FnMut(&mut Vec<u8>));
    fn kick(&mut self, player: PlayerId, goodbye: Goodbye);
    /// Whether a player can be handed to this scene now.
    fn check_way(&self, scene: u32) -> anyhow::Result<()>;
    /// Only for a player that it has.
    fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>);
    fn open_scene(&mut self, plan: Vec<u8>) -> anyhow::Result<u32>;
    fn close_scene(&mut self, scene: u32) -> bool;
}

/// A player, as the scene that it is in knows it.
pub(crate) struct Resident {
    pub(crate) seat: Arc<Seat>,
    /// The connection that this scene has welcomed.
    pub(crate) outbox: Option<Arc<Outbox>>,
    /// The world has yet to send it a first update, so it needs no `rejoin`.
    pub(crate) is_new_here: bool,
    /// How often it had been handed over when it came.
    pub(crate) hops: u64,
}

/// For a scene whose players and neighbours are in the same hub.
pub(crate) struct LocalCourier<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) scene: u32,
    pub(crate) residents: &'a mut BTreeMap<PlayerId, Resident>,
    pub(crate) now: Instant,
}

impl Courier for LocalCourier<'_> {
    fn scene(&self) -> u32 {
        self.scene
    }

    fn has(&self, player: PlayerId) -> bool {
        self.residents.contains_key(&player)
    }

    fn write(&mut self, player: PlayerId, frames: &mut dyn FnMut(&mut Vec<u8>)) {
        if let Some(Resident { outbox: Some(outbox), .. }) = self.residents.get(&player) {
            outbox.write(frames);
        }
    }

    fn kick(&mut self, player: PlayerId, goodbye: Goodbye) {
        if let Some(resident) = self.residents.get(&player) {
            resident.seat.end(goodbye);
        }
    }

    fn check_way(&self, scene: u32) -> anyhow::Result<()> {
        ensure!(self.shared.doors.is_open(scene), "there is no scene {scene}");
        Ok(())
    }

    fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>) {
        if let Some(Resident { seat, .. }) = self.residents.remove(&player) {
            seat.send_to(scene, Some(luggage.into()));
            self.shared.send(scene, Arrival { seat, due: self.now, from: Some(self.scene) });
        }
    }

    fn open_scene(&mut self, plan: Vec<u8>) -> anyhow::Result<u32> {
        self.shared.open_scene(plan)
    }

    fn close_scene(&mut self, scene: u32) -> bool {
        self.shared.doors.close(scene)
    }
}
