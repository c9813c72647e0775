//! The names of a cluster's streams and subjects. They are part of what is stored.

use crate::broker::{Address, Key, Shelf};

/// Each stream's shelves. The first gives it its name.
pub(super) const STREAMS: [&[Shelf]; 4] =
    [&[Shelf::Leases, Shelf::Departures], &[Shelf::Players, Shelf::Counters], &[Shelf::Logs], &[Shelf::Checkpoints]];

pub(super) struct Names {
    pub(super) cluster: String,
}

impl Names {
    pub(super) fn stream(&self, shelf: Shelf) -> String {
        let first = STREAMS.iter().find(|shelves| shelves.contains(&shelf)).map_or(shelf, |shelves| shelves[0]);
        format!("{}-{}", self.cluster, first.name())
    }

    pub(super) fn subject(&self, Key { shelf, name }: Key) -> String {
        format!("{}.{}.{name}", self.cluster, shelf.name())
    }

    pub(super) fn subjects(&self, shelf: Shelf) -> String {
        format!("{}.{}.*", self.cluster, shelf.name())
    }

    pub(super) fn mailbox(&self, address: Address) -> String {
        match address {
            Address::Everyone => format!("{}.mail.all", self.cluster),
            Address::Process(id) => format!("{}.mail.{id}", self.cluster),
        }
    }
}
