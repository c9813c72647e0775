//! The stick against slanting walls, and clicks that cannot be reached.

use move_client::ClientEvent;
use move_core::*;
use move_nav::{Cell, Grid, Surface};
use move_scene::Command;

use crate::world::*;

const CENTRE: Point = Point::new(6000, 0, 6000);

fn degrees(angle: i32) -> Heading {
    Heading((angle * 65_536 / 360) as u16)
}

/// A wall through the centre, which lies towards `normal`. The stick is held `off` degrees from straight into it.
/// Returns how far the hero has slid after 4 s.
fn slide(cell_size: u32, normal: i32, off: i32) -> Fixed {
    let part = |offset: Point, way: Heading| offset.x * way.step(Fixed::ONE).x + offset.z * way.step(Fixed::ONE).z;
    let surface = |cell: Cell| {
        let [x, z] = [cell.column, cell.row].map(|at| (at * cell_size + cell_size / 2) as i32);
        if part(xz(x, z) - CENTRE, degrees(normal)) > 1 { Surface::Wall } else { Surface::Ground }
    };
    let grid = Grid::from_fn(12_000 / cell_size, 12_000 / cell_size, surface).unwrap();
    let mut world = World::on(grid.with_cell_size(cell_size).unwrap(), 50, Instant::ZERO);
    let start = Point::from((CENTRE - degrees(normal).step(Fixed::from(cell_size))).round());
    world.command(Command::Teleport(start)).run(300).client().steer(HERO, Some(degrees(normal + off))).unwrap();
    world.run(4000).client().stop(HERO).unwrap();
    world.run(1000).assert_agree_and_unflagged();
    part(world.server_position() - start, degrees(normal + 90 * off.signum()))
}

#[test]
fn the_stick_slides_along_a_staircase_of_any_slant() {
    for cell_size in [25, 100] {
        for normal in [45, 135, 225, 315, 27, 63, 110, 214] {
            for off in [-60, -45, -30, 30, 45, 60] {
                let slid = slide(cell_size, normal, off);
                assert!(slid > 1200, "{slid} along cells of {cell_size}, at {off}° to a wall towards {normal}°");
            }
        }
    }
}

#[test]
fn straight_into_a_staircase_it_stays() {
    for normal in [45, 135, 225, 315] {
        for off in [-5, 5] {
            assert!(slide(100, normal, off).abs() < 150, "at {off}° to a wall towards {normal}°");
        }
    }
}

#[test]
fn by_a_setting_a_click_goes_as_near_as_it_can() {
    let walled = || grid(|column, _| if column == 10 { Surface::Wall } else { Surface::Ground });
    for goal in [xz(1050, 950), xz(2050, 950), xz(-500, 950)] {
        assert!(World::on(walled(), 50, Instant::ZERO).client().travel(HERO, goal).is_err());
        let mut world = World::on(walled(), 50, Instant::ZERO).with_settings(|settings| settings.travel_near = true);
        let end = xz(if goal.x > 0 { 999 } else { 1 }, 950);
        // The second click can get no nearer.
        for _ in 0..2 {
            world.peers[0].events.clear();
            world.client().travel(HERO, goal).unwrap();
            world.run(3000).assert_agree_and_unflagged();
            assert_eq!(world.peers[0].events, [ClientEvent::Arrived(HERO, end)]);
            assert_eq!(world.server_position(), end);
        }
    }
}
