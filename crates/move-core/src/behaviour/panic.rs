//! The legs of a unit that is afraid or confused.

use alloc::vec::Vec;

use super::escape::{away_from, open_leg, step_away, whole_leg};
use super::plan::{Plan, corners};
use crate::body::{OpenMove, WalkPlan};
use crate::random::Pcg32;
use crate::unit::Unit;
use crate::{Fixed, Heading, Hold, Instant, Mode, Panic, PanicKind, Passage, Point, Terrain};

/// How many legs are planned, and told to observers, at once.
const LEGS: usize = 6;
/// Directions tried for one leg.
const TRIES_MAX: u32 = 8;
/// Legs are planned at least this far apart, which bounds the work for any span of time.
const SPACING_MICROS: i64 = 100_000;
/// A leg of fear strays at most an eighth of a circle from straight away.
const ZIGZAG: u16 = 8192;

#[derive(Debug, Clone)]
pub(super) struct Panicking {
    pub(super) kind: PanicKind,
    /// Where it began.
    pub(super) origin: Point,
    pub(super) random: Pcg32,
    /// It runs on then, or as soon afterwards as it is free.
    pub(super) due: Instant,
}

impl Panicking {
    pub(super) fn new(panic: Panic, unit: &Unit) -> Self {
        let origin = unit.body.motion().path.end();
        Self { kind: panic.kind, origin, random: Pcg32::seed_from_u64(panic.seed), due: unit.now }
    }

    /// Any other hold keeps it where it is.
    pub(super) fn schedule(&self, unit: &Unit) -> Instant {
        let is_free = !unit.body.is_moving() && unit.holds.first().is_some_and(Hold::is_panic);
        if is_free { self.due.max(unit.now) } else { Instant::MAX }
    }

    pub(super) fn next_legs(&mut self, terrain: &dyn Terrain, unit: &Unit) -> Plan {
        self.due = unit.now.plus_micros(SPACING_MICROS);
        let passage = unit.passage(terrain);
        let mut at = unit.position();
        let mut points = Vec::with_capacity(LEGS);
        while points.len() < LEGS
            && let Some(next) = self.next_point(terrain, passage, unit, at)
        {
            points.push(next);
            at = next;
        }
        if points.is_empty() {
            return Plan::Keep;
        }
        // It does not stop to think between one lot of legs and the next.
        let motion = unit.body.motion();
        let speed = if motion.end == unit.now { motion.momentum(unit.now.plus_micros(-1)) } else { Fixed::ZERO };
        Plan::Walk(WalkPlan::new(corners(points), OpenMove::new(Mode::Normal), speed))
    }

    fn next_point(&mut self, terrain: &dyn Terrain, passage: Passage, unit: &Unit, from: Point) -> Option<Point> {
        // Between a half and a whole second of running.
        let speed = u64::from(unit.pacing.pace().speed);
        let length = Fixed::from_num(speed / 2 + self.random.below(speed / 2 + 1)).max(Fixed::ONE);
        match self.kind {
            PanicKind::Fear { source } => {
                let facing = unit.body.motion().facing(unit.now);
                let swerve = (self.random.below(2 * u64::from(ZIGZAG) + 1) as u16).wrapping_sub(ZIGZAG);
                let to = from + Heading(away_from(source, from, facing).0.wrapping_add(swerve)).step(length);
                whole_leg(terrain, passage, from, to)
                    .or_else(|| step_away(terrain, passage, from, (source, facing), length, |_| true))
            }
            PanicKind::Confusion { radius } => (0..TRIES_MAX).find_map(|_| {
                let heading = Heading(self.random.below(1 << 16) as u16);
                let offset = Fixed::from_num(self.random.below(radius.into()));
                let goal = Point { y: from.y, ..self.origin } + heading.step(offset);
                let to = from.toward(goal, length.min(from.distance(goal)));
                open_leg(terrain, passage, from, to).filter(|&end| !end.is_within(Fixed::ONE, from))
            }),
        }
    }
}
