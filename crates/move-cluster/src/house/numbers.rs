//! Numbers for new scenes. A node reserves them ahead, so that a tick can have one at once.

use std::collections::VecDeque;

use anyhow::Context;
use parking_lot::Mutex;

use crate::broker::Shelf;
use crate::store::Store;

/// Those below are for first scenes, so that a game can add more of them later.
pub(crate) const FIRST_INSTANCE: u32 = 1 << 16;
const BLOCK: u32 = 1024;
const COUNTER: u64 = 0;

#[derive(Default)]
pub(crate) struct Numbers(Mutex<VecDeque<u32>>);

impl Numbers {
    pub(crate) fn take(&self) -> anyhow::Result<u32> {
        self.0.lock().pop_front().context("the node has used the scene numbers that it had reserved")
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// Returns once it has at least a block.
    pub(crate) async fn fill(&self, store: &Store) -> anyhow::Result<()> {
        let key = Shelf::Counters.key(COUNTER);
        while self.0.lock().len() < BLOCK as usize {
            let (first, sequence) = match store.read_last(key).await {
                Some(stored) => (u32::from_le_bytes(stored.bytes[..].try_into()?), stored.sequence),
                None => (FIRST_INSTANCE, 0),
            };
            let end = first.checked_add(BLOCK).context("every scene number is taken")?;
            if store.write_after(key, sequence, end.to_le_bytes().to_vec()).await.is_some() {
                self.0.lock().extend(first..end);
            }
        }
        Ok(())
    }
}
