//! Poses that depend on another unit's: a passenger's, and that of a unit which keeps facing another.

use move_core::Heading;

use crate::Pose;
use crate::sketch::{SketchedPose, heading_of};

/// `alone` gives the pose in a slot by that unit's own movement.
pub(crate) fn placed(slot: u32, alone: impl Fn(u32) -> Option<Pose>) -> Option<Pose> {
    let pose = alone(slot)?;
    let body = pose.look.carrier.and_then(&alone).unwrap_or(pose);
    let faced = body.look.faces.and_then(|unit| alone(unit.slot).filter(|faced| faced.unit == unit));
    let faced = faced.map(|faced| faced.look.carrier.and_then(&alone).unwrap_or(faced));
    let facing = faced.and_then(|faced| Heading::of(faced.position - body.position)).unwrap_or(body.facing);
    Some(Pose { position: body.position, facing, speed: body.speed, ..pose })
}

/// The same for all poses at once, which are in order of slot. A carrier is never a passenger, so order does not matter.
pub(crate) fn place_sketches(poses: &mut [SketchedPose]) {
    let find = |poses: &[SketchedPose], slot: u32| poses.binary_search_by_key(&slot, |pose| pose.unit.slot).ok();
    let body_of = |poses: &[SketchedPose], index: usize| {
        poses[index].look.carrier.and_then(|carrier| find(poses, carrier)).unwrap_or(index)
    };
    for index in 0..poses.len() {
        if poses[index].look.carrier.is_none() && poses[index].look.faces.is_none() {
            continue;
        }
        let body = poses[body_of(poses, index)];
        let faced = body.look.faces.and_then(|unit| find(poses, unit.slot).filter(|&faced| poses[faced].unit == unit));
        let facing = faced.and_then(|faced| heading_of(body.position, poses[body_of(poses, faced)].position));
        let facing = facing.unwrap_or(body.facing);
        poses[index] = SketchedPose { position: body.position, facing, speed: body.speed, ..poses[index] };
    }
}
