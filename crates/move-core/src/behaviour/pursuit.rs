//! Following or chasing another unit: which kind of plan is wanted now, and when to look again.

use super::chase::chase;
use super::course::{Course, NoRoute, Stage};
use super::lookout::{Lookout, REACTION};
use super::pack::{self, Neighbour, Place};
use super::pair::Pair;
use super::plan::{Plan, go_along, route_for};
use super::trail::trail;
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{EventKind, Fixed, Follow, Heading, Instant, Leash, Point, Terrain, Trip};

/// A search that failed is costly, and so is picking a place, so the next waits this many periods.
const PERIODS_TO_RETRY: u32 = 4;
/// A 32nd of a circle. A resting unit that faces its leader more nearly than this is not turned.
const FACING_TOLERANCE: u16 = 2048;

#[derive(Debug, Clone)]
pub(super) struct Pursuit {
    pub(super) follow: Follow,
    pub(super) lookout: Lookout,
    pub(super) course: Course,
    pub(super) place: Option<Place>,
    /// Until then it does not look for a place, or for a better one.
    pub(super) picks_from: Instant,
    pub(super) is_caught_up: bool,
}

/// The leader's other followers.
pub(crate) struct Company<'a> {
    pub(crate) neighbours: &'a mut dyn Iterator<Item = Neighbour>,
    /// The leader follows this unit in turn. Were both to take places, they would circle for ever.
    pub(crate) is_mutual: bool,
}

impl Pursuit {
    pub(super) fn new(follow: Follow, unit: &Unit) -> Self {
        Self {
            follow,
            lookout: Lookout::new(unit),
            course: Course { stage: Stage::New, goal: unit.position() },
            place: None,
            picks_from: Instant::MIN,
            is_caught_up: false,
        }
    }

    pub(super) fn is_past_leash(&self, terrain: &dyn Terrain, at: Point) -> bool {
        self.follow.leash.is_some_and(|Leash { home, radius }| {
            !home.is_within(radius.into(), at) || (terrain.has_floors() && !home.is_within_ball(radius.into(), at))
        })
    }

    /// The unit or its leader has changed its plan. A pet is in no hurry, and a unit with no route waits its time.
    pub(super) fn take_news(&mut self, now: Instant) {
        if self.follow.chase && self.course.stage != Stage::Lost {
            self.lookout.hurry(now, REACTION);
        }
    }

    pub(super) fn look(&mut self, cx: &mut Moment<'_>, pair: &Pair<'_>, company: Company<'_>) -> Plan {
        let allowed = if self.is_caught_up { pair.tolerance() } else { Fixed::ONE };
        let is_caught_up = pair.excess() <= allowed && pair.can_reach_across(pair.here, pair.there);
        if is_caught_up && !self.is_caught_up {
            cx.emit(EventKind::CaughtUp);
        }
        self.is_caught_up = is_caught_up;

        let before = self.course.stage;
        let plan = match self.spread(pair, company) {
            Some(plan) => Ok(plan),
            None if self.follow.chase => chase(pair, &mut self.course, is_caught_up),
            None => trail(pair, &mut self.course),
        };
        let plan = match plan {
            Ok(Plan::Keep) => self.face_leader(pair),
            Ok(plan) => plan,
            Err(NoRoute) => {
                if before != Stage::Lost {
                    cx.emit(EventKind::RouteLost);
                }
                self.lookout.due = cx.now + pair.period() * PERIODS_TO_RETRY;
                self.course.set(Stage::Lost, pair.there);
                self.go_near(pair, before == Stage::Lost)
            }
        };
        if self.course.stage == Stage::New {
            self.course.stage = Stage::Resting;
        }
        if before == Stage::New { plan.replacing(pair.unit()) } else { plan }
    }

