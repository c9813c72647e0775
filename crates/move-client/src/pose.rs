//! A unit as it is to be drawn, and the smoothing of surprises.

use std::time::Duration;

use move_core::{Fixed, FlightKind, Heading, Instant, Look, Point, UnitId};

use crate::Settings;

/// A walking unit faces along the chord between where it is this long before and after, which rounds its corners.
const TURN_HALF: Duration = Duration::from_millis(60);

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

/// The difference between what was shown and the truth, which fades out evenly.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Blend {
    offset: Point,
    turn: i16,
    until: Instant,
}

impl Blend {
    pub(crate) fn between(shown: &Pose, truth: &Pose, now: Instant, settings: &Settings) -> Self {
        if !shown.position.is_within(settings.blend_distance_max.into(), truth.position)
            || truth.flight == Some(FlightKind::Blink)
        {
            return Self::default();
        }
        let turn = shown.facing.0.wrapping_sub(truth.facing.0) as i16;
        Self { offset: shown.position - truth.position, turn, until: now + settings.blend }
    }

    pub(crate) fn apply(&self, mut pose: Pose, now: Instant, settings: &Settings) -> Pose {
        let (left, whole) = (self.until.since(now).as_micros(), settings.blend.as_micros());
        // More than the whole is left while a delayed movement has yet to take over.
        if let Some(share) = (left << Fixed::FRAC_NBITS).checked_div(whole).filter(|_| (1..=whole).contains(&left)) {
            let (share, Point { x, y, z }) = (Fixed::from_bits(share as i64), self.offset);
            pose.position = pose.position + Point { x: x * share, y: y * share, z: z * share };
            pose.facing.0 = pose.facing.0.wrapping_add_signed((Fixed::from(self.turn) * share).to_num());
        }
        pose
    }
}
