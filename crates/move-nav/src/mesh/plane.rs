//! Exact arithmetic in the x/z plane. "Left" is the side to which +z lies from +x.

use core::ops::{Add, Sub};

use move_core::{COORDINATE_MAX, Fixed, Point};

use crate::line::div_round;

pub(super) const FRACTION_BITS: u32 = Fixed::FRAC_NBITS;
/// One world unit, in the bits of a `Fixed`.
pub(super) const UNIT: i64 = 1 << FRACTION_BITS;
/// A place between whole units is on open ground if it is this near. Arithmetic along a border can leave it outside.
pub(super) const HAIR: i64 = UNIT / 256;

/// A place or an offset: in whole units, or in the bits of a `Fixed` where it is called fine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Xz {
    pub(super) x: i64,
    pub(super) z: i64,
}

impl Xz {
    pub(super) const ZERO: Self = Self::new(0, 0);

    pub(super) const fn new(x: i64, z: i64) -> Self {
        Self { x, z }
    }

    #[inline]
    pub(super) fn of_vertex([x, _, z]: [i32; 3]) -> Self {
        Self::new(x.into(), z.into())
    }

    /// Fine.
    #[inline]
    pub(super) fn of_point(point: Point) -> Self {
        Self::new(point.x.to_bits(), point.z.to_bits())
    }

    /// From fine.
    #[inline]
    pub(super) fn at_height(self, y: i64) -> Point {
        Point { x: Fixed::from_bits(self.x), y: Fixed::from_bits(y), z: Fixed::from_bits(self.z) }
    }

    #[inline]
    pub(super) fn fine(self) -> Self {
        Self::new(self.x << FRACTION_BITS, self.z << FRACTION_BITS)
    }

    /// From fine, to the nearest.
    #[inline]
    pub(super) fn whole(self) -> Self {
        Self::new(whole(self.x), whole(self.z))
    }

    #[inline]
    pub(super) fn has_fraction(self) -> bool {
        (self.x | self.z) & (UNIT - 1) != 0
    }

    /// Positive if `other` points to the left.
    #[inline]
    pub(super) fn cross(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.z) - i128::from(self.z) * i128::from(other.x)
    }

    #[inline]
    pub(super) fn dot(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.z) * i128::from(other.z)
    }

    #[inline]
    pub(super) fn squared(self) -> i128 {
        self.dot(self)
    }

    /// The larger of the two magnitudes.
    #[inline]
    pub(super) fn reach(self) -> i64 {
        self.x.abs().max(self.z.abs())
    }

    /// 256 times the length of a whole offset, up to 0.5% short. It is the longest shadow on one of 32 directions, so
    /// it keeps the triangle inequality, and it needs no square root.
    #[inline]
    pub(super) fn rough_length(self) -> u64 {
        let (x, z) = (self.x.unsigned_abs(), self.z.unsigned_abs());
        let (long, short) = (x.max(z), x.min(z));
        (255 * long + 25 * short)
            .max(245 * long + 74 * short)
            .max((226 * long + 121 * short).max(198 * long + 162 * short))
    }

    #[inline]
    pub(super) fn scaled(self, times: i128, over: i128) -> Self {
        Self::new(divide(i128::from(self.x) * times, over), divide(i128::from(self.z) * times, over))
    }
}

impl Add for Xz {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.z + other.z)
    }
}

impl Sub for Xz {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.z - other.z)
    }
}

/// From the bits of a `Fixed` to the nearest unit, as `Point::round` does it.
#[inline]
pub(super) fn whole(bits: i64) -> i64 {
    (bits + UNIT / 2 - i64::from(bits < 0)) >> FRACTION_BITS
}

/// To nearest. The divisor must be positive, and the quotient fit. Most fit one machine division.
#[inline]
pub(super) fn divide(dividend: i128, divisor: i128) -> i64 {
    match (u64::try_from(dividend.unsigned_abs() + divisor as u128 / 2), u64::try_from(divisor)) {
        (Ok(magnitude), Ok(divisor)) => (magnitude / divisor) as i64 * dividend.signum() as i64,
        _ => div_round(dividend, divisor) as i64,
    }
}

/// Twice the area of a triangle, positive if it turns left.
#[inline]
pub(super) fn turn(a: Xz, b: Xz, c: Xz) -> i128 {
    (b - a).cross(c - a)
}

/// How far along the edge between two whole places a fine one comes nearest, as a part and a positive whole.
pub(super) fn share_of_edge(a: Xz, b: Xz, at: Xz) -> (i128, i128) {
    let all = ((b - a).squared() << FRACTION_BITS).max(1);
    ((b - a).dot(at - a.fine()).clamp(0, all), all)
}

/// The fine place on the edge between two whole ones that is nearest to the fine `at`.
pub(super) fn nearest_on_edge(a: Xz, b: Xz, at: Xz) -> Xz {
    let (part, all) = share_of_edge(a, b, at);
    a.fine() + (b - a).scaled(part, (all >> FRACTION_BITS).max(1))
}

/// Whether whole places go once round a convex polygon, to the left. Some may lie on a straight side.
pub(super) fn is_convex(count: usize, place: impl Fn(usize) -> Xz) -> bool {
    let mut reversals = 0;
    for index in 0..count {
        let [a, b, c] = [0, 1, 2].map(|step| place((index + step) % count));
        let bend = turn(a, b, c);
        if bend < 0 || (bend == 0 && (b - a).dot(c - b) <= 0) {
            return false;
        }
        reversals += usize::from((a < b) != (b < c));
    }
    reversals == 2
}

pub(super) fn is_in_range(vertex: [i32; 3]) -> bool {
    vertex.iter().all(|value| value.unsigned_abs() <= COORDINATE_MAX as u32)
}
