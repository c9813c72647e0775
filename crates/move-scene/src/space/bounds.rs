//! Boxes of whole units over the ground, rounded outwards.

use super::flat::{Flat, UNIT};

/// Coordinates are within a billion and ranges within ten million, so these do not overflow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(super) low: [i32; 2],
    pub(super) high: [i32; 2],
}

impl Bounds {
    #[inline]
    pub(crate) fn of(point: impl Into<Flat>) -> Self {
        let point = point.into();
        let low = [point.x, point.z].map(|value| value.div_euclid(UNIT) as i32);
        Self { low, high: low.map(|value| value + 1) }
    }

    #[inline]
    pub(crate) fn join(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// Wider on every side by more than `reach`, and so by any rounding too.
    #[inline]
    pub(crate) fn widen(self, reach: i64) -> Self {
        let units = (reach / UNIT + 2) as i32;
        Self { low: self.low.map(|value| value - units), high: self.high.map(|value| value + units) }
    }

    #[inline]
    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.low[0] <= other.high[0])
            & (other.low[0] <= self.high[0])
            & (self.low[1] <= other.high[1])
            & (other.low[1] <= self.high[1])
    }

    /// Its longer side, in whole units.
    #[inline]
    pub(crate) fn size(self) -> u32 {
        self.high[0].abs_diff(self.low[0]).max(self.high[1].abs_diff(self.low[1]))
    }
}
