//! From a path on the grid to a route of few, straight legs.

use alloc::vec;
use alloc::vec::Vec;

use move_core::{Passage, Point, Terrain};

use crate::Cell;

/// The points after `from`. Every change replaces two sides of a triangle by the third, so the route only gets shorter.
pub(crate) fn pull_straight(
    grid: &impl Terrain,
    place_of: impl Fn(Cell) -> Point,
    passage: Passage,
    [from, to]: [Point; 2],
    turns: &[Cell],
) -> Vec<Point> {
    let mut route = Taut { grid, passage, points: vec![from] };
    route.extend_to(place_of(turns[0]));
    for pair in turns.windows(2) {
        route.follow(pair[0], pair[1], &place_of);
    }
    route.extend_to(to);

    let mut points = route.points;
    points.remove(0);
    let corners = points.len() - 1;
    for corner in &mut points[..corners] {
        corner.y = grid.ground_height(*corner).unwrap_or(from.y).saturating_round();
    }
    points
}

/// A route whose legs are clear, and from which no point can be dropped.
struct Taut<'a, T> {
    grid: &'a T,
    passage: Passage,
    points: Vec<Point>,
}

impl<T: Terrain> Taut<'_, T> {
    /// The leg from the last point to `point` must be clear.
    fn extend_to(&mut self, point: Point) {
        while let [.., before, _] = self.points[..]
            && self.grid.is_clear(before, point, self.passage)
        {
            self.points.pop();
        }
        self.points.push(point);
    }

    /// Follows a straight or diagonal line of cells from `start`, which is the last point.
    ///
    /// A grid path may turn in the open, far from the wall that forces the turn. So the corner at `start` first slides
    /// along the line for as long as the point before it stays in sight.
    fn follow(&mut self, start: Cell, end: Cell, place_of: impl Fn(Cell) -> Point) {
        let (dx, dz) = (end.column as i32 - start.column as i32, end.row as i32 - start.row as i32);
        let grid = self.grid;
        let steps = dx.abs().max(dz.abs());
        let after = |steps: i32| {
            let (column, row) = (start.column as i32 + steps * dx.signum(), start.row as i32 + steps * dz.signum());
            place_of(Cell::new(column as u32, row as u32))
        };
        if let [.., before, _] = self.points[..] {
            let is_in_sight = |steps| grid.is_clear(before, after(steps), self.passage);
            if steps > 1 && !is_in_sight(steps) && is_in_sight(1) {
                let (mut seen, mut hidden) = (1, steps);
                while hidden - seen > 1 {
                    let middle = (seen + hidden) / 2;
                    if is_in_sight(middle) { seen = middle } else { hidden = middle }
                }
                self.extend_to(after(seen));
            }
        }
        self.extend_to(after(steps));
    }
}
