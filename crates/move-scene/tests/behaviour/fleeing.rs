use move_core::*;
use move_nav::Surface;
use move_scene::*;

use crate::arena::*;
use crate::xz;

#[test]
fn a_unit_flees_from_a_point_says_when_it_is_safe_and_takes_up_its_routine() {
    let mut arena = Arena::new();
    let deer = arena.unit(5100, 5000, 500);
    arena.order(deer, Wander::new(xz(5100, 5000), 100, 1));
    arena.order(deer, Flee::from(xz(5000, 5000), 1100));
    arena.wait(2300);
    assert_eq!((arena.times(deer, EventKind::Escaped), arena.get(deer).fleeing()), (vec![2_000_000], None));
    assert_eq!((arena.at(deer), arena.get(deer).mode()), (xz(6238, 5000), Mode::Wander));
}

#[test]
fn a_coward_keeps_away_from_a_unit_until_that_is_gone() {
    let mut arena = Arena::new();
    let (hunter, deer) = (arena.unit(9000, 9000, 400), arena.unit(9200, 9100, 600));
    arena.order(deer, Flee::from(hunter, 1000));
    arena.wait(3000);
    assert!(!arena.get(deer).is_moving());
    arena.order(hunter, Follow::chase(deer, 50));
    arena.watch(15_000, |arena| assert!(arena.apart(deer, hunter) >= 990.0, "{}", arena.apart(deer, hunter)));
    arena.scene.despawn(hunter).unwrap();
    arena.wait(100);
    assert_eq!((arena.times(deer, EventKind::LeaderLost).len(), arena.get(deer).is_moving()), (1, false));
}

#[test]
fn a_fleeing_unit_runs_along_a_wall_and_says_when_it_is_cornered() {
    let mut arena = Arena::new();
    let deer = arena.unit(5000, 50, 500);
    arena.order(deer, Flee::from(xz(5000, 300), 2000));
    arena.wait(6000);
    assert_eq!((arena.times(deer, EventKind::Escaped).len(), arena.times(deer, EventKind::Started).len()), (1, 1));

    arena.paint(0..=5, 5..=5, Surface::Wall);
    arena.paint(5..=5, 0..=5, Surface::Wall);
    let rat = arena.unit(200, 220, 500);
    arena.order(rat, Flee::from(xz(400, 400), 2000));
    arena.wait(6000);
    assert_eq!((arena.times(rat, EventKind::RouteLost).len(), arena.get(rat).is_moving()), (1, false));
    assert!(arena.get(rat).position().is_within(20.into(), Point::ZERO), "{:?}", arena.at(rat));
}

#[test]
fn fear_runs_a_unit_away_for_its_time_and_then_the_chase_goes_on() {
    let mut arena = Arena::new();
    let (priest, wolf) = (arena.unit(10_000, 10_000, 500), arena.unit(10_100, 10_000, 600));
    arena.order(wolf, Follow::chase(priest, 100));
    arena.order(wolf, Panic::fear(xz(10_000, 10_000), ms(8000)).with_seed(3));
    assert_eq!(arena.scene.travel(wolf, xz(50, 50)), Err(MoveError::CannotMove { hold: Hold::Fear }.into()));
    let mut last = 0.0;
    arena.watch(7990, |arena| {
        assert!(arena.apart(wolf, priest) > last && arena.get(wolf).speed() == 600);
        last = arena.apart(wolf, priest);
    });
    arena.wait(10_000);
    assert_near(arena.apart(wolf, priest), 100.0, 1.0);
}

#[test]
fn confusion_stays_in_its_circle_and_heeds_roots_and_release() {
    let mut arena = Arena::new();
    arena.paint(52..=52, 40..=60, Surface::Wall);
    let (unit, centre) = (arena.unit(5050, 5050, 600), Point::new(5050, 0, 5050));
    arena.order(unit, Panic::confusion(400, ms(60_000)));
    let mut moving = 0;
    arena.watch(20_000, |arena| {
        assert!(centre.is_within(401.into(), arena.get(unit).position()) && arena.get(unit).position().x < 5200);
        moving += u32::from(arena.get(unit).is_moving());
    });
    assert_eq!(moving, 2000);
    arena.order(unit, Command::Hold(Hold::Root, Some(ms(1000))));
    arena.watch(990, |arena| assert!(!arena.get(unit).is_moving()));
    arena.wait(10);
    assert!(arena.get(unit).is_moving());
    arena.order(unit, Command::Release(Hold::Confusion));
    assert_eq!((arena.get(unit).is_moving(), arena.get(unit).next_wake()), (false, Instant::MAX));
}
