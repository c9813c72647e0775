//! The host's side of the game: who is in the scene, and what happens to them.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use move_core::{
    Attributes, Follow, Grants, Heading, Hold, Instant, Mount, Passage, Point, Role, Rules, Special, SpeedTable, State,
    Terrain, UnitId, Wander,
};
use move_nav::AnyMap;
use move_scene::{ClientId, Command, Scene, SceneError, Unit};
use rand::Rng;
use rand_pcg::Pcg64Mcg;

use super::chance::{millis_in, random};
use super::land::Land;
use super::spots::{cell_size, spot_near};

/// Ids in the example speed table.
const GAITS: u32 = 1;
const HORSE: u32 = 10;
const SLOW: u32 = 20;
const HASTE: u32 = 21;

/// What kind of unit a sighting's tag stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// A player's hero.
    Player = 0,
    /// A wanderer.
    Npc = 1,
    /// A pet.
    Pet = 2,
}

/// Something that the game does to a unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Half speed for 3 s.
    Slow,
    /// 30% faster for 4 s.
    Haste,
    /// A root for 1.5 s.
    Root,
    /// 300 units in 300 ms, any way.
    Knockback,
    /// To a spot up to 20 cells away.
    Teleport,
    /// On to a horse, which runs at 900.
    Mount,
    /// Off it.
    Dismount,
}

impl Effect {
    /// A mix in which speed changes are common, and a teleport is one in twelve.
    pub const MIX: &[Self] = &[
        Self::Slow,
        Self::Slow,
        Self::Slow,
        Self::Slow,
        Self::Haste,
        Self::Haste,
        Self::Root,
        Self::Root,
        Self::Knockback,
        Self::Knockback,
        Self::Mount,
        Self::Teleport,
    ];
}

/// Fills a scene and keeps things happening in it.
#[derive(Debug, Clone)]
pub struct Director {
    /// A checkpoint keeps it, so that a replay puts newcomers where they were.
    pub(crate) random: Pcg64Mcg,
    map: AnyMap,
    land: Arc<Land>,
    /// When, to whom, and whether it is the end of a ride.
    agenda: BTreeSet<(Instant, UnitId, bool)>,
    effects: &'static [Effect],
}

impl Director {
    /// A player's speed: 600, reached in a quarter of a second. No slows take it below 60.
    pub const RUNNER: Attributes = Attributes::from_speed(600).with_ramps(2400, 3600).with_floor(60);

    /// A director for a map.
    ///
    /// # Errors
    /// If the map has no ground.
    pub fn new(map: &(impl Clone + Into<AnyMap>), seed: u64) -> anyhow::Result<Self> {
        let map: AnyMap = map.clone().into();
        let mut random = random(seed, u64::MAX);
        let land = Land::largest(&map, &mut random).context("the map has no ground to stand on")?.into();
        Ok(Self { random, map, land, agenda: BTreeSet::new(), effects: Effect::MIX })
    }

