//! What the server does, crossing what the client does.

use std::time::Duration;

use move_client::ClientEvent;
use move_core::*;
use move_nav::Surface;
use move_scene::{Command, Unit};

use crate::world::*;

fn percent(key: u64, percent: i32) -> Command {
    Command::AddModifier { key, modifier: Modifier::percent(percent), lasting: None }
}

fn running(delay_millis: u64) -> World {
    let mut world = World::new(delay_millis);
    world.client().travel(HERO, xz(12_150, 150)).unwrap();
    world.run(1000);
    world
}

fn server_speed(world: &World) -> Fixed {
    world.scene.unit(world.peers[0].hero).unwrap().speed()
}

#[test]
fn a_slow_that_crosses_requests_pulls_nobody_back_and_binds_without_acknowledgement() {
    for drops in [|_: &Request| false, |request: &Request| request.acknowledge] {
        let mut world = running(150);
        world.peers[0].drops = drops;
        world.command(percent(1, -50));
        assert_eq!(server_speed(&world), 300);
        assert_eq!((server_speed(world.run(4000)), world.pose().speed), (300.into(), 300.into()));
        world.run(40_000).assert_agree_and_unflagged();
    }
}

#[test]
fn a_mount_and_a_dismount_20_ms_apart_leave_everyone_at_the_normal_speed() {
    let mut world = running(100);
    world.tick = ms(10);
    world.join(xz(1150, 650));
    world.command(Mount::ride(10)).run(20).command(Command::Dismount).run(2000);
    let seen = world.peers[1].client.pose(world.peers[0].hero).unwrap();
    assert_eq!([server_speed(&world), world.pose().speed, seen.speed], [Fixed::from(600); 3]);
    assert_eq!((seen.look.mount, world.pose().look.gait), (None, Gait::default()));
    world.run(20_000).assert_agree_and_unflagged();
}

#[test]
fn changes_that_are_never_acknowledged_cost_nothing_once_later_ones_are() {
    let mut world = running(100);
    world.peers[0].drops = |request| request.acknowledge;
    world.command(percent(4, -20)).run(500).command(percent(5, -20)).run(500);
    world.peers[0].drops = |_| false;
    world.command(percent(6, 10)).run(500).command(percent(7, 5)).run(15_000);
    assert_eq!((server_speed(&world), world.pose().speed), (450.into(), 450.into()));
    world.run(15_000).assert_agree_and_unflagged();
    assert_eq!(world.corrections(), []);
}

#[test]
fn a_held_stick_resumes_by_itself_after_a_root_with_one_correction() {
    let mut world = World::new(100);
    world.client().steer(HERO, Some(EAST)).unwrap();
    world.run(1000).command(Command::Hold(Hold::Root, Some(ms(2000)))).run(2000).assert_agree_and_unflagged();
    assert_eq!((world.pose().speed, world.run(200).pose().speed), (0.into(), 600.into()));
    world.run(2000).client().steer(HERO, None).unwrap();
    world.run(500).assert_agree_and_unflagged();
    assert_eq!(world.corrections(), [Cause::Hold]);
}

#[test]
fn ten_requests_a_second_pass_at_any_tick_and_a_deserved_pull_back_is_one_correction() {
    for tick in [10, 50, 100] {
        let mut world = World::new(80);
        world.tick = ms(tick);
        let zigzag = |world: &mut World| {
            for turn in 0..50 {
                world.client().steer(HERO, Some(Heading(8000 + turn % 2 * 9000))).unwrap();
                world.run(100);
            }
            world.client().stop(HERO).unwrap();
        };
        zigzag(&mut world);
        world.run(1000).assert_agree_and_unflagged();
        assert!(world.peers[0].sent.len() > 50);

        world.client().steer(HERO, Some(EAST)).unwrap();
        let mut lie = world.run(500).peers[0].sent.last().unwrap().clone();
        lie.position[2] += 500;
        assert!(world.scene.handle_request(world.peers[0].id, &lie).is_err());
        zigzag(&mut world);
        assert_eq!(world.run(1000).corrections(), [Cause::PullBack]);
    }
}

#[test]
fn a_root_that_crosses_a_move_gives_one_agreed_stop() {
    let mut world = running(100);
    world.client().travel(HERO, xz(150, 3150)).unwrap();
    world.run(50).command(Command::Hold(Hold::Root, None)).run(1000).assert_agree_and_unflagged();
    assert_eq!(world.corrections(), [Cause::Hold]);
}

