//! Who is in the game. A player's seat outlives its connections, and goes along when it changes scenes.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use move_core::Request;
use move_net::{Goodbye, Reason, SessionKey};
use parking_lot::Mutex;

use super::PlayerId;
use super::outbox::Outbox;

/// What a connection passes on to a scene.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are requests")]
pub(super) enum Input {
    Request(Request),
    Game(Vec<u8>),
}

/// Where a player's connection and its scene meet.
#[derive(Debug)]
pub(super) struct Seat {
    pub(super) player: PlayerId,
    pub(super) key: SessionKey,
    state: Mutex<SeatState>,
}

#[derive(Debug)]
struct SeatState {
    presence: Presence,
    inbox: Vec<Input>,
}

#[derive(Debug, Clone)]
pub(super) enum Presence {
    Connected(Arc<Outbox>),
    Absent { since: Instant },
    Gone,
}

impl SeatState {
    fn is_held_by(&self, outbox: &Arc<Outbox>) -> bool {
        matches!(&self.presence, Presence::Connected(current) if Arc::ptr_eq(current, outbox))
    }
}

impl Seat {
    /// Queues input from a connection. False means that `limit` inputs are already waiting.
    pub(super) fn push(&self, from: &Arc<Outbox>, input: Input, limit: usize) -> bool {
        let mut state = self.state.lock();
        let has_room = state.inbox.len() < limit;
        if has_room && state.is_held_by(from) {
            state.inbox.push(input);
        }
        has_room
    }

    /// A connection has ended. It does nothing if another has taken its place.
    pub(super) fn disconnect(&self, outbox: &Arc<Outbox>, may_resume: bool) {
        let mut state = self.state.lock();
        if state.is_held_by(outbox) {
            state.presence = if may_resume { Presence::Absent { since: Instant::now() } } else { Presence::Gone };
        }
    }

    /// The scene's look at the seat, once a tick. It takes the waiting input, and ends an absence that is too long.
    pub(super) fn poll(&self, inputs: &mut Vec<Input>, absence_max: Duration) -> Presence {
        /// What a burst made the inbox grow by is given back.
        const INPUTS_KEPT: usize = 8;
        let mut state = self.state.lock();
        inputs.append(&mut state.inbox);
        state.inbox.shrink_to(INPUTS_KEPT);
        if matches!(state.presence, Presence::Absent { since } if since.elapsed() >= absence_max) {
            state.presence = Presence::Gone;
        }
        state.presence.clone()
    }

    /// Ends the session, and tells its connection why.
    pub(super) fn end(&self, goodbye: Goodbye) {
        if let Presence::Connected(outbox) = std::mem::replace(&mut self.state.lock().presence, Presence::Gone) {
            outbox.close(goodbye);
        }
    }
}

/// The seats by session key. Lock it before a seat, never after.
#[derive(Debug, Default)]
pub(super) struct Lobby {
    seats: HashMap<SessionKey, Arc<Seat>>,
    players_seen: u64,
}

impl Lobby {
    /// Gives a seat to a new connection, if the session is still there.
    pub(super) fn resume(&self, key: SessionKey, outbox: &Arc<Outbox>) -> Option<Arc<Seat>> {
        let seat = self.seats.get(&key)?;
        let mut state = seat.state.lock();
        match &state.presence {
            Presence::Gone => return None,
            Presence::Connected(old) => old.close(Goodbye::new(Reason::Replaced, "another connection has the session")),
            Presence::Absent { .. } => {}
        }
        state.presence = Presence::Connected(outbox.clone());
        state.inbox.clear();
        Some(seat.clone())
    }

    /// Seats a new player. When all seats are taken, the player who has been absent longest loses its own.
    pub(super) fn seat(&mut self, key: SessionKey, outbox: &Arc<Outbox>, seats_max: usize) -> Option<Arc<Seat>> {
        if self.seats.len() >= seats_max {
            let absent = self.seats.values().filter_map(|seat| match seat.state.lock().presence {
                Presence::Connected(_) => None,
                Presence::Absent { since } => Some((Some(since), seat.key)),
                Presence::Gone => Some((None, seat.key)),
            });
            let (_, key) = absent.min()?;
            self.seats.remove(&key)?.state.lock().presence = Presence::Gone;
        }
        self.players_seen += 1;
        let state = Mutex::new(SeatState { presence: Presence::Connected(outbox.clone()), inbox: Vec::new() });
        let seat = Arc::new(Seat { player: PlayerId(self.players_seen), key, state });
        self.seats.insert(key, seat.clone());
        Some(seat)
    }

    pub(super) fn remove(&mut self, seat: &Seat) {
        self.seats.remove(&seat.key);
    }
}
