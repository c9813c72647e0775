//! The player's jumps, and the links on its routes.

use std::time::Duration;

use move_core::{Fixed, Heading, Jump, JumpLimits, JumpRequest, Link, LinkKind, MoveError, Passage, Point, Terrain};

use super::{Env, Intent, Own, Sent};
use crate::pose::Blend;
use crate::{ClientError, ClientEvent};

const USUAL_DURATION: Duration = Duration::from_millis(600);
const USUAL_HEIGHT: u32 = 100;

impl Own {
    fn jump_limits(&self, env: &Env<'_>) -> Result<JumpLimits, MoveError> {
        match self.status.hold {
            _ if self.is_free(env.now) => self.status.jump.ok_or(MoveError::JumpBeyondLimits),
            _ if self.is_suspended => Err(MoveError::NotControlled { role: self.role }),
            Some(hold) => Err(MoveError::CannotMove { hold }),
            None => Err(self.mover.may_move().err().unwrap_or(MoveError::SpecialInProgress)),
        }
    }

    /// The unit is at the start of the link. Its route is planned again from the far end.
    pub(super) fn cross(&mut self, link: Link, env: &mut Env<'_>) {
        let mut request = self.request_at(link.from.round());
        let flight = link.flight(self.mover.pace().speed);
        request.jump = Some(JumpRequest::new(link.to.round(), flight.duration, flight.height.unsigned_abs()));
        if self.with_mover(env, |mover, cx| mover.cross(cx, link)).is_err() {
            // Only a terrain with a link out of range does this.
            self.intent = Intent::Stop;
            return;
        }
        if link.kind == LinkKind::Teleport {
            self.blend = Blend::default();
        }
        self.has_moved = true;
        self.needs_plan = true;
        self.resume_speed = None;
        self.sent = Sent::default();
        self.send(request, env);
        env.out.tell(ClientEvent::LinkTaken(self.role, link.id));
    }

    pub(crate) fn jump_ahead(&mut self, env: &mut Env<'_>) -> Result<(), ClientError> {
        let limits = self.jump_limits(env)?;
        let (duration, height) = (USUAL_DURATION.min(limits.duration), USUAL_HEIGHT.min(limits.height) as i32);
        let (from, speed) =
            (Point::from(self.claim(env)), self.mover.speed_at(env.now).min(self.mover.pace().speed.into()));
        // Two units less leaves room for rounding the landing point.
        let distance = ((speed * duration.as_millis() as i64 / 1000).min(limits.distance.into()) - Fixed::from(2))
            .max(Fixed::ZERO);
        let going = Heading::of(self.mover.velocity_at(env.now)).filter(|_| self.aim.is_some());
        let way = going.unwrap_or(self.mover.facing_at(env.now));
        let mut attempt = |distance| self.jump(Jump::new(from + way.step(distance), duration, height), env);
        attempt(distance).or_else(|_| attempt(distance / 2)).or_else(|_| attempt(Fixed::ZERO))
    }

    pub(crate) fn jump(&mut self, jump: Jump, env: &mut Env<'_>) -> Result<(), ClientError> {
        let (limits, terrain) = (self.jump_limits(env)?, env.terrain);
        let mut request = self.request_at(self.claim(env));
        let from = Point::from(request.position);
        let to = Point::from(jump.to.on_floor_from(terrain, from).round());
        request.facing = self.facing_for_move();
        request.jump = Some(JumpRequest::new(to.round(), jump.duration, 0));
        let running_millis = (from.distance(to) * 1000)
            .checked_div(self.speed_for(&request, env).into())
            .map(|millis| millis.ceil().to_num::<u64>());
        let duration = Duration::from_millis(
            running_millis.unwrap_or(u64::MAX).max(jump.duration.as_millis().min(u64::MAX.into()) as u64),
        );
        let height = u32::try_from(jump.height).ok().filter(|&height| height <= limits.height);
        let Some(height) = height.filter(|_| from.is_within(limits.distance.into(), to) && duration <= limits.duration)
        else {
            return Err(MoveError::JumpBeyondLimits.into());
        };
        let passage = self.passage(env);
        let over = if passage == Passage::Water { passage } else { Passage::LandAndWater };
        let shallows = self.shallows_at(request.position, env);
        let obstacle = terrain.obstacle(from, to, over).or_else(|| shallows.obstacle(to, to, passage));
        if let Some(at) = obstacle {
            return Err(MoveError::Blocked { leg: 0, at }.into());
        }
        if self.imposed.is_some() {
            self.rest_at(self.position(env.now), env);
        }
        let speed = self.mover.speed_at(env.now);
        self.with_mover(env, |mover, cx| mover.jump(cx, Jump::new(to, duration, jump.height)))?;
        request.jump = Some(JumpRequest::new(to.round(), duration, height));
        self.resume_speed = Some(speed.to_num::<u32>()).filter(|&speed| speed > 0 && self.intent != Intent::Idle);
        (self.has_moved, self.needs_plan, self.sent) = (true, true, Sent::default());
        self.take_shallows(&shallows);
        self.send(request, env);
        Ok(())
    }
}
