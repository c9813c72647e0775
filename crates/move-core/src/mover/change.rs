//! The one place that orders what comes before and after a change, whether a command or the passing of time.

use super::Mover;
use super::controlled::{Controlled, reset_client};
use super::gait::{impose_gait, update_pace_for_host};
use crate::behaviour::{Habits, Plan};
use crate::body::{Ground, PathPoint, WalkPlan};
use crate::moment::Moment;
use crate::timeline::Timeline;
use crate::{Attitude, Cause, Context, Instant, Mode, StopReason};

/// What a command does besides its own work.
#[derive(Debug, Clone, Copy)]
pub(super) struct Interrupts {
    /// Why the client, if there is one, is reset.
    pub(super) client: Option<Cause>,
    pub(super) habits: Habits,
}

impl Interrupts {
    pub(super) const NOTHING: Self = Self { client: None, habits: Habits::Keep };

    pub(super) const fn new(cause: Cause, habits: Habits) -> Self {
        Self { client: Some(cause), habits }
    }
}

impl Mover {
    /// Carries out a command that has passed its checks.
    ///
    /// First the client and the behaviour hear of it, while the old motion is there to be read. Afterwards the client's
    /// correction is written, the timers are set, and whatever is due at once runs.
    pub(super) fn change<R>(
        &mut self,
        cx: &mut Context<'_>,
        interrupts: Interrupts,
        apply: impl FnOnce(&mut Self, &mut Moment<'_>) -> R,
    ) -> R {
        let edition = self.edition();
        if let Some((judge, cause)) = self.judge.as_deref_mut().zip(interrupts.client) {
            reset_client(judge, &mut self.unit, cause);
        }
        self.behaviour.interrupt(interrupts.habits, &self.unit);
        self.act(cx, |mover, cx| {
            let result = apply(mover, cx);
            if mover.edition() != edition {
                mover.behaviour.take_news(cx.now);
            }
            result
        })
    }

    /// The same for what a behaviour does of its own accord, which interrupts nothing and is no news to it.
    pub(super) fn act<R>(&mut self, cx: &mut Context<'_>, apply: impl FnOnce(&mut Self, &mut Moment<'_>) -> R) -> R {
        let moment = &mut self.moment(cx);
        let result = apply(self, moment);
        self.set_timer(moment);
        self.advance_to(cx, self.unit.now);
        result
    }

    /// Moves the unit's clock on to `to`, and appends what happened on the way, in order. An earlier instant does nothing.
    ///
    /// The work is in proportion to the events, not to the time.
    #[inline]
    pub fn advance_to(&mut self, cx: &mut Context<'_>, to: Instant) {
        while self.next_wake() <= to && self.next_wake() < Instant::MAX {
            self.unit.now = self.unit.now.max(self.next_wake());
            let cx = &mut self.moment(cx);
            let ending = if self.unit.body.next_wake() <= cx.now { self.unit.body.pass_nodes(cx) } else { None };
            if let Some(ending) = ending {
                self.behaviour.note_move_ended(&self.unit, ending);
            }
            if ending.is_some() || self.timer <= cx.now {
                self.run_timers(cx);
            }
        }
        self.unit.now = self.unit.now.max(to);
    }

    /// The first instant at which [`advance_to`](Self::advance_to) has anything to do, or [`Instant::MAX`].
    /// Until then a host need not touch the unit.
    #[inline]
    pub fn next_wake(&self) -> Instant {
        self.unit.body.next_wake().min(self.timer)
    }

    /// Asks for the legs on either side of the next node. See [`prefetch`](crate::prefetch).
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_legs(&self) {
        self.unit.body.prefetch_legs();
    }

    #[inline(never)]
    fn run_timers(&mut self, cx: &mut Moment<'_>) {
        if self.unit.pacing.next_expiry() <= cx.now {
            self.unit.pacing.speeds_mut().effects.retain(|effect| effect.expires > cx.now);
            self.unit.change_pace(|unit| update_pace_for_host(cx, unit, self.judge.as_deref_mut()));
        }
        if self.unit.holds.next_expiry() <= cx.now {
            self.unit.holds.remove_expired(cx.now);
            self.note_holds_changed(cx);
        }
        if self.unit.next_waterline() <= cx.now {
            self.unit.pacing.waterlines_mut().pop();
            let gait = self.gait().across_waterline();
            self.unit.change_pace(|unit| impose_gait(cx, unit, None, gait, unit.pacing.is_ramped()));
        }
        if let Some(mut controlled) = self.controlled() {
            controlled.run_timers(cx);
        }
        if self.set_timer(cx) <= cx.now {
            let plan = self.behaviour.next_plan(cx, &self.unit);
            self.carry_out(cx, plan, None);
            self.set_timer(cx);
        }
    }

