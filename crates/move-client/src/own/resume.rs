//! Making up for the moves that were lost with a connection.
//!
//! The server has been earning the client credit meanwhile. So the client sends the way to where it has got, and at
//! once claims its end, as it would after a stall.

use move_core::{Attitude, Correction, Course, Fixed, Passage, Point, Request};

use super::{Env, Intent, Own};

/// A unit on the run goes on earning while the offer comes and the claim goes back. That is taken for a quarter of a
/// second. If it was less and the credit falls short, the server pulls the unit back just as the client would have.
const UNDERWAY_PER_SECOND: u32 = 4;

impl Own {
    /// Whether nothing but reconnections has raised the revision since the one that it has.
    pub(super) fn has_missed_nothing(&self, correction: &Correction) -> bool {
        let Some((resume, revision)) = correction.resume.zip(self.revision) else { return false };
        let age = |revision: u32| correction.revision.wrapping_sub(revision);
        age(revision) <= age(resume.revision)
    }

    /// The way from where the server has the unit to where the player has, if the credit pays for it.
    pub(super) fn way_to_make_up(&self, correction: &Correction, env: &Env<'_>) -> Option<Vec<[i32; 3]>> {
        if self.status.hold.is_some() || matches!(correction.movement.course, Course::Flight(_)) {
            return None;
        }
        // One request has one attitude, and one speed.
        let ground = if correction.gait.attitude == Attitude::Swim { Passage::Water } else { Passage::Land };
        let from = Point::from(correction.movement.from);
        let to = Point::from(self.claim(env));
        let walk = if let Course::Walk(walk) = &correction.movement.course { Some(walk) } else { None };
        // A server that still walks the unit finds the way by itself, also across a waterline. Only its length counts.
        let route = env.terrain.route(from, to, ground).ok().or(walk.map(|_| vec![to]))?;
        let legs = [&from].into_iter().chain(&route).zip(&route);
        let length = legs.fold(Fixed::ZERO, |sum, (from, &to)| sum.saturating_add(from.distance(to)));
        let cost = length.saturating_add(self.cost_of_speeding_up(correction));
        let earned = walk.map_or(0, |walk| walk.speed.max(walk.target) / UNDERWAY_PER_SECOND);
        let is_paid_for = route.len() <= Request::POINTS_MAX && cost < correction.resume?.reach.saturating_add(earned);
        is_paid_for.then(|| route.into_iter().map(Point::round).collect())
    }

    /// The distance lost to a ramp from rest, where the server requires one.
    fn cost_of_speeding_up(&self, correction: &Correction) -> Fixed {
        let pace = self.status.gaits.iter().find(|pace| pace.gait == correction.gait && self.status.ramp_required);
        let lost = pace.and_then(|pace| u64::from(pace.speed?).pow(2).checked_div(2 * u64::from(pace.acc)));
        Fixed::saturating_from_num(lost.unwrap_or(0))
    }

    pub(super) fn make_up(&mut self, correction: &Correction, way: &[[i32; 3]], env: &mut Env<'_>) {
        let from = correction.movement.from;
        let claim = self.claim(env);
        self.rest_at(claim.into(), env);
        // While the server still walks the unit, it finds the way to a claim by itself.
        if !self.is_led && from != claim {
            let mut request = self.request_at(from);
            request.path = way.iter().copied().collect();
            request.gait = self.mover.gait().into();
            request.accelerate = self.status.ramp_required;
            env.out.send(request);
        }
        // A stop claims the end. Whatever the player is doing then goes on from there.
        self.halt(false, env);
        self.needs_plan = true;
        if self.intent == Intent::Stop {
            self.intent = Intent::Idle;
        }
    }
}
