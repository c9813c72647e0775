use move_core::*;
use move_nav::Surface;
use move_scene::*;

use crate::arena::*;
use crate::xz;

#[test]
fn a_faster_chaser_closes_to_the_gap_says_so_at_that_instant_and_keeps_pace() {
    for rate in [0, 2000] {
        let mut arena = Arena::new();
        let prey = arena.unit(1200, 500, 500);
        let wolf =
            arena.spawn(Unit::at(xz(50, 500)).with_attributes(Attributes::from_speed(750).with_ramps(rate, rate)));
        arena.order(prey, Move::to(xz(19_000, 500)));
        arena.order(wolf, Follow::chase(prey, 150));
        arena.wait(5000);
        arena.watch(30_000, |arena| {
            assert_near(arena.apart(wolf, prey), 150.0, 1.0);
            assert_eq!(arena.get(wolf).speed(), 500);
        });
        arena.wait(5000);
        // 1000 at 250 a second, and a ramp loses 750² / 4000 more.
        assert_eq!(arena.times(wolf, EventKind::CaughtUp), [if rate == 0 { 4_000_000 } else { 4_562_500 }]);
        assert_eq!(arena.times(wolf, EventKind::Started).len(), 1);
        assert_eq!((arena.at(wolf), arena.get(wolf).is_moving()), (xz(18_850, 500), false));
    }
}

#[test]
fn a_chaser_aims_where_its_target_will_be() {
    let mut arena = Arena::new();
    let (prey, wolf) = (arena.unit(1000, 1000, 400), arena.unit(1000, 1600, 500));
    arena.order(prey, Move::to(xz(19_000, 1000)));
    arena.order(wolf, Follow::chase(prey, 0));
    arena.wait(2500);
    // A 3-4-5 triangle. Running at where the prey is would take 3.3 s.
    assert_near(arena.times(wolf, EventKind::CaughtUp)[0] as f64, 2e6, 15_000.0);
}

#[test]
fn a_chaser_stays_near_the_gap_through_turns_and_never_runs_through_a_target_that_stops() {
    let mut arena = Arena::new();
    let (prey, wolf) = (arena.unit(1000, 1000, 500), arena.unit(850, 1000, 750));
    arena.order(prey, Move::along([xz(3000, 1000), xz(3000, 3000), xz(5000, 4000), xz(5000, 19_000)]));
    arena.order(wolf, Follow::chase(prey, 150));
    arena.watch(15_030, |arena| assert_near(arena.apart(wolf, prey), 135.0, 40.0));
    arena.order(prey, Command::Stop);
    arena.watch(1000, |arena| assert_near(arena.apart(wolf, prey), 145.0, 15.0));
    assert_eq!((arena.times(wolf, EventKind::Started).len(), arena.get(wolf).is_moving()), (1, false));
}

#[test]
fn a_chaser_follows_round_a_wall_without_stopping() {
    let mut arena = Arena::new();
    arena.paint(10..=10, 0..=19, Surface::Wall);
    let (prey, wolf) = (arena.unit(950, 500, 500), arena.unit(950, 300, 750));
    arena.scene.travel(prey, xz(1150, 100)).unwrap();
    arena.order(wolf, Follow::chase(prey, 150));
    arena.watch(9000, |arena| assert!(arena.apart(wolf, prey) <= 210.0, "{}", arena.apart(wolf, prey)));
    assert_near(arena.apart(wolf, prey), 150.0, 1.0);
    assert_eq!(arena.times(wolf, EventKind::Started).len(), 1);
}

#[test]
fn an_order_that_changes_nothing_costs_nothing_and_a_new_one_keeps_the_speed() {
    let run = |order: &dyn Fn(UnitId, u32) -> Option<Follow>| {
        let mut arena = Arena::new();
        let leader = arena.unit(19_000, 50, 0);
        let unit =
            arena.spawn(Unit::at(xz(50, 50)).with_attributes(Attributes::from_speed(600).with_ramps(1200, 1200)));
        for tick in 0..100 {
            order(leader, tick).into_iter().for_each(|follow| arena.order(unit, follow));
            arena.wait(50);
        }
        (arena.at(unit)[0] - 50, arena.events)
    };
    for follow in [Follow::behind, Follow::chase] {
        let once = run(&|leader, tick| (tick == 0).then(|| follow(leader, 100)));
        assert_eq!(once.0, 2850);
        assert_eq!(run(&|leader, _| Some(follow(leader, 100))), once);
        assert_eq!(run(&|leader, tick| Some(follow(leader, 100 + tick))).0, 2850);
    }
}

#[test]
fn two_that_chase_each_other_stop_face_to_face() {
    for (follow, distance) in [(Follow::chase as fn(_, _) -> _, 1000), (Follow::chase, 5170), (Follow::attack, 777)] {
        let mut arena = Arena::new();
        let (west, east) = (arena.unit(1000, 1000, 750), arena.unit(1000 + distance, 1300, 520));
        arena.order(west, follow(east, 150));
        arena.wait(7);
        arena.order(east, follow(west, 150));
        arena.watch(8000, |arena| assert!(arena.at(west)[0] < arena.at(east)[0]));
        assert_near(arena.apart(west, east), 150.0, 15.0);
        assert!(arena.faces(west, east) && arena.faces(east, west));
        assert!(!arena.get(west).is_moving() && !arena.get(east).is_moving());
    }
}

