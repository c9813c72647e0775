//! A client's control of a unit.
//!
//! The *track* is the motion that the client last asked for, and the *body* is the unit's own motion, which joins the
//! track at a bounded speed. A claim is located on the track and paid for from a budget of time.

mod accept;
mod body;
mod budget;
mod claim;
mod intent;
mod judge;
mod notices;
mod queue;
mod rules;
mod track;
mod way;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::mem;
use core::time::Duration;

use budget::Budget;
use intent::Grace;
pub use judge::Verdict;
use notices::Outbox;
use queue::Queue;
pub use rules::{Classic, Grants, Rules};
use track::{Corner, Kind, Track};

use crate::math::{MICROS_PER_SECOND, div_round, narrow, wide};
use crate::motion::{Path, Ramp, Timing};
use crate::time::micros;
use crate::{Cause, Context, Fixed, Instant, MoveError, Mover, Point, StopReason};

#[derive(Debug, Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Control {
    rules: Rules,
    revision: u32,
    track: Track,
    /// The host has changed the speed since the track was laid, so the body no longer keeps the track's time.
    is_track_stale: bool,
    budget: Budget,
    /// The legal speed: the target, or the ramp down to it from an earlier one.
    legal: Ramp,
    legal_since: Instant,
    queue: Queue,
    grace: Grace,
    /// Where the last reset put the client. Until `reset_lasts`, one that sends no revision may not have heard of it.
    reset_point: Point,
    reset_lasts: Instant,
    /// Classic: the extra tolerance for recent speed changes, and the deadline of one that is held back.
    compensation: Fixed,
    compensation_lasts: Instant,
    speed_held_until: Option<Instant>,
    near_block: bool,
    pass_through: Option<i32>,
    outbox: Outbox,
    #[cfg_attr(feature = "save", serde(skip))]
    scratch: Scratch,
}

/// Buffers that are kept so that judging a request allocates nothing.
#[derive(Debug, Clone, Default)]
struct Scratch {
    path: Path,
    corners: Vec<Corner>,
}

impl Control {
    pub(crate) fn shown(&self) -> (bool, Option<i32>) {
        (self.near_block, self.pass_through)
    }

