//! What a client shows of other units.

use move_core::*;
use move_scene::Unit;

use crate::world::*;

#[test]
fn an_observer_that_comes_late_sees_the_run_under_way_and_its_arrival_on_time() {
    let mut world = World::new(100);
    let npc = world.scene.spawn(Unit::at(xz(10_050, 150)).with_speed(600).with_tag(5)).unwrap();
    world.scene.travel(npc, xz(14_850, 150)).unwrap();
    world.run(3850).join(xz(13_050, 650));
    // Others are shown 45 ms in the past, which is 27 units.
    let seen = |world: &World| {
        world.peers[1].client.pose(npc).map(|pose| (pose.position.round()[0], pose.speed.to_num(), pose.tag))
    };
    assert_eq!(seen(world.run(150)), Some((10_050 + 2400 - 27, 600, 5)));
    assert_eq!(seen(world.run(4040)), Some((14_847, 600, 5)));
    assert_eq!(seen(world.run(10)), Some((14_850, 0, 5)));
}

#[test]
fn another_players_turn_is_shown_without_a_jump() {
    let mut world = World::new(100);
    world.join(xz(650, 650));
    world.client().steer(HERO, Some(EAST)).unwrap();
    let hero = world.peers[0].hero;
    let mut before = world.run(1000).peers[1].client.pose(hero).unwrap();
    world.client().steer(HERO, Some(Heading(0))).unwrap();
    for _ in 0..100 {
        let pose = world.run(10).peers[1].client.pose(hero).unwrap();
        assert!(pose.position.is_within(30.into(), before.position), "{before:?} to {pose:?}");
        assert!((pose.facing.0.wrapping_sub(before.facing.0) as i16).abs() < 6000, "{before:?} to {pose:?}");
        before = pose;
    }
    assert_eq!(before.facing, Heading(0));
}

#[test]
fn a_straight_steer_is_shown_at_full_speed_through_a_late_update() {
    for late_from in (500..1700).step_by(50) {
        let mut world = World::new(40);
        world.join(xz(650, 650));
        world.client().steer(HERO, Some(EAST)).unwrap();
        let hero = world.peers[0].hero;
        world.run(late_from);
        for elapsed in (0..600).step_by(10) {
            world.peers[1].is_stalled = elapsed < 240;
            let speed = world.run(10).peers[1].client.pose(hero).unwrap().speed;
            assert_eq!(speed, 600, "{elapsed} ms into a delay that began at {late_from}");
        }
    }
}

#[test]
fn the_servers_clock_is_kept() {
    let mut world = World::new(100);
    assert_eq!(world.client().server_now(), Some(Instant::from_millis(1000)));
}

#[cfg(feature = "actions")]
#[test]
fn an_action_keeps_a_node_on_a_unit() {
    use std::sync::{Arc, RwLock};

    let mut world = World::new(100);
    world.client().travel(HERO, xz(750, 150)).unwrap();
    let (hero, now) = (world.peers[0].hero, world.client().now());
    let client = Arc::new(RwLock::new(world.peers.remove(0).client));
    let (mut runner, mut nodes) = (action_system::Runner::new(), [0.0]);
    runner.run(0, move_client::follow_unit(&client, hero, |x: &mut f64, pose| *x = pose.position.to_f64()[0])).unwrap();
    client.write().unwrap().advance_to(now + ms(500));
    runner.advance(ms(500), &mut nodes).unwrap();
    assert_eq!(nodes, [450.0]);
}

#[test]
fn an_update_that_follows_at_once_does_not_cut_the_blend_short() {
    let (mut client, unit) = (move_client::Client::new(OpenGround, move_client::Settings::default()), UnitId::new(3));
    let mut shown = 0;
    for millis in 0..400 {
        client.advance_to(Instant::from_millis(millis));
        let (mut update, mut sighting) = (Update::default(), Sighting::default());
        (update.now, sighting.unit, sighting.movement.from) = (client.now(), unit, [millis.min(100) as i32, 0, 0]);
        match millis {
            0 => update.entered.push(sighting),
            100 | 150 => update.changed.push(sighting),
            _ => {}
        }
        client.handle_update(&update);
        let x = client.pose(unit).unwrap().position.round()[0];
        assert!((0..=3).contains(&(x - shown)), "from {shown} to {x} at {millis} ms");
        shown = x;
    }
    assert_eq!(shown, 100);
}

#[test]
fn a_player_who_backs_away_is_seen_to() {
    let mut world = World::new(50);
    world.join(xz(650, 650));
    let hero = world.peers[0].hero;
    world.client().travel(HERO, xz(2950, 150)).unwrap();
    world.run(1000).client().face(HERO, Heading(49_152)).unwrap();
    assert_eq!(world.run(500).peers[1].client.pose(hero).unwrap().facing, Heading(49_152));
    world.client().travel(HERO, xz(2950, 150)).unwrap();
    assert_eq!(world.run(500).peers[1].client.pose(hero).unwrap().facing, EAST);
}

#[test]
fn a_long_delay_shows_each_of_several_updates_in_its_turn() {
    let mut settings = move_client::Settings::default();
    (settings.delay_others, settings.blend_others) = (ms(200), ms(0));
    let (mut client, unit) = (move_client::Client::new(OpenGround, settings), UnitId::new(3));
    for step in 0..20 {
        client.advance_to(Instant::from_millis(50 * i64::from(step)));
        let (mut update, mut sighting) = (Update::default(), Sighting::default());
        (update.now, sighting.unit, sighting.movement.from) = (client.now(), unit, [step, 0, 0]);
        if step == 0 { &mut update.entered } else { &mut update.changed }.push(sighting);
        client.handle_update(&update);
        assert_eq!(client.pose(unit).unwrap().position.x, (step - 4).max(0));
    }
}
