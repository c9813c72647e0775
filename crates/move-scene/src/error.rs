//! Why a scene refused something.

use move_core::{MoveError, SpeedError, UnitId};

use crate::ClientId;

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
        /// Units or clients.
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
    /// The terrain's `Serialize` failed, or needs what the format of saves lacks, such as `#[serde(flatten)]`.
    #[error("the terrain cannot be written in postcard's encoding")]
    TerrainNotWritten,
    /// The unit refused.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// A speed rule could not be applied.
    #[error(transparent)]
    Speed(#[from] SpeedError),
}
