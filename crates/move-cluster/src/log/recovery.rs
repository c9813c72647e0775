//! Reads back what a scene's earlier owners have left.

use std::mem;

use anyhow::Context;

use super::entry::Entry;
use crate::broker::Shelf;
use crate::store::Store;

pub(crate) struct Remains {
    pub(crate) checkpoint: Option<Vec<u8>>,
    /// The records of each append since.
    pub(crate) appends: Vec<Vec<u8>>,
}

/// It reads after the fence is written, so that nothing can come in between.
pub(crate) async fn recover(store: &Store, scene: u32, fence: &Entry) -> anyhow::Result<Remains> {
    let mut checkpoint = Vec::new();
    for &sequence in &fence.base.pieces {
        let piece = store.read_from(Shelf::Checkpoints.key(scene), sequence).await;
        let piece = piece.filter(|piece| piece.sequence == sequence).context("a piece of its checkpoint is missing")?;
        checkpoint.extend_from_slice(&piece.bytes);
    }

    let mut appends = Vec::new();
    let mut unfinished = Vec::new();
    let mut sequence = fence.base.covers;
    let mut last_place = None;
    while sequence < fence.sequence {
        let stored = store.read_from(Shelf::Logs.key(scene), sequence + 1).await.context("its log has been erased")?;
        let entry = Entry::open(&stored)?;
        sequence = entry.sequence;
        match last_place.replace((entry.tenure, entry.index)) {
            // NATS before 2.9.21 can store both a write and its retry.
            Some(place) if place == (entry.tenure, entry.index) => continue,
            Some((tenure, _)) if tenure != entry.tenure => unfinished.clear(),
            _ => {}
        }
        unfinished.extend_from_slice(&entry.records);
        if !entry.is_partial && !unfinished.is_empty() {
            appends.push(mem::take(&mut unfinished));
        }
    }
    Ok(Remains { checkpoint: (!fence.base.pieces.is_empty()).then_some(checkpoint), appends })
}
