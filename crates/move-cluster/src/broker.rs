//! All that the cluster's logic asks of NATS. The simulation gives it another.

use bytes::Bytes;
use futures_util::future::BoxFuture;

/// What is longer is cut into pieces of this size. NATS takes 1 MiB by default.
pub(crate) const PIECE_BYTES_MAX: usize = 512 << 10;

/// Names one run of a node or a gateway. It is random.
pub(crate) type ProcessId = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Address {
    Everyone,
    Process(ProcessId),
}

/// A kind of stored message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shelf {
    /// By node. Only the last is kept, and only for the length of a lease.
    Leases,
    /// By account, and kept in the same way.
    Departures,
    /// By session. Only the last is kept.
    Players,
    /// Only the last is kept.
    Counters,
    /// By scene.
    Logs,
    /// By scene, in pieces.
    Checkpoints,
}

impl Shelf {
    pub(crate) fn key(self, name: impl Into<u64>) -> Key {
        Key { shelf: self, name: name.into() }
    }

    pub(crate) fn keeps_only_the_last(self) -> bool {
        !matches!(self, Self::Logs | Self::Checkpoints)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Leases => "leases",
            Self::Departures => "departures",
            Self::Players => "players",
            Self::Counters => "counters",
            Self::Logs => "logs",
            Self::Checkpoints => "checkpoints",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub(crate) shelf: Shelf,
    pub(crate) name: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Stored {
    /// It rises with each message on its shelf, from 1 and with gaps.
    pub(crate) sequence: u64,
    pub(crate) bytes: Bytes,
}

/// After an error, what was asked may have been done, or may yet be.
pub(crate) type Answer<'a, T> = BoxFuture<'a, anyhow::Result<T>>;

pub(crate) trait Broker: Send + Sync {
    /// It may be lost, repeated or delayed.
    fn send(&self, to: Address, bytes: Bytes) -> BoxFuture<'_, ()>;

    /// Returns its sequence. `None` means that `after` is not that of the key's last message, which is 0 for none.
    fn write(&self, key: Key, after: Option<u64>, bytes: Bytes) -> Answer<'_, Option<u64>>;

    fn read_last(&self, key: Key) -> Answer<'_, Option<Stored>>;

    /// The key's first message with at least this sequence.
    fn read_from(&self, key: Key, sequence: u64) -> Answer<'_, Option<Stored>>;

    /// Erases the key's messages up to this one. Where only the last is kept, it must be one that the key has had.
    fn erase_through(&self, key: Key, sequence: u64) -> Answer<'_, ()>;

    /// The names that have messages.
    fn list(&self, shelf: Shelf) -> Answer<'_, Vec<u64>>;

    /// What is wrong with the connection, if anything is.
    fn trouble(&self) -> Option<String>;
}
