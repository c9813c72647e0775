//! Poses as rows of numbers. `js/table.ts` reads them, and has the same columns.

use move_client::SketchedPose;
use move_core::Hold;

/// In a column whose value is missing.
const NONE: f64 = f64::NAN;

pub(crate) type Row = [f64; 19];

pub(crate) fn row(pose: &SketchedPose) -> Row {
    let (look, [x, y, z]) = (&pose.look, pose.position);
    [
        pose.unit.slot.into(),
        pose.unit.generation.into(),
        pose.tag.into(),
        x,
        y,
        z,
        pose.facing,
        pose.speed,
        pose.role.map_or(NONE, |role| role.number().into()),
        look.gait.attitude.number().into(),
        look.gait.state.number().into(),
        look.gait.speed_type.number().into(),
        pose.flight.map_or(NONE, |flight| flight.number().into()),
        look.hold.map(Hold::number).map_or(NONE, f64::from),
        look.mount.map_or(NONE, f64::from),
        look.near_block.into(),
        look.wandering.into(),
        look.pass_through.map_or(NONE, f64::from),
        look.carrier.map_or(NONE, f64::from),
    ]
}
