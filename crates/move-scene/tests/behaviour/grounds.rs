//! Flights end on the ground, and water is swum.

use move_core::*;
use move_nav::{Grid, HeightMap, Heights, Surface};
use move_scene::*;

use crate::arena::*;
use crate::xz;

#[test]
fn a_flight_that_begins_in_the_air_ends_on_the_ground_however_it_is_cut() {
    let slope = Heights::Map(HeightMap::new(3, 2, [0, 3000, 0, 0, 3000, 0]).unwrap());
    let cuts: [fn(&mut Arena, UnitId); 4] = [
        |_, _| {},
        |arena, _| arena.paint(9..=9, 0..=19, Surface::Wall),
        |arena, unit| arena.order(unit, Command::Hold(Hold::Death, None)),
        |arena, unit| arena.order(unit, Special::dash(100, ms(100))),
    ];
    for heights in [Heights::Unknown, slope] {
        for (number, cut) in cuts.iter().enumerate() {
            let mut arena = Arena::on(Grid::new(20, 20).unwrap().with_heights(heights.clone()));
            arena.paint(14..=14, 0..=19, Surface::Wall);
            let ground = |arena: &Arena, at: Point| Point { y: Fixed::ZERO, ..at }.on_ground(arena.scene.terrain());
            let unit = arena.spawn(Unit::at(ground(&arena, Point::new(150, 0, 550))).with_speed(600));
            arena.order(unit, Jump::new(ground(&arena, Point::new(450, 0, 550)), ms(1000), 300));
            arena.wait(500);
            arena.order(unit, Special::knockback(xz(0, 550), 1600, ms(800)));
            arena.wait(100);
            cut(&mut arena, unit);
            arena.wait(2000);
            let at = arena.get(unit).position();
            assert!(at.y.dist(ground(&arena, at).y) <= Fixed::lit("0.001"), "cut {number} ends at {at}");
        }
    }
}

/// A river from x = 1000 to 2000, and gaits that swim at half speed.
fn by_the_river() -> Arena {
    let mut arena = Arena::new();
    arena.paint(10..=19, 0..=199, Surface::Water);
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(-50).only(Attitude::Swim)).unwrap();
    arena.scene.set_speed_table(table).unwrap();
    arena
}

fn swimmer(arena: &mut Arena, x: i32, grants: Grants) -> UnitId {
    arena.spawn(Unit::at(xz(x, 550)).with_speed(500).with_gait_speeds(1).with_grants(grants))
}

#[test]
fn a_unit_that_can_swim_does_so_from_shore_to_shore_and_foresees_it() {
    let mut arena = by_the_river();
    let otter = swimmer(&mut arena, 500, Grants::athlete());
    arena.scene.travel(otter, xz(2500, 550)).unwrap();
    assert_eq!(arena.get(otter).arrival(), Some(Instant::from_millis(6000)));
    assert_eq!(arena.get(otter).position_at(Instant::from_millis(3000)).round(), xz(1500, 550));
    arena.wait(6000);
    let [stand, swim] = [Attitude::Stand, Attitude::Swim].map(|attitude| Gait::default().with(attitude));
    assert_eq!(arena.times(otter, EventKind::GaitChanged { old: stand, new: swim }), [1_000_000]);
    assert_eq!(arena.times(otter, EventKind::GaitChanged { old: swim, new: stand }), [5_000_000]);
    assert_eq!(arena.at(otter), xz(2500, 550));
}

#[test]
fn chasers_and_patrols_swim_too_unless_the_host_chose_the_attitude() {
    let mut arena = by_the_river();
    let [chaser, guard, wader] = [(); 3].map(|()| swimmer(&mut arena, 500, Grants::athlete()));
    let prey = arena.unit(3000, 550, 0);
    arena.order(chaser, Follow::chase(prey, 100));
    arena.order(guard, Patrol::around([xz(2500, 550), xz(500, 550)]));
    arena.order(wader, Move::to(xz(2500, 550)).with_gait(Attitude::Stand));
    arena.wait(3);
    arena.watch(20_000, |arena| {
        for unit in [chaser, guard].map(|unit| arena.get(unit)) {
            let is_wet = arena.scene.terrain().is_water(unit.position());
            assert_eq!((unit.gait().attitude == Attitude::Swim, unit.pace().speed == 250), (is_wet, is_wet));
        }
        assert_eq!(arena.get(wader).pace().speed, 500);
    });
    assert_eq!(arena.at(chaser), xz(2900, 550));
}

#[test]
fn a_creature_of_the_water_never_leaves_it() {
    let mut arena = by_the_river();
    let shark = swimmer(&mut arena, 1500, Grants::aquatic());
    let bather = arena.unit(2600, 3050, 500);
    assert_eq!(arena.get(shark).gait().attitude, Attitude::Swim);
    let onto_land: [Command; 3] = [
        Move::to(xz(2500, 550)).into(),
        Move::route_to(xz(2500, 550)).into(),
        Jump::new(xz(2100, 550), ms(500), 99).into(),
    ];
    onto_land.into_iter().for_each(|order| assert!(arena.scene.command(shark, order).is_err()));

    let orders: [Command; 7] = [
        Special::knockback(xz(0, 550), 2000, ms(500)).into(),
        Panic::fear(xz(0, 2000), ms(4000)).into(),
        Panic::confusion(2000, ms(9000)).into(),
        Flee::from(xz(2500, 550), 3000).into(),
        Wander::new(xz(1900, 550), 1500, 1).into(),
        Charge::at(bather, 0, ms(500)).into(),
        Follow::attack(bather, 50).into(),
    ];
    for order in orders {
        let before = arena.at(shark);
        arena.order(shark, order);
        arena.watch(15_000, |arena| {
            let at = arena.get(shark).position();
            assert!(at.x > 1000 && at.x < 2000, "{at}");
        });
        assert_ne!(arena.at(shark), before);
    }
    assert_eq!(arena.at(shark), xz(1999, 3050));
}
