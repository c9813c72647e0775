//! What the polygons and links with one area number mean.

use move_core::Passage;

use super::error::MeshError;
use super::limits::{COST_PERCENT_MAX, COST_PERCENT_MIN};

/// What the polygons and links with one area number mean. The default is [`GROUND`](Self::GROUND).
///
/// ```
/// use move_nav::Area;
///
/// let swamp = Area::WATER.with_cost_percent(250);
/// assert!(swamp.is_water && swamp.is_open);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Area {
    /// What a route pays for distance here, from 100 to 100,000. It changes no unit's speed.
    pub cost_percent: u32,
    /// It is for swimmers. A link takes no notice.
    pub is_water: bool,
    /// False shuts it to everyone, as a door.
    pub is_open: bool,
}

impl Area {
    /// Open, dry, and at the least cost.
    pub const GROUND: Self = Self { cost_percent: COST_PERCENT_MIN, is_water: false, is_open: true };
    /// Open water, at the least cost.
    pub const WATER: Self = Self { is_water: true, ..Self::GROUND };

    /// The same, at another cost.
    #[must_use]
    pub const fn with_cost_percent(self, cost_percent: u32) -> Self {
        Self { cost_percent, ..self }
    }

    /// The same, open or shut.
    #[must_use]
    pub const fn with_open(self, is_open: bool) -> Self {
        Self { is_open, ..self }
    }

    /// Whether a leg of this passage may enter it.
    #[inline]
    pub const fn is_open_to(self, passage: Passage) -> bool {
        self.is_open
            && match passage {
                Passage::Land => !self.is_water,
                Passage::Water => self.is_water,
                Passage::LandAndWater => true,
            }
    }

    pub(super) fn checked(self) -> Result<Self, MeshError> {
        let is_in_range = (COST_PERCENT_MIN..=COST_PERCENT_MAX).contains(&self.cost_percent);
        if is_in_range { Ok(self) } else { Err(MeshError::Cost { percent: self.cost_percent }) }
    }
}

impl Default for Area {
    fn default() -> Self {
        Self::GROUND
    }
}
