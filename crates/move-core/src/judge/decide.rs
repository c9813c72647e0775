//! The order in which a request is judged.

use core::cell::Cell;
use core::mem;

use super::case::Case;
use super::claim::{Anchor, Claim};
use super::decision::{Decision, Verdict};
use super::enforcement::Enforcement;
use super::intent::{Action, Intent};
use super::method::Method;
use super::queue::Turn;
use super::state::{Draft, Judge};
use super::track::Kind;
use super::work::{REQUEST_WORK, work_along};
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{Hold, MoveError, Point, Request};

impl Judge {
    /// Judges a request. Nothing but the count of work changes until the decision is carried out.
    pub(crate) fn decide(&mut self, cx: &mut Moment<'_>, unit: &Unit, request: &Request, turn: Turn) -> Decision {
        // This guards the host and not the game, so it holds while observing too.
        if self.workload.wait_after(cx.now, &self.rules).is_some() {
            return Decision::Pass(Verdict::Waiting);
        }
        let mut draft = mem::take(&mut self.draft);
        let case = Case {
            request,
            judge: self,
            unit,
            terrain: cx.terrain,
            manner: Method::of(&self.rules).manner(),
            enforcement: Enforcement::of(&self.rules),
            work: Cell::new(0),
        };
        let decision = case.decide(cx, turn, &mut draft).unwrap_or_else(Decision::Refuse);
        // A refusal that ends before any look at the ground costs nothing, and so changes nothing.
        if let work @ 1.. = case.work.get() {
            self.workload.add(cx.now, work, &self.rules);
        }
        self.draft = draft;
        decision
    }
}

impl Case<'_> {
    fn decide(&self, cx: &mut Moment<'_>, turn: Turn, draft: &mut Draft) -> Result<Decision, MoveError> {
        if self.judge.lacks_echo() {
            self.enforcement.refuse(cx, MoveError::NoEcho)?;
        }
        if let Err(error) = self.unit.may_move() {
            match self.excuse(error) {
                Some(decision) => return Ok(decision),
                // A passenger has no position of its own to move, so not even observing can obey.
                None if self.unit.holds.has(Hold::Carried) => return Err(error),
                None => self.enforcement.refuse(cx, error)?,
            }
        }
        let mut intent = self.read_intent(cx)?;
        let changes_gait = intent.gait != self.unit.pacing.gait() && turn == Turn::Own;
        if self.enforcement.forbids(|| changes_gait && !self.judge.may_change_gait(cx.now)) {
            return Ok(Decision::Pass(Verdict::Waiting));
        }
        let has_own_walk = self.track().kind == Kind::Walk && self.manner.locates_on_track;
        if (intent.action == Action::Continue && !has_own_walk) || (intent.action == Action::Stop && intent.is_report) {
            return self.decide_on_style(cx, intent, draft);
        }

        let path_work = self.work_of(intent.action)?;
        draft.corners.clear();
        let anchor = match Method::of(&self.judge.rules).locate(self, intent, &mut draft.corners) {
            Ok(Claim::AsPlanned) => return Ok(Decision::Pass(Verdict::Ignored)),
            Ok(Claim::Outdated) => return Ok(Decision::Pass(Verdict::Dropped)),
            Ok(Claim::At(anchor)) if !self.unit.body.is_in_flight() => {
                let is_placed = anchor.is_placed || self.is_left_behind(anchor);
                if is_placed {
                    draft.corners.clear();
                }
                Anchor { is_placed, ..anchor }
            }
            // Only a judge that does not enforce gets this far with a unit in flight, or past this refusal.
            outcome => {
                if let Err(error) = outcome {
                    self.enforcement.refuse(cx, error)?;
                }
                draft.corners.clear();
                self.place_at_claim()
            }
        };
        self.spend(REQUEST_WORK + path_work.unwrap_or_else(|| self.work_of_track()));
        draft.path = mem::take(&mut draft.path).restart(anchor.point, 0);
        let length = self.lay_track(cx, &mut intent, anchor, &mut draft.path)?;
        let wading = self.wading_after(intent, anchor);
        if let Some(Err(error)) = wading.map(|wading| self.check_wading(intent, wading)) {
            self.enforcement.refuse(cx, error)?;
        }
        self.accept(intent, anchor, length, wading, draft).map(Decision::Follow)
    }

    /// What laying the request's own path will cost. `None` if it keeps the track's.
    fn work_of(&self, action: Action) -> Result<Option<u64>, MoveError> {
        let points = match &action {
            Action::Continue => return Ok(None),
            Action::Jump(jump) => core::slice::from_ref(&jump.to),
            Action::Stop | Action::Walk => &self.request.path[..],
        };
        let work = work_along(self.terrain, self.claimed(), points.iter().map(|&point| point.into()));
        let is_affordable = work <= u64::from(self.judge.rules.work_burst);
        if is_affordable { Ok(Some(work)) } else { Err(MoveError::OutOfRange { what: "the length of the path" }) }
    }

    fn work_of_track(&self) -> u64 {
        let path = &self.track().path;
        work_along(self.terrain, path.start(), path.nodes().iter().map(|node| node.point()))
    }

    /// For a request that leaves the path as it is, where there is no track to locate it on.
    fn decide_on_style(&self, cx: &mut Moment<'_>, intent: Intent, draft: &mut Draft) -> Result<Decision, MoveError> {
        if intent.is_report {
            return Ok(Decision::Pass(Verdict::Ignored));
        }
        let here = self.unit.position();
        let mut intent = Intent { action: Action::Stop, ..intent };
        draft.path = mem::take(&mut draft.path).restart(here, 0);
        self.fit_to_ground(cx, Point::from(here.round()), &mut intent, &draft.path)?;
        Ok(Decision::Restyle(self.style(intent, self.request.facing)))
    }

    /// The requests that need not be refused though the unit may not move.
    fn excuse(&self, error: MoveError) -> Option<Decision> {
        let request = self.request;
        let action = Action::of(request);
        if self.unit.body.is_in_flight() {
            if action != Action::Continue && self.has_client_landed() {
                return Some(Decision::Pass(Verdict::Waiting));
            }
        } else if self
            .enforcement
            .forbids(|| self.may_have_crossed_reset() && !self.is_claim_at(self.judge.reset_point))
        {
            return Some(Decision::Pass(Verdict::Dropped));
        }
        if !matches!(action, Action::Stop | Action::Continue) || request.validate().is_err() {
            return None;
        }
        let may_turn = matches!(error, MoveError::CannotMove { hold: Hold::Root | Hold::Custom(_) });
        match request.facing {
            Some(facing) if may_turn => Some(Decision::Turn(facing)),
            _ => (request.acknowledge || request.progress).then_some(Decision::Pass(Verdict::Ignored)),
        }
    }

    /// After a stall, the client's own jumps can run any time late here.
    fn has_client_landed(&self) -> bool {
        let flight = self.unit.body.motion();
        let ends_soon = flight.end <= self.unit.now + self.judge.rules.early;
        self.is_claim_at(flight.path.end()) && (ends_soon || self.track().kind == Kind::Landing)
    }
}
