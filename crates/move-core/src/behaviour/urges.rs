//! The behaviours that come before a routine, and which of them has the unit.

use super::charging::{self, Charging};
use super::crossing::go_onward;
use super::fleeing::{self, Fleeing, Flight};
use super::homing::Homing;
use super::lookout::{Lookout, REACTION};
use super::pair::{Pair, period_of};
use super::panic::Panicking;
use super::plan::Plan;
use super::pursuit::{Company, Pursuit};
use crate::moment::Moment;
use crate::route::Onward;
use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{EventKind, Flee, Instant, StopReason, Terrain, Threat, UnitId};

/// A link comes first, then a charge, then a panic, and last the errand.
#[derive(Debug, Clone, Default)]
pub(super) struct Urges {
    pub(super) onward: Option<Onward>,
    pub(super) charge: Option<Charging>,
    pub(super) panic: Option<Panicking>,
    pub(super) errand: Option<Errand>,
}

#[derive(Debug, Clone)]
pub(super) enum Errand {
    Pursue(Pursuit),
    Flee(Fleeing),
    GoHome(Homing),
}

impl Urges {
    pub(super) fn is_empty(&self) -> bool {
        self.onward.is_none() && self.charge.is_none() && self.panic.is_none() && self.errand.is_none()
    }

    /// The unit that the next look needs, and when that is due.
    pub(super) fn next_replan(&self) -> Option<(UnitId, Instant)> {
        match (&self.charge, &self.errand) {
            (Some(charging), _) => Some((charging.charge.target, charging.lookout.due)),
            (None, Some(Errand::Pursue(pursuit))) => Some((pursuit.follow.leader, pursuit.lookout.due)),
            (None, Some(Errand::Flee(Fleeing { flee: Flee { threat: Threat::Unit(unit), .. }, lookout, .. }))) => {
                Some((*unit, lookout.due))
            }
            _ => None,
        }
    }

    /// The unit of [`next_replan`](Self::next_replan), or this one, has changed its plan.
    pub(super) fn take_news(&mut self, now: Instant) {
        match (&mut self.charge, &mut self.errand) {
            (Some(charging), _) => charging.lookout.hurry(now, charging::REACTION),
            (None, Some(Errand::Pursue(pursuit))) => pursuit.take_news(now),
            (None, Some(Errand::Flee(fleeing))) => fleeing.lookout.hurry(now, REACTION),
            _ => {}
        }
    }

    fn errands_lookout(&mut self) -> Option<&mut Lookout> {
        match self.errand.as_mut()? {
            Errand::Pursue(pursuit) => Some(&mut pursuit.lookout),
            Errand::Flee(fleeing) => Some(&mut fleeing.lookout),
            Errand::GoHome(_) => None,
        }
    }

    /// A look that fell due during the charge is taken up after it.
    pub(super) fn end_charge(&mut self, now: Instant) {
        if self.charge.take().is_some()
            && let Some(lookout) = self.errands_lookout()
        {
            lookout.due = lookout.due.max(now.plus_micros(1));
        }
    }

    /// Takes in the unit as a change has left it. Returns when an urge that needs no other unit is next due.
    pub(super) fn schedule(&mut self, unit: &Unit) -> Instant {
        self.errand.take_if(|errand| match errand {
            Errand::Flee(fleeing) => matches!(fleeing.flee.threat, Threat::Point(_)) && fleeing.stage == Flight::Safe,
            Errand::GoHome(_) | Errand::Pursue(_) => false,
        });
        if self.onward.is_some() && !unit.body.is_moving() {
            return unit.now;
        }
        if self.charge.is_some() {
            return Instant::MAX;
        }
        match (&self.panic, &self.errand) {
            (Some(panicking), _) => panicking.schedule(unit),
            _ if unit.may_move().is_err() => Instant::MAX,
            (None, Some(Errand::GoHome(homing))) if !unit.body.is_moving() => homing.due.max(unit.now),
            (None, Some(Errand::Flee(Fleeing { flee: Flee { threat: Threat::Point(_), .. }, lookout, .. }))) => {
                lookout.due
            }
            _ => Instant::MAX,
        }
    }

