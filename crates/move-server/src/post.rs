//! How the results of a tick reach the players.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, bail};
use move_core::{Instant, RefusalCode, UpdateView};
use move_net::{Goodbye, ServerMessage, TickEncoder};

use crate::doors::Arrival;
use crate::metrics::Failure;
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::seat::Seat;
use crate::shared::Shared;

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

/// Where a [`World`](crate::World) puts the results of a tick. What is for a player who is absent is dropped.
pub struct Post<'a> {
    pub(crate) shared: &'a Shared,
    pub(crate) scene: u32,
    pub(crate) residents: &'a mut BTreeMap<PlayerId, Resident>,
    pub(crate) encoder: TickEncoder<'a>,
    pub(crate) now: Instant,
}

impl Post<'_> {
    /// Sends a player its update. All the views of a tick share one table of sightings.
    pub fn update(&mut self, player: PlayerId, view: &UpdateView<'_>) {
        if let Some(Resident { outbox: Some(outbox), .. }) = self.residents.get(&player) {
            outbox.write(|out| self.encoder.write_frame(view, out));
        }
    }

    /// Sends a player a game message.
    pub fn game_message(&mut self, player: PlayerId, bytes: Vec<u8>) {
        if let Some(Resident { outbox: Some(outbox), .. }) = self.residents.get(&player) {
            outbox.send(&ServerMessage::Game(bytes));
        }
    }

    /// Ends a player's session, and tells it why. It [leaves](crate::World::leave) in the next tick.
    pub fn kick(&mut self, player: PlayerId, goodbye: Goodbye) {
        if let Some(resident) = self.residents.get(&player) {
            resident.seat.end(goodbye);
        }
    }

    /// Passes a player, which the world has taken out, to another scene. Its connection stays, and it is welcomed there.
    /// What was posted to it before is delivered, and what is posted afterwards is dropped.
    ///
    /// That scene gets `luggage` when its own clock has reached this one's. If there is no such scene, or it closes
    /// first, the player joins this one again with its luggage.
    pub fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>) {
        if let Some(Resident { seat, .. }) = self.residents.remove(&player) {
            seat.send_to(scene, Some(luggage.into()));
            self.shared.send(scene, Arrival { seat, due: self.now, from: Some(self.scene) });
            self.shared.metrics.hand_overs.inc();
        }
    }

    /// The same, but it looks first. `pack` takes the player out of the world, and returns its luggage.
    ///
    /// # Errors
    /// If there is no such scene, or no such player here. `pack` is not called then, so the player stays.
    pub fn try_hand_over(
        &mut self,
        player: PlayerId,
        scene: u32,
        pack: impl FnOnce() -> Vec<u8>,
    ) -> anyhow::Result<()> {
        self.residents.get(&player).with_context(|| format!("player {player} is not in scene {}", self.scene))?;
        if !self.shared.doors.is_open(scene) {
            self.shared.metrics.count_failure(Failure::HandOver);
            bail!("there is no scene {scene}");
        }
        self.hand_over(player, scene, pack());
        Ok(())
    }

    /// Opens a scene whose world the server's `Game` makes from `plan`, off the tick. Returns its number, to which
    /// players can be handed over at once. No client can join it unasked.
    ///
    /// # Errors
    /// If `limits.scenes` are open, or the server has no `Game`.
    pub fn open_scene(&mut self, plan: Vec<u8>) -> anyhow::Result<u32> {
        self.shared.open_scene(plan)
    }

    /// [Closes](crate::Stage::close) a scene after its present tick. It may be this one. False means that there is none.
    pub fn close_scene(&mut self, scene: u32) -> bool {
        self.shared.doors.close(scene)
    }

    /// Counts a refusal in the metrics.
    pub fn count_refusal(&mut self, code: RefusalCode) {
        self.shared.metrics.count_refusal(code);
    }

    /// Counts a request that was obeyed only because the rules observe and do not enforce.
    pub fn count_would_refuse(&mut self, code: RefusalCode) {
        self.shared.metrics.count_would_refuse(code);
    }

    /// Counts a pull-back in the metrics.
    pub fn count_pull_back(&mut self) {
        self.shared.metrics.pull_backs.inc();
    }

    /// Counts a recording that could not be written.
    pub fn count_lost_recording(&mut self) {
        self.shared.metrics.count_failure(Failure::Recording);
    }
}
