//! What a unit does of its own accord. Each behaviour reads the unit, and answers with a plan.

mod charging;
mod chase;
mod course;
mod crossing;
mod escape;
mod fleeing;
mod homing;
mod lookout;
mod pack;
mod pair;
mod panic;
mod patrol;
mod plan;
mod pursuit;
mod routine;
#[cfg(feature = "save")]
mod stored;
#[cfg(feature = "save")]
mod stored_urges;
mod trail;
mod urges;
mod wander;

use alloc::boxed::Box;

pub(crate) use charging::Charging;
use fleeing::Fleeing;
use pack::Neighbour;
pub use pack::PACK_MAX;
use panic::Panicking;
pub(crate) use plan::Plan;
pub(crate) use pursuit::Company;
use pursuit::Pursuit;
pub(crate) use routine::Routine;
use urges::{Errand, Urges};

use crate::body::Ending;
use crate::moment::Moment;
use crate::route::Onward;
use crate::timeline::Timeline;
use crate::unit::Unit;
use crate::{Flee, Follow, Instant, Panic, Terrain, UnitId};

/// Urges come before the routine.
#[derive(Debug, Clone, Default)]
pub(crate) struct Behaviour {
    urges: Option<Box<Urges>>,
    routine: Option<Box<Routine>>,
}

/// What a change does to a unit's behaviour. A panic ends only with its hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Habits {
    Keep,
    /// All goes on once the unit is free again.
    Pause,
    /// Following, fleeing and going home end, and so does the routine unless it is set to resume.
    GiveWay,
    /// The unit is elsewhere now: the routine and going home end.
    Uproot,
    End,
}

impl Behaviour {
    pub(crate) fn interrupt(&mut self, habits: Habits, unit: &Unit) {
        if habits != Habits::Keep {
            self.set_onward(None);
        }
        match habits {
            Habits::Keep => {}
            Habits::Pause => {
                self.routine.iter_mut().for_each(|routine| routine.pause(unit));
                self.retry_way_home(unit.now);
            }
            Habits::GiveWay => {
                self.end_errand_if(|_| true);
                self.routine.take_if(|routine| !routine.give_way(unit));
            }
            Habits::Uproot => {
                self.end_errand_if(|errand| matches!(errand, Errand::GoHome(_)));
                self.routine = None;
            }
            Habits::End => {
                self.end_errand_if(|_| true);
                self.routine = None;
            }
        }
    }

    /// A walk begins, which leads to this link or to none.
    pub(crate) fn set_onward(&mut self, onward: Option<Onward>) {
        if onward.is_some() || self.urges.is_some() {
            self.urges.get_or_insert_default().onward = onward;
        }
    }

    fn errand(&self) -> Option<&Errand> {
        self.urges.as_ref()?.errand.as_ref()
    }

    fn end_errand_if(&mut self, ends: impl FnOnce(&mut Errand) -> bool) {
        if let Some(urges) = &mut self.urges {
            urges.errand.take_if(ends);
        }
    }

    fn retry_way_home(&mut self, now: Instant) {
        if let Some(Urges { errand: Some(Errand::GoHome(homing)), .. }) = self.urges.as_deref_mut() {
            homing.retry(now);
        }
    }

    pub(crate) fn start_routine(&mut self, routine: Routine) {
        self.routine = Some(Box::new(routine));
    }

    pub(crate) fn start_pursuit(&mut self, follow: Follow, unit: &Unit) {
        self.urges.get_or_insert_default().errand = Some(Errand::Pursue(Pursuit::new(follow, unit)));
    }

    pub(crate) fn start_fleeing(&mut self, flee: Flee, unit: &Unit) {
        self.urges.get_or_insert_default().errand = Some(Errand::Flee(Fleeing::new(flee, unit)));
    }

    pub(crate) fn start_panic(&mut self, panic: Panic, unit: &Unit) {
        self.urges.get_or_insert_default().panic = Some(Panicking::new(panic, unit));
    }

    /// A flight begins, which is this charge or none.
    pub(crate) fn note_flight(&mut self, now: Instant, charging: Option<Charging>) {
        self.urges.iter_mut().for_each(|urges| urges.end_charge(now));
        if charging.is_some() {
            self.urges.get_or_insert_default().charge = charging;
        }
    }

