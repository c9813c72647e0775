//! Clicks, the stick and jumps.

use move_client::{ClientError, ClientEvent};
use move_core::*;
use move_nav::{Cell, Surface};

use crate::world::*;

fn world_with(surface: impl Fn(u32, u32) -> Surface) -> World {
    World::on(grid(surface), 80, Instant::ZERO)
}

#[test]
fn a_long_route_goes_in_pieces_without_a_pause() {
    let is_wall = |column: u32, row| column % 3 == 2 && if column.is_multiple_of(2) { row != 3 } else { row != 0 };
    let mut world =
        world_with(|column, row| if row > 3 || is_wall(column, row) { Surface::Wall } else { Surface::Ground });
    world.client().travel(HERO, xz(15_050, 150)).unwrap();
    while world.client().goal(HERO).is_some() {
        assert_eq!(world.pose().speed, 600);
        world.run(10);
    }
    world.run(500).assert_agree_and_unflagged();
    assert_eq!(world.server_position(), xz(15_050, 150));
    assert!(world.peers[0].sent.iter().filter(|request| request.path.len() == Request::POINTS_MAX).count() >= 3);
    assert_eq!(world.client().travel(HERO, xz(50, 950)), Err(ClientError::Move(RouteError::GoalBlocked.into())));
}

#[test]
fn the_stick_slides_along_a_wall_and_runs_on_the_spot_in_a_corner() {
    let mut world = world_with(|column, row| if column >= 5 || row >= 20 { Surface::Wall } else { Surface::Ground });
    world.client().steer(HERO, Some(Heading(10_000))).unwrap();
    let sliding = world.run(2000).pose();
    assert!(sliding.speed == 600 && sliding.position.x > 480, "{sliding:?}");
    world.run(3000).assert_agree_and_unflagged();
    assert!(world.server_position().is_within(30.into(), xz(500, 2000)));
    assert!(world.pose().look.near_block && world.scene.unit(world.peers[0].hero).unwrap().look().near_block);
    world.client().steer(HERO, None).unwrap();
    world.run(300);
    assert!(!world.scene.unit(world.peers[0].hero).unwrap().look().near_block);
}

#[test]
fn turns_are_merged_and_a_silent_stick_stops_within_a_second() {
    let mut world = World::new(80);
    for frame in 0..200 {
        world.client().steer(HERO, Some(Heading(12_000 + frame % 7 * 700))).unwrap();
        world.run(10);
    }
    assert!(world.peers[0].sent.len() <= 21, "{} requests", world.peers[0].sent.len());
    world.peers[0].is_asleep = true;
    world.run(1100);
    assert!(!world.scene.unit(world.peers[0].hero).unwrap().is_moving());
}

#[test]
fn a_river_is_swum_and_left_by_itself() {
    let mut world = world_with(|column, _| if (10..20).contains(&column) { Surface::Water } else { Surface::Ground });
    world.client().travel(HERO, xz(3050, 950)).unwrap();
    world.run(7000).assert_agree_and_unflagged();
    let attitude =
        |event: &Event| if let EventKind::GaitChanged { new, .. } = event.kind { Some(new.attitude) } else { None };
    assert_eq!(world.events.iter().filter_map(attitude).collect::<Vec<_>>(), [Attitude::Swim, Attitude::Stand]);
    assert_eq!(world.server_position(), xz(3050, 950));
}

#[test]
fn a_jump_keeps_the_route_and_is_refused_locally_when_it_would_be_by_the_server() {
    let mut world = World::new(80);
    world.client().travel(HERO, xz(3150, 150)).unwrap();
    world.run(500).client().jump(HERO).unwrap();
    assert_eq!((world.run(300).pose().flight, world.pose().position.y), (Some(FlightKind::Jump), 100.into()));
    assert_eq!(world.client().jump(HERO), Err(MoveError::JumpInProgress.into()));
    world.run(6000).assert_agree_and_unflagged();
    assert_eq!(world.server_position(), xz(3150, 150));
    assert_eq!(
        world.client().jump_to(HERO, Jump::new(xz(150, 150), ms(500), 10)),
        Err(MoveError::JumpBeyondLimits.into())
    );
}

#[test]
fn a_route_through_a_door_that_the_client_does_not_know_of_is_given_up() {
    let mut world = World::new(80);
    world.scene.edit_terrain(|grid| grid.set_surface(Cell::new(10, 1), Surface::Wall)).unwrap();
    world.client().travel(HERO, xz(3150, 150)).unwrap();
    assert_eq!(world.run(5000).corrections(), [Cause::PullBack; 3]);
    assert_eq!(world.peers[0].events.last(), Some(&ClientEvent::GaveUp(HERO)));
}

#[test]
fn a_long_frame_at_the_shore_never_leads_behind_a_corner() {
    // Each leg leaves the water and passes the corner at (1100, 1000) by less than a unit.
    let surface = |column, row| match (column, row) {
        (10, 9) => Surface::Wall,
        (..=8, _) => Surface::Water,
        _ => Surface::Ground,
    };
    for start in (0..60).map(|step| xz(700 + step, 1300 - step / 3)) {
        let mut world = world_with(surface);
        world.command(move_scene::Command::Teleport(start)).run(300);
        let goal = start.toward(xz(1100, 1000), 1000.into()) + xz(0, 1);
        world.client().travel(HERO, goal).unwrap();
        world.run(10).peers[0].is_asleep = true;
        world.run(1000).peers[0].is_asleep = false;
        world.run(2000).assert_agree_and_unflagged();
    }
}

#[test]
fn a_mouse_that_aims_and_clicks_every_frame_is_no_flood() {
    let mut world = World::new(50);
    for frame in 0..200 {
        for sample in 0..3 {
            let facing = Heading(frame * 100 + sample);
            world.client().travel(HERO, xz(3000, 150 + i32::from(facing.0) / 100)).unwrap();
            world.client().face(HERO, facing).unwrap();
        }
        world.run(10);
    }
    assert!(world.peers[0].sent.len() <= 110, "{} requests in 2 s", world.peers[0].sent.len());
    assert_eq!(world.run(5000).server_position(), xz(3000, 349));
    [1000, 2000, 3000].into_iter().for_each(|facing| world.client().face(HERO, Heading(facing)).unwrap());
    assert_eq!(world.pose().facing, Heading(3000));
    world.run(200);
    assert_eq!(world.scene.unit(world.peers[0].hero).unwrap().facing(), Heading(3000));
    world.assert_agree_and_unflagged();
}

#[test]
fn a_second_click_counts_even_if_the_first_route_ends_before_it_is_sent() {
    let mut world = World::new(50);
    world.client().travel(HERO, xz(156, 150)).and(world.client().travel(HERO, xz(150, 750))).unwrap();
    assert_eq!(world.run(2000).server_position(), xz(150, 750));
    world.client().travel(HERO, xz(950, 750)).and(world.client().travel(HERO, xz(950, 950))).unwrap();
    world.client().stop(HERO).unwrap();
    assert_eq!(world.run(2000).server_position(), xz(150, 750));
}
