//! A grid's origin, slope limit and fingerprint, and routes for wide bodies.

use std::collections::BTreeSet;

use move_core::{COORDINATE_MAX, Passage, Point, RouteError, Step, Terrain, Trip};
use move_nav::{Cell, Grid, GridError, HeightMap, Heights, Surface};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::{config, legs, model, point, surface};

const LAND: Passage = Passage::Land;

fn hills(columns: u32, rows: u32, samples: &[i32]) -> Heights {
    let samples: Vec<i32> = samples.iter().copied().cycle().take((columns * rows) as usize).collect();
    Heights::Map(HeightMap::new(columns, rows, samples).unwrap())
}

fn wide_trip(from: Point, to: Point, radius: u32, goes_near: bool) -> Trip {
    let mut trip = Trip::new(from, to, LAND);
    trip.radius = radius;
    trip.goes_near = goes_near;
    trip
}

/// Whether a square body overlaps only ground, give or take `slack` units.
fn fits(grid: &Grid, at: Point, radius: u32, slack: f64) -> bool {
    let [x, _, z] = at.to_f64();
    let reach = f64::from(radius) - slack;
    let cells = |at: f64| ((at - reach) / 10.0).floor() as i32..((at + reach) / 10.0).ceil() as i32;
    cells(z).all(|row| cells(x).all(|column| grid.surface(Cell::new(column as u32, row as u32)) == Surface::Ground))
}

/// Every place at a multiple of half a cell of 10 units that the body can slide to.
fn slide_from(grid: &Grid, start: [i32; 2], radius: u32) -> BTreeSet<[i32; 2]> {
    let mut seen = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some([x, z]) = waiting.pop() {
        let next = [[x + 5, z], [x - 5, z], [x, z + 5], [x, z - 5]].into_iter();
        waiting.extend(next.filter(|&[x, z]| fits(grid, Point::new(x, 0, z), radius, 0.0) && seen.insert([x, z])));
    }
    seen
}

#[test]
fn an_origin_keeps_the_map_in_range() {
    let grid = Grid::new(10, 10).unwrap();
    let x = COORDINATE_MAX - 1000;
    assert_eq!(grid.clone().with_origin(x + 1, 0), Err(GridError::Origin { x: x + 1, z: 0 }));
    assert!(grid.clone().with_origin(0, -COORDINATE_MAX - 1).is_err());
    let refused = grid.with_origin(x, -COORDINATE_MAX).unwrap().with_cell_size(101);
    assert_eq!(refused, Err(GridError::CellSize { size: 101, size_max: 100 }));
}

#[test]
fn a_fingerprint_is_pinned_and_follows_all_but_the_search_limit() {
    let grid = Grid::new(3, 2).unwrap();
    assert_eq!(format!("{:016x}", grid.fingerprint()), "390083b348eaf0b8");
    assert_eq!(grid.clone().with_search_limit(1).fingerprint(), grid.fingerprint());
    let mut walled = grid.clone();
    walled.set_surface(Cell::new(2, 1), Surface::Wall).unwrap();
    let others = [
        grid.clone(),
        walled,
        Grid::new(2, 3).unwrap(),
        grid.clone().with_cell_size(50).unwrap(),
        grid.clone().with_origin(0, -1).unwrap(),
        grid.clone().with_slope_limit(Some(0)),
        grid.clone().with_heights(Heights::Unknown),
        grid.clone().with_heights(hills(2, 2, &[0])),
        grid.with_heights(hills(2, 2, &[0, 1])),
    ];
    assert_eq!(others.iter().map(Grid::fingerprint).collect::<BTreeSet<_>>().len(), others.len());
}

#[cfg(feature = "serde")]
#[test]
fn the_origin_and_the_slope_limit_are_stored_only_if_they_are_set() {
    let plain = Grid::new(3, 1).unwrap().with_heights(hills(4, 2, &[0, 50, 400, 400]));
    let text = serde_json::to_string(&plain).unwrap();
    assert!(!text.contains("origin") && !text.contains("slope"));
    let grid = plain.with_origin(-70, 9).unwrap().with_slope_limit(Some(100));
    let copy: Grid = serde_json::from_str(&serde_json::to_string(&grid).unwrap()).unwrap();
    assert!(copy == grid && copy.is_steep(Cell::new(1, 0)));
}

