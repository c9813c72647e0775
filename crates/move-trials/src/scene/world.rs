//! The scene that a run starts from, and settings and places in it.

use std::time::Duration;

use move_core::{
    Attitude, Attributes, Classic, Grants, Instant, JumpLimits, Modifier, Role, Rules, SpeedTable, State, Terms,
};
use move_nav::{Cell, Grid, HeightMap, Heights, Surface};
use move_scene::{Scene, Sight, Unit};

use crate::dice::Dice;

const SIDE: u32 = 12;
/// Corners that touch, a door, a corridor, a pond with an island, and a room that is shut.
const MAP: [&[u8; SIDE as usize]; SIDE as usize] = [
    b"........#...",
    b"........#...",
    b"....#.......",
    b".....#..#...",
    b"........####",
    b"..#.........",
    b"......~~~~..",
    b"###.#.~~.~..",
    b"..#.#.~~~~#.",
    b"..#.#..~~...",
    b"###.#.......",
    b"......#.....",
];

/// Ids in the speed table.
pub(crate) const GAITS: u32 = 1;
const IDS: u32 = 4;

pub(crate) fn grid(dice: &mut Dice) -> Grid {
    let grid = Grid::from_fn(SIDE, SIDE, |cell| match MAP[cell.row as usize][cell.column as usize] {
        b'#' => Surface::Wall,
        b'~' => Surface::Water,
        _ => Surface::Ground,
    });
    let heights = match dice.below(6) {
        5 => Heights::Map(HeightMap::new(3, 3, [0, 90, -40, 700, 0, 5, -300, 20, 1000]).unwrap()),
        4 => Heights::Unknown,
        _ => Heights::Level,
    };
    let size = dice.pick(&[100, 100, 100, 100, 100, 1000, 7, 1_000_000_000 / SIDE]);
    grid.unwrap().with_cell_size(size).unwrap().with_heights(heights)
}

/// Two clients with a hero each, one of them with a pet, and a unit of the host's.
pub(crate) fn scene(dice: &mut Dice) -> Scene<Grid> {
    let start = Instant::from_micros(dice.pick(&[0, 0, 0, -1_000_001, 1 << 60, -(1 << 60)]));
    let rules = Some(rules(dice)).filter(|rules| rules.validate().is_ok()).unwrap_or_default();
    let mut scene = Scene::starting_at(start, grid(dice), rules);
    let mut sight = Sight::default();
    sight.radius = dice.pick(&[3000, 500]);
    scene.set_sight(sight).unwrap();
    scene.set_speed_table(table(50)).unwrap();
    let clients = [scene.connect().unwrap(), scene.connect().unwrap()];
    let owners = [Some((clients[0], Role::Hero)), Some((clients[1], Role::Hero)), Some((clients[0], Role::Pet)), None];
    for (owner, (column, row)) in owners.into_iter().zip([(3, 3), (5, 6), (1, 1), (9, 2)]) {
        let rate = dice.pick(&[0, 2000, 300]);
        let unit = Unit::at(scene.terrain().centre(Cell::new(column, row)))
            .with_attributes(Attributes::from_speed(600).with_ramps(rate, rate))
            .with_gait_speeds(GAITS)
            .with_grants(first_grants(dice));
        let unit = scene.spawn(unit).unwrap();
        owner.into_iter().for_each(|(client, role)| scene.give_control(client, role, unit).unwrap());
    }
    scene
}

pub(crate) fn table(sprint_percent: i32) -> SpeedTable {
    let rows = [
        (GAITS, Modifier::percent(-60).only(State::Walk)),
        (GAITS, Modifier::percent(sprint_percent).only(State::Sprint)),
        (GAITS, Modifier::percent(-40).only(Attitude::Swim)),
        (2, Modifier::percent(100).only(Attitude::Ride)),
        (3, Modifier::percent(-50)),
        (IDS, Modifier::locking(200)),
    ];
    let mut table = SpeedTable::new();
    rows.into_iter().for_each(|(id, row)| table.add_row(id, row).unwrap());
    table
}

/// 0 is not in the table.
pub(crate) fn table_id(dice: &mut Dice) -> u32 {
    (dice.below(IDS + 1) + 1) % (IDS + 1)
}

pub(crate) fn cell(dice: &mut Dice) -> Cell {
    Cell::new(dice.below(SIDE), dice.below(SIDE))
}

