//! A player, as it is stored and sent. The names are the layout: add to them with a default, and never change one.

use move_core::Instant;
use move_net::SessionKey;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::broker::ProcessId;

/// What a hand-over adds to a player's hop. One that is turned back adds one more, which outranks that hand-over and
/// no later one.
pub(crate) const HOP: u64 = 2;

/// Who a player is, for as long as its session lasts.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Passport {
    pub(crate) player: u64,
    #[serde(with = "serde_bytes")]
    pub(crate) key: [u8; 16],
    pub(crate) account: Option<String>,
}

/// The first half of a session's key names its line in the register.
pub(crate) fn line_name(SessionKey(key): SessionKey) -> u64 {
    u128::from_le_bytes(key) as u64
}

impl Passport {
    pub(crate) fn line_name(&self) -> u64 {
        line_name(SessionKey(self.key))
    }
}

/// One connection of a client. Of two for one player, the greater has the session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Link {
    pub(crate) joined_at: Instant,
    pub(crate) gateway: ProcessId,
    pub(crate) connection: u64,
}

/// How far a connection's input has been given to the game.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) link: Link,
    /// In bytes of frames.
    pub(crate) offset: u64,
    pub(crate) has_ended: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Traveller {
    pub(crate) passport: Passport,
    /// It only rises, so it tells a hand-over from an old copy of one.
    pub(crate) hop: u64,
    pub(crate) luggage: Option<ByteBuf>,
    /// Where it goes back to if its next scene is closing.
    pub(crate) from: Option<u32>,
    pub(crate) reading: Option<Reading>,
}

impl Traveller {
    pub(crate) fn player(&self) -> u64 {
        self.passport.player
    }

    pub(crate) fn luggage(&self) -> Option<&[u8]> {
        self.luggage.as_ref().map(|bytes| bytes.as_slice())
    }

    /// The connection that it is on, as far as is known.
    pub(crate) fn link(&self) -> Option<Link> {
        self.reading.filter(|reading| !reading.has_ended).map(|reading| reading.link)
    }
}
