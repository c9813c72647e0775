//! One of the client's own units: what the player wants, and what the server has said.

mod correction;
mod drive;
mod facing;
mod ground;
mod jump;
mod pace;
mod resume;
mod rounding;
mod slant;
mod stairs;
mod stick;

use std::collections::VecDeque;
use std::time::Duration;

use move_core::{
    Attitude, Attributes, Context, Event, Facing, Fixed, Gait, Heading, Hold, Instant, Link, Look, MoveError, Mover,
    Passage, Point, Refusal, RefusalCode, Role, State, Status, Terrain, UnitId, Wading,
};

use crate::others::Told;
use crate::outbox::Outbox;
use crate::pose::{Blend, rounded_facing};
use crate::{ClientError, Pose, Settings};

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

/// When an update was sent, and how long it was held up.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Delivery {
    pub(crate) sent: Instant,
    /// Zero for ordinary jitter.
    pub(crate) late: Duration,
    /// The length of the frame in which it came.
    pub(crate) slept: Duration,
}

/// What slows the last path besides its gait. The server works out the same from the request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Hindrance {
    /// The share of its speed that the way it faces leaves it.
    percent: u32,
    is_wet: bool,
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
    /// The way that the server was told to face, while that holds.
    facing: Option<Heading>,
}

#[derive(Debug, Clone)]
pub(crate) struct Own {
    role: Role,
    pub(crate) unit: UnitId,
    pub(crate) status: Status,
    /// `None` until the first correction has placed the unit.
    revision: Option<u32>,
    route_epoch: Option<u32>,
    is_suspended: bool,
    /// The next correction is from another map.
    has_left_map: bool,
    /// The last correction was a walk of the host's.
    is_led: bool,
    /// The prediction. It runs on the client's clock.
    mover: Mover,
    events: Vec<Event>,
    /// A movement that the server imposed, with how far its clock was ahead on arrival. It plays from then, or from
    /// when a late one should have come, so it never ends before the server's does.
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
    /// The link at the end of those points, if the route goes on across one.
    link: Option<Link>,
    pub(crate) needs_plan: bool,
    needs_resend: bool,
    /// The ground that was open when it last acted.
    last_passage: Passage,
    wading: Option<Wading>,
    hindrance: Hindrance,
    kept_facing: Option<Facing>,
    /// The heading that that comes to.
    aim: Option<Heading>,
    sent: Sent,
    resume_speed: Option<u32>,
    times_blocked: u8,
    blend: Blend,
}

impl Own {
    /// Keeps what the player was doing, if this is the unit from before a reconnection.
    pub(crate) fn spawn(role: Role, unit: UnitId, before: Option<Self>, env: &Env<'_>) -> Option<Self> {
        if let Some(before) = before.filter(|before| before.is_suspended || before.unit == unit) {
            let has_left_map = before.has_left_map || before.unit != unit;
            return Some(Self { unit, is_suspended: true, has_left_map, ..before });
        }
        // Speeds come whole from the server, as rows that add to E. Without a row, -1 keeps the previous target.
        let mut attributes = Attributes::default();
        (attributes.base.e, attributes.allow_zero_speed) = (-1, true);
        Some(Self {
            role,
            unit,
            status: Status::default(),
            revision: None,
            route_epoch: None,
            is_suspended: true,
            has_left_map: false,
            is_led: false,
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
            link: None,
            needs_plan: false,
            needs_resend: false,
            last_passage: Passage::Land,
            wading: None,
            hindrance: Hindrance { percent: 100, is_wet: false },
            kept_facing: None,
            aim: None,
            sent: Sent::default(),
            resume_speed: None,
            times_blocked: 0,
            blend: Blend::default(),
        })
    }

    pub(crate) fn suspend(&mut self, env: &Env<'_>) {
        self.is_suspended = true;
        let at = if self.imposed.is_some() { self.position(env.now) } else { self.mover.footing_at(env.now) };
        self.rest_at(at, env);
    }

    #[cfg(feature = "session")]
    pub(crate) fn leave_map(&mut self) {
        self.has_left_map = true;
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
        let facing = self.aim.filter(|_| self.may_turn()).unwrap_or(facing);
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
        let way = self.find_route(goal, env).map_err(MoveError::NoRoute)?;
        if env.now < self.clicks_from && self.goal().is_some() {
            self.next_goal = Some(goal.into());
            return Ok(());
        }
        self.route = way.points;
        self.link = way.link;
        self.next_goal = None;
        self.clicks_from = env.now + INPUT_EVERY;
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

    fn is_turn_due(&self, now: Instant) -> bool {
        self.extras.facing.is_some() && now >= self.turns_from
    }

    /// A rooted unit can still turn.
    fn may_turn(&self) -> bool {
        matches!(self.status.hold, None | Some(Hold::Root | Hold::Custom(_)))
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

    fn is_free(&self, now: Instant) -> bool {
        let is_forced =
            self.imposed_at(now).is_some_and(|(told, at)| told.flight.is_some() && at < told.trajectory.end());
        !self.is_suspended && self.status.hold.is_none() && !is_forced && self.mover.may_move().is_ok()
    }

    /// The granted gait that is most like the wish, and suits the ground.
    fn gait_at(&self, at: Point, env: &Env<'_>) -> Gait {
        let on_foot = if self.status.water_only || env.terrain.is_water(at) { Attitude::Swim } else { Attitude::Stand };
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
