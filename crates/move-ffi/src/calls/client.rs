//! What a session and a bare client both do.

use std::time::Duration;

use bytemuck::bytes_of;
use move_client::{Pose, Session};
use move_core::{Facing, GaitParts, Heading, Instant, Jump, Point, Role, Status, UnitId};
use move_nav::AnyMap;

use crate::api;
use crate::convert::IntoApi;
use crate::failure::Outcome;
use crate::handles::{self, Handle};
use crate::layouts::{
    SUREFOOT_NONE, SUREFOOT_POSE_CARRIED, SUREFOOT_POSE_HELD, SUREFOOT_POSE_MOUNTED, SUREFOOT_POSE_NEAR_BLOCK,
    SurefootPose, SurefootPosition,
};

type Client = move_client::Client<AnyMap>;

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Client) -> Outcome<R>) -> Outcome<R> {
    if handles::is::<Client>(handle) {
        handles::with(handle, act)
    } else {
        handles::with(handle, |session: &mut Session<AnyMap>| act(session.client_mut()))
    }
}

/// Methods that are the client's own. Those marked `?` can fail.
macro_rules! as_the_client_does {
    ($($name:ident($($argument:ident: $kind:ty),*) -> $answer:ty $(, $fallible:tt)?;)+) => {$(
        pub(crate) fn $name(client: &mut Client, $($argument: $kind),*) -> Outcome<$answer> {
            let answer = client.$name($($argument),*) $($fallible)?;
            Ok(answer)
        }
    )+};
}

as_the_client_does! {
    advance_to(now: Instant) -> ();
    now() -> Instant;
    server_now() -> Option<Instant>;
    round_trip() -> Option<Duration>;
    is_stalled() -> bool;
    travel(role: Role, goal: Point) -> (), ?;
    stop(role: Role) -> (), ?;
    jump(role: Role) -> (), ?;
    jump_to(role: Role, jump: Jump) -> (), ?;
    set_gait(role: Role, parts: GaitParts) -> (), ?;
    face(role: Role, heading: Heading) -> (), ?;
    keep_facing(role: Role, facing: Facing) -> (), ?;
    stop_facing(role: Role) -> (), ?;
    pass_through(role: Role, number: i32) -> (), ?;
    goal(role: Role) -> Option<Point>;
    predicted_position(role: Role, at: Instant) -> Option<Point>;
    own_pose(role: Role) -> Option<Pose>;
    pose(unit: UnitId) -> Option<Pose>;
    observed_pose(unit: UnitId) -> Option<Pose>;
}

pub(crate) fn steer(client: &mut Client, role: Role, heading: Heading) -> Outcome<()> {
    Ok(client.steer(role, Some(heading))?)
}

pub(crate) fn stop_steering(client: &mut Client, role: Role) -> Outcome<()> {
    Ok(client.steer(role, None)?)
}

pub(crate) fn status(client: &mut Client, role: Role) -> Outcome<Option<Status>> {
    Ok(client.status(role).cloned())
}

pub(crate) fn terrain(client: &mut Client) -> Outcome<Handle> {
    handles::open_shared(client.terrain().clone())
}

pub(crate) fn replace_terrain(client: &mut Client, terrain: AnyMap) -> Outcome<()> {
    client.replace_terrain(terrain);
    Ok(())
}

pub(crate) fn poses(client: &mut Client, out: &mut Vec<u8>) -> Outcome<()> {
    let own: [_; Role::ALL.len()] = std::array::from_fn(|role| client.own_pose(Role::ALL[role]).map(|pose| pose.unit));
    for pose in client.poses() {
        let role = own.iter().position(|&unit| unit == Some(pose.unit)).map(|index| Role::ALL[index]);
        out.extend_from_slice(bytes_of(&flatten(pose, role)));
    }
    Ok(())
}

fn flatten(pose: Pose, role: Option<Role>) -> SurefootPose {
    let api::Point { x, y, z } = pose.position.into_api();
    let look = pose.look;
    let flag = |is_set: bool, flag: u8| if is_set { flag } else { 0 };
    SurefootPose {
        position: SurefootPosition { x, y, z },
        speed: pose.speed.into_api(),
        slot: pose.unit.slot,
        generation: pose.unit.generation,
        tag: pose.tag,
        mount: look.mount.unwrap_or(0),
        facing: pose.facing.0,
        attitude: byte(look.gait.attitude),
        state: byte(look.gait.state),
        speed_type: byte(look.gait.speed_type),
        flight: pose.flight.map_or(SUREFOOT_NONE, byte),
        role: role.map_or(SUREFOOT_NONE, byte),
        flags: flag(look.near_block, SUREFOOT_POSE_NEAR_BLOCK)
            | flag(look.mount.is_some(), SUREFOOT_POSE_MOUNTED)
            | flag(look.hold.is_some(), SUREFOOT_POSE_HELD)
            | flag(look.carrier.is_some(), SUREFOOT_POSE_CARRIED),
    }
}

fn byte(value: impl IntoApi<i32>) -> u8 {
    value.into_api() as u8
}
