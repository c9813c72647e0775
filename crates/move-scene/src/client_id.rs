//! Names for clients.

use std::fmt;

/// Names a client of a scene. One for a client that is gone never names another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClientId {
    /// Unique among the clients that exist now. Free slots are reused, so it is a good index for the host's own table.
    pub slot: u32,
    /// Tells apart the clients that have had the slot.
    pub generation: u32,
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}
