//! A whole fight. A knight walks past a den, and the pack comes for him. He sweeps them back with a cone attack,
//! frightens them off, and runs. A trap catches some, and the leash takes the rest home.

use std::collections::BTreeSet;
use std::time::Duration;

use move_scene::move_core::{
    Event, EventKind, Follow, Hold, OpenGround, Panic, Point, Rules, Special, StopReason, UnitId,
};
use move_scene::{Command, Hit, Scene, SceneError, Unit, Watch, Zone};

const HEROES: u32 = 1 << 0;
const WOLVES: u32 = 1 << 1;

/// The keys that tell one kind of watch from another.
const AGGRO: u64 = 1;
const BITE: u64 = 2;

const TICK: Duration = Duration::from_millis(50);
const CLEARING: Point = Point::new(0, 0, 0);
const GATE: Point = Point::new(-9000, 0, 0);

struct Arena {
    scene: Scene<OpenGround>,
    knight: UnitId,
    /// Each wolf, and where it sleeps.
    pack: Vec<(UnitId, Point)>,
    /// What has happened so far.
    story: BTreeSet<&'static str>,
}

impl Arena {
    fn new() -> Result<Self, SceneError> {
        let mut scene = Scene::new(OpenGround, Rules::default());
        let knight = scene.spawn(Unit::at([-2000, 0, 0]).with_speed(500).with_radius(40).with_groups(HEROES))?;
        let mut pack = Vec::new();
        for number in 0..5 {
            let bed = Point::new(600 + 120 * number, 0, 500);
            let wolf = scene.spawn(Unit::at(bed).with_speed(700).with_radius(40).with_groups(WOLVES))?;
            scene.add_watch(wolf, Watch::groups(HEROES, 900).with_key(AGGRO))?;
            scene.add_watch(wolf, Watch::unit(knight, 30).edge_to_edge().with_key(BITE))?;
            pack.push((wolf, bed));
        }
        scene.add_zone(Zone::circle([-2200, 0, 0], 60).for_groups(WOLVES))?;
        scene.travel(knight, CLEARING)?;
        Ok(Self { scene, knight, pack, story: BTreeSet::new() })
    }

    fn play(&mut self, seconds: u32) -> Result<(), SceneError> {
        for _ in 0..seconds * 20 {
            self.scene.advance(TICK);
            let events: Vec<Event> = self.scene.drain_events().collect();
            events.iter().try_for_each(|event| self.react(event))?;
        }
        Ok(())
    }

    /// Events carry their exact instant, whatever the tick.
    fn react(&mut self, event: &Event) -> Result<(), SceneError> {
        let news = match event.kind {
            EventKind::EnteredRange { key: AGGRO, other, .. } if !self.story.contains("calls the pack") => {
                for &(wolf, bed) in &self.pack {
                    self.scene.command(wolf, Follow::attack(other, 20).with_leash(bed, 4000))?;
                }
                "calls the pack"
            }
            EventKind::EnteredRange { key: BITE, .. } => "bites",
            EventKind::EnteredZone { .. } if !self.story.contains("gives up") => {
                self.scene.command(event.unit, Command::Hold(Hold::Root, Some(Duration::from_secs(2))))?;
                "steps into the trap"
            }
            EventKind::Stopped { reason: StopReason::Held(Hold::Fear), .. } => "turns tail",
            EventKind::LeashBroken => "gives up",
            _ => return Ok(()),
        };
        println!("{}: wolf {} {news}", event.at, event.unit);
        self.story.insert(news);
        Ok(())
    }

    /// Throws back every wolf in a third of a circle before the knight.
    fn sweep(&mut self) -> Result<(), SceneError> {
        let knight = self.scene.unit(self.knight).ok_or(SceneError::UnknownUnit(self.knight))?;
        let cone = Hit::cone(knight.position(), knight.facing(), 200, 120).edge_to_edge().in_sight().for_groups(WOLVES);
        for wolf in self.scene.hits(cone)? {
            println!("{}: wolf {wolf} is swept back", self.scene.now());
            self.scene.command(wolf, Special::knockback(CLEARING, 900, Duration::from_millis(400)))?;
            self.story.insert("is swept back");
        }
        Ok(())
    }

    /// Frightens every wolf within earshot.
    fn shout(&mut self) -> Result<(), SceneError> {
        for wolf in self.scene.hits(Hit::circle(CLEARING, 800).for_groups(WOLVES))? {
            let fear = Panic::fear(CLEARING, Duration::from_millis(800)).with_seed(wolf.slot.into());
            self.scene.command(wolf, fear)?;
        }
        Ok(())
    }
}

fn main() -> Result<(), SceneError> {
    let mut arena = Arena::new()?;
    arena.play(7)?;
    arena.sweep()?;
    arena.play(1)?;
    arena.shout()?;
    arena.scene.travel(arena.knight, GATE)?;
    arena.play(30)?;

    assert_eq!(arena.story.len(), 6, "only this happened: {:?}", arena.story);
    for &(wolf, bed) in &arena.pack {
        assert_eq!(arena.scene.unit(wolf).map(|wolf| wolf.position()), Some(bed));
    }
    println!("{}: every wolf is back in its bed", arena.scene.now());
    Ok(())
}

#[test]
fn the_whole_fight_plays() -> Result<(), SceneError> {
    main()
}
