use std::time::Duration;

use move_core::{
    Attributes, COORDINATE_MAX, EventKind, Jump, Modifier, Mount, Move, MoveError, Notice, OpenGround, Request, Rules,
    SPEED_MAX, Source, Special, Terrain, UnitId, ZoneId,
};
use move_scene::{CORNERS_MAX, Command, Digest, RANGE_MAX, Scene, SceneError, Unit, Zone};

use crate::{field, player, runner, xz};

const SECOND: Duration = Duration::from_secs(1);

/// The microsecond of each, and whether it is an entry.
fn crossings<T: Terrain>(scene: &mut Scene<T>, unit: UnitId) -> Vec<(i64, bool)> {
    let events = scene.drain_events().filter(|event| event.unit == unit);
    let crossings = events.filter_map(|event| match event.kind {
        EventKind::EnteredZone { .. } => Some((event.at.as_micros(), true)),
        EventKind::LeftZone { .. } => Some((event.at.as_micros(), false)),
        _ => None,
    });
    crossings.collect()
}

fn mud(from: i32, to: i32, percent: i32) -> Zone {
    Zone::rectangle(xz(from, 0), xz(to, 1000)).with_modifier(Modifier::percent(percent))
}

#[test]
fn a_dash_through_a_thin_zone_within_one_tick_gives_both_events() {
    let mut scene = field();
    let rogue = runner(&mut scene, 500, 100);
    scene.add_zone(Zone::rectangle(xz(0, 600), xz(1000, 610))).unwrap();
    scene.command(rogue, Special::dash(1000, Duration::from_millis(80))).unwrap();
    scene.advance(Duration::from_millis(100));
    // A unit takes 80 µs, and it leaves an eighth of a unit past the border.
    assert_eq!(crossings(&mut scene, rogue), [(40_000, true), (40_811, false)]);
}

#[test]
fn the_fastest_unit_is_seen_at_the_end_of_the_world() {
    let mut scene = Scene::new(OpenGround, Rules::default());
    let edge = COORDINATE_MAX;
    let comet = scene.spawn(Unit::at([-edge, 0, edge]).with_speed(SPEED_MAX as i32)).unwrap();
    scene.add_zone(Zone::polygon([[edge - 105, 0, edge], [edge - 55, 0, edge], [-edge, 0, -edge]])).unwrap();
    scene.command(comet, Move::to([edge, 0, edge])).unwrap();
    scene.advance(Duration::MAX);
    assert_eq!(crossings(&mut scene, comet), [(199_999_990, true), (199_999_995, false)]);
}

#[test]
fn a_concave_zone_is_entered_twice() {
    let mut scene = field();
    let unit = runner(&mut scene, 400, 500);
    let horseshoe =
        [(1000, 100), (1000, 900), (1600, 900), (1600, 200), (2200, 200), (2200, 900), (2800, 900), (2800, 100)];
    scene.add_zone(Zone::polygon(horseshoe.map(|(x, z)| xz(x, z)))).unwrap();
    scene.travel(unit, xz(4000, 500)).unwrap();
    scene.advance(10 * SECOND);
    let millis: Vec<_> = crossings(&mut scene, unit).into_iter().map(|(at, enters)| (at / 1000, enters)).collect();
    assert_eq!(millis, [(1000, true), (2000, false), (3000, true), (4000, false)]);
}

#[test]
fn a_jump_clears_a_low_zone_and_a_jump_on_the_spot_leaves_it() {
    let mut scene = field();
    let unit = runner(&mut scene, 500, 500);
    scene.add_zone(Zone::circle(xz(700, 500), 50).between_heights(0, 75)).unwrap();
    scene.command(unit, Jump::new(xz(900, 500), SECOND, 100)).unwrap();
    scene.advance(SECOND);
    assert_eq!(crossings(&mut scene, unit), []);

    scene.command(unit, Command::Teleport(xz(700, 500).into())).unwrap();
    scene.command(unit, Jump::new(xz(700, 500), SECOND, 100)).unwrap();
    scene.advance(SECOND);
    let millis: Vec<_> = crossings(&mut scene, unit).into_iter().map(|(at, enters)| (at / 1000, enters)).collect();
    assert_eq!(millis, [(1000, true), (1250, false), (1750, true)]);
}

