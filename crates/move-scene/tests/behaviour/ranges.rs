use std::time::Duration;

use move_core::{EventKind, Follow, Move, MoveError, Request, UnitId};
use move_nav::Grid;
use move_scene::{Command, RANGE_MAX, Scene, SceneError, Unit, WATCHES_PER_UNIT_MAX, Watch};

use crate::{field, player, runner, xz};

const SECOND: Duration = Duration::from_secs(1);

/// The millisecond of each, the other unit, and whether it is an entry.
fn crossings(scene: &mut Scene<Grid>) -> Vec<(i64, UnitId, bool)> {
    let crossings = scene.drain_events().filter_map(|event| match event.kind {
        EventKind::EnteredRange { other, .. } => Some((event.at.as_micros() / 1000, other, true)),
        EventKind::LeftRange { other, .. } => Some((event.at.as_micros() / 1000, other, false)),
        _ => None,
    });
    crossings.collect()
}

#[test]
fn two_that_pass_each_other_meet_and_part() {
    let mut scene = field();
    let east = scene.spawn(Unit::at(xz(1000, 500)).with_speed(500).with_radius(40)).unwrap();
    let west = scene.spawn(Unit::at(xz(3000, 500)).with_speed(500).with_radius(60)).unwrap();
    scene.add_watch(east, Watch::unit(west, 200)).unwrap();
    scene.add_watch(west, Watch::unit(east, 200).edge_to_edge()).unwrap();
    scene.travel(east, xz(3000, 500)).unwrap();
    scene.travel(west, xz(1000, 500)).unwrap();
    scene.advance(5 * SECOND);
    assert_eq!(
        crossings(&mut scene),
        [(1700, east, true), (1800, west, true), (2200, west, false), (2300, east, false)]
    );
}

#[test]
fn an_aggro_radius_is_for_its_groups_and_not_for_its_owner() {
    let mut scene = field();
    let mut spawn = |x, groups| scene.spawn(Unit::at(xz(x, 500)).with_groups(groups)).unwrap();
    let [guard, thief, _cat, _far] = [spawn(500, 0b01), spawn(600, 0b11), spawn(600, 0b10), spawn(9000, 0b01)];
    let watch = scene.add_watch(guard, Watch::groups(0b01, 300).with_key(9)).unwrap();
    let event = scene.drain_events().next().unwrap();
    assert_eq!((event.unit, event.kind), (guard, EventKind::EnteredRange { watch, key: 9, other: thief }));
    assert!(scene.units_in_range(watch).unwrap().eq([thief]));
    scene.command(guard, Command::Teleport(xz(5000, 5000).into())).unwrap();
    assert_eq!(crossings(&mut scene), [(0, thief, false)]);
}

#[test]
fn two_that_keep_pace_at_the_very_distance_do_not_flicker() {
    let mut scene = field();
    let left = runner(&mut scene, 100, 100);
    let right = runner(&mut scene, 160, 180);
    scene.add_watch(left, Watch::unit(right, 100)).unwrap();
    scene.command(left, Move::to(xz(17_100, 7_100))).unwrap();
    scene.command(right, Move::to(xz(8_660, 3_680))).unwrap();
    scene.advance(15 * SECOND);
    assert_eq!(crossings(&mut scene), [(0, right, true)]);
}

#[test]
fn a_chaser_that_stops_at_its_gap_is_within_that_range() {
    let mut scene = field();
    let prey = runner(&mut scene, 1234, 987);
    let wolf = runner(&mut scene, 100, 100);
    let bite = scene.add_watch(wolf, Watch::unit(prey, 100)).unwrap();
    scene.command(wolf, Follow::chase(prey, 100)).unwrap();
    scene.advance(5 * SECOND);
    assert!(scene.units_in_range(bite).unwrap().eq([prey]));
}

#[test]
fn a_player_counts_where_its_requests_take_it() {
    let mut scene = field();
    let (client, hero) = player(&mut scene, 400, 500);
    let guard = runner(&mut scene, 1100, 500);
    scene.add_watch(guard, Watch::unit(hero, 100)).unwrap();
    scene.handle_request(client, &Request::run(xz(400, 500), &[xz(1100, 500)])).unwrap();
    scene.advance(SECOND / 2);
    // It is 100 further on than the server had it, so it gets there before the second is over.
    scene.handle_request(client, &Request::run(xz(800, 500), &[xz(1100, 500)])).unwrap();
    scene.advance(SECOND / 2);
    let entry = scene.drain_events().find(|event| event.unit == guard).unwrap();
    assert!(entry.at.as_micros() < 950_000, "{entry:?}");
    assert_eq!(scene.unit(hero).unwrap().position_at(entry.at).round(), xz(1000, 500));
}

#[test]
fn a_watch_ends_with_either_unit() {
    let mut scene = field();
    let [first, second, third] = [500, 510, 520].map(|x| runner(&mut scene, x, 500));
    let own = scene.add_watch(first, Watch::unit(second, 100)).unwrap();
    let theirs = scene.add_watch(third, Watch::unit(first, 100)).unwrap();
    crossings(&mut scene);
    scene.despawn(first).unwrap();
    runner(&mut scene, 500, 500);
    assert_eq!(crossings(&mut scene), [(0, second, false), (0, first, false)]);
    assert_eq!(scene.remove_watch(own), Err(SceneError::UnknownWatch(own)));
    assert_eq!(scene.units_in_range(theirs).err(), Some(SceneError::UnknownWatch(theirs)));
}

#[test]
fn a_bad_watch_is_refused() {
    let mut scene = field();
    let [unit, gone] = [500, 510].map(|x| runner(&mut scene, x, 500));
    scene.despawn(gone).unwrap();
    assert_eq!(scene.add_watch(gone, Watch::groups(1, 9)), Err(SceneError::UnknownUnit(gone)));
    assert_eq!(scene.set_groups(gone, 1), Err(SceneError::UnknownUnit(gone)));
    let mut add = |watch| scene.add_watch(unit, watch).map(drop);
    assert_eq!(add(Watch::unit(gone, 9)), Err(SceneError::UnknownUnit(gone)));
    assert_eq!(add(Watch::unit(unit, 9)), Err(MoveError::OutOfRange { what: "a watch for the unit itself" }.into()));
    assert_eq!(add(Watch::groups(0, 9)), Err(SceneError::NoGroups));
    assert_eq!(add(Watch::groups(1, u32::MAX)), Err(SceneError::TooLarge { what: "the distance", limit: RANGE_MAX }));
    (0..WATCHES_PER_UNIT_MAX).for_each(|_| add(Watch::groups(1, RANGE_MAX)).unwrap());
    let error = add(Watch::groups(1, 9)).unwrap_err();
    assert_eq!(error.to_string(), "a scene has at most 256 watches for each unit");
}
