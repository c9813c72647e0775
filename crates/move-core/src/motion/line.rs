//! Cruising: a multiply and a shift per coordinate.

use super::Node;
use super::ramp::FINE_BITS;
use crate::math::{MICROS_PER_SECOND, shift_round, wide};
use crate::{Fixed, Instant, Point};

const RATE_BITS: u32 = 48;
/// Extra bits in the pace, which is multiplied by offsets of up to 48 bits.
const PACE_BITS: u32 = 50;

/// A straight stretch at an even pace, or a rest: all that is needed to place a unit until it next wakes.
///
/// A host with many units can keep these in an array of their own. See [`Mover::line`](crate::Mover::line).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Line {
    origin: Point,
    /// Units per microsecond.
    rates: [i64; 3],
    /// The fine time at `origin`. It wraps, which is harmless as only differences are used.
    passes_at: i64,
}

impl Line {
    /// A line that stays at `point`.
    pub const fn at_rest(point: Point) -> Self {
        Self { origin: point, rates: [0; 3], passes_at: 0 }
    }

    /// Whether it stays where it is.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.rates == [0; 3]
    }

    /// `None` for a leg so steep that y's rate does not fit.
    #[inline]
    pub(super) fn along(from: &Node, to: &Node, speed: u32, passes_at: i64) -> Option<Self> {
        let divisor = (wide(to.distance - from.distance) * MICROS_PER_SECOND) as u128;
        let pace = (u128::from(speed) << (RATE_BITS + PACE_BITS)).checked_div(divisor)?;
        let rate = |from: Fixed, to: Fixed| {
            let offset = to.to_bits() - from.to_bits();
            let rate = pace.checked_mul(offset.unsigned_abs().into())? >> PACE_BITS;
            Some(i64::try_from(rate).ok()? * offset.signum())
        };
        let (from, to) = (from.point, to.point);
        Some(Self { origin: from, rates: [rate(from.x, to.x)?, rate(from.y, to.y)?, rate(from.z, to.z)?], passes_at })
    }

    /// The position at `at`. While the line holds, it is the unit's own to the bit.
    #[inline]
    pub fn position(&self, at: Instant) -> Point {
        let elapsed = i128::from((at.as_micros() << FINE_BITS).wrapping_sub(self.passes_at));
        let along = |origin: Fixed, rate: i64| {
            let offset = shift_round(i128::from(rate) * elapsed, RATE_BITS + FINE_BITS - Fixed::FRAC_NBITS);
            origin.wrapping_add(Fixed::from_bits(offset as i64))
        };
        let ([x, y, z], origin) = (self.rates, self.origin);
        Point { x: along(origin.x, x), y: along(origin.y, y), z: along(origin.z, z) }
    }
}
