//! Saving a unit, and the parts of that which move-scene shares. Nothing here is promised to other crates.
//!
//! Bytes of version 1 are rewritten as version 2, which is converted to the live types.

pub mod cbor;
pub(crate) mod convert;
mod envelope;
mod error;
pub mod v1;
pub mod v2;

use alloc::vec::Vec;

pub use envelope::{Format, Version};
pub use error::RestoreError;

use crate::Mover;

const FORMAT: Format = Format { name: "a saved unit", magic: *b"SFUN" };

impl Mover {
    /// The unit's whole state, in mid-motion or not. Every later release opens it.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.seal(&self.store())
    }

    /// A unit that goes on to the same bits as the one that was saved. See also [`transfer`](Self::transfer).
    ///
    /// # Errors
    /// If the bytes are no saved unit, are damaged, or come from a later release.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        let stored = FORMAT.open::<v1::Unit, v2::Unit>(bytes)?;
        Self::load(stored).map_err(|what| RestoreError::Invalid { what })
    }
}

#[cfg(test)]
mod tests;
