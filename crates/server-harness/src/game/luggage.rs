//! What a player brings to a scene. Checkpoints hold it, so add fields only with a default.

use move_core::save::Format;
use move_core::{Instant, RestoreError, Role};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

const FORMAT: Format = Format { name: "a player's luggage", magic: *b"SFLG" };

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Luggage {
    /// Without one, it gets a new hero.
    pub(super) party: Option<ByteBuf>,
    /// Where a new hero starts.
    pub(super) at: Option<[i32; 3]>,
    /// The checksum of the map that the party comes from.
    pub(super) map: Option<u64>,
    /// When its allowance of changes of scene is full again.
    pub(super) rested_at: Instant,
    /// Whose unit its hero rides on.
    pub(super) carrier: Option<(u64, Role)>,
}

impl Luggage {
    pub(super) fn pack(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    /// `None` for bytes of another kind.
    pub(super) fn unpack(bytes: &[u8]) -> Option<Result<Self, RestoreError>> {
        bytes.starts_with(&FORMAT.magic).then(|| FORMAT.open::<Self, Self>(bytes))
    }
}
