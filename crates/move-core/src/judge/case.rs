//! One request, with all that it is judged against.

use core::cell::Cell;
use core::time::Duration;

use super::enforcement::Enforcement;
use super::grace::Grace;
use super::state::Judge;
use super::track::{Kind, Track};
use crate::unit::Unit;
use crate::{Attitude, Fixed, Passage, Point, Request, Terrain};

/// How one method of judging differs from another, besides in how it locates a claim.
#[derive(Debug, Clone, Copy)]
pub(super) struct Manner {
    /// `None` if the body goes to each claim at its legal speed, by every corner.
    pub(super) catch_up: Option<CatchUp>,
    /// Claims are located on the track, so a report on a walk can be put to use.
    pub(super) locates_on_track: bool,
    /// Otherwise only the two ends of a path are checked.
    pub(super) checks_legs: bool,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct CatchUp {
    /// The body's highest speed, as a share of the legal one.
    pub(super) percent: u32,
    /// The time in which it aims to join the track.
    pub(super) join: Duration,
}

pub(super) struct Case<'a> {
    pub(super) request: &'a Request,
    pub(super) judge: &'a Judge,
    pub(super) unit: &'a Unit,
    pub(super) terrain: &'a dyn Terrain,
    pub(super) manner: Manner,
    pub(super) enforcement: Enforcement,
    /// What judging it has cost so far.
    pub(super) work: Cell<u64>,
}

impl Case<'_> {
    pub(super) fn spend(&self, work: u64) {
        self.work.set(self.work.get() + work);
    }

    pub(super) fn claimed(&self) -> Point {
        self.request.position.into()
    }

    pub(super) fn track(&self) -> &Track {
        &self.judge.track
    }

    pub(super) fn slack(&self) -> Fixed {
        self.judge.rules.slack.into()
    }

    pub(super) fn is_claim_at(&self, point: Point) -> bool {
        self.is_claim_near(point) && point.shares_floor(self.terrain, self.claimed().y)
    }

    /// The claim on the floor of `anchor`, whatever its own y says.
    pub(super) fn claimed_beside(&self, anchor: Point) -> Point {
        if self.terrain.has_floors() { self.claimed().on_floor_near(self.terrain, anchor.y) } else { self.claimed() }
    }

    /// A point of the request on the floor that leads to it, whatever its y says. A corner may hide it from the anchor
    /// `from`, and not from the claim.
    pub(super) fn on_own_floor(&self, from: Point, to: [i32; 3]) -> Point {
        let to = Point::from(to);
        let straight = self.terrain.follow_floor(from, to, Passage::LandAndWater);
        let start = || if self.is_claim_near(from) { self.claimed_beside(from) } else { from };
        straight.unwrap_or_else(|_| to.on_floor_from(self.terrain, start())).clamp_to_range()
    }

    /// Whether the claim is as near to `anchor` as an honest one, which is only rounded.
    pub(super) fn is_claim_rounded_from(&self, anchor: Point) -> bool {
        const ROUNDING: Fixed = Fixed::lit("3");
        anchor.is_within(ROUNDING, self.claimed())
    }

    fn is_claim_near(&self, point: Point) -> bool {
        point.is_within(self.slack(), self.claimed())
    }

    pub(super) fn grace(&self) -> Grace {
        self.judge.grace.at(self.unit.now)
    }

    /// Whether the client sends no revision, and may not have heard of the last reset yet.
    pub(super) fn may_have_crossed_reset(&self) -> bool {
        self.request.revision.is_none() && self.unit.now < self.judge.reset_lasts
    }

    /// Whether the host's doing may be why the client's attitude does not suit the ground.
    pub(super) fn may_miss_shore(&self) -> bool {
        self.grace().may_miss_shore || (self.track().kind == Kind::Led && self.unit.body.is_moving())
    }

    /// Whether the client may be in water, or could a moment ago.
    fn may_enter_water(&self) -> bool {
        let allowance = self.unit.pacing.allowance();
        allowance.gait.attitude == Attitude::Swim
            || allowance.nearest(allowance.gait.with(Attitude::Swim)).attitude == Attitude::Swim
            || self.grace().gaits.any(|gait| gait.attitude == Attitude::Swim)
    }

    /// The ground that the client's paths from `at` may touch. A unit that was put in water may always wade out.
    pub(super) fn passage_from(&self, at: Point) -> Passage {
        let is_aquatic = self.unit.pacing.grants().water_only;
        if is_aquatic && self.terrain.is_clear(at, at, Passage::Water) {
            Passage::Water
        } else if is_aquatic || self.may_enter_water() || !self.terrain.is_clear(at, at, Passage::Land) {
            Passage::LandAndWater
        } else {
            Passage::Land
        }
    }
}
