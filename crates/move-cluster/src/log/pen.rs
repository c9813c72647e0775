//! Writing a scene's log and checkpoints, and erasing what they no longer need.

use std::sync::Arc;

use bytes::Bytes;
use serde_bytes::ByteBuf;

use super::entry::{Base, Entry, Phase, read_last};
use crate::broker::{PIECE_BYTES_MAX, Shelf};
use crate::planted::{self, Bug};
use crate::process::Process;
use crate::store::Store;

/// The right to write a log's next entry.
pub(crate) struct Pen {
    process: Arc<Process>,
    scene: u32,
    /// The last entry, whose fields are changed for the next.
    pub(crate) entry: Entry,
}

impl Pen {
    /// Takes the scene from whoever wrote `last`. `None` means that another entry came first.
    pub(crate) async fn fence(process: Arc<Process>, scene: u32, last: Entry) -> Option<Self> {
        let entry = Entry { tenure: process.machine.random(), index: 0, owner: Some(process.id), ..last };
        Self { process, scene, entry }.append(&[]).await
    }

    /// `None` means that the scene has another owner now.
    pub(crate) async fn append(mut self, records: &[u8]) -> Option<Self> {
        let mut rest = records;
        loop {
            let piece = rest.split_off(..rest.len().min(PIECE_BYTES_MAX)).unwrap_or_default();
            self.entry.index += 1;
            self.entry.now = self.process.clock.now();
            self.entry.is_partial = !rest.is_empty();
            self.entry.records = piece.to_vec().into();
            self.write_entry().await?;
            if rest.is_empty() {
                return Some(self);
            }
        }
    }

    async fn write_entry(&mut self) -> Option<()> {
        let Process { store, meters, .. } = &*self.process;
        let key = Shelf::Logs.key(self.scene);
        let bytes = Bytes::from(self.entry.seal());
        self.entry.records = ByteBuf::new();
        self.entry.sequence = loop {
            if planted::is(Bug::WritesPastFence) {
                break store.write(key, bytes.clone()).await;
            }
            if let Some(sequence) = store.write_after(key, self.entry.sequence, bytes.clone()).await {
                break sequence;
            }
            let last = read_last(store, self.scene).await.ok()??;
            match (last.tenure == self.entry.tenure, last.index == self.entry.index) {
                // An earlier try was stored, and its answer was lost.
                (true, true) => break last.sequence,
                (true, false) => self.entry.sequence = last.sequence,
                // NATS also refuses a write while another for that subject is under way.
                (false, _) if last.sequence == self.entry.sequence => {}
                (false, _) => return None,
            }
            tokio::time::sleep(self.process.tick()).await;
        };
        meters.log_entries.inc();
        meters.log_bytes.inc_by(bytes.len() as u64);
        Some(())
    }
}

/// Starts a scene's log with these records, which fit in one entry, unless it has a log. It has no owner yet.
pub(crate) async fn create(process: &Process, scene: u32, records: Vec<u8>) {
    let key = Shelf::Logs.key(scene);
    let entry = Entry {
        birth: process.machine.random(),
        tenure: 0,
        index: 1,
        owner: None,
        phase: Phase::Open,
        base: Base::default(),
        now: process.clock.now(),
        is_partial: false,
        records: records.into(),
        sequence: 0,
    };
    // It looks first, since a refused write can set the replicas of an old NATS apart.
    if process.store.read_last(key).await.is_none() {
        process.store.write_after(key, 0, entry.seal()).await;
    }
}

/// Returns the sequences of its pieces. It needs no fence, since it counts only once an entry names them.
pub(crate) async fn write_checkpoint(process: &Process, scene: u32, bytes: Vec<u8>) -> Vec<u64> {
    let mut rest = Bytes::from(bytes);
    let mut pieces = Vec::new();
    while pieces.is_empty() || !rest.is_empty() {
        let piece = rest.split_to(rest.len().min(PIECE_BYTES_MAX));
        process.meters.checkpoint_bytes.inc_by(piece.len() as u64);
        pieces.push(process.store.write(Shelf::Checkpoints.key(scene), piece).await);
    }
    pieces
}

/// Erases what is older than a base that the log names. That is harmless however late it comes.
pub(crate) async fn trim(store: &Store, scene: u32, base: &Base) {
    store.erase_through(Shelf::Logs.key(scene), base.covers).await;
    store.erase_through(Shelf::Checkpoints.key(scene), base.pieces.first().map_or(0, |first| first - 1)).await;
}

/// Erases a scene whose last entry says that it has ended. The log goes last, so that this can be taken up again.
pub(crate) async fn erase(store: &Store, scene: u32, last: &Entry) {
    store.erase_through(Shelf::Checkpoints.key(scene), last.base.pieces.last().copied().unwrap_or(0)).await;
    store.erase_through(Shelf::Logs.key(scene), last.sequence).await;
}
