//! One scenario whose hashes must be the same on every platform. `cargo xtask determinism` runs it on three.
//!
//! It is a minute of play in every mode on a hilly map, with two predicting clients on late links, a save in the
//! middle, fixed-point actions under the curves that need `libm`, and questions about a navigation mesh.

mod mesh;

mod ranges;

use std::collections::VecDeque;
use std::time::Duration;

use action_system::{Curve, Position, Runner, bezier_by, catmull_rom_by, jump_by, millis, property, sequence, shake};
use move_client::{Client, Settings};
use move_core::{
    Attributes, Charge, Easing, Event, Fixed, Flee, Follow, Grants, Heading, Hold, Jump, Modifier, Move, Panic, Patrol,
    Point, Request, Role, Rules, Special, State, UnitId, Wander,
};
use move_nav::{Cell, Grid, HeightMap, Heights, Surface};
use move_scene::{ClientId, Command, Digest, Scene, Unit};

const SIDE: u32 = 32;
const UNITS: u32 = 12;
const TICK: Duration = Duration::from_micros(33_333);
const TICKS: u32 = 1800;
/// How many ticks a request is on its way.
const DELAY: u32 = 3;

/// The hash of every state and event. Node calls this in the WebAssembly build.
#[allow(unsafe_code, reason = "an export needs a plain name")]
#[unsafe(no_mangle)]
pub extern "C" fn scenario_hash() -> u64 {
    play(TICKS).states.value()
}

/// The hash of the bytes of the save in the middle, and of every drawn pose. It is apart, as a save's layout may grow,
/// and a unit may come into view a tick sooner, while results stay.
#[allow(unsafe_code, reason = "an export needs a plain name")]
#[unsafe(no_mangle)]
pub extern "C" fn outputs_hash() -> u64 {
    play(TICKS).outputs.value()
}

/// Scatters a number, the same way everywhere.
fn scatter(number: u32, bound: u32) -> u32 {
    let mut digest = Digest::default();
    [number, bound].into_iter().for_each(|number| digest.add(number.into()));
    (digest.value() >> 32) as u32 % bound
}

fn grid() -> Grid {
    let surface = |Cell { column, row }| match (column, row) {
        (20..26, 4..12) => Surface::Water,
        _ if column % 4 == 2 && scatter(row * SIDE + column, 3) == 0 => Surface::Wall,
        _ => Surface::Ground,
    };
    let hills = HeightMap::new(9, 9, (0..81).map(|sample| scatter(sample, 400) as i32).collect::<Vec<_>>());
    Grid::from_fn(SIDE, SIDE, surface).expect("that is a size").with_heights(Heights::Map(hills.expect("so is that")))
}

/// In a column that has no walls.
fn spot(grid: &Grid, number: u32) -> Point {
    grid.centre(Cell::new(scatter(number, SIDE / 4) * 4, scatter(number, SIDE)))
}

fn command(grid: &Grid, turn: u32) -> Command {
    let [here, there] = [turn, turn + 1000].map(|number| spot(grid, number));
    let span = Duration::from_micros(200_000 + u64::from(scatter(turn, 900_000)));
    match scatter(turn, 19) {
        0 | 1 => Move::route_to(here).brake().into(),
        2 => Move::route_to(here).with_gait(State::Sprint).into(),
        3 => Jump::new(here, span, 150).into(),
        4 => Special::knockback(here, 700, span).ease(Easing::Out).into(),
        5 => Special::dash(500, span).ease(Easing::InOut).into(),
        6 => Wander::new(here, 600, turn.into()).into(),
        7 => Patrol::around([here, there]).into(),
        8 => Follow::behind(UnitId::new(0), 150).into(),
        9 => Follow::chase(UnitId::new(1), 80).with_leash(here, 2500).into(),
        10 => Command::Hold(Hold::Root, Some(span)),
        11 => Follow::attack(UnitId::new(0), 20).into(),
        12 => Follow::keep_range(UnitId::new(1), 300, 600).into(),
        13 => Flee::from(UnitId::new(0), 900).into(),
        14 => Panic::fear(here, 2 * span).with_seed(turn.into()).into(),
        15 => Panic::confusion(400, 2 * span).into(),
        16 => Charge::at(UnitId::new(1), 30, span).into(),
        _ => {
            let modifier = Modifier::percent(scatter(turn, 140) as i32 - 70);
            Command::AddModifier { key: 1, modifier, lasting: Some(3 * span) }
        }
    }
}

struct Player {
    id: ClientId,
    client: Client<Grid>,
    /// Each with the tick at which it arrives.
    link: VecDeque<(u32, Request)>,
}

impl Player {
    /// What the game refuses is part of the run too, so errors are not looked at.
    fn play(&mut self, tick: u32, scene: &mut Scene<Grid>) {
        let turn = tick + 7 * self.id.slot;
        let _ = match (turn % 40, scatter(turn, 5)) {
            (0, 0) => self.client.jump(Role::Hero),
            (0, 1 | 2) => self.client.steer(Role::Hero, Some(Heading(scatter(turn, 1 << 16) as u16))),
            (0, _) => self.client.travel(Role::Hero, spot(scene.terrain(), turn)),
            _ => Ok(()),
        };
        self.link.extend(std::iter::from_fn(|| self.client.poll_request()).map(|request| (tick + DELAY, request)));
        if turn % 500 == 250 {
            self.link.push_back((tick + DELAY, Request::stop(spot(scene.terrain(), turn).round())));
        }
        while let Some((_, request)) = self.link.pop_front_if(|&mut (arrives, _)| arrives <= tick) {
            let _ = scene.handle_request(self.id, &request);
        }
    }
}

