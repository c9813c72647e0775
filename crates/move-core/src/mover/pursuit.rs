//! Following and chasing another unit.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use super::{OpenMove, check_range};
use crate::math::{MICROS_PER_SECOND, div_round, narrow, wide};
use crate::time::micros;
use crate::{
    Cause, Context, EventKind, Fixed, Follow, Instant, Mode, Move, MoveError, Mover, Point, SPEED_MAX, StopReason,
    UnitId,
};

const PERIOD_MIN: Duration = Duration::from_millis(10);
const PERIOD_MAX: Duration = Duration::from_secs(60);
/// A search that failed is costly, so the next waits this many periods.
const PERIODS_AFTER_FAILURE: u32 = 4;
/// How many of the leader's points a follower takes over at once.
const LEADER_POINTS_MAX: usize = 16;
const TOLERANCE_MIN: u32 = 25;

#[derive(Debug, Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pursuit {
    follow: Follow,
    due: Instant,
    /// The end of the path that was last planned, before the gap was taken off.
    goal: Point,
    is_caught_up: bool,
    is_lost: bool,
}

impl Pursuit {
    fn period(&self) -> Duration {
        self.follow.replan_every.clamp(PERIOD_MIN, PERIOD_MAX)
    }

    /// A third of the gap covers what a right-angled corner takes off the straight distance.
    fn tolerance(&self) -> Fixed {
        (self.follow.gap / 3).max(TOLERANCE_MIN).into()
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        self.follow.leash.is_none_or(|leash| leash.home.is_in_range())
    }
}

impl Mover {
    /// Follows or chases another unit, until a normal move, a stop or death. Wandering or patrolling goes on after a
    /// leash or the leader's loss ends it.
    ///
    /// A unit knows no others, so the host calls [`replan`](Self::replan) at each [`next_replan`](Self::next_replan).
    ///
    /// # Errors
    /// If the leader is the unit itself, or the leash's home is out of range.
    pub fn follow(&mut self, cx: &mut Context<'_>, follow: Follow) -> Result<(), MoveError> {
        follow.leash.map(|leash| check_range(leash.home)).transpose()?;
        if follow.leader == self.id {
            return Err(MoveError::OutOfRange { what: "a leader that is the unit itself" });
        }
        self.pause_routine();
        if !self.is_in_flight() {
            self.take_over(Cause::Led);
            self.halt(cx, StopReason::Replaced);
        }
        let goal = self.position();
        self.pursuit = Some(Box::new(Pursuit { follow, due: self.now, goal, is_caught_up: false, is_lost: false }));
        self.settle(cx);
        Ok(())
    }

    /// Whom it follows, and when its plan is next due to be looked at.
    #[inline]
    pub fn next_replan(&self) -> Option<(UnitId, Instant)> {
        self.pursuit.as_ref().map(|pursuit| (pursuit.follow.leader, pursuit.due))
    }

    /// Looks at the plan, and changes it only if it would miss the gap. `None` says that the leader is gone.
    pub fn replan(&mut self, cx: &mut Context<'_>, leader: Option<&Self>) {
        let Some(mut pursuit) = self.pursuit.take() else { return };
        pursuit.due = self.now + pursuit.period();
        let broken_leash =
            pursuit.follow.leash.filter(|leash| !leash.home.is_within(leash.radius.into(), self.position()));
        match (leader, broken_leash) {
            (Some(_), _) if self.may_move().is_err() => self.pursuit = Some(pursuit),
            (Some(leader), None) => {
                self.pursue(cx, &mut pursuit, leader);
                self.pursuit = Some(pursuit);
            }
            _ => {
                self.emit(cx, if leader.is_some() { EventKind::LeashBroken } else { EventKind::LeaderLost });
                self.give_up(cx, pursuit.follow.leash.map(|leash| leash.home));
            }
        }
        self.settle(cx);
    }

    fn give_up(&mut self, cx: &mut Context<'_>, home: Option<Point>) {
        if self.may_move().is_err() {
            return;
        }
        self.lead_on();
        match home.map(|home| self.route_to(cx, home)) {
            Some(Some(route)) => {
                let speed = self.motion.momentum(self.now);
                let path = self.lay_path(
                    cx.terrain,
                    route.into_iter().zip(0..).map(|(point, index)| (point, Some(index))),
                    true,
                );
                self.set_off(cx, path, speed, OpenMove::new(Mode::Normal), false);
            }
            no_route => {
                if no_route.is_some() {
                    self.emit(cx, EventKind::RouteLost);
                }
                self.halt(cx, StopReason::Asked);
            }
        }
    }

