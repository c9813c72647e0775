//! The host's walks, flights, stops and teleports, and moves that the terrain cuts.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::Mover;
use super::change::Interrupts;
use super::gait::impose_gait;
use crate::behaviour::{Charging, Habits};
use crate::body::{FlightPlan, Ground, OpenMove, WalkPlan, numbered};
use crate::checks::{check_leg, check_range};
use crate::route::{self, Onward, Route};
use crate::{
    Cause, Charge, Context, EventKind, Facing, Fixed, Heading, Hold, Instant, Jump, Link, Mode, Move, MoveError,
    Passage, Point, Special, Step, StopReason, Terrain,
};

impl Mover {
    /// Walks along a path. It ends following, and interrupts wandering and patrolling. Only walls block it, not water.
    ///
    /// # Errors
    /// In this order: those of [`may_move`](Self::may_move), a resume speed while moving, a point out of range or too
    /// many points, and a blocked leg or no route.
    pub fn walk(&mut self, cx: &mut Context<'_>, order: &Move) -> Result<(), MoveError> {
        self.may_move()?;
        if order.resume_speed.is_some() && self.is_moving() {
            return Err(MoveError::ResumeSpeedNotFromRest);
        }
        let (points, beyond) = self.check_path(cx.terrain, order)?;
        let resumed = order.resume_speed.map(|speed| self.unit.body.take_off_speed().min(speed.into()));
        let ground = if order.check_terrain { Ground::Open } else { Ground::Unchecked };
        let open = OpenMove { ground, brakes: order.brake, ..OpenMove::new(Mode::Normal) };
        let mut plan = WalkPlan::new(numbered(points.iter().copied()), open, resumed.unwrap_or(self.unit.momentum()));
        plan.follows_ground = order.follow_ground || (order.check_terrain && cx.terrain.has_floors());
        plan.keeps_attitude = order.gait.attitude.is_some();
        plan.onward = (!beyond.is_empty()).then_some(Onward {
            steps: beyond,
            waypoints_before: Some(points.len() as u16),
            brakes: order.brake,
            keeps_attitude: plan.keeps_attitude,
        });
        let gait = self.gait().with(order.gait);
        self.change(cx, Interrupts::new(Cause::Led, Habits::GiveWay), |mover, cx| {
            impose_gait(cx, &mut mover.unit, mover.judge.as_deref_mut(), gait, order.accelerate);
            mover.start_walk(cx, plan);
        });
        Ok(())
    }

