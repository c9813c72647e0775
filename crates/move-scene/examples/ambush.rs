//! A wolf chases a guard on patrol, knocks it back, and goes home when it has strayed too far.

use std::time::Duration;

use move_scene::move_core::{EventKind, Follow, OpenGround, Patrol, Point, Rules, Special};
use move_scene::{Scene, SceneError, Unit};

fn main() -> Result<(), SceneError> {
    let (mut scene, den) = (Scene::new(OpenGround, Rules::default()), Point::new(0, 0, 1500));
    let guard = scene.spawn(Unit::at([0, 0, 0]).with_speed(300))?;
    let wolf = scene.spawn(Unit::at(den).with_speed(700))?;
    scene.command(guard, Patrol::back_and_forth([[6000, 0, 0], [0, 0, 0]]))?;
    scene.command(wolf, Follow::chase(guard, 150).with_leash(den, 3000))?;

    for _ in 0..400 {
        scene.advance(Duration::from_millis(50));
        for event in scene.drain_events().collect::<Vec<_>>() {
            let Some(at) = scene.unit(event.unit).map(|unit| unit.position()) else { continue };
            match event.kind {
                EventKind::CaughtUp => {
                    println!("{}: the wolf strikes at {:?}", event.at, at.round());
                    scene.command(guard, Special::knockback(at, 400, Duration::from_millis(250)))?;
                }
                EventKind::LeashBroken => println!("{}: the wolf gives up", event.at),
                _ => {}
            }
        }
    }
    assert_eq!(scene.unit(wolf).map(|wolf| wolf.position()), Some(den));
    Ok(())
}