    /// Ends a panic whose hold is gone. Returns whether there was one.
    pub(crate) fn end_panic_if_released(&mut self, unit: &Unit) -> bool {
        let is_released = |panicking: &mut Panicking| !unit.holds.has(panicking.kind.hold());
        self.urges.as_mut().and_then(|urges| urges.panic.take_if(is_released)).is_some()
    }

    pub(crate) fn is_wandering(&self) -> bool {
        self.routine.as_ref().is_some_and(|routine| routine.is_wandering())
    }

    pub(crate) fn following(&self) -> Option<Follow> {
        if let Errand::Pursue(pursuit) = self.errand()? { Some(pursuit.follow) } else { None }
    }

    pub(crate) fn fleeing(&self) -> Option<Flee> {
        if let Errand::Flee(fleeing) = self.errand()? { Some(fleeing.flee) } else { None }
    }

    pub(crate) fn is_going_home(&self) -> bool {
        matches!(self.errand(), Some(Errand::GoHome(_)))
    }

    /// Its place round `leader`, for the others in the pack to keep off.
    pub(crate) fn place_round(&self, leader: UnitId, unit: &Unit) -> Option<Neighbour> {
        let Errand::Pursue(pursuit) = self.errand()? else { return None };
        let place = pursuit.place.filter(|_| pursuit.follow.leader == leader)?;
        Some(Neighbour { place, radius: unit.body.radius() })
    }

    pub(crate) fn note_move_ended(&mut self, unit: &Unit, ending: Ending) {
        self.routine.iter_mut().for_each(|routine| routine.end_leg(unit, ending));
    }

    pub(crate) fn note_terrain_changed(&mut self, now: Instant) {
        self.routine.iter_mut().for_each(|routine| routine.retry(now));
        self.retry_way_home(now);
    }

    /// The unit that it looks at has changed its plan, or a command has changed this one.
    pub(crate) fn take_news(&mut self, now: Instant) {
        self.urges.iter_mut().for_each(|urges| urges.take_news(now));
    }

    /// Takes in the unit as a change has left it. Returns when a behaviour that needs no other unit is next due.
    ///
    /// None is while the unit's client has requests waiting.
    pub(crate) fn schedule(&mut self, unit: &Unit, is_client_waiting: bool) -> Instant {
        // A routine has its own way back, so it need not wait for a way home that may never open.
        if self.routine.is_some() {
            self.end_errand_if(|errand| matches!(errand, Errand::GoHome(homing) if homing.is_lost));
        }
        if let Some(urges) = &mut self.urges {
            let due = urges.schedule(unit);
            if !urges.is_empty() {
                return if is_client_waiting { Instant::MAX } else { due };
            }
            self.urges = None;
        }
        let is_free = !is_client_waiting && !unit.body.is_moving() && unit.holds.first().is_none();
        self.routine.as_mut().filter(|_| is_free).map_or(Instant::MAX, |routine| routine.schedule(unit.now))
    }

    /// The plan that [`schedule`](Self::schedule) says is due.
    pub(crate) fn next_plan(&mut self, cx: &mut Moment<'_>, unit: &Unit) -> Plan {
        match (&mut self.urges, &mut self.routine) {
            (Some(urges), _) => urges.next_plan(cx, unit),
            (None, Some(routine)) => routine.next_leg(cx, unit),
            (None, None) => Plan::Keep,
        }
    }

    #[inline]
    pub(crate) fn next_replan(&self) -> Option<(UnitId, Instant)> {
        self.urges.as_ref()?.next_replan()
    }

    /// The look that [`next_replan`](Self::next_replan) says is due. `None` says that the other unit is gone.
    pub(crate) fn replan(
        &mut self,
        cx: &mut Moment<'_>,
        own: Timeline<'_>,
        other: Option<Timeline<'_>>,
        company: Company<'_>,
    ) -> Plan {
        self.urges.as_mut().map_or(Plan::Keep, |urges| urges.replan(cx, own, other, company))
    }

    /// A plan has been carried out.
    pub(crate) fn foresee(&mut self, terrain: &dyn Terrain, own: Timeline<'_>, other: Option<Timeline<'_>>) {
        self.urges.iter_mut().for_each(|urges| urges.foresee(terrain, own, other));
    }

    /// Moves it to another clock, in a place where no other unit that it knew is.
    pub(crate) fn transfer(&mut self, shift: impl Fn(Instant) -> Instant) {
        self.urges.iter_mut().for_each(|urges| urges.transfer(&shift));
        self.routine.iter_mut().for_each(|routine| routine.shift(&shift));
    }
}