    /// The points to walk through, and the rest of a route from its first link on.
    fn check_path<'a>(
        &self,
        terrain: &dyn Terrain,
        order: &'a Move,
    ) -> Result<(Cow<'a, [Point]>, Vec<Step>), MoveError> {
        let too_long = MoveError::OutOfRange { what: "the number of points" };
        if order.path.len() > Move::POINTS_MAX {
            return Err(too_long);
        }
        order.path.iter().try_for_each(|&point| check_range(point).map(drop))?;
        let legs = [self.position()].into_iter().chain(order.path.iter().copied()).zip(&order.path);
        if order.find_route {
            let passage = self.unit.passage_as(terrain, self.gait().with(order.gait).attitude);
            let mut steps = Vec::new();
            for (from, &to) in legs {
                steps.extend(route::plan(terrain, self.unit.trip(from, to, passage))?);
                if steps.len() > Move::POINTS_MAX {
                    return Err(too_long);
                }
            }
            // Only a walk arrives.
            if let Some(&Step::Cross(link)) = steps.last() {
                steps.push(Step::Walk(link.to));
            }
            let route = Route::new(steps);
            return Ok((route.points.into(), route.beyond));
        }
        if let Some(passage) = self.unit.ground(terrain).passage().filter(|_| order.check_terrain) {
            for (leg, (from, &to)) in legs.enumerate() {
                check_leg(terrain, leg, from, to, passage)?;
            }
        }
        Ok((order.path.as_slice().into(), Vec::new()))
    }

    /// Jumps. It drops the path and lands at rest. Jump limits do not bind the host.
    ///
    /// # Errors
    /// In this order: those of [`may_move`](Self::may_move), a point or duration out of range, and a wall on the way.
    pub fn jump(&mut self, cx: &mut Context<'_>, jump: Jump) -> Result<(), MoveError> {
        self.may_move()?;
        self.fly(cx, self.unit.body.plan_jump(cx.terrain, self.unit.now, jump, self.unit.ground(cx.terrain))?, None);
        Ok(())
    }

    /// Crosses a link from where it is, as a client's prediction does. A host gives it a route instead.
    #[doc(hidden)]
    pub fn cross(&mut self, cx: &mut Context<'_>, link: Link) -> Result<(), MoveError> {
        self.may_move()?;
        check_range(link.from).and(check_range(link.to))?;
        self.fly(cx, FlightPlan::across(link, self.pace().speed, 0), None);
        Ok(())
    }

    /// Makes a special move. It interrupts anything, and only walls cut it short, not water.
    ///
    /// # Errors
    /// If a hold forbids it (see [`set_specials_during`](Self::set_specials_during)), or a point or the duration is out
    /// of range.
    pub fn special(&mut self, cx: &mut Context<'_>, special: Special) -> Result<(), MoveError> {
        self.unit.holds.check_allow_specials()?;
        self.fly(
            cx,
            self.unit.body.plan_special(cx.terrain, self.unit.now, special, self.unit.ground(cx.terrain))?,
            None,
        );
        Ok(())
    }

    /// Dashes at `target`, which is the unit that `charge` names or the one that carries it. The host then calls [`replan`](Self::replan) as
    /// it does for a follower, so that the charge can be aimed again.
    ///
    /// # Errors
    /// As for [`special`](Self::special), or if the target is the unit itself.
    pub fn charge(&mut self, cx: &mut Context<'_>, charge: Charge, target: &Self) -> Result<(), MoveError> {
        self.unit.holds.check_allow_specials()?;
        if charge.target == self.id() {
            return Err(MoveError::OutOfRange { what: "a target that is the unit itself" });
        }
        let (charging, flight) = Charging::start(cx.terrain, &self.unit, target.timeline(), charge)?;
        self.fly(cx, flight, Some(charging));
        Ok(())
    }

    fn fly(&mut self, cx: &mut Context<'_>, plan: FlightPlan, charging: Option<Charging>) {
        self.change(cx, Interrupts::new(Cause::Forced, Habits::Pause), |mover, cx| {
            mover.behaviour.note_flight(cx.now, charging);
            mover.unit.body.fly(cx, plan);
        });
    }

    /// Drops the path, so that the speed is 0 at once. It also ends wandering, patrolling and following.
    ///
    /// # Errors
    /// During a special move or a jump.
    pub fn stop(&mut self, cx: &mut Context<'_>) -> Result<(), MoveError> {
        self.unit.check_landed()?;
        self.change(cx, Interrupts::new(Cause::Led, Habits::End), |mover, cx| {
            mover.unit.body.halt(cx, StopReason::Asked);
        });
        Ok(())
    }

    /// Puts the unit at `to`, whatever is there. It ends every motion, wandering and patrolling. Holds and following stay.
    ///
    /// # Errors
    /// If the point is out of range.
    pub fn teleport(&mut self, cx: &mut Context<'_>, to: impl Into<Point>) -> Result<(), MoveError> {
        let to = check_range(to.into())?;
        self.change(cx, Interrupts::new(Cause::Teleport, Habits::Uproot), |mover, cx| {
            mover.unit.body.set_take_off_speed(Fixed::ZERO);
            mover.unit.body.place(cx, to, StopReason::Teleported);
        });
        Ok(())
    }

    /// Lets a passenger off at `at`. Unlike after a teleport, wandering and patrolling go on.
    ///
    /// # Errors
    /// If the point is out of range.
    pub fn set_down(&mut self, cx: &mut Context<'_>, at: impl Into<Point>) -> Result<(), MoveError> {
        let at = check_range(at.into())?;
        self.change(cx, Interrupts::new(Cause::Teleport, Habits::Pause), |mover, cx| {
            mover.unit.body.place(cx, at, StopReason::Teleported);
            mover.remove_hold(cx, Hold::Carried);
        });
        Ok(())
    }

    /// Before [`set_down`](Self::set_down): questions about the time from `since` are answered as `carrier` would.
    #[doc(hidden)]
    pub fn remember_ride(&mut self, carrier: &Self, since: Instant) {
        self.unit.body.remember_ride(self.unit.now, &carrier.unit.body, since);
    }

    /// For a new unit: [`face`](Self::face), with no earlier facing to remember.
    #[doc(hidden)]
    pub fn start_facing(&mut self, facing: Heading) {
        self.unit.body.fix_facing(facing);
    }

    /// Turns the unit at once. It faces that way until its next move, even while it walks.
    pub fn face(&mut self, cx: &mut Context<'_>, facing: Heading) {
        // A client that is moving the unit turns it again anyway, and is not stopped for this.
        let tells_client = !self.is_moving() || self.judge.as_ref().is_some_and(|judge| judge.is_led());
        let interrupts = Interrupts { client: tells_client.then_some(Cause::Led), habits: Habits::Keep };
        self.change(cx, interrupts, |mover, cx| mover.unit.body.turn(cx.now, facing));
    }

    /// Keeps the unit facing a heading or another unit, whichever way it goes, until [`stop_facing`](Self::stop_facing),
    /// death, or a client takes control. It costs no speed.
    ///
    /// A unit knows no others, so for [`Facing::Unit`] its own [`facing_at`](Self::facing_at) stays as it was. A scene
    /// and observers work that one out from the two positions.
    ///
    /// # Errors
    /// If the other unit is the unit itself, or a client controls it.
    pub fn keep_facing(&mut self, cx: &mut Context<'_>, facing: impl Into<Facing>) -> Result<(), MoveError> {
        let facing = facing.into();
        if facing == Facing::Unit(self.id()) {
            return Err(MoveError::OutOfRange { what: "a unit to face that is the unit itself" });
        }
        if self.judge.is_some() {
            return Err(MoveError::OutOfRange { what: "a facing to keep for a unit that a client controls" });
        }
        self.change(cx, Interrupts::NOTHING, |mover, cx| mover.unit.body.keep_facing(cx.now, Some(facing)));
        Ok(())
    }

    /// Undoes [`keep_facing`](Self::keep_facing). A unit that walks turns the way that it goes.
    pub fn stop_facing(&mut self, cx: &mut Context<'_>) {
        self.change(cx, Interrupts::NOTHING, |mover, cx| mover.unit.body.keep_facing(cx.now, None));
    }

    /// The radius of its body. Default 0.
    pub fn radius(&self) -> u32 {
        self.unit.body.radius()
    }

    /// Sets the radius that gaps, ranges and hits count from when they count from edge to edge. Its routes keep
    /// that far off the walls where they can. Straight legs and other units do not heed it.
    ///
    /// # Errors
    /// If it is over [`RADIUS_MAX`](crate::RADIUS_MAX).
    pub fn set_radius(&mut self, cx: &mut Context<'_>, radius: u32) -> Result<(), MoveError> {
        let radius = u16::try_from(radius).map_err(|_| MoveError::OutOfRange { what: "the radius" })?;
        self.change(cx, Interrupts::NOTHING, |mover, _| mover.unit.body.set_radius(radius));
        Ok(())
    }

    /// Checks the unit against ground that has changed. If its path is cut, it goes on to one unit short of the wall
    /// and stops with [`StopReason::Blocked`]. If the wall is where it stands, it raises [`EventKind::Trapped`].
    /// Leave passengers out: they are not where they got on.
    pub fn terrain_changed(&mut self, cx: &mut Context<'_>) {
        let length = self.unit.body.length_to_wall(cx.terrain, self.unit.now);
        let interrupts = Interrupts { client: length.map(|_| Cause::Terrain), habits: Habits::Keep };
        self.change(cx, interrupts, |Self { unit, behaviour, .. }, cx| {
            behaviour.note_terrain_changed(cx.now);
            let at = unit.position();
            if let Some(length) = length {
                unit.body.cut_short(cx.terrain, cx.now, length, unit.drive());
            }
            unit.find_waterlines(cx.terrain);
            if unit.body.heeds_walls() && !cx.terrain.is_clear(at, at, Passage::LandAndWater) {
                cx.emit(EventKind::Trapped);
            }
        });
    }
}
