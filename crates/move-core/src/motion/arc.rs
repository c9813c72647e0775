//! The timing of a jump or special move.

use super::Path;
use crate::math::{MICROS_PER_SECOND, div_round, first_where, narrow, shift_round, wide};
use crate::{Easing, Fixed, FlightKind, Point};

/// One hour.
pub(crate) const FLIGHT_MICROS_MAX: i64 = 3_600_000_000;
const SHARE_BITS: u32 = 48;
const WHOLE: i128 = 1 << SHARE_BITS;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Arc {
    pub(crate) kind: FlightKind,
    pub(crate) easing: Easing,
    pub(crate) height: i32,
    pub(crate) micros: i64,
    /// The span of the easing curve. It is longer than `micros` when a wall cut the move, which keeps its pace.
    pub(crate) curve_micros: i64,
    /// How far above the ground it starts, if it starts in mid-air.
    pub(crate) lift: Fixed,
    /// There may be no ground under it, so whatever ends it early puts the unit where it would have landed.
    pub(crate) is_over_gap: bool,
}

impl Arc {
    /// A whole one, from the ground.
    pub(crate) fn new(kind: FlightKind, easing: Easing, height: i32, micros: i64) -> Self {
        Self { kind, easing, height, micros, curve_micros: micros, lift: Fixed::ZERO, is_over_gap: false }
    }

    /// How far above the ground the straight line still is, once `part` of `length` is covered.
    pub(crate) fn lift_left(&self, part: Fixed, length: Fixed) -> Fixed {
        narrow(div_round(wide(self.lift) * wide(length - part), wide(length).max(1)))
    }

    /// The ground below, as far as the flight's own two ends tell it.
    pub(super) fn footing(&self, micros: i64, path: &Path) -> Point {
        if self.is_over_gap {
            return path.end();
        }
        let base = self.base(micros, path);
        Point { y: base.y - (self.lift - self.covered(micros, self.lift)), ..base }
    }

    /// The curve's value and slope.
    fn curve(&self, micros: i64) -> (i128, i128) {
        let time = div_round(i128::from(micros) << SHARE_BITS, self.curve_micros.max(1).into());
        let (square, left) = (|share: i128| shift_round(share * share, SHARE_BITS), WHOLE - time);
        match self.easing {
            Easing::Linear => (time, WHOLE),
            Easing::In => (square(time), 2 * time),
            Easing::Out => (WHOLE - square(left), 2 * left),
            Easing::InOut if time < left => (2 * square(time), 4 * time),
            Easing::InOut => (WHOLE - 2 * square(left), 4 * left),
        }
    }

    fn curve_at_end(&self) -> i128 {
        self.curve(self.micros).0.max(1)
    }

    /// How much of `amount` is covered.
    pub(crate) fn covered(&self, micros: i64, amount: Fixed) -> Fixed {
        narrow(div_round(wide(amount) * self.curve(micros).0, self.curve_at_end()))
    }

    /// How fast `amount` is being covered, per second.
    pub(super) fn rate(&self, micros: i64, amount: Fixed) -> Fixed {
        let per_curve = narrow(div_round(wide(amount) * self.curve(micros).1, self.curve_at_end()));
        narrow(div_round(wide(per_curve) * MICROS_PER_SECOND, self.curve_micros.max(1).into()))
    }

    /// The point on the straight line, below the arc.
    fn base(&self, micros: i64, path: &Path) -> Point {
        path.start().lerp(path.end(), self.curve(micros).0, self.curve_at_end())
    }

    /// `4 · height · part / duration²`.
    fn rise(&self, part: i128) -> Point {
        let y = narrow(div_round(4 * wide(self.height.into()) * part, i128::from(self.micros.max(1)).pow(2)));
        Point { y, ..Point::ZERO }
    }

    pub(super) fn position(&self, micros: i64, path: &Path) -> Point {
        self.base(micros, path) + self.rise(i128::from(micros) * i128::from(self.micros - micros))
    }

    pub(super) fn velocity(&self, micros: i64, path: &Path) -> Point {
        let offset = path.end() - path.start();
        let along =
            Point { x: self.rate(micros, offset.x), y: self.rate(micros, offset.y), z: self.rate(micros, offset.z) };
        along + self.rise(i128::from(self.micros - 2 * micros) * MICROS_PER_SECOND)
    }

    /// The same pace, ended where `part` of `length` is covered.
    pub(crate) fn cut(self, part: Fixed, length: Fixed) -> Self {
        Self { micros: first_where(0, self.micros, |micros| self.covered(micros, length) >= part), ..self }
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        (0..=self.curve_micros).contains(&self.micros)
            && self.curve_micros <= FLIGHT_MICROS_MAX
            && self.lift.saturating_abs() <= 2 * crate::COORDINATE_MAX
    }
}
