//! What zones, watches and hit checks may ask for.

use move_core::{Fixed, MoveError, Point};

use super::flat::{Flat, length};
use crate::error::SceneError;

/// The greatest radius, distance or width of a zone, a watch or a hit check.
pub const RANGE_MAX: u32 = 10_000_000;
/// The most corners of a polygon.
pub const CORNERS_MAX: usize = 256;

pub(crate) fn check_size(size: u32, what: &'static str) -> Result<i64, SceneError> {
    if size <= RANGE_MAX { Ok(length(size)) } else { Err(SceneError::TooLarge { what, limit: RANGE_MAX }) }
}

pub(crate) fn check_point(point: Point) -> Result<Flat, SceneError> {
    if point.is_in_range() { Ok(point.into()) } else { Err(MoveError::OutOfRange { what: "a coordinate" }.into()) }
}

pub(crate) fn check_heights(heights: Option<[i32; 2]>) -> Result<Option<[i64; 2]>, SceneError> {
    match heights {
        Some([low, high]) if low > high => Err(SceneError::BadShape { why: "its lowest height is above its highest" }),
        _ => Ok(heights.map(|heights| heights.map(|height| Fixed::from(height).to_bits()))),
    }
}
