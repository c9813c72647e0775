//! The client as a whole.

use std::time::Duration;

use move_core::{
    Facing, GaitParts, Heading, Instant, Jump, MoveError, Notice, Point, Request, Role, Status, Terrain, UnitId, Update,
};

use crate::clock::ServerClock;
use crate::echo::Echo;
use crate::ground::Ground;
use crate::others::{Frame, Others};
use crate::outbox::Outbox;
use crate::own::{Delivery, Env, Own};
use crate::relations::{place_sketches, placed};
use crate::sketch::{Clocks, SketchedPose};
use crate::{ClientError, ClientEvent, Pose, Settings};

/// A longer frame means that the game was in the background.
const SLEEP_MIN: Duration = Duration::from_secs(1);

/// A game's side of movement. It does no I/O and owns no clock.
///
/// Its own units move at once, by the server's own code, so on the same terrain it asks for nothing that the server's rules
/// forbid. No update can make it panic.
///
/// Each frame, [advance](Self::advance_to) it, hand it the [updates](Self::handle_update) that have come and the
/// player's input, send its [requests](Self::poll_request) in order, and draw its [poses](Self::poses).
/// Frames may be any time apart, so a game that was in the background just goes on.
///
/// ```
/// use move_client::move_core::{Instant, OpenGround, Role, Rules};
/// use move_client::{Client, Settings};
/// use move_scene::{Scene, Unit};
///
/// let mut server = Scene::new(OpenGround, Rules::default());
/// let (player, hero) = (server.connect()?, server.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
/// server.give_control(player, Role::Hero, hero)?;
///
/// let mut client = Client::new(OpenGround, Settings::default());
/// server.publish().for_each(|(_, update)| client.handle_update(&update.to_update()));
/// client.travel(Role::Hero, [3000, 0, 4000])?;
/// while let Some(request) = client.poll_request() {
///     server.handle_request(player, &request)?;
/// }
///
/// client.advance_to(Instant::from_millis(777));
/// server.advance_to(Instant::from_millis(777));
/// assert_eq!(client.own_pose(Role::Hero).unwrap().position, server.unit(hero).unwrap().position());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Client<T> {
    terrain: T,
    ground: Ground,
    settings: Settings,
    now: Instant,
    /// The time since the frame before.
    frame_length: Duration,
    /// A backlog of updates may be coming, so nothing is planned on old news until requests are polled.
    is_catching_up: bool,
    clock: ServerClock,
    echo: Echo,
    own: [Option<Own>; Role::ALL.len()],
    /// The roles that the first update after a reconnection must spawn again.
    awaited: [bool; Role::ALL.len()],
    others: Others,
    out: Outbox,
}

impl<T: Terrain> Client<T> {
    /// A client with no unit yet, and its clock at zero. The terrain must be the server's.
    pub fn new(terrain: T, settings: Settings) -> Self {
        let (clock, own, awaited, others, out) = Default::default();
        Self {
            terrain,
            ground: Ground::default(),
            settings,
            now: Instant::ZERO,
            frame_length: Duration::ZERO,
            is_catching_up: false,
            clock,
            echo: Echo::default(),
            own,
            awaited,
            others,
            out,
        }
    }

    /// Moves the client's own clock on. An earlier instant does nothing.
    pub fn advance_to(&mut self, now: Instant) {
        self.clock.slew(now.since(self.now));
        if now > self.now {
            self.frame_length = now.since(self.now);
            self.now = now;
        }
        self.aim_at_units();
        self.is_catching_up = self.frame_length >= SLEEP_MIN;
        self.each_own(if self.is_catching_up { Own::pass_time } else { Own::advance });
    }

    /// The client's own clock.
    pub fn now(&self) -> Instant {
        self.now
    }

    /// The server's clock, once an update has come.
    pub fn server_now(&self) -> Option<Instant> {
        self.clock.at(self.now)
    }

    /// The shortest recent round trip.
    pub fn round_trip(&self) -> Option<Duration> {
        self.clock.round_trip()
    }

    /// Whether the link has [stalled](ClientEvent::Stalled), as of the last time that requests were polled.
    pub fn is_stalled(&self) -> bool {
        self.echo.is_stalled
    }

    /// Takes the time from a ping to its answer. Without these, others are shown one way's delay in the past.
    pub fn handle_round_trip(&mut self, round_trip: Duration) {
        self.clock.time_round_trip(self.now, round_trip);
    }

