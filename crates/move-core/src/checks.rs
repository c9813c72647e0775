//! Checks that the host's commands and clients' requests share.

use crate::{MoveError, Passage, Point, Terrain};

pub(crate) fn check_range(point: Point) -> Result<Point, MoveError> {
    if point.is_in_range() { Ok(point) } else { Err(MoveError::OutOfRange { what: "a coordinate" }) }
}

pub(crate) fn check_leg(
    terrain: &dyn Terrain,
    leg: usize,
    from: Point,
    to: Point,
    passage: Passage,
) -> Result<(), MoveError> {
    if terrain.is_clear(from, to, passage) {
        return Ok(());
    }
    Err(MoveError::Blocked { leg, at: terrain.obstacle(from, to, passage).unwrap_or(from) })
}
