//! Keeping a unit that may not swim to its way out of the water.

use super::case::Case;
use super::claim::Anchor;
use super::intent::{Action, Intent};
use crate::{Attitude, Fixed, MoveError, Passage, Point, Wading};

impl Case<'_> {
    /// The allowance that a request leaves the unit with.
    pub(super) fn wading_after(&self, intent: Intent, anchor: Anchor) -> Option<Wading> {
        let before = self.judge.wading;
        if matches!(intent.action, Action::Stop | Action::Continue) {
            return before;
        }
        let is_wet = |at: Point| !self.terrain.is_clear(at, at, Passage::Land);
        if self.is_swimmer() || !is_wet(anchor.point) {
            return None;
        }
        // The client has only its claim to go by. That must not be a way past the rim, or onto the shore.
        let claimed = self.claimed();
        let is_claim_outside = before.is_some_and(|before| before.covers(anchor.point) && !before.covers(claimed));
        let at = if is_wet(claimed) && !is_claim_outside { claimed } else { anchor.point };
        Wading::at(self.terrain, at, before)
    }

    /// Whether all water is open to it. A rider that may swim goes on at a swimmer's speed.
    fn is_swimmer(&self) -> bool {
        let allowance = self.unit.pacing.allowance();
        let grants = allowance.grants;
        let asks_to_swim = self.request.gait.attitude.is_none_or(|attitude| attitude == Attitude::Swim);
        grants.swim
            || grants.any_attitude
            || grants.water_only
            || allowance.gait.attitude == Attitude::Swim
            || (asks_to_swim && self.grace().gaits.any(|gait| gait.attitude == Attitude::Swim))
    }

    pub(super) fn check_wading(&self, intent: Intent, wading: Wading) -> Result<(), MoveError> {
        match intent.action {
            Action::Stop | Action::Continue => Ok(()),
            Action::Walk => self.check_legs(wading, self.claimed(), self.request.path.iter().map(|&to| to.into())),
            Action::Jump(jump) => self.check_legs(wading, jump.to.into(), [jump.to.into()].into_iter()),
        }
    }

    /// For a claim that is on no track. It may be where the host has led the body, but no further out.
    pub(super) fn check_wading_to(&self, route: &[Point]) -> Result<(), MoveError> {
        let from = self.unit.position();
        let Some(wading) = self.judge.wading.filter(|wading| wading.covers(from) && !self.is_swimmer()) else {
            return Ok(());
        };
        let (_, distance) = self.unit.body.motion().path.locate(self.claimed(), Fixed::MAX, None);
        if distance <= Fixed::ONE + Fixed::ONE {
            return Ok(());
        }
        self.check_legs(wading, from, route.iter().copied())
    }

    fn check_legs(&self, wading: Wading, mut from: Point, path: impl Iterator<Item = Point>) -> Result<(), MoveError> {
        for (leg, to) in path.enumerate() {
            if let Some(at) = wading.obstacle(self.terrain, from, to) {
                return Err(MoveError::Blocked { leg, at });
            }
            from = to;
        }
        Ok(())
    }
}
