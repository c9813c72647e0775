use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use move_core::*;
use move_scene::*;

use crate::{TICK, field, player, runner, watch, xz};

fn changes(updates: &[Update], unit: UnitId) -> usize {
    updates.iter().flat_map(|update| &update.changed).filter(|sighting| sighting.unit == unit).count()
}

#[test]
fn a_unit_enters_at_the_radius_and_leaves_past_the_margin() {
    let mut scene = field();
    let ((client, _), other) = (player(&mut scene, 50, 50), runner(&mut scene, 3051, 50));
    let mut news_at = |x| {
        scene.command(other, Command::Teleport(Point::new(x, 0, 50))).unwrap();
        let updates = watch(&mut scene, client, 500);
        let entered =
            updates.iter().flat_map(|update| &update.entered).filter(|sighting| sighting.unit == other).count();
        (entered, updates.iter().flat_map(|update| &update.left).count())
    };
    assert_eq!([3051, 3050, 3350, 3351, 3100].map(&mut news_at), [(0, 0), (1, 0), (0, 0), (0, 1), (0, 0)]);
}

#[test]
fn a_resting_unit_sends_nothing_and_a_walk_is_told_once() {
    let mut scene = field();
    let ((client, _), other) = (player(&mut scene, 1050, 1050), runner(&mut scene, 50, 50));
    watch(&mut scene, client, 50);
    assert_eq!(watch(&mut scene, client, 5000), []);
    scene.command(other, Move::along([xz(2050, 50), xz(2050, 2050), xz(50, 2050)])).unwrap();
    let updates = watch(&mut scene, client, 20_000);
    assert_eq!((updates.len(), changes(&updates, other)), (1, 1));
    scene.despawn(other).unwrap();
    let successor = runner(&mut scene, 50, 50);
    let updates = watch(&mut scene, client, 500);
    assert_eq!((&updates[0].left, updates.last().unwrap().entered[0].unit), (&vec![other.slot], successor));
}

#[test]
fn observers_stay_within_the_tolerance_of_a_long_path_and_of_a_player() {
    let mut scene = field();
    let ((watcher, _), (client, hero), npc) =
        (player(&mut scene, 950, 950), player(&mut scene, 50, 50), runner(&mut scene, 50, 50));
    scene.command(npc, Move::along((1..200).map(|point| xz(50 + point % 2 * 100, 50 + point * 9)))).unwrap();
    let (mut told, mut updates) = (BTreeMap::new(), Vec::new());
    for tick in 0..100 {
        // The player says the same thing ten times a second, which is no news.
        if tick % 2 == 0 {
            scene.handle_request(client, &Request::run(xz(50 + tick * 30, 50), &[xz(3500, 50)])).unwrap();
        }
        updates.extend(watch(&mut scene, watcher, 50));
    }
    assert_eq!(changes(&updates, hero), 0);
    for _ in 0..700 {
        for update in updates.drain(..) {
            told.extend(
                update
                    .entered
                    .iter()
                    .chain(&update.changed)
                    .map(|sighting| (sighting.unit, Trajectory::new(&sighting.movement))),
            );
        }
        for (&unit, trajectory) in &told {
            assert!(scene.unit(unit).unwrap().position().is_within(30.into(), trajectory.position_at(scene.now())));
        }
        updates = watch(&mut scene, watcher, 50);
    }
    assert!(told.len() == 3 && !scene.unit(npc).unwrap().is_moving());
}

#[test]
fn observers_get_the_mount_near_block_and_the_pass_through() {
    let mut scene = field();
    let ((watcher, _), (client, hero)) = (player(&mut scene, 950, 950), player(&mut scene, 50, 50));
    watch(&mut scene, watcher, 50);
    let (mut horse, mut request) = (Mount::ride(12), Request::run(xz(50, 50), &[]));
    (horse.speeds, request.near_block, request.pass_through) = (None, true, Some(-77));
    scene.command(hero, horse).and(scene.handle_request(client, &request)).unwrap();
    let look = watch(&mut scene, watcher, 50)[0].changed[0].look;
    assert_eq!(
        (look.mount, look.gait.attitude, look.near_block, look.pass_through),
        (Some(12), Attitude::Ride, true, Some(-77))
    );
}

