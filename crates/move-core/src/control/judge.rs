//! The order in which a request is judged, and what an accepted one changes.

use alloc::boxed::Box;
use core::mem;

use super::claim::Anchor;
use super::intent::{Action, Intent};
use super::way::via_claim;
use super::{Kind, Scratch, Track};
use crate::motion::{Drive, Profile};
use crate::mover::OpenMove;
use crate::{
    Cause, Context, EventKind, Fixed, Hold, Mode, MoveError, Mover, Passage, PullBack, Request, SPEED_MAX, StopReason,
};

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

    /// For a request that leaves the path as it is, where there is no track to locate it on.
    fn change_look_only(
        &mut self,
        cx: &mut Context<'_>,
        request: &Request,
        intent: Intent,
        is_hurried: bool,
        scratch: &mut Scratch,
    ) -> Result<Verdict, MoveError> {
        if intent.is_report {
            return Ok(Verdict::Ignored);
        }
        let here =
            Anchor { point: self.position(), speed: Fixed::ZERO, along: None, credit_micros: 0, is_placed: false };
        scratch.path = mem::take(&mut scratch.path).restart(here.point, 0);
        let mut at_body = request.clone();
        at_body.position = here.point.round();
        let mut intent = Intent { action: Action::Stop, ..intent };
        self.lay_track(cx, &at_body, &mut intent, here, &mut scratch.path)?;
        let old = self.drive(self.pace);
        self.take_look(cx, request, intent, is_hurried);
        self.redrive_from(old);
        if let Some(facing) = request.facing {
            self.turn(facing);
        }
        Ok(Verdict::Applied)
    }

    fn take_look(&mut self, cx: &mut Context<'_>, request: &Request, intent: Intent, is_hurried: bool) {
        self.is_ramped = intent.is_ramped;
        self.take_clients_gait(cx, intent.gait, is_hurried);
        let control = self.ctl_mut();
        (control.near_block, control.pass_through) = (intent.near_block, request.pass_through.or(control.pass_through));
        self.touch();
    }

    /// Plans the new track and the body. It changes nothing until the body's way has been checked too.
    fn accept(
        &mut self,
        cx: &mut Context<'_>,
        request: &Request,
        accepted: Accepted,
        scratch: &mut Scratch,
    ) -> Result<(), MoveError> {
        let Accepted { intent, anchor, length, is_hurried } = accepted;
        let (now, rules, Scratch { path, corners }) = (self.now, self.ctl().rules, scratch);
        let is_held_back = self.speed_held_until().is_some() && intent.gait == self.gait;
        let pace = if is_held_back { self.pace } else { self.speeds.pace(intent.gait, now, self.pace.speed).0 };
        let speed = match request.resume_speed.map(|speed| Fixed::from(speed.min(SPEED_MAX))) {
            Some(speed) if rules.observe_only => speed,
            Some(speed) => speed.min(self.take_off_speed),
            None => anchor.speed,
        };
        let continues = matches!(intent.action, Action::Stop | Action::Continue);
        let brakes = if intent.action == Action::Continue { self.ctl().track.brakes } else { request.brake };
        let profile =
            Profile::new(speed, Drive::new(pace, intent.is_ramped, brakes && length == path.length()), length);

        let is_on_anchor = anchor.is_placed || (corners.is_empty() && self.position() == anchor.point);
        let (join, join_micros) = if is_on_anchor { (Fixed::ZERO, 0) } else { self.join_on(&profile) };
        let jumps_from_here = matches!(intent.action, Action::Jump(jump)
            if anchor.is_placed || self.may_jump_from_here(cx.terrain, anchor.point, jump.to.into()));
        if !continues {
            corners.iter_mut().for_each(|(_, waypoint)| *waypoint = None);
        }
        if !is_on_anchor {
            let passed = path.nodes().iter().take_while(|node| node.distance <= join);
            corners.extend(passed.clone().map(|node| (node.point, node.waypoint)));
            if passed.last().is_some_and(|node| node.distance < join) {
                corners.push((path.point_at(join), None));
            }
        }
        if let (Action::Jump(jump), false) = (intent.action, jumps_from_here)
            && !cx.terrain.is_clear(anchor.point, jump.to.into(), Passage::LandAndWater)
        {
            let detour =
                via_claim(cx.terrain, anchor.point, request.position.into(), jump.to.into(), Passage::LandAndWater);
            corners.extend(detour.into_iter().flatten().map(|point| (point, None)));
        }
        let walked_landing = match intent.action {
            Action::Jump(jump) if !jumps_from_here => self.landing_to_walk_to(cx.terrain, anchor, jump, intent.gait),
            _ => None,
        };
        corners.extend(walked_landing.map(|landing| (landing, None)));
        if !jumps_from_here {
            self.shorten(cx.terrain, intent.gait, corners)?;
        }

        let old_facing = anchor.along.and_then(|along| self.ctl().track.path.heading_at(along - Fixed::DELTA));
        let facing = match intent.action {
            // The body may step back to where the client stopped, but it does not turn round for that.
            Action::Stop => request.facing.or(old_facing).or(Some(self.motion.facing(now))),
            Action::Continue => request.facing.or(self.motion.keeps_facing.then_some(self.motion.facing)),
            _ => request.facing,
        };
        if anchor.is_placed {
            self.place(cx, anchor.point, StopReason::Replaced);
        }
        self.interrupt_habits();
        self.take_look(cx, request, intent, is_hurried);
        let kind = if intent.action == Action::Stop { Kind::Rest } else { Kind::Walk };
        let control = self.ctl_mut();
        control.budget.restart(now, anchor.credit_micros);
        control.is_track_stale = false;
        let buffer = mem::take(&mut control.track.path);
        let path = mem::replace(path, buffer);
        control.track =
            Track { start: now, path, profile, join, body_join: Fixed::ZERO, debt: Fixed::ZERO, brakes, kind };

        let is_at_rest_there = intent.action == Action::Stop && is_on_anchor;
        if is_at_rest_there {
            self.halt(cx, StopReason::Asked);
            self.ctl_mut().track.body_join = self.motion.path.length();
        } else if !jumps_from_here {
            let ends_as = (intent.action == Action::Stop).then_some(StopReason::Asked);
            let open = OpenMove {
                ends_as,
                brakes: brakes && length == self.ctl().track.path.length(),
                ..OpenMove::new(Mode::Normal)
            };
            self.plan_body(cx, corners, join_micros, open, continues);
        }
        if intent.action == Action::Walk {
            self.take_off_speed = Fixed::ZERO;
        }
        if let Action::Jump(jump) = intent.action {
            let buffer = mem::take(&mut self.ctl_mut().track.path);
            self.ctl_mut().track = self.plan_jump(cx.terrain, jump, anchor, buffer);
            if jumps_from_here {
                self.start_jump(cx);
            } else if walked_landing.is_some() {
                self.skip_jump();
            }
        }
        if let Some(facing) = facing {
            self.turn(facing);
        }
        Ok(())
    }
}

/// What the checks found out about a request that passed them.
#[derive(Clone, Copy)]
struct Accepted {
    intent: Intent,
    anchor: Anchor,
    /// How far along its path the unit may go.
    length: Fixed,
    is_hurried: bool,
}