#[test]
fn a_body_of_many_cells_needs_a_gap_as_wide_as_it_is() {
    let is_wall = |cell: Cell| cell.row == 100 && !(130..200).contains(&cell.column);
    let grid = Grid::from_fn(300, 200, |cell| if is_wall(cell) { Surface::Wall } else { Surface::Ground }).unwrap();
    let (from, to) = (Point::new(4000, 0, 4000), Point::new(4000, 0, 16_000));
    assert!(grid.plan(&wide_trip(from, to, 3500, false)).unwrap().iter().any(|step| step.end().x == 16_500));
    assert_eq!(grid.plan(&wide_trip(from, to, 3501, false)), Err(RouteError::Unreachable));
    assert_eq!(grid.plan(&wide_trip(from, to, u32::MAX, true)), Ok(vec![Step::Walk(from)]));
    assert_eq!(grid.with_search_limit(3).plan(&wide_trip(from, to, 3500, true)), Err(RouteError::SearchLimit));
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn an_origin_moves_every_answer_and_changes_none(
        model in model(),
        legs in legs(6),
        [x, z] in [-COORDINATE_MAX..1000, -1000..1000],
        radius in 0..3_u32,
    ) {
        let grid = model.grid().with_heights(hills(3, 2, &[0, 70, -20, 5]));
        let moved = grid.clone().with_origin(x, z).unwrap();
        let shift = Point::new(x, 0, z);
        for [from, to] in legs.into_iter().map(|leg| leg.map(|end| point(&model, end))) {
            prop_assert_eq!(moved.obstacle(from + shift, to + shift, LAND), grid.obstacle(from, to, LAND).map(|at| at + shift));
            prop_assert_eq!(moved.is_water(from + shift), grid.is_water(from));
            prop_assert_eq!(moved.ground_height(from + shift), grid.ground_height(from));
            prop_assert_eq!(moved.cell_at(from + shift).map(|cell| moved.centre(cell) - shift), grid.cell_at(from).map(|cell| grid.centre(cell)));
            let ends = |grid: &Grid, shift: Point| {
                let steps = grid.plan(&wide_trip(from + shift, to + shift, radius * model.size / 2, true))?;
                Ok::<Vec<_>, RouteError>(steps.into_iter().map(|step| step.end() - shift).collect())
            };
            prop_assert_eq!(ends(&moved, shift), ends(&grid, Point::ZERO));
        }
    }

    #[test]
    fn steep_ground_is_closed_and_is_still_ground(
        samples in vec(0..120, 49),
        limit in 0..150_u32,
        changes in vec((0..6_u32, 0..6_u32, surface()), 0..20),
    ) {
        let mut plain = Grid::new(6, 6).unwrap().with_heights(hills(7, 7, &samples));
        let mut limited = Grid::new(6, 6).unwrap().with_slope_limit(Some(limit)).with_heights(hills(7, 7, &samples));
        for (column, row, surface) in changes {
            let cell = Cell::new(column, row);
            prop_assert_eq!(limited.set_surface(cell, surface), plain.set_surface(cell, surface));
        }
        for (cell, surface) in plain.cells() {
            let height = |x: u32, z: u32| samples[((cell.row + z) * 7 + cell.column + x) as usize];
            let grade = |[x, z]: [u32; 2]| (height(1, z) - height(0, z)).pow(2) + (height(x, 1) - height(x, 0)).pow(2);
            let is_steep = [[0, 0], [0, 1], [1, 0], [1, 1]].into_iter().any(|corner| grade(corner) as u32 > limit.pow(2));
            let is_open = surface == Surface::Water || (surface == Surface::Ground && !is_steep);
            let middle = plain.centre(cell);
            prop_assert_eq!(limited.is_reachable(middle, middle, Passage::LandAndWater), is_open);
            prop_assert_eq!(limited.surface(cell), surface);
        }
        prop_assert_eq!(&limited, &plain.clone().with_slope_limit(Some(limit)));
        prop_assert_eq!(limited.with_slope_limit(None), plain);
    }

    #[test]
    fn a_wide_body_goes_wherever_it_can_slide_and_overlaps_no_wall(
        walls in vec((0..16_u32, 0..16_u32), 0..40),
        radius in 1..22_u32,
        ends in vec([[1..32, 1..32], [1..32, 1..32]], 12),
    ) {
        let is_wall = |cell: Cell| walls.contains(&(cell.column, cell.row));
        let grid = Grid::from_fn(16, 16, |cell| if is_wall(cell) { Surface::Wall } else { Surface::Ground });
        let grid = grid.unwrap().with_cell_size(10).unwrap();
        for [start, goal] in ends.into_iter().map(|ends| ends.map(|end| end.map(|halves: i32| 5 * halves))) {
            let [from, to] = [start, goal].map(|[x, z]| Point::new(x, 0, z));
            let is_roomy = |at| fits(&grid, at, radius, 0.0);
            if is_roomy(from) && is_roomy(to) {
                let refusal = (!slide_from(&grid, start, radius).contains(&goal)).then_some(RouteError::Unreachable);
                prop_assert_eq!(grid.plan(&wide_trip(from, to, radius, false)).err(), refusal, "{} to {}", from, to);
            }
            let Ok(steps) = grid.plan(&wide_trip(from, to, radius, true)) else {
                prop_assert!(!grid.is_clear(from, from, LAND));
                continue;
            };
            let mut here = from;
            for next in steps.iter().map(|step| step.end()) {
                prop_assert!(grid.is_clear(here, next, LAND));
                prop_assert!(next == to || next == from || is_roomy(next));
                let mut on_the_way = (0..=64).map(|part| here.toward(next, here.distance(next) * part / 64));
                let is_exempt = !is_roomy(here) || !is_roomy(next);
                prop_assert!(is_exempt || on_the_way.all(|at| fits(&grid, at, radius, 0.01)), "{} to {}", here, next);
                here = next;
            }
            prop_assert!(here.distance(to) <= from.distance(to));
        }
    }
}
