//! The same fight, polled each tick. A monster searches only while it has no target.

use move_core::{Point, UnitId};
use move_nav::Grid;
use move_scene::{Command, Scene};

use crate::field::{AGGRO, Field, GAP, MELEE, MONSTERS, PLAYERS, monsters};
use crate::{Game, Score};

const MUD_KEY: u64 = 1;

pub(crate) struct Polled {
    targets: Vec<Option<UnitId>>,
    /// For each zone, by slot.
    members: Vec<Vec<UnitId>>,
    /// By slot: how many zones of mud it is in.
    muds: Vec<u32>,
    positions: Vec<Point>,
    found: Vec<UnitId>,
}

fn surround(corners: &[Point], point: Point) -> bool {
    let [x, _, z] = point.to_f64();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1)).map(|(from, to)| (from.to_f64(), to.to_f64()));
    let crossed = edges.filter(|&([from_x, _, from_z], [to_x, _, to_z])| {
        (from_z > z) != (to_z > z) && x < from_x + (to_x - from_x) * (z - from_z) / (to_z - from_z)
    });
    crossed.count() % 2 == 1
}

impl Polled {
    fn poll_zones(&mut self, field: &Field, scene: &mut Scene<Grid>, score: &mut Score) {
        for (patch, members) in field.patches.iter().zip(&mut self.members) {
            let is_in = |unit: &UnitId| {
                patch.corners.is_empty() || surround(&patch.corners, self.positions[unit.slot as usize])
            };
            self.found.clear();
            self.found.extend(scene.near(patch.centre, patch.radius).filter(is_in));
            for &unit in self.found.iter().filter(|unit| members.binary_search(unit).is_err()) {
                score.zone_entries += 1;
                if let Some(modifier) = patch.modifier {
                    self.muds[unit.slot as usize] += 1;
                    scene.command(unit, Command::AddModifier { key: MUD_KEY, modifier, lasting: None }).unwrap();
                }
            }
            for &unit in
                members.iter().filter(|unit| patch.modifier.is_some() && self.found.binary_search(unit).is_err())
            {
                self.muds[unit.slot as usize] -= 1;
                if self.muds[unit.slot as usize] == 0 {
                    scene.command(unit, Command::RemoveEffect(MUD_KEY)).unwrap();
                }
            }
            members.clone_from(&self.found);
        }
    }

    fn poll_monsters(&mut self, scene: &mut Scene<Grid>, score: &mut Score) {
        let position = |unit: UnitId| self.positions[unit.slot as usize];
        for (unit, target) in monsters().zip(&mut self.targets) {
            let at = position(unit);
            *target = target
                .filter(|&target| at.is_within(AGGRO.into(), position(target)))
                .or_else(|| scene.near(at, AGGRO).find(|other| (other.slot as usize) < PLAYERS));
            let goal = target.map(position);
            score.hunting += usize::from(goal.is_some());
            score.striking += usize::from(goal.is_some_and(|goal| at.is_within(MELEE.into(), goal)));
            match goal.filter(|&goal| !at.is_within(GAP.into(), goal)) {
                // One that fails tries again at the next tick.
                Some(goal) => _ = scene.travel(unit, goal),
                None if scene.unit(unit).unwrap().is_moving() => scene.command(unit, Command::Stop).unwrap(),
                None => {}
            }
        }
    }
}

impl Game for Polled {
    fn new(field: &Field, _: &mut Scene<Grid>) -> Self {
        Self {
            targets: vec![None; MONSTERS],
            members: vec![Vec::new(); field.patches.len()],
            muds: vec![0; PLAYERS + MONSTERS],
            positions: Vec::new(),
            found: Vec::new(),
        }
    }

    fn react(&mut self, field: &Field, scene: &mut Scene<Grid>, score: &mut Score) {
        scene.drain_events().for_each(drop);
        scene.positions(&mut self.positions);
        self.poll_zones(field, scene, score);
        self.poll_monsters(scene, score);
    }
}