#[test]
fn moves_older_than_a_teleport_are_dropped_quietly() {
    let mut world = running(150);
    world.tick = ms(10);
    for z in [950, 1950] {
        world.client().travel(HERO, xz(150, z)).unwrap();
        world.run(20).command(Command::Teleport(xz(5050, z)));
    }
    world.run(2000).assert_agree_and_unflagged();
    assert_eq!((world.server_position(), world.corrections()), (xz(5050, 1950), vec![Cause::Teleport; 2]));
}

#[test]
fn a_knockback_is_blended_in_and_the_route_is_taken_up_again() {
    let mut world = running(100);
    let mut shown = world.command(Special::knockback(xz(700, 0), 300, ms(300))).pose().position;
    for _ in 0..100 {
        let next = world.run(10).pose().position;
        assert!(next.is_within(30.into(), std::mem::replace(&mut shown, next)), "a jump to {next}");
    }
    world.run(25_000).assert_agree_and_unflagged();
    assert_eq!(world.peers[0].events.last(), Some(&ClientEvent::Arrived(HERO, xz(12_150, 150))));
}

#[test]
fn a_passenger_is_carried_far_gets_off_and_walks() {
    let mut world = World::new(100);
    let (horse, hero) = (world.scene.spawn(Unit::at(xz(250, 150)).with_speed(600)).unwrap(), world.peers[0].hero);
    world.scene.command(horse, Mount::ride(10).with_seats(1)).and(world.scene.board(hero, horse)).unwrap();
    world.scene.travel(horse, xz(10_250, 150)).unwrap();
    assert!(world.run(5000).pose().position.is_within(100.into(), world.server_position()));
    world.run(7000).scene.alight(hero).unwrap();
    world.run(200).client().travel(HERO, xz(10_250, 950)).unwrap();
    world.run(2000).assert_agree_and_unflagged();
    assert_eq!(world.server_position(), xz(10_250, 950));
}

#[test]
fn the_player_takes_over_from_a_wandering_unit() {
    let mut world = World::new(100);
    world.command(Wander::new(xz(2050, 2050), 900, 5)).run(5000).client().travel(HERO, xz(150, 150)).unwrap();
    world.run(20_000).assert_agree_and_unflagged();
    assert_eq!(world.server_position(), xz(150, 150));
}

#[test]
fn nothing_differs_across_a_32_bit_clock_or_after_days_of_rest() {
    let run = |start: Instant, rest: Duration| {
        let mut world = World::on(grid(|_, _| Surface::Ground), 100, start);
        world.run(4000).skip(rest);
        world.run(100).client().travel(HERO, xz(3150, 950)).unwrap();
        world.run(1000).command(percent(1, -50));
        let trace: Vec<_> = (0..200).map(|_| (world.run(50).server_position(), world.pose().position)).collect();
        world.assert_agree_and_unflagged();
        trace
    };
    let plain = run(Instant::ZERO, Duration::ZERO);
    assert_eq!(run(Instant::from_millis((1 << 32) - 7000), Duration::ZERO), plain);
    assert_eq!(run(Instant::from_millis((1 << 32) / 1000 - 7000), Duration::from_secs(60 * 86_400)), plain);
}

#[test]
fn a_client_comes_back_from_the_background_or_a_lost_connection_and_goes_on() {
    let (mut asleep, mut cut_off) = (running(100), running(100));
    asleep.peers[0].is_asleep = true;
    asleep.run(8000).peers[0].is_asleep = false;
    cut_off.drop_connection(8000);
    for world in [&mut asleep, &mut cut_off] {
        world.run(20_000).assert_agree_and_unflagged();
        assert_eq!(world.peers[0].events.last(), Some(&ClientEvent::Arrived(HERO, xz(12_150, 150))));
    }
}

#[test]
fn a_pet_that_went_while_the_connection_was_lost_is_released() {
    let mut world = World::new(50);
    let pet = world.scene.spawn(move_scene::Unit::at(xz(250, 150))).unwrap();
    world.scene.give_control(world.peers[0].id, Role::Pet, pet).unwrap();
    assert!(world.run(200).client().own_pose(Role::Pet).is_some());
    world.scene.despawn(pet).unwrap();
    world.drop_connection(500);
    assert_eq!(world.run(200).client().poses().count(), 1);
    assert!(world.peers[0].events.contains(&move_client::ClientEvent::Released(Role::Pet)));
}
