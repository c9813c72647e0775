//! The host's walks, stops and teleports, and paths that the terrain cuts.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{OpenMove, check_range};
use crate::ground::{Draper, first_contact};
use crate::motion::{Motion, Path, Profile, Stride, Timing};
use crate::{
    Attitude, Cause, Context, EventKind, Fixed, Heading, Hold, Mode, Move, MoveError, Mover, Passage, Point,
    StopReason, Terrain,
};

/// How far a path that the host lays on the ground may stray from it.
const HEIGHT_TOLERANCE: u32 = 25;

pub(crate) fn check_leg(
    terrain: &dyn Terrain,
    leg: usize,
    from: Point,
    to: Point,
    passage: Passage,
) -> Result<(), MoveError> {
    if terrain.is_clear(from, to, passage) {
        return Ok(());
    }
    Err(MoveError::Blocked { leg, at: terrain.obstacle(from, to, passage).unwrap_or(from) })
}

impl Mover {
    /// Walks along a path. It ends following, and interrupts wandering and patrolling. Only walls block it, not water.
    ///
    /// # Errors
    /// In this order: those of [`may_move`](Self::may_move), a resume speed while moving, a point out of range or too
    /// many points, and a blocked leg or no route.
    pub fn walk(&mut self, cx: &mut Context<'_>, order: &Move) -> Result<(), MoveError> {
        self.may_move()?;
        if order.resume_speed.is_some() && self.open.is_some() {
            return Err(MoveError::ResumeSpeedNotFromRest);
        }
        let points = self.check_path(cx.terrain, order)?;
        let speed =
            order.resume_speed.map_or(self.motion.momentum(self.now), |speed| self.take_off_speed.min(speed.into()));
        self.take_over(Cause::Led);
        self.interrupt_habits();
        self.impose_gait(cx, self.gait.with(order.gait), order.accelerate);
        let open = OpenMove { checks_terrain: order.check_terrain, brakes: order.brake, ..OpenMove::new(Mode::Normal) };
        let path = self.lay_path(
            cx.terrain,
            points.iter().zip(0..).map(|(&point, index)| (point, Some(index))),
            order.follow_ground,
        );
        self.set_off(cx, path, speed, open, false);
        self.settle(cx);
        Ok(())
    }

