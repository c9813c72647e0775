//! Where a player's connection and its scene meet. A seat outlives its connections, and goes along to other scenes.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use move_core::{Instant, Request};
use move_net::{Goodbye, Reason, SessionKey};
use parking_lot::Mutex;

use crate::outbox::Outbox;
use crate::player::PlayerId;

/// What a burst made the inbox grow by, beyond this, is given back.
const INBOX_CAPACITY_KEPT: usize = 8;

/// What a connection passes on to a scene.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly all are requests")]
pub(crate) enum Input {
    Request(Request),
    Game(Vec<u8>),
}

#[derive(Debug, Clone)]
pub(crate) enum Presence {
    Connected(Arc<Outbox>),
    Absent { since: Instant },
    Gone,
}

#[derive(Debug)]
pub(crate) struct Seat {
    pub(crate) player: PlayerId,
    pub(crate) key: SessionKey,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    presence: Presence,
    inbox: Vec<Input>,
}

impl State {
    fn is_held_by(&self, outbox: &Arc<Outbox>) -> bool {
        matches!(&self.presence, Presence::Connected(current) if Arc::ptr_eq(current, outbox))
    }
}

impl Seat {
    pub(crate) fn new(player: PlayerId, key: SessionKey, outbox: Arc<Outbox>) -> Self {
        let state = State { presence: Presence::Connected(outbox), inbox: Vec::new() };
        Self { player, key, state: Mutex::new(state) }
    }

    pub(crate) fn presence(&self) -> Presence {
        self.state.lock().presence.clone()
    }

    /// Queues input from a connection. False means that `limit` inputs are already waiting.
    pub(crate) fn push(&self, from: &Arc<Outbox>, input: Input, limit: usize) -> bool {
        let mut state = self.state.lock();
        let has_room = state.inbox.len() < limit;
        if has_room && state.is_held_by(from) {
            state.inbox.push(input);
        }
        has_room
    }

    /// Gives the seat to a new connection. False means that the session has ended.
    pub(crate) fn reconnect(&self, outbox: &Arc<Outbox>) -> bool {
        let mut state = self.state.lock();
        match &state.presence {
            Presence::Gone => return false,
            Presence::Connected(old) => old.close(Goodbye::new(Reason::Replaced, "another connection has the session")),
            Presence::Absent { .. } => {}
        }
        state.presence = Presence::Connected(outbox.clone());
        state.inbox.clear();
        true
    }

    /// A connection has ended, and leaves the player absent or gone. It does nothing if another has taken its place.
    pub(crate) fn disconnect(&self, outbox: &Arc<Outbox>, presence: Presence) {
        let mut state = self.state.lock();
        if state.is_held_by(outbox) {
            state.presence = presence;
        }
    }

    /// The scene's look at the seat, once a tick. It takes the waiting input, and ends an absence that is too long.
    pub(crate) fn poll(&self, now: Instant, absence_max: Duration, inputs: &mut Vec<Input>) -> Presence {
        let mut state = self.state.lock();
        inputs.append(&mut state.inbox);
        state.inbox.shrink_to(INBOX_CAPACITY_KEPT);
        if matches!(state.presence, Presence::Absent { since } if now.since(since) >= absence_max) {
            state.presence = Presence::Gone;
        }
        state.presence.clone()
    }

    /// Ends the session, and tells its connection why if it has one.
    pub(crate) fn end(&self, goodbye: Goodbye) {
        if let Presence::Connected(outbox) = mem::replace(&mut self.state.lock().presence, Presence::Gone) {
            outbox.close(goodbye);
        }
    }
}
