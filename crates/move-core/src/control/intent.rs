//! What a request asks for, and whether that is consistent and granted.

use super::Kind;
use crate::{Attitude, Context, Gait, Instant, JumpLimits, JumpRequest, MoveError, Mover, Point, Request, State};

/// What was granted a moment ago. Requests that crossed the change are bent to the new grants, and not refused.
#[derive(Debug, Clone, Copy, Default)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Grace {
    pub(super) until: Instant,
    /// One bit for each of [`Gait::all`].
    gaits: u64,
    may_skip_ramp: bool,
    /// The host has changed the attitude, so the client's may not suit the ground.
    may_miss_shore: bool,
    jump: Option<JumpLimits>,
}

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

fn widest(a: JumpLimits, b: JumpLimits) -> JumpLimits {
    JumpLimits {
        distance: a.distance.max(b.distance),
        height: a.height.max(b.height),
        duration: a.duration.max(b.duration),
    }
}

fn gait_bits(holds: impl Fn(Gait) -> bool) -> u64 {
    Gait::all().enumerate().filter(|&(_, gait)| holds(gait)).map(|(bit, _)| 1 << bit).sum()
}

impl Mover {
    /// The gait that it has is always granted, as the host may have imposed it.
    pub(super) fn is_granted(&self, gait: Gait) -> bool {
        gait == self.gait || self.grants().nearest(gait, self.mount) == gait
    }

    fn grace(&self) -> Grace {
        Some(self.ctl().grace).filter(|grace| self.now < grace.until).unwrap_or_default()
    }

    /// Call before the grants or the mount change.
    pub(crate) fn begin_grace(&mut self) {
        if self.control.is_some() {
            let (earlier, grants) = (self.grace(), self.grants());
            self.ctl_mut().grace = Grace {
                // A request can be a whole stall late, and then wait as long again behind a jump.
                until: self.now + 2 * self.ctl().rules.credit,
                gaits: earlier.gaits | gait_bits(|gait| self.is_granted(gait)),
                may_skip_ramp: earlier.may_skip_ramp || !grants.ramp_required,
                may_miss_shore: earlier.may_miss_shore,
                jump: grants.jump.into_iter().chain(earlier.jump).reduce(widest),
            };
        }
    }

    /// Call before the gait changes. One that only the host had imposed is lost by leaving it.
    pub(crate) fn leave_gait(&mut self) {
        if self.control.is_some() && self.grants().nearest(self.gait, self.mount) != self.gait {
            self.begin_grace();
            self.tell_status();
        }
    }

    /// Call before the host changes the attitude.
    pub(crate) fn impose_attitude(&mut self) {
        self.begin_grace();
        self.control.iter_mut().for_each(|control| control.grace.may_miss_shore = true);
    }

    /// Whether the host's doing may be why the client's attitude does not suit the ground.
    pub(super) fn may_miss_shore(&self) -> bool {
        self.grace().may_miss_shore || (self.ctl().track.kind == Kind::Led && self.open.is_some())
    }

    /// Whether its client may be in water, or could a moment ago.
    pub(super) fn may_enter_water(&self) -> bool {
        let (grace, nearest) = (self.grace().gaits, self.grants().nearest(self.gait.with(Attitude::Swim), self.mount));
        [self.gait, nearest].iter().any(|gait| gait.attitude == Attitude::Swim)
            || (grace != 0 && grace & gait_bits(|gait| gait.attitude == Attitude::Swim) != 0)
    }

    /// Whether the client's unit is under way, as the client may see it. Under lag, the body can be there already.
    fn is_under_way(&self, claimed: Point) -> bool {
        let control = self.ctl();
        match control.track.kind {
            Kind::Walk => self.open.is_some() || !control.track.end().is_within(control.rules.slack.into(), claimed),
            Kind::Led => self.open.is_some(),
            Kind::Rest | Kind::Landing => false,
        }
    }

    pub(super) fn read_intent(&self, cx: &mut Context<'_>, request: &Request) -> Result<Intent, MoveError> {
        request.validate()?;
        let (action, claimed, grants) = (Action::of(request), Point::from(request.position), self.grants());
        let (is_under_way, reports) = (self.is_under_way(claimed), request.acknowledge || request.progress);
        let is_walk = matches!(action, Action::Walk | Action::Continue);
        if request.gait.state.is_none() && is_walk && !is_under_way && !request.acknowledge {
            // A report that comes after the arrival is merely late.
            if !(request.progress && action == Action::Continue) {
                self.object(cx, MoveError::StateMissing)?;
            }
        }
        if request.resume_speed.is_some() && is_under_way {
            self.object(cx, MoveError::ResumeSpeedNotFromRest)?;
        }

        let mut gait = self.gait.with(request.gait);
        if !self.is_granted(gait) {
            // The client answers only for the parts that it gives. The host may have changed the others.
            let allowed = self.grace().gaits | gait_bits(|other| self.is_granted(other));
            if allowed & gait_bits(|other| other.with(request.gait) == other) == 0 {
                self.object(cx, MoveError::GaitNotGranted { gait })?;
            } else {
                gait = grants.nearest(gait, self.mount);
            }
        }
        let sets_ramp = action == Action::Walk || (action == Action::Continue && gait != self.gait);
        let mut is_ramped = if sets_ramp { request.accelerate } else { self.is_ramped };
        if sets_ramp && !is_ramped && grants.ramp_required {
            if self.grace().may_skip_ramp { is_ramped = true } else { self.object(cx, MoveError::RampRequired)? }
        }
        if let Action::Jump(jump) = action {
            self.check_jump_limits(cx, claimed, jump)?;
        }

        let near_block = action == Action::Stop && request.gait.state != Some(State::Stop);
        let changes_look = gait != self.gait
            || near_block != self.ctl().near_block
            || request.pass_through.is_some()
            || request.facing.is_some_and(|facing| facing != self.motion.facing(self.now));
        let changes_motion = match action {
            // Between two legs of a routine, a stop still takes the unit back from the host.
            Action::Stop if self.ctl().track.kind == Kind::Led => true,
            Action::Stop => is_under_way || !self.ctl().track.end().is_within(self.ctl().rules.slack.into(), claimed),
            Action::Continue => false,
            Action::Walk | Action::Jump(_) => true,
        };
        let is_report = !changes_look && !changes_motion;
        if is_report && !reports {
            self.object(cx, MoveError::NoChange)?;
        }
        Ok(Intent { action, gait, is_ramped, near_block, is_report })
    }

    fn check_jump_limits(&self, cx: &mut Context<'_>, claimed: Point, jump: JumpRequest) -> Result<(), MoveError> {
        let allows = |limits: JumpLimits| {
            claimed.is_within(limits.distance.into(), jump.to.into())
                && jump.height <= limits.height
                && jump.duration <= limits.duration
        };
        let is_possible = self.pace.speed > 0 || claimed.is_within(self.ctl().rules.slack.into(), jump.to.into());
        if is_possible && self.grants().jump.into_iter().chain(self.grace().jump).any(allows) {
            return Ok(());
        }
        self.object(cx, MoveError::JumpBeyondLimits)
    }
}
