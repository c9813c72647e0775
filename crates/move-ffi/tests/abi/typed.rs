//! Calls with prost's types.

use move_ffi::SurefootStatus;
use prost::Message;

use crate::api::{self, Nothing};
use crate::trial;

pub(crate) fn try_call<A: Message + Default>(
    object: i64,
    method: &str,
    arguments: impl Message,
) -> Result<A, SurefootStatus> {
    let answer = trial::call(object as u64, method, &arguments.encode_to_vec(), 64)?;
    Ok(A::decode(&answer[..]).unwrap())
}

#[track_caller]
pub(crate) fn call<A: Message + Default>(object: i64, method: &str, arguments: impl Message) -> A {
    try_call(object, method, arguments).unwrap_or_else(|status| panic!("{method}: {status:?}: {}", trial::last_error()))
}

#[track_caller]
pub(crate) fn act(object: i64, method: &str, arguments: impl Message) {
    let Nothing {} = call(object, method, arguments);
}

/// The status and the message of a call that must fail.
#[track_caller]
pub(crate) fn failure(object: i64, method: &str, arguments: impl Message) -> (SurefootStatus, String) {
    (try_call::<Nothing>(object, method, arguments).unwrap_err(), trial::last_error())
}

pub(crate) fn buffer(object: i64, method: &str) -> Vec<u8> {
    trial::call(object as u64, method, &[], 64).unwrap()
}

pub(crate) fn point(x: i32, z: i32) -> api::Point {
    api::Point { x: x.into(), y: 0.0, z: z.into() }
}

pub(crate) fn new_terrain() -> i64 {
    let arguments = api::OpenGridArguments { columns: 20, rows: 20, grid: None };
    call::<api::TerrainMapAnswer>(0, "TerrainMapFactory.OpenGrid", arguments).terrain_map
}

pub(crate) fn new_scene(terrain_map: i64) -> i64 {
    call::<api::SceneAnswer>(0, "SceneFactory.New", api::NewSceneArguments { terrain_map, ..Default::default() }).scene
}

pub(crate) fn spawn(scene: i64, x: i32, z: i32) -> api::UnitId {
    let unit: api::Unit = call(0, "UnitFactory.At", api::UnitAtArguments { position: point(x, z), speed: 600 });
    call(scene, "Scene.Spawn", unit)
}
