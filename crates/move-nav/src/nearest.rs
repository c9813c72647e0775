//! The point of a region that is nearest to a goal outside it.

use move_core::Point;

use crate::Cell;
use crate::regions::Regions;

/// In whole units, with y at 0. `None` if `start` is closed.
pub(crate) fn nearest_joined(regions: &Regions, cell_size: u32, start: Cell, goal: Point) -> Option<Point> {
    let size = i64::from(cell_size);
    let [goal_x, _, goal_z] = goal.round().map(i64::from);
    // An edge belongs to the closed cell beyond it too.
    let inside = |at: i64, [first, last]: [u32; 2]| {
        let low = i64::from(first) * size + 1;
        at.clamp(low, low.max((i64::from(last) + 1) * size - 1))
    };
    let goal_row = (goal_z / size).clamp(0, i64::from(regions.row_count()) - 1) as u32;
    let mut best: Option<(i128, [i64; 2])> = None;
    let mut try_row = |row: u32| {
        let z = inside(goal_z, [row, row]);
        let across = i128::from(z - goal_z).pow(2);
        if best.is_some_and(|(least, _)| least <= across) {
            return false;
        }
        for stretch in regions.stretches_joined_to(start, row) {
            let x = inside(goal_x, stretch);
            let squared = across + i128::from(x - goal_x).pow(2);
            if best.is_none_or(|(least, _)| squared < least) {
                best = Some((squared, [x, z]));
            }
        }
        true
    };
    // Each way, the rows get further from the goal until one is too far to matter.
    _ = (goal_row..regions.row_count()).all(&mut try_row);
    _ = (0..goal_row).rev().all(&mut try_row);
    best.map(|(_, [x, z])| Point::new(x as i32, 0, z as i32))
}
