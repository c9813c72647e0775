//! Places over the ground, rounded for deciding who sees whom.

use move_core::{COORDINATE_MAX, Point};

/// Whole units over the ground.
pub(crate) type Spot = [i32; 2];

pub(crate) fn spot_of(point: Point) -> Spot {
    let [x, _, z] = point.round().map(|value| value.clamp(-COORDINATE_MAX, COORDINATE_MAX));
    [x, z]
}

#[inline]
pub(crate) fn distance_squared(from: Spot, to: Spot) -> u64 {
    // Coordinates are within a billion, so this fits.
    let [x, z] = [0, 1].map(|axis| i64::from(from[axis]) - i64::from(to[axis]));
    (x * x + z * z) as u64
}
