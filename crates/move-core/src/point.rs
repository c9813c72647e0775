//! Points and distances in the world.

use core::fmt;
use core::ops::{Add, Sub};

use crate::math::{Fixed, div_round, narrow, shift_round, sqrt_round, wide};

/// No coordinate may be further than this from zero.
pub const COORDINATE_MAX: i32 = 1_000_000_000;

/// A position, or a velocity in units per second. y is up, and distance is measured in the x/z plane.
///
/// Results are rounded to the nearest 2⁻¹⁶, halves away from zero, so walking west mirrors walking east.
///
/// ```
/// use move_core::Point;
///
/// let (gate, tower) = (Point::new(0, 0, 0), Point::new(300, 9000, -400));
/// assert_eq!(gate.distance(tower), 500);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Point {
    /// Along a map's rows.
    #[cfg_attr(feature = "serde", serde(with = "coordinate"))]
    pub x: Fixed,
    /// Up.
    #[cfg_attr(feature = "serde", serde(with = "coordinate"))]
    pub y: Fixed,
    /// Down a map's columns.
    #[cfg_attr(feature = "serde", serde(with = "coordinate"))]
    pub z: Fixed,
}

/// `fixed` has a feature that changes its form. Saves must not depend on whether some other crate switches it on.
#[cfg(feature = "serde")]
mod coordinate {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::Fixed;

    #[derive(Serialize, Deserialize)]
    #[serde(rename = "FixedI64")]
    struct Binary {
        bits: i64,
    }

    pub(super) fn serialize<S: Serializer>(value: &Fixed, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return value.serialize(serializer);
        }
        Binary { bits: value.to_bits() }.serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fixed, D::Error> {
        if deserializer.is_human_readable() {
            return Fixed::deserialize(deserializer);
        }
        Binary::deserialize(deserializer).map(|binary| Fixed::from_bits(binary.bits))
    }
}

impl Point {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0, 0);

    /// A point at whole world units.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        const fn whole(units: i32) -> Fixed {
            Fixed::from_bits((units as i64) << Fixed::FRAC_NBITS)
        }
        Self { x: whole(x), y: whole(y), z: whole(z) }
    }

    /// The nearest whole world units, as sent on the wire. Saturates.
    #[inline]
    pub fn round(self) -> [i32; 3] {
        let whole = |value| shift_round(wide(value), Fixed::FRAC_NBITS).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
        [whole(self.x), whole(self.y), whole(self.z)]
    }

    /// The coordinates as floats, for drawing.
    pub fn to_f64(self) -> [f64; 3] {
        [self.x.to_num(), self.y.to_num(), self.z.to_num()]
    }

    /// Whether every coordinate is within [`COORDINATE_MAX`].
    pub fn is_in_range(self) -> bool {
        [self.x, self.y, self.z].iter().all(|value| value.saturating_abs() <= COORDINATE_MAX)
    }

    /// The distance over the ground, which ignores y. Saturates.
    pub fn distance(self, other: Self) -> Fixed {
        narrow(sqrt_round(self.distance_squared(other)))
    }

    /// Whether `other` is at most `radius` away over the ground. Exact, and cheaper than [`distance`](Self::distance).
    pub fn is_within(self, radius: Fixed, other: Self) -> bool {
        radius >= 0 && self.distance_squared(other) <= wide(radius).pow(2)
    }

    /// The same in all three dimensions.
    pub fn is_within_ball(self, radius: Fixed, other: Self) -> bool {
        let squared = self.distance_squared(other).saturating_add(wide((other - self).y).pow(2));
        radius >= 0 && squared <= wide(radius).pow(2)
    }

    /// The point `distance` over the ground along the line to `other`, which may be behind (if negative) or beyond it.
    /// If the two are on the same spot, it is `self`.
    pub fn toward(self, other: Self, distance: Fixed) -> Self {
        match wide(self.distance(other)) {
            0 => self,
            length => self.lerp(other, wide(distance), length),
        }
    }

    /// With 32 fractional bits.
    pub(crate) fn distance_squared(self, other: Self) -> i128 {
        let offset = other - self;
        wide(offset.x).pow(2).saturating_add(wide(offset.z).pow(2))
    }

    /// `part / whole` of the way to `other`. Both must fit in 64 bits, and `whole` be positive.
    pub(crate) fn lerp(self, other: Self, part: i128, whole: i128) -> Self {
        self + (other - self).scale(part, whole)
    }

    pub(crate) fn scale(self, times: i128, over: i128) -> Self {
        let scale = |value| if value == 0 { value } else { narrow(div_round(wide(value) * times, over)) };
        Self { x: scale(self.x), y: scale(self.y), z: scale(self.z) }
    }

    pub(crate) fn clamp_to_range(self) -> Self {
        let limit = Fixed::from_num(COORDINATE_MAX);
        Self { x: self.x.clamp(-limit, limit), y: self.y.clamp(-limit, limit), z: self.z.clamp(-limit, limit) }
    }
}

impl From<[i32; 3]> for Point {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl Add for Point {
    type Output = Self;

    /// Saturates.
    fn add(self, other: Self) -> Self {
        Self { x: self.x.saturating_add(other.x), y: self.y.saturating_add(other.y), z: self.z.saturating_add(other.z) }
    }
}

impl Sub for Point {
    type Output = Self;

    /// Saturates.
    fn sub(self, other: Self) -> Self {
        Self { x: self.x.saturating_sub(other.x), y: self.y.saturating_sub(other.y), z: self.z.saturating_sub(other.z) }
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
