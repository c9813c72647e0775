//! Names for units.

use core::fmt;

use crate::gait::wire_enum;

/// Names a unit in events and updates: a slot, and how many units had that slot before.
///
/// A scene hands these out, and one for a unit that is gone never names another. It means nothing in another
/// scene. A host without a scene makes its own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct UnitId {
    /// Unique among the units that exist now.
    pub slot: u32,
    /// Tells apart the units that have had the slot.
    pub generation: u32,
}

impl UnitId {
    /// The first unit in a slot.
    pub const fn new(slot: u32) -> Self {
        Self { slot, generation: 0 }
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

wire_enum! {
    /// Which of a client's units is meant: the request's `index`.
    Role {
        /// The player's character. The client sees what is near it.
        #[default]
        Hero = 0, "hero";
        /// A pet.
        Pet = 1, "pet";
        /// A puppet.
        Puppet = 2, "puppet";
        /// An escort cart.
        Cart = 3, "cart";
    }
}

/// Names a zone of a scene. One for a zone that is gone never names another. It means nothing in another scene.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ZoneId(pub u64);

impl fmt::Display for ZoneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Names a watch on a range, as a [`ZoneId`] names a zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WatchId(pub u64);

impl fmt::Display for WatchId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
