//! Routes for a body with a width.
//!
//! The body counts as a square. It fits wherever a block of cells as wide as it is open, so the search is the usual one,
//! over the first cells of such blocks.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;

use move_core::{Fixed, Passage, Point, RouteError, Terrain, Trip};

use crate::bits::Bits;
use crate::regions::Regions;
use crate::{Cell, nearest, route, search};

/// A grid as a body with a radius sees it.
pub(crate) struct Wide<'a, T> {
    pub(crate) grid: &'a T,
    /// For the trip's passage.
    pub(crate) bits: &'a Bits,
    pub(crate) cells: [u32; 2],
    pub(crate) cell_size: u32,
    pub(crate) origin: Point,
    pub(crate) search_limit: u32,
    /// At least 1.
    pub(crate) radius: u32,
}

impl<T: Terrain> Wide<'_, T> {
    /// The points after the start.
    pub(crate) fn points(&self, &Trip { from, to, passage, goes_near, .. }: &Trip) -> Result<Vec<Point>, RouteError> {
        let is_free = |point| self.grid.is_clear(point, point, passage);
        if !is_free(from) {
            return Err(RouteError::StartBlocked);
        } else if !is_free(to) && !goes_near {
            return Err(RouteError::GoalBlocked);
        } else if from == to || self.is_clear(from, to, passage) {
            return Ok(vec![to]);
        }
        let stay = || if goes_near { Ok(vec![from]) } else { Err(RouteError::Unreachable) };
        let Some(side) = self.side() else { return stay() };
        let blocks = if side == 1 { Cow::Borrowed(self.bits) } else { Cow::Owned(self.bits.squares(side)) };
        let Some(start) = self.block_by(&blocks, side, from, passage) else { return stay() };
        let route_to = |goal: Cell, end: Point| {
            if goal == start && self.grid.is_clear(from, end, passage) {
                return Ok(vec![end]);
            }
            let turns = search::shortest_path(&blocks, start, goal, self.search_limit)?.turns;
            let mut points = route::pull_straight(self, |block| self.middle(block, side), passage, [from, end], &turns);
            points.dedup();
            Ok(points)
        };

        let goal = is_free(to).then(|| self.block_by(&blocks, side, to, passage)).flatten();
        let outcome = goal.map_or(Err(RouteError::Unreachable), |goal| route_to(goal, to));
        if outcome.is_ok() || (outcome == Err(RouteError::Unreachable) && !goes_near) {
            return outcome;
        }
        let regions = Regions::new(&blocks, self.cells[1]);
        if goal.is_some_and(|goal| regions.joins(start, goal)) {
            return outcome;
        }
        // A block's middle is this far from that of its first cell.
        let shift = self.middle(Cell::default(), side) - Cell::default().level_centre(self.cell_size);
        let nearest = nearest::nearest_joined(&regions, self.cell_size, start, to - shift).map(|point| {
            let [column, _, row] = point.round().map(|at| at as u32 / self.cell_size);
            let block = Cell::new(column, row);
            (block, Point::from(Point { y: from.y, ..self.middle(block, side) }.on_ground(self.grid).round()))
        });
        match nearest {
            Some((block, end)) if goes_near && end.distance(to) < from.distance(to) => route_to(block, end),
            _ => stay(),
        }
    }

    /// The side of a block in cells, if the map has room for one.
    fn side(&self) -> Option<u32> {
        let side = (2 * u64::from(self.radius)).div_ceil(self.cell_size.into());
        u32::try_from(side).ok().filter(|&side| side <= self.cells[0].min(self.cells[1]))
    }

    /// In whole units, rounded down, with y at 0.
    fn middle(&self, block: Cell, side: u32) -> Point {
        let middle = |index: u32| (index * self.cell_size + side * self.cell_size / 2) as i32;
        self.origin + Point::new(middle(block.column), 0, middle(block.row))
    }

    /// The nearest open block that holds a free point. For a point in a niche, it is the nearest in sight within a
    /// body's width.
    fn block_by(&self, blocks: &Bits, side: u32, point: Point, passage: Passage) -> Option<Cell> {
        let local = point - self.origin;
        let [column, row] = [local.x, local.z].map(|at| at.to_num::<u32>() / self.cell_size);
        [0, side].into_iter().find_map(|extra| {
            let near =
                |index: u32, count: u32| (index + 1).saturating_sub(side + extra)..(index + extra + 1).min(count);
            let around = near(row, self.cells[1])
                .flat_map(|row| near(column, self.cells[0]).map(move |column| Cell::new(column, row)));
            let mut best: Option<(Fixed, Cell)> = None;
            for block in around.filter(|&block| blocks.is_open(block)) {
                let middle = self.middle(block, side);
                let distance = middle.distance(point);
                if best.is_none_or(|(least, _)| distance < least) && self.grid.is_clear(point, middle, passage) {
                    best = Some((distance, block));
                }
            }
            best.map(|(_, block)| block)
        })
    }

    /// Whether the square, swept along a leg, overlaps only open cells.
    fn sweeps_clear(&self, from: Point, to: Point) -> bool {
        let bits = |units: u32| i128::from(units) << Fixed::FRAC_NBITS;
        let (size, radius) = (bits(self.cell_size), bits(self.radius));
        let mut ends =
            [from, to].map(|end| end - self.origin).map(|end| [end.z, end.x].map(|at| i128::from(at.to_bits())));
        ends.sort_unstable();
        let [[z0, x0], [z1, x1]] = ends;
        let fits = |at: i128, cells: u32| radius <= at && at + radius <= i128::from(cells) * size;
        if !ends.iter().all(|&[z, x]| fits(x, self.cells[0]) && fits(z, self.cells[1])) {
            return false;
        }
        let overlapped = |a: i128, b: i128| [(a.min(b) - radius) / size, (a.max(b) + radius - 1) / size];
        let [first_row, last_row] = overlapped(z0, z1);
        (first_row..=last_row).all(|row| {
            let x_at = |z: i128| x0 + (x1 - x0) * (z.clamp(z0, z1) - z0) / (z1 - z0);
            let [first, last] = if z0 == z1 {
                overlapped(x0, x1)
            } else {
                overlapped(x_at(row * size - radius), x_at((row + 1) * size + radius))
            };
            self.bits.rows.is_span_open(row as usize + 1, first as usize + 1, last as usize + 1)
        })
    }
}

/// Only as much as pulling a route straight asks for.
impl<T: Terrain> Terrain for Wide<'_, T> {
    fn obstacle(&self, from: Point, to: Point, _passage: Passage) -> Option<Point> {
        (!self.sweeps_clear(from, to)).then_some(from)
    }

    fn ground_height(&self, at: Point) -> Option<Fixed> {
        self.grid.ground_height(at)
    }
}
