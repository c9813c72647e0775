//! A client's control of a unit.

use alloc::boxed::Box;
use core::time::Duration;

use super::Mover;
use super::change::Interrupts;
use super::gait::{impose_gait, update_pace};
use crate::behaviour::Habits;
use crate::judge::Judge;
use crate::{
    Attitude, Cause, Context, Fixed, Grants, Instant, MoveError, Notice, Request, Rules, StopReason, Verdict, prefetch,
};

impl Mover {
    /// Lets a client control the unit under these rules. It goes on with what it does until the client asks for more.
    /// A status and a correction are then due: see [`poll_notice`](Self::poll_notice).
    ///
    /// If it is controlled already, the client is told everything afresh, as after a reconnection: a walk that it had
    /// asked for goes on under the host's lead, and its credit stays.
    ///
    /// # Errors
    /// If a number in the rules is out of range.
    pub fn give_control(&mut self, cx: &mut Context<'_>, rules: Rules) -> Result<(), MoveError> {
        rules.validate()?;
        let judge = self.judge.get_or_insert_with(|| Box::new(Judge::new(&self.unit, rules)));
        judge.set_rules(self.unit.now, rules);
        judge.set_borrows_rules(false);
        judge.tell_gait();
        self.change(cx, Interrupts::new(Cause::Spawn, Habits::Keep), |mover, cx| {
            mover.unit.body.keep_attitude();
            mover.unit.body.keep_facing(cx.now, None);
        });
        Ok(())
    }

    /// [`give_control`](Self::give_control) in a scene. The unit keeps any rules that it has, and otherwise borrows these.
    #[doc(hidden)]
    pub fn give_control_in(&mut self, cx: &mut Context<'_>, scene_rules: Rules) -> Result<(), MoveError> {
        let borrows_rules = self.judge.as_ref().is_none_or(|judge| judge.borrows_rules());
        self.give_control(cx, self.rules().copied().unwrap_or(scene_rules))?;
        self.judge.iter_mut().for_each(|judge| judge.set_borrows_rules(borrows_rules));
        Ok(())
    }

    /// Swaps rules that were borrowed from one scene for those of the next, if those are in range.
    #[doc(hidden)]
    pub fn borrow_rules(&mut self, scene_rules: Rules) {
        let judge = self.judge.as_mut().filter(|judge| judge.borrows_rules() && scene_rules.validate().is_ok());
        judge.into_iter().for_each(|judge| judge.set_rules(self.unit.now, scene_rules));
    }

    /// Takes control back. A walk that the client asked for stops. Returns whether the unit was controlled.
    pub fn take_control(&mut self, cx: &mut Context<'_>) -> bool {
        let Some(judge) = self.judge.take() else { return false };
        self.change(cx, Interrupts::NOTHING, |Self { unit, .. }, cx| {
            if !judge.is_led() && !unit.body.is_in_flight() {
                unit.body.halt(cx, StopReason::Asked);
            }
            if judge.speed_held_until().is_some() {
                unit.change_pace(|unit| update_pace(cx, unit, None));
            }
            unit.body.mark_changed();
        });
        true
    }

    /// Judges a request from the unit's client, as of the unit's clock.
    ///
    /// # Errors
    /// The checks come in this order, and every refusal also raises an event and a [notice](Self::poll_notice):
    /// 1. May the unit move? See [`may_move`](Self::may_move).
    /// 2. Is the request consistent, granted, and a change?
    /// 3. Is the claimed position believable?
    /// 4. Is the path walkable from there?
    ///
    /// The last two end in a pull-back: see [`MoveError::pulls_back`]. Other refusals change nothing.
    pub fn handle_request(&mut self, cx: &mut Context<'_>, request: &Request) -> Result<Verdict, MoveError> {
        let not_controlled = MoveError::NotControlled { role: request.role };
        let judge = self.judge.as_ref().ok_or(not_controlled)?;
        if request.is_echo {
            judge.prefetch_echo();
            self.hear_echo(cx, request.seen);
            return Ok(Verdict::Ignored);
        }
        prefetch(self, usize::MAX);
        judge.prefetch();
        self.prefetch_legs();
        if judge.is_outdated(request) {
            self.hear_echo(cx, request.seen);
            return Ok(Verdict::Dropped);
        }
        self.change(cx, Interrupts::NOTHING, |mover, cx| mover.controlled().ok_or(not_controlled)?.receive(cx, request))
    }

    fn hear_echo(&mut self, cx: &mut Context<'_>, seen: Option<Instant>) {
        let cx = &mut self.moment(cx);
        self.judge.iter_mut().for_each(|judge| judge.hear_bare_echo(cx, &self.unit, seen));
    }

    /// Under [`Adaptive`](crate::Adaptive) rules, the age of its client's newest echo, if it has sent any. On a good link
    /// that is a round trip, and up to `echo_ms` more.
    pub fn lateness(&self) -> Option<Duration> {
        self.lateness_at(self.unit.now)
    }

    /// The same at a later instant, if no echo comes until then.
    pub fn lateness_at(&self, at: Instant) -> Option<Duration> {
        self.judge.as_ref()?.lateness(at)
    }

