//! A follower and its leader, at one look.

use core::time::Duration;

use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{Fixed, Follow, Instant, Passage, Point, Terrain};

const PERIOD_MIN: Duration = Duration::from_millis(10);
const PERIOD_MAX: Duration = Duration::from_secs(60);
const TOLERANCE_MIN: Fixed = Fixed::lit("25");

pub(super) fn period_of(follow: &Follow) -> Duration {
    follow.replan_every.clamp(PERIOD_MIN, PERIOD_MAX)
}

pub(super) struct Pair<'a> {
    pub(super) follow: Follow,
    pub(super) terrain: &'a dyn Terrain,
    pub(super) now: Instant,
    pub(super) own: Timeline<'a>,
    pub(super) leader: Timeline<'a>,
    pub(super) here: Point,
    /// The ground under the leader.
    pub(super) there: Point,
    /// From centre to centre.
    pub(super) gap: Fixed,
    /// The ground that the follower may walk on.
    pub(super) passage: Passage,
}

impl<'a> Pair<'a> {
    pub(super) fn new(terrain: &'a dyn Terrain, follow: Follow, own: Timeline<'a>, leader: Timeline<'a>) -> Self {
        let now = own.unit.now;
        let mut pair = Self {
            follow,
            terrain,
            now,
            own,
            leader,
            here: own.unit.position(),
            there: leader.footing_at(now),
            gap: Fixed::ZERO,
            passage: own.unit.passage(terrain),
        };
        pair.gap = pair.between_centres(follow.gap);
        pair
    }

    pub(super) fn unit(&self) -> &'a Unit {
        self.own.unit
    }

    pub(super) fn period(&self) -> Duration {
        period_of(&self.follow)
    }

    fn between_centres(&self, distance: u32) -> Fixed {
        let radii = self.own.unit.body.radius() + self.leader.unit.body.radius();
        Fixed::from(distance) + Fixed::from(if self.follow.edge_to_edge { radii } else { 0 })
    }

    /// The distance inside which it backs away, if it does.
    pub(super) fn least(&self) -> Option<Fixed> {
        self.follow.keep_away.map(|least| self.between_centres(least))
    }

    /// A third of the gap covers what a right-angled corner takes off the straight distance.
    pub(super) fn tolerance(&self) -> Fixed {
        (self.gap / 3).floor().max(TOLERANCE_MIN)
    }

    /// How much further apart than the gap they are.
    pub(super) fn excess(&self) -> Fixed {
        self.here.distance(self.there) - self.gap
    }

    pub(super) fn excess_at(&self, at: Instant) -> Fixed {
        self.own.footing_at(at).distance(self.leader.footing_at(at)) - self.gap
    }

    /// Being near through a wall is not being near. Only a unit that keeps a range can reach across water.
    pub(super) fn can_reach_across(&self, from: Point, to: Point) -> bool {
        let ground = if self.follow.keep_away.is_some() { Passage::LandAndWater } else { self.passage };
        self.terrain.is_clear(from, to, ground)
    }

    pub(super) fn is_leader_resting_at(&self, at: Instant) -> bool {
        !self.leader.motion_at(at).is_moving(at)
    }
}
