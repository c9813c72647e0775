//! Motions to and from the form in which clients are told of them.

use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use super::{Arc, Drive, FLIGHT_MICROS_MAX, Motion, Path, Profile, Sketch, Stride, Timing};
use crate::math::{div_round, saturate, shift_round, wide};
use crate::time::micros;
use crate::{Course, Fixed, Flight, Heading, Instant, Movement, Point, RATE_MAX, SPEED_MAX, Walk};

/// A [`Movement`], ready to be evaluated at any instant of the server's clock.
///
/// Before its start the unit is at its first point, and after its end it rests at its last. Numbers past their limits
/// are clamped, so any movement is safe to evaluate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trajectory(Motion);

impl Trajectory {
    /// Prepares a movement.
    pub fn new(movement: &Movement) -> Self {
        Self(Motion::told(movement, Path::default(), Heading::default()))
    }

    /// Takes up another movement, and keeps the buffer.
    pub fn replace(&mut self, movement: &Movement) {
        let facing = self.0.facing(movement.start);
        self.0 = Motion::told(movement, mem::take(&mut self.0.path), facing);
    }

    /// Where the unit is.
    pub fn position_at(&self, at: Instant) -> Point {
        self.0.position(at)
    }

    /// Its velocity, in units per second.
    pub fn velocity_at(&self, at: Instant) -> Point {
        self.0.velocity(at)
    }

    /// Its speed over the ground.
    pub fn speed_at(&self, at: Instant) -> Fixed {
        self.0.speed(at)
    }

    /// The way that it faces.
    pub fn facing_at(&self, at: Instant) -> Heading {
        self.0.facing(at)
    }

    /// Asks for its first points. See [`prefetch`](crate::prefetch).
    #[doc(hidden)]
    pub fn prefetch_legs(&self) {
        crate::prefetch(self.0.path.nodes(), 4 * size_of::<super::Node>());
    }

    /// The same in floats, for drawing.
    #[doc(hidden)]
    pub fn sketch(&self) -> Sketch {
        Sketch::of(&self.0)
    }

    /// When it gets to its last point. [`Instant::MAX`] if it never does.
    pub fn end(&self) -> Instant {
        self.0.end
    }
}

fn whole(value: Fixed) -> u32 {
    shift_round(wide(value), Fixed::FRAC_NBITS).clamp(0, u32::MAX.into()) as u32
}

fn whole_millis(micros: i64) -> Duration {
    Duration::from_millis(div_round(micros.max(0).into(), 1000) as u64)
}

impl Motion {
    /// The motion that a movement describes. `facing` serves where it gives none.
    pub(crate) fn told(movement: &Movement, buffer: Path, facing: Heading) -> Self {
        let mut path = buffer.restart(movement.from.into(), 1);
        let timing = match &movement.course {
            Course::Rest => Timing::Rest,
            Course::Walk(walk) => {
                walk.path.iter().take(Walk::POINTS_MAX).for_each(|&point| path.push(point.into(), None));
                let lead_micros = micros(walk.lead_duration).min(Stride::LEAD_MICROS_MAX);
                let origin = Fixed::from(walk.lead_distance).min(path.length());
                let (rate, brake) = (walk.rate.min(RATE_MAX), walk.brake_rate.min(RATE_MAX));
                let drive = Drive { target: walk.target.min(SPEED_MAX), acc: rate, dec: rate, brake };
                let profile = Profile::new(walk.speed.min(SPEED_MAX).into(), drive, path.length() - origin);
                Timing::Walk(Stride { origin, lead_micros, profile })
            }
            &Course::Flight(Flight { kind, to, duration, cut, height, easing }) => {
                path.push(to.into(), None);
                let [micros, curve_micros] =
                    [duration, duration.saturating_add(cut)].map(|span| micros(span).min(FLIGHT_MICROS_MAX));
                Timing::Flight(Arc { curve_micros, ..Arc::new(kind, easing, height, micros) })
            }
        };
        let motion = Self::new(movement.start, path, timing, movement.facing.unwrap_or(facing));
        Self { keeps_facing: movement.facing.is_some(), ..motion }
    }

    /// Describes what is left at `now`, in the buffer that `out` has. Returns whether that goes to the very end.
    pub(crate) fn tell(&self, now: Instant, out: &mut Movement) -> bool {
        let floor_to_millis = |instant: Instant| Instant::from_millis(instant.as_micros().div_euclid(1000));
        let at = floor_to_millis(now).max(floor_to_millis(self.start.plus_micros(999)));
        out.facing = self.fixed_facing();
        match self.timing {
            Timing::Walk(stride) if at < self.end => {
                let buffer =
                    if let Course::Walk(walk) = &mut out.course { mem::take(&mut walk.path) } else { Vec::new() };
                let (walk, is_whole) = self.tell_walk(&stride, at, buffer);
                (out.start, out.from, out.course) = (at, self.position(at).round(), Course::Walk(walk));
                return is_whole;
            }
            Timing::Flight(Arc { kind, easing, height, micros, curve_micros, .. })
                if now < self.end || now == self.start =>
            {
                let (duration, cut) = (whole_millis(micros), whole_millis(curve_micros - micros));
                out.start = Instant::from_millis(saturate(div_round(self.start.as_micros().into(), 1000)));
                out.from = self.path.start().round();
                out.course =
                    Course::Flight(Flight { kind, to: self.path.end().round(), duration, cut, height, easing });
            }
            _ => {
                (out.start, out.from, out.course) = (at, self.path.end().round(), Course::Rest);
                out.facing = Some(self.facing(self.end));
            }
        }
        true
    }

    fn tell_walk(&self, stride: &Stride, at: Instant, mut path: Vec<[i32; 3]>) -> (Walk, bool) {
        let ahead = &self.path.nodes()[self.next_node(at)..];
        path.clear();
        path.extend(ahead.iter().take(Walk::POINTS_MAX).map(|node| node.point().round()));
        let (elapsed, is_whole) = (at.micros_since(self.start), ahead.len() <= Walk::POINTS_MAX);
        let (speed, ramp) = (whole(stride.momentum(elapsed)), stride.profile.ramp);
        let (target, rate) = match stride.is_braking(elapsed) {
            true => (speed.max(1), 0),
            false => (ramp.to, if speed == ramp.to { 0 } else { ramp.rate }),
        };
        let walk = Walk {
            path,
            lead_distance: whole(stride.origin - self.distance(at)),
            lead_duration: whole_millis(stride.lead_micros - elapsed),
            speed,
            target,
            rate,
            brake_rate: if is_whole { stride.profile.brake_rate() } else { 0 },
        };
        (walk, is_whole)
    }
}