    fn route_to(&self, cx: &Context<'_>, goal: Point) -> Option<Vec<Point>> {
        let route = cx.terrain.route(self.position(), goal, self.passage(cx.terrain, self.gait.attitude));
        route.ok().filter(|route| route.len() <= Move::POINTS_MAX)
    }

    fn pursue(&mut self, cx: &mut Context<'_>, pursuit: &mut Pursuit, leader: &Self) {
        let (gap, tolerance, horizon) = (Fixed::from(pursuit.follow.gap), pursuit.tolerance(), 2 * pursuit.period());
        let (here, there, soon) = (self.position(), leader.position_at(self.now), self.now + horizon);
        let passage = self.passage(cx.terrain, self.gait.attitude);
        let error = here.distance(there) - gap;
        // Being near through a wall is not being near.
        let is_in_sight = error > tolerance || cx.terrain.is_clear(here, there, passage);
        let is_caught_up = is_in_sight && error <= if pursuit.is_caught_up { tolerance } else { Fixed::ONE };
        if is_caught_up && !pursuit.is_caught_up {
            self.emit(cx, EventKind::CaughtUp);
        }
        pursuit.is_caught_up = is_caught_up;

        let trails = !pursuit.follow.chase && leader.open.is_some_and(|open| !open.is_flight());
        let leader_points = || leader.path().take(if trails { LEADER_POINTS_MAX } else { 0 });
        let goal = leader_points().last().unwrap_or(there);
        let limit =
            if trails && is_in_sight { matching_speed(leader, self.now, horizon, error, tolerance) } else { SPEED_MAX };
        let miss = self.position_at(soon).distance(if trails { leader.position_at(soon) } else { there }) - gap;
        let is_fine = match self.open {
            None => is_in_sight && miss <= tolerance,
            Some(open) => {
                let is_as_planned = open.speed_limit.min(self.pace.speed) == limit.min(self.pace.speed)
                    && pursuit.goal.is_within(tolerance.max(error / 4), goal);
                let must_settle = trails && error.abs() <= tolerance / 2 && open.speed_limit != limit;
                is_as_planned
                    || (miss.abs() <= tolerance && !must_settle && self.motion.end > soon)
                    || (!trails && miss.abs() <= tolerance)
            }
        };
        if is_fine {
            return;
        }

        let Some(mut points) = self.route_to(cx, there) else {
            if !core::mem::replace(&mut pursuit.is_lost, true) {
                self.emit(cx, EventKind::RouteLost);
            }
            pursuit.due = self.now + pursuit.period() * PERIODS_AFTER_FAILURE;
            return;
        };
        let legs = [there].into_iter().chain(leader_points()).zip(leader_points());
        points.extend(legs.take_while(|&(from, to)| cx.terrain.is_clear(from, to, passage)).map(|(_, to)| to));
        (pursuit.goal, pursuit.is_lost) = (goal, false);
        // Round a corner, the gap is kept only along the last leg, so that the follower ends in sight.
        let keep = match points[..] {
            [.., corner, end] if !trails => gap.min(corner.distance(end)),
            _ => gap,
        };
        let length =
            [here].iter().chain(&points).zip(&points).map(|(from, &to)| from.distance(to)).sum::<Fixed>() - keep;
        if length > 0 || self.open.is_some() {
            self.lead_on();
            let speed = self.motion.momentum(self.now);
            let mut path = self.lay_path(cx.terrain, points.into_iter().map(|point| (point, None)), true);
            path.cut(length.max(Fixed::ZERO));
            self.set_off(cx, path, speed, OpenMove { speed_limit: limit, ..OpenMove::new(Mode::Normal) }, true);
        }
    }
}

/// The leader's speed, plus what closes `error` within `horizon` unless it is small.
fn matching_speed(leader: &Mover, now: Instant, horizon: Duration, error: Fixed, tolerance: Fixed) -> u32 {
    let speed = leader.motion.momentum(now).max(leader.motion.momentum(now + horizon));
    let closing = narrow(div_round(wide(error) * MICROS_PER_SECOND, micros(horizon).into()));
    let speed = if error.abs() <= tolerance / 2 { speed } else { speed.saturating_add(closing).max(speed / 4) };
    speed.saturating_round().saturating_to_num::<u32>().clamp(1, SPEED_MAX)
}
