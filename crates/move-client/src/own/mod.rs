//! One of the client's own units: what the player wants, and what the server has said.

mod drive;
mod jump;
mod stick;

use std::collections::VecDeque;
use std::time::Duration;

use move_core::{
    Attitude, Attributes, Cause, Context, Correction, Course, Event, Fixed, Gait, GaitParts, Heading, Hold, Instant,
    Look, Modifier, MoveError, Mover, Passage, Point, Refusal, RefusalCode, Role, Sighting, SpeedTable, State, Status,
    Terms, Terrain, UnitId,
};

use crate::others::Told;
use crate::outbox::Outbox;
use crate::pose::{Blend, rounded_facing};
use crate::{ClientError, ClientEvent, Pose, Settings};

/// A route that the server keeps finding blocked is given up, as the two terrains must differ.
const BLOCKED_MAX: u8 = 3;
/// Clicks, and turns on the spot, are each sent at most this often. A mouse gives one a frame, which a server takes for a flood.
const INPUT_EVERY: Duration = Duration::from_millis(40);

pub(crate) struct Env<'a> {
    pub(crate) terrain: &'a dyn Terrain,
    pub(crate) settings: &'a Settings,
    pub(crate) now: Instant,
    pub(crate) out: &'a mut Outbox,
}

/// What the player wants. It outlasts corrections, holds and jumps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Intent {
    /// Nothing, so the host may lead the unit.
    Idle,
    Stop,
    Travel([i32; 3]),
    Steer(Heading),
}

/// What goes with the next request.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Extras {
    acknowledge: bool,
    facing: Option<Heading>,
    pub(crate) pass_through: Option<i32>,
}

/// The last path that was sent, which is also the one that the prediction walks.
#[derive(Debug, Clone, Copy, Default)]
struct Sent {
    at: Instant,
    /// How many of its points are the route's own. One more may end it at a shore.
    route_points: usize,
    /// The next piece is due when no more than this is left to walk.
    renew_within: Option<Fixed>,
    heading: Option<(Heading, Instant)>,
    near_block: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Own {
    role: Role,
    pub(crate) unit: UnitId,
    pub(crate) status: Status,
    /// `None` until the first correction has placed the unit.
    revision: Option<u32>,
    is_suspended: bool,
    /// The prediction. It runs on the client's clock.
    mover: Mover,
    events: Vec<Event>,
    /// A movement that the server imposed, with how far its clock was ahead on arrival. It plays from then, so it
    /// never ends before the server's does.
    imposed: Option<(Told, i64)>,
    /// Whether a request has moved the unit since the last new revision.
    has_moved: bool,
    intent: Intent,
    /// A click that came before `clicks_from`.
    next_goal: Option<Point>,
    clicks_from: Instant,
    turns_from: Instant,
    pub(crate) wish: Gait,
    pub(crate) extras: Extras,
    /// The points that are left of the route, or of the stick's path.
    route: VecDeque<[i32; 3]>,
    pub(crate) needs_plan: bool,
    needs_resend: bool,
    may_route_be_wet: bool,
    sent: Sent,
    resume_speed: Option<u32>,
    times_blocked: u8,
    blend: Blend,
}

impl Own {
    /// Keeps what the player was doing, if this is the unit from before a reconnection.
    pub(crate) fn spawn(role: Role, unit: UnitId, before: Option<Self>, env: &Env<'_>) -> Option<Self> {
        if let Some(before) = before.filter(|before| before.is_suspended || before.unit == unit) {
            return Some(Self { unit, is_suspended: true, ..before });
        }
        // Speeds come whole from the server, as rows that add to E. Without a row, -1 keeps the previous target.
        let mut attributes = Attributes::default();
        (attributes.base.e, attributes.allow_zero_speed) = (-1, true);
        Some(Self {
            role,
            unit,
            status: Status::default(),
            revision: None,
            is_suspended: true,
            mover: Mover::new(unit, env.now, Point::ZERO, attributes).ok()?,
            events: Vec::new(),
            imposed: None,
            has_moved: false,
            intent: Intent::Idle,
            next_goal: None,
            clicks_from: Instant::MIN,
            turns_from: Instant::MIN,
            wish: Gait::default(),
            extras: Extras::default(),
            route: VecDeque::new(),
            needs_plan: false,
            needs_resend: false,
            may_route_be_wet: false,
            sent: Sent::default(),
            resume_speed: None,
            times_blocked: 0,
            blend: Blend::default(),
        })
    }

    pub(crate) fn suspend(&mut self, env: &Env<'_>) {
        self.is_suspended = true;
        self.rest_at(self.position(env.now), env);
    }

    pub(crate) fn is_placed(&self) -> bool {
        self.revision.is_some()
    }

    fn with_mover<R>(&mut self, env: &Env<'_>, command: impl FnOnce(&mut Mover, &mut Context<'_>) -> R) -> R {
        command(&mut self.mover, &mut Context::new(env.terrain, &mut self.events))
    }

