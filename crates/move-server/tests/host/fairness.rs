//! Limits belong to the player, and the server's own troubles do not.

use std::time::Duration;

use move_core::{Heading, Role};
use move_net::{ClientMessage, Join, Reason};

use crate::rig::{Host, reason};

#[test]
fn resuming_does_not_refill_the_allowance_of_messages() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    let mut burst = Vec::new();
    (0..500).for_each(|_| ClientMessage::Ping(host.now).write_frame(&mut burst));
    player.connection.handle_bytes(host.now, &burst);
    assert_eq!(reason(&player.connection), None);

    host.reconnect(&mut player);
    host.run(2, &mut [&mut player]);
    player.connection.handle_bytes(host.now, &burst);
    assert_eq!(reason(&player.connection), Some(Reason::Flood));
}

#[test]
fn resuming_has_a_rate() {
    let mut host = Host::new(|settings| settings.limits.joins_per_minute = 3);
    let mut player = host.join();
    let mut resume = |host: &mut Host| {
        host.reconnect(&mut player);
        host.run(1, &mut [&mut player]);
        player.events().concat()
    };
    assert_eq!([(); 3].map(|()| resume(&mut host)), ["resumed in 0"; 3]);
    assert_eq!(resume(&mut host), "flood: over 3 joins a minute");
    host.run(400, &mut []);
    assert_eq!(resume(&mut host), "resumed in 0");
}

#[test]
fn a_pause_of_the_server_drops_nobody_and_pulls_nobody_back() {
    let mut host = Host::new(|_| {});
    let [mut walker, mut absent] = [(); 2].map(|()| host.join());
    host.reconnect(&mut absent).lose(host.now);
    absent.connection = host.hub.connect(host.now + Duration::from_secs(40));

    // More messages than a burst, for longer than a silence or an absence may be.
    let mut backlog = Vec::new();
    for frame in 0..800_u16 {
        host.now += Duration::from_millis(50);
        walker.session.advance_to(host.now);
        walker.session.client_mut().steer(Role::Hero, Some(Heading(frame % 2 * 8000))).unwrap();
        backlog.extend(walker.session.poll_bytes().unwrap_or_default());
    }
    host.stages.iter_mut().for_each(|stage| stage.advance_to(host.now).unwrap());
    walker.connection.advance_to(host.now);
    walker.connection.handle_bytes(host.now, &backlog);
    walker.session.client_mut().stop(Role::Hero).unwrap();
    host.run(200, &mut [&mut walker, &mut absent]);

    assert_eq!((walker.events(), absent.events()), (vec![], vec!["resumed in 0".to_owned()]));
    let own = walker.session.client().own_pose(Role::Hero).unwrap().position;
    assert!(own.z > 15_000);
    assert_eq!(host.stages[0].world().position(walker.connection.player().unwrap()).unwrap().round(), own.round());
    assert!(host.has_metric("surefoot_paused_seconds_total 39.95"), "{}", host.hub.metrics());
}

#[test]
fn a_player_who_is_handed_to_no_scene_stays() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    let id = player.connection.player().unwrap();
    let error = host.stages[0].post(|_, post| post.try_hand_over(id, 7, || unreachable!())).unwrap_err();
    assert_eq!(error.to_string(), "there is no scene 7");

    host.stages[0].post(|town, post| {
        town.take_out(id);
        post.hand_over(id, 7, b"a trunk".into());
    });
    host.run(2, &mut [&mut player]);
    assert_eq!(player.events(), ["resumed in 0"]);
    assert_eq!(host.calls(0), ["join 1", "join 1 with a trunk"]);
    assert!(host.has_metric("surefoot_failures_total{reason=\"hand_over\"} 2"));
}

#[test]
fn a_closed_scene_tells_its_players_and_takes_no_more() {
    let mut host = Host::new(|_| {});
    let mut join = Join::default();
    join.scene = 2;
    let mut cave = host.hub.add_scene(Box::new(crate::town::Town::new())).unwrap();
    let mut player = host.join_with(join.clone());
    cave.advance_to(host.now).unwrap();
    cave.close();
    host.run(1, &mut [&mut player]);
    assert_eq!(player.events(), ["new in 2", "scene_closed: scene 2 is closed"]);
    assert_eq!(host.join_with(join).events(), ["protocol: no scene 2; the last is 1"]);
}
