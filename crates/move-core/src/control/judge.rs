//! The order in which a request is judged.

use alloc::boxed::Box;
use core::mem;

use super::accept::Accepted;
use super::intent::Action;
use super::{Kind, Scratch};
use crate::{Cause, Context, EventKind, Hold, MoveError, Mover, PullBack, Request, StopReason, prefetch};

/// What became of a request that was not refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The unit does what it asks.
    Applied,
    /// It waits for a landing or behind the limit on gait changes. If it is refused then, an event says so.
    Waiting,
    /// It reported or acknowledged, and the unit's plan needed no change.
    Ignored,
    /// It was sent before the client heard of a correction.
    Dropped,
}

impl Mover {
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
        let control = self.control.as_ref().ok_or(MoveError::NotControlled { role: request.role })?;
        prefetch(self, usize::MAX);
        control.prefetch();
        self.prefetch_legs();
        if request.revision.is_some_and(|revision| revision != control.revision) {
            return Ok(Verdict::Dropped);
        }
        let outcome = self.receive(cx, request);
        self.settle(cx);
        outcome
    }

    /// A refusal that observing turns into a report.
    pub(super) fn object(&self, cx: &mut Context<'_>, error: MoveError) -> Result<(), MoveError> {
        if !self.ctl().rules.observe_only {
            return Err(error);
        }
        self.emit(cx, EventKind::WouldRefuse(Box::new(error)));
        Ok(())
    }

    pub(super) fn refuse(&mut self, cx: &mut Context<'_>, request: &Request, error: MoveError) {
        self.ctl_mut().outbox.refuse(error.into());
        if !error.pulls_back() {
            return self.emit(cx, EventKind::Refused(Box::new(error)));
        }
        self.take_over(Cause::PullBack);
        if !self.is_in_flight() {
            self.pause_routine();
            self.halt(cx, StopReason::PulledBack);
        }
        let pull_back = PullBack { cause: error, claimed: request.position.into(), to: self.motion.path.end() };
        self.emit(cx, EventKind::PulledBack(Box::new(pull_back)));
    }

    pub(super) fn judge_and_report(
        &mut self,
        cx: &mut Context<'_>,
        request: &Request,
        is_hurried: bool,
    ) -> Result<Verdict, MoveError> {
        let mut scratch = mem::take(&mut self.ctl_mut().scratch);
        let outcome = self.judge(cx, request, is_hurried, &mut scratch);
        self.ctl_mut().scratch = scratch;
        match outcome {
            Err(error) => self.refuse(cx, request, error),
            Ok(Verdict::Applied | Verdict::Ignored) if request.acknowledge && self.speed_held_until().is_some() => {
                self.apply_held_speed(cx);
            }
            Ok(_) => {}
        }
        outcome
    }

    fn judge(
        &mut self,
        cx: &mut Context<'_>,
        request: &Request,
        is_hurried: bool,
        scratch: &mut Scratch,
    ) -> Result<Verdict, MoveError> {
        if let Err(error) = self.may_move() {
            match self.excuse(request, error) {
                Some(verdict) => return Ok(verdict),
                // A passenger has no position of its own to move, so not even observing can obey.
                None if self.is_carried() => return Err(error),
                None => self.object(cx, error)?,
            }
        }
        let mut intent = self.read_intent(cx, request)?;
        if intent.gait != self.gait && !is_hurried && !self.may_change_gait() && !self.ctl().rules.observe_only {
            return Ok(Verdict::Waiting);
        }
        let has_own_walk = self.ctl().track.kind == Kind::Walk && self.ctl().rules.classic.is_none();
        if (intent.action == Action::Continue && !has_own_walk) || (intent.action == Action::Stop && intent.is_report) {
            return self.change_look_only(cx, request, intent, is_hurried, scratch);
        }

        scratch.corners.clear();
        let anchor = match self.believe(cx, request, intent, &mut scratch.corners)? {
            Ok(anchor) => anchor,
            Err(verdict) => return Ok(verdict),
        };
        scratch.path = mem::take(&mut scratch.path).restart(anchor.point, 0);
        let length = self.lay_track(cx, request, &mut intent, anchor, &mut scratch.path)?;
        self.accept(cx, request, Accepted { intent, anchor, length, is_hurried }, scratch)?;
        Ok(Verdict::Applied)
    }

    /// The requests that need not be refused though the unit may not move.
    fn excuse(&mut self, request: &Request, error: MoveError) -> Option<Verdict> {
        let (control, action) = (self.ctl(), Action::of(request));
        let stays = matches!(action, Action::Stop | Action::Continue) && request.validate().is_ok();
        if self.is_in_flight() {
            // The client has landed already. Its own jumps can run any time late here, after a stall.
            let has_landed = self.motion.path.end().is_within(control.rules.slack.into(), request.position.into());
            let is_near_enough =
                control.track.kind == Kind::Landing || self.motion.end <= self.now + control.rules.early;
            if has_landed && is_near_enough && action != Action::Continue {
                return Some(Verdict::Waiting);
            }
        } else if self.may_have_crossed_reset(request)
            && !self.is_at_reset_point(request)
            && !control.rules.observe_only
        {
            return Some(Verdict::Dropped);
        }
        if let (Some(facing), true, MoveError::CannotMove { hold: Hold::Root | Hold::Custom(_) }) =
            (request.facing, stays, error)
        {
            self.turn(facing);
            return Some(Verdict::Applied);
        }
        (stays && (request.acknowledge || request.progress)).then_some(Verdict::Ignored)
    }
}
