//! Taking the server's word for where a unit is, and what it does there.

use move_core::{Cause, Correction, Course, Movement, Sighting};

use super::{Delivery, Env, Intent, Own, Sent};
use crate::others::Told;
use crate::pose::Blend;
use crate::{ClientEvent, Pose};

/// Less than this is no move that a game need hear of.
const UNNOTICED: u32 = 10;

impl Own {
    pub(crate) fn take_correction(&mut self, correction: &Correction, delivery: Delivery, env: &mut Env<'_>) {
        let is_new = self.is_suspended || self.revision != Some(correction.revision);
        if !is_new && self.has_moved {
            return;
        }
        let is_back = self.is_suspended && self.is_placed();
        let is_taken_away = is_new && self.is_taken_away(correction);
        let has_lost_moves = is_back && self.has_moved && self.has_missed_nothing(correction);
        // An offer that has waited in a backlog no longer says where the unit is.
        let may_make_up = has_lost_moves && !is_taken_away && delivery.late.is_zero();
        let way_back = may_make_up.then(|| self.way_to_make_up(correction, env)).flatten();
        let was_at = self.position(env.now);
        if way_back.is_none() {
            let is_smooth = self.is_placed() && correction.cause != Cause::Teleport && !(is_back && is_taken_away);
            self.impose(&correction.movement, delivery, is_smooth, env);
        }
        self.is_led = matches!(correction.movement.course, Course::Walk(_));
        self.wading = correction.wading;
        self.with_mover(env, |mover, cx| mover.set_gait(cx, correction.gait, true));
        if !is_new {
            return;
        }

        if self.intent == Intent::Stop || (is_taken_away && self.goal().is_some()) {
            self.intent = Intent::Idle;
        }
        // The walk is the player's own old one, which the server has gone on with.
        if has_lost_moves && self.is_led && self.intent == Intent::Idle {
            self.intent = Intent::Stop;
        }
        self.start_revision(correction, env);
        env.out.tell(ClientEvent::Corrected(self.role, correction.cause));
        if let Some(way) = way_back {
            self.make_up(correction, &way, env);
        } else if is_back
            && correction.cause == Cause::Spawn
            && !was_at.is_within(UNNOTICED.into(), self.position(env.now))
        {
            let cause = match (is_taken_away, has_lost_moves || correction.route_epoch.is_none()) {
                (true, _) => Cause::Teleport,
                (false, true) => Cause::PullBack,
                (false, false) => Cause::Forced,
            };
            env.out.tell(ClientEvent::Corrected(self.role, cause));
        }
    }

    fn start_revision(&mut self, correction: &Correction, env: &Env<'_>) {
        self.revision = Some(correction.revision);
        self.route_epoch = correction.route_epoch;
        self.is_suspended = false;
        self.has_left_map = false;
        self.has_moved = false;
        self.needs_plan = true;
        self.resume_speed = None;
        self.sent = Sent { at: env.now, ..Sent::default() };
    }

    /// Whether the host has ended the player's route, in this correction or in one that was missed.
    fn is_taken_away(&self, correction: &Correction) -> bool {
        let Some((before, now)) = self.route_epoch.zip(correction.route_epoch) else {
            return self.has_left_map || matches!(correction.cause, Cause::Teleport | Cause::Led);
        };
        // Revisions only rise, unless the unit has been made anew.
        let is_another_unit = self.revision.is_some_and(|old| correction.revision.wrapping_sub(old) as i32 <= 0);
        self.has_left_map || before != now || is_another_unit
    }

    /// While the host leads the unit, its sightings tell of speed changes and of more of a long path.
    pub(crate) fn take_sighting(&mut self, sighting: &Sighting, delivery: Delivery, env: &Env<'_>) {
        let is_led = self.is_led && !self.has_moved && !self.is_suspended;
        if is_led && matches!(sighting.movement.course, Course::Walk(_)) {
            self.impose(&sighting.movement, delivery, true, env);
        }
    }

    fn impose(&mut self, movement: &Movement, delivery: Delivery, is_smooth: bool, env: &Env<'_>) {
        let shown = self.pose(env.now);
        self.rest_at(self.position(env.now), env);
        let told = Told::new(movement);
        let flight = told.flight;
        // Landing before the server would be a refusal, so a flight skips only time that is known to have passed.
        let skipped = if flight.is_some() { delivery.late.min(delivery.slept) } else { delivery.late };
        self.imposed = Some((told, (delivery.sent + skipped).as_micros() - env.now.as_micros()));
        if matches!(movement.course, Course::Rest) {
            self.rest_at(movement.from.into(), env);
        }
        let truth = Pose { flight, ..self.unblended(env.now) };
        let has_slept_through = !delivery.late.is_zero() && delivery.slept >= delivery.late / 2;
        self.blend = if is_smooth && !has_slept_through {
            Blend::between(&shown, &truth, env.now, env.settings.blend_own, env.settings)
        } else {
            Blend::default()
        };
    }
}
