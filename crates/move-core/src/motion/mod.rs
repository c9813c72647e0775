//! Closed-form motions: a path and a timing, anchored at the instant of the last change.

mod arc;
mod line;
mod node;
mod path;
mod profile;
mod ramp;
mod shape;
mod sketch;
mod stride;
mod trajectory;

pub(crate) use arc::{Arc, FLIGHT_MICROS_MAX};
pub use line::Line;
pub(crate) use node::Node;
pub(crate) use path::Path;
pub(crate) use profile::{Brake, Drive, Profile};
pub(crate) use ramp::Ramp;
pub use sketch::Sketch;
pub(crate) use stride::Stride;
pub use trajectory::Trajectory;

use crate::math::wide;
use crate::{Facing, Fixed, Heading, Instant, Point};

/// How a motion's path is spread over time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timing {
    /// The path is one point.
    Rest,
    Walk(Stride),
    /// The path is two points.
    Flight(Arc),
}

/// Before its start a motion is at its starting point, and from its end on it rests at its last.
#[derive(Debug, Clone, PartialEq, Eq)]
// What passing a waypoint touches comes first.
#[repr(C)]
pub(crate) struct Motion {
    pub(crate) start: Instant,
    pub(crate) path: Path,
    pub(crate) timing: Timing,
    pub(crate) end: Instant,
    /// Used where the path has no direction, and everywhere if `keeps_facing`.
    pub(crate) facing: Heading,
    pub(crate) keeps_facing: bool,
    /// The host's rule, which each motion hands on to the next. A heading overrides the two above.
    pub(crate) kept_facing: Option<Facing>,
}

impl Motion {
    pub(crate) fn new(start: Instant, path: Path, timing: Timing, facing: Heading) -> Self {
        let mut motion = Self { start, end: start, path, timing, facing, keeps_facing: false, kept_facing: None };
        motion.end = motion.reach(motion.path.last_index());
        motion
    }

    pub(crate) fn keeping(self, kept_facing: Option<Facing>) -> Self {
        Self { kept_facing, ..self }
    }

    /// When a node is reached, to the nearest microsecond.
    #[inline]
    pub(crate) fn reach(&self, node: usize) -> Instant {
        match &self.timing {
            Timing::Rest => self.start,
            Timing::Walk(stride) => stride.reach(self.start, self.path.nodes()[node].distance),
            Timing::Flight(arc) => self.start.plus_micros(arc.micros),
        }
    }

    /// The first node not reached by `at`: one past the last if there is none.
    pub(crate) fn next_node(&self, at: Instant) -> usize {
        match &self.timing {
            Timing::Walk(stride) if at < self.end => {
                1 + self.path.nodes()[1..].partition_point(|node| stride.reach(self.start, node.distance) <= at)
            }
            Timing::Flight(_) if at < self.end => 1,
            _ => self.path.nodes().len(),
        }
    }

    pub(crate) fn is_moving(&self, at: Instant) -> bool {
        self.start <= at && at < self.end
    }

    /// How far along the path it is.
    pub(crate) fn distance(&self, at: Instant) -> Fixed {
        match &self.timing {
            Timing::Walk(stride) if at < self.end => stride.distance(at.micros_since(self.start), self.path.length()),
            Timing::Flight(arc) if at < self.end => arc.covered(at.micros_since(self.start), self.path.length()),
            _ => self.path.length(),
        }
    }

    pub(crate) fn position(&self, at: Instant) -> Point {
        let at = at.max(self.start);
        match &self.timing {
            Timing::Walk(stride) if at < self.end => {
                let is_cruising = stride.is_cruising(at.micros_since(self.start));
                match is_cruising.then(|| self.line(at, self.next_node(at))).flatten() {
                    Some(line) => line.position_at(at),
                    None => self.path.point_at(self.distance(at)),
                }
            }
            Timing::Flight(arc) if at < self.end => arc.position(at.micros_since(self.start), &self.path),
            _ => self.path.end(),
        }
    }

    /// The position without the height of a flight.
    pub(crate) fn footing(&self, at: Instant) -> Point {
        match &self.timing {
            Timing::Flight(arc) if at < self.end => arc.footing(at.micros_since(self.start), &self.path),
            _ => self.position(at),
        }
    }

    /// When a walk is this far along its path.
    pub(crate) fn reach_distance(&self, distance: Fixed) -> Instant {
        if let Timing::Walk(stride) = &self.timing { stride.reach(self.start, distance) } else { Instant::MAX }
    }

