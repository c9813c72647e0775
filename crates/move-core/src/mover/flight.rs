//! Jumps and special moves.

use core::time::Duration;

use super::{OpenMove, check_leg, check_range};
use crate::ground::Contact;
use crate::motion::{Arc, FLIGHT_MICROS_MAX, Motion, Timing};
use crate::time::micros;
use crate::{
    Aim, Cause, Context, Easing, Fixed, FlightKind, Jump, Mode, MoveError, Mover, Passage, Point, Special, StopReason,
    Terrain,
};

fn check_duration(duration: Duration) -> Result<i64, MoveError> {
    Some(micros(duration))
        .filter(|&micros| micros <= FLIGHT_MICROS_MAX)
        .ok_or(MoveError::OutOfRange { what: "the duration" })
}

impl Mover {
    /// Jumps. It drops the path and lands at rest. Jump limits do not bind the host.
    ///
    /// # Errors
    /// In this order: those of [`may_move`](Self::may_move), a point or duration out of range, and a wall on the way.
    pub fn jump(&mut self, cx: &mut Context<'_>, jump: Jump) -> Result<(), MoveError> {
        self.may_move()?;
        let (to, micros) = (check_range(jump.to)?, check_duration(jump.duration)?);
        check_leg(cx.terrain, 0, self.position(), to, Passage::LandAndWater)?;
        self.take_over(Cause::Forced);
        self.pause_routine();
        self.take_off(cx, to, micros, jump.height, self.motion.momentum(self.now));
        self.settle(cx);
        Ok(())
    }

    pub(crate) fn take_off(&mut self, cx: &mut Context<'_>, to: Point, micros: i64, height: i32, speed: Fixed) {
        let arc = Arc { kind: FlightKind::Jump, easing: Easing::Linear, height, micros, curve_micros: micros };
        self.take_off_speed = speed;
        self.fly(cx, to, arc, OpenMove::new(Mode::Jump));
    }

    /// Makes a special move. It interrupts anything, and only walls cut it short, not water.
    ///
    /// # Errors
    /// If a hold forbids it (see [`set_specials_during`](Self::set_specials_during)), or a point or the duration is out
    /// of range.
    pub fn special(&mut self, cx: &mut Context<'_>, special: Special) -> Result<(), MoveError> {
        self.may_be_forced()?;
        let (from, micros) = (self.position().clamp_to_range(), check_duration(special.duration)?);
        let mut to = self.aim(cx.terrain, from, special.aim)?;
        let mut arc =
            Arc { kind: special.kind, easing: special.easing, height: special.height, micros, curve_micros: micros };
        let mut open = OpenMove::new(Mode::Special);
        if let Some(point) = cx.terrain.obstacle(from, to, Passage::LandAndWater) {
            let (length, part) = (from.distance(to), Contact { distance: from.distance(point), point }.short());
            let end = from.toward(to, part.min(length));
            let end = if cx.terrain.is_clear(from, end, Passage::LandAndWater) { end } else { from };
            // A blink has no line to stop on in mid-air.
            to = if micros == 0 { Point { y: to.y, ..end } } else { end }.on_ground(cx.terrain);
            arc = arc.cut(from.distance(end), length);
            open.ends_as = Some(StopReason::Blocked);
        }
        self.take_over(Cause::Forced);
        self.pause_routine();
        self.take_off_speed = Fixed::ZERO;
        self.fly(cx, to, arc, open);
        self.settle(cx);
        Ok(())
    }

    fn aim(&self, terrain: &dyn Terrain, from: Point, aim: Aim) -> Result<Point, MoveError> {
        // From mid-air, the move is level with the ground under the arc.
        let level = match self.motion.timing {
            Timing::Flight(arc) if self.open.is_some() => {
                arc.base(self.now.micros_since(self.motion.start), &self.motion.path).y
            }
            _ => from.y,
        };
        let ahead = |distance: Fixed| from + self.motion.facing(self.now).step(distance);
        let to = match aim {
            Aim::To(to) => return check_range(to),
            Aim::Ahead(distance) => ahead(distance.into()),
            Aim::AwayFrom { source, distance } if from.distance(check_range(source)?) == 0 => {
                ahead(-Fixed::from(distance))
            }
            Aim::AwayFrom { source, distance } => from.toward(source, -Fixed::from(distance)),
            Aim::Near { target, gap } => {
                from.toward(check_range(target)?, (from.distance(target) - Fixed::from(gap)).max(Fixed::ZERO))
            }
        };
        check_range(Point { y: level, ..to }.on_ground(terrain))
    }

    fn fly(&mut self, cx: &mut Context<'_>, to: Point, arc: Arc, open: OpenMove) {
        let (from, facing) = (self.position(), self.motion.facing(self.now));
        let mut path = self.retire(arc.micros == 0).restart(from, 1);
        path.push(to, None);
        let keeps_facing = matches!(arc.kind, FlightKind::Knockback | FlightKind::Pull);
        self.begin(
            cx,
            Motion { keeps_facing, ..Motion::new(self.now, path, Timing::Flight(arc), facing) },
            open,
            false,
        );
    }
}
