//! What a behaviour answers when it is asked what comes next.

use alloc::vec::{self, Vec};
use core::iter::Chain;
use core::option;

use crate::body::{FlightPlan, OpenMove, PathPoint, WalkPlan};
use crate::route::{self, Route};
use crate::unit::Unit;
use crate::{Fixed, Heading, Mode, Move, Point, StopReason, Terrain, Trip};

/// Most legs are one point, which then needs no allocation.
pub(crate) type Points = Chain<vec::IntoIter<PathPoint>, option::IntoIter<PathPoint>>;

pub(crate) enum Plan {
    /// The unit goes on as it is.
    Keep,
    Stop(StopReason),
    Turn(Heading),
    Walk(WalkPlan<Points>),
    Fly(FlightPlan),
}

impl Plan {
    /// Ends the walk under way, if there is one, as an arrival.
    pub(super) fn arrive(unit: &Unit) -> Self {
        if unit.body.is_moving() { Self::Walk(go_on(unit, many_points([]))) } else { Self::Keep }
    }

    pub(super) fn stop(unit: &Unit) -> Self {
        if unit.body.is_moving() { Self::Stop(StopReason::Asked) } else { Self::Keep }
    }

    /// As the first plan of a new order, which ends whatever walk was under way.
    pub(super) fn replacing(self, unit: &Unit) -> Self {
        match self {
            Self::Walk(walk) if walk.points.size_hint().0 > 0 || walk.onward.is_some() => {
                Self::Walk(WalkPlan { continues: false, ..walk })
            }
            _ if unit.body.is_walking() => Self::Stop(StopReason::Replaced),
            plan => plan,
        }
    }
}

/// A walk that takes over the speed of the one under way, and stays the same move.
pub(super) fn go_on(unit: &Unit, points: Points) -> WalkPlan<Points> {
    WalkPlan { continues: true, ..WalkPlan::new(points, OpenMove::new(Mode::Normal), unit.momentum()) }
}

pub(super) fn one_point(point: PathPoint) -> Points {
    Vec::new().into_iter().chain(Some(point))
}

pub(super) fn many_points(points: impl IntoIterator<Item = PathPoint>) -> Points {
    Vec::from_iter(points).into_iter().chain(None)
}

/// Points that raise no events.
pub(super) fn corners(points: impl IntoIterator<Item = Point>) -> Points {
    many_points(points.into_iter().map(|point| (point, None)))
}

pub(super) fn length_through(from: Point, points: &[Point]) -> Fixed {
    let legs = [&from].into_iter().chain(points).zip(points);
    legs.fold(Fixed::ZERO, |sum, (from, &to)| sum.saturating_add(from.distance(to)))
}

/// The same along a route, as far as its first link.
pub(super) fn go_along(unit: &Unit, route: Route) -> WalkPlan<Points> {
    WalkPlan { onward: route.first_link(), ..go_on(unit, corners(route.points)) }
}

/// A route from where the unit is, if there is one that fits in a move.
pub(super) fn route_to(terrain: &dyn Terrain, unit: &Unit, goal: Point) -> Option<Route> {
    route_for(terrain, unit.trip(unit.position(), goal, unit.passage(terrain)))
}

pub(super) fn route_for(terrain: &dyn Terrain, trip: Trip) -> Option<Route> {
    route::plan(terrain, trip).ok().map(Route::new).filter(|route| route.points.len() <= Move::POINTS_MAX)
}