/// Mostly on the map, and often on or beside an edge.
pub(crate) fn spot(dice: &mut Dice, grid: &Grid) -> [i32; 3] {
    let size = grid.cell_size();
    let mut coordinate = || {
        let edge = (dice.below(SIDE) * size) as i32;
        match dice.below(16) {
            15 => dice.signed(100),
            11..=14 => edge + dice.within(2),
            6..=10 => edge + dice.below(size) as i32,
            _ => edge + size as i32 / 2,
        }
    };
    let (x, z) = (coordinate(), coordinate());
    [x, dice.maybe(8, |dice| dice.signed(300)).unwrap_or(0), z]
}

pub(crate) fn rules(dice: &mut Dice) -> Rules {
    let mut rules =
        Rules::preset(dice.pick(&["default", "default", "strict", "mobile", "classic", "adaptive"])).unwrap();
    if let Some(adaptive) = rules.adaptive.as_mut().filter(|_| dice.any()) {
        let mut span = || dice.pick(&[0, 1, 100, 900, 15_000, 600_000]);
        [adaptive.stall_ms, adaptive.margin_ms, adaptive.sight_ms] = [span(), span(), span()];
        [adaptive.heartbeat_ms, adaptive.echo_ms, adaptive.flag_ms] = [span(), span(), span()];
        adaptive.requires_echo = dice.any();
    }
    for _ in 0..dice.below(3) {
        match dice.below(16) {
            0 => rules.gait_changes_max = 1,
            1 => rules.waiting_max = dice.below(4),
            2 => rules.gait_window = dice.span(),
            3 => rules.catch_up_percent = 100 + dice.amount(901) % 1000,
            4 => rules.credit = dice.span(),
            5 => rules.first_credit = dice.span(),
            6 => rules.slack = dice.amount(200),
            7 => rules.join = dice.span(),
            8 => rules.early = dice.span(),
            9 => rules.shore = dice.amount(200),
            10 => rules.height_tolerance = dice.amount(50),
            11 => rules.drift_ppm = dice.amount(1_000_001),
            12 => rules.observe_only = true,
            13 => rules.classic.get_or_insert_with(Classic::default).ends_only = true,
            14 => rules.classic.get_or_insert_with(Classic::default).hold_speed_changes = Some(dice.span()),
            _ => rules.gait_window = Duration::from_secs(1),
        }
    }
    rules
}

pub(crate) fn jump_limits(dice: &mut Dice) -> JumpLimits {
    let mut limits = JumpLimits::default();
    if dice.one_in(4) {
        (limits.distance, limits.height, limits.duration) = (dice.amount(2000), dice.amount(500), dice.span());
    }
    limits
}

/// A required ramp that came later would mostly be in its grace until the case ends.
fn first_grants(dice: &mut Dice) -> Grants {
    let (mut grants, kind) = (Grants::athlete(), dice.below(8));
    grants.ramp_required = kind == 5;
    if kind >= 6 { Grants::default() } else { grants }
}

pub(crate) fn grants(dice: &mut Dice) -> Grants {
    let mut grants = Grants::default();
    [grants.swim, grants.gallop, grants.sprint] = dice.any();
    [grants.any_attitude, grants.combat_required, grants.ramp_required] = [(); 3].map(|()| dice.one_in(4));
    grants.jump = dice.maybe(2, jump_limits);
    grants.strafe = dice.maybe(2, strafe);
    grants
}

pub(crate) fn strafe(dice: &mut Dice) -> move_core::Strafe {
    let [sideways, backwards] = [(); 2].map(|()| dice.pick(&[50, 75, 100, 30, 1]));
    move_core::Strafe::new(sideways, backwards).expect("those are shares")
}

pub(crate) fn attributes(dice: &mut Dice) -> Attributes {
    let rate = |dice: &mut Dice| dice.maybe(2, |dice| dice.amount(5000)).unwrap_or(0);
    let mut attributes = Attributes::from_speed(dice.amount(2000) as i32).with_ramps(rate(dice), rate(dice));
    attributes.swim = dice.maybe(4, |dice| Terms::speed(dice.signed(600)));
    attributes.allow_zero_speed = dice.any();
    if dice.one_in(8) {
        (attributes.floor, attributes.ceiling) = (dice.amount(500), dice.amount(2000));
    }
    attributes
}

pub(crate) fn modifier(dice: &mut Dice) -> Modifier {
    let mut modifier = match dice.below(8) {
        7 => {
            let [a, b, c, d, e] = [(); 5].map(|()| dice.signed(1000));
            Modifier::adding(Terms { a, b, c, d, e })
        }
        6 => Modifier::locking(dice.amount(2000)),
        _ => Modifier::percent(dice.pick(&[-50, 100, -90, -100, -150, 30])),
    };
    modifier.when = dice.maybe(4, Dice::gait_parts).unwrap_or_default();
    [modifier.acc, modifier.dec] = [(); 2].map(|()| dice.maybe(8, |dice| dice.amount(5000)));
    modifier
}
