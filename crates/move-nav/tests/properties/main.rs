//! The terrains against slow, plain models.

mod grid_settings;
mod mesh;
mod model;

use model::Model;
use move_core::{Fixed, Passage, Point, RouteError, Terrain};
use move_nav::{Cell, Grid, HeightMap, Heights, Surface};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PASSAGES: [Passage; 3] = [Passage::Land, Passage::Water, Passage::LandAndWater];

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn surface() -> impl Strategy<Value = Surface> {
    prop::sample::select(vec![Surface::Wall, Surface::Ground, Surface::Water])
}

/// Small maps, and thin ones whose lines span several words, from empty to crowded.
fn model() -> impl Strategy<Value = Model> {
    let size = prop_oneof![3 => (1..24u32, 1..24u32), 1 => (60..200u32, 1..7u32), 1 => (1..7u32, 60..200u32)];
    let cell_size = prop::sample::select(vec![2, 3, 7, 100, 4_000_000]);
    let walls = prop::sample::select(vec![0, 1, 3, 10, 20, 35]);
    (size, cell_size, walls, prop::sample::select(vec![0, 0, 3, 60])).prop_flat_map(
        |((columns, rows), size, walls, water)| {
            vec(0..100, (columns * rows) as usize).prop_map(move |rolls| {
                let surface = |roll: i32| match roll {
                    _ if roll < walls => Surface::Wall,
                    _ if roll < walls + water => Surface::Water,
                    _ => Surface::Ground,
                };
                Model { columns, rows, size, surfaces: rolls.into_iter().map(surface).collect() }
            })
        },
    )
}

/// A coordinate on or just off a map of any size, often on or next to an edge.
#[derive(Debug, Clone, Copy)]
struct Place {
    cell: u32,
    sixteenths: i64,
    nudge: i64,
}

fn place() -> impl Strategy<Value = Place> {
    let sixteenths = prop_oneof![Just(0), Just(8), 0..16i64];
    (0..100_000u32, sixteenths, prop_oneof![3 => Just(0), 1 => -1..=1i64, 1 => -4000..4000i64])
        .prop_map(|(cell, sixteenths, nudge)| Place { cell, sixteenths, nudge })
}

fn point(model: &Model, [x, z]: [Place; 2]) -> Point {
    let at = |place: Place, cells: u32| {
        let size = i64::from(model.size) << 16;
        Fixed::from_bits(i64::from(place.cell % (cells + 1)) * size + place.sixteenths * size / 16 + place.nudge)
    };
    Point { x: at(x, model.columns), y: Fixed::ZERO, z: at(z, model.rows) }
}

fn legs(count: usize) -> impl Strategy<Value = Vec<[[Place; 2]; 2]>> {
    vec([[place(), place()], [place(), place()]], count)
}

