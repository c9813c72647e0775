//! What can be done to a scene: hostile requests, and everything that a host may call.

use std::time::Duration;

use move_core::{
    Aim, Charge, Easing, Flee, FlightKind, Follow, Jump, JumpRequest, Leash, Mount, Move, Mover, Panic, Passage,
    Patrol, Point, Request, Role, Special, SpecialsDuring, State, Terrain, UnitId, Verdict, Wander,
};
use move_nav::{Cell, Grid, Surface};
use move_scene::{ClientId, Command, Scene, SceneError, Unit};

use super::ranges::Edit;
use super::world::{self, spot};
use crate::dice::Dice;

const UNITS_MAX: usize = 6;
const CLIENTS_MAX: u32 = 3;

#[derive(Debug, Clone)]
pub(crate) enum Input {
    Request(ClientId, Box<Request>),
    Command(UnitId, Command),
    Spawn(Unit),
    Despawn(UnitId),
    /// Out of the scene, through a save, and in again under a new id.
    Transfer(UnitId),
    Range(Edit),
    Connect,
    Disconnect(ClientId),
    Reconnect(ClientId),
    Forgive(Duration),
    GiveControl(ClientId, Role, UnitId),
    TakeControl(UnitId),
    Board {
        passenger: UnitId,
        carrier: UnitId,
    },
    SetSprint {
        percent: i32,
    },
    SetSurface(Cell, Surface),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Done,
    Judged(Verdict),
    Added(UnitId),
}

impl Input {
    pub(crate) fn apply(&self, scene: &mut Scene<Grid>) -> Result<Outcome, SceneError> {
        match *self {
            Self::Request(client, ref request) => return scene.handle_request(client, request).map(Outcome::Judged),
            Self::Command(unit, ref command) => scene.command(unit, command.clone())?,
            Self::Spawn(unit) => return scene.spawn(unit).map(Outcome::Added),
            Self::Despawn(unit) => scene.despawn(unit)?,
            Self::Transfer(unit) => {
                let mover = Mover::restore(&scene.extract(unit)?.save()).expect("a real save opens");
                return scene.adopt(mover, 0).map(Outcome::Added);
            }
            Self::Range(ref edit) => edit.apply(scene)?,
            Self::Connect => drop(scene.connect()?),
            Self::Disconnect(client) => scene.disconnect(client)?,
            Self::Reconnect(client) => scene.reconnect(client)?,
            Self::Forgive(pause) => scene.forgive(pause),
            Self::GiveControl(client, role, unit) => scene.give_control(client, role, unit)?,
            Self::TakeControl(unit) => scene.take_control(unit)?,
            Self::Board { passenger, carrier } => scene.board(passenger, carrier)?,
            Self::SetSprint { percent } => scene.set_speed_table(world::table(percent))?,
            Self::SetSurface(cell, surface) => drop(scene.edit_terrain(|grid| grid.set_surface(cell, surface))),
        }
        Ok(Outcome::Done)
    }

    /// One of the host's calls.
    pub(crate) fn from_host(dice: &mut Dice, scene: &Scene<Grid>) -> Self {
        let (unit, grid) = (unit(dice, scene), scene.terrain());
        match dice.below(48) {
            47 if scene.unit_count() < UNITS_MAX => {
                let unit = Unit::at(spot(dice, grid)).with_attributes(world::attributes(dice));
                Self::Spawn(unit.with_gait_speeds(world::table_id(dice)).with_grants(world::grants(dice)))
            }
            46 => Self::Despawn(unit),
            45 => Self::Transfer(unit),
            44 if scene.clients().count() < CLIENTS_MAX as usize => Self::Connect,
            43 => Self::Disconnect(client(dice, scene)),
            42 if dice.one_in(3) => Self::Forgive(dice.span()),
            42 => Self::Reconnect(client(dice, scene)),
            40..=41 => Self::GiveControl(client(dice, scene), role(dice), unit),
            39 => Self::TakeControl(unit),
            37..=38 => {
                let mounted = scene.units().find(|unit| unit.current_mount().is_some()).map(|unit| unit.id());
                Self::Board { passenger: unit, carrier: mounted.unwrap_or_else(|| self::unit(dice, scene)) }
            }
            36 => Self::SetSprint { percent: dice.signed(150) },
            32..=35 => {
                let ahead = scene.unit(unit).map(|unit| unit.position_at(scene.now() + dice.span()));
                let cell = ahead.and_then(|at| grid.cell_at(at)).filter(|_| dice.any());
                let surface = dice.pick(&[Surface::Wall, Surface::Ground, Surface::Water]);
                Self::SetSurface(cell.unwrap_or_else(|| world::cell(dice)), surface)
            }
            _ => Self::Command(unit, command(dice, scene)),
        }
    }
}

