//! A speed that changes evenly to a target and stays there.

use crate::math::{MICROS_PER_SECOND, div_round, narrow, saturate, shift_round, sqrt_round, wide};
use crate::{Fixed, RATE_MAX};

/// Instants inside a motion have this many bits below the microsecond, so that nothing is anchored on a rounded one.
pub(super) const FINE_BITS: u32 = 8;
pub(super) const FINE_PER_SECOND: i128 = MICROS_PER_SECOND << FINE_BITS;
const FRAC: u32 = Fixed::FRAC_NBITS;

/// Speeds and rates stay within their stated limits, which is what keeps every product inside 128 bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ramp {
    pub(crate) from: Fixed,
    pub(crate) to: u32,
    /// Zero exactly when `from` is `to`.
    pub(crate) rate: u32,
    /// The distance lost against going at `to` all along. With it, cruising needs no instant for the ramp's end.
    lag: Fixed,
}

impl Ramp {
    pub(crate) fn new(from: Fixed, to: u32, rate: u32) -> Self {
        let (gap, rate) = ((i128::from(to) << FRAC) - wide(from), rate.min(RATE_MAX));
        if gap == 0 || rate == 0 {
            return Self { from: to.into(), to, rate: 0, lag: Fixed::ZERO };
        }
        Self { from, to, rate, lag: narrow(div_round(gap * gap.abs(), i128::from(rate) << (FRAC + 1))) }
    }

    fn gap(&self) -> i128 {
        (i128::from(self.to) << FRAC) - wide(self.from)
    }

    /// The signed change of speed after `micros`, times a million.
    fn change(&self, micros: i64) -> i128 {
        self.gap().signum() * ((i128::from(self.rate) * i128::from(micros)) << FRAC)
    }

    #[inline]
    pub(super) fn is_over(&self, micros: i64) -> bool {
        self.rate == 0 || self.change(micros).abs() >= self.gap().abs() * MICROS_PER_SECOND
    }

    /// The first whole microsecond at which it is over.
    pub(super) fn micros(&self) -> i64 {
        let rate = u128::from(self.rate.max(1)) << FRAC;
        saturate((self.gap().unsigned_abs() * MICROS_PER_SECOND as u128).div_ceil(rate) as i128)
    }

    pub(crate) fn speed(&self, micros: i64) -> Fixed {
        if self.is_over(micros) {
            return self.to.into();
        }
        self.from + narrow(div_round(self.change(micros), MICROS_PER_SECOND))
    }

    /// The exact integral of the speed, rounded once. Saturates.
    pub(crate) fn distance(&self, micros: i64) -> Fixed {
        if self.is_over(micros) {
            // 2¹⁶ / 10⁶ = 1024 / 15625.
            return narrow(div_round(i128::from(self.to) * i128::from(micros) * 1024, 15_625) - wide(self.lag));
        }
        let speeds = 2 * wide(self.from) * MICROS_PER_SECOND + self.change(micros);
        narrow(div_round(speeds * i128::from(micros), 2 * MICROS_PER_SECOND * MICROS_PER_SECOND))
    }

    /// Twice the rate times `distance`, added to or taken from the square of the first speed.
    #[inline]
    fn speed_squared_at(&self, distance: Fixed) -> i128 {
        wide(self.from).pow(2) + self.gap().signum() * ((i128::from(self.rate) * wide(distance)) << (FRAC + 1))
    }

    #[inline]
    fn is_over_at(&self, distance: Fixed) -> bool {
        self.rate == 0
            || (self.speed_squared_at(distance) - (i128::from(self.to) << FRAC).pow(2)) * self.gap().signum() >= 0
    }

    pub(crate) fn speed_at(&self, distance: Fixed) -> Fixed {
        if self.is_over_at(distance) { self.to.into() } else { narrow(sqrt_round(self.speed_squared_at(distance))) }
    }

    /// The fine time at which the cruise, drawn on both ways, is at `distance`. The target must not be zero.
    #[inline]
    pub(super) fn cruise_time_at(&self, distance: Fixed) -> i128 {
        // 10⁶ · 2⁸ / 2¹⁶ = 15625 / 4.
        div_round((wide(distance) + wide(self.lag)) * 15_625, i128::from(self.to) * 4)
    }

    /// The fine time at which `distance` is covered, if it ever is.
    #[inline]
    pub(super) fn time_at(&self, distance: Fixed) -> Option<i128> {
        if distance <= 0 {
            Some(0)
        } else if !self.is_over_at(distance) {
            // Distance over mean speed has no difference of near equals, so gentle ramps keep their precision.
            let speeds = (wide(self.from) << FRAC) + sqrt_round(self.speed_squared_at(distance) << (2 * FRAC));
            Some(div_round((2 * wide(distance) * FINE_PER_SECOND) << FRAC, speeds.max(1)))
        } else if self.to > 0 {
            Some(self.cruise_time_at(distance))
        } else {
            (self.speed_squared_at(distance) == 0 && self.rate > 0).then(|| i128::from(self.micros()) << FINE_BITS)
        }
    }

    /// The microseconds until `distance` is covered, rounded up. Saturates, also for never.
    pub(crate) fn micros_to(&self, distance: Fixed) -> i64 {
        self.time_at(distance).map_or(i64::MAX, |time| saturate((time >> FINE_BITS) + 1))
    }

    /// The distance that the target speed covers in the time that the ramp takes to reach `distance`.
    pub(crate) fn cost_of(&self, distance: Fixed) -> Fixed {
        if self.is_over_at(distance) {
            return distance.saturating_add(self.lag).max(Fixed::ZERO);
        }
        let micros = shift_round(self.time_at(distance).unwrap_or(0), FINE_BITS);
        narrow(div_round((i128::from(self.to) * micros) << FRAC, MICROS_PER_SECOND))
    }

    #[cfg(feature = "save")]
    pub(crate) fn is_sound(&self) -> bool {
        let limit = crate::SPEED_MAX;
        self.from >= 0 && self.from <= limit && self.to <= limit && *self == Self::new(self.from, self.to, self.rate)
    }
}
