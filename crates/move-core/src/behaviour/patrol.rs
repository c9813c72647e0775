//! Rounds through a list of points.

use alloc::vec::Vec;

use super::plan::{Points, many_points, route_for};
use crate::body::{OpenMove, PathPoint, WalkPlan};
use crate::checks::check_range;
use crate::motion::Timing;
use crate::route::Onward;
use crate::time::micros;
use crate::unit::Unit;
use crate::{Fixed, Mode, Move, MoveError, Patrol, Point, Terrain};

#[derive(Debug, Clone)]
pub(super) struct Patrolling {
    /// One whole round, each with its place in the host's list.
    pub(super) stops: Vec<(Point, u16)>,
    /// The first that is not reached.
    pub(super) next: u16,
    pub(super) pause_micros: i64,
}

impl Patrolling {
    pub(super) fn new(patrol: &Patrol) -> Result<Self, MoveError> {
        if !(2..=Patrol::POINTS_MAX).contains(&patrol.points.len()) {
            return Err(MoveError::OutOfRange { what: "the number of points" });
        }
        patrol.points.iter().try_for_each(|&point| check_range(point).map(drop))?;
        let mut stops: Vec<_> = patrol.points.iter().copied().zip(0..).collect();
        if patrol.back_and_forth {
            let back: Vec<_> = stops[1..stops.len() - 1].iter().rev().copied().collect();
            stops.extend(back);
        }
        Ok(Self { stops, next: 0, pause_micros: micros(patrol.pause) })
    }

    /// The patrol's own move is ending, and got this far.
    pub(super) fn note_progress(&mut self, unit: &Unit) {
        let passed = unit.body.nodes_passed().iter().filter(|node| node.waypoint().is_some()).count();
        self.next = ((usize::from(self.next) + passed) % self.stops.len()) as u16;
    }

    /// With `is_rolling`, it keeps the speed of the round that has just ended.
    pub(super) fn next_leg(&self, terrain: &dyn Terrain, unit: &Unit, is_rolling: bool) -> Option<WalkPlan<Points>> {
        let (points, onward) = self.route_through_stops(terrain, unit);
        if points.is_empty() && onward.is_none() {
            return None;
        }
        let mut plan = WalkPlan::new(many_points(points), OpenMove::new(Mode::Normal), Fixed::ZERO);
        plan.onward = onward;
        let motion = unit.body.motion();
        if let Timing::Walk(stride) = motion.timing
            && is_rolling
        {
            let elapsed = unit.now.micros_since(motion.start);
            // The arrival's instant was rounded. What the round before went past its end is carried over.
            let overrun = stride.profile.ramp.distance(elapsed).saturating_sub(stride.profile.length);
            plan.speed = stride.profile.ramp.speed(elapsed);
            plan.head_start = overrun.clamp(Fixed::ZERO, Fixed::ONE);
        }
        Some(plan)
    }

    /// As many of the stops before the next pause as can be reached in turn, with the corners between them.
    /// It ends early at a link.
    fn route_through_stops(&self, terrain: &dyn Terrain, unit: &Unit) -> (Vec<PathPoint>, Option<Onward>) {
        let count = if self.pause_micros > 0 { 1 } else { self.stops.len() };
        let passage = unit.passage(terrain);
        let mut from = unit.position();
        let mut points = Vec::new();
        for &(to, index) in self.stops.iter().cycle().skip(self.next.into()).take(count) {
            let Some(route) = route_for(terrain, unit.trip(from, to, passage)) else { break };
            if points.len() + route.points.len() > Move::POINTS_MAX {
                break;
            }
            points.extend(route.points.iter().map(|&corner| (corner, None)));
            if route.ends_at_link() {
                return (points, route.first_link());
            }
            points.truncate(points.len() - route.points.len().min(1));
            points.push((to, Some(index)));
            from = to;
        }
        (points, None)
    }
}