    pub(crate) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        let fields = [
            &mut self.track.start,
            &mut self.budget.since,
            &mut self.budget.boost_lasts,
            &mut self.legal_since,
            &mut self.grace.until,
            &mut self.reset_lasts,
            &mut self.compensation_lasts,
        ];
        let correction = self.outbox.correction.as_mut().map(|correction| &mut correction.movement.start);
        for at in
            fields.into_iter().chain(&mut self.speed_held_until).chain(&mut self.queue.gait_changes).chain(correction)
        {
            *at = shift(*at);
        }
    }

    fn prefetch(&self) {
        crate::prefetch(self, usize::MAX);
        [&self.track.path, &self.scratch.path].iter().for_each(|path| crate::prefetch(path.nodes(), 256));
    }

    fn legal_speed(&self, now: Instant) -> Fixed {
        self.legal.speed(now.micros_since(self.legal_since))
    }

    #[cfg(feature = "save")]
    pub(crate) fn is_sound(&self) -> bool {
        self.rules.validate().is_ok()
            && self.track.is_sound()
            && self.legal.is_sound()
            && self.reset_point.is_in_range()
            && self.queue.is_sound()
    }
}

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
        let (now, point) = (self.now, self.motion.path.end());
        let control = self.control.get_or_insert_with(|| {
            Box::new(Control {
                rules,
                revision: 0,
                track: Track::rest(now, Path::default(), point, self.motion.path.length(), Kind::Rest),
                is_track_stale: false,
                budget: Budget::new(now, &rules),
                legal: Ramp::new(Fixed::ZERO, self.pace.speed, 0),
                legal_since: now,
                queue: Queue::default(),
                grace: Grace::default(),
                reset_point: point,
                reset_lasts: now,
                compensation: Fixed::ZERO,
                compensation_lasts: now,
                speed_held_until: None,
                near_block: false,
                pass_through: None,
                outbox: Outbox::default(),
                scratch: Scratch::default(),
            })
        });
        control.rules = rules;
        self.take_over(Cause::Spawn);
        self.tell_gait();
        self.settle(cx);
        Ok(())
    }

    /// Takes control back. A walk that the client asked for stops. Returns whether the unit was controlled.
    pub fn take_control(&mut self, cx: &mut Context<'_>) -> bool {
        let Some(control) = self.control.take() else { return false };
        if control.track.kind != Kind::Led && !self.is_in_flight() {
            self.halt(cx, StopReason::Asked);
        }
        if control.speed_held_until.is_some() {
            self.apply_held_speed(cx);
        }
        self.touch();
        self.settle(cx);
        true
    }

    /// The rules that its client is judged by, if it has one.
    pub fn rules(&self) -> Option<&Rules> {
        self.control.as_ref().map(|control| &control.rules)
    }

    /// Changes the rules, from the next request on.
    ///
    /// # Errors
    /// If a number is out of range, or no client controls the unit.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), MoveError> {
        rules.validate()?;
        self.control.as_mut().ok_or(MoveError::NoClient)?.rules = rules;
        Ok(())
    }

    /// What its client may ask for.
    pub fn grants(&self) -> Grants {
        self.grants.as_deref().copied().unwrap_or_default()
    }

    /// Changes what its client may ask for. A gait that is no longer granted gives way to the nearest that is.
    /// Requests that are already on their way are treated likewise, instead of being refused.
    pub fn set_grants(&mut self, cx: &mut Context<'_>, grants: Grants) {
        let old = self.grants();
        if (old.swim && !grants.swim) || (old.any_attitude && !grants.any_attitude) {
            self.impose_attitude();
        }
        self.begin_grace();
        self.grants = Some(Box::new(grants));
        if self.control.is_some() {
            let old = self.drive(self.pace);
            self.impose_gait(cx, grants.nearest(self.gait, self.mount), self.is_ramped || grants.ramp_required);
            self.redrive_from(old);
            self.tell_status();
        }
        self.settle(cx);
    }

    /// The speed that its client is entitled to: the target, or more while a ramp down to it would still be under way.
    /// The unit never goes faster than [`Rules::catch_up_percent`] of what this was when it last changed its plan.
    pub fn legal_speed(&self) -> Fixed {
        self.legal_speed_at(self.now)
    }

    /// The same at an instant from now until the unit's [`next_wake`](Self::next_wake).
    pub fn legal_speed_at(&self, at: Instant) -> Fixed {
        self.control.as_ref().map_or(self.pace.speed.into(), |control| control.legal_speed(at))
    }

    /// The credit that its client had after its last accepted request.
    pub fn credit(&self) -> Option<Duration> {
        self.control.as_ref().map(|control| Duration::from_micros(control.budget.credit_micros.max(0) as u64))
    }

    /// Only for code that is reached through a control.
    fn ctl(&self) -> &Control {
        self.control.as_deref().expect("the unit is controlled")
    }

    fn ctl_mut(&mut self) -> &mut Control {
        self.control.as_deref_mut().expect("the unit is controlled")
    }

    /// The plain speed that credit is counted in, and the highest that the client may have gone at.
    fn budget_speeds(&self) -> [u32; 2] {
        let plain = self.speeds.plain_speed(self.gait).filter(|&speed| speed > 0).unwrap_or(self.pace.speed.max(1));
        [plain, self.pace.speed.max(self.ctl().track.profile.ramp.to)]
    }

    /// A reset. Call it before the host changes the motion: requests on their way are void, and the client is corrected.
    pub(crate) fn take_over(&mut self, cause: Cause) {
        let (Some(control), now) = (&self.control, self.now) else { return };
        // The body got this far unclaimed. Were that free, provoking resets would be a way to travel.
        let cost = control.track.cost_of(control.track.body_along(&self.motion, now));
        let credit = control.budget.credit_after(now, cost, self.budget_speeds(), &control.rules);
        let control = self.ctl_mut();
        control.budget.restart(now, credit);
        control.revision = control.revision.wrapping_add(1);
        control.reset_lasts = now + control.rules.credit;
        control.queue.clear();
        control.outbox.cause = Some(cause);
        if mem::take(&mut control.near_block) {
            self.touch();
        }
    }

    /// Before a leg of a routine or a pursuit. Only the first is a reset, or the client could never get a word in.
    pub(crate) fn lead_on(&mut self) {
        match &mut self.control {
            Some(control) if control.track.kind == Kind::Led => control.outbox.cause = Some(Cause::Led),
            _ => self.take_over(Cause::Led),
        }
    }

    /// After any change: lays the track of a reset, and sets the rate of earning. Returns when there is more to do.
    pub(crate) fn sync_control(&mut self, cx: &mut Context<'_>) -> Instant {
        let Some(control) = &mut self.control else { return Instant::MAX };
        if let Some(cause) = control.outbox.cause.take() {
            let is_led = matches!(self.motion.timing, Timing::Walk(_)) && self.open.is_some();
            let (point, kind) = (self.motion.path.end(), if is_led { Kind::Led } else { Kind::Rest });
            control.track =
                Track::rest(self.now, mem::take(&mut control.track.path), point, self.motion.path.length(), kind);
            control.reset_point = point;
            self.write_correction(cx.terrain, cause);
        }
        let is_forced = self.is_in_flight() && self.ctl().track.kind != Kind::Landing;
        // A slow cannot shorten a jump that is under way, so that goes on earning what it will cost.
        let flight_micros = self.motion.end.micros_since(self.motion.start).max(1);
        let debt = if self.is_in_flight() { self.ctl().track.debt } else { Fixed::ZERO };
        let least = narrow(wide(debt) * MICROS_PER_SECOND / i128::from(flight_micros));
        let least = least.saturating_to_num::<u32>().min(crate::SPEED_MAX);
        let speed = if is_forced || self.held_by().is_some() { 0 } else { self.pace.speed.max(least) };
        let (now, control) = (self.now, self.ctl_mut());
        control.budget.set_speed(now, speed);
        control.queue.wake(now, &control.rules).min(control.speed_held_until.unwrap_or(Instant::MAX))
    }

    pub(crate) fn run_control(&mut self, cx: &mut Context<'_>) {
        if self.speed_held_until().is_some_and(|deadline| deadline <= self.now) {
            self.apply_held_speed(cx);
        }
        if self.has_waiting_requests() {
            // Refusals have been raised as events, and nobody waits for the verdict.
            let _ = self.drain_queue(cx);
        }
    }

    pub(crate) fn speed_held_until(&self) -> Option<Instant> {
        self.control.as_ref()?.speed_held_until
    }

    fn apply_held_speed(&mut self, cx: &mut Context<'_>) {
        let old = self.drive(self.pace);
        self.repace(cx);
        self.redrive_from(old);
    }

    /// Notes a speed change by the host. Returns whether it is held back until the client acknowledges it.
    pub(crate) fn tell_speed_change(&mut self) -> bool {
        let Some([plain, _]) = self.control.is_some().then(|| self.budget_speeds()) else { return false };
        let Some(control) = &mut self.control else { return false };
        control.budget.note_boost(self.now, self.pace.speed, plain, &control.rules);
        (control.outbox.is_status_due, control.is_track_stale) = (true, true);
        let Some(classic) = control.rules.classic else { return false };
        let change = self.speeds.pace(self.gait, self.now, self.pace.speed).0.speed.abs_diff(self.pace.speed);
        let earlier = if self.now < control.compensation_lasts { control.compensation } else { Fixed::ZERO };
        let extra = div_round(wide(change.into()) * i128::from(micros(classic.compensation)), MICROS_PER_SECOND);
        control.compensation = earlier.saturating_add(narrow(extra));
        control.compensation_lasts = self.now + classic.compensation_lasts;
        classic.hold_speed_changes.map(|deadline| control.speed_held_until.get_or_insert(self.now + deadline)).is_some()
    }

    /// After the pace has changed.
    pub(crate) fn track_legal_speed(&mut self) {
        let Some(control) = &mut self.control else { return };
        let from = control.legal_speed(self.now);
        let rate = if self.is_ramped && from > self.pace.speed { self.pace.dec } else { 0 };
        (control.legal, control.legal_since) = (Ramp::new(from, self.pace.speed, rate), self.now);
        control.speed_held_until = None;
    }
}
