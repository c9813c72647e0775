//! A small exact terrain that can be shifted and mirrored.

use move_core::{Fixed, Heading, Instant, Passage, Point, Terrain};

/// Maps a script's own space and time to those of one run.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Frame {
    pub(crate) offset: [i32; 3],
    pub(crate) mirrors_x: bool,
    pub(crate) mirrors_z: bool,
    pub(crate) start: Instant,
}

impl Frame {
    pub(crate) fn mirror(self, Point { x, y, z }: Point) -> Point {
        Point { x: if self.mirrors_x { -x } else { x }, y, z: if self.mirrors_z { -z } else { z } }
    }

    pub(crate) fn place(self, point: impl Into<Point>) -> Point {
        self.mirror(point.into()) + self.offset.into()
    }

    pub(crate) fn unplace(self, point: Point) -> Point {
        self.mirror(point - self.offset.into())
    }

    /// It is its own inverse.
    pub(crate) fn turn(self, Heading(angle): Heading) -> Heading {
        let angle = if self.mirrors_x { angle.wrapping_neg() } else { angle };
        Heading(if self.mirrors_z { 32_768_u16.wrapping_sub(angle) } else { angle })
    }
}

/// The least and greatest x, then z.
type Block = [[i32; 2]; 2];

const WALL: Block = [[300, 400], [-200, 500]];
const DOOR: Block = [[-700, 300], [400, 450]];
const POND: Block = [[-900, -400], [-900, -300]];

/// Open ground with a wall, a door and a pond.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Yard {
    pub(crate) frame: Frame,
    pub(crate) is_door_shut: bool,
}

/// A share of a leg, as a fraction with a positive denominator.
type Share = (i128, i128);

fn is_less(a: Share, b: Share) -> bool {
    a.0 * b.1 < b.0 * a.1
}

/// The shares of the leg at which it enters and leaves the block.
fn crossing(block: Block, from: Point, to: Point) -> Option<[Share; 2]> {
    let (mut enters, mut leaves) = ((0, 1), (1, 1));
    for (sides, from, to) in [(block[0], from.x, to.x), (block[1], from.z, to.z)] {
        let [low, high] = sides.map(|side| i128::from((Fixed::from(side) - from).to_bits()));
        let span = i128::from((to - from).to_bits());
        let (near, far) = match span.signum() {
            0 if low <= 0 && high >= 0 => continue,
            0 => return None,
            1 => ((low, span), (high, span)),
            _ => ((-high, -span), (-low, -span)),
        };
        enters = if is_less(enters, near) { near } else { enters };
        leaves = if is_less(far, leaves) { far } else { leaves };
    }
    (!is_less(leaves, enters)).then_some([enters, leaves])
}

impl Terrain for Yard {
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        let (from, to) = (self.frame.unplace(from), self.frame.unplace(to));
        let (part, whole) = if passage == Passage::Water {
            match crossing(POND, from, to) {
                Some([(0, _), leaves]) => Some(leaves).filter(|&leaves| is_less(leaves, (1, 1)))?,
                _ => (0, 1),
            }
        } else {
            let closed = [Some(WALL), self.is_door_shut.then_some(DOOR), (passage == Passage::Land).then_some(POND)];
            let entries = closed.into_iter().filter_map(|block| Some(crossing(block?, from, to)?[0]));
            entries.reduce(|a, b| if is_less(b, a) { b } else { a })?
        };
        let along =
            |from: Fixed, to: Fixed| from + Fixed::from_bits((i128::from((to - from).to_bits()) * part / whole) as i64);
        Some(self.frame.place(Point { x: along(from.x, to.x), y: along(from.y, to.y), z: along(from.z, to.z) }))
    }

    fn is_water(&self, at: Point) -> bool {
        crossing(POND, self.frame.unplace(at), self.frame.unplace(at)).is_some()
    }
}
