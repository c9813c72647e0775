//! Places to stand on, on either kind of map.

use move_core::{Passage, Point, Terrain, Trip};
use move_nav::{AnyMap, Cell, Grid, NavMesh};
use rand::Rng;

/// Draws that may miss before a search for a spot gives up.
const TRIES_MAX: usize = 200;

/// The length that "cells" stand for. A mesh has none, so there it is a metre.
pub(crate) fn cell_size(map: &AnyMap) -> u32 {
    if let AnyMap::Grid(grid) = map { grid.cell_size() } else { Grid::CELL_SIZE_DEFAULT }
}

/// The centres of the polygons of dry ground.
pub(super) fn polygon_spots(mesh: &NavMesh) -> impl Iterator<Item = Point> {
    mesh.polygons().filter_map(|polygon| standing_at(mesh, mean(polygon.corners()), Passage::Land))
}

fn mean(points: impl ExactSizeIterator<Item = Point>) -> Point {
    let count = points.len() as i64;
    let sum = points.fold(Point::ZERO, |sum, point| sum + point);
    Point { x: sum.x / count, y: sum.y / count, z: sum.z / count }
}

fn standing_at(mesh: &NavMesh, near: Point, passage: Passage) -> Option<Point> {
    let spot = Point::from(Point::from(near.round()).on_ground(mesh).round());
    mesh.is_clear(spot, spot, passage).then_some(spot)
}

/// Whether there is a way there and back, so that a one-way link strands nobody.
pub(crate) fn are_joined(map: &AnyMap, from: Point, to: Point, passage: Passage) -> bool {
    match map {
        AnyMap::Grid(grid) => grid.is_reachable(from, to, passage),
        AnyMap::Mesh(mesh) => {
            [(from, to), (to, from)].iter().all(|&(a, b)| mesh.is_reachable(&Trip::new(a, b, passage)))
        }
        _ => false,
    }
}

/// A spot that is joined to `from`, and is at most `cells` away along each axis. On a grid, it is a cell's centre.
pub(crate) fn spot_near(
    map: &AnyMap,
    from: Point,
    cells: u32,
    passage: Passage,
    random: &mut impl Rng,
) -> Option<Point> {
    for _ in 0..TRIES_MAX {
        let spot = match map {
            AnyMap::Grid(grid) => Some(draw_cell(grid, from, cells, random)?),
            AnyMap::Mesh(mesh) => standing_at(mesh, draw_point(mesh, from, cells, random), passage),
            _ => return None,
        };
        if spot.is_some_and(|spot| !from.is_within(1.into(), spot) && are_joined(map, from, spot, passage)) {
            return spot;
        }
    }
    None
}

fn draw_cell(grid: &Grid, from: Point, cells: u32, random: &mut impl Rng) -> Option<Point> {
    let Cell { column, row } = grid.cell_at(from)?;
    let mut near = |middle: u32, count: u32| {
        random.random_range(middle.saturating_sub(cells)..=middle.saturating_add(cells).min(count - 1))
    };
    Some(grid.centre(Cell::new(near(column, grid.columns()), near(row, grid.rows()))))
}

/// At any height, so that every floor has its chance.
fn draw_point(mesh: &NavMesh, from: Point, cells: u32, random: &mut impl Rng) -> Point {
    let [low, high] = mesh.bounds().map(Point::round);
    let middle = from.round();
    let flat_reach = cells.saturating_mul(Grid::CELL_SIZE_DEFAULT);
    let mut near = |axis: usize, reach: u32| {
        let middle = middle[axis].clamp(low[axis], high[axis]);
        let first = middle.saturating_sub_unsigned(reach).max(low[axis]);
        random.random_range(first..=middle.saturating_add_unsigned(reach).min(high[axis]))
    };
    Point::new(near(0, flat_reach), near(1, u32::MAX), near(2, flat_reach))
}
