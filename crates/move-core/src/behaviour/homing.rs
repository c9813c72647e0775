//! The way home after a pursuit, taken up again after every interruption.

use super::plan::{Plan, many_points, route_to};
use crate::body::{OpenMove, WalkPlan, numbered};
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{EventKind, Fixed, Instant, Mode, Point, StopReason, Terrain};

/// Attempts are at least this far apart, which bounds the work for any span of time.
const SPACING_MICROS: i64 = 1000;

#[derive(Debug, Clone)]
pub(super) struct Homing {
    pub(super) home: Point,
    /// It sets off then, or as soon afterwards as it is free.
    pub(super) due: Instant,
    /// It has said that there is no route, and waits for the ground to change or to be moved.
    pub(super) is_lost: bool,
}

impl Homing {
    pub(super) fn new(home: Point, now: Instant) -> Self {
        Self { home, due: now, is_lost: false }
    }

    pub(super) fn is_home(&self, terrain: &dyn Terrain, unit: &Unit) -> bool {
        let here = unit.position();
        !unit.body.is_moving() && here.is_within(Fixed::ZERO, self.home) && self.home.shares_floor(terrain, here.y)
    }

    pub(super) fn retry(&mut self, now: Instant) {
        self.due = self.due.min(now.plus_micros(SPACING_MICROS));
    }

    pub(super) fn set_off(&mut self, cx: &mut Moment<'_>, unit: &Unit) -> Plan {
        let route = route_to(cx.terrain, unit, self.home);
        if route.is_none() && !self.is_lost {
            cx.emit(EventKind::RouteLost);
        }
        self.is_lost = route.is_none();
        self.due = if self.is_lost { Instant::MAX } else { cx.now.plus_micros(SPACING_MICROS) };
        route.map_or(Plan::Stop(StopReason::Asked), |route| {
            let onward = route.first_link();
            let points = many_points(numbered(route.points));
            Plan::Walk(WalkPlan { onward, ..WalkPlan::new(points, OpenMove::new(Mode::Normal), unit.momentum()) })
        })
    }
}
