//! The host running a player's unit about, and passengers getting off.

use move_client::ClientEvent;
use move_core::*;
use move_scene::{Command, Unit};

use crate::returning::as_first_release;
use crate::world::*;

const START: Point = Point::new(5050, 0, 2050);
const GOAL: Point = Point::new(9050, 0, 2050);

fn on_its_way(delay_millis: u64) -> World {
    let mut world = World::new(delay_millis);
    world.command(Command::Teleport(START)).run(2000).client().travel(HERO, GOAL).unwrap();
    world.run(1000);
    world
}

/// Checks that the client shows what the server did a moment ago. Returns how far that took the unit.
#[track_caller]
fn watch(world: &mut World, delay_millis: u64, millis: u64) -> Fixed {
    world.run(delay_millis + 300);
    let mut covered = Fixed::ZERO;
    for _ in 0..(millis - 300) / 50 {
        let before = world.pose().position;
        let shown = world.run(50).pose().position;
        let truth = world.hero().position_at(world.scene.now() - ms(delay_millis));
        assert!(shown.is_within(70.into(), truth), "{shown} is shown for {truth}");
        covered += before.distance(shown);
    }
    covered
}

#[test]
fn a_panic_is_shown_and_the_player_then_goes_on_with_no_pull_back() {
    let panics =
        [(Panic::fear(xz(4000, 2050), ms(6000)), Hold::Fear), (Panic::confusion(500, ms(6000)), Hold::Confusion)];
    for (panic, hold) in panics {
        for delay in [0, 100, 400] {
            for is_steering in [false, true] {
                let mut world = on_its_way(delay);
                world.client().steer(HERO, Some(EAST).filter(|_| is_steering)).unwrap();
                world.command(panic.with_seed(delay));
                assert!(watch(&mut world, delay, 5500) > 2000);
                assert_eq!(world.pose().look.hold, Some(hold));
                assert_eq!(world.client().jump(HERO), Err(MoveError::CannotMove { hold }.into()));
                assert_eq!(world.run(900).pose().speed, 600);
                world.client().steer(HERO, None).unwrap();
                world.run(15_000).assert_agree_and_unflagged();
                assert_eq!(world.peers[0].events.contains(&ClientEvent::Arrived(HERO, GOAL)), !is_steering);
            }
        }
    }
}

#[test]
fn a_client_that_takes_a_panic_for_a_root_copes() {
    for delay in [0, 100, 400] {
        let mut world = on_its_way(delay);
        world.peers[0].reads = as_first_release;
        world.command(Panic::fear(xz(4000, 2050), ms(3000)));
        assert!(watch(&mut world, delay, 2500) > 1000);
        world.client().travel(HERO, START).unwrap();
        world.run(15_000).assert_agree_and_unflagged();
        assert_eq!(world.server_position(), START);
    }
}

#[test]
fn a_charge_at_a_unit_that_turns_is_shown_and_the_route_goes_on() {
    for delay in [0, 100, 400] {
        let mut world = on_its_way(delay);
        let prey = world.scene.spawn(Unit::at(xz(5050, 3550)).with_speed(300)).unwrap();
        world.scene.travel(prey, xz(9050, 3550)).unwrap();
        world.command(Charge::at(prey, 100, ms(1500))).run(200).scene.travel(prey, xz(50, 3550)).unwrap();
        assert!(watch(&mut world, delay, 1200) > 500);
        world.run(15_000).assert_agree_and_unflagged();
        assert_eq!(world.server_position(), GOAL);
    }
}

#[test]
fn a_flight_from_a_threat_is_shown_and_the_player_can_take_over_at_any_time() {
    for delay in [0, 100, 400] {
        for takes_over_after in [1000, 2500, 8000] {
            let mut world = on_its_way(delay);
            let ogre = world.scene.spawn(Unit::at(xz(5050, 2050)).with_speed(300)).unwrap();
            world.scene.travel(ogre, xz(7050, 2550)).unwrap();
            world.command(Flee::from(ogre, 2000));
            assert!(watch(&mut world, delay, takes_over_after) > 300);
            world.client().travel(HERO, START).unwrap();
            world.run(15_000).assert_agree_and_unflagged();
            assert_eq!(world.server_position(), START);
        }
    }
}

#[test]
fn a_passenger_is_drawn_beside_its_carrier_until_it_has_got_off() {
    let ways_off: [fn(&mut World, UnitId, UnitId); 3] = [
        |world, _, rider| world.scene.alight(rider).unwrap(),
        |world, horse, _| world.scene.command(horse, Command::Dismount).unwrap(),
        |world, horse, _| world.scene.despawn(horse).unwrap(),
    ];
    for get_off in ways_off {
        for ride_millis in [600, 2700] {
            for is_own in [false, true] {
                let mut world = World::new(100);
                world.join(xz(1150, 650));
                let horse = world.scene.spawn(Unit::at(xz(250, 150)).with_speed(600)).unwrap();
                let rider =
                    if is_own { world.peers[0].hero } else { world.scene.spawn(Unit::at(xz(250, 250))).unwrap() };
                world.scene.command(horse, Mount::ride(10).with_seats(1)).and(world.scene.board(rider, horse)).unwrap();
                world.run(1000).scene.travel(horse, xz(10_250, 150)).unwrap();
                get_off(world.run(ride_millis), horse, rider);
                for _ in 0..50 {
                    let place = world.run(10).scene.unit(rider).unwrap().position();
                    for client in world.peers.iter().map(|peer| &peer.client) {
                        for shown in
                            [client.pose(rider), client.observed_pose(rider)].map(|pose| pose.unwrap().position)
                        {
                            assert!(shown.is_within(150.into(), place), "{shown} is shown for {place}");
                        }
                    }
                }
            }
        }
    }
}

#[test]
fn a_player_can_take_over_while_the_hosts_lead_is_just_ending() {
    let mut world = World::new(200);
    let leader = world.scene.spawn(Unit::at(xz(5050, 150))).unwrap();
    world.command(Follow::chase(leader, 100)).run(2000).client().travel(HERO, xz(150, 950)).unwrap();
    world.scene.command(leader, Command::Teleport(xz(-500, 150))).unwrap();
    world.run(5000).assert_agree_and_unflagged();
    assert_eq!(world.server_position(), xz(150, 950));
}
