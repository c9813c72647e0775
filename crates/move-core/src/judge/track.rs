//! The motion that a client last asked for. It is private and raises no events: the game sees only the body.

use alloc::vec::Vec;

use super::hindrance::Hindrance;
use crate::body::PathPoint;
use crate::motion::{Drive, Motion, Node, Path, Profile};
use crate::{Fixed, Instant, Point};

#[derive(Debug, Clone)]
pub(super) struct Track {
    pub(super) start: Instant,
    pub(super) path: Path,
    /// It may be shorter than the path, where that goes on into ground that needs another attitude.
    pub(super) profile: Profile,
    /// Where the body's path joins this one, as a distance along this one.
    pub(super) join: Fixed,
    /// The same along the body's.
    pub(super) body_join: Fixed,
    /// What the jump that ends at this track's start has yet to cost.
    pub(super) debt: Fixed,
    pub(super) brakes: bool,
    pub(super) kind: Kind,
    pub(super) hindrance: Hindrance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The client asked to walk.
    Walk,
    /// The client stopped, or the host put the unit here.
    Rest,
    /// The client jumped to here.
    Landing,
    /// The host walks the unit to here.
    Led,
}

impl Track {
    /// A track that rests at `point`, which the body reaches at the distance `body_join` along its own path.
    pub(super) fn rest(start: Instant, buffer: Path, point: Point, body_join: Fixed, kind: Kind) -> Self {
        let path = buffer.restart(point, 0);
        let profile = Profile::new(Fixed::ZERO, Drive::default(), Fixed::ZERO);
        Self {
            start,
            path,
            profile,
            join: Fixed::ZERO,
            body_join,
            debt: Fixed::ZERO,
            brakes: false,
            kind,
            hindrance: Hindrance::NONE,
        }
    }

    pub(super) fn end(&self) -> Point {
        self.path.point_at(self.profile.length)
    }

    /// The speed that the client has at `along`.
    pub(super) fn speed_at(&self, along: Fixed) -> Fixed {
        if self.profile.length - along <= Fixed::ONE { Fixed::ZERO } else { self.profile.speed_at(along) }
    }

    /// What it costs to have got to `along`. Time lost to braking is free: the client could have gone on.
    pub(super) fn cost_of(&self, along: Fixed) -> Fixed {
        self.debt.saturating_add(self.profile.ramp.cost_of(along))
    }

    /// How far along the track the body is, or where it will join it.
    pub(super) fn body_along(&self, body: &Motion, now: Instant) -> Fixed {
        (self.join + (body.distance(now) - self.body_join).max(Fixed::ZERO)).min(self.profile.length)
    }

    /// The corners between the body and the point at `along`: the rest of its way in, then the track either way.
    pub(super) fn retrace(&self, body: &Motion, now: Instant, along: Fixed, corners: &mut Vec<PathPoint>) {
        let corner = |node: &Node| (node.point(), node.waypoint());
        let from = self.body_along(body, now);
        corners.extend(body.path.between(body.distance(now), self.body_join).iter().map(corner));
        corners.extend(self.path.between(from, along).iter().map(corner));
        corners.extend(self.path.between(along, from).iter().rev().map(|node| (node.point(), None)));
    }
}
