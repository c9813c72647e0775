//! What a scene does, by example.

mod allocation;
mod arena;
mod burdens;
mod chasing;
mod fleeing;
mod grounds;
mod hits;
mod packs;
mod past;
mod ranges;
mod relations;
mod sight;
#[cfg(feature = "save")]
mod stepping;
#[cfg(feature = "save")]
mod storage;
mod visibility;
mod zones;

use std::time::Duration;

use move_core::{Role, Rules, UnitId, Update};
use move_nav::Grid;
use move_scene::{ClientId, Scene, Unit};

const TICK: Duration = Duration::from_millis(50);

fn xz(x: i32, z: i32) -> [i32; 3] {
    [x, 0, z]
}

/// Open ground of 20,000 by 20,000.
fn field() -> Scene<Grid> {
    Scene::new(Grid::new(200, 200).unwrap(), Rules::default())
}

fn runner(scene: &mut Scene<Grid>, x: i32, z: i32) -> UnitId {
    scene.spawn(Unit::at(xz(x, z)).with_speed(600)).unwrap()
}

fn player(scene: &mut Scene<Grid>, x: i32, z: i32) -> (ClientId, UnitId) {
    let (client, hero) = (scene.connect().unwrap(), runner(scene, x, z));
    scene.give_control(client, Role::Hero, hero).unwrap();
    (client, hero)
}

/// Ticks for this long, and returns what one client is told.
fn watch(scene: &mut Scene<Grid>, client: ClientId, millis: u64) -> Vec<Update> {
    let mut updates = Vec::new();
    for _ in 0..millis / 50 {
        scene.advance(TICK);
        updates.extend(scene.publish().filter(|&(to, _)| to == client).map(|(_, view)| view.to_update()));
    }
    updates
}

#[test]
fn a_scene_can_go_to_another_thread() {
    let mut scene = field();
    let unit = runner(&mut scene, 50, 50);
    scene.travel(unit, xz(650, 50)).unwrap();
    let ticker = std::thread::spawn(move || {
        scene.advance(Duration::from_secs(1));
        scene.unit(unit).unwrap().position().round()
    });
    assert_eq!(ticker.join().unwrap(), xz(650, 50));
}
