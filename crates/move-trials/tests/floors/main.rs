//! Units, clients and doors on the courtyard, as a game would use them.
//!
//! A ramp rises to the west terrace at 400. A bridge over the ground joins that to the east terrace, which has a drop.

mod clients;
mod own_terrain;
mod units;

use std::time::Duration;

use move_assets::{MeshSettings, parse_mesh};
use move_core::*;
use move_nav::NavMesh;
use move_scene::*;

const UNDER_BRIDGE: [i32; 3] = [2700, 0, 1600];
const ON_BRIDGE: [i32; 3] = [2700, 400, 1600];
const EAST_TERRACE: [i32; 3] = [4400, 400, 2000];
const DROP_START: [i32; 3] = [4400, 400, 2350];
const DROP_END: [i32; 3] = [4400, 0, 2700];
const BELOW_DROP: [i32; 3] = [4400, 0, 3200];
const OUTSIDE_GARDEN: [i32; 3] = [3800, 0, 4600];
const GARDEN: [i32; 3] = [4800, 0, 4600];
const DOOR: u16 = 2;
const DROP: u16 = 1;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn courtyard_with(settings: &MeshSettings) -> NavMesh {
    parse_mesh(include_bytes!("../../../server-harness/assets/courtyard.obj"), settings).unwrap()
}

fn courtyard() -> NavMesh {
    courtyard_with(&MeshSettings::default())
}

fn drop_area(mesh: &NavMesh) -> u16 {
    mesh.links().find(|(link, _)| link.id == u32::from(DROP)).unwrap().1
}

fn at<T: Terrain>(scene: &Scene<T>, unit: UnitId) -> [i32; 3] {
    scene.unit(unit).unwrap().position().round()
}

fn runner<T: Terrain>(scene: &mut Scene<T>, at: [i32; 3]) -> UnitId {
    scene.spawn(Unit::at(at).with_speed(600).with_grants(Grants::athlete())).unwrap()
}

fn wait<T: Terrain>(scene: &mut Scene<T>, millis: u64) -> Vec<EventKind> {
    scene.advance(ms(millis));
    scene.drain_events().map(|event| event.kind).collect()
}