/// Now and then, one that is gone or never was.
fn unit(dice: &mut Dice, scene: &Scene<Grid>) -> UnitId {
    let place = dice.pick(&[0, 0, 0, 0, 1, 1, 2, 3, 3, 4, 5, 6]);
    let found = scene.units().nth(place % scene.unit_count().max(1)).filter(|_| place < UNITS_MAX);
    found.map_or_else(|| UnitId { slot: dice.below(8), generation: dice.below(2) }, |unit| unit.id())
}

/// Likewise.
pub(crate) fn client(dice: &mut Dice, scene: &Scene<Grid>) -> ClientId {
    let found = scene.clients().nth(dice.pick(&[0, 0, 0, 0, 0, 1, 1, 2]));
    found.unwrap_or_else(|| ClientId { slot: dice.below(CLIENTS_MAX + 1), generation: dice.below(2) })
}

pub(crate) fn role(dice: &mut Dice) -> Role {
    dice.maybe(6, |dice| dice.pick(Role::ALL)).unwrap_or_default()
}

pub(crate) fn command(dice: &mut Dice, scene: &Scene<Grid>) -> Command {
    let point = |dice: &mut Dice| Point::from(spot(dice, scene.terrain()));
    let lasting = |dice: &mut Dice| Some(dice.span()).filter(|_| !dice.one_in(4));
    match dice.below(42) {
        36..=41 => fight_command(dice, scene),
        0..=3 => {
            let mut order = Move::along(dice.list(3, point)).with_gait(dice.gait_parts());
            [order.accelerate, order.brake, order.find_route, order.follow_ground] = dice.any();
            order.check_terrain = !dice.one_in(16);
            order.resume_speed = dice.maybe(8, |dice| dice.amount(1000));
            order.into()
        }
        4..=5 => Move::route_to(point(dice)).into(),
        6..=10 => {
            Command::AddModifier { key: dice.below(3).into(), modifier: world::modifier(dice), lasting: lasting(dice) }
        }
        11 => Command::AddEffect { key: dice.below(3).into(), id: world::table_id(dice), lasting: lasting(dice) },
        12 => Command::RemoveEffect(dice.below(3).into()),
        13 => Command::Stop,
        14 => Jump::new(point(dice), dice.span(), dice.signed(200)).into(),
        15..=17 => {
            let (at, distance) = (point(dice), dice.amount(800));
            let aim = dice.pick(&[
                Aim::To(at),
                Aim::AwayFrom { source: at, distance },
                Aim::Near { target: at, gap: distance },
                Aim::Ahead(distance),
            ]);
            let mut special = Special::new(dice.pick(FlightKind::ALL), aim, dice.span()).ease(dice.pick(Easing::ALL));
            special.height = dice.signed(100);
            special.into()
        }
        18 => Command::Teleport(point(dice)),
        19 => match dice.below(7) {
            0..=2 => Command::Face(dice.heading()),
            3 => move_core::Facing::Heading(dice.heading()).into(),
            4 => move_core::Facing::Unit(unit(dice, scene)).into(),
            5 => Command::StopFacing,
            _ => Command::ClearCredit,
        },
        20 => {
            let mut wander = Wander::new(point(dice), dice.amount(600), dice.any::<u8>().into());
            (wander.pause_min, wander.pause_max, wander.resume_after) = (dice.span(), dice.span(), lasting(dice));
            wander.into()
        }
        21 => {
            let mut patrol = Patrol::around(dice.list(4, point));
            (patrol.back_and_forth, patrol.resume_after) = (dice.any(), lasting(dice));
            patrol.pause = dice.maybe(2, Dice::span).unwrap_or_default();
            patrol.into()
        }
        22..=23 => {
            let mut follow = Follow::behind(unit(dice, scene), dice.amount(300));
            (follow.chase, follow.replan_every) = (dice.any(), dice.span());
            follow.leash = dice.maybe(3, |dice| Leash::new(point(dice), dice.amount(1000)));
            [follow.edge_to_edge, follow.spreads, follow.goes_near] = dice.any();
            follow.keep_away = dice.maybe(4, |dice| dice.amount(200));
            follow.into()
        }
        24..=25 => Command::Hold(dice.hold(), Some(dice.span()).filter(|_| !dice.one_in(8))),
        26 => Command::Release(dice.hold()),
        27 => Command::SetGait { parts: dice.gait_parts(), accelerate: dice.any() },
        28 => world::attributes(dice).into(),
        29..=30 => {
            let id = world::table_id(dice);
            let mount = dice.pick(&[Mount::ride(id), Mount::vehicle(id)]);
            mount.with_seats(dice.below(3) as u8).into()
        }
        31 => Command::Dismount,
        32..=33 => world::grants(dice).into(),
        34 => world::rules(dice).into(),
        _ => match dice.below(3) {
            0 => Command::ClearEffects,
            1 => Command::SetGaitSpeeds(world::table_id(dice)),
            _ => Command::SetSpecialsDuring(SpecialsDuring::NONE),
        },
    }
}

