//! The name under which an effect is on a unit.

use core::fmt;

/// The most keyed effects that one unit may have.
pub const EFFECTS_MAX: usize = 64;

/// Why an effect is on a unit. A unit has one effect per source.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Source {
    /// The unit's own gaits.
    Gaits,
    /// Its mount or vehicle.
    Mount,
    /// A key of the host's choosing, such as a spell and its caster.
    Key(u64),
    /// The zone that it is in.
    Zone,
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gaits => write!(f, "gaits"),
            Self::Mount => write!(f, "mount"),
            Self::Key(key) => write!(f, "key {key}"),
            Self::Zone => write!(f, "zone"),
        }
    }
}
