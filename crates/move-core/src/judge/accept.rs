//! Working out a new track, and the body's way onto it.

use alloc::vec::Vec;

use super::case::Case;
use super::claim::Anchor;
use super::decision::{Acceptance, Approach, Style, TakeOff};
use super::hindrance::Hindrance;
use super::intent::{Action, Intent};
use super::state::Draft;
use super::track::Kind;
use super::way::via_claim;
use crate::body::{Ground, OpenMove, PathPoint};
use crate::checks::check_leg;
use crate::motion::{Drive, Path, Profile};
use crate::time::micros;
use crate::{Attitude, Fixed, Gait, Heading, Link, Mode, MoveError, Passage, Point, SPEED_MAX, StopReason, Wading};

/// The most corners between a body and its track.
const CORNERS_MAX: usize = 256;
/// How many corners ahead a short cut is looked for, besides the last.
const LOOKAHEAD_MAX: usize = 16;
const TAKE_OFF_WAIT_MICROS_MAX: i64 = 500_000;

fn own_ground(gait: Gait) -> Passage {
    if gait.attitude == Attitude::Swim { Passage::Water } else { Passage::Land }
}

/// Extends the body's way along the new track, as far as `join`.
fn follow_track(corners: &mut Vec<PathPoint>, path: &Path, join: Fixed) {
    let passed = path.nodes().iter().take_while(|node| node.distance <= join);
    corners.extend(passed.clone().map(|node| (node.point(), node.waypoint())));
    if passed.last().is_some_and(|node| node.distance < join) {
        corners.push((path.point_at(join), None));
    }
}