fn fight_command(dice: &mut Dice, scene: &Scene<Grid>) -> Command {
    let point = Point::from(spot(dice, scene.terrain()));
    let other = unit(dice, scene);
    match dice.below(8) {
        0 | 1 => Follow::attack(other, dice.amount(200)).into(),
        2 => Charge::at(other, dice.amount(200), dice.span()).into(),
        3 => Flee::from(other, dice.amount(800)).into(),
        4 => Flee::from(point, dice.amount(800)).into(),
        5 => Panic::fear(point, dice.span()).with_seed(dice.any::<u8>().into()).into(),
        6 => Panic::confusion(dice.amount(500), dice.span()).into(),
        _ => Command::SetRadius(dice.amount(100)),
    }
}

/// What a cheater knows: what it has sent, and what it has been told.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cheater {
    last: Request,
    pub(crate) revision: u32,
}

impl Cheater {
    /// A request that is near enough to the truth to get deep, and then bent.
    pub(crate) fn request(&mut self, dice: &mut Dice, scene: &Scene<Grid>, client: ClientId) -> Request {
        let (mut request, grid) = (Request::default(), scene.terrain());
        request.role = role(dice);
        let unit = scene.controlled(client, request.role).and_then(|unit| scene.unit(unit));
        let at = |at| unit.map_or(Point::ZERO, |unit| unit.position_at(at)).round_on(grid, Passage::LandAndWater);
        request.position = match dice.below(16) {
            0..=4 => at(scene.now()),
            5..=8 => at(scene.now() + dice.span().min(Duration::from_secs(9))),
            9 => at(scene.now() - dice.span()),
            10..=11 => self.last.position,
            12..=14 => self.last.jump.map(|jump| jump.to).or(self.last.path.last().copied()).unwrap_or(at(scene.now())),
            _ => spot(dice, grid),
        };
        let from = request.position;
        let near = |dice: &mut Dice, reach| {
            [from[0].saturating_add(dice.within(reach)), from[1], from[2].saturating_add(dice.within(reach))]
        };
        request.position = dice.maybe(4, |dice| near(dice, 12)).unwrap_or(from);
        request.gait.state = Some(dice.pick(&[State::Run, State::Run, State::Sprint, State::Walk, State::Gallop]));
        match dice.below(16) {
            0..=4 => {
                let route = grid.route(from.into(), spot(dice, grid).into(), Passage::LandAndWater).unwrap_or_default();
                request.path.extend(route.into_iter().map(Point::round).take(Request::POINTS_MAX));
            }
            5..=6 => request.path.push(near(dice, 120)),
            7 => request.path.extend(dice.list(3, |dice| spot(dice, grid))),
            8..=9 => request.gait.state = Some(State::Stop),
            10..=11 => (request.gait.state, request.progress) = (None, !dice.one_in(4)),
            12..=13 => {
                let (to, duration, height) = (near(dice, 300), dice.span(), dice.amount(220));
                request.jump = Some(JumpRequest::new(to, duration, height));
            }
            14 => request.near_block = true,
            _ => request.path.extend([near(dice, 60), from].into_iter().cycle().take(Request::POINTS_MAX)),
        }
        request.accelerate = !dice.one_in(4);
        request.revision = match dice.below(8) {
            7 => Some(self.revision.wrapping_add_signed(dice.within(1))),
            0..=2 => Some(self.revision),
            _ => None,
        };
        request.seen =
            dice.maybe(3, |dice| if dice.one_in(8) { scene.now() + dice.span() } else { scene.now() - dice.span() });
        request.is_echo = request.seen.is_some() && dice.one_in(8);
        bend(dice, &mut request);
        self.last = request.clone();
        request
    }
}

pub(crate) fn bend(dice: &mut Dice, request: &mut Request) {
    for _ in 0..dice.below(3) {
        match dice.below(12) {
            0..=1 => request.gait = move_core::GaitParts { state: request.gait.state, ..dice.gait_parts() },
            2 => request.gait = dice.gait_parts(),
            3 => request.acknowledge = true,
            4..=5 => request.brake = true,
            6 => request.resume_speed = Some(dice.amount(1500)),
            7 => request.facing = Some(dice.heading()),
            8 => request.pass_through = Some(dice.signed(2)),
            9 => request.progress = true,
            10 => request.near_block = true,
            _ => request.position[dice.below(3) as usize] = dice.signed(1200),
        }
    }
}