struct Outcome {
    states: Digest,
    outputs: Digest,
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests check what the scenario reaches"))]
    events: Vec<Event>,
}

fn play(ticks: u32) -> Outcome {
    let mut scene = Scene::new(grid(), Rules::default());
    let mut digest = Digest::default();
    let mut outputs = Digest::default();
    let mut events = Vec::new();
    for number in 0..UNITS {
        let attributes = Attributes::from_speed(450 + 31 * number as i32).with_ramps(700 * (number % 3), 1100);
        let unit = Unit::at(spot(scene.terrain(), number)).with_attributes(attributes).with_grants(Grants::athlete());
        scene.spawn(unit.with_radius(20 + 3 * number)).expect("there is room");
    }
    let mut players = [0, 1].map(|slot| {
        let id = scene.connect().expect("there is room");
        scene.give_control(id, Role::Hero, UnitId::new(slot)).expect("both are there");
        Player { id, client: Client::new(grid(), Settings::default()), link: VecDeque::new() }
    });
    for tick in 0..ticks {
        players.iter_mut().for_each(|player| player.play(tick, &mut scene));
        if tick % 6 == 0 {
            let _ = scene.command(UnitId::new(scatter(tick, UNITS)), command(scene.terrain(), tick));
        }
        ranges::play(&mut scene, tick, &mut digest);
        scene.advance(TICK);
        digest.add_scene(&scene);
        events.extend(scene.drain_events());
        if tick == TICKS / 2 {
            let save = scene.save().expect("a grid can be written");
            save.iter().for_each(|&byte| outputs.add(byte.into()));
            scene = Scene::restore(&save).expect("it was just saved");
        }
        players.iter_mut().for_each(|player| player.client.advance_to(scene.now()));
        scene.publish().for_each(|(id, view)| players[id.slot as usize].client.handle_update(&view.to_update()));
        for pose in players.iter().flat_map(|player| player.client.poses()) {
            [pose.position.x, pose.position.y, pose.position.z].iter().for_each(|at| outputs.add(at.to_bits()));
            outputs.add(pose.facing.0.into());
        }
    }
    events.iter().for_each(|event| digest.add_event(event));
    add_actions(&mut digest);
    mesh::add_mesh(&mut digest, scatter);
    Outcome { states: digest, outputs, events }
}

struct Sprite([Fixed; 2]);
property!(Position: [Fixed; 2] = Sprite.0);

fn add_actions(digest: &mut Digest) {
    use Curve::*;
    let point = |x: i32, y: i32| [x, y].map(Fixed::from);
    let legs = sequence([
        bezier_by(millis(170), point(5_000, 90_000), point(-40_000, 7), point(1_000_000, 0)),
        jump_by(millis(110), point(300, 0), 70.0, 2),
        catmull_rom_by(millis(230), &[point(0, 0), point(30_000, 3), point(0, 10)]),
        shake(Position, millis(90), point(9, 9), 7, 1),
    ]);
    let curves =
        [SineInOut, ExpoOut, CircIn, BackIn, BounceOut, ElasticOut(0.3), In(2.5), CssBezier([0.3, -1., 0.2, 2.])];
    let (mut runner, mut sprites) = (Runner::new(), [Sprite(point(0, 0))]);
    runner.run(0, sequence(curves.map(|curve| legs.clone().ease(curve))).speed(0.9)).expect("it is sound");
    for _ in 0..200 {
        runner.advance(TICK, &mut sprites).expect("it is small");
        sprites[0].0.iter().for_each(|at| digest.add(at.to_bits()));
    }
}

#[cfg(test)]
mod tests {
    use move_core::{EventKind, Mode};

    use super::*;

    #[test]
    fn the_hash_is_the_pinned_one() {
        assert_eq!(format!("{:016x}", scenario_hash()), include_str!("../pinned.txt").trim());
        assert_ne!(play(TICKS - 1).states.value(), scenario_hash());
    }

    #[test]
    fn the_outputs_are_the_pinned_ones() {
        assert_eq!(format!("{:016x}", outputs_hash()), include_str!("../pinned-outputs.txt").trim());
    }

    #[test]
    fn routes_on_the_mesh_take_links() {
        assert!(mesh::add_mesh(&mut Digest::default(), scatter) > 50);
    }

    #[test]
    fn the_scenario_uses_every_mode() {
        let kinds: Vec<_> = play(TICKS).events.into_iter().map(|event| event.kind).collect();
        for mode in [Mode::Normal, Mode::Jump, Mode::Special, Mode::Wander] {
            assert!(
                kinds.iter().any(|kind| matches!(kind, EventKind::Arrived { mode: it, .. } if *it == mode)),
                "{mode:?}"
            );
        }
        assert!(kinds.contains(&EventKind::CaughtUp) && kinds.contains(&EventKind::Escaped));
        assert!(kinds.iter().filter(|kind| matches!(kind, EventKind::LeftZone { .. })).count() > 100);
        assert!(kinds.iter().filter(|kind| matches!(kind, EventKind::LeftRange { .. })).count() > 30);
        assert!(kinds.iter().any(|kind| matches!(kind, EventKind::PulledBack(_))));
    }
}
