//! Points and segments over the ground. Nothing here rounds, and no point in range overflows it.

use std::ops::Sub;

use move_core::{Fixed, Point};

/// One world unit.
pub(crate) const UNIT: i64 = Fixed::ONE.to_bits();

pub(crate) fn length(units: u32) -> i64 {
    i64::from(units) * UNIT
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Flat {
    pub(crate) x: i64,
    pub(crate) z: i64,
}

impl From<Point> for Flat {
    #[inline]
    fn from(point: Point) -> Self {
        Self { x: point.x.to_bits(), z: point.z.to_bits() }
    }
}

impl Sub for Flat {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, z: self.z - other.z }
    }
}

impl Flat {
    #[inline]
    pub(crate) fn dot(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.z) * i128::from(other.z)
    }

    /// Positive if `other` is turned from +z towards +x.
    #[inline]
    pub(crate) fn cross(self, other: Self) -> i128 {
        i128::from(self.z) * i128::from(other.x) - i128::from(self.x) * i128::from(other.z)
    }

    #[inline]
    pub(crate) fn is_within(self, reach: i64, other: Self) -> bool {
        let offset = other - self;
        reach >= 0 && offset.dot(offset) <= i128::from(reach) * i128::from(reach)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Segment {
    pub(crate) from: Flat,
    pub(crate) to: Flat,
}

/// The high half, then the low.
#[inline]
fn product(a: u128, b: u128) -> (u128, u128) {
    let (low, high) = a.carrying_mul(b, 0);
    (high, low)
}

impl Segment {
    /// Whether any of it is within `reach` of `point`.
    #[inline]
    pub(crate) fn comes_within(self, reach: i64, point: Flat) -> bool {
        let along = self.to - self.from;
        let offset = point - self.from;
        let progress = along.dot(offset);
        if progress <= 0 {
            return self.from.is_within(reach, point);
        }
        if progress >= along.dot(along) {
            return self.to.is_within(reach, point);
        }
        self.line_comes_within(reach, point)
    }

    /// The same for the endless line through its ends.
    #[inline]
    pub(crate) fn line_comes_within(self, reach: i64, point: Flat) -> bool {
        let along = self.to - self.from;
        let aside = along.cross(point - self.from).unsigned_abs();
        let reach_squared = (i128::from(reach) * i128::from(reach)) as u128;
        reach >= 0 && product(aside, aside) <= product(reach_squared, along.dot(along) as u128)
    }

    /// Whether any of it is within `reach` of any of `other`.
    pub(crate) fn nears(self, reach: i64, other: Self) -> bool {
        !self.is_apart(reach, other)
            && ((self.parts(other) && other.parts(self))
                || self.comes_within(reach, other.from)
                || self.comes_within(reach, other.to)
                || other.comes_within(reach, self.from)
                || other.comes_within(reach, self.to))
    }

    /// Whether one axis alone shows them to be more than `reach` apart.
    #[inline]
    pub(crate) fn is_apart(self, reach: i64, other: Self) -> bool {
        let is_before = |a: Self, b: Self| {
            a.from.x.max(a.to.x) + reach < b.from.x.min(b.to.x) || a.from.z.max(a.to.z) + reach < b.from.z.min(b.to.z)
        };
        is_before(self, other) || is_before(other, self)
    }

    /// Whether the ends of `other` are on either side of its line.
    fn parts(self, other: Self) -> bool {
        let side = |point: Flat| (self.to - self.from).cross(point - self.from).signum();
        side(other.from) * side(other.to) < 0
    }
}
