//! The layout of a checkpoint. The names are the layout: add to them with a default, and never change one.

use std::collections::BTreeMap;
use std::sync::Arc;

use move_core::Instant;
use move_core::save::Format;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub(super) const ROSTER: Format = Format { name: "a checkpoint", magic: *b"SFCP" };
pub(super) const RESTING: Format = Format { name: "a checkpoint of resting scenes", magic: *b"SFCR" };

/// The sessions, and the scenes in which anything happens. No world in it is newer than its sessions.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    /// The server's clock.
    pub(super) now: Instant,
    /// The calendar's, at the same moment.
    pub(super) unix_micros: u64,
    pub(super) next_scene: u32,
    pub(super) players_seen: u64,
    /// Every scene that is open, with its plan.
    pub(super) scenes: BTreeMap<u32, Option<ByteBuf>>,
    pub(super) worlds: Worlds,
    pub(super) sessions: Vec<Session>,
    /// Those whose state the game has yet to store.
    pub(super) departures: Vec<Departure>,
}

pub(super) type Worlds = BTreeMap<u32, Arc<World>>;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct World {
    pub(super) at: Instant,
    pub(super) is_resting: bool,
    /// Each with the number of its hand-overs.
    pub(super) players: Vec<(u64, u64)>,
    pub(super) bytes: Option<ByteBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Session {
    pub(super) player: u64,
    #[serde(with = "serde_bytes")]
    pub(super) key: [u8; 16],
    pub(super) account: Option<String>,
    pub(super) has_ended: bool,
    pub(super) scene: u32,
    pub(super) hops: u64,
    /// Only if that scene's world does not have it yet.
    pub(super) luggage: Option<ByteBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Departure {
    pub(super) account: String,
    pub(super) luggage: Option<ByteBuf>,
}
