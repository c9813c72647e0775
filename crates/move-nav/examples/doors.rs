//! Draws a walker's route as the doors of a keep shut one by one.

use std::error::Error;

use move_core::{Passage, Terrain};
use move_nav::{Cell, Grid, Surface};

const KEEP: [&str; 7] = [
    "..........#.........",
    "....................",
    "..........#....~~~..",
    "...####...#....~~~..",
    "..........#.........",
    "....................",
    "..........#.........",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut grid = Grid::from_fn(20, 7, |cell| match KEEP[cell.row as usize].as_bytes()[cell.column as usize] {
        b'#' => Surface::Wall,
        b'~' => Surface::Water,
        _ => Surface::Ground,
    })?;
    show_route(&grid);
    for door in [Cell::new(10, 1), Cell::new(10, 5)] {
        println!("The door at {door} shuts.");
        grid.set_surface(door, Surface::Wall)?;
        show_route(&grid);
    }
    Ok(())
}

fn show_route(grid: &Grid) {
    let start = grid.centre(Cell::new(1, 1));
    let route = match grid.route(start, grid.centre(Cell::new(19, 2)), Passage::Land) {
        Ok(route) => route,
        Err(error) => return println!("No route: {error}."),
    };
    for (cell, surface) in grid.cells() {
        match (route.iter().position(|&point| point == grid.centre(cell)), surface) {
            (Some(index), _) => print!("{}", index + 1),
            _ if grid.centre(cell) == start => print!("0"),
            (_, Surface::Ground) => print!("."),
            (_, Surface::Water) => print!("~"),
            _ => print!("#"),
        }
        if cell.column + 1 == grid.columns() {
            println!();
        }
    }
}