#[test]
fn followers_stay_on_the_ground_under_a_leader_in_the_air() {
    for follow in [Follow::behind, Follow::chase, Follow::attack] {
        let mut arena = Arena::on(move_nav::Grid::new(200, 200).unwrap().with_heights(move_nav::Heights::Unknown));
        let (prey, wolf) = (arena.unit(1000, 500, 500), arena.unit(500, 500, 750));
        arena.order(prey, Special::leap(xz(2000, 500), ms(3000), 900));
        arena.order(wolf, follow(prey, 150));
        arena.watch(4000, |arena| assert_eq!(arena.get(wolf).position().y, 0));
        assert!(arena.apart(wolf, prey) <= 200.0);
    }
}

#[test]
fn a_pet_stops_when_its_owner_is_teleported_out_of_reach() {
    for follow in [Follow::behind, Follow::chase] {
        let mut arena = Arena::new();
        arena.paint(0..=199, 100..=100, Surface::Wall);
        let (owner, pet) = (arena.unit(500, 50, 500), arena.unit(350, 50, 700));
        arena.order(owner, Move::to(xz(19_000, 50)));
        arena.order(pet, follow(owner, 150));
        arena.wait(2000);
        arena.order(owner, Command::Teleport(xz(500, 15_000).into()));
        arena.wait(10_000);
        assert_eq!(arena.times(pet, EventKind::RouteLost).len(), 1);
        assert!(arena.at(pet)[0] <= 1500 && !arena.get(pet).is_moving(), "{:?}", arena.at(pet));
    }
}

#[test]
fn an_attacker_goes_as_near_as_it_can_to_a_target_out_of_reach_and_on_when_a_way_opens() {
    let mut arena = Arena::new();
    arena.paint(20..=24, 0..=199, Surface::Water);
    let (prey, wolf) = (arena.unit(3000, 4050, 500), arena.unit(500, 500, 750));
    arena.order(wolf, Follow::attack(prey, 100));
    arena.wait(10_000);
    assert_eq!((arena.at(wolf), arena.times(wolf, EventKind::RouteLost)), (xz(1999, 4050), vec![0]));
    arena.paint(20..=24, 60..=60, Surface::Ground);
    arena.wait(10_000);
    assert_near(arena.apart(wolf, prey), 100.0, 1.0);
}

#[test]
fn a_gap_counts_from_edge_to_edge_if_asked() {
    for (follow, expected) in [(Follow::chase as fn(_, _) -> _, 100.0), (Follow::attack, 440.0)] {
        let mut arena = Arena::new();
        let giant = arena.spawn(Unit::at(xz(3000, 500)).with_radius(300));
        let wolf = arena.spawn(Unit::at(xz(500, 500)).with_speed(750).with_radius(40));
        arena.order(wolf, follow(giant, 100));
        arena.wait(5000);
        assert_near(arena.apart(wolf, giant), expected, 0.1);
    }
}

