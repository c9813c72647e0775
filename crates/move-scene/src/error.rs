//! Why a scene refused something.

use move_core::{GroundChange, Instant, MoveError, SpeedError, UnitId, WatchId, ZoneId};

use crate::client_id::ClientId;

/// Why a scene refused something. Nothing has changed, unless it is a [pull-back](MoveError::pulls_back).
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneError {
    /// The unit is gone, or never existed.
    #[error("there is no unit {0}")]
    UnknownUnit(UnitId),
    /// The client is gone, or never existed.
    #[error("there is no client {0}")]
    UnknownClient(ClientId),
    /// The scene has as many as it may.
    #[error("a scene has at most {limit} {what}")]
    Full {
        /// What there are too many of, such as units or clients.
        what: &'static str,
        /// The bound.
        limit: usize,
    },
    /// The carrier has no free seat, or one of the two already carries or is carried.
    #[error("unit {carrier} cannot take this passenger")]
    NoSeat {
        /// The would-be carrier.
        carrier: UnitId,
    },
    /// The terrain's `Serialize` failed.
    #[error("the terrain cannot be written: its `Serialize` failed")]
    TerrainNotWritten,
    /// The unit refused.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// A speed rule could not be applied.
    #[error(transparent)]
    Speed(#[from] SpeedError),
    /// The terrain has no such part, or the part cannot take that state.
    #[error("the terrain has no part {} that can take the state {}", .0.part, .0.state)]
    UnknownGround(GroundChange),
    /// The zone is gone, or never existed.
    #[error("there is no zone {0}")]
    UnknownZone(ZoneId),
    /// The watch is gone, or never existed.
    #[error("there is no watch {0}")]
    UnknownWatch(WatchId),
    /// The shape of a zone or a hit check makes no sense.
    #[error("the shape is bad: {why}")]
    BadShape {
        /// What is wrong with it.
        why: &'static str,
    },
    /// A size of a zone, a watch or a hit check is past its limit.
    #[error("{what} is over the limit of {limit}")]
    TooLarge {
        /// Which.
        what: &'static str,
        /// The most that it may be.
        limit: u32,
    },
    /// A zone, a watch or a hit check was limited to a mask of 0.
    #[error("the mask of groups is 0, which no unit can match")]
    NoGroups,
    /// A hit check asked about the future, or about more than [`HISTORY`](move_core::HISTORY) ago.
    #[error("{at} is not within the second up to {now}")]
    OutOfHistory {
        /// The instant asked about.
        at: Instant,
        /// The scene's clock.
        now: Instant,
    },
}
