//! Who is in the game.

use std::collections::HashMap;
use std::sync::Arc;

use move_core::Instant;
use move_net::{Goodbye, Reason, SessionKey};

use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::seat::{Presence, Seat};

/// The seats by session key. Lock it before a seat, never after.
#[derive(Debug, Default)]
pub(crate) struct Lobby {
    seats: HashMap<SessionKey, Arc<Seat>>,
    players_seen: u64,
}

impl Lobby {
    /// Gives a seat to a new connection, if the session is still there.
    pub(crate) fn resume(&self, key: SessionKey, outbox: &Arc<Outbox>) -> Option<Arc<Seat>> {
        let seat = self.seats.get(&key)?;
        seat.reconnect(outbox).then(|| seat.clone())
    }

    /// Seats a new player. When all seats are taken, the player who has been absent longest loses its own.
    pub(crate) fn add(&mut self, key: SessionKey, outbox: &Arc<Outbox>, seats_max: usize) -> Option<Arc<Seat>> {
        if self.seats.len() >= seats_max {
            let given_up = self.seats.remove(&self.longest_absent()?)?;
            given_up.end(Goodbye::new(Reason::Full, "a new player has the seat"));
        }
        self.players_seen += 1;
        let seat = Arc::new(Seat::new(PlayerId(self.players_seen), key, outbox.clone()));
        self.seats.insert(key, seat.clone());
        Some(seat)
    }

    pub(crate) fn remove(&mut self, seat: &Seat) {
        self.seats.remove(&seat.key);
    }

    /// One who has gone for good comes before any who may be back.
    fn longest_absent(&self) -> Option<SessionKey> {
        let absences = self.seats.values().filter_map(|seat| match seat.presence() {
            Presence::Connected(_) => None,
            Presence::Absent { since } => Some((since, seat.key)),
            Presence::Gone => Some((Instant::MIN, seat.key)),
        });
        absences.min().map(|(_, key)| key)
    }
}
