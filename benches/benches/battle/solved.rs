//! The fight with zones, watches and a chase.

use move_core::{Event, EventKind, Follow, UnitId, WatchId};
use move_nav::Grid;
use move_scene::{Command, Scene, Watch, Zone};

use crate::field::{AGGRO, Field, GAP, MELEE, PLAYER_GROUP, PLAYERS, monsters};
use crate::{Game, Score};

const AGGRO_KEY: u64 = 0;
const MELEE_KEY: u64 = 1;

struct Monster {
    aggro: WatchId,
    /// Its target, and its melee range.
    hunt: Option<(UnitId, WatchId)>,
}

pub(crate) struct Solved {
    monsters: Vec<Monster>,
    hunting: usize,
    striking: usize,
    events: Vec<Event>,
}

impl Solved {
    /// Drops the target if it is the one that was `lost`, and takes one if it has none.
    fn choose(&mut self, scene: &mut Scene<Grid>, unit: UnitId, lost: Option<UnitId>) {
        let monster = &mut self.monsters[unit.slot as usize - PLAYERS];
        if let Some((_, melee)) = monster.hunt.take_if(|&mut (target, _)| Some(target) == lost) {
            scene.remove_watch(melee).unwrap();
            scene.command(unit, Command::Stop).unwrap();
            self.hunting -= 1;
        }
        if monster.hunt.is_some() {
            return;
        }
        let Some(target) = scene.units_in_range(monster.aggro).unwrap().next() else { return };
        let melee = scene.add_watch(unit, Watch::unit(target, MELEE).with_key(MELEE_KEY)).unwrap();
        scene.command(unit, Follow::chase(target, GAP)).unwrap();
        monster.hunt = Some((target, melee));
        self.hunting += 1;
    }
}

impl Game for Solved {
    fn new(field: &Field, scene: &mut Scene<Grid>) -> Self {
        for patch in &field.patches {
            let zone = match &patch.corners[..] {
                [] => Zone::circle(patch.centre, patch.radius),
                corners => Zone::polygon(corners.iter().copied()),
            };
            scene.add_zone(patch.modifier.into_iter().fold(zone, Zone::with_modifier)).unwrap();
        }
        let aggro = Watch::groups(PLAYER_GROUP, AGGRO).with_key(AGGRO_KEY);
        let monsters = monsters().map(|unit| Monster { aggro: scene.add_watch(unit, aggro).unwrap(), hunt: None });
        Self { monsters: monsters.collect(), hunting: 0, striking: 0, events: Vec::new() }
    }

    fn react(&mut self, _: &Field, scene: &mut Scene<Grid>, score: &mut Score) {
        let mut events = std::mem::take(&mut self.events);
        events.extend(scene.drain_events());
        for event in events.drain(..) {
            match event.kind {
                EventKind::EnteredRange { key: AGGRO_KEY, .. } => self.choose(scene, event.unit, None),
                EventKind::LeftRange { key: AGGRO_KEY, other, .. } => self.choose(scene, event.unit, Some(other)),
                EventKind::EnteredRange { key: MELEE_KEY, .. } => self.striking += 1,
                EventKind::LeftRange { key: MELEE_KEY, .. } => self.striking -= 1,
                EventKind::EnteredZone { .. } => score.zone_entries += 1,
                _ => {}
            }
        }
        self.events = events;
        score.hunting += self.hunting;
        score.striking += self.striking;
    }
}
