//! What both sides share: the map, the units, the zones, and what the players do.

use std::time::Duration;

use move_core::{Attributes, Heading, Modifier, Passage, Point, Request, Role, Rules, Terrain, UnitId};
use move_nav::{Cell, Grid, Surface};
use move_scene::{ClientId, Scene, Unit};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

pub(crate) const TICK: Duration = Duration::from_millis(50);
pub(crate) const PLAYERS: usize = 500;
pub(crate) const MONSTERS: usize = 2000;
const ZONES: usize = 1000;
/// In cells of 100 units.
const SIDE: u32 = 512;

pub(crate) const PLAYER_GROUP: u32 = 1;
/// From centre to centre.
pub(crate) const AGGRO: u32 = 1500;
pub(crate) const MELEE: u32 = 200;
pub(crate) const GAP: u32 = 150;

/// A circle if it has no corners.
pub(crate) struct Patch {
    pub(crate) centre: Point,
    /// It holds every corner.
    pub(crate) radius: u32,
    pub(crate) corners: Vec<Point>,
    pub(crate) modifier: Option<Modifier>,
}

pub(crate) struct Field {
    /// The players have the first slots, and the monsters the rest.
    pub(crate) scene: Scene<Grid>,
    pub(crate) patches: Vec<Patch>,
    clients: Vec<ClientId>,
}

pub(crate) fn monsters() -> impl Iterator<Item = UnitId> {
    (PLAYERS..PLAYERS + MONSTERS).map(|slot| UnitId::new(slot as u32))
}

impl Patch {
    /// Circles, boxes and concave polygons in turn. A quarter are mud.
    fn new(number: usize, centre: Point, radius: u32) -> Self {
        let corner = |eighth: u16, reach: u32| centre + Heading(eighth * 8192).step(reach.into());
        let corners = match number % 3 {
            0 => Vec::new(),
            1 => [1, 3, 5, 7].map(|eighth| corner(eighth, radius)).to_vec(),
            _ => (0..8).map(|eighth| corner(eighth, radius >> (eighth % 2))).collect(),
        };
        Self { centre, radius, corners, modifier: number.is_multiple_of(4).then(|| Modifier::percent(-30)) }
    }
}

impl Field {
    pub(crate) fn new() -> Self {
        let mut random = Pcg32::seed_from_u64(1);
        let mut below = |bound: u32| random.next_u32() % bound;
        let is_pillar = |cell: Cell| cell.column % 16 >= 14 && cell.row % 16 >= 14;
        let grid = Grid::from_fn(SIDE, SIDE, |cell| if is_pillar(cell) { Surface::Wall } else { Surface::Ground });
        let mut scene = Scene::new(grid.unwrap(), Rules::default());
        let mut spawn = |cell: Cell, speed: i32, groups: u32| {
            let at = scene.terrain().centre(if is_pillar(cell) { Cell::new(cell.column - 2, cell.row) } else { cell });
            let attributes = Attributes::from_speed(speed).with_ramps(3000, 3000);
            scene.spawn(Unit::at(at).with_attributes(attributes).with_groups(groups)).unwrap()
        };
        let homes: Vec<_> = (0..PLAYERS).map(|_| Cell::new(8 + below(SIDE - 16), 8 + below(SIDE - 16))).collect();
        let heroes: Vec<_> = homes.iter().map(|&home| spawn(home, 500, PLAYER_GROUP)).collect();
        for home in homes.iter().cycle().take(MONSTERS) {
            spawn(Cell::new(home.column - 8 + below(16), home.row - 8 + below(16)), 600, 0);
        }
        let mut clients = Vec::new();
        for hero in heroes {
            let client = scene.connect().unwrap();
            scene.give_control(client, Role::Hero, hero).unwrap();
            clients.push(client);
        }
        let patches = (0..ZONES).map(|number| {
            let centre = scene.terrain().centre(Cell::new(below(SIDE), below(SIDE)));
            Patch::new(number, centre, 150 + below(450))
        });
        Self { patches: patches.collect(), scene, clients }
    }

    /// Half the players steer, and turn a little four times a second. The others click somewhere every second and a half.
    pub(crate) fn move_players(&self, scene: &mut Scene<Grid>, tick: u32) {
        for (&client, slot) in self.clients.iter().zip(0..) {
            let (period, reach, turn_max) = if slot % 2 == 0 { (5, 500, 1 << 14) } else { (30, 900, 1 << 16) };
            if !(tick + slot / 2).is_multiple_of(period) {
                continue;
            }
            let mut random = Pcg32::seed_from_u64(u64::from(tick) << 32 | u64::from(slot));
            let hero = scene.unit(UnitId::new(slot)).unwrap();
            let from = hero.position().round_on(scene.terrain(), Passage::Land);
            let first = u32::from(hero.facing().0) + (1 << 16) - turn_max / 2 + random.next_u32() % turn_max;
            let mut goals = (0..8).map(|eighth| Heading((first + eighth * 8192) as u16).step(reach.into()));
            let goal = goals.find_map(|step| {
                let goal = (Point::from(from) + step).round();
                scene.terrain().is_clear(from.into(), goal.into(), Passage::Land).then_some(goal)
            });
            if let Some(goal) = goal {
                scene.handle_request(client, &Request::run(from, &[goal])).unwrap();
            }
        }
    }
}
