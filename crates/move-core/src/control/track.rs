//! The motion that a client last asked for. It is private and raises no events: the game sees only the body.

use crate::motion::{Drive, Motion, Path, Profile};
use crate::{Fixed, Instant, Point};

/// A point on the body's way to the track, with its place in the client's path if it has one.
pub(super) type Corner = (Point, Option<u16>);

#[derive(Debug, Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Track {
    pub(super) start: Instant,
    pub(super) path: Path,
    /// It may be shorter than the path, where that goes on into ground that needs another attitude.
    pub(super) profile: Profile,
    /// Where the body's path joins this one: the distance along each.
    pub(super) join: Fixed,
    pub(super) body_join: Fixed,
    /// What the jump that ends at this track's start has yet to cost.
    pub(super) debt: Fixed,
    pub(super) brakes: bool,
    pub(super) kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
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
        let (path, profile) = (buffer.restart(point, 0), Profile::new(Fixed::ZERO, Drive::default(), Fixed::ZERO));
        Self { start, path, profile, join: Fixed::ZERO, body_join, debt: Fixed::ZERO, brakes: false, kind }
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
    pub(super) fn retrace(&self, body: &Motion, now: Instant, along: Fixed, corners: &mut alloc::vec::Vec<Corner>) {
        corners.extend(
            body.path.between(body.distance(now), self.body_join).iter().map(|node| (node.point(), node.waypoint())),
        );
        let from = self.body_along(body, now);
        corners.extend(self.path.between(from, along).iter().map(|node| (node.point(), node.waypoint())));
        corners.extend(self.path.between(along, from).iter().rev().map(|node| (node.point(), None)));
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        self.path.is_sound()
            && self.profile.is_sound(self.path.length())
            && (Fixed::ZERO..=self.path.length()).contains(&self.join)
            && self.body_join >= 0
    }
}
