//! How the results of a tick reach the players.

use std::collections::BTreeMap;
use std::sync::Arc;

use move_core::{Instant, RefusalCode, UpdateView};
use move_net::{Goodbye, ServerMessage, TickEncoder};

use crate::doors::{Arrival, Luggage};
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
    pub(crate) was_handed_over: bool,
}

/// Where a [`World`](crate::World) puts the results of a tick. What is for a player who is absent is dropped.
pub struct Post<'a> {
    pub(crate) shared: &'a Shared,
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

    /// Ends a player's session, and tells it why. The world hears of it as a [leave](crate::World::leave) in the next tick.
    pub fn kick(&mut self, player: PlayerId, goodbye: Goodbye) {
        if let Some(resident) = self.residents.get(&player) {
            resident.seat.end(goodbye);
        }
    }

    /// Whether the server has a scene of this number.
    pub fn has_scene(&self, scene: u32) -> bool {
        self.shared.doors.queue_length(scene).is_some()
    }

    /// Passes a player, which the world has taken out, to another scene. Its connection stays, and it is welcomed there.
    /// What was posted to it before is delivered, and what is posted afterwards is dropped.
    ///
    /// That scene gets `luggage` when its own clock has reached this one's.
    ///
    /// # Panics
    /// If the server has no such scene.
    pub fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>) {
        if let Some(Resident { seat, .. }) = self.residents.remove(&player) {
            let luggage = Luggage { packed_at: self.now, bytes: luggage };
            self.shared.doors.push(scene, Arrival { seat, luggage: Some(luggage) });
            self.shared.metrics.hand_overs.inc();
        }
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
}
