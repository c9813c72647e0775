//! One message of a log. The names are the layout: add to them with a default, and never change one.

use anyhow::Context;
use move_core::Instant;
use move_core::save::Format;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::broker::{ProcessId, Shelf, Stored};
use crate::store::Store;

const FORMAT: Format = Format { name: "an entry of a scene's log", magic: *b"SFLE" };

/// Where a restoration starts.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Base {
    /// The sequences of the checkpoint's pieces. A new scene has none.
    pub(crate) pieces: Vec<u64>,
    /// That of the last entry which the checkpoint covers.
    pub(crate) covers: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Open,
    Closing,
    /// Only its erasing is left to do.
    Ended,
}

/// All but its records is repeated in each, so that the last one tells how things stand.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// Random. It tells a first scene from an earlier one of that number.
    pub(crate) birth: u64,
    /// Random, and new for each owner.
    pub(crate) tenure: u64,
    /// Its place among those of its tenure.
    pub(crate) index: u64,
    /// With none, any node may take the scene at once.
    pub(crate) owner: Option<ProcessId>,
    pub(crate) phase: Phase,
    pub(crate) base: Base,
    pub(crate) now: Instant,
    /// Its records go on in the next entry, and count only with those.
    pub(crate) is_partial: bool,
    pub(crate) records: ByteBuf,
    #[serde(skip)]
    pub(crate) sequence: u64,
}

impl Entry {
    pub(super) fn seal(&self) -> Vec<u8> {
        FORMAT.seal(self)
    }

    pub(super) fn open(stored: &Stored) -> anyhow::Result<Self> {
        let entry = FORMAT.open::<Self, Self>(&stored.bytes).context("its log cannot be read")?;
        Ok(Self { sequence: stored.sequence, ..entry })
    }
}

/// `None` if there is no such scene.
pub(crate) async fn read_last(store: &Store, scene: u32) -> anyhow::Result<Option<Entry>> {
    store.read_last(Shelf::Logs.key(scene)).await.as_ref().map(Entry::open).transpose()
}
