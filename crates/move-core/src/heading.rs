//! Which way a unit faces.

use crate::Fixed;
use crate::Point;
use crate::math::{narrow, shift_round, wide};

/// atan(2⁻ⁱ) in 2⁻³² of a turn. CORDIC needs only shifts and additions, so every platform gets the same bits.
const CORDIC_ANGLES: [i64; 20] = [
    536_870_912,
    316_933_406,
    167_458_907,
    85_004_756,
    42_667_331,
    21_354_465,
    10_679_838,
    5_340_245,
    2_670_163,
    1_335_087,
    667_544,
    333_772,
    166_886,
    83_443,
    41_722,
    20_861,
    10_430,
    5_215,
    2_608,
    1_304,
];
/// 2³⁰ divided by the growth of a vector over those rotations.
const CORDIC_UNIT: i64 = 652_032_874;
const QUARTER: u16 = 1 << 14;

/// A direction over the ground, in 65,536ths of a turn from +z towards +x: the yaw of Unity and Cocos Creator.
///
/// ```
/// use move_core::{Heading, Point};
///
/// assert_eq!(Heading::of(Point::new(5, 0, 0)), Some(Heading(16_384)));
/// assert_eq!(Heading(16_384).step(100.into()), Point::new(100, 0, 0));
/// assert_eq!(Heading::of(Point::new(0, 7, 0)), None);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Heading(pub u16);

impl Heading {
    /// The direction of a vector, if it has one over the ground.
    pub fn of(vector: Point) -> Option<Self> {
        let (x, z) = (wide(vector.x).abs(), wide(vector.z).abs());
        let spare_bits = x.max(z).leading_zeros();
        if spare_bits == i128::BITS {
            return None;
        }
        let to_40_bits = |value: i128| ((value << (spare_bits - 1)) >> 87) as i64;
        let (mut x, mut z, mut angle) = (to_40_bits(x), to_40_bits(z), 0);
        for (shift, turn) in CORDIC_ANGLES.into_iter().enumerate() {
            let sign = x.signum();
            (x, z, angle) = (x - sign * (z >> shift), z + sign * (x >> shift), angle + sign * turn);
        }
        let angle = shift_round(angle.into(), 16).clamp(0, QUARTER.into()) as u16;
        let angle = if vector.z < 0 { 2 * QUARTER - angle } else { angle };
        Some(Self(if vector.x < 0 { angle.wrapping_neg() } else { angle }))
    }

    /// The level vector of this length in this direction, good to a hundred-thousandth of the length.
    pub fn step(self, length: Fixed) -> Point {
        let half_turn = self.0.min(self.0.wrapping_neg());
        let (sine, cosine) = sine_and_cosine(half_turn.min(2 * QUARTER - half_turn));
        let scale = |share: i64, is_negative: bool| {
            narrow(shift_round(wide(length) * i128::from(if is_negative { -share } else { share }), 30))
        };
        Point { x: scale(sine, self.0 > 2 * QUARTER), y: Fixed::ZERO, z: scale(cosine, half_turn > QUARTER) }
    }

    /// The shorter turn to `other`: positive from +z towards +x. A half turn is negative.
    ///
    /// ```
    /// # use move_core::Heading;
    /// assert_eq!(Heading(100).turn_to(Heading(65_436)), -200);
    /// assert_eq!(Heading(100).angle_to(Heading(65_436)), 200);
    /// ```
    pub const fn turn_to(self, other: Self) -> i16 {
        other.0.wrapping_sub(self.0) as i16
    }

    /// The size of that turn.
    pub const fn angle_to(self, other: Self) -> u16 {
        self.turn_to(other).unsigned_abs()
    }

    /// The angle from 0 up to 2π, for drawing.
    pub fn to_radians(self) -> f64 {
        f64::from(self.0) * (core::f64::consts::TAU / 65_536.0)
    }
}

/// For the first quarter turn, with 30 fractional bits.
fn sine_and_cosine(angle: u16) -> (i64, i64) {
    match angle {
        0 => (0, 1 << 30),
        QUARTER => (1 << 30, 0),
        _ => {
            let (mut x, mut z, mut left) = (0, CORDIC_UNIT, i64::from(angle) << 16);
            for (shift, turn) in CORDIC_ANGLES.into_iter().enumerate() {
                let sign = if left < 0 { -1 } else { 1 };
                (x, z, left) = (x + sign * (z >> shift), z - sign * (x >> shift), left - sign * turn);
            }
            (x, z)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_heading_matches_trigonometry_and_survives_a_round_trip() {
        for heading in (0..=u16::MAX).map(Heading) {
            let step = heading.step(100_000.into());
            let ([x, _, z], (sine, cosine)) = (step.to_f64(), heading.to_radians().sin_cos());
            assert!((x - 1e5 * sine).abs() < 1.0 && (z - 1e5 * cosine).abs() < 1.0, "{heading:?}: {step}");
            assert_eq!(Heading::of(step), Some(heading));
        }
    }
}
