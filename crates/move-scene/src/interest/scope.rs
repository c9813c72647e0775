//! All that the work on a band reads.

use move_core::Instant;

use super::index::Index;
use super::sight::Sight;
use crate::bits::Bits;
use crate::clients::Clients;
use crate::units::Units;

#[derive(Debug, Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) now: Instant,
    /// A band whose turn is before this is swept, since the next publication would be too late.
    pub(super) horizon: Instant,
    pub(super) sight: &'a Sight,
    pub(super) index: &'a Index,
    pub(super) units: &'a Units,
    pub(super) clients: &'a Clients,
    /// By slot, whether the unit is told afresh in this publication. Bytes are read faster than bits.
    pub(super) is_changed: &'a [bool],
    /// Those of them that have a new tag.
    pub(super) retagged: &'a Bits,
}