    /// For a clone that is to draw its own spots.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.random = random(seed, u64::MAX);
    }

    /// Draws from these instead of [`Effect::MIX`]. There must be at least one.
    pub(crate) fn with_effects(self, effects: &'static [Effect]) -> Self {
        Self { effects, ..self }
    }

    /// The example speed table, which the effects need.
    pub fn speed_table() -> SpeedTable {
        let table =
            move_assets::parse_speed_table(move_assets::EXAMPLE_SPEEDS.as_bytes(), &move_assets::Headers::default());
        table.expect("move-assets tests its example")
    }

    /// An empty scene with that table.
    pub fn scene<T: Terrain>(map: T, rules: Rules) -> Scene<T> {
        let mut scene = Scene::new(map, rules);
        scene.set_speed_table(Self::speed_table()).expect("no unit needs any id yet");
        scene
    }

    /// A random spot in the largest stretch of land.
    pub fn spot(&mut self) -> Point {
        self.land.draw(&mut self.random).expect("the largest stretch has a spot")
    }

    /// Adds NPCs that wander at a walk.
    ///
    /// # Errors
    /// If the scene is full.
    pub fn add_npcs(&mut self, scene: &mut Scene<impl Terrain>, count: usize) -> Result<(), SceneError> {
        for _ in 0..count {
            let home = self.spot();
            let npc = scene.spawn(Unit::at(home).with_speed(250).with_tag(Tag::Npc as u32))?;
            scene.command(npc, Command::SetGait { parts: State::Walk.into(), accelerate: true })?;
            scene.command(npc, Wander::new(home, 8 * cell_size(&self.map), self.random.random()))?;
        }
        Ok(())
    }

    /// Gives a client a hero at `at`.
    ///
    /// # Errors
    /// If the scene is full or the client is unknown.
    pub fn add_hero(
        &mut self,
        scene: &mut Scene<impl Terrain>,
        client: ClientId,
        at: Point,
        grants: Grants,
    ) -> Result<UnitId, SceneError> {
        let hero =
            scene.spawn(Unit::at(at).with_attributes(Self::RUNNER).with_gait_speeds(GAITS).with_grants(grants))?;
        scene.give_control(client, Role::Hero, hero)?;
        Ok(hero)
    }

    /// Adds a pet that follows a unit.
    ///
    /// # Errors
    /// If the scene is full or the owner is unknown.
    pub fn add_pet(&mut self, scene: &mut Scene<impl Terrain>, owner: UnitId) -> Result<UnitId, SceneError> {
        let at = scene.unit(owner).ok_or(SceneError::UnknownUnit(owner))?.position();
        let attributes = Attributes::from_speed(950).with_ramps(3600, 3600).with_floor(95);
        let pet = scene
            .spawn(Unit::at(at).with_attributes(attributes).with_grants(Grants::athlete()).with_tag(Tag::Pet as u32))?;
        scene.command(pet, Follow::behind(owner, 150))?;
        Ok(pet)
    }

    /// From now on, one of [`Effect::MIX`] hits this unit every 2 to 18 s. A ride lasts 3 to 10 s.
    pub fn afflict(&mut self, now: Instant, unit: UnitId) {
        self.agenda.insert((now + millis_in(&mut self.random, 2000..18_000), unit, false));
    }

    /// Applies the effects that are due, and returns them. Call it before each advance.
    pub fn tick(&mut self, scene: &mut Scene<impl Terrain>) -> Vec<(UnitId, Effect)> {
        let mut applied = Vec::new();
        while let Some((_, unit, ends_ride)) = self.agenda.first().copied().filter(|&(due, ..)| due <= scene.now()) {
            self.agenda.pop_first();
            if scene.unit(unit).is_none() {
                continue;
            }
            let effect = if ends_ride {
                Effect::Dismount
            } else {
                self.effects[self.random.random_range(0..self.effects.len())]
            };
            if !ends_ride {
                self.afflict(scene.now(), unit);
            }
            if effect == Effect::Mount {
                self.agenda.insert((scene.now() + millis_in(&mut self.random, 3000..10_000), unit, true));
            }
            applied.extend(self.apply(scene, unit, effect).is_ok().then_some((unit, effect)));
        }
        applied
    }

    /// Applies one effect now.
    ///
    /// # Errors
    /// If the unit is unknown or refuses.
    pub fn apply(&mut self, scene: &mut Scene<impl Terrain>, unit: UnitId, effect: Effect) -> Result<(), SceneError> {
        let at = scene.unit(unit).ok_or(SceneError::UnknownUnit(unit))?.position();
        let timed =
            |id: u32, seconds| Command::AddEffect { key: id.into(), id, lasting: Some(Duration::from_secs(seconds)) };
        let command = match effect {
            Effect::Slow => timed(SLOW, 3),
            Effect::Haste => timed(HASTE, 4),
            Effect::Root => Command::Hold(Hold::Root, Some(Duration::from_millis(1500))),
            Effect::Knockback => {
                let source = at + Heading(self.random.random()).step(100.into());
                Special::knockback(source, 300, Duration::from_millis(300)).into()
            }
            Effect::Teleport => Command::Teleport(
                spot_near(&self.map, at, 20, Passage::Land, &mut self.random).unwrap_or_else(|| self.spot()),
            ),
            Effect::Mount => Mount::ride(HORSE).into(),
            Effect::Dismount => Command::Dismount,
        };
        scene.command(unit, command)
    }
}