    /// The plan that [`schedule`](Self::schedule) says is due.
    pub(super) fn next_plan(&mut self, cx: &mut Moment<'_>, unit: &Unit) -> Plan {
        if self.onward.is_some() && !unit.body.is_moving() {
            return go_onward(cx, unit, &mut self.onward);
        }
        self.errand.take_if(|errand| matches!(errand, Errand::GoHome(homing) if homing.is_home(cx.terrain, unit)));
        match (&mut self.panic, &mut self.errand) {
            (Some(panicking), _) => panicking.next_legs(cx.terrain, unit),
            (None, Some(Errand::GoHome(homing))) => homing.set_off(cx, unit),
            (None, Some(Errand::Flee(fleeing))) => {
                let Threat::Point(point) = fleeing.flee.threat else { return Plan::Keep };
                fleeing.lookout.begin_look(cx.now, fleeing::PERIOD);
                fleeing.look(cx, unit, &|_| point)
            }
            _ => Plan::Keep,
        }
    }

    /// The look that [`next_replan`](Self::next_replan) says is due. `None` says that the other unit is gone.
    pub(super) fn replan(
        &mut self,
        cx: &mut Moment<'_>,
        own: Timeline<'_>,
        other: Option<Timeline<'_>>,
        company: Company<'_>,
    ) -> Plan {
        let unit = own.unit;
        if let Some(charging) = &mut self.charge {
            let Some(target) = other.filter(|_| charging.is_on(unit)) else {
                self.end_charge(cx.now);
                return Plan::Keep;
            };
            return charging.look(cx.terrain, unit, target);
        }
        let is_free = unit.may_move().is_ok();
        match (&mut self.errand, other) {
            (Some(Errand::Pursue(pursuit)), Some(leader)) => {
                pursuit.lookout.begin_look(cx.now, period_of(&pursuit.follow));
                if !is_free {
                    return Plan::Keep;
                }
                if !pursuit.is_past_leash(cx.terrain, unit.position()) {
                    return pursuit.look(cx, &Pair::new(cx.terrain, pursuit.follow, own, leader), company);
                }
                cx.emit(EventKind::LeashBroken);
            }
            (Some(Errand::Flee(fleeing)), Some(threat)) => {
                fleeing.lookout.begin_look(cx.now, fleeing::PERIOD);
                return if is_free { fleeing.look(cx, unit, &|at| threat.footing_at(at)) } else { Plan::Keep };
            }
            _ => cx.emit(EventKind::LeaderLost),
        }
        self.give_up(cx, unit)
    }

    fn give_up(&mut self, cx: &mut Moment<'_>, unit: &Unit) -> Plan {
        let leash = match self.errand.take() {
            Some(Errand::Pursue(pursuit)) => pursuit.follow.leash,
            _ => None,
        };
        let mut homing = leash.map(|leash| Homing::new(leash.home, cx.now));
        let plan = match &mut homing {
            _ if unit.may_move().is_err() => Plan::Keep,
            Some(homing) => homing.set_off(cx, unit),
            None => Plan::Stop(StopReason::Asked),
        };
        self.errand = homing.map(Errand::GoHome);
        plan
    }

    /// A plan has been carried out, so its behaviour can now tell when to look next.
    pub(super) fn foresee(&mut self, terrain: &dyn Terrain, own: Timeline<'_>, other: Option<Timeline<'_>>) {
        let is_free = own.unit.may_move().is_ok();
        match (&mut self.errand, other) {
            _ if self.charge.is_some() => {}
            (Some(Errand::Pursue(pursuit)), _) if !is_free && pursuit.follow.chase => {
                pursuit.lookout.look_when_free(own.unit);
            }
            (Some(Errand::Flee(fleeing)), _) if !is_free => fleeing.lookout.look_when_free(own.unit),
            (Some(Errand::Pursue(pursuit)), Some(leader)) if is_free => {
                pursuit.foresee(&Pair::new(terrain, pursuit.follow, own, leader));
            }
            (Some(Errand::Flee(fleeing)), _) => match (fleeing.flee.threat, other) {
                (Threat::Point(point), _) => fleeing.foresee(own, &|_| point),
                (Threat::Unit(_), Some(threat)) => fleeing.foresee(own, &|at| threat.footing_at(at)),
                (Threat::Unit(_), None) => {}
            },
            _ => {}
        }
    }

    /// Moves them to another clock, in a place where no other unit that they knew is.
    pub(super) fn transfer(&mut self, shift: impl Fn(Instant) -> Instant) {
        self.charge = None;
        if self.next_replan().is_some() {
            self.errand = None;
        }
        if let Some(panicking) = &mut self.panic {
            panicking.due = shift(panicking.due);
        }
        match &mut self.errand {
            Some(Errand::GoHome(homing)) => homing.due = shift(homing.due),
            Some(Errand::Flee(Fleeing { lookout, .. })) => {
                lookout.due = shift(lookout.due);
                lookout.last = shift(lookout.last);
                lookout.last_but_one = shift(lookout.last_but_one);
            }
            _ => {}
        }
    }
}