#[test]
fn near_agrees_with_looking_at_every_unit() {
    let mut scene = field();
    for seed in 0..300 {
        let home = xz(500 + seed * 61, 500 + seed * 997 % 19_000);
        let unit = runner(&mut scene, home[0], home[2]);
        scene.command(unit, Wander::new(home, 2000, seed as u64)).unwrap();
    }
    let mut found = 0;
    for round in 0..200 {
        scene.advance(TICK + Duration::from_millis(round as u64));
        let (centre, radius) = (Point::new(round * 100, 0, 9000), Fixed::from(round * round));
        let expected: Vec<_> =
            scene.units().filter(|unit| centre.is_within(radius, unit.position())).map(|unit| unit.id()).collect();
        assert_eq!(scene.near(centre, radius).collect::<Vec<_>>(), expected);
        found += expected.len();
    }
    assert!(found > 10_000);
}

#[test]
fn views_and_changes_agree_with_looking_at_every_pair() {
    let (mut scene, mut sight) = (field(), Sight::default());
    (sight.period, sight.radius, sight.margin) = (Duration::ZERO, 900, 100);
    scene.set_sight(sight).unwrap();
    let spot = |seed: i32| xz(5000 + seed * 613 % 2500, 5000 + seed * 997 % 2400);
    let mut units: Vec<_> =
        (0..500).map(|seed| runner(&mut scene, 5000 + seed % 2 * spot(seed)[0] / 5, 6000)).collect();
    let players: Vec<_> = (0..12).map(|seed| player(&mut scene, spot(seed)[0], spot(seed)[2])).collect();
    for (seed, unit) in units.iter().copied().chain(players.iter().map(|player| player.1)).enumerate() {
        scene.command(unit, Wander::new(xz(6000, 6000), 1500, seed as u64)).unwrap();
    }
    let (mut views, mut counts) = (vec![BTreeSet::new(); players.len()], [0; 3]);
    for tick in 0..150 {
        scene.advance(TICK);
        scene.despawn(units.remove(0)).unwrap();
        units.push(runner(&mut scene, spot(tick)[0], spot(tick)[2]));
        let turned = units[tick as usize * 7 % units.len()];
        scene.command(turned, Command::Face(Heading(tick as u16 * 400))).unwrap();

        let updates: BTreeMap<_, _> = scene.publish().map(|(client, view)| (client, view.to_update())).collect();
        for (&(client, hero), view) in players.iter().zip(&mut views) {
            let centre = Point::from(scene.unit(hero).unwrap().position().round());
            let reach = |unit| Fixed::from(if view.contains(&unit) { 1000 } else { 900 });
            let is_seen = |unit: &UnitRef<'_>| centre.is_within(reach(unit.id()), unit.position().round().into());
            let expected: BTreeSet<UnitId> = scene.units().filter(is_seen).map(|unit| unit.id()).collect();
            let Update { mut left, entered, changed, .. } = updates.get(&client).cloned().unwrap_or_default();
            left.sort_unstable();
            assert_eq!(left, view.difference(&expected).map(|unit| unit.slot).collect::<Vec<_>>());
            assert_eq!(entered.iter().map(|it| it.unit).collect::<BTreeSet<_>>(), &expected - view);
            let stayed = &expected & view;
            assert!(
                changed.is_sorted_by(|a, b| a.unit != b.unit) && changed.iter().all(|it| stayed.contains(&it.unit))
            );
            assert_eq!(changed.iter().any(|it| it.unit == turned), stayed.contains(&turned));
            counts = [counts[0] + left.len(), counts[1] + entered.len(), counts[2] + changed.len()];
            *view = expected;
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}

#[test]
fn a_new_sight_applies_at_the_next_publication() {
    let (mut scene, mut sight) = (field(), Sight::default());
    let ((client, _), other) = (player(&mut scene, 50, 50), runner(&mut scene, 5050, 50));
    sight.period = Duration::from_secs(60);
    scene.set_sight(sight).unwrap();
    watch(&mut scene, client, 50);
    sight.radius = 5000;
    scene.set_sight(sight).unwrap();
    assert_eq!(watch(&mut scene, client, 50)[0].entered[0].unit, other);
}