    /// Takes the server's news. Give it every update, in order. Whatever it holds is safe.
    ///
    /// ```
    /// # use move_client::{move_core::*, *};
    /// # let mut scene = move_scene::Scene::new(OpenGround, Rules::default());
    /// # let runner = move_scene::Unit::at([0, 0, 0]).with_speed(600);
    /// # let (player, hero) = (scene.connect()?, scene.spawn(runner)?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// # let mut client = Client::new(OpenGround, Settings::default());
    /// assert!(client.own_pose(Role::Hero).is_none());
    /// for (_, update) in scene.publish() {
    ///     client.handle_update(&update.to_update());
    /// }
    /// assert_eq!(client.own_pose(Role::Hero).unwrap().unit, hero);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn handle_update(&mut self, update: &Update) {
        let late = self.clock.hear(self.now, update.now, self.frame_length);
        self.is_catching_up |= !late.is_zero();
        let delivery = Delivery { sent: update.now, late, slept: self.frame_length };
        self.hear_of_ground(update);
        let frame = frame(self.now, &self.clock, &self.settings);
        self.others.apply(update, frame, &mut self.out);
        let mut env = Env { terrain: &self.terrain, settings: &self.settings, now: self.now, out: &mut self.out };
        for &(role, ref notice) in &update.notices {
            let own = &mut self.own[role as usize];
            match *notice {
                Notice::Spawned(unit) => {
                    self.awaited[role as usize] = false;
                    *own = Own::spawn(role, unit, own.take(), &env);
                    env.out.tell(ClientEvent::Spawned(role, unit));
                }
                Notice::Released => own.take().into_iter().for_each(|_| env.out.tell(ClientEvent::Released(role))),
                Notice::Refused(refusal) => {
                    own.iter_mut().for_each(|own| own.refused(refusal));
                    env.out.tell(ClientEvent::Refused(role, refusal));
                }
                Notice::Status(ref status) => own.iter_mut().for_each(|own| own.take_status(status, &env)),
                Notice::Correction(ref correction) => {
                    own.iter_mut().for_each(|own| own.take_correction(correction, delivery, &mut env))
                }
                _ => {}
            }
        }
        for &role in Role::ALL {
            if std::mem::take(&mut self.awaited[role as usize]) && self.own[role as usize].take().is_some() {
                env.out.tell(ClientEvent::Released(role));
            }
        }
        let echo_every = self.own.iter().flatten().filter_map(|own| own.status.echo_every).min();
        self.echo.hear(self.now, update, echo_every, env.out);
        for own in self.own.iter_mut().flatten() {
            if let Some(sighting) = update.changed.iter().find(|sighting| sighting.unit.slot == own.unit.slot) {
                own.take_sighting(sighting, delivery, &env);
            }
            if !self.is_catching_up {
                own.advance(&mut env);
            }
        }
    }

    fn hear_of_ground(&mut self, update: &Update) {
        let outcome = self.ground.hear(&mut self.terrain, update.ground.as_ref());
        if outcome.is_wrong_map {
            self.out.tell(ClientEvent::WrongMap);
        }
        if outcome.has_changed {
            self.own.iter_mut().flatten().for_each(|own| own.needs_plan = true);
            self.out.tell(ClientEvent::GroundChanged);
        }
    }

    /// Call it on a new connection, or on a welcome to another scene, before that one's first update.
    ///
    /// It forgets the units in view, the server's clock and the requests not yet sent. Its own units take up what
    /// the player was doing if that update spawns them again, and are otherwise released. A route ends if the unit was
    /// teleported meanwhile, or is on another map. Moves that were lost stand, as far as the server's credit covers them.
    pub fn reconnect(&mut self) {
        self.others.clear(&mut self.out);
        self.out.requests.clear();
        self.clock.restart();
        self.ground.reconnect();
        self.awaited = [true; Role::ALL.len()];
        self.each_own(|own, env| own.suspend(env));
    }

    /// The next update is from another map, or for a new player.
    #[cfg(feature = "session")]
    pub(crate) fn leave_map(&mut self) {
        self.each_own(|own, _| own.leave_map());
    }

    /// The next request to send. Poll each frame: past 1,024 waiting, the oldest are dropped.
    ///
    /// ```
    /// # use move_client::{move_core::*, *};
    /// # let mut scene = move_scene::Scene::new(OpenGround, Rules::default());
    /// # let runner = move_scene::Unit::at([0, 0, 0]).with_speed(600);
    /// # let (player, hero) = (scene.connect()?, scene.spawn(runner)?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// # let mut client = Client::new(OpenGround, Settings::default());
    /// # scene.publish().for_each(|(_, update)| client.handle_update(&update.to_update()));
    /// client.travel(Role::Hero, [900, 0, 0])?;
    /// while let Some(request) = client.poll_request() {
    ///     scene.handle_request(player, &request)?;
    /// }
    /// assert!(scene.unit(hero).unwrap().is_moving());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn poll_request(&mut self) -> Option<Request> {
        if std::mem::take(&mut self.is_catching_up) {
            self.each_own(Own::advance);
        }
        self.check_for_stall();
        self.out.requests.pop_front().or_else(|| self.echo.poll(&mut self.out))
    }

    /// Not as the clock moves, since the frame's updates have yet to be read then.
    pub(crate) fn check_for_stall(&mut self) {
        self.echo.check_for_stall(self.now, self.settings.stalled_after, &mut self.out);
    }

    /// The next event. Past 262,144 waiting, the oldest are dropped.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.out.events.pop_front()
    }

    fn each_own(&mut self, mut change: impl FnMut(&mut Own, &mut Env<'_>)) {
        let mut env = Env { terrain: &self.terrain, settings: &self.settings, now: self.now, out: &mut self.out };
        self.own.iter_mut().flatten().for_each(|own| change(own, &mut env));
    }

    fn command(
        &mut self,
        role: Role,
        command: impl FnOnce(&mut Own, &mut Env<'_>) -> Result<(), ClientError>,
    ) -> Result<(), ClientError> {
        let own = self.own[role as usize].as_mut().ok_or(MoveError::NotControlled { role })?;
        let mut env = Env { terrain: &self.terrain, settings: &self.settings, now: self.now, out: &mut self.out };
        command(own, &mut env)?;
        own.advance(&mut env);
        Ok(())
    }

    /// Click to move: sets off at once on a route of any length. A unit that cannot move now goes as soon as it can.
    /// Call it as often as you like: of calls within 40 ms, the first counts at once and the last after that time.
    ///
    /// ```
    /// # use move_client::{move_core::*, *};
    /// # let mut scene = move_scene::Scene::new(OpenGround, Rules::default());
    /// # let runner = move_scene::Unit::at([0, 0, 0]).with_speed(600);
    /// # let (player, hero) = (scene.connect()?, scene.spawn(runner)?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// # let mut client = Client::new(OpenGround, Settings::default());
    /// # scene.publish().for_each(|(_, update)| client.handle_update(&update.to_update()));
    /// client.travel(Role::Hero, [900, 0, 0])?;
    /// client.advance_to(Instant::from_millis(500));
    /// assert_eq!(client.own_pose(Role::Hero).unwrap().position, Point::new(300, 0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the client has no such unit, the goal is out of range, or there is no route. With
    /// [`Settings::travel_near`], it goes as near as it can instead, and arrives there.
    pub fn travel(&mut self, role: Role, goal: impl Into<Point>) -> Result<(), ClientError> {
        let goal = goal.into();
        self.command(role, |own, env| own.travel(goal, env))
    }

    /// The joystick: goes this way until told otherwise, sliding along walls. `None` lets go of it, and leaves a
    /// route alone. Call it as often as you like.
    ///
    /// ```
    /// # use move_client::{move_core::*, *};
    /// # let mut scene = move_scene::Scene::new(OpenGround, Rules::default());
    /// # let runner = move_scene::Unit::at([0, 0, 0]).with_speed(600);
    /// # let (player, hero) = (scene.connect()?, scene.spawn(runner)?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// # let mut client = Client::new(OpenGround, Settings::default());
    /// # scene.publish().for_each(|(_, update)| client.handle_update(&update.to_update()));
    /// // A heading of 0 is along +z.
    /// client.steer(Role::Hero, Some(Heading(0)))?;
    /// client.advance_to(Instant::from_millis(500));
    /// client.steer(Role::Hero, None)?;
    /// client.advance_to(Instant::from_millis(2000));
    /// assert_eq!(client.own_pose(Role::Hero).unwrap().position, Point::new(0, 0, 300));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn steer(&mut self, role: Role, heading: Option<Heading>) -> Result<(), ClientError> {
        self.command(role, |own, _| {
            own.steer(heading);
            Ok(())
        })
    }

    /// Stops.
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn stop(&mut self, role: Role) -> Result<(), ClientError> {
        self.command(role, |own, _| {
            own.stop();
            Ok(())
        })
    }

    /// Jumps ahead at the present speed, or on the spot if there is no room. The route or the stick goes on afterwards.
    ///
    /// # Errors
    /// If the client has no such unit, or that may not move or jump.
    pub fn jump(&mut self, role: Role) -> Result<(), ClientError> {
        self.command(role, |own, env| own.jump_ahead(env))
    }

    /// Jumps to a point. One that would be faster than running takes longer than asked.
    ///
    /// # Errors
    /// If the client has no such unit, that may not move, the jump is beyond its limits, or something is in the way.
    pub fn jump_to(&mut self, role: Role, jump: Jump) -> Result<(), ClientError> {
        self.command(role, |own, env| own.jump(jump, env))
    }

    /// Asks for a gait. The nearest that is granted is used, and this one as soon as it is. Swimming comes by itself.
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn set_gait(&mut self, role: Role, parts: impl Into<GaitParts>) -> Result<(), ClientError> {
        let parts = parts.into();
        self.command(role, |own, _| {
            own.wish = own.wish.with(parts);
            Ok(())
        })
    }

    /// Faces this way until the next move. Call it as often as you like: the server is told at most every 40 ms.
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn face(&mut self, role: Role, facing: Heading) -> Result<(), ClientError> {
        self.command(role, |own, env| {
            own.face(facing, env);
            Ok(())
        })
    }

    /// Keeps facing a heading, or a unit that it sees, whichever way it goes: it strafes and walks backwards, at the
    /// shares of its speed in [`Status::strafe`]. While that unit is out of view, it keeps the last heading. It
    /// overrides [`face`](Self::face). Call it as often as you like.
    ///
    /// # Errors
    /// If the client has no such unit, or does not see the other, or the two are the same.
    pub fn keep_facing(&mut self, role: Role, facing: impl Into<Facing>) -> Result<(), ClientError> {
        let facing = facing.into();
        let own = self.own[role as usize].as_ref().ok_or(MoveError::NotControlled { role })?;
        let heading = match facing {
            Facing::Heading(heading) => Some(heading),
            Facing::Unit(unit) if unit == own.unit => {
                return Err(MoveError::OutOfRange { what: "a unit to face that is the unit itself" }.into());
            }
            Facing::Unit(unit) if self.pose(unit).is_none() => return Err(ClientError::NotInView(unit)),
            _ => self.heading_to_faced_unit(own, facing),
        };
        self.command(role, |own, _| {
            own.keep_facing(Some(facing), heading);
            Ok(())
        })
    }

    /// Undoes [`keep_facing`](Self::keep_facing).
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn stop_facing(&mut self, role: Role) -> Result<(), ClientError> {
        self.command(role, |own, _| {
            own.keep_facing(None, None);
            Ok(())
        })
    }

    fn heading_to_faced_unit(&self, own: &Own, facing: Facing) -> Option<Heading> {
        let Facing::Unit(unit) = facing else { return None };
        Heading::of(self.pose(unit)?.position - own.position(self.now))
    }

    fn aim_at_units(&mut self) {
        for role in 0..self.own.len() {
            let Some(own) = &self.own[role] else { continue };
            let facing = own.kept_facing();
            let heading = facing.and_then(|facing| self.heading_to_faced_unit(own, facing));
            self.own[role].iter_mut().for_each(|own| own.keep_facing(facing, heading));
        }
    }

    /// Sends observers a number of the game's own, as `pass_through_param`, as soon as the unit may move. Each
    /// call is a request, and counts against the server's limit on those.
    ///
    /// # Errors
    /// If the client has no such unit.
    pub fn pass_through(&mut self, role: Role, value: i32) -> Result<(), ClientError> {
        self.command(role, |own, _| {
            own.extras.pass_through = Some(value);
            Ok(())
        })
    }

    /// What one of its units may do, as the server last said.
    pub fn status(&self, role: Role) -> Option<&Status> {
        self.own[role as usize].as_ref().map(|own| &own.status)
    }

    /// Where one of its units is bound, if it is on a route.
    pub fn goal(&self, role: Role) -> Option<Point> {
        self.own[role as usize].as_ref()?.goal()
    }

    /// Where one of its units is at an instant of the client's clock, by its own prediction and without smoothing.
    pub fn predicted_position(&self, role: Role, at: Instant) -> Option<Point> {
        self.own[role as usize].as_ref().filter(|own| own.is_placed()).map(|own| own.position(at))
    }

    /// One of its units, as it is to be drawn.
    pub fn own_pose(&self, role: Role) -> Option<Pose> {
        self.pose(self.own[role as usize].as_ref()?.unit)
    }

    /// Any unit that it controls or sees, as it is to be drawn.
    pub fn pose(&self, unit: UnitId) -> Option<Pose> {
        self.pose_in_slot(unit.slot).filter(|pose| pose.unit == unit)
    }

    /// Every unit that it controls or sees, as it is to be drawn.
    ///
    /// Each comes once, and is smooth at any frame rate: corrections and surprises are blended in.
    ///
    /// ```
    /// # use move_client::{move_core::*, *};
    /// # let mut scene = move_scene::Scene::new(OpenGround, Rules::default());
    /// # let runner = move_scene::Unit::at([0, 0, 0]).with_speed(600);
    /// # let (player, hero) = (scene.connect()?, scene.spawn(runner)?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// # let mut client = Client::new(OpenGround, Settings::default());
    /// # scene.spawn(move_scene::Unit::at([500, 0, 0]).with_tag(7))?;
    /// # scene.publish().for_each(|(_, update)| client.handle_update(&update.to_update()));
    /// // The server has told of the hero, and of a wolf with the tag 7.
    /// let drawn: Vec<_> = client.poses().map(|pose| (pose.tag, pose.position.round())).collect();
    /// assert_eq!(drawn, [(0, [0, 0, 0]), (7, [500, 0, 0])]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        let unseen =
            self.own.iter().flatten().map(|own| own.unit.slot).filter(|&slot| self.others.labels(slot).is_none());
        self.others.slots().chain(unseen).filter_map(|slot| self.pose_in_slot(slot))
    }

    /// What [`poses`](Self::poses) gives, in order of slot, for platforms on which wide integers are slow. Other units
    /// are worked out in floats, to within one unit.
    #[doc(hidden)]
    pub fn sketch_poses(&mut self, poses: &mut Vec<SketchedPose>) {
        poses.clear();
        self.others.sketch(&Clocks::new(self.now, frame(self.now, &self.clock, &self.settings).shown), poses);
        for (&role, own) in Role::ALL.iter().zip(&self.own) {
            let Some(pose) = own.as_ref().and_then(|own| self.unseated_pose(own.unit.slot)) else { continue };
            match poses.binary_search_by_key(&pose.unit.slot, |seen| seen.unit.slot) {
                Ok(index) => poses[index] = SketchedPose::of_own(pose, role),
                Err(index) => poses.insert(index, SketchedPose::of_own(pose, role)),
            }
        }
        place_sketches(poses);
    }

    /// A unit as every observer sees it. For one of the client's own, that is the server's idea of where it is.
    pub fn observed_pose(&self, unit: UnitId) -> Option<Pose> {
        let frame = frame(self.now, &self.clock, &self.settings);
        placed(unit.slot, |slot| self.others.pose(slot, frame)).filter(|pose| pose.unit == unit)
    }

    fn pose_in_slot(&self, slot: u32) -> Option<Pose> {
        placed(slot, |slot| self.unseated_pose(slot))
    }

    fn unseated_pose(&self, slot: u32) -> Option<Pose> {
        let Some(own) = self.own.iter().flatten().find(|own| own.unit.slot == slot && own.is_placed()) else {
            return self.others.pose(slot, frame(self.now, &self.clock, &self.settings));
        };
        let (tag, seen) = self.others.labels(slot).map(|(_, tag, look)| (tag, look)).unwrap_or_default();
        let mut pose = own.pose(self.now);
        (pose.tag, pose.look.mount, pose.look.carrier) = (tag, seen.mount, seen.carrier);
        (pose.look.wandering, pose.look.pass_through) = (seen.wandering, seen.pass_through);
        Some(pose)
    }

    /// The ground.
    pub fn terrain(&self) -> &T {
        &self.terrain
    }

    /// Takes another scene's map, and returns the last one. Call it after the welcome to that scene, before its first update.
    pub fn replace_terrain(&mut self, terrain: T) -> T {
        self.ground = Ground::default();
        self.edit_terrain(|old| std::mem::replace(old, terrain))
    }

    /// Changes the ground in a way that the server does not tell of. Units that are under way plan again.
    pub fn edit_terrain<R>(&mut self, edit: impl FnOnce(&mut T) -> R) -> R {
        let result = edit(&mut self.terrain);
        self.ground.note_edit();
        self.each_own(|own, env| {
            own.needs_plan = true;
            own.advance(env);
        });
        result
    }
}

fn frame<'a>(now: Instant, clock: &ServerClock, settings: &'a Settings) -> Frame<'a> {
    Frame { now, shown: clock.at(now).unwrap_or(now) - settings.delay_others, settings }
}