    fn check_path<'a>(&self, terrain: &dyn Terrain, order: &'a Move) -> Result<Cow<'a, [Point]>, MoveError> {
        let too_long = MoveError::OutOfRange { what: "the number of points" };
        if order.path.len() > Move::POINTS_MAX {
            return Err(too_long);
        }
        order.path.iter().try_for_each(|&point| check_range(point).map(drop))?;
        let legs = [self.position()].into_iter().chain(order.path.iter().copied()).zip(&order.path);
        if order.find_route {
            let (mut route, passage) = (Vec::new(), self.passage(terrain, self.gait.with(order.gait).attitude));
            for (from, &to) in legs {
                route.extend(terrain.route(from, to, passage)?);
                if route.len() > Move::POINTS_MAX {
                    return Err(too_long);
                }
            }
            return Ok(route.into());
        }
        if order.check_terrain {
            legs.enumerate()
                .try_for_each(|(leg, (from, &to))| check_leg(terrain, leg, from, to, Passage::LandAndWater))?;
        }
        Ok(order.path.as_slice().into())
    }

    /// The ground that the host's routes use: land, and water too for a unit that swims, may swim or is in it.
    pub(super) fn passage(&self, terrain: &dyn Terrain, attitude: Attitude) -> Passage {
        let at = self.position();
        let may_swim = attitude == Attitude::Swim || (self.grants().swim && self.mount.is_none());
        if may_swim || !terrain.is_clear(at, at, Passage::Land) { Passage::LandAndWater } else { Passage::Land }
    }

    /// A path from the unit's position. It retires the motion, so [`set_off`](Self::set_off) must follow.
    pub(super) fn lay_path(
        &mut self,
        terrain: &dyn Terrain,
        points: impl Iterator<Item = (Point, Option<u16>)>,
        follows_ground: bool,
    ) -> Path {
        let from = self.position();
        self.motion.facing = self.motion.facing(self.now);
        let mut path = self.retire(false).restart(from, points.size_hint().0);
        let mut draper = Draper::new(terrain, HEIGHT_TOLERANCE);
        for (point, waypoint) in points {
            if follows_ground { draper.push(&mut path, point, waypoint) } else { path.push(point, waypoint) }
        }
        path
    }

    pub(super) fn set_off(&mut self, cx: &mut Context<'_>, path: Path, speed: Fixed, open: OpenMove, continues: bool) {
        self.set_off_from(cx, path, Fixed::ZERO, speed, open, continues);
    }

    /// Starts a walk that is already `origin` along its path.
    pub(super) fn set_off_from(
        &mut self,
        cx: &mut Context<'_>,
        path: Path,
        origin: Fixed,
        speed: Fixed,
        open: OpenMove,
        continues: bool,
    ) {
        let (drive, origin) = (open.drive(self.pace, self.is_ramped), origin.min(path.length()));
        let timing = Timing::Walk(Stride::new(origin, Profile::new(speed, drive, path.length() - origin)));
        self.take_off_speed = Fixed::ZERO;
        self.begin(cx, Motion::new(self.now, path, timing, self.motion.facing), open, continues);
    }

    /// Drops the path, so that the speed is 0 at once. It also ends wandering, patrolling and following.
    ///
    /// # Errors
    /// During a special move or a jump.
    pub fn stop(&mut self, cx: &mut Context<'_>) -> Result<(), MoveError> {
        self.check_landed()?;
        self.take_over(Cause::Led);
        (self.routine, self.pursuit) = (None, None);
        self.halt(cx, StopReason::Asked);
        self.settle(cx);
        Ok(())
    }

    /// Puts the unit at `to`, whatever is there. It ends every motion, wandering and patrolling. Holds and following stay.
    ///
    /// # Errors
    /// If the point is out of range.
    pub fn teleport(&mut self, cx: &mut Context<'_>, to: impl Into<Point>) -> Result<(), MoveError> {
        let to = check_range(to.into())?;
        self.take_over(Cause::Teleport);
        (self.routine, self.take_off_speed) = (None, Fixed::ZERO);
        self.place(cx, to, StopReason::Teleported);
        self.settle(cx);
        Ok(())
    }

    /// Lets a passenger off at `at`. Unlike after a teleport, wandering and patrolling go on.
    ///
    /// # Errors
    /// If the point is out of range.
    pub fn set_down(&mut self, cx: &mut Context<'_>, at: impl Into<Point>) -> Result<(), MoveError> {
        let at = check_range(at.into())?;
        self.take_over(Cause::Teleport);
        self.pause_routine();
        self.place(cx, at, StopReason::Teleported);
        self.release(cx, Hold::Carried);
        self.settle(cx);
        Ok(())
    }

    /// Turns the unit at once. It faces that way until its next move, even while it walks.
    pub fn face(&mut self, cx: &mut Context<'_>, facing: Heading) {
        self.turn(facing);
        self.tell_facing();
        self.settle(cx);
    }

    pub(crate) fn turn(&mut self, facing: Heading) {
        (self.motion.facing, self.motion.keeps_facing) = (facing, true);
        self.touch();
    }

    /// Checks the unit against ground that has changed. If its path is cut, it goes on to one unit short of the wall
    /// and stops with [`StopReason::Blocked`]. If the wall is where it stands, it raises [`EventKind::Trapped`].
    /// Leave passengers out: they are not where they got on.
    pub fn terrain_changed(&mut self, cx: &mut Context<'_>) {
        self.retry_routine();
        if self.open.is_none_or(|open| open.checks_terrain) {
            let (at, covered) = (self.position(), self.motion.distance(self.now));
            let contact =
                self.open.and_then(|_| first_contact(cx.terrain, &self.motion.path, covered, Passage::LandAndWater));
            if let Some(contact) = contact {
                self.take_over(Cause::Terrain);
                self.cut_short(contact.short().max(covered));
            }
            if !cx.terrain.is_clear(at, at, Passage::LandAndWater) {
                self.emit(cx, EventKind::Trapped);
            }
        }
        self.settle(cx);
    }

    fn cut_short(&mut self, length: Fixed) {
        self.open = self.open.map(|open| OpenMove { ends_as: Some(StopReason::Blocked), ..open });
        self.remember();
        if let Timing::Flight(arc) = self.motion.timing {
            self.mark_takeover();
            let (from, to) = (self.motion.path.start(), self.motion.path.point_at(length));
            let timing = Timing::Flight(arc.cut(length, self.motion.path.length()));
            let mut path = core::mem::take(&mut self.motion.path).restart(from, 1);
            path.push(to, None);
            self.motion = Motion {
                keeps_facing: self.motion.keeps_facing,
                ..Motion::new(self.motion.start, path, timing, self.motion.facing)
            };
        } else {
            self.motion.redrive(self.now, self.drive(self.pace), Some(length));
        }
        self.rearm_motion();
        self.touch();
    }
}
