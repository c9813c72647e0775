//! Poses that depend on another unit's: a passenger's, and that of a unit which keeps facing another.

use move_core::Heading;

use crate::Pose;

/// `alone` gives the pose in a slot by that unit's own movement.
pub(crate) fn placed(slot: u32, alone: impl Fn(u32) -> Option<Pose>) -> Option<Pose> {
    let pose = alone(slot)?;
    let body = pose.look.carrier.and_then(&alone).unwrap_or(pose);
    let faced = body.look.faces.and_then(|unit| alone(unit.slot).filter(|faced| faced.unit == unit));
    let faced = faced.map(|faced| faced.look.carrier.and_then(&alone).unwrap_or(faced));
    let facing = faced.and_then(|faced| Heading::of(faced.position - body.position)).unwrap_or(body.facing);
    Some(Pose { position: body.position, facing, speed: body.speed, ..pose })
}
