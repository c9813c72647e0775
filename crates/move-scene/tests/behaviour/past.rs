use move_core::*;
use move_scene::*;

use crate::arena::*;
use crate::xz;

#[test]
fn a_unit_faced_the_way_that_it_was_last_turned_before_the_instant_asked_about() {
    let [quarter, three_quarters] = [Heading(1 << 14), Heading(3 << 14)];
    for goal in [None, Some(xz(9000, 50))] {
        let mut arena = Arena::new();
        let guard = arena.unit(50, 50, 500);
        goal.into_iter().for_each(|goal| arena.order(guard, Move::to(goal)));
        for heading in [quarter, three_quarters] {
            arena.wait(300);
            arena.order(guard, Command::Face(heading));
        }
        arena.wait(300);
        let facing = |millis| arena.get(guard).facing_at(Instant::from_millis(millis));
        assert_eq!([450, 599, 600].map(facing), [quarter, quarter, three_quarters]);
    }
}

#[test]
fn a_unit_that_sets_off_after_a_long_rest_did_not_face_its_way_before() {
    let mut arena = Arena::new();
    let mut guard = Unit::at(xz(5000, 50)).with_speed(500);
    guard.facing = Heading(1234);
    let guard = arena.spawn(guard);
    arena.wait(5000);
    arena.order(guard, Move::to(xz(50, 50)));
    arena.wait(100);
    assert_eq!(arena.get(guard).facing_at(Instant::from_millis(4999)), Heading(1234));
}

/// A cart that drives east from (1000, 50) at 1000 a second.
fn cart(arena: &mut Arena) -> UnitId {
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(0)).unwrap();
    arena.scene.set_speed_table(table).unwrap();
    let cart = arena.unit(1000, 50, 1000);
    arena.order(cart, Mount::vehicle(1).with_seats(2));
    arena.order(cart, Move::to(xz(19_000, 50)));
    cart
}

#[test]
fn a_passenger_was_on_its_own_before_the_ride_and_with_its_carrier_during_it() {
    let mut arena = Arena::new();
    let (cart, rider) = (cart(&mut arena), arena.unit(50, 900, 500));
    let past = |arena: &Arena| [199, 300].map(|at| arena.get(rider).position_at(Instant::from_millis(at)).round());
    arena.wait(200);
    arena.scene.board(rider, cart).unwrap();
    arena.wait(300);
    assert_eq!(past(&arena), [xz(50, 900), xz(1300, 50)]);
    arena.scene.despawn(cart).unwrap();
    arena.wait(300);
    assert_eq!((past(&arena), arena.at(rider)), ([xz(50, 900), xz(1300, 50)], xz(1500, 50)));
}

#[test]
fn a_carrier_that_dies_sets_its_passengers_down_and_takes_no_more() {
    let mut arena = Arena::new();
    let (cart, rider) = (cart(&mut arena), arena.unit(50, 900, 500));
    arena.scene.board(rider, cart).unwrap();
    arena.wait(1000);
    arena.order(cart, Command::Hold(Hold::Death, None));
    assert_eq!((arena.get(rider).carrier(), arena.get(rider).held_by(), arena.at(rider)), (None, None, xz(2000, 50)));
    assert_eq!(arena.scene.board(rider, cart), Err(SceneError::NoSeat { carrier: cart }));
}

#[test]
fn an_adopted_unit_takes_the_new_scenes_rules_unless_the_host_set_its_own() {
    let mut observing = Rules::default();
    observing.observe_only = true;
    for is_own in [false, true] {
        let mut scene = Scene::new(OpenGround, observing);
        let (client, hero) = (scene.connect().unwrap(), scene.spawn(Unit::at(xz(50, 50))).unwrap());
        scene.give_control(client, Role::Hero, hero).unwrap();
        if is_own {
            scene.command(hero, Command::SetRules(observing)).unwrap();
        }
        scene.reconnect(client).unwrap();
        let mut mover = scene.extract(hero).unwrap();
        for rules in [Rules::default(), Rules::strict()] {
            #[cfg(feature = "save")]
            let mover_in_transit = Mover::restore(&mover.save()).unwrap();
            #[cfg(not(feature = "save"))]
            let mover_in_transit = mover;
            let mut next = Scene::new(OpenGround, rules);
            let (client, hero) = (next.connect().unwrap(), next.adopt(mover_in_transit, 0).unwrap());
            next.give_control(client, Role::Hero, hero).unwrap();
            assert_eq!(next.unit(hero).unwrap().rules(), Some(if is_own { &observing } else { &rules }));
            mover = next.extract(hero).unwrap();
        }
    }
}