    /// The even, straight stretch that `at` is on, given the node that comes next.
    #[inline]
    pub(crate) fn line(&self, at: Instant, next_node: usize) -> Option<Line> {
        match (&self.timing, self.path.nodes().get(next_node.wrapping_sub(1)..)) {
            (Timing::Walk(stride), Some([from, to, ..])) if stride.is_cruising(at.micros_since(self.start)) => {
                stride.line(self.start, from, to)
            }
            _ if at >= self.end => Some(Line::at_rest(self.path.end())),
            _ => None,
        }
    }

    /// The next instant after `at` at which cruising begins or ends.
    #[inline]
    pub(crate) fn next_phase(&self, at: Instant) -> Instant {
        match &self.timing {
            Timing::Walk(stride) => match stride.next_phase(at.micros_since(self.start)) {
                i64::MAX => Instant::MAX,
                micros => self.start.plus_micros(micros),
            },
            _ => Instant::MAX,
        }
    }

    /// Over the ground.
    pub(crate) fn speed(&self, at: Instant) -> Fixed {
        match &self.timing {
            Timing::Walk(stride) if self.is_moving(at) => stride.speed(at.micros_since(self.start)),
            Timing::Flight(arc) if self.is_moving(at) => arc.rate(at.micros_since(self.start), self.path.length()),
            _ => Fixed::ZERO,
        }
    }

    pub(crate) fn velocity(&self, at: Instant) -> Point {
        match &self.timing {
            Timing::Walk(_) if self.is_moving(at) => match self.path.leg_at(self.distance(at)) {
                Some((from, to)) => {
                    (to.point() - from.point()).scale(wide(self.speed(at)), wide(to.distance - from.distance))
                }
                None => Point::ZERO,
            },
            Timing::Flight(arc) if self.is_moving(at) => arc.velocity(at.micros_since(self.start), &self.path),
            _ => Point::ZERO,
        }
    }

    /// The way that it faces throughout, if that is not the way that it goes.
    pub(crate) fn fixed_facing(&self) -> Option<Heading> {
        match self.kept_facing {
            Some(Facing::Heading(heading)) => Some(heading),
            _ => self.keeps_facing.then_some(self.facing),
        }
    }

    pub(crate) fn facing(&self, at: Instant) -> Heading {
        self.fixed_facing().or_else(|| self.path.heading_at(self.distance(at))).unwrap_or(self.facing)
    }

    /// The speed that a change of plan at `at` carries on from. Catching up is no momentum.
    pub(crate) fn momentum(&self, at: Instant) -> Fixed {
        match &self.timing {
            Timing::Walk(stride) if at < self.end => stride.momentum(at.micros_since(self.start)),
            _ => Fixed::ZERO,
        }
    }

    /// Whether a walk would go differently under another drive. Braking, once begun, ends only if it is switched off.
    pub(crate) fn heeds(&self, at: Instant, drive: Drive) -> bool {
        matches!(&self.timing, Timing::Walk(stride)
            if at < self.end && (drive.brake == 0 || !stride.is_braking(at.micros_since(self.start))))
    }

    /// Anchors a walk at `at` and goes on under `drive`. The path may be cut at `length` on the way.
    pub(crate) fn redrive(&mut self, at: Instant, drive: Drive, length: Option<Fixed>) {
        // A node's instant is rounded, so it can count as reached a hair early. The walk must not pass it again.
        let origin = self.distance(at).max(self.path.nodes()[self.next_node(at) - 1].distance);
        let speed = self.momentum(at);
        if let Some(length) = length {
            self.path.cut(length.max(origin));
        }
        let origin = origin.min(self.path.length());
        self.timing = Timing::Walk(Stride::new(origin, Profile::new(speed, drive, self.path.length() - origin)));
        self.start = at;
        self.end = self.reach(self.path.last_index());
    }

    pub(crate) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        self.start = shift(self.start);
        self.end = self.reach(self.path.last_index());
    }

    /// Whether its end can be worked out.
    #[cfg(feature = "save")]
    pub(crate) fn is_sound(&self) -> bool {
        self.path.is_sound()
            && match &self.timing {
                Timing::Rest => self.path.nodes().len() == 1,
                Timing::Walk(stride) => stride.is_sound(self.path.length()),
                Timing::Flight(arc) => self.path.nodes().len() == 2 && arc.is_sound(),
            }
    }
}
