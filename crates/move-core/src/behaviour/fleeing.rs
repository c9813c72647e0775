//! Running from a unit or a point.

use core::time::Duration;

use super::escape::step_away;
use super::lookout::Lookout;
use super::plan::{Plan, go_on, one_point};
use crate::moment::Moment;
use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{EventKind, Fixed, Flee, Instant, Point};

pub(super) const PERIOD: Duration = Duration::from_millis(250);
/// It runs this share of the safe distance past it, so that a threat's small steps do not set it off again.
const MARGIN_DIVISOR: i64 = 8;
/// A leg allows for where a moving threat will be this much later.
const FORESIGHT: Duration = Duration::from_secs(1);

#[derive(Debug, Clone)]
pub(super) struct Fleeing {
    pub(super) flee: Flee,
    pub(super) lookout: Lookout,
    pub(super) stage: Flight,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Flight {
    /// Nothing is planned yet. A walk under way is from before the order.
    New,
    Running,
    Cornered,
    Safe,
}

impl Fleeing {
    pub(super) fn new(flee: Flee, unit: &Unit) -> Self {
        Self { flee, lookout: Lookout::new(unit), stage: Flight::New }
    }

    fn is_safe(&self, at: Point, threat: Point) -> bool {
        !at.is_within(Fixed::from(self.flee.distance) - Fixed::DELTA, threat)
    }

    pub(super) fn look(&mut self, cx: &mut Moment<'_>, unit: &Unit, threat_at: &dyn Fn(Instant) -> Point) -> Plan {
        let before = self.stage;
        let plan = if self.is_safe(unit.position(), threat_at(cx.now)) {
            if before != Flight::Safe {
                cx.emit(EventKind::Escaped);
            }
            self.stage = Flight::Safe;
            Plan::Keep
        } else {
            self.run(cx, unit, threat_at)
        };
        if before == Flight::New { plan.replacing(unit) } else { plan }
    }

    fn run(&mut self, cx: &mut Moment<'_>, unit: &Unit, threat_at: &dyn Fn(Instant) -> Point) -> Plan {
        let here = unit.position();
        let threat = threat_at(cx.now);
        let motion = unit.body.motion();
        let soon = cx.now + PERIOD;
        let end = motion.path.end();
        let leads_away = end.distance(threat_at(soon)) > here.distance(threat_at(soon));
        let is_enough = motion.end > soon || self.is_safe(end, threat_at(motion.end));
        if self.stage == Flight::Running && unit.body.is_walking() && leads_away && is_enough {
            return Plan::Keep;
        }
        let safe = Fixed::from(self.flee.distance);
        let length =
            safe + safe / MARGIN_DIVISOR - here.distance(threat) + threat.distance(threat_at(cx.now + FORESIGHT));
        let passage = unit.passage(cx.terrain);
        match step_away(cx.terrain, passage, here, (threat, motion.facing(cx.now)), length, |_| true) {
            Some(to) => {
                self.stage = Flight::Running;
                Plan::Walk(go_on(unit, one_point((to, None))))
            }
            None => {
                if self.stage != Flight::Cornered {
                    cx.emit(EventKind::RouteLost);
                }
                self.stage = Flight::Cornered;
                Plan::arrive(unit)
            }
        }
    }

    /// With the plan in force: brings the next look forward to the instant at which it gets safe, or is so no longer.
    pub(super) fn foresee(&mut self, own: Timeline<'_>, threat_at: &dyn Fn(Instant) -> Point) {
        let now = own.unit.now;
        let mut lookout = self.lookout;
        if own.unit.body.is_moving() && self.stage == Flight::Running {
            // A walk that is meant to go on is replaced before it arrives.
            lookout.look_by(now, own.unit.body.motion().end.plus_micros(-1));
        }
        lookout.look_when(now, |at| self.is_safe(own.footing_at(at), threat_at(at)) != (self.stage == Flight::Safe));
        self.lookout = lookout;
    }
}
