//! What an accepted request changes.

use alloc::vec::Vec;
use core::mem;

use super::claim::Anchor;
use super::intent::{Action, Intent};
use super::way::via_claim;
use super::{Corner, Kind, Scratch, Track, Verdict};
use crate::motion::{Drive, Path, Profile};
use crate::mover::OpenMove;
use crate::{Context, Fixed, Heading, Mode, MoveError, Mover, Passage, Point, Request, SPEED_MAX, StopReason, Terrain};

/// What the checks found out about a request that passed them.
#[derive(Clone, Copy)]
pub(super) struct Accepted {
    pub(super) intent: Intent,
    pub(super) anchor: Anchor,
    /// How far along its path the unit may go.
    pub(super) length: Fixed,
    pub(super) is_hurried: bool,
}

/// Extends the body's way along the new track, as far as `join`.
fn follow_track(corners: &mut Vec<Corner>, path: &Path, join: Fixed) {
    let passed = path.nodes().iter().take_while(|node| node.distance <= join);
    corners.extend(passed.clone().map(|node| (node.point(), node.waypoint())));
    if passed.last().is_some_and(|node| node.distance < join) {
        corners.push((path.point_at(join), None));
    }
}

/// Extends the body's way round a corner that hides a landing point from the anchor, but not from the claim.
fn clear_corner(corners: &mut Vec<Corner>, terrain: &dyn Terrain, anchor: Point, claimed: Point, to: Point) {
    if !terrain.is_clear(anchor, to, Passage::LandAndWater) {
        let detour = via_claim(terrain, anchor, claimed, to, Passage::LandAndWater);
        corners.extend(detour.into_iter().flatten().map(|point| (point, None)));
    }
}

impl Mover {
    /// For a request that leaves the path as it is, where there is no track to locate it on.
    pub(super) fn change_look_only(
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
    pub(super) fn accept(
        &mut self,
        cx: &mut Context<'_>,
        request: &Request,
        accepted: Accepted,
        scratch: &mut Scratch,
    ) -> Result<(), MoveError> {
        let (Accepted { intent, anchor, length, is_hurried }, Scratch { path, corners }) = (accepted, scratch);
        let continues = matches!(intent.action, Action::Stop | Action::Continue);
        let brakes = if intent.action == Action::Continue { self.ctl().track.brakes } else { request.brake };
        let brakes_now = brakes && length == path.length();
        let profile = self.track_profile(request, accepted, brakes_now);

        let is_on_anchor = anchor.is_placed || (corners.is_empty() && self.position() == anchor.point);
        let (join, join_micros) = if is_on_anchor { (Fixed::ZERO, 0) } else { self.join_on(&profile) };
        let jump = if let Action::Jump(jump) = intent.action { Some(jump) } else { None };
        let jumps_from_here = jump
            .is_some_and(|jump| anchor.is_placed || self.may_jump_from_here(cx.terrain, anchor.point, jump.to.into()));
        if !continues {
            corners.iter_mut().for_each(|(_, waypoint)| *waypoint = None);
        }
        if !is_on_anchor {
            follow_track(corners, path, join);
        }
        let mut walked_landing = None;
        if !jumps_from_here {
            if let Some(jump) = jump {
                clear_corner(corners, cx.terrain, anchor.point, request.position.into(), jump.to.into());
                walked_landing = self.landing_to_walk_to(cx.terrain, anchor, jump, intent.gait);
                corners.extend(walked_landing.map(|landing| (landing, None)));
            }
            self.shorten(cx.terrain, intent.gait, corners)?;
        }

        let facing = self.facing_after(request, accepted);
        if anchor.is_placed {
            self.place(cx, anchor.point, StopReason::Replaced);
        }
        self.interrupt_habits();
        self.take_look(cx, request, intent, is_hurried);
        let kind = if intent.action == Action::Stop { Kind::Rest } else { Kind::Walk };
        let (now, control) = (self.now, self.ctl_mut());
        control.budget.restart(now, anchor.credit_micros);
        control.is_track_stale = false;
        let path = mem::replace(path, mem::take(&mut control.track.path));
        control.track =
            Track { start: now, path, profile, join, body_join: Fixed::ZERO, debt: Fixed::ZERO, brakes, kind };

        if intent.action == Action::Stop && is_on_anchor {
            self.halt(cx, StopReason::Asked);
            self.ctl_mut().track.body_join = self.motion.path.length();
        } else if !jumps_from_here {
            let ends_as = (intent.action == Action::Stop).then_some(StopReason::Asked);
            let open = OpenMove { ends_as, brakes: brakes_now, ..OpenMove::new(Mode::Normal) };
            self.plan_body(cx, corners, join_micros, open, continues);
        }
        if intent.action == Action::Walk {
            self.take_off_speed = Fixed::ZERO;
        }
        if let Some(jump) = jump {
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

    /// The client's speed along the new track.
    fn track_profile(
        &self,
        request: &Request,
        Accepted { intent, anchor, length, .. }: Accepted,
        brakes: bool,
    ) -> Profile {
        let is_held_back = self.speed_held_until().is_some() && intent.gait == self.gait;
        let pace = if is_held_back { self.pace } else { self.speeds.pace(intent.gait, self.now, self.pace.speed).0 };
        let speed = match request.resume_speed.map(|speed| Fixed::from(speed.min(SPEED_MAX))) {
            Some(speed) if self.ctl().rules.observe_only => speed,
            Some(speed) => speed.min(self.take_off_speed),
            None => anchor.speed,
        };
        Profile::new(speed, Drive::new(pace, intent.is_ramped, brakes), length)
    }

    /// The way to face from now on, if not the way that the body goes.
    fn facing_after(&self, request: &Request, Accepted { intent, anchor, .. }: Accepted) -> Option<Heading> {
        request.facing.or_else(|| match intent.action {
            // The body may step back to where the client stopped, but it does not turn round for that.
            Action::Stop => {
                let on_track = anchor.along.and_then(|along| self.ctl().track.path.heading_at(along - Fixed::DELTA));
                Some(on_track.unwrap_or_else(|| self.motion.facing(self.now)))
            }
            Action::Continue => self.fixed_facing(),
            _ => None,
        })
    }
}