#[test]
fn a_unit_that_runs_along_a_slanted_border_enters_once() {
    let mut scene = Scene::new(OpenGround, Rules::default());
    let unit = scene.spawn(Unit::at(xz(-700, -300)).with_speed(7)).unwrap();
    scene.add_zone(Zone::polygon([xz(0, 0), xz(700_000, 300_000), xz(0, 300_000)])).unwrap();
    scene.travel(unit, xz(350_000, 150_000)).unwrap();
    scene.advance(100_000 * SECOND);
    assert_eq!(crossings(&mut scene, unit).len(), 1);
}

#[test]
fn coming_going_and_changing_groups_count() {
    let mut scene = field();
    let early = scene.spawn(Unit::at(xz(500, 500)).with_groups(0b01)).unwrap();
    let other = scene.spawn(Unit::at(xz(500, 500)).with_groups(0b10)).unwrap();
    let zone = scene.add_zone(Zone::circle(xz(500, 500), 100).for_groups(0b01).with_key(7)).unwrap();
    let late = scene.spawn(Unit::at(xz(600, 500)).with_groups(0b11)).unwrap();
    assert!(scene.units_in_zone(zone).unwrap().eq([early, late]));
    scene.set_groups(other, 0b01).unwrap();
    scene.set_groups(early, 0).unwrap();
    scene.despawn(late).unwrap();
    scene.remove_zone(zone).unwrap();

    let entered = EventKind::EnteredZone { zone, key: 7 };
    let left = EventKind::LeftZone { zone, key: 7 };
    let events: Vec<_> = scene.drain_events().map(|event| (event.unit, event.kind)).collect();
    let entries = [early, late, other].map(|unit| (unit, entered.clone()));
    let exits = [early, late, other].map(|unit| (unit, left.clone()));
    assert_eq!(events, [entries, exits].concat());
    assert_eq!(scene.remove_zone(zone), Err(SceneError::UnknownZone(zone)));
    assert_ne!(scene.add_zone(Zone::circle(xz(0, 0), 1)).unwrap(), zone);
}

#[test]
fn a_passenger_goes_through_zones_with_its_carrier() {
    let mut scene = field();
    let cart = runner(&mut scene, 400, 500);
    let rider = scene.spawn(Unit::at(xz(5000, 500)).with_groups(1)).unwrap();
    scene.add_zone(Zone::circle(xz(5000, 500), 10).for_groups(1)).unwrap();
    scene.add_zone(Zone::rectangle(xz(1000, 0), xz(9000, 1000)).for_groups(1).between_heights(0, 0)).unwrap();
    let mut seat = Mount::ride(0).with_seats(1);
    seat.speeds = None;
    scene.command(cart, seat).unwrap();
    scene.board(rider, cart).unwrap();
    scene.travel(cart, xz(2000, 500)).unwrap();
    scene.advance(5 * SECOND);
    scene.despawn(cart).unwrap();
    assert_eq!(crossings(&mut scene, rider), [(0, true), (0, true), (0, false), (0, false), (1_000_000, true)]);
}

#[test]
fn mud_slows_from_border_to_border_and_leaves_the_hosts_effects_alone() {
    let mut scene = field();
    let unit = runner(&mut scene, 400, 500);
    scene.add_zone(mud(1000, 1300, -50)).unwrap();
    scene.add_zone(mud(1300, 1600, -50)).unwrap();
    scene.travel(unit, xz(2200, 500)).unwrap();
    scene.advance(2 * SECOND);
    scene.command(unit, Command::ClearEffects).unwrap();
    scene.command(unit, Command::RemoveEffect(0)).unwrap();
    let sources: Vec<_> = scene.unit(unit).unwrap().effects().iter().map(|effect| effect.source()).collect();
    assert_eq!(sources, [Source::Zone]);
    assert_eq!(scene.unit(unit).unwrap().speed(), 300, "two zones that meet count once");

    scene.advance(3 * SECOND);
    let arrival = scene.drain_events().find(|event| matches!(event.kind, EventKind::Arrived { .. })).unwrap();
    assert_eq!(arrival.at.as_micros() / 1000, 4000);
    assert!(scene.unit(unit).unwrap().effects().is_empty());
}

#[test]
fn the_newest_zone_sets_the_speed() {
    let mut scene = field();
    let unit = runner(&mut scene, 500, 500);
    scene.add_zone(mud(0, 1000, -50)).unwrap();
    let road = scene.add_zone(mud(400, 600, 20)).unwrap();
    assert_eq!(scene.unit(unit).unwrap().pace().speed, 720);
    scene.remove_zone(road).unwrap();
    assert_eq!(scene.unit(unit).unwrap().pace().speed, 300);
}

