//! Going on from the end of a walk that led to a link: across it, and then along the rest of the route.

use super::plan::{Plan, many_points};
use crate::body::{FlightPlan, OpenMove, WalkPlan};
use crate::moment::Moment;
use crate::route::{Onward, Route};
use crate::unit::Unit;
use crate::{EventKind, Fixed, Link, Mode, Point, Step};

/// For a unit that is at rest. What is left after the plan stays in `onward`.
pub(super) fn go_onward(cx: &mut Moment<'_>, unit: &Unit, onward: &mut Option<Onward>) -> Plan {
    let Some(mut rest) = onward.take() else { return Plan::Keep };
    let Some(&Step::Cross(link)) = rest.steps.first() else { return walk_on(cx, unit, rest) };
    let plan = cross(cx, unit, link);
    rest.steps.remove(0);
    *onward = Some(rest).filter(|rest| !rest.steps.is_empty() && matches!(plan, Plan::Fly(_)));
    plan
}

fn cross(cx: &mut Moment<'_>, unit: &Unit, link: Link) -> Plan {
    let here = unit.position();
    // A door has cut the walk, or a behaviour has changed its mind.
    if !here.is_within(Fixed::ONE, link.from) || !link.from.shares_floor(cx.terrain, here.y) {
        return Plan::Keep;
    }
    if cx.terrain.link(link.from, link.to, unit.passage(cx.terrain)).is_none() {
        cx.emit(EventKind::RouteLost);
        return Plan::Keep;
    }
    Plan::Fly(FlightPlan::across(link, unit.pacing.pace().speed, 0))
}

fn walk_on(cx: &mut Moment<'_>, unit: &Unit, rest: Onward) -> Plan {
    let Route { points, beyond } = Route::new(rest.steps);
    let here = unit.position();
    let passage = unit.passage(cx.terrain);
    let is_clear = |(&from, &to): (&Point, &Point)| cx.terrain.is_clear(from, to, passage);
    // A door may have shut since the route was planned.
    if ![&here].into_iter().chain(&points).zip(&points).all(is_clear) {
        cx.emit(EventKind::RouteLost);
        return Plan::Keep;
    }
    let number = |place: usize| rest.waypoints_before.map(|before| before.saturating_add(place as u16));
    let waypoints_before = number(points.len());
    let points = many_points(points.into_iter().enumerate().map(|(place, point)| (point, number(place))));
    let mut walk = WalkPlan::new(points, OpenMove { brakes: rest.brakes, ..OpenMove::new(Mode::Normal) }, Fixed::ZERO);
    walk.keeps_attitude = rest.keeps_attitude;
    walk.onward = (!beyond.is_empty()).then_some(Onward { steps: beyond, waypoints_before, ..rest });
    Plan::Walk(walk)
}
