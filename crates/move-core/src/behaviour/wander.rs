//! Seeded legs and pauses inside a circle.

use super::plan::{Points, many_points, one_point, route_to};
use crate::body::{OpenMove, WalkPlan, numbered};
use crate::checks::check_range;
use crate::random::Pcg32;
use crate::time::micros;
use crate::unit::Unit;
use crate::{Attitude, Fixed, Mode, MoveError, Passage, Point, Terrain, Wander};

/// Points tried for one leg.
const TRIES_MAX: u32 = 16;

#[derive(Debug, Clone)]
pub(super) struct Wandering {
    pub(super) centre: Point,
    pub(super) radius: u32,
    pub(super) pause_micros_min: i64,
    pub(super) pause_micros_max: i64,
    pub(super) random: Pcg32,
}

impl Wandering {
    pub(super) fn new(wander: Wander) -> Result<Self, MoveError> {
        Ok(Self {
            centre: check_range(wander.centre)?,
            radius: wander.radius,
            pause_micros_min: micros(wander.pause_min),
            pause_micros_max: micros(wander.pause_max.max(wander.pause_min)),
            random: Pcg32::seed_from_u64(wander.seed),
        })
    }

    pub(super) fn draw_pause_micros(&mut self) -> i64 {
        let spread = (self.pause_micros_max - self.pause_micros_min) as u64;
        self.pause_micros_min + self.random.below(spread + 1) as i64
    }

    pub(super) fn next_leg(&mut self, terrain: &dyn Terrain, unit: &Unit) -> Option<WalkPlan<Points>> {
        let from = unit.position();
        let ground = if unit.pacing.gait().attitude == Attitude::Swim { Passage::Water } else { Passage::Land };
        let open = OpenMove { brakes: true, ..OpenMove::new(Mode::Wander) };
        let is_on_other_floor = self.is_on_other_floor(terrain, from);
        if self.contains(from) && terrain.is_clear(from, from, ground) && !is_on_other_floor {
            let goal = self.draw_goal(terrain, from, ground)?;
            return Some(WalkPlan::new(one_point((goal, Some(0))), open, Fixed::ZERO));
        }
        let is_away = is_on_other_floor || from.distance(self.centre) > 0;
        let way_back = route_to(terrain, unit, self.centre).filter(|_| is_away)?;
        let onward = way_back.first_link();
        Some(WalkPlan { onward, ..WalkPlan::new(many_points(numbered(way_back.points)), open, Fixed::ZERO) })
    }

    /// Whether a straight way to the centre would end above or below it.
    fn is_on_other_floor(&self, terrain: &dyn Terrain, from: Point) -> bool {
        let end = terrain.has_floors().then(|| terrain.follow_floor(from, self.centre, Passage::LandAndWater));
        matches!(end, Some(Ok(end)) if !end.shares_floor(terrain, self.centre.y))
    }

    fn contains(&self, point: Point) -> bool {
        self.centre.is_within(self.radius.into(), point)
    }

    /// Both ends are inside the circle, so the whole leg is.
    fn draw_goal(&mut self, terrain: &dyn Terrain, from: Point, ground: Passage) -> Option<Point> {
        for _ in 0..TRIES_MAX {
            let to = self.centre + Point { x: self.draw_offset(), y: Fixed::ZERO, z: self.draw_offset() };
            let goes_somewhere = !from.is_within(Fixed::ZERO, to);
            if !to.is_in_range() || !self.contains(to) || !goes_somewhere {
                continue;
            }
            // A leg that is clear as it is needs no second look, and nearly all are.
            if terrain.is_clear(from, to, ground) {
                return Some(to);
            }
            if terrain.has_floors()
                && let Ok(end) = terrain.follow_floor(from, to, ground)
            {
                return Some(end);
            }
        }
        None
    }

    fn draw_offset(&mut self) -> Fixed {
        Fixed::from_num(self.random.below(2 * u64::from(self.radius) + 1) as i64 - i64::from(self.radius))
    }
}