    /// `None` if it has no place to go to.
    fn spread(&mut self, pair: &Pair<'_>, company: Company<'_>) -> Option<Plan> {
        if !self.follow.spreads || pair.leader.unit.body.is_moving() {
            self.place = None;
            self.picks_from = Instant::MIN;
            return None;
        }
        if company.is_mutual {
            // The others must still keep off the spot where it stands.
            self.place = self.is_caught_up.then_some(Place { centre: pair.there, at: pair.here, ring: 0 });
            return None;
        }
        let had_place = self.place.is_some();
        self.place.take_if(|place| !place.holds(pair));
        let wants_place = match self.place {
            Some(place) => place.ring > 0 && pair.now >= self.picks_from,
            None => had_place || (pair.now >= self.picks_from && pack::is_near_enough_to_pick(pair)),
        };
        if wants_place {
            self.picks_from = pair.now + pair.period() * PERIODS_TO_RETRY;
            self.place = pack::pick(pair, self.place, company.neighbours).or(self.place);
        }
        let plan = pack::go_to(pair, &mut self.course, self.place?);
        self.place = self.place.filter(|_| plan.is_some());
        plan
    }

    /// Taking a place and backing away both leave a unit facing the wrong way.
    fn face_leader(&self, pair: &Pair<'_>) -> Plan {
        let body = &pair.unit().body;
        let minds_facing = self.follow.spreads || self.follow.keep_away.is_some();
        let heading = Heading::of(pair.there - pair.here).filter(|_| minds_facing && !body.is_moving());
        heading
            .filter(|heading| heading.angle_to(body.motion().facing(pair.now)) > FACING_TOLERANCE)
            .map_or(Plan::Keep, Plan::Turn)
    }

    fn go_near(&self, pair: &Pair<'_>, was_lost: bool) -> Plan {
        let unit = pair.unit();
        let trip = Trip { goes_near: true, ..unit.trip(pair.here, pair.there, pair.passage) };
        let Some(route) = self.follow.goes_near.then(|| route_for(pair.terrain, trip)).flatten() else {
            return Plan::stop(unit);
        };
        let end = route.points.last().copied().unwrap_or(pair.here);
        let is_bound_there = unit.body.motion().path.end().is_within(pair.tolerance(), end) && !route.ends_at_link();
        if is_bound_there && (was_lost || !unit.body.is_moving()) {
            return Plan::Keep;
        }
        Plan::Walk(go_along(unit, route))
    }

    /// With the plan in force: brings the next look forward to the instant at which the plan stops being right.
    pub(super) fn foresee(&mut self, pair: &Pair<'_>) {
        let stage = self.course.stage;
        let body = &pair.unit().body;
        if !self.follow.chase && stage != Stage::Spreading {
            return;
        }
        if body.is_moving() && stage != Stage::Lost {
            // A walk that is meant to go on is replaced before it arrives.
            let goes_on = matches!(stage, Stage::Intercepting | Stage::Pacing | Stage::BackingAway)
                && !pair.is_leader_resting_at(body.motion().end);
            self.lookout.look_by(pair.now, body.motion().end.plus_micros(if goes_on { -1 } else { 0 }));
        }
        if !body.is_moving() && pair.is_leader_resting_at(pair.now) {
            return;
        }
        let awaits_gap = !self.is_caught_up || matches!(stage, Stage::Closing | Stage::Intercepting);
        let is_outside = pair.excess() > Fixed::ONE;
        let least = pair.least().filter(|&least| !pair.here.is_within(least, pair.there));
        let is_due = |at| {
            let here = pair.own.footing_at(at);
            let there = pair.leader.footing_at(at);
            let is_within = here.is_within(pair.gap.max(Fixed::ONE), there);
            (awaits_gap && is_within && pair.can_reach_across(here, there))
                || (stage == Stage::Resting && !is_outside && !here.is_within(pair.gap + Fixed::ONE, there))
                || least.is_some_and(|least| here.is_within(least - Fixed::DELTA, there))
                || self.is_past_leash(pair.terrain, here)
        };
        let mut lookout = self.lookout;
        lookout.look_when(pair.now, is_due);
        self.lookout = lookout;
    }
}
