//! Cruising: a multiply and a shift per coordinate.

use super::Node;
use super::ramp::FINE_BITS;
use crate::math::{MICROS_PER_SECOND, shift_round, wide};
use crate::{Fixed, Instant, Point};

const RATE_BITS: u32 = 48;
/// Extra bits in the pace, which is multiplied by offsets of up to 48 bits.
const PACE_BITS: u32 = 50;
/// The bits that a rate times a fine time has beyond those of a coordinate.
const PRODUCT_BITS: u32 = RATE_BITS + FINE_BITS - Fixed::FRAC_NBITS;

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
        let (from, to) = (from.point(), to.point());
        Some(Self { origin: from, rates: [rate(from.x, to.x)?, rate(from.y, to.y)?, rate(from.z, to.z)?], passes_at })
    }

    /// The position at `at`. While the line holds, it is the unit's own to the bit.
    #[inline]
    pub fn position_at(&self, at: Instant) -> Point {
        let elapsed = (at.as_micros() << FINE_BITS).wrapping_sub(self.passes_at);
        let ([x, y, z], origin) = (self.rates, self.origin);
        let scaled = elapsed << (i64::BITS - PRODUCT_BITS);
        // For the first half hour the offset is the upper half of one product, which saves a wide shift.
        let [x, y, z] = if (scaled >> (i64::BITS - PRODUCT_BITS) == elapsed) | (x | y | z == 0) {
            [upper_half(x, scaled), if y == 0 { 0 } else { upper_half(y, scaled) }, upper_half(z, scaled)]
        } else {
            [x, y, z].map(|rate| shift_round(i128::from(rate) * i128::from(elapsed), PRODUCT_BITS) as i64)
        };
        let along = |origin: Fixed, offset| origin.wrapping_add(Fixed::from_bits(offset));
        Point { x: along(origin.x, x), y: along(origin.y, y), z: along(origin.z, z) }
    }
}

/// The product divided by 2⁶⁴, rounded as [`shift_round`] does.
#[inline]
fn upper_half(a: i64, b: i64) -> i64 {
    let product = i128::from(a) * i128::from(b);
    let half = (1 << 63) - u64::from(product < 0);
    ((product + i128::from(half)) >> 64) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_product_rounds_as_the_wide_one() {
        let half = 1 << (PRODUCT_BITS - 1);
        for rate in
            [0, 1, 2, 3, half - 1, half, half + 1, 3 * half, 10 << RATE_BITS].into_iter().flat_map(|it| [it, -it])
        {
            for elapsed in [0, 1, -1, 255, half / 2, half - 1, half, -half, -half - 1, 2 * half + 1] {
                let offset = shift_round(i128::from(rate) * i128::from(elapsed), PRODUCT_BITS) as i64;
                for axes in (1..8).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]) {
                    let line = Line { origin: Point::ZERO, rates: axes.map(|on| on * rate), passes_at: -elapsed };
                    let Point { x, y, z } = line.position_at(Instant::ZERO);
                    assert_eq!([x, y, z].map(Fixed::to_bits), axes.map(|on| on * offset), "{rate} × {elapsed}");
                }
            }
        }
    }
}
