//! What goes on in the demo besides walking: pets, rides, knockbacks, and a count of each.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use move_core::{Attitude, Event, EventKind, Mode, Role, UnitId};
use move_nav::AnyMap;
use move_scene::{ClientId, Scene};
use parking_lot::Mutex;
use serde::Serialize;

use super::referee::Referee;
use crate::game::Addon;
use crate::play::{Director, Effect, Tag};

/// One bot in this many has a pet.
const PET_EVERY: usize = 3;
/// A teleport would only clutter the picture.
const EFFECTS: &[Effect] =
    &[Effect::Knockback, Effect::Knockback, Effect::Mount, Effect::Mount, Effect::Slow, Effect::Root];

/// As the server saw them.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(super) struct Doings {
    wander_legs: u64,
    pet_walks: u64,
    jumps: u64,
    rides: u64,
    swims: u64,
    knockbacks: u64,
}

impl fmt::Display for Doings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { wander_legs, pet_walks, jumps, rides, swims, knockbacks } = self;
        write!(f, "{jumps} jumps, {rides} rides, {swims} swims, {knockbacks} knockbacks, ")?;
        write!(f, "{pet_walks} walks by pets, {wander_legs} legs by wandering NPCs")
    }
}

pub(super) struct Life {
    director: Director,
    heroes: BTreeSet<UnitId>,
    referee: Referee,
    doings: Arc<Mutex<Doings>>,
}

impl Life {
    pub(super) fn new(director: Director, referee: Referee, doings: Arc<Mutex<Doings>>) -> Self {
        Self { director: director.with_effects(EFFECTS), heroes: BTreeSet::new(), referee, doings }
    }

    fn count(&self, scene: &Scene<AnyMap>, events: &[Event]) {
        let mut doings = self.doings.lock();
        for event in events {
            let is_pet = || scene.unit(event.unit).is_some_and(|unit| unit.tag() == Tag::Pet as u32);
            match event.kind {
                EventKind::MoveAccepted { mode: Mode::Wander } => doings.wander_legs += 1,
                EventKind::MoveAccepted { mode: Mode::Jump } => doings.jumps += 1,
                EventKind::MoveAccepted { mode: Mode::Special } => doings.knockbacks += 1,
                EventKind::Started if is_pet() => doings.pet_walks += 1,
                EventKind::GaitChanged { old, new } if old.attitude != new.attitude => {
                    doings.rides += u64::from(new.attitude == Attitude::Ride);
                    doings.swims += u64::from(new.attitude == Attitude::Swim);
                }
                _ => {}
            }
        }
    }
}

impl Addon<AnyMap> for Life {
    fn tick(&mut self, scene: &mut Scene<AnyMap>, events: &[Event], outgoing: &mut Vec<(ClientId, Vec<u8>)>) {
        self.referee.tick(scene, events, outgoing);
        self.count(scene, events);
        let heroes = scene.clients().filter_map(|client| scene.controlled(client, Role::Hero));
        for hero in heroes.filter(|hero| !self.heroes.contains(hero)).collect::<Vec<_>>() {
            self.heroes.insert(hero);
            self.director.afflict(scene.now(), hero);
            if self.heroes.len() % PET_EVERY == 1
                && let Err(error) = self.director.add_pet(scene, hero)
            {
                tracing::warn!("no pet for unit {hero}: {error}");
            }
        }
        for (hero, effect) in self.director.tick(scene) {
            if matches!(effect, Effect::Knockback | Effect::Root) {
                self.referee.note_reset(hero, scene.now());
            }
        }
    }
}
