//! Ground that is too steep to stand on.

use crate::bits::Bits;
use crate::{Cell, HeightMap};

/// A slope limit, and what it closes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Slopes {
    pub(crate) limit_percent: u32,
    /// Open where there is ground that the limit has closed, so that it is still known as ground.
    pub(crate) steep_ground: Bits,
}

/// Whether any square of samples that overlaps a cell is steeper than the limit at one of its corners, which is where a
/// bilinear square is steepest. `cells` is the grid's columns and rows.
pub(crate) fn is_steep(map: &HeightMap, cells: [u32; 2], cell_size: u32, cell: Cell, limit_percent: u32) -> bool {
    const PRECISION: u128 = 1 << 8;
    let squares = [map.columns() - 1, map.rows() - 1].map(u64::from);
    let overlapping = |axis: usize, index: u32| {
        let (index, cells) = (u64::from(index), u64::from(cells[axis]));
        (index * squares[axis] / cells) as usize..((index + 1) * squares[axis]).div_ceil(cells) as usize
    };
    let grade_squared = |axis: usize, rise: u32| {
        let length = u128::from(cells[axis]) * u128::from(cell_size);
        (u128::from(rise) * 100 * PRECISION * u128::from(squares[axis]) / length).saturating_pow(2)
    };
    let sample = |column: usize, row: usize| map.samples()[row * map.columns() as usize + column];
    overlapping(1, cell.row).any(|row| {
        overlapping(0, cell.column).any(|column| {
            let [a, b, c, d] = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, z]| sample(column + x, row + z));
            let along_x = grade_squared(0, a.abs_diff(b).max(c.abs_diff(d)));
            let along_z = grade_squared(1, a.abs_diff(c).max(b.abs_diff(d)));
            along_x.saturating_add(along_z) > (u128::from(limit_percent) * PRECISION).pow(2)
        })
    })
}