#[test]
fn a_zone_that_stops_a_unit_holds_it_on_the_border_until_it_is_removed() {
    let mut scene = field();
    let mut attributes = Attributes::from_speed(600);
    attributes.allow_zero_speed = true;
    let fly = scene.spawn(Unit::at(xz(400, 500)).with_attributes(attributes)).unwrap();
    let web = scene.add_zone(mud(1000, 1600, -100)).unwrap();
    scene.travel(fly, xz(2200, 500)).unwrap();
    scene.advance(1_000_000_000 * SECOND);
    assert_eq!(crossings(&mut scene, fly), [(1_000_000, true)]);
    scene.remove_zone(web).unwrap();
    scene.advance(2 * SECOND);
    assert_eq!(scene.unit(fly).unwrap().position().round(), xz(2200, 500));
}

#[test]
fn mud_does_not_stick_to_a_unit_that_leaves_the_scene() {
    let mut scene = field();
    let unit = runner(&mut scene, 500, 500);
    scene.add_zone(mud(0, 1000, -50)).unwrap();
    let copy = scene.unit(unit).unwrap().to_mover();
    let mover = scene.extract(unit).unwrap();
    assert_eq!(mover.pace().speed, 600);
    assert_eq!(crossings(&mut scene, unit), [(0, true), (0, false)]);

    let mut dry = field();
    let twin = dry.adopt(copy, 0).unwrap();
    assert_eq!(dry.unit(twin).unwrap().pace().speed, 600);
    let back = scene.adopt(mover, 0).unwrap();
    assert_eq!(scene.unit(back).unwrap().pace().speed, 300);
}

#[test]
fn a_player_is_told_of_mud() {
    let mut scene = field();
    let (client, _) = player(&mut scene, 400, 500);
    scene.add_zone(mud(1000, 5000, -50)).unwrap();
    scene.handle_request(client, &Request::run(xz(400, 500), &[xz(2200, 500)])).unwrap();
    let has_status = |updates: Vec<move_core::Update>| {
        updates.iter().flat_map(|update| &update.notices).any(|(_, notice)| matches!(notice, Notice::Status(_)))
    };
    crate::watch(&mut scene, client, 100);
    assert!(!has_status(crate::watch(&mut scene, client, 850)));
    assert!(has_status(crate::watch(&mut scene, client, 100)));
}

#[test]
fn a_bad_zone_is_refused_and_changes_nothing() {
    let bad = |why| SceneError::BadShape { why };
    let tangled = bad("its edges cross or touch each other");
    let arc = (0..=CORNERS_MAX as i32).map(|x| xz(x, x * x));
    let cases = [
        (Zone::circle(xz(0, 0), RANGE_MAX + 1), SceneError::TooLarge { what: "the radius", limit: RANGE_MAX }),
        (Zone::circle(xz(i32::MAX, 0), 1), MoveError::OutOfRange { what: "a coordinate" }.into()),
        (Zone::circle(xz(0, 0), 1).for_groups(0), SceneError::NoGroups),
        (Zone::circle(xz(0, 0), 1).between_heights(1, 0), bad("its lowest height is above its highest")),
        (Zone::rectangle(xz(0, 0), xz(0, 9)), bad("it has no width along x or along z")),
        (Zone::polygon([xz(0, 0), xz(9, 9)]), bad("it has fewer than three corners")),
        (Zone::polygon([xz(0, 0), xz(9, 9), xz(0, 9), xz(0, 0)]), bad("two corners in a row are on one spot")),
        (Zone::polygon([xz(0, 0), xz(5, 5), xz(9, 9)]), tangled),
        (Zone::polygon([xz(0, 0), xz(9, 9), xz(9, 0), xz(0, 9)]), tangled),
        (Zone::polygon(arc.clone()), SceneError::TooLarge { what: "the number of corners", limit: 256 }),
    ];
    let mut scene = field();
    runner(&mut scene, 0, 0);
    let mut digests = [Digest::default(); 2];
    digests[0].add_scene(&scene);
    for (zone, error) in cases {
        assert_eq!(scene.add_zone(zone), Err(error));
    }
    digests[1].add_scene(&scene);
    assert_eq!(digests[0], digests[1]);
    assert_eq!(scene.drain_events().len(), 0);
    assert_eq!(scene.add_zone(Zone::polygon(arc.skip(1))), Ok(ZoneId(0)));
}