    /// Brings the parts into step. Returns when the behaviour is next due.
    fn set_timer(&mut self, cx: &mut Moment<'_>) -> Instant {
        let is_client_waiting = self.judge.as_ref().is_some_and(|judge| !judge.queue().is_empty());
        let behaviour = self.behaviour.schedule(&self.unit, is_client_waiting);
        self.unit.body.update_mode(cx, if self.behaviour.is_wandering() { Mode::Wander } else { Mode::Normal });
        let judge = self.judge.as_mut().map_or(Instant::MAX, |judge| judge.observe(cx.terrain, &self.unit));
        let expiry = self.unit.holds.next_expiry().min(self.unit.pacing.next_expiry());
        self.timer = behaviour.min(judge).min(expiry).min(self.unit.next_waterline());
        behaviour
    }

    /// Does what a behaviour asks for. `other` is the unit that it looked at.
    pub(super) fn carry_out(&mut self, cx: &mut Moment<'_>, plan: Plan, other: Option<Timeline<'_>>) {
        match (self.judge.as_deref_mut(), &plan) {
            (None, _) | (_, Plan::Keep) => {}
            (Some(judge), Plan::Fly(_)) => reset_client(judge, &mut self.unit, Cause::Forced),
            // Only the first leg is a reset, or the client could never get a word in.
            (Some(judge), _) if judge.is_led() => judge.note_next_leg(),
            (Some(judge), _) => reset_client(judge, &mut self.unit, Cause::Led),
        }
        match plan {
            Plan::Keep => {}
            Plan::Stop(reason) => self.unit.body.halt(cx, reason),
            Plan::Turn(facing) => self.unit.body.turn(cx.now, facing),
            Plan::Walk(walk) => self.start_walk(cx, walk),
            Plan::Fly(flight) => self.unit.body.fly(cx, flight),
        }
        let steady_until = self.timer.min(self.unit.next_waterline());
        let own = Timeline { unit: &self.unit, steady_until, speed_held_until: self.speed_held_until() };
        self.behaviour.foresee(cx.terrain, own, other);
    }

    /// A client sets its unit's attitude. A unit without one takes to the water by itself, if it can.
    pub(super) fn start_walk(&mut self, cx: &mut Moment<'_>, mut plan: WalkPlan<impl Iterator<Item = PathPoint>>) {
        let unit = &mut self.unit;
        if plan.onward.is_some() {
            plan.open.ends_as = Some(StopReason::Link);
            plan.open.brakes = false;
        }
        self.behaviour.set_onward(plan.onward.take());
        if plan.open.ground == Ground::Open {
            plan.open.ground = unit.ground(cx.terrain);
            if self.judge.is_none() && !plan.keeps_attitude && unit.pacing.is_amphibious() {
                plan.open.ground = Ground::Amphibious;
                let attitude = if cx.terrain.is_water(unit.position()) { Attitude::Swim } else { Attitude::Stand };
                impose_gait(cx, unit, None, unit.pacing.gait().with(attitude), unit.pacing.is_ramped());
            }
        }
        unit.walk(cx, plan);
    }

    /// Tells the client and observers. A panic whose hold is gone ends where the unit is.
    pub(super) fn note_holds_changed(&mut self, cx: &mut Moment<'_>) {
        self.judge.iter_mut().for_each(|judge| judge.tell_status());
        self.unit.body.mark_changed();
        if self.behaviour.end_panic_if_released(&self.unit) && self.unit.body.is_walking() {
            self.judge.iter_mut().for_each(|judge| reset_client(judge, &mut self.unit, Cause::Hold));
            self.unit.body.halt(cx, StopReason::Asked);
        }
    }

    pub(super) fn controlled(&mut self) -> Option<Controlled<'_>> {
        let judge = self.judge.as_deref_mut()?;
        Some(Controlled { unit: &mut self.unit, behaviour: &mut self.behaviour, judge })
    }
}
