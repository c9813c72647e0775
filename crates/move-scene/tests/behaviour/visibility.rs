//! The game's rules for who sees whom. A property in move-trials checks their combinations.

use std::collections::BTreeSet;
use std::time::Duration;

use move_core::*;
use move_nav::Grid;
use move_scene::*;

use crate::{field, player, runner, watch, xz};

/// With a long period, only a rule's own change can bring a new view about.
fn still_field() -> Scene<Grid> {
    let (mut scene, mut sight) = (field(), Sight::default());
    sight.period = Duration::from_secs(60);
    scene.set_sight(sight).unwrap();
    scene
}

fn sees(scene: &mut Scene<Grid>, client: ClientId, unit: UnitId) -> bool {
    watch(scene, client, 50);
    scene.observers(unit).unwrap().any(|observer| observer == client)
}

#[test]
fn each_rule_takes_effect_in_the_next_update() {
    let mut scene = still_field();
    let ((client, _), near, far) =
        (player(&mut scene, 50, 50), runner(&mut scene, 950, 50), runner(&mut scene, 19_000, 19_000));
    let (plain, viewer) = (Visibility::default(), Viewer::default());
    assert!(sees(&mut scene, client, near) && !sees(&mut scene, client, far));
    for (unit, visibility, viewer, tie, is_seen) in [
        (near, plain.hidden(true), viewer, None, false),
        (near, plain.hidden(true), viewer, Some(Tie::Revealed), true),
        (near, plain.on_layers(0b110), viewer, None, false),
        (near, plain.on_layers(0b110), viewer.on_layers(0b101), None, true),
        (near, plain, viewer.in_phase(9), None, false),
        (near, plain.in_phase(EVERY_PHASE), viewer.in_phase(9), None, true),
        (near, plain, viewer.with_radius(500), None, false),
        (near, plain, viewer, None, true),
        (near, plain, viewer.with_cap(1), None, false),
        (far, plain, viewer, Some(Tie::Revealed), false),
        (far, plain, viewer, Some(Tie::Always), true),
        (far, plain, viewer, None, false),
        (far, plain.seen_from(30_000), viewer, None, true),
        (far, plain, viewer, None, false),
        (far, plain, viewer.with_eye(Eye::At(Point::new(18_000, 0, 18_000))), None, true),
        (near, plain, viewer.with_eye(Eye::On(far)), None, false),
    ] {
        scene.set_visibility(unit, visibility).and(scene.set_viewer(client, viewer)).unwrap();
        scene.set_tie(client, unit, tie).unwrap();
        assert_eq!(sees(&mut scene, client, unit), is_seen, "{visibility:?} {viewer:?} {tie:?}");
    }
}

#[test]
fn no_update_names_a_hidden_unit_as_a_carrier_a_leader_or_a_target() {
    let mut scene = still_field();
    let (client, _) = player(&mut scene, 50, 50);
    let [ghost, rider, wolf, bull] = [1, 2, 3, 4].map(|place| runner(&mut scene, 400 * place, 900));
    let mut cart = Mount::vehicle(1).with_seats(1);
    cart.speeds = None;
    scene.command(ghost, cart).and(scene.board(rider, ghost)).unwrap();
    scene.command(wolf, Follow::chase(ghost, 50)).and(scene.command(wolf, Facing::Unit(ghost))).unwrap();
    let names_it = |updates: Vec<Update>| -> BTreeSet<UnitId> {
        let sightings = updates.iter().flat_map(|update| update.entered.iter().chain(&update.changed));
        let names =
            |it: &&Sighting| it.unit == ghost || it.look.carrier == Some(ghost.slot) || it.look.faces == Some(ghost);
        sightings.filter(names).map(|sighting| sighting.unit).collect()
    };
    assert_eq!(names_it(watch(&mut scene, client, 50)), [ghost, rider, wolf].into());

    scene.set_visibility(ghost, Visibility::default().hidden(true)).unwrap();
    scene.travel(ghost, xz(400, 2500)).unwrap();
    scene.command(bull, Charge::at(ghost, 40, Duration::from_millis(900))).unwrap();
    let updates = watch(&mut scene, client, 3000);
    assert_eq!(updates[0].left.iter().copied().collect::<BTreeSet<_>>(), [ghost.slot, rider.slot].into());
    assert_eq!(names_it(updates), [].into());

    scene.set_visibility(ghost, Visibility::default()).unwrap();
    assert_eq!(names_it(watch(&mut scene, client, 50)), [ghost, rider, wolf].into());
}