    /// After this instant its client must be sent no sightings, until it echoes again. A scene sees to that, and to the
    /// heartbeats. Without [`Adaptive`](crate::Adaptive) rules it is [`Instant::MAX`].
    pub fn sees_until(&self) -> Instant {
        self.judge.as_ref().map_or(Instant::MAX, |judge| judge.sees_until())
    }

    /// Takes away all that its client has banked but [`Rules::first_credit`], as at the start of a race. A way that it
    /// has claimed already stands, so hold or teleport it first. An honest client that is in a stall is then pulled back.
    ///
    /// # Errors
    /// If no client controls the unit.
    pub fn clear_credit(&mut self) -> Result<(), MoveError> {
        self.judge.as_mut().ok_or(MoveError::NoClient)?.clear_credit(&self.unit);
        Ok(())
    }

    /// Says that the host itself stood still for this long, and read no requests. Call it before you advance over
    /// that time. The client may then claim what it did meanwhile, and the unit is put there at once.
    ///
    /// It gains no time that has not passed. At most [`PAUSE_MAX`](crate::PAUSE_MAX) counts, and what is not claimed
    /// within as long again and 10 s more is lost. A unit with no client is not changed.
    pub fn forgive(&mut self, pause: Duration) {
        let now = self.unit.now;
        self.judge.iter_mut().for_each(|judge| judge.forgive(now, pause));
    }

    /// The next thing to tell the unit's client: refusals first, then a status, then a correction.
    /// Drain it after each tick. What is not drained is bounded, as later notices replace earlier ones.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        self.judge.as_mut()?.poll_notice(&self.unit)
    }

    /// Whether [`poll_notice`](Self::poll_notice) has anything. Time passing can raise one, as when a slow expires.
    #[inline]
    pub fn has_notice(&self) -> bool {
        self.judge.as_ref().is_some_and(|judge| judge.has_notice())
    }

    /// The rules that its client is judged by, if it has one.
    pub fn rules(&self) -> Option<&Rules> {
        self.judge.as_ref().map(|judge| judge.rules())
    }

    /// Changes the rules, from the next request on.
    ///
    /// # Errors
    /// If a number is out of range, or no client controls the unit.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), MoveError> {
        rules.validate()?;
        let judge = self.judge.as_mut().ok_or(MoveError::NoClient)?;
        judge.set_rules(self.unit.now, rules);
        judge.set_borrows_rules(false);
        Ok(())
    }

    /// What its client may ask for.
    pub fn grants(&self) -> Grants {
        self.unit.pacing.grants()
    }

    /// Changes what its client may ask for. A gait that is no longer granted gives way to the nearest that is.
    /// Requests that are already on their way are treated likewise, instead of being refused.
    pub fn set_grants(&mut self, cx: &mut Context<'_>, grants: Grants) {
        // The client's path, and those on their way, may lead where the unit can no longer go.
        let changes_ground = grants.water_only != self.grants().water_only;
        let interrupts = Interrupts { client: changes_ground.then_some(Cause::Terrain), habits: Habits::Keep };
        self.change(cx, interrupts, |Self { unit, judge, .. }, cx| {
            if changes_ground && unit.body.is_walking() && judge.as_ref().is_some_and(|judge| !judge.is_led()) {
                unit.body.halt(cx, StopReason::Blocked);
            }
            let old = unit.pacing.allowance();
            unit.pacing.set_grants(grants);
            if !unit.pacing.is_amphibious() {
                unit.body.keep_attitude();
            }
            let Some(judge) = judge.as_deref_mut() else {
                if grants.water_only && old.mount.is_none() {
                    let gait = old.gait.with(Attitude::Swim);
                    unit.change_pace(|unit| impose_gait(cx, unit, None, gait, unit.pacing.is_ramped()));
                }
                return;
            };
            let loses = |has: fn(Grants) -> bool| has(old.grants) && !has(grants);
            let must_start_swimming = grants.swim && !old.grants.swim && cx.terrain.is_water(unit.position());
            if must_start_swimming || loses(|it| it.swim) || loses(|it| it.any_attitude) || loses(|it| it.water_only) {
                judge.note_attitude_imposed(cx.now, &old);
            } else {
                judge.note_allowance_ended(cx.now, &old);
            }
            judge.tell_status();
            let gait = unit.pacing.allowance().nearest(old.gait);
            let is_ramped = unit.pacing.is_ramped() || grants.ramp_required;
            unit.change_pace(|unit| impose_gait(cx, unit, Some(judge), gait, is_ramped));
        });
    }

    /// The speed that its client is entitled to: the target, or more while a ramp down to it would still be under way.
    /// The unit never goes faster than [`Rules::catch_up_percent`] of what this was when it last changed its plan.
    pub fn legal_speed(&self) -> Fixed {
        self.legal_speed_at(self.unit.now)
    }

    /// The same at an instant from now until the unit's [`next_wake`](Self::next_wake).
    pub fn legal_speed_at(&self, at: Instant) -> Fixed {
        self.judge.as_ref().map_or(self.pace().speed.into(), |judge| judge.legal_speed(at))
    }

    /// The credit that its client had after its last accepted request.
    pub fn credit(&self) -> Option<Duration> {
        self.judge.as_ref().map(|judge| judge.credit())
    }
}
