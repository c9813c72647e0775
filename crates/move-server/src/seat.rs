//! Where a player's connection and its scene meet. A seat outlives its connections, and goes along to other scenes.
//! So the limits on a player are kept here.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use move_core::{Instant, Request};
use move_net::{Goodbye, Reason, SessionKey};
use parking_lot::Mutex;

use crate::allowance::{Allowance, MessageAllowance};
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::settings::Limits;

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
    /// The instant is on the clock that stops in pauses.
    Absent {
        since: Instant,
    },
    Gone,
}

/// The scene that a player was last sent to.
#[derive(Debug, Clone)]
pub(crate) struct Whereabouts {
    pub(crate) scene: u32,
    /// How often it has been handed over.
    pub(crate) hops: u64,
    /// What it took there. It is kept, as that scene's checkpoint may be from before it came.
    pub(crate) luggage: Option<Arc<[u8]>>,
}

#[derive(Debug)]
pub(crate) struct Seat {
    pub(crate) player: PlayerId,
    pub(crate) key: SessionKey,
    pub(crate) account: Option<String>,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    presence: Presence,
    whereabouts: Whereabouts,
    inbox: Vec<Input>,
    messages: MessageAllowance,
    joins: Allowance,
}

impl State {
    fn is_held_by(&self, outbox: &Arc<Outbox>) -> bool {
        matches!(&self.presence, Presence::Connected(current) if Arc::ptr_eq(current, outbox))
    }
}

pub(crate) fn too_many_joins(limits: &Limits) -> Goodbye {
    Goodbye::new(Reason::Flood, format!("over {} joins a minute", limits.joins_per_minute))
}

impl Seat {
    pub(crate) fn new(
        player: PlayerId,
        key: SessionKey,
        account: Option<String>,
        presence: Presence,
        whereabouts: Whereabouts,
        messages: MessageAllowance,
    ) -> Self {
        let state = State { presence, whereabouts, inbox: Vec::new(), messages, joins: Allowance::default() };
        Self { player, key, account, state: Mutex::new(state) }
    }

    pub(crate) fn presence(&self) -> Presence {
        self.state.lock().presence.clone()
    }

    pub(crate) fn whereabouts(&self) -> Whereabouts {
        self.state.lock().whereabouts.clone()
    }

    /// Notes a hand-over.
    pub(crate) fn send_to(&self, scene: u32, luggage: Option<Arc<[u8]>>) {
        let whereabouts = &mut self.state.lock().whereabouts;
        *whereabouts = Whereabouts { scene, hops: whereabouts.hops + 1, luggage };
    }

    /// Pays for one message.
    pub(crate) fn spend(&self, now: Instant, paused: Duration, limits: &Limits) -> Result<(), Goodbye> {
        self.state.lock().messages.spend(now, paused, limits)
    }

    /// Queues input from a connection.
    pub(crate) fn push(&self, from: &Arc<Outbox>, input: Input, limits: &Limits) -> Result<(), Goodbye> {
        let mut state = self.state.lock();
        if state.inbox.len() >= state.messages.waiting_max(limits) {
            return Err(Goodbye::new(Reason::Flood, "too many messages are waiting for the scene"));
        }
        if state.is_held_by(from) {
            state.inbox.push(input);
        }
        Ok(())
    }

    /// Gives the seat to a new connection. False means that the session has ended.
    pub(crate) fn reconnect(&self, outbox: &Arc<Outbox>, now: Instant, limits: &Limits) -> Result<bool, Goodbye> {
        let mut state = self.state.lock();
        if matches!(state.presence, Presence::Gone) {
            return Ok(false);
        }
        if !state.joins.spend_of_minute(now, limits.joins_per_minute) {
            return Err(too_many_joins(limits));
        }
        if let Presence::Connected(old) = mem::replace(&mut state.presence, Presence::Connected(outbox.clone())) {
            old.close(Goodbye::new(Reason::Replaced, "another connection has the session"));
        }
        state.inbox.clear();
        Ok(true)
    }

    /// A connection has ended, and leaves the player absent or gone. It does nothing if another has taken its place.
    pub(crate) fn disconnect(&self, outbox: &Arc<Outbox>, presence: Presence) {
        let mut state = self.state.lock();
        if state.is_held_by(outbox) {
            state.presence = presence;
        }
    }

    /// The scene's look at the seat, once a tick. It takes the waiting input, and ends an absence that is too long.
    pub(crate) fn poll(&self, awake: Instant, absence_max: Duration, inputs: &mut Vec<Input>) -> Presence {
        let mut state = self.state.lock();
        inputs.append(&mut state.inbox);
        state.inbox.shrink_to(INBOX_CAPACITY_KEPT);
        if matches!(state.presence, Presence::Absent { since } if awake.since(since) >= absence_max) {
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
