//! What the methods of judging share in locating a claimed position.

use alloc::vec::Vec;

use super::accounts::Credit;
use super::case::Case;
use super::track::Kind;
use super::work::{FAILED_SEARCH_WORK, SEARCH_FACTOR, work_along};
use crate::body::PathPoint;
use crate::timeline::Timeline;
use crate::{Fixed, HISTORY, Instant, MoveError, Passage, Point, Request};

/// Where the new track starts. It is on the old one and not at the claim, or the slack could be farmed.
#[derive(Debug, Clone, Copy)]
pub(super) struct Anchor {
    pub(super) point: Point,
    pub(super) speed: Fixed,
    /// The distance along the old track, if it was found there.
    pub(super) along: Option<Fixed>,
    pub(super) credit: Credit,
    /// The body is put there: the claim was not believed and not refused either, or the host's pause left it behind.
    pub(super) is_placed: bool,
}

impl Anchor {
    pub(super) fn off_track(point: Point, speed: Fixed, credit: Credit) -> Self {
        Self { point, speed, along: None, credit, is_placed: false }
    }
}

/// What a claim that is not refused turns out to be.
pub(super) enum Claim {
    /// The corners of the body's way to it have been filled in.
    At(Anchor),
    /// A report that the plan already bears out.
    AsPlanned,
    /// It was made before the client heard of a reset.
    Outdated,
}

impl Case<'_> {
    /// For a client that may have crossed a reset, a claim at the reset point starts again there, and any other is
    /// taken to be an old one.
    pub(super) fn locate_after_reset(&self, corners: &mut Vec<PathPoint>) -> Option<Claim> {
        if !self.may_have_crossed_reset() {
            return None;
        }
        let point = self.judge.reset_point;
        if !self.is_claim_at(point) {
            return Some(Claim::Outdated);
        }
        self.find_way_to(point, corners).ok()?;
        Some(Claim::At(Anchor::off_track(point, Fixed::ZERO, self.judge.balance())))
    }

    /// After the host's pause, a body that is over a second from its client would take far too long to catch up.
    pub(super) fn is_left_behind(&self, anchor: Anchor) -> bool {
        let now = self.unit.now;
        self.judge.budget.is_pardoned(now) && !self.unit.position().is_within(self.judge.legal_speed(now), anchor.point)
    }

    /// Takes the claim at its word.
    pub(super) fn place_at_claim(&self) -> Anchor {
        let point = self.claimed().on_ground(self.terrain);
        let along = (self.track().kind == Kind::Walk).then(|| self.track().path.locate(point, Fixed::MAX, None).0);
        Anchor { point, speed: self.unit.momentum(), along, credit: Credit::default(), is_placed: true }
    }

    /// Adds the corners of a way from the body to a point that is on no track. Returns its length.
    pub(super) fn find_way_to(&self, to: Point, corners: &mut Vec<PathPoint>) -> Result<Fixed, MoveError> {
        let from = self.unit.position();
        let passage = match self.passage_from(self.water_led_through(to).unwrap_or(from)) {
            // The client may still show a creature of the water on land that the host leads it over.
            Passage::Water if self.is_led_over_land() => Passage::LandAndWater,
            passage => passage,
        };
        if self.terrain.is_clear(from, to, passage) {
            self.check_wading_to(&[to])?;
            return Ok(from.distance(to));
        }
        let route = self.terrain.route(from, to, passage).ok().filter(|route| route.len() <= Request::POINTS_MAX);
        let work_of = |route: &Vec<Point>| SEARCH_FACTOR * work_along(self.terrain, from, route.iter().copied());
        self.spend(route.as_ref().map_or(FAILED_SEARCH_WORK, work_of));
        let Some(route) = route else {
            return Err(MoveError::Blocked { leg: 0, at: self.terrain.obstacle(from, to, passage).unwrap_or(to) });
        };
        self.check_wading_to(&route)?;
        corners.extend(route.iter().map(|&corner| (corner, None)));
        let legs = [&from].into_iter().chain(&route).zip(&route);
        Ok(legs.fold(Fixed::ZERO, |sum, (from, &to)| sum.saturating_add(from.distance(to))))
    }

    fn is_led_over_land(&self) -> bool {
        let past = Timeline { unit: self.unit, steady_until: Instant::MAX, speed_held_until: None };
        let places =
            [past.position_at(self.unit.now - HISTORY), self.unit.body.motion().path.start(), self.unit.position()];
        self.track().kind == Kind::Led && places.iter().any(|&at| !self.terrain.is_clear(at, at, Passage::Water))
    }

    /// A client sees its unit late, so it may still be in water that the host has led the unit through.
    fn water_led_through(&self, claimed: Point) -> Option<Point> {
        if self.track().kind != Kind::Led {
            return None;
        }
        let now = self.unit.now;
        let motion = self.unit.body.motion();
        let past = Timeline { unit: self.unit, steady_until: Instant::MAX, speed_held_until: None };
        let nearest_passed = motion.path.point_at(motion.path.locate(claimed, motion.distance(now), None).0);
        [past.position_at(now - HISTORY), nearest_passed].into_iter().find(|&at| self.terrain.is_water(at))
    }
}
