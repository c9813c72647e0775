//! Limits, settings and the stored form, by example.

use move_core::{Fixed, Passage, Point, RouteError, Terrain};
use move_nav::{Cell, Grid, GridError, HeightMap, Heights, Surface};

fn drawn(rows: &[&str]) -> Grid {
    let surface = |cell: Cell| match rows[cell.row as usize].as_bytes()[cell.column as usize] {
        b'#' => Surface::Wall,
        b'~' => Surface::Water,
        _ => Surface::Ground,
    };
    Grid::from_fn(rows[0].len() as u32, rows.len() as u32, surface).unwrap()
}

#[test]
fn sizes_past_the_limits_are_refused() {
    for (columns, rows) in [(0, 5), (16_385, 1), (4097, 4096), (u32::MAX, u32::MAX)] {
        assert_eq!(Grid::new(columns, rows), Err(GridError::Size { columns, rows }));
    }
    for size in [0, 1, 100_000_001] {
        assert_eq!(
            Grid::new(10, 1).unwrap().with_cell_size(size),
            Err(GridError::CellSize { size, size_max: 100_000_000 })
        );
    }
    let cell = Cell::new(2, 0);
    assert_eq!(
        drawn(&[".."]).set_surface(cell, Surface::Ground),
        Err(GridError::Outside { cell, columns: 2, rows: 1 })
    );
    assert_eq!(HeightMap::new(1, 2, [0, 0]), Err(GridError::HeightMapSize { columns: 1, rows: 2 }));
    assert_eq!(HeightMap::new(2, 2, [0, 0, 0]), Err(GridError::Count { expected: 4, found: 3 }));
    assert_eq!(
        HeightMap::new(2, 2, [0, 0, i32::MIN, 0]),
        Err(GridError::Height { column: 0, row: 1, height: i32::MIN })
    );
}

#[test]
fn the_longest_map_works_out_to_its_far_corner() {
    let mut grid = Grid::new(Grid::SIDE_MAX, 3).unwrap().with_cell_size(61_035).unwrap();
    grid.set_surface(Cell::new(16_382, 1), Surface::Wall).unwrap();
    let (from, to) = (grid.centre(Cell::new(0, 1)), grid.centre(Cell::new(16_383, 1)));
    assert_eq!(grid.obstacle(from, to, Passage::Land), Some(Point { x: Fixed::from_num(16_382 * 61_035), ..from }));
    assert_eq!(grid.route(from, to, Passage::Land).unwrap().len(), 2);
    assert_eq!(grid.grid_length(from, to, Passage::Land).unwrap().round(), 16_384);
}

#[test]
fn each_passage_has_its_own_routes() {
    let grid = drawn(&[".~.", ".~.", "..."]);
    let [west, river, east] = [0, 1, 2].map(|column| grid.centre(Cell::new(column, 0)));
    assert_eq!(grid.route(west, east, Passage::Land), Ok(vec![Point::new(50, 0, 250), Point::new(250, 0, 250), east]));
    assert_eq!(grid.route(west, east, Passage::LandAndWater), Ok(vec![east]));
    assert_eq!(grid.route(west, river, Passage::Water), Err(RouteError::StartBlocked));
    assert_eq!(grid.route(west, river, Passage::Land), Err(RouteError::GoalBlocked));
    assert_eq!([99, 100, 200, 201].map(|x| grid.is_water(Point::new(x, 0, 50))), [false, true, true, false]);
}

#[test]
fn only_a_reachable_goal_out_of_sight_needs_a_search() {
    let grid = drawn(&[".#.#.", "...#."]).with_search_limit(0);
    let route = |column, row| grid.route(Point::new(50, 0, 50), grid.centre(Cell::new(column, row)), Passage::Land);
    assert_eq!(route(0, 1), Ok(vec![Point::new(50, 0, 150)]));
    assert_eq!(route(2, 0), Err(RouteError::SearchLimit));
    assert_eq!(route(4, 0), Err(RouteError::Unreachable));
}

#[test]
fn corners_of_a_route_are_on_the_ground() {
    let (from, to) = (Point::new(50, 7, 50), Point::new(250, 9, 50));
    let ramp = Heights::Map(HeightMap::new(2, 2, [0, 100, 0, 100]).unwrap());
    for (heights, expected, height, detail) in [
        (Heights::Level, [0, 0, 9], Some(0), None),
        (Heights::Unknown, [7, 7, 9], None, None),
        (ramp, [17, 83, 9], Some(100), Some(100)),
    ] {
        let grid = drawn(&[".#.", "..."]).with_heights(heights);
        let route = grid.route(from, to, Passage::Land).unwrap();
        assert_eq!(route.iter().map(|point| point.y).collect::<Vec<_>>(), expected.map(Fixed::from_num));
        assert_eq!(grid.ground_height(Point::new(9000, 0, 0)), height.map(Fixed::from_num));
        assert_eq!(grid.ground_detail(), detail.map(Fixed::from_num));
    }
}

#[test]
fn threads_share_a_grid() {
    let grid = drawn(&[".#.", "..."]);
    let route = || grid.route(Point::new(50, 0, 50), Point::new(250, 0, 50), Passage::Land);
    assert_eq!(std::thread::scope(|scope| scope.spawn(route).join().unwrap()), route());
}

#[cfg(feature = "serde")]
#[test]
fn the_stored_form_is_pinned_and_validated() {
    let grid = drawn(&["#..", ".~~"]);
    assert_eq!(postcard::to_allocvec(&grid).unwrap(), [3, 2, 100, 192, 132, 61, 0, 3, 0, 1, 1, 3, 2, 2]);
    let json = serde_json::to_string(&grid).unwrap();
    let runs = r#""runs":[["wall",1],["ground",3],["water",2]]"#;
    assert_eq!(
        json,
        format!(r#"{{"columns":3,"rows":2,"cell_size":100,"search_limit":1000000,"heights":"level",{runs}}}"#)
    );
    for (old, new, cause) in [
        (r#""water",2"#, r#""water",4000000000"#, "expected 6 values, but found 4000000004"),
        (r#""rows":2"#, r#""rows":1000000000"#, "3 x 1000000000 cells is out of range"),
        (r#""cell_size":100"#, r#""cell_size":0"#, "cell size of 0"),
        (r#""level""#, r#"{"map":{"columns":2,"rows":2,"samples":[1]}}"#, "expected 4 values, but found 1"),
    ] {
        let error = serde_json::from_str::<Grid>(&json.replace(old, new)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
