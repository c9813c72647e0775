//! Speed along a distance: ramp, cruise and brake as one closed form.

use super::ramp::{FINE_BITS, FINE_PER_SECOND, Ramp};
use crate::math::{div_round, narrow, saturate, shift_round, sqrt_round, wide};
use crate::{Fixed, Pace};

const FRAC: u32 = Fixed::FRAC_NBITS;
const SHARE_BITS: u32 = 60;
/// About 280 years. A walk that would brake later than this stops dead instead.
const BRAKE_TIME_MAX: i64 = 1 << 61;

/// What a walk aims for. A rate of 0 means at once, and a `brake` of 0 means stopping dead.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Drive {
    pub(crate) target: u32,
    pub(crate) acc: u32,
    pub(crate) dec: u32,
    pub(crate) brake: u32,
}

impl Drive {
    pub(crate) fn new(pace: Pace, is_ramped: bool, brakes: bool) -> Self {
        let (acc, dec) = if is_ramped { (pace.acc, pace.dec) } else { (0, 0) };
        Self { target: pace.speed, acc, dec, brake: if brakes { pace.dec } else { 0 } }
    }
}

/// The last stretch, evaluated backwards from the arrival so that it ends exactly there. Times are fine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Brake {
    pub(crate) start: i64,
    pub(crate) duration: i64,
    pub(crate) speed: Fixed,
    /// The distance at which it begins.
    pub(crate) from: Fixed,
}

impl Brake {
    pub(crate) const NEVER: Self = Self { start: i64::MAX, duration: 1, speed: Fixed::ZERO, from: Fixed::MAX };

    fn plan(ramp: &Ramp, dec: u32, length: Fixed) -> Option<Self> {
        let dec = i128::from(dec);
        // Both sides of `v² = 2·dec·distance` have 32 fractional bits.
        let room = ((dec * wide(length)) << (FRAC + 1)) - wide(ramp.from).pow(2);
        if room <= 0 {
            let duration = div_round(2 * wide(length) * FINE_PER_SECOND, wide(ramp.from));
            return Self::checked(0, duration, ramp.from, Fixed::ZERO);
        }
        let cruise_stretch = narrow(div_round(i128::from(ramp.to).pow(2) << (FRAC - 1), dec));
        let peak = narrow(div_round(room, (i128::from(ramp.rate) + dec) << (FRAC + 1)));
        let is_too_short_to_cruise = ramp.from < ramp.to && ramp.speed_at(peak) < ramp.to;
        let from = if is_too_short_to_cruise { peak } else { (length - cruise_stretch).max(Fixed::ZERO) };
        let speed = if is_too_short_to_cruise { ramp.speed_at(peak) } else { ramp.to.into() };
        let duration = div_round(wide(speed) * FINE_PER_SECOND, dec << FRAC);
        Self::checked(ramp.time_at(from).filter(|_| ramp.to > 0)?, duration, speed, from)
    }

    fn checked(start: i128, duration: i128, speed: Fixed, from: Fixed) -> Option<Self> {
        (start + duration < i128::from(BRAKE_TIME_MAX)).then(|| Self {
            start: start as i64,
            duration: duration.max(1) as i64,
            speed,
            from,
        })
    }

    /// The share of its time that is left after `micros`.
    fn share_left(&self, micros: i64) -> i128 {
        let left = i128::from(self.start + self.duration) - (i128::from(micros) << FINE_BITS);
        div_round(left.max(0) << SHARE_BITS, self.duration.into())
    }

    /// The share of its time, and of its speed, that is left at `distance`.
    fn share_left_at(&self, distance: Fixed, length: Fixed) -> i128 {
        let stretch = wide(length - self.from).max(1);
        sqrt_round(div_round(wide(length - distance).clamp(0, stretch) << SHARE_BITS, stretch) << SHARE_BITS)
    }
}

/// How `length` is covered, with time and distance counted from the anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Profile {
    pub(crate) ramp: Ramp,
    pub(crate) length: Fixed,
    pub(crate) brake: Brake,
}

impl Profile {
    pub(crate) fn new(speed: Fixed, drive: Drive, length: Fixed) -> Self {
        let ramp = Ramp::new(speed, drive.target, if speed < drive.target { drive.acc } else { drive.dec });
        let brake = (drive.brake > 0 && length > 0).then(|| Brake::plan(&ramp, drive.brake, length)).flatten();
        Self { ramp, length, brake: brake.unwrap_or(Brake::NEVER) }
    }

    #[inline]
    pub(super) fn is_braking(&self, micros: i64) -> bool {
        micros >= self.brake_micros()
    }

    /// The first whole microsecond of braking.
    #[inline]
    pub(super) fn brake_micros(&self) -> i64 {
        if self.brake.start == i64::MAX { i64::MAX } else { (self.brake.start + (1 << FINE_BITS) - 1) >> FINE_BITS }
    }

    /// The rate of braking, or 0.
    pub(super) fn brake_rate(&self) -> u32 {
        let rate = div_round(wide(self.brake.speed) * FINE_PER_SECOND, i128::from(self.brake.duration) << FRAC);
        if self.brake.start == i64::MAX { 0 } else { rate.clamp(1, crate::RATE_MAX.into()) as u32 }
    }

    pub(crate) fn distance(&self, micros: i64) -> Fixed {
        if !self.is_braking(micros) {
            return self.ramp.distance(micros).clamp(Fixed::ZERO, self.length);
        }
        let share = self.brake.share_left(micros);
        let left =
            shift_round(shift_round(share * share, SHARE_BITS) * wide(self.length - self.brake.from), SHARE_BITS);
        self.length - narrow(left)
    }

    pub(crate) fn speed(&self, micros: i64) -> Fixed {
        if !self.is_braking(micros) {
            return self.ramp.speed(micros);
        }
        narrow(shift_round(wide(self.brake.speed) * self.brake.share_left(micros), SHARE_BITS))
    }

    pub(crate) fn speed_at(&self, distance: Fixed) -> Fixed {
        if distance < self.brake.from {
            return self.ramp.speed_at(distance);
        }
        narrow(shift_round(wide(self.brake.speed) * self.brake.share_left_at(distance, self.length), SHARE_BITS))
    }

    /// The microseconds until `distance` is covered, to the nearest. Saturates, also for never.
    #[inline]
    pub(crate) fn micros_to(&self, distance: Fixed) -> i64 {
        let time = if distance < self.brake.from {
            self.ramp.time_at(distance)
        } else {
            let left = i128::from(self.brake.duration) * self.brake.share_left_at(distance, self.length);
            Some(i128::from(self.brake.start + self.brake.duration) - shift_round(left, SHARE_BITS))
        };
        time.map_or(i64::MAX, |time| saturate(shift_round(time, FINE_BITS)))
    }

    #[cfg(feature = "save")]
    pub(crate) fn is_sound(&self, length_max: Fixed) -> bool {
        let Brake { start, duration, speed, from } = self.brake;
        let is_brake_sound = (0..BRAKE_TIME_MAX).contains(&start)
            && (1..BRAKE_TIME_MAX).contains(&duration)
            && (Fixed::ZERO..=crate::SPEED_MAX.into()).contains(&speed)
            && (Fixed::ZERO..=self.length).contains(&from);
        self.ramp.is_sound()
            && self.length >= 0
            && self.length <= length_max
            && (self.brake == Brake::NEVER || is_brake_sound)
    }
}
