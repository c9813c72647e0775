//! Wolves that fight whoever comes near: aggro, a pack, a cone attack, a howl that frightens, traps and a leash.

use std::time::Duration;

use move_core::{
    Attributes, Event, EventKind, Follow, Heading, Hold, Instant, Panic, Passage, Point, Special, Terrain, UnitId,
    Wander, WatchId,
};
use move_scene::{Command, Hit, Scene, SceneError, Unit, Watch, Zone};
use serde_json::{Value, json};

/// The group of the heroes that people play. The wolves leave everyone else alone.
pub(super) const VISITORS: u32 = 1;
/// After the bots' tag.
const WOLF_TAG: u32 = 4;
const WOLF: Attributes = Attributes::from_speed(680).with_ramps(3000, 3600).with_floor(60);
const WOLF_RADIUS: u32 = 40;
const PROWL_RADIUS: u32 = 250;
const AGGRO_RADIUS: u32 = 700;
/// Under a storey, so that they do not smell through floors.
const AGGRO_HEIGHT: u32 = 250;
const LEASH_RADIUS: u32 = 1900;
const GAP: u32 = 50;
const SWIPE_REACH: u32 = 260;
const SWIPE_DEGREES: u32 = 100;
const STRIKE_EVERY: Duration = Duration::from_millis(2500);
/// Every third strike is a howl.
const STRIKES_PER_HOWL: u64 = 3;
const TRAP_RADIUS: u32 = 60;
const TRAP_COUNT: u16 = 5;
const TRAP_DISTANCE: u32 = 480;

/// Something that a visitor is shown.
pub(super) type News = (UnitId, Value);

pub(super) struct Den {
    centre: Point,
    /// Each wolf, and its aggro watch.
    wolves: Vec<(UnitId, WatchId)>,
    traps: Vec<Point>,
    prey: Option<UnitId>,
    next_strike: Instant,
    strikes: u64,
}

impl Den {
    pub(super) fn new<T: Terrain>(scene: &mut Scene<T>, centre: Point, count: u16) -> Result<Self, SceneError> {
        let mut wolves = Vec::new();
        for seed in 0..count {
            let wolf = Unit::at(centre).with_attributes(WOLF).with_radius(WOLF_RADIUS).with_tag(WOLF_TAG);
            let wolf = scene.spawn(wolf)?;
            scene.command(wolf, Wander::new(centre, PROWL_RADIUS, seed.into()))?;
            wolves.push((
                wolf,
                scene.add_watch(wolf, Watch::groups(VISITORS, AGGRO_RADIUS).within_height(AGGRO_HEIGHT))?,
            ));
        }
        let bearings = (0..TRAP_COUNT).map(|number| Heading(u16::MAX / TRAP_COUNT * number));
        let spots = bearings.map(|bearing| (centre + bearing.step(TRAP_DISTANCE.into())).on_ground(scene.terrain()));
        let traps: Vec<_> = spots.filter(|&spot| scene.terrain().is_clear(centre, spot, Passage::Land)).collect();
        for &trap in &traps {
            let height = trap.round()[1];
            // Low enough to jump over.
            let zone = Zone::circle(trap, TRAP_RADIUS).between_heights(height - 40, height + 40);
            scene.add_zone(zone.for_groups(VISITORS))?;
        }
        Ok(Self { centre, wolves, traps, prey: None, next_strike: Instant::MIN, strikes: 0 })
    }

    pub(super) fn centre(&self) -> Point {
        self.centre
    }

    /// What a page draws on the ground.
    pub(super) fn layout(&self) -> Value {
        let traps: Vec<_> = self.traps.iter().map(|trap| trap.round()).collect();
        json!({ "type": "den", "at": self.centre.round(), "leash": LEASH_RADIUS, "traps": traps, "trapRadius": TRAP_RADIUS })
    }

    /// Call it after each advance, with the events of that advance.
    pub(super) fn play<T: Terrain>(&mut self, scene: &mut Scene<T>, events: &[Event]) -> Result<Vec<News>, SceneError> {
        let mut news = Vec::new();
        for event in events {
            if matches!(event.kind, EventKind::EnteredZone { .. }) && scene.unit(event.unit).is_some() {
                scene.command(event.unit, Command::Hold(Hold::Root, Some(Duration::from_millis(1200))))?;
                news.push(said(event.unit, "You step into a trap"));
            }
        }
        let mut wolves = self.wolves.iter().filter_map(|&(wolf, _)| scene.unit(wolf));
        if wolves.clone().any(|wolf| wolf.following().is_some()) {
            news.extend(self.strike(scene)?);
        } else if let Some(prey) = self.prey.take() {
            news.push(said(prey, "The wolves go home"));
        } else if !wolves.any(|wolf| wolf.is_going_home()) {
            news.extend(self.look_for_prey(scene)?);
        }
        Ok(news)
    }

    fn look_for_prey<T: Terrain>(&mut self, scene: &mut Scene<T>) -> Result<Option<News>, SceneError> {
        self.prey = self.wolves.iter().find_map(|&(_, aggro)| scene.units_in_range(aggro).ok()?.next());
        let Some(prey) = self.prey else { return Ok(None) };
        for &(wolf, _) in &self.wolves {
            scene.command(wolf, Follow::attack(prey, GAP).with_leash(self.centre, LEASH_RADIUS))?;
        }
        self.next_strike = scene.now() + STRIKE_EVERY;
        Ok(Some(said(prey, "The wolves come for you")))
    }

    /// The first wolf that has its prey before it strikes, and hits every visitor there.
    fn strike<T: Terrain>(&mut self, scene: &mut Scene<T>) -> Result<Vec<News>, SceneError> {
        if scene.now() < self.next_strike {
            return Ok(Vec::new());
        }
        for &(wolf, _) in &self.wolves {
            let Some(wolf) = scene.unit(wolf).filter(|wolf| wolf.following().is_some()) else { continue };
            let (apex, facing) = (wolf.position(), wolf.facing());
            let cone = Hit::cone(apex, facing, SWIPE_REACH, SWIPE_DEGREES).edge_to_edge().in_sight();
            let victims = scene.hits(cone.for_groups(VISITORS))?;
            if !victims.is_empty() {
                self.next_strike = scene.now() + STRIKE_EVERY;
                self.strikes += 1;
                return victims.into_iter().map(|victim| self.hurt(scene, victim, apex, facing)).collect();
            }
        }
        Ok(Vec::new())
    }

    fn hurt<T: Terrain>(
        &self,
        scene: &mut Scene<T>,
        victim: UnitId,
        apex: Point,
        facing: Heading,
    ) -> Result<News, SceneError> {
        if self.strikes.is_multiple_of(STRIKES_PER_HOWL) {
            scene.command(victim, Panic::fear(apex, Duration::from_millis(1200)).with_seed(self.strikes))?;
            return Ok(said(victim, "A howl frightens you"));
        }
        scene.command(victim, Special::knockback(apex, 160, Duration::from_millis(250)))?;
        let swipe = json!({
            "type": "swipe", "text": "A swipe hits you", "at": apex.round(), "facing": facing.to_radians(),
            "reach": SWIPE_REACH, "degrees": SWIPE_DEGREES,
        });
        Ok((victim, swipe))
    }
}

fn said(visitor: UnitId, text: &str) -> News {
    (visitor, json!({ "type": "news", "text": text }))
}
