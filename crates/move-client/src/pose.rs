//! A unit as it is to be drawn, and the smoothing of surprises.

use std::time::Duration;

use move_core::{Fixed, FlightKind, Heading, Instant, Look, Point, UnitId};

use crate::Settings;

/// A walking unit faces along the chord between where it is this long before and after, which rounds its corners.
pub(crate) const TURN_HALF: Duration = Duration::from_millis(60);

/// A unit as it is to be drawn in this frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pose {
    /// The unit.
    pub unit: UnitId,
    /// The host's number for it, such as which model to draw.
    pub tag: u32,
    /// Where to draw it.
    pub position: Point,
    /// Which way.
    pub facing: Heading,
    /// Its speed over the ground, in units per second. With [`Look::near_block`], show it running though this is 0.
    pub speed: Fixed,
    /// The jump or special move that it is in.
    pub flight: Option<FlightKind>,
    /// Its gait, mount and so on.
    pub look: Look,
}

pub(crate) fn rounded_facing(position_at: impl Fn(Instant) -> Point, now: Instant, otherwise: Heading) -> Heading {
    Heading::of(position_at(now + TURN_HALF) - position_at(now - TURN_HALF)).unwrap_or(otherwise)
}

/// The difference between what was shown and the truth. It fades out fast at first, and gently at the end.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Blend {
    pub(crate) offset: Point,
    pub(crate) turn: i16,
    pub(crate) start: Instant,
    pub(crate) span: Duration,
}

impl Blend {
    pub(crate) fn between(shown: &Pose, truth: &Pose, start: Instant, span: Duration, settings: &Settings) -> Self {
        let is_near = shown.position.is_within(settings.blend_distance_max.into(), truth.position);
        let offset = shown.position - truth.position;
        // Steeper than any ramp, so a blend would go through a ceiling.
        let rise_max = Point::ZERO.distance(offset).saturating_add((settings.blend_distance_max / 4).into());
        let is_other_floor = shown.flight.is_none() && truth.flight.is_none() && offset.y.saturating_abs() > rise_max;
        if !is_near || is_other_floor || truth.flight == Some(FlightKind::Blink) {
            return Self::default();
        }
        Self { offset, turn: truth.facing.turn_to(shown.facing), start, span }
    }

    pub(crate) fn apply(&self, mut pose: Pose, now: Instant) -> Pose {
        let left = self.span.saturating_sub(now.since(self.start)).as_micros();
        if left > 0 {
            let share = Fixed::from_bits(((left << Fixed::FRAC_NBITS) / self.span.as_micros()) as i64);
            let (share, Point { x, y, z }) = (share * share, self.offset);
            pose.position = pose.position + Point { x: x * share, y: y * share, z: z * share };
            pose.facing.0 = pose.facing.0.wrapping_add_signed((Fixed::from(self.turn) * share).to_num());
        }
        pose
    }
}
