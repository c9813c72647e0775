//! Keeping the judge in step with what the host does to the body.

use core::mem;

use super::method::Method;
use super::state::Judge;
use super::track::{Kind, Track};
use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::motion::Timing;
use crate::unit::Unit;
use crate::{Cause, Correction, Course, Fixed, Hold, Instant, Movement, Passage, Point, Resume, SPEED_MAX, Terrain};

impl Judge {
    /// The host is about to change the motion. Requests on their way are void, and a correction is due.
    pub(crate) fn reset(&mut self, unit: &Unit, cause: Cause) {
        // The body got this far unclaimed. Were that free, provoking resets would be a way to travel.
        let cost = self.track.cost_of(self.track.body_along(unit.body.motion(), unit.now));
        self.settle(unit.now, self.credit_after_reset(unit, cost, cause));
        self.revision = self.revision.wrapping_add(1);
        self.reconnections = if cause == Cause::Spawn { self.reconnections.saturating_add(1) } else { 0 };
        // A panic is a hold, so the route goes on afterwards.
        let is_panic = unit.holds.first().is_some_and(Hold::is_panic);
        if cause == Cause::Teleport || (cause == Cause::Led && !is_panic) {
            self.route_epoch = self.route_epoch.wrapping_add(1);
        }
        self.reset_lasts = unit.now + self.rules.credit;
        self.queue.clear();
        self.outbox.cause = Some(cause);
        self.outbox.is_next_leg = false;
        self.near_block = false;
    }

    /// The host is about to start another leg of a unit that it leads already. A correction is due, but no reset.
    pub(crate) fn note_next_leg(&mut self) {
        self.outbox.is_next_leg = true;
        self.outbox.cause = Some(Cause::Led);
    }

    /// Takes in the unit as a change has left it. Returns when the judge next has something to do.
    pub(crate) fn observe(&mut self, terrain: &dyn Terrain, unit: &Unit) -> Instant {
        if let Some(cause) = self.outbox.cause.take() {
            let motion = unit.body.motion();
            let is_led = matches!(motion.timing, Timing::Walk(_)) && unit.body.is_moving();
            // A leg that is only a stop is heard of late too, and a client may take over from the one before.
            let kind = if mem::take(&mut self.outbox.is_next_leg) || is_led { Kind::Led } else { Kind::Rest };
            let buffer = mem::take(&mut self.track.path);
            self.reset_point = motion.path.end();
            self.track = Track::rest(unit.now, buffer, self.reset_point, motion.path.length(), kind);
            self.outbox.correction = Some(Correction {
                revision: self.revision,
                cause: self.cause_to_tell(cause),
                movement: tell_movement(terrain, unit),
                gait: unit.pacing.gait(),
                route_epoch: Some(self.route_epoch),
                resume: self.resume(unit).filter(|_| cause == Cause::Spawn),
                wading: self.wading,
            });
        }
        self.set_earning_speed(unit, self.earning_speed(unit));
        let work_wake = if self.queue.is_empty() { None } else { self.workload.wait_after(unit.now, &self.rules) };
        let wakes = [work_wake, self.speed_held_until()].into_iter().flatten();
        wakes.fold(self.queue.wake(unit.now, &self.rules), Instant::min)
    }

    /// A correction replaces one that is not yet sent, but must not hide that the unit was teleported.
    fn cause_to_tell(&self, cause: Cause) -> Cause {
        let hides_teleport = self.outbox.correction.as_ref().is_some_and(|unsent| unsent.cause == Cause::Teleport);
        if hides_teleport && !matches!(cause, Cause::Spawn | Cause::PullBack) { Cause::Teleport } else { cause }
    }

    /// `None` for the first client, which has lost nothing.
    fn resume(&self, unit: &Unit) -> Option<Resume> {
        let speeds = self.budget_speeds(unit);
        let credit = self.balance().least().min(self.cap_micros(unit.now));
        let reach = i128::from(credit) * i128::from(speeds.plain.min(speeds.fastest)) / MICROS_PER_SECOND;
        let pays_by_credit = Method::of(&self.rules).manner().locates_on_track;
        let reach = if pays_by_credit { reach.clamp(0, u32::MAX.into()) as u32 } else { 0 };
        // The first control was given in the same way, and set the revision to 1.
        let reconnections = self.reconnections.checked_sub(u32::from(self.reconnections == self.revision))?;
        (reconnections > 0).then(|| Resume::new(self.revision.wrapping_sub(reconnections), reach))
    }

    fn earning_speed(&self, unit: &Unit) -> u32 {
        let is_forced = unit.body.is_in_flight() && self.track.kind != Kind::Landing;
        if is_forced || unit.holds.first().is_some() {
            return 0;
        }
        // A slow cannot shorten a jump that is under way, so that goes on earning what it will cost.
        let debt = if unit.body.is_in_flight() { self.track.debt } else { Fixed::ZERO };
        let motion = unit.body.motion();
        let flight_micros = motion.end.micros_since(motion.start).max(1);
        let least = narrow(wide(debt) * MICROS_PER_SECOND / i128::from(flight_micros));
        self.speed(unit).max(least.saturating_to_num::<u32>().min(SPEED_MAX))
    }
}

/// The client goes on from the last point, so that must not be rounded onto a wall or into water.
fn tell_movement(terrain: &dyn Terrain, unit: &Unit) -> Movement {
    let mut movement = Movement::default();
    unit.body.motion().tell(unit.now, &mut movement);
    let end = unit.body.motion().path.end();
    let own = if unit.pacing.grants().water_only { Passage::Water } else { Passage::Land };
    let passage = if terrain.is_clear(end, end, own) { own } else { Passage::LandAndWater };
    let last = match &mut movement.course {
        Course::Rest => Some(&mut movement.from),
        Course::Flight(flight) => Some(&mut flight.to),
        Course::Walk(walk) => walk.path.last_mut().filter(|last| **last == end.round()),
    };
    if let Some(last) = last.filter(|last| Point::from(**last) != end) {
        *last = end.round_on(terrain, passage);
    }
    movement
}
