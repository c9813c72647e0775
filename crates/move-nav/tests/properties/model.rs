//! The rules of the grid, written the slow and obvious way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use move_core::{Fixed, Passage, Point, RouteError};
use move_nav::{Cell, Grid, Surface};

#[derive(Debug, Clone)]
pub(crate) struct Model {
    pub(crate) columns: u32,
    pub(crate) rows: u32,
    pub(crate) size: u32,
    pub(crate) surfaces: Vec<Surface>,
}

/// A numerator and a positive denominator.
type Fraction = (i128, i128);

fn compare(a: &Fraction, b: &Fraction) -> std::cmp::Ordering {
    (a.0 * b.1).cmp(&(b.0 * a.1))
}

fn bits(value: Fixed) -> i128 {
    value.to_bits().into()
}

impl Model {
    pub(crate) fn grid(&self) -> Grid {
        let surface = |cell: Cell| self.surfaces[(cell.row * self.columns + cell.column) as usize];
        Grid::from_fn(self.columns, self.rows, surface).unwrap().with_cell_size(self.size).unwrap()
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell::new(index as u32 % self.columns, index as u32 / self.columns)
    }

    fn open_index(&self, x: i32, z: i32, passage: Passage) -> Option<usize> {
        let is_inside = (0..self.columns as i32).contains(&x) && (0..self.rows as i32).contains(&z);
        is_inside
            .then(|| (z * self.columns as i32 + x) as usize)
            .filter(|&index| self.surfaces[index].is_open_to(passage))
    }

    /// Clips the leg to every closed square, in exact fractions, and takes the earliest entry.
    pub(crate) fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        let size = i128::from(self.size) << 16;
        let entry = |x: i32, z: i32| {
            let (mut enter, mut leave) = ((0, 1), (1, 1));
            for (cell, from, to) in [(x, bits(from.x), bits(to.x)), (z, bits(from.z), bits(to.z))] {
                let (low, high) = (i128::from(cell) * size - from, i128::from(cell + 1) * size - from);
                let (near, far) = match to - from {
                    0 if low <= 0 && 0 <= high => continue,
                    0 => return None,
                    length @ 1.. => ((low, length), (high, length)),
                    length => ((-high, -length), (-low, -length)),
                };
                (enter, leave) = (std::cmp::max_by(enter, near, compare), std::cmp::min_by(leave, far, compare));
            }
            compare(&enter, &leave).is_le().then_some(enter)
        };
        let cells = (-1..=self.columns as i32).flat_map(|x| (-1..=self.rows as i32).map(move |z| (x, z)));
        let closed = cells.filter(|&(x, z)| self.open_index(x, z, passage).is_none());
        let (part, whole) = closed.filter_map(|(x, z)| entry(x, z)).min_by(compare)?;
        let along = |from: Fixed, to: Fixed| {
            let scaled = (bits(to) - bits(from)) * part;
            from + Fixed::from_bits(((2 * scaled + scaled.signum() * whole) / (2 * whole)) as i64)
        };
        Some(Point { x: along(from.x, to.x), y: along(from.y, to.y), z: along(from.z, to.z) })
    }

    /// Dijkstra's algorithm from one cell to all.
    fn lengths(&self, start: usize, passage: Passage) -> Vec<Option<f64>> {
        let mut lengths = vec![None; self.surfaces.len()];
        // The bits of a positive float sort as it does.
        let mut queue = BinaryHeap::from([Reverse((0, start))]);
        while let Some(Reverse((length, index))) = queue.pop() {
            if lengths[index].is_some() {
                continue;
            }
            lengths[index] = Some(f64::from_bits(length));
            let Cell { column, row } = self.cell(index);
            let open = |dx: i32, dz: i32| self.open_index(column as i32 + dx, row as i32 + dz, passage);
            for (dx, dz) in (-1..=1).flat_map(|dx| (-1..=1).map(move |dz| (dx, dz))) {
                if let Some(next) = open(dx, 0).and(open(0, dz)).and(open(dx, dz)) {
                    let step = f64::from(dx * dx + dz * dz).sqrt();
                    queue.push(Reverse(((f64::from_bits(length) + step).to_bits(), next)));
                }
            }
        }
        lengths
    }

    pub(crate) fn grid_length(&self, from: Point, to: Point, passage: Passage) -> Result<f64, RouteError> {
        let index = |point: Point| {
            let [x, z] = [point.x, point.z].map(|at| (at.to_num::<i64>() / i64::from(self.size)) as i32);
            self.open_index(x, z, passage).filter(|_| self.obstacle(point, point, passage).is_none())
        };
        let (start, goal) = (index(from).ok_or(RouteError::StartBlocked)?, index(to).ok_or(RouteError::GoalBlocked)?);
        self.lengths(start, passage)[goal].ok_or(RouteError::Unreachable)
    }

    /// For each open cell, the first cell of its region.
    pub(crate) fn regions(&self, passage: Passage) -> Vec<Option<usize>> {
        let mut regions = vec![None; self.surfaces.len()];
        for first in 0..regions.len() {
            if regions[first].is_none() && self.surfaces[first].is_open_to(passage) {
                for (region, length) in regions.iter_mut().zip(self.lengths(first, passage)) {
                    *region = length.map(|_| first).or(*region);
                }
            }
        }
        regions
    }
}
