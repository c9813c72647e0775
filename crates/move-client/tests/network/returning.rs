//! A client that has missed something: within one tick, asleep, or without a connection.

use move_client::ClientEvent;
use move_core::*;
use move_scene::{Command, Unit};

use crate::world::*;

const GOAL: Point = Point::new(12_150, 0, 150);
const ELSEWHERE: Point = Point::new(5050, 0, 2050);

fn running() -> World {
    let mut world = World::new(100);
    world.client().travel(HERO, GOAL).unwrap();
    world.run(1000);
    world
}

fn sequels() -> [Command; 5] {
    [
        Command::Hold(Hold::Root, Some(ms(300))),
        Command::Hold(Hold::Stun, Some(ms(300))),
        Special::knockback(xz(5050, 0), 200, ms(200)).into(),
        Jump::new(xz(5050, 2250), ms(200), 50).into(),
        Panic::confusion(200, ms(500)).into(),
    ]
}

#[track_caller]
fn assert_route_ended_near(world: &mut World, place: Point) {
    world.run(5000).assert_agree_and_unflagged();
    assert_eq!(world.client().goal(HERO), None);
    assert!(world.server_position().is_within(250.into(), place), "it is at {}", world.server_position());
}

/// Leaves out what servers and clients of the first release do not know.
pub(crate) fn as_first_release(update: &mut Update) {
    for (_, notice) in &mut update.notices {
        match notice {
            Notice::Correction(correction) => {
                correction.route_epoch = None;
                correction.resume = None;
                correction.wading = None;
            }
            Notice::Status(status) if matches!(status.hold, Some(Hold::Fear | Hold::Confusion)) => {
                status.hold = Some(Hold::Root);
            }
            _ => {}
        }
    }
}

#[test]
fn a_teleport_ends_the_route_whatever_follows_it_in_the_tick() {
    for reads in [|_: &mut Update| {}, as_first_release] {
        for sequel in sequels() {
            let mut world = running();
            world.peers[0].reads = reads;
            world.command(Command::Teleport(ELSEWHERE)).command(sequel);
            assert_route_ended_near(&mut world, ELSEWHERE);
            assert_eq!(world.corrections()[0], Cause::Teleport);
        }
    }
}

#[test]
fn so_does_the_hosts_stop() {
    let mut world = running();
    let place = world.command(Command::Stop).command(Command::Hold(Hold::Root, Some(ms(300)))).server_position();
    assert_route_ended_near(&mut world, place);
}

#[test]
fn a_teleport_that_is_missed_with_a_connection_ends_the_route() {
    for sequel in sequels().into_iter().chain([Command::ClearEffects]) {
        let mut world = running();
        world.cut_connection(2000, |world| _ = world.command(Command::Teleport(ELSEWHERE)).run(100).command(sequel));
        assert_route_ended_near(&mut world, ELSEWHERE);
        assert_eq!(world.corrections(), [Cause::Spawn, Cause::Teleport]);
    }
}

#[test]
fn a_knockback_that_is_missed_does_not() {
    let mut world = running();
    world.cut_connection(1000, |world| _ = world.command(Special::knockback(xz(9000, 150), 300, ms(200))));
    world.run(25_000).assert_agree_and_unflagged();
    assert_eq!((world.server_position(), world.corrections()), (GOAL, vec![Cause::Spawn, Cause::Forced]));
}

#[test]
fn another_map_ends_the_route_whether_the_unit_is_carried_over_or_made_anew() {
    for is_made_anew in [false, true] {
        let mut world = running();
        let mover = world.scene.extract(world.peers[0].hero).unwrap();
        let place = mover.position();
        // The unit has the same id on the new map, and is at the same place.
        world.scene =
            move_scene::Scene::starting_at(world.scene.now(), world.scene.terrain().clone(), Rules::default());
        let hero = match is_made_anew {
            true => world.scene.spawn(Unit::at(place).with_speed(600)),
            false => world.scene.adopt(mover, 0),
        };
        let id = world.scene.connect().unwrap();
        world.scene.give_control(id, HERO, hero.unwrap()).unwrap();
        world.client().reconnect();
        assert_route_ended_near(&mut world, place);
    }
}

#[test]
fn a_client_that_slept_while_it_was_led_is_at_the_present_at_once() {
    let rounds = [xz(1150, 150), xz(1150, 1150), xz(4150, 1150), xz(4150, 3150)];
    let orders: [Command; 4] = [
        Move::to(GOAL).into(),
        with(Patrol::around(rounds), |patrol| patrol.pause = ms(300)).into(),
        Move::along((1..200).map(|step| xz(150 + step * 50, 150 + step % 2 * 50))).into(),
        Special::leap(xz(3150, 150), ms(12_000), 0).into(),
    ];
    for order in orders {
        for is_steering in [false, true] {
            let mut world = World::new(100);
            world.peers[0].is_asleep = true;
            world.run(100).command(order.clone()).run(10_000);
            world.peers[0].is_asleep = false;
            let shown = world.run(10).pose().position;
            assert!(shown.is_within(100.into(), world.server_position()), "{shown} after {order:?}");
            if is_steering {
                world.client().steer(HERO, Some(EAST)).unwrap();
                world.run(500);
            }
            world.client().travel(HERO, xz(150, 3150)).unwrap();
            world.run(20_000).assert_agree_and_unflagged();
            assert_eq!(world.server_position(), xz(150, 3150));
        }
    }
}

fn steering() -> World {
    let mut world = World::new(50);
    world.run(2000).client().steer(HERO, Some(EAST)).unwrap();
    world.run(1500);
    world
}

#[test]
fn a_walk_that_was_lost_with_the_connection_stands_within_the_credit() {
    for millis in [200, 1000, 2400] {
        for turn in [Some(EAST), Some(Heading(0)), None] {
            let mut world = steering();
            world.cut_connection(millis, |world| world.client().steer(HERO, turn).unwrap());
            let mut shown = world.pose().position;
            for _ in 0..100 {
                let next = world.run(10).pose().position;
                assert!(next.x >= shown.x - Fixed::ONE && next.is_within(8.into(), shown), "{shown}, then {next}");
                shown = next;
            }
            world.client().stop(HERO).unwrap();
            world.run(5000).assert_agree_and_unflagged();
            assert_eq!(world.corrections(), [Cause::Spawn]);
        }
    }
}

#[test]
fn beyond_the_credit_the_game_is_told_of_the_pull_back() {
    let mut world = steering();
    world.cut_connection(8000, |_| {});
    let lost = world.pose().position;
    assert!(world.run(400).pose().position.x < lost.x - Fixed::from(3000));
    assert!(world.peers[0].events.contains(&ClientEvent::Corrected(HERO, Cause::PullBack)));
    world.client().stop(HERO).unwrap();
    world.run(1000).assert_agree_and_unflagged();
}

#[test]
fn with_a_server_of_the_first_release_the_game_is_told_too() {
    let mut world = steering();
    world.cut_connection(1000, |_| {});
    world.peers[0].reads = as_first_release;
    assert_eq!(world.run(400).corrections(), [Cause::Spawn, Cause::PullBack]);
}

#[test]
fn a_runner_that_has_never_rested_is_not_pulled_back_for_the_time_that_a_welcome_takes() {
    let mut world = World::new(200);
    world.run(500).client().travel(HERO, GOAL).unwrap();
    for _ in 0..3 {
        world.run(1500).cut_connection(20, |_| {});
    }
    world.run(25_000).assert_agree_and_unflagged();
    assert!(!world.corrections().contains(&Cause::PullBack), "{:?}", world.corrections());
}
