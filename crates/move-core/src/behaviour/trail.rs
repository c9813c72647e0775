//! Following like a pet: along the leader's own path, at the leader's pace.

use core::time::Duration;

use super::course::{Course, NoRoute, Stage};
use super::pair::Pair;
use super::plan::{Plan, corners, go_along, go_on, length_through, route_to};
use crate::math::{MICROS_PER_SECOND, div_round, narrow, wide};
use crate::time::micros;
use crate::{Fixed, Point, SPEED_MAX};

/// How many of the leader's points a follower takes over at once.
const LEADER_POINTS_MAX: usize = 16;

pub(super) fn trail(pair: &Pair<'_>, course: &mut Course) -> Result<Plan, NoRoute> {
    let trail = Trail::of(pair);
    if trail.is_plan_good(course) {
        return Ok(Plan::Keep);
    }
    let route = route_to(pair.terrain, pair.unit(), pair.there).ok_or(NoRoute)?;
    if route.ends_at_link() {
        course.set(Stage::Closing, trail.goal());
        return Ok(Plan::Walk(go_along(pair.unit(), route)));
    }
    let mut points = route.points;
    let legs = [pair.there].into_iter().chain(trail.leader_points()).zip(trail.leader_points());
    points.extend(legs.take_while(|&(from, to)| pair.terrain.is_clear(from, to, pair.passage)).map(|(_, to)| to));
    course.set(Stage::Closing, trail.goal());
    // Round a corner, the gap is kept only along the last leg, so that the follower ends in sight.
    let keep = match points[..] {
        [.., corner, end] if !trail.is_leader_walking => pair.gap.min(corner.distance(end)),
        _ => pair.gap,
    };
    let length = length_through(pair.here, &points) - keep;
    if length <= 0 && !pair.unit().body.is_moving() {
        return Ok(Plan::Keep);
    }
    let mut walk = go_on(pair.unit(), corners(points));
    walk.open.speed_limit = trail.speed_limit;
    walk.length = length.max(Fixed::ZERO);
    Ok(Plan::Walk(walk))
}

struct Trail<'a> {
    pair: &'a Pair<'a>,
    is_leader_walking: bool,
    is_in_sight: bool,
    excess: Fixed,
    /// How far ahead the plan must be good.
    horizon: Duration,
    speed_limit: u32,
}

impl<'a> Trail<'a> {
    fn of(pair: &'a Pair<'a>) -> Self {
        let excess = pair.excess();
        let mut trail = Self {
            pair,
            is_leader_walking: pair.leader.unit.body.is_walking(),
            is_in_sight: excess > pair.tolerance() || pair.can_reach_across(pair.here, pair.there),
            excess,
            horizon: 2 * pair.period(),
            speed_limit: SPEED_MAX,
        };
        if trail.is_leader_walking && trail.is_in_sight {
            trail.speed_limit = trail.matching_speed();
        }
        trail
    }

    fn leader_points(&self) -> impl Iterator<Item = Point> {
        self.pair.leader.unit.body.points_ahead().take(if self.is_leader_walking { LEADER_POINTS_MAX } else { 0 })
    }

    fn goal(&self) -> Point {
        self.leader_points().last().unwrap_or(self.pair.there)
    }

    fn is_nearly_at_gap(&self) -> bool {
        self.excess.abs() <= self.pair.tolerance() / 2
    }

    /// The leader's speed, plus what closes the excess within the horizon unless it is small.
    fn matching_speed(&self) -> u32 {
        let motion = self.pair.leader.unit.body.motion();
        let speed = motion.momentum(self.pair.now).max(motion.momentum(self.pair.now + self.horizon));
        let closing = narrow(div_round(wide(self.excess) * MICROS_PER_SECOND, micros(self.horizon).into()));
        let speed = if self.is_nearly_at_gap() { speed } else { speed.saturating_add(closing).max(speed / 4) };
        speed.saturating_round().saturating_to_num::<u32>().clamp(1, SPEED_MAX)
    }

    fn is_plan_good(&self, course: &Course) -> bool {
        let pair = self.pair;
        let unit = pair.unit();
        let tolerance = pair.tolerance();
        let soon = pair.now + self.horizon;
        let leader_soon = if self.is_leader_walking { pair.leader.position_at(soon) } else { pair.there };
        let Some(open) = unit.body.open_move().filter(|_| course.stage != Stage::New) else {
            return self.is_in_sight && pair.here.distance(leader_soon) - pair.gap <= tolerance;
        };
        let speed = unit.pacing.pace().speed;
        let is_as_planned = course.stage == Stage::Closing
            && open.speed_limit.min(speed) == self.speed_limit.min(speed)
            && course.goal.is_within(tolerance.max(self.excess / 4), self.goal());
        let keeps_gap = (pair.own.position_at(soon).distance(leader_soon) - pair.gap).abs() <= tolerance;
        let must_settle = self.is_nearly_at_gap() && open.speed_limit != self.speed_limit;
        let lasts = !must_settle && unit.body.motion().end > soon;
        is_as_planned || (keeps_gap && (lasts || !self.is_leader_walking))
    }
}