impl Case<'_> {
    pub(super) fn style(&self, intent: Intent, facing: Option<Heading>) -> Style {
        Style {
            gait: intent.gait,
            is_ramped: intent.is_ramped,
            facing,
            near_block: intent.near_block,
            pass_through: self.request.pass_through,
        }
    }

    /// `draft` has the new track, which is open for `length`, and the body's way to its anchor.
    pub(super) fn accept(
        &self,
        intent: Intent,
        anchor: Anchor,
        length: Fixed,
        wading: Option<Wading>,
        draft: &mut Draft,
    ) -> Result<Acceptance, MoveError> {
        let Draft { path, corners } = draft;
        let stops = intent.action == Action::Stop;
        let continues = stops || intent.action == Action::Continue;
        let brakes = if intent.action == Action::Continue { self.track().brakes } else { self.request.brake };
        let brakes_now = brakes && length == path.length();
        let hindrance = self.hindrance(intent, anchor, path);
        let profile = self.track_profile(intent, anchor, hindrance, length, brakes_now);

        let is_on_anchor = anchor.is_placed || (corners.is_empty() && self.unit.position() == anchor.point);
        let (join, join_micros) = if is_on_anchor { (Fixed::ZERO, 0) } else { self.join_on(&profile) };
        if !continues {
            corners.iter_mut().for_each(|(_, waypoint)| *waypoint = None);
        }
        if !is_on_anchor {
            follow_track(corners, path, join);
        }
        let landing = match (intent.action, intent.link) {
            (_, Some(link)) => link.to,
            (Action::Jump(jump), None) => self.on_own_floor(anchor.point, jump.to),
            _ => anchor.point,
        };
        let jump = match (intent.action, intent.link) {
            (Action::Jump(jump), Some(link)) => Some((jump, self.plan_crossing(link, anchor, corners))),
            (Action::Jump(jump), None) => Some((jump, self.plan_take_off(landing, anchor, intent.gait, corners))),
            _ => None,
        };
        let jumps_now = matches!(jump, Some((_, TakeOff::Now)));
        if !jumps_now && self.manner.catch_up.is_some() {
            self.cut_corners(intent.gait, corners)?;
        }

        let approach = if stops && is_on_anchor {
            Approach::Halt
        } else if jumps_now {
            Approach::Stay
        } else {
            let ends_as = stops.then_some(StopReason::Asked);
            let keeps_to_water = self.unit.ground(self.terrain) == Ground::Water;
            let ground = if self.enforcement.forbids(|| keeps_to_water) { Ground::Water } else { Ground::Open };
            let open = OpenMove { ends_as, ground, brakes: brakes_now, ..OpenMove::new(Mode::Normal) };
            Approach::Walk { open, continues, join_micros }
        };
        let facing = self.request.facing.or_else(|| self.implied_facing(intent, anchor));
        // A body that overshot a stop steps back at its own pace.
        let chosen_facing = if stops { self.request.facing } else { facing };
        Ok(Acceptance {
            way_in: self.hindrance_to(path.point_at(join), anchor, chosen_facing),
            style: self.style(intent, facing),
            approach,
            jump,
            is_new_walk: intent.action == Action::Walk,
            anchor,
            landing,
            link: intent.link,
            kind: if stops { Kind::Rest } else { Kind::Walk },
            profile,
            join,
            brakes,
            hindrance,
            wading,
        })
    }

    /// The client's speed along the new track.
    fn track_profile(
        &self,
        intent: Intent,
        anchor: Anchor,
        hindrance: Hindrance,
        length: Fixed,
        brakes: bool,
    ) -> Profile {
        let pacing = &self.unit.pacing;
        let is_held_back = self.judge.speed_held_until().is_some() && intent.gait == pacing.gait();
        let mut pace = if is_held_back { pacing.pace() } else { pacing.pace_in(intent.gait, self.unit.now) };
        pace.speed = hindrance.slow(self.unit, pace.speed);
        let speed = self.request.resume_speed.map_or(anchor.speed, |asked| {
            let asked = Fixed::from(asked.min(SPEED_MAX));
            self.enforcement.limit(asked, || asked.min(self.unit.body.take_off_speed()))
        });
        Profile::new(speed, Drive::new(pace, intent.is_ramped, brakes), length)
    }

    /// Where the body joins a track, and when it aims to.
    fn join_on(&self, profile: &Profile) -> (Fixed, i64) {
        let whole = profile.micros_to(profile.length);
        let aim = self.manner.catch_up.map_or(0, |catch_up| micros(catch_up.join).min(whole));
        (if aim < whole { profile.distance(aim) } else { profile.length }, aim)
    }

    fn implied_facing(&self, intent: Intent, anchor: Anchor) -> Option<Heading> {
        match intent.action {
            // The body may step back to where the client stopped, but it does not turn round for that.
            Action::Stop => {
                let on_track = anchor.along.and_then(|along| self.track().path.heading_at(along - Fixed::DELTA));
                Some(on_track.unwrap_or_else(|| self.unit.body.motion().facing(self.unit.now)))
            }
            Action::Continue => self.unit.body.fixed_facing(),
            Action::Walk | Action::Jump(_) => None,
        }
    }

    /// The same for a link, which has to be taken at its start.
    fn plan_crossing(&self, link: Link, anchor: Anchor, corners: &mut Vec<PathPoint>) -> TakeOff {
        let here = self.unit.position();
        let is_there = here.is_within(self.slack(), link.from) && link.from.shares_floor(self.terrain, here.y);
        if anchor.is_placed || is_there {
            return TakeOff::Now;
        }
        corners.push((link.from, None));
        TakeOff::AtAnchor
    }

    /// Decides where the body takes off, and extends its way as far as it goes on foot.
    fn plan_take_off(&self, to: Point, anchor: Anchor, gait: Gait, corners: &mut Vec<PathPoint>) -> TakeOff {
        let terrain = self.terrain;
        let here = self.unit.position();
        let cap = self.judge.cap(self.unit, self.manner);
        let is_near = here.is_within(cap.distance(micros(self.judge.rules.join)), anchor.point);
        let is_walled_off = || !terrain.is_clear(here, to, Passage::LandAndWater);
        if anchor.is_placed || (is_near && !self.enforcement.forbids(is_walled_off)) {
            return TakeOff::Now;
        }
        // A corner may hide the landing point from the anchor, but not from the claim.
        if !terrain.is_clear(anchor.point, to, Passage::LandAndWater) {
            let detour = via_claim(terrain, anchor.point, self.claimed_beside(anchor.point), to, Passage::LandAndWater);
            corners.extend(detour.into_iter().flatten().map(|point| (point, None)));
        }
        // After a stall the body can be past the take-off point, or far short of it. Going there to jump would keep
        // later requests waiting for longer than the credit covers, so a jump over walkable ground is then walked.
        let Some(along) = anchor.along else { return TakeOff::AtAnchor };
        let is_past = along < self.track().body_along(self.unit.body.motion(), self.unit.now);
        let is_far = !here.is_within(cap.distance(TAKE_OFF_WAIT_MICROS_MAX), anchor.point);
        if (is_past || is_far) && terrain.is_clear(anchor.point, to, own_ground(gait)) {
            corners.push((to, None));
            return TakeOff::Never;
        }
        TakeOff::AtAnchor
    }

    /// Drops the corners that can be seen past, and checks the legs that are left. A door may have closed since.
    fn cut_corners(&self, gait: Gait, corners: &mut Vec<PathPoint>) -> Result<(), MoveError> {
        let mut from = self.unit.position();
        let mut next = 0;
        let mut kept = 0;
        while next < corners.len() {
            let last = corners.len() - 1;
            let near = (next + 1..last).take(LOOKAHEAD_MAX).rev();
            let mut farther = (next < last).then_some(last).into_iter().chain(near);
            match farther.find(|&far| self.terrain.is_clear(from, corners[far].0, own_ground(gait))) {
                Some(far) => next = far,
                None => {
                    let check = || check_leg(self.terrain, 0, from, corners[next].0, Passage::LandAndWater);
                    self.enforcement.limit(Ok(()), check)?;
                }
            }
            from = corners[next].0;
            corners[kept] = corners[next];
            next += 1;
            kept += 1;
        }
        corners.truncate(kept);
        if self.enforcement.forbids(|| kept > CORNERS_MAX) {
            return Err(MoveError::Backlog { limit: CORNERS_MAX });
        }
        Ok(())
    }
}