fn wild() -> impl Strategy<Value = Point> {
    let bits = || prop_oneof![any::<i64>(), Just(i64::MIN), Just(i64::MAX), -(1i64 << 47)..1 << 47, 0..1i64 << 24];
    [bits(), bits(), bits()].prop_map(|bits| bits.map(Fixed::from_bits)).prop_map(|[x, y, z]| Point { x, y, z })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_leg_stops_where_it_first_touches_a_closed_cell(model in model(), legs in legs(20)) {
        let grid = model.grid();
        for ([from, to], passage) in legs.into_iter().flat_map(|leg| PASSAGES.map(|passage| (leg, passage))) {
            let (from, to) = (point(&model, from), point(&model, to));
            let expected = model.obstacle(from, to, passage);
            prop_assert_eq!(grid.obstacle(from, to, passage), expected, "{} to {}", from, to);
            prop_assert_eq!(grid.is_clear(from, to, passage), expected.is_none());
            prop_assert_eq!(grid.is_clear(to, from, passage), expected.is_none());
            prop_assert!(expected.is_none_or(|contact| !grid.is_clear(contact, contact, passage)));
        }
    }

    #[test]
    fn mirrored_and_transposed_legs_meet_mirrored_and_transposed_obstacles(model in model(), legs in legs(20)) {
        let grid = model.grid();
        let (columns, rows) = (grid.columns(), grid.rows());
        let mirrored = Grid::from_fn(columns, rows, |cell| grid.surface(Cell::new(columns - 1 - cell.column, cell.row)));
        let transposed = Grid::from_fn(rows, columns, |cell| grid.surface(Cell::new(cell.row, cell.column)));
        let (mirrored, transposed) = (mirrored?.with_cell_size(model.size)?, transposed?.with_cell_size(model.size)?);
        let mirror = |point: Point| Point { x: Fixed::from_num(columns * model.size) - point.x, ..point };
        let transpose = |point: Point| Point { x: point.z, z: point.x, ..point };
        for [from, to] in legs.into_iter().map(|leg| leg.map(|end| point(&model, end))) {
            let contact = grid.obstacle(from, to, Passage::Land);
            prop_assert_eq!(mirrored.obstacle(mirror(from), mirror(to), Passage::Land), contact.map(mirror));
            prop_assert_eq!(transposed.obstacle(transpose(from), transpose(to), Passage::Land), contact.map(transpose));
            prop_assert_eq!(mirrored.is_water(mirror(from)), grid.is_water(from));
        }
    }

    #[test]
    fn points_of_any_size_get_consistent_answers(model in model(), inside in [place(), place()], a in wild(), b in wild()) {
        let peaks = HeightMap::new(2, 2, [1_000_000_000, -1_000_000_000, -1_000_000_000, 1_000_000_000])?;
        let (grid, inside) = (model.grid().with_heights(Heights::Map(peaks)), point(&model, inside));
        for (from, to) in [(inside, a), (a, inside), (a, b)] {
            let contact = grid.obstacle(from, to, Passage::Land);
            prop_assert_eq!(contact.is_none(), grid.is_clear(from, to, Passage::Land));
            prop_assert!(contact.is_none_or(|contact| !grid.is_clear(contact, contact, Passage::Land)));
            prop_assert_eq!(grid.route(from, to, Passage::Land).is_ok(), grid.is_reachable(from, to, Passage::Land));
            prop_assert!(grid.ground_height(to).is_some_and(|height| height.abs() <= 1_000_000_000));
            prop_assert!(!grid.is_water(to) || !grid.is_clear(to, to, Passage::Land));
        }
    }

    #[test]
    fn routes_are_shortest_clear_and_taut(model in model(), legs in legs(12)) {
        let grid = model.grid();
        for ([from, to], passage) in legs.into_iter().flat_map(|leg| PASSAGES.map(|passage| (leg, passage))) {
            let (from, to) = (point(&model, from), point(&model, to));
            let (route, best) = (grid.route(from, to, passage), model.grid_length(from, to, passage));
            prop_assert_eq!(route.as_ref().err(), best.as_ref().err());
            let (Ok(route), Ok(best)) = (route, best) else { continue };
            prop_assert!((grid.grid_length(from, to, passage)?.to_num::<f64>() - best).abs() < 1e-5);

            let path = [&[from][..], &route].concat();
            let centre = |point| grid.centre(grid.cell_at(point).unwrap());
            prop_assert_eq!(route.last(), Some(&to));
            prop_assert!(route[..route.len() - 1].iter().all(|&corner| corner == centre(corner)));
            prop_assert!(path.windows(2).all(|leg| grid.is_clear(leg[0], leg[1], passage)));
            prop_assert!(path.windows(3).all(|bend| !grid.is_clear(bend[0], bend[2], passage)));
            let length: f64 = path.windows(2).map(|leg| leg[0].distance(leg[1]).to_num::<f64>()).sum();
            let ends = (from.distance(centre(from)) + to.distance(centre(to))).to_num::<f64>();
            prop_assert!(length <= best * f64::from(model.size) + ends + 0.01);
        }
    }

    #[test]
    fn a_route_near_ends_as_near_as_any_cell_that_can_be_reached(model in model(), legs in legs(6), shift in -2..=2i32) {
        let grid = model.grid();
        let size = f64::from(model.size);
        for passage in PASSAGES {
            let regions = model.regions(passage);
            for [from, to] in legs.iter().map(|leg| leg.map(|end| point(&model, end))) {
                // Some goals are off the map.
                let to = to + Point::new(shift * model.size as i32, 0, -shift * model.size as i32);
                let route = grid.route_near(from, to, passage);
                if !grid.is_clear(from, from, passage) {
                    prop_assert_eq!(route, Err(RouteError::StartBlocked));
                    continue;
                }
                let path = [&[from][..], &route?].concat();
                prop_assert!(path.windows(2).all(|leg| grid.is_clear(leg[0], leg[1], passage)));

                let start = grid.cell_at(from).unwrap();
                let region = regions[(start.row * model.columns + start.column) as usize];
                let gap = |at: f64, cell: u32| (at - at.clamp(f64::from(cell) * size, f64::from(cell + 1) * size)).abs();
                let cells = (0..regions.len()).filter(|&index| regions[index] == region).map(|index| model.cell(index));
                let [x, _, z] = to.to_f64();
                let least = cells.map(|cell| gap(x, cell.column).hypot(gap(z, cell.row))).fold(f64::MAX, f64::min);
                // It ends a unit inside its cell along each axis, and goes by the rounded goal.
                let left = path[path.len() - 1].distance(to).to_num::<f64>();
                prop_assert!(left <= least + 2.9, "{} is left from {} to {}, and {} could be", left, from, to, least);
                prop_assert!(grid.route(from, to, passage).is_err() || left == 0.0);
            }
        }
    }

    #[test]
    fn the_nearest_shore_of_a_lake_is_dry_and_about_the_nearest(width in 1..40u32, depth in 1..40u32, at in [place(), place()]) {
        let is_lake = |cell: Cell| (1..=width).contains(&cell.column) && (1..=depth).contains(&cell.row);
        let grid = Grid::from_fn(width + 2, depth + 2, |cell| if is_lake(cell) { Surface::Water } else { Surface::Ground })?;
        let lake = Model { columns: width, rows: depth, size: 100, surfaces: Vec::new() };
        let at = point(&lake, at) + Point::new(100, 0, 100);
        if grid.is_water(at) {
            let shore = at.nearest_shore(&grid).unwrap();
            let [x, _, z] = at.to_f64();
            let banks = [x - 100.0, z - 100.0, f64::from(width + 1) * 100.0 - x, f64::from(depth + 1) * 100.0 - z];
            prop_assert!(grid.is_clear(shore, shore, Passage::Land));
            prop_assert!(at.distance(shore).to_num::<f64>() <= banks.into_iter().fold(f64::MAX, f64::min) + 3.0);
        }
    }

    #[test]
    fn doors_keep_the_regions_right_and_leave_clones_alone(
        mut model in model(),
        changes in vec((any::<prop::sample::Index>(), surface()), 1..40),
    ) {
        let (original, mut grid) = (model.clone(), model.grid());
        let clone = grid.clone();
        for (index, surface) in changes {
            let index = index.index(model.surfaces.len());
            let old = std::mem::replace(&mut model.surfaces[index], surface);
            prop_assert_eq!(grid.set_surface(model.cell(index), surface), Ok(old));
        }
        prop_assert_eq!(&grid, &model.grid());
        prop_assert_eq!(clone, original.grid());
        for passage in PASSAGES {
            let regions = model.regions(passage);
            let centre = |index| grid.centre(model.cell(index));
            for first in (0..regions.len()).filter(|&index| regions[index] == Some(index)) {
                for (index, &region) in regions.iter().enumerate() {
                    prop_assert_eq!(grid.is_reachable(centre(first), centre(index), passage), region == Some(first));
                }
            }
        }
    }

    #[test]
    fn a_search_limit_gives_the_same_route_or_none(model in model(), legs in legs(12), limit in 0..100u32) {
        let (grid, limited) = (model.grid(), model.grid().with_search_limit(limit));
        for [from, to] in legs.into_iter().map(|leg| leg.map(|end| point(&model, end))) {
            match limited.route(from, to, Passage::Land) {
                Err(RouteError::SearchLimit) => prop_assert!(grid.route(from, to, Passage::Land).is_ok()),
                answer => prop_assert_eq!(answer, grid.route(from, to, Passage::Land)),
            }
        }
    }

    #[test]
    fn heights_are_bilinear(samples in vec(-100_000..100_000i32, 12), x in 0..=600i32, z in 0..=1000i32) {
        let grid = Grid::new(6, 10)?.with_heights(Heights::Map(HeightMap::new(4, 3, samples.clone())?));
        let weight = |at: i32, spacing: f64, index: usize| (1.0 - (f64::from(at) / spacing - index as f64).abs()).max(0.0);
        let weighted = |index: usize| f64::from(samples[index]) * weight(x, 200.0, index % 4) * weight(z, 500.0, index / 4);
        let height = grid.ground_height(Point::new(x, 0, z)).unwrap().to_num::<f64>();
        prop_assert!((height - (0..12).map(weighted).sum::<f64>()).abs() < 2e-5);
    }

    #[cfg(feature = "serde")]
    #[test]
    fn a_stored_grid_comes_back_equal_and_damage_never_panics(model in model(), at: prop::sample::Index, byte: u8) {
        let grid = model.grid().with_heights(Heights::Map(HeightMap::new(2, 2, [1, 2, 3, -4])?));
        let mut bytes = postcard::to_allocvec(&grid).unwrap();
        prop_assert_eq!(postcard::from_bytes(&bytes), Ok(grid));
        *at.get_mut(&mut bytes) = byte;
        if let Ok(damaged) = postcard::from_bytes::<Grid>(&bytes) {
            prop_assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&damaged).unwrap()), Ok(damaged));
        }
    }
}
