//! The timing of a walk: an optional stretch of catching up, then a profile.

use super::ramp::FINE_BITS;
use super::{Line, Node, Profile};
use crate::math::{MICROS_PER_SECOND, div_round, narrow, saturate, wide};
use crate::{Fixed, Instant};

/// Distances are along the whole path, and times are microseconds since the anchor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stride {
    /// Where the profile starts. With a lead, the walk gets there from the path's start at an even pace.
    pub(crate) origin: Fixed,
    pub(crate) lead_micros: i64,
    pub(crate) profile: Profile,
}

impl Stride {
    /// About a year. It keeps sums of times from overflowing.
    pub(crate) const LEAD_MICROS_MAX: i64 = 1 << 45;

    pub(crate) fn new(origin: Fixed, profile: Profile) -> Self {
        Self { origin, lead_micros: 0, profile }
    }

    pub(super) fn distance(&self, micros: i64, length: Fixed) -> Fixed {
        if micros < self.lead_micros {
            narrow(div_round(wide(self.origin) * i128::from(micros), self.lead_micros.into()))
        } else {
            (self.origin + self.profile.distance(micros - self.lead_micros)).min(length)
        }
    }

    pub(super) fn speed(&self, micros: i64) -> Fixed {
        if micros < self.lead_micros {
            narrow(div_round(wide(self.origin) * MICROS_PER_SECOND, self.lead_micros.into()))
        } else {
            self.momentum(micros)
        }
    }

    pub(super) fn momentum(&self, micros: i64) -> Fixed {
        self.profile.speed((micros - self.lead_micros).max(0))
    }

    #[inline]
    pub(super) fn reach(&self, start: Instant, distance: Fixed) -> Instant {
        start.plus_micros(if distance >= self.origin {
            self.profile.micros_to(distance - self.origin).saturating_add(self.lead_micros)
        } else {
            saturate(div_round(wide(distance) * i128::from(self.lead_micros), wide(self.origin)))
        })
    }

    pub(super) fn is_braking(&self, micros: i64) -> bool {
        self.profile.is_braking(micros - self.lead_micros)
    }

    #[inline]
    pub(super) fn is_cruising(&self, micros: i64) -> bool {
        let micros = micros - self.lead_micros;
        micros >= 0 && self.profile.ramp.to > 0 && self.profile.ramp.is_over(micros) && !self.profile.is_braking(micros)
    }

    /// When cruising next begins or ends.
    #[inline]
    pub(super) fn next_phase(&self, micros: i64) -> i64 {
        let micros = micros - self.lead_micros;
        let next = if self.profile.is_braking(micros) {
            i64::MAX
        } else if micros >= 0 && self.profile.ramp.is_over(micros) {
            self.profile.brake_micros()
        } else {
            self.profile.ramp.micros()
        };
        next.saturating_add(self.lead_micros)
    }

    /// The cruise along one leg.
    #[inline]
    pub(super) fn line(&self, start: Instant, from: &Node, to: &Node) -> Option<Line> {
        let anchor = i128::from(start.as_micros() + self.lead_micros) << FINE_BITS;
        let passes_at = anchor + self.profile.ramp.cruise_time_at(from.distance - self.origin);
        Line::along(from, to, self.profile.ramp.to, passes_at as i64)
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self, length: Fixed) -> bool {
        (0..=Self::LEAD_MICROS_MAX).contains(&self.lead_micros)
            && (Fixed::ZERO..=length).contains(&self.origin)
            && self.profile.length == length - self.origin
            && self.profile.is_sound(length)
    }
}
