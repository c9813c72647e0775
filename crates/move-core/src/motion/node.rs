//! A point of a path, in half a cache line.

use crate::{Fixed, Point};

/// A coordinate in range needs 47 bits, which leaves these for the waypoint.
const WAYPOINT_BITS: u32 = 17;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Node {
    /// Below x is the waypoint plus one, or zero.
    x_and_waypoint: i64,
    y: Fixed,
    z: Fixed,
    /// From the start of the path.
    pub(crate) distance: Fixed,
}

impl Node {
    /// The point must be in range.
    pub(super) fn new(point: Point, distance: Fixed, waypoint: Option<u16>) -> Self {
        let waypoint = waypoint.map_or(0, |index| i64::from(index) + 1);
        Self { x_and_waypoint: point.x.to_bits() << WAYPOINT_BITS | waypoint, y: point.y, z: point.z, distance }
    }

    #[inline]
    pub(crate) fn point(&self) -> Point {
        Point { x: Fixed::from_bits(self.x_and_waypoint >> WAYPOINT_BITS), y: self.y, z: self.z }
    }

    /// Its place in the path that was asked for. Points added on the way have none, and raise no event.
    #[inline]
    pub(crate) fn waypoint(&self) -> Option<u16> {
        u16::try_from((self.x_and_waypoint & ((1 << WAYPOINT_BITS) - 1)) - 1).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::COORDINATE_MAX;

    #[test]
    fn the_extremes_survive_packing() {
        for x in [-COORDINATE_MAX, -1, 0, COORDINATE_MAX] {
            for waypoint in [None, Some(0), Some(u16::MAX)] {
                let node = Node::new(Point::new(x, 1, 2), Fixed::MAX, waypoint);
                assert_eq!((node.point(), node.waypoint()), (Point::new(x, 1, 2), waypoint));
            }
        }
    }
}