    /// Ends any motion. A point out of range, which only a faulty server sends, leaves the unit where it is.
    fn rest_at(&mut self, point: Point, env: &Env<'_>) {
        let facing = self.unblended(env.now).facing;
        self.imposed = None;
        self.with_mover(env, |mover, cx| {
            let _ = mover.teleport(cx, if point.is_in_range() { point } else { mover.position() });
            mover.face(cx, facing);
        });
        self.events.clear();
    }

    fn imposed_at(&self, now: Instant) -> Option<(&Told, Instant)> {
        self.imposed.as_ref().map(|(told, ahead)| (told, Instant::from_micros(now.as_micros().saturating_add(*ahead))))
    }

    pub(crate) fn position(&self, now: Instant) -> Point {
        self.imposed_at(now).map_or_else(|| self.mover.position_at(now), |(told, at)| told.trajectory.position_at(at))
    }

    pub(crate) fn goal(&self) -> Option<Point> {
        if let Intent::Travel(goal) = self.intent { self.next_goal.or(Some(goal.into())) } else { None }
    }

    fn unblended(&self, now: Instant) -> Pose {
        let mut look = Look::default();
        (look.gait, look.near_block, look.hold) = (self.mover.gait(), self.sent.near_block, self.status.hold);
        if let Some((told, at)) = self.imposed_at(now) {
            return told.pose(at, self.unit, 0, look);
        }
        let (mover, facing) = (&self.mover, self.mover.facing_at(now));
        let goes_forwards = mover.state() != State::Stop
            && Heading::of(mover.velocity_at(now)).is_some_and(|way| way.angle_to(facing) < 256);
        let facing = if goes_forwards { rounded_facing(|at| mover.position_at(at), now, facing) } else { facing };
        let flight = mover.may_move().is_err().then_some(move_core::FlightKind::Jump);
        Pose {
            unit: self.unit,
            tag: 0,
            position: mover.position_at(now),
            facing,
            speed: mover.speed_at(now),
            flight,
            look,
        }
    }

    pub(crate) fn pose(&self, now: Instant) -> Pose {
        self.blend.apply(self.unblended(now), now)
    }

    pub(crate) fn take_status(&mut self, status: &Status, env: &Env<'_>) {
        let mut table = SpeedTable::new();
        // The prediction's gait may no longer be listed. Until it takes another, it must not lose its ramps.
        let mut ramps = Modifier::default();
        (ramps.acc, ramps.dec) = (Some(self.mover.pace().acc), Some(self.mover.pace().dec));
        table.add_row(0, ramps).expect("the table is empty");
        for pace in status.gaits.iter().take(SpeedTable::ROWS_PER_ID_MAX - 1) {
            let e = pace.speed.map_or(0, |speed| speed.min(move_core::SPEED_MAX) as i32 + 1);
            let mut row = Modifier::adding(Terms { e, ..Terms::default() }).only(pace.gait);
            (row.acc, row.dec) = (Some(pace.acc), Some(pace.dec));
            table.add_row(0, row).expect("no more rows are taken than fit");
        }
        self.with_mover(env, |mover, cx| mover.set_gait_speeds(cx, &table, 0)).expect("the table has that id");
        if let Some(gait) = status.gait {
            // Only the parts that the host changed replace the player's wish.
            let had = self.mover.gait();
            self.wish = self.wish.with(GaitParts {
                attitude: Some(gait.attitude),
                state: (gait.state != had.state).then_some(gait.state),
                speed_type: (gait.speed_type != had.speed_type).then_some(gait.speed_type),
            });
        }
        if status.hold == Some(Hold::Death) && matches!(self.intent, Intent::Travel(_)) {
            self.intent = Intent::Idle;
        }
        self.status = status.clone();
        (self.extras.acknowledge, self.needs_resend) = (true, true);
    }

    pub(crate) fn take_correction(&mut self, correction: &Correction, sent: Instant, env: &mut Env<'_>) {
        let is_new = self.is_suspended || self.revision != Some(correction.revision);
        if !is_new && self.has_moved {
            return;
        }
        let is_smooth = self.is_placed() && correction.cause != Cause::Teleport;
        self.impose(&correction.movement, sent, is_smooth, env);
        self.with_mover(env, |mover, cx| mover.set_gait(cx, correction.gait, true));
        if is_new {
            let ends_route = matches!(correction.cause, Cause::Teleport | Cause::Led) && self.goal().is_some();
            if ends_route || self.intent == Intent::Stop {
                self.intent = Intent::Idle;
            }
            (self.revision, self.is_suspended, self.has_moved) = (Some(correction.revision), false, false);
            (self.needs_plan, self.resume_speed, self.sent) = (true, None, Sent { at: env.now, ..Sent::default() });
            env.out.tell(ClientEvent::Corrected(self.role, correction.cause));
        }
    }

