//! Keeping the judge in step with changes of speed, gait and grants.

use super::enforcement::Enforcement;
use super::method::Method;
use super::queue::Turn;
use super::state::Judge;
use super::track::Kind;
use crate::ground::first_contact;
use crate::motion::Ramp;
use crate::pacing::Allowance;
use crate::unit::Unit;
use crate::{Fixed, Instant, Passage, Terrain};

impl Judge {
    /// The host has changed what the speed comes from, and the old pace is still in force. Returns whether it stays
    /// so until the client acknowledges.
    pub(crate) fn note_speed_change(&mut self, unit: &Unit) -> bool {
        let plain = self.budget_speeds(unit).plain;
        self.budget.note_boost(unit.now, self.speed(unit), plain, &self.rules);
        let percent = (u64::from(unit.pacing.pace().speed) * 100).div_ceil(plain.into());
        self.echo.iter_mut().for_each(|echo| echo.note_change(unit.now, percent as u32));
        self.outbox.is_status_due = true;
        self.is_track_stale = true;
        Method::of(&self.rules).note_speed_change(&mut self.compensation, unit)
    }

    /// A new pace is in force.
    pub(crate) fn note_pace(&mut self, terrain: &dyn Terrain, unit: &Unit) {
        // A swimmer may have been mounted in mid-path.
        if self.track.kind == Kind::Walk && unit.pacing.wading_speed().is_some() {
            let along = self.track.body_along(unit.body.motion(), unit.now);
            let is_wet = first_contact(terrain, &self.track.path, along, Passage::Land).is_some();
            self.track.hindrance.is_wet |= Enforcement::of(&self.rules).forbids(|| is_wet);
        }
        let pace = unit.pacing.pace();
        let from = self.legal_speed(unit.now);
        let rate = if unit.pacing.is_ramped() && from > pace.speed { pace.dec } else { 0 };
        self.legal = Ramp::new(from, pace.speed, rate);
        self.legal_since = unit.now;
        self.compensation.speed_held_until = None;
    }

    /// The host has withdrawn some of `old`.
    pub(crate) fn note_allowance_ended(&mut self, now: Instant, old: &Allowance) {
        self.grace.add(now, old, self.stall_max());
        self.echo.iter_mut().for_each(|echo| echo.note_change(now, 0));
    }

    /// The same, where that may leave the client in an attitude that does not suit the ground.
    pub(crate) fn note_attitude_imposed(&mut self, now: Instant, old: &Allowance) {
        self.note_allowance_ended(now, old);
        self.grace.may_miss_shore = true;
    }

    /// The unit has left the gait of `old`. One that only the host had imposed is lost by that.
    pub(crate) fn note_gait_left(&mut self, now: Instant, old: &Allowance) {
        if old.nearest(old.gait) != old.gait {
            self.note_allowance_ended(now, old);
            self.tell_status();
        }
    }

    /// The client is leaving the gait that `unit` has.
    pub(crate) fn note_clients_gait_change(&mut self, unit: &Unit, turn: Turn) {
        self.note_gait_left(unit.now, &unit.pacing.allowance());
        // A rest is banked in the gait that it was earned in. Counted at a slower one, it would be worth more time.
        if self.track.kind != Kind::Walk {
            let credit = self.credit_after(unit, self.track.debt);
            // A jump that cannot be paid for yet stays owed.
            if credit.debt().is_none() {
                self.settle(unit.now, credit);
                self.track.debt = Fixed::ZERO;
            }
        }
        if turn == Turn::Own {
            self.queue.count_gait_change(unit.now, &self.rules);
        }
    }
}
