//! Poses in floats. Every frame of every test in this folder compares them with the exact ones.

use move_core::*;
use move_nav::{Cell, Surface};
use move_scene::Unit;

use crate::world::*;

#[test]
fn a_crowd_that_turns_brakes_and_flies_is_sketched_where_it_is() {
    let pillars = grid(|column, row| if column % 4 == 2 && row % 3 == 2 { Surface::Wall } else { Surface::Ground });
    let mut world = World::on(pillars, 40, Instant::from_millis(1_800_000_000_000));
    let spawn = |index| Unit::at(xz(50, 50 + 100 * index)).with_speed(200 + 70 * index);
    let crowd: Vec<_> = (0..12).map(|index| world.scene.spawn(spawn(index)).unwrap()).collect();
    let mut flights = 0;
    for round in 0..200 {
        let (unit, goal) = (crowd[round as usize % 12], xz(50 + 400 * (round * 7 % 5), 50 + 100 * (round * 11 % 17)));
        let _ = match round % 5 {
            0 => world.scene.command(unit, Special::knockback(goal, 300, ms(400))),
            1 => world.scene.command(unit, Special::leap(goal, ms(600), 150)),
            _ => world.scene.travel(unit, goal),
        };
        flights += world.run(130).client().poses().filter(|pose| pose.flight.is_some()).count();
    }
    assert!(flights > 50 && world.client().poses().count() == 13, "{flights}");
}

#[test]
fn a_new_map_has_none_of_the_last_one_s_changes() {
    let mut world = World::new(40);
    let door = Cell::new(10, 1);
    let mut client = world.client().clone();
    let mut news = GroundNews::default();
    news.changes.push(GroundChange { part: 310, state: 1 });
    client.handle_update(&with(Update::default(), |update| update.ground = Some(news)));
    assert_eq!(client.terrain().surface(door), Surface::Wall);

    client.reconnect();
    client.replace_terrain(grid(|_, _| Surface::Water));
    client.handle_update(&Update::default());
    assert_eq!(client.terrain().surface(door), Surface::Water);
}
