//! The news of one publication.

use std::mem;

use super::watchers::Watchers;
use crate::clients::Clients;
use crate::observer::{Observer, Part};

/// The slots that all clients are told of in one publication. Three shared lists stay in the cache, and thousands do not.
#[derive(Debug, Clone, Default)]
pub(super) struct Lists {
    pub(super) left: Vec<u32>,
    pub(super) entered: Vec<u32>,
    pub(super) changed: Vec<u32>,
    /// Scratch, by client.
    cursors: Vec<usize>,
}

impl Lists {
    /// Starts afresh, and gives each client those of the `changed` units that it sees, in their order.
    pub(super) fn begin(&mut self, changed: &[u32], watchers: &mut Watchers, clients: &mut Clients) {
        self.left.clear();
        self.entered.clear();
        self.cursors.clear();
        self.cursors.resize(clients.slots.len(), 0);
        for &slot in changed {
            watchers.of(slot as usize).iter().for_each(|&client| self.cursors[client as usize] += 1);
        }
        let mut start = 0;
        for (client, cursor) in clients.slots.iter_mut().zip(&mut self.cursors) {
            client.observer.changed = Part { start, end: start + mem::replace(cursor, start) };
            start = client.observer.changed.end;
        }
        self.changed.resize(start, 0);
        for &slot in changed {
            for &client in watchers.of(slot as usize) {
                let cursor = &mut self.cursors[client as usize];
                self.changed[*cursor] = slot;
                *cursor += 1;
            }
        }
    }

    /// The units that left, entered and changed.
    pub(super) fn of(&self, observer: &Observer) -> [&[u32]; 3] {
        [(&self.left, observer.left), (&self.entered, observer.entered), (&self.changed, observer.changed)]
            .map(|(list, part)| &list[part.start..part.end])
    }
}
