use move_core::*;
use move_nav::Surface;
use move_scene::*;

use crate::arena::*;
use crate::xz;

/// Twelve of radius 40, which all come from one side.
fn pack(arena: &mut Arena, order: Follow) -> Vec<UnitId> {
    let spawn = |number| {
        let wolf = arena.spawn(Unit::at(xz(4000 + 30 * number, 3000)).with_speed(700).with_radius(40));
        arena.order(wolf, order);
        wolf
    };
    (0..12).map(spawn).collect()
}

#[track_caller]
fn assert_at_rest_and_apart(arena: &Arena, target: UnitId, wolves: &[UnitId], reach: f64) {
    for (index, &wolf) in wolves.iter().enumerate() {
        let (at, centre) = (arena.get(wolf).position(), arena.get(target).position());
        assert!(!arena.get(wolf).is_moving() && arena.faces(wolf, target), "{wolf} at {at}");
        assert!(arena.scene.terrain().is_clear(at, centre, Passage::Land), "{wolf} is behind a wall");
        assert!((80.0..=reach).contains(&arena.apart(wolf, target)), "{wolf} at {at}");
        wolves[..index].iter().for_each(|&other| assert!(arena.apart(wolf, other) >= 80.0, "{wolf} on {other}"));
    }
}

#[test]
fn twelve_attackers_come_to_rest_with_no_two_overlapping_in_the_open_and_in_a_corner() {
    for (spot, reach) in [(xz(1500, 1500), 182.0), (xz(545, 545), 425.0), (xz(501, 501), 425.0)] {
        let mut arena = Arena::new();
        // The walls are thin, so there is free ground behind them.
        arena.paint(4..=4, 4..=30, Surface::Wall);
        arena.paint(4..=30, 4..=4, Surface::Wall);
        let target = arena.spawn(Unit::at(spot).with_radius(40));
        let wolves = pack(&mut arena, Follow::attack(target, 20));
        arena.wait(12_000);
        assert_at_rest_and_apart(&arena, target, &wolves, reach);
        let count = arena.events.len();
        arena.wait(10_000);
        assert_eq!(arena.events.len(), count, "a pack at rest stays so");
    }
}

#[test]
fn a_pack_forms_again_where_its_target_stops_and_closes_up_when_one_falls() {
    let mut arena = Arena::new();
    let target = arena.spawn(Unit::at(xz(1500, 1500)).with_speed(400).with_radius(40));
    let mut wolves = pack(&mut arena, Follow::attack(target, 20));
    arena.wait(8000);
    arena.scene.travel(target, xz(1500, 6000)).unwrap();
    arena.wait(16_000);
    assert_at_rest_and_apart(&arena, target, &wolves, 182.0);
    let in_reach = |arena: &Arena, wolves: &[UnitId]| -> Vec<UnitId> {
        wolves.iter().copied().filter(|&wolf| arena.apart(wolf, target) <= 101.0).collect()
    };
    let first_ring = in_reach(&arena, &wolves);
    assert_eq!(first_ring.len(), 7);
    arena.order(first_ring[0], Command::Hold(Hold::Death, None));
    wolves.retain(|&wolf| wolf != first_ring[0]);
    arena.wait(3000);
    assert_eq!(in_reach(&arena, &wolves).len(), 7);
    assert_at_rest_and_apart(&arena, target, &wolves, 182.0);
}

#[test]
fn followers_of_one_leader_spread_out_too() {
    let mut arena = Arena::new();
    let leader = arena.unit(3000, 3000, 400);
    let pets = pack(&mut arena, Follow::behind(leader, 200).spread());
    arena.scene.travel(leader, xz(500, 6000)).unwrap();
    arena.wait(20_000);
    assert_at_rest_and_apart(&arena, leader, &pets, 201.0);
}

#[test]
fn bodies_of_different_sizes_keep_off_each_other() {
    let mut arena = Arena::new();
    let target = arena.spawn(Unit::at(xz(3000, 3000)).with_radius(50));
    let wolves: Vec<_> = [20, 150, 40, 90, 20, 60, 200, 30, 30, 45]
        .map(|radius| arena.spawn(Unit::at(xz(500, 500)).with_speed(600).with_radius(radius)))
        .into();
    wolves.iter().for_each(|&wolf| arena.order(wolf, Follow::attack(target, 10)));
    arena.wait(15_000);
    for (index, &wolf) in wolves.iter().enumerate() {
        for &other in wolves[..index].iter().chain([&target]) {
            let radii = arena.get(wolf).radius() + arena.get(other).radius();
            assert!(arena.apart(wolf, other) >= f64::from(radii), "{wolf} on {other}");
        }
    }
}

#[test]
fn a_caster_stops_at_its_range_backs_away_and_needs_a_line_of_sight() {
    let mut arena = Arena::new();
    let (knight, mage) = (arena.unit(5000, 5000, 300), arena.unit(9000, 5000, 500));
    arena.order(mage, Follow::keep_range(knight, 600, 1000));
    arena.wait(8000);
    assert_near(arena.apart(mage, knight), 1000.0, 1.0);

    arena.order(knight, Follow::chase(mage, 50));
    arena.watch(15_000, |arena| assert!((580.0..=1100.0).contains(&arena.apart(mage, knight))));
    arena.order(knight, Command::Stop);
    arena.wait(5000);
    assert!((600.0..=1001.0).contains(&arena.apart(mage, knight)) && arena.faces(mage, knight));

    let [x, _, z] = arena.at(knight).map(|value| value as u32 / 100);
    arena.paint(x + 2..=x + 2, z - 6..=z + 6, Surface::Wall);
    arena.wait(8000);
    let [at, target] = [mage, knight].map(|unit| arena.get(unit).position());
    assert!(arena.scene.terrain().is_clear(at, target, Passage::LandAndWater), "{at}");
    assert!((600.0..=1001.0).contains(&arena.apart(mage, knight)) && !arena.get(mage).is_moving());
}

#[test]
fn a_caster_shoots_across_water_and_does_not_go_round_it() {
    let mut arena = Arena::new();
    arena.paint(52..=56, 0..=150, Surface::Water);
    let (knight, mage) = (arena.unit(5000, 5000, 300), arena.unit(9000, 5200, 500));
    arena.order(mage, Follow::keep_range(knight, 600, 1000));
    arena.wait(8000);
    assert_near(arena.apart(mage, knight), 1000.0, 1.0);
    assert_eq!((arena.times(mage, EventKind::CaughtUp).len(), arena.times(mage, EventKind::RouteLost).len()), (1, 0));
    assert!(!arena.get(mage).is_moving());
}