#[cfg(feature = "save")]
#[test]
fn a_bad_order_is_refused_with_its_cause_and_changes_nothing() {
    let mut arena = Arena::new();
    let (wolf, prey, gone) = (arena.unit(50, 50, 600), arena.unit(950, 50, 600), arena.unit(50, 50, 0));
    arena.scene.despawn(gone).unwrap();
    let save = arena.scene.save().unwrap();
    let far = [COORDINATE_MAX + 1, 0, 0];
    let orders: [(Command, &str); 9] = [
        (Command::SetRadius(RADIUS_MAX + 1), "the radius"),
        (Follow::keep_range(prey, 501, 500).into(), "more than the gap"),
        (Charge::at(gone, 0, ms(100)).into(), "no unit 2v0"),
        (Charge::at(wolf, 0, ms(100)).into(), "the unit itself"),
        (Charge::at(prey, 0, ms(3_600_001)).into(), "the duration"),
        (Flee::from(gone, 500).into(), "no unit 2v0"),
        (Flee::from(wolf, 500).into(), "the unit itself"),
        (Flee::from(far, 500).into(), "a coordinate"),
        (Panic::fear(far, ms(100)).into(), "a coordinate"),
    ];
    for (order, cause) in orders {
        let error = arena.scene.command(wolf, order).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(arena.scene.spawn(Unit::at(xz(50, 50)).with_radius(RADIUS_MAX + 1)).is_err());
    assert!(arena.scene.save().unwrap() == save);
}

#[test]
fn a_charge_ends_at_the_gap_from_where_the_target_then_is() {
    let turns: [Option<Command>; 3] = [None, Some(Command::Stop), Some(Move::to(xz(4000, 9000)).into())];
    for turn in turns {
        let mut arena = Arena::new();
        let prey = arena.spawn(Unit::at(xz(2000, 1000)).with_speed(600).with_radius(30));
        let bull = arena.spawn(Unit::at(xz(500, 1000)).with_speed(100).with_radius(70));
        arena.order(prey, Move::to(xz(2000, 100)));
        arena.order(bull, Charge::at(prey, 50, ms(800)));
        arena.wait(333);
        turn.into_iter().for_each(|turn| arena.order(prey, turn));
        arena.wait(467);
        assert_near(arena.apart(bull, prey), 150.0, 1.0);
        let point = arena.get(bull).position();
        assert_eq!(arena.times(bull, EventKind::Arrived { mode: Mode::Special, point }), [800_000]);
        assert_eq!(arena.times(bull, EventKind::MoveAccepted { mode: Mode::Special }), [0]);
    }
}

#[test]
fn a_charge_does_not_follow_a_teleport_far_and_the_chase_goes_on_after_it() {
    let mut arena = Arena::new();
    let (prey, bull) = (arena.unit(1050, 50, 600), arena.unit(50, 50, 700));
    arena.order(bull, Follow::chase(prey, 100));
    arena.order(bull, Charge::at(prey, 0, ms(1000)));
    arena.wait(500);
    arena.order(prey, Command::Teleport(xz(9000, 50).into()));
    arena.watch(500, |arena| assert!(arena.get(bull).speed() <= 2601));
    arena.wait(20_000);
    assert_eq!(arena.at(bull), xz(8900, 50));
}

/// A wolf whose leash has just broken, at 2000 from its home.
fn strayed_wolf() -> (Arena, UnitId) {
    let mut arena = Arena::new();
    let (prey, wolf) = (arena.unit(9000, 550, 0), arena.unit(550, 550, 500));
    arena.order(wolf, Follow::chase(prey, 100).with_leash(xz(550, 550), 2000));
    arena.wait(4500);
    assert_eq!(arena.times(wolf, EventKind::LeashBroken), [4_000_001]);
    (arena, wolf)
}

#[test]
fn a_unit_on_its_way_home_gets_there_whatever_comes_between() {
    let mishaps: [Command; 4] = [
        Command::Hold(Hold::Root, Some(ms(700))),
        Special::knockback(xz(0, 0), 900, ms(300)).into(),
        Jump::new(xz(2000, 900), ms(500), 100).into(),
        Panic::fear(xz(0, 0), ms(2000)).into(),
    ];
    for mishap in mishaps {
        let (mut arena, wolf) = strayed_wolf();
        arena.order(wolf, mishap);
        assert!(arena.get(wolf).is_going_home());
        arena.wait(20_000);
        assert_eq!((arena.at(wolf), arena.get(wolf).is_going_home()), (xz(550, 550), false));
        assert_eq!(arena.get(wolf).next_wake(), Instant::MAX);
    }
}

#[test]
fn a_shut_door_is_walked_round_or_reported_until_it_opens() {
    let (mut arena, wolf) = strayed_wolf();
    arena.paint(12..=12, 0..=10, Surface::Wall);
    arena.wait(10_000);
    assert_eq!((arena.at(wolf), arena.times(wolf, EventKind::RouteLost)), (xz(550, 550), vec![]));

    let (mut arena, wolf) = strayed_wolf();
    arena.paint(12..=12, 0..=199, Surface::Wall);
    arena.wait(10_000);
    assert_eq!((arena.at(wolf), arena.times(wolf, EventKind::RouteLost).len()), (xz(1301, 550), 1));
    arena.paint(12..=12, 20..=20, Surface::Ground);
    arena.wait(10_000);
    assert_eq!(arena.at(wolf), xz(550, 550));
}

#[test]
fn a_stunned_chaser_whose_target_is_gone_goes_home_when_free() {
    let mut arena = Arena::new();
    let (prey, wolf) = (arena.unit(9000, 550, 0), arena.unit(550, 550, 500));
    arena.order(wolf, Follow::chase(prey, 100).with_leash(xz(550, 550), 9000));
    arena.wait(1000);
    arena.order(wolf, Command::Hold(Hold::Stun, Some(ms(2000))));
    arena.scene.despawn(prey).unwrap();
    arena.wait(2999);
    assert!(arena.get(wolf).is_moving());
    arena.wait(1);
    assert_eq!((arena.at(wolf), arena.times(wolf, EventKind::LeaderLost).len()), (xz(550, 550), 1));
}

#[test]
fn an_interruption_does_not_cut_a_rest_short() {
    let mut arena = Arena::new();
    let (guard, idler) = (arena.unit(50, 50, 500), arena.unit(50, 50, 500));
    let mut patrol = Patrol::around([xz(550, 50), xz(1550, 50)]);
    patrol.pause = ms(5000);
    arena.order(guard, patrol);
    arena.order(idler, Wander::new(xz(550, 550), 500, 1).resume_after(ms(5000)));
    arena.order(idler, Move::to(xz(550, 50)));
    arena.wait(2000);
    for unit in [guard, idler] {
        arena.order(unit, Command::Hold(Hold::Root, Some(ms(300))));
    }
    arena.wait(4500);
    for unit in [guard, idler] {
        assert_eq!(arena.times(unit, EventKind::Started)[..2], [0, 6_000_000]);
    }
}