    /// While the host leads the unit, its sightings tell of speed changes and of more of a long path.
    pub(crate) fn take_sighting(&mut self, sighting: &Sighting, sent: Instant, env: &Env<'_>) {
        let is_led = self.imposed.as_ref().is_some_and(|(told, _)| told.flight.is_none());
        if is_led && matches!(sighting.movement.course, Course::Walk(_)) {
            self.impose(&sighting.movement, sent, true, env);
        }
    }

    fn impose(&mut self, movement: &move_core::Movement, sent: Instant, is_smooth: bool, env: &Env<'_>) {
        let shown = self.pose(env.now);
        self.rest_at(self.position(env.now), env);
        let told = Told::new(movement);
        let flight = told.flight;
        self.imposed = Some((told, sent.as_micros() - env.now.as_micros()));
        if matches!(movement.course, Course::Rest) {
            self.rest_at(movement.from.into(), env);
        }
        let truth = Pose { flight, ..self.unblended(env.now) };
        self.blend = if is_smooth {
            Blend::between(&shown, &truth, env.now, env.settings.blend_own, env.settings)
        } else {
            Blend::default()
        };
    }

    pub(crate) fn refused(&mut self, refusal: Refusal) {
        if refusal.code == RefusalCode::BLOCKED {
            self.times_blocked = self.times_blocked.saturating_add(1);
        }
    }

    pub(crate) fn travel(&mut self, goal: Point, env: &Env<'_>) -> Result<(), ClientError> {
        if !goal.is_in_range() {
            return Err(MoveError::OutOfRange { what: "a coordinate" }.into());
        }
        let goal = goal.on_ground(env.terrain).round_on(env.terrain, self.passage(env));
        let route = self.find_route(goal, env).map_err(MoveError::NoRoute)?;
        if env.now < self.clicks_from && self.goal().is_some() {
            self.next_goal = Some(goal.into());
            return Ok(());
        }
        (self.route, self.next_goal, self.clicks_from) = (route, None, env.now + INPUT_EVERY);
        // A unit that cannot set off yet may be somewhere else by the time that it can.
        (self.needs_plan, self.needs_resend) = (!self.is_free(env.now), true);
        (self.intent, self.times_blocked, self.sent.route_points) = (Intent::Travel(goal), 0, 0);
        Ok(())
    }

    /// Takes up a click that had to wait, unless something else has ended the route since.
    fn take_next_goal(&mut self, env: &mut Env<'_>) {
        let is_travelling = self.goal().is_some();
        if let Some(goal) = self.next_goal.take_if(|_| env.now >= self.clicks_from || !is_travelling)
            && is_travelling
        {
            // The ground may have changed, and then the earlier route stays.
            let _ = self.travel(goal, env);
        }
    }

    pub(crate) fn face(&mut self, facing: Heading, env: &Env<'_>) {
        self.extras.facing = Some(facing);
        if self.is_free(env.now) {
            self.with_mover(env, |mover, cx| mover.face(cx, facing));
        }
    }

    fn is_turn_due(&self, now: Instant) -> bool {
        self.extras.facing.is_some() && now >= self.turns_from
    }

    fn are_extras_due(&self, now: Instant) -> bool {
        self.extras.acknowledge || self.extras.pass_through.is_some() || self.is_turn_due(now)
    }

    pub(crate) fn steer(&mut self, heading: Option<Heading>) {
        match (heading, self.intent) {
            (Some(heading), Intent::Steer(_)) => self.intent = Intent::Steer(heading),
            (Some(heading), _) => (self.intent, self.needs_plan) = (Intent::Steer(heading), true),
            (None, Intent::Steer(_)) => self.intent = Intent::Stop,
            (None, _) => {}
        }
    }

    pub(crate) fn stop(&mut self) {
        self.intent = Intent::Stop;
    }

    fn may_swim(&self) -> bool {
        self.status.gaits.iter().any(|pace| pace.gait.attitude == Attitude::Swim)
    }

    /// A unit that was put in water may wade out.
    fn passage(&self, env: &Env<'_>) -> Passage {
        let at = self.position(env.now);
        let is_wet = || !env.terrain.is_clear(at, at, Passage::Land) && env.terrain.is_water(at.round().into());
        if self.may_swim() || is_wet() { Passage::LandAndWater } else { Passage::Land }
    }

    /// The granted gait that is most like the wish, and suits the ground.
    fn gait_at(&self, at: Point, env: &Env<'_>) -> Gait {
        let on_foot = if env.terrain.is_water(at) { Attitude::Swim } else { Attitude::Stand };
        let wish = self.wish;
        let rides = matches!(wish.attitude, Attitude::Ride | Attitude::Vehicle);
        let likeness = |gait: &Gait| {
            let attitude =
                (rides && gait.attitude == wish.attitude, gait.attitude == on_foot, gait.attitude == Attitude::Stand);
            (attitude, gait.state == wish.state, gait.state == State::Run, gait.speed_type == wish.speed_type)
        };
        let granted = self.status.gaits.iter().map(|pace| pace.gait).max_by_key(likeness);
        // A faulty server may name a gait that stops, which no request with a path can carry.
        Gait::default().with(granted.unwrap_or(wish))
    }
}
