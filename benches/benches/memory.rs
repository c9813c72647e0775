//! `memory`: the bytes that a scene holds for each NPC on a path of two points.

use std::time::Duration;

use move_core::{Move, OpenGround, Rules};
use move_scene::{Scene, Unit};

/// A power of two, so that the scene's arrays have no spare room.
const UNITS: i32 = 1 << 16;

fn main() {
    let mut scene = Scene::new(OpenGround, Rules::default());
    let held = allocation_counter::measure(|| {
        for x in 0..UNITS {
            let npc = scene.spawn(Unit::at([x, 0, 0]).with_speed(250)).unwrap();
            scene.command(npc, Move::along([[x, 0, 500], [x + 500, 0, 500]])).unwrap();
            scene.drain_events().for_each(drop);
        }
        scene.advance(Duration::from_millis(50));
    });
    assert!(scene.units().all(|npc| npc.is_moving()));
    println!(r#"{{"name":"memory","ours":{},"unit":"B"}}"#, held.bytes_current / i64::from(UNITS));
}
