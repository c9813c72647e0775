//! What a request asks for, and whether that is consistent and granted.

use super::case::Case;
use super::grace::GaitSet;
use super::track::Kind;
use crate::moment::Moment;
use crate::{Gait, JumpLimits, JumpRequest, Link, MoveError, Request, State};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Stop,
    Walk,
    /// Keep the rest of the path.
    Continue,
    Jump(JumpRequest),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Intent {
    pub(super) action: Action,
    pub(super) gait: Gait,
    pub(super) is_ramped: bool,
    pub(super) near_block: bool,
    /// It only reports or acknowledges.
    pub(super) is_report: bool,
    /// The jump is from one end of this link to the other.
    pub(super) link: Option<Link>,
}

impl Action {
    pub(super) fn of(request: &Request) -> Self {
        match request.jump {
            Some(jump) => Self::Jump(jump),
            None if request.gait.state == Some(State::Stop) || request.near_block => Self::Stop,
            None if request.path.is_empty() => Self::Continue,
            None => Self::Walk,
        }
    }
}

impl Case<'_> {
    pub(super) fn read_intent(&self, cx: &mut Moment<'_>) -> Result<Intent, MoveError> {
        let request = self.request;
        request.validate()?;
        let action = Action::of(request);
        let is_under_way = self.is_under_way();
        if !is_under_way && self.needs_state(action) {
            self.enforcement.refuse(cx, MoveError::StateMissing)?;
        }
        if is_under_way && request.resume_speed.is_some() {
            self.enforcement.refuse(cx, MoveError::ResumeSpeedNotFromRest)?;
        }
        let gait = self.read_gait(cx)?;
        let is_ramped = self.read_ramp(cx, action, gait)?;
        let link = request.jump.and_then(|jump| self.link_for(jump));
        if let Action::Jump(jump) = action
            && link.is_none()
            && !self.allows_jump(jump)
        {
            self.enforcement.refuse(cx, MoveError::JumpBeyondLimits)?;
        }
        let near_block = action == Action::Stop && request.gait.state != Some(State::Stop);
        let is_report = !self.changes_look(gait, near_block) && !self.changes_motion(action, is_under_way);
        if is_report && !request.acknowledge && !request.progress {
            self.enforcement.refuse(cx, MoveError::NoChange)?;
        }
        Ok(Intent { action, gait, is_ramped, near_block, is_report, link })
    }

    /// Whether the client's unit is under way, as the client may see it. Under lag, the body can be there already.
    fn is_under_way(&self) -> bool {
        match self.track().kind {
            Kind::Walk => self.unit.body.is_moving() || !self.is_claim_at(self.track().end()),
            Kind::Led => self.unit.body.is_moving(),
            Kind::Rest | Kind::Landing => false,
        }
    }

    /// Whether, from rest, it should have given a state.
    fn needs_state(&self, action: Action) -> bool {
        let walks = match action {
            Action::Walk => true,
            // A report that comes after the arrival is merely late.
            Action::Continue => !self.request.progress,
            Action::Stop | Action::Jump(_) => false,
        };
        walks && self.request.gait.state.is_none() && !self.request.acknowledge
    }

    fn read_gait(&self, cx: &mut Moment<'_>) -> Result<Gait, MoveError> {
        let allowance = self.unit.pacing.allowance();
        let gait = allowance.gait.with(self.request.gait);
        if allowance.allows(gait) {
            return Ok(gait);
        }
        // The client answers only for the parts that it gives. The host may have changed the others.
        let allowed = self.grace().gaits.union(GaitSet::of(|other| allowance.allows(other)));
        if allowed.any(|other| other.with(self.request.gait) == other) {
            return Ok(allowance.nearest(gait));
        }
        self.enforcement.refuse(cx, MoveError::GaitNotGranted { gait })?;
        Ok(gait)
    }

    fn read_ramp(&self, cx: &mut Moment<'_>, action: Action, gait: Gait) -> Result<bool, MoveError> {
        let pacing = &self.unit.pacing;
        let sets_ramp = action == Action::Walk || (action == Action::Continue && gait != pacing.gait());
        if !sets_ramp {
            return Ok(pacing.is_ramped());
        }
        if self.request.accelerate || !pacing.grants().ramp_required {
            return Ok(self.request.accelerate);
        }
        if self.grace().may_skip_ramp {
            return Ok(true);
        }
        self.enforcement.refuse(cx, MoveError::RampRequired)?;
        Ok(false)
    }

    fn link_for(&self, jump: JumpRequest) -> Option<Link> {
        let passage = self.passage_from(self.claimed_beside(self.unit.position()));
        self.terrain.link(self.claimed(), jump.to.into(), passage).filter(|link| link.is_in_range())
    }

    fn allows_jump(&self, jump: JumpRequest) -> bool {
        let allows = |limits: JumpLimits| {
            self.claimed().is_within(limits.distance.into(), jump.to.into())
                && jump.height <= limits.height
                && jump.duration <= limits.duration
        };
        let is_possible = self.unit.pacing.pace().speed > 0 || self.is_claim_at(jump.to.into());
        is_possible && self.unit.pacing.grants().jump.into_iter().chain(self.grace().jump).any(allows)
    }

    fn changes_look(&self, gait: Gait, near_block: bool) -> bool {
        gait != self.unit.pacing.gait()
            || near_block != self.judge.near_block
            || self.request.pass_through.is_some()
            || self.request.facing.is_some_and(|facing| facing != self.unit.body.motion().facing(self.unit.now))
    }

    fn changes_motion(&self, action: Action, is_under_way: bool) -> bool {
        match action {
            // Between two legs of a routine, a stop still takes the unit back from the host.
            Action::Stop if self.track().kind == Kind::Led => true,
            Action::Stop => is_under_way || !self.is_claim_at(self.track().end()),
            Action::Continue => false,
            Action::Walk | Action::Jump(_) => true,
        }
    }
}