#[test]
fn under_a_cap_two_that_jostle_at_the_edge_do_not_take_turns_and_importance_counts() {
    let mut scene = field();
    let (client, _) = player(&mut scene, 5000, 5000);
    scene.set_viewer(client, Viewer::default().with_cap(2)).unwrap();
    for (seed, x) in [(1, 6000), (2, 4000)] {
        let unit = runner(&mut scene, x, 5000);
        scene.command(unit, Wander::new(xz(x, 5000), 250, seed)).unwrap();
    }
    let updates = watch(&mut scene, client, 60_000);
    assert_eq!(updates.iter().map(|update| update.entered.len() + update.left.len()).sum::<usize>(), 2);
    let boss = Unit::at(xz(7500, 5000)).with_visibility(Visibility::default().with_importance(3000));
    let boss = scene.spawn(boss).unwrap();
    watch(&mut scene, client, 500);
    assert!(scene.visible(client).len() == 2 && scene.visible(client).contains(&boss.slot));
}

#[test]
fn a_new_tag_leaves_and_enters_and_is_no_change_of_view() {
    let mut scene = still_field();
    let ((client, _), druid) = (player(&mut scene, 50, 50), runner(&mut scene, 950, 50));
    watch(&mut scene, client, 50);
    assert!(scene.view_changes().any(|change| (change.client, change.unit, change.is_seen) == (client, druid, true)));
    scene.set_tag(druid, 77).unwrap();
    let update = watch(&mut scene, client, 50).remove(0);
    assert_eq!((update.left, update.entered[0].tag, scene.view_changes().count()), (vec![druid.slot], 77, 0));
}

#[test]
fn with_a_period_a_crowd_is_never_seen_more_than_two_periods_late() {
    let mut scene = field();
    let players: Vec<_> =
        (0..150).map(|seed| player(&mut scene, 500 + seed * 127, 500 + seed * 997 % 19_000)).collect();
    for (&(_, hero), seed) in players.iter().zip(0..) {
        scene.command(hero, Wander::new(xz(10_000, 10_000), 9000, seed)).unwrap();
    }
    // Each of two goes 300 in two periods.
    let (sure_within, sure_beyond) = (Fixed::from(3000 - 602), Fixed::from(3300 + 602));
    for tick in 0..400 {
        scene.advance(Duration::from_millis([50, 20, 80, 50, 10][tick % 5]));
        scene.publish().for_each(drop);
        let places: Vec<_> = scene.units().map(|unit| unit.position()).collect();
        for &(client, hero) in players.iter().skip(tick % 3).step_by(3) {
            for (slot, &place) in (0..).zip(&places) {
                let reach = if scene.visible(client).contains(&slot) { sure_beyond } else { sure_within };
                assert_eq!(places[hero.slot as usize].is_within(reach, place), reach == sure_beyond, "tick {tick}");
            }
        }
    }
}

#[test]
fn bad_handles_and_limits_are_named() {
    let mut scene = field();
    let ((client, hero), (stranger, nobody)) = (player(&mut scene, 50, 50), player(&mut scene, 50, 50));
    scene.disconnect(stranger).and(scene.despawn(nobody)).unwrap();
    let giant = Unit::at(xz(50, 50)).with_visibility(Visibility::default().seen_from(9000));
    let giants: Vec<_> = (0..GIANTS_MAX).map(|_| scene.spawn(giant).unwrap()).collect();
    giants[..TIES_PER_CLIENT_MAX].iter().for_each(|&unit| scene.set_tie(client, unit, Some(Tie::Revealed)).unwrap());
    for (outcome, words) in [
        (scene.set_visibility(nobody, Visibility::default()), "there is no unit"),
        (scene.set_tag(nobody, 1), "there is no unit"),
        (scene.observers(nobody).map(drop), "there is no unit"),
        (scene.set_viewer(client, Viewer::default().with_eye(Eye::On(nobody))), "there is no unit"),
        (scene.set_viewer(stranger, Viewer::default()), "there is no client"),
        (scene.set_tie(stranger, hero, None), "there is no client"),
        (scene.set_viewer(client, Viewer::default().with_radius(u32::MAX)), "radius"),
        (scene.set_viewer(client, Viewer::default().with_eye(Eye::At(Point::new(i32::MAX, 0, 0)))), "eye"),
        (scene.set_visibility(hero, Visibility::default().with_importance(u32::MAX)), "importance"),
        (scene.spawn(giant).map(drop), "at most 4096 units that are seen from afar"),
        (scene.set_tie(client, hero, Some(Tie::Always)), "at most 4096 ties for one client"),
    ] {
        assert!(outcome.unwrap_err().to_string().contains(words), "{outcome:?}");
    }
    scene.despawn(giants[0]).unwrap();
    scene.set_visibility(hero, giant.visibility).and(scene.set_tie(client, hero, Some(Tie::Always))).unwrap();
}

#[cfg(feature = "save")]
#[test]
fn a_party_arrives_as_hidden_as_it_left() {
    let (mut town, mut cave) = (field(), field());
    let (client, hero) = player(&mut town, 50, 50);
    town.set_visibility(hero, Visibility::default().hidden(true)).unwrap();
    let (party, client) = (town.extract_party(client).unwrap().save(), cave.connect().unwrap());
    let units = cave.adopt_party(client, Party::restore(&party).unwrap()).unwrap();
    assert!(cave.unit(units[0]).unwrap().visibility().is_hidden);
}
