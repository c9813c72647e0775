//! Joining, playing, resuming, changing scenes and leaving.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::{Wake, Waker};
use std::time::Duration;

use move_core::{Instant, Point, Role};
use move_net::{Goodbye, Join, Reason};
use move_server::PlayerId;

use crate::rig::{Host, Player, reason};

#[test]
fn a_player_walks_and_the_scene_and_a_watcher_agree_on_where_it_ends() {
    let mut host = Host::new(|_| {});
    let mut walker = host.join();
    let mut watcher = host.join();
    let goal = Point::new(900, 0, 1200);
    walker.session.client_mut().travel(Role::Hero, goal).unwrap();
    // Longer than a silence may be, so it is pings that keep them connected.
    host.run(400, &mut [&mut walker, &mut watcher]);

    let own = walker.session.client().own_pose(Role::Hero).unwrap();
    assert_eq!(own.position, goal);
    assert_eq!(host.stages[0].world().position(walker.connection.player().unwrap()), Some(goal));
    assert_eq!(watcher.session.client().pose(own.unit).unwrap().position, goal);
    assert!(watcher.session.is_joined());
    assert_eq!(watcher.session.client().round_trip(), Some(Duration::from_millis(50)));
    assert!(host.has_metric("surefoot_units{scene=\"0\"} 2"));
}

#[test]
fn a_refused_join_is_told_why() {
    let mut host = Host::new(|settings| settings.token = Some("sesame".to_owned()));
    host.stages[1].world_mut().is_closed = true;
    let mut answer = |token: &str, scene| {
        let mut join = Join::default();
        join.token = token.to_owned();
        join.scene = scene;
        host.join_with(join).events()
    };
    assert_eq!(answer("barley", 0), ["wrong_token: the join token is wrong"]);
    assert_eq!(answer("sesame", 2), ["protocol: no scene 2; the last is 1"]);
    assert_eq!(answer("sesame", 1), ["full: scene 1 has no place: the town is closed"]);
    assert_eq!(answer("sesame", 0), ["new in 0"]);
}

#[test]
fn a_player_who_loses_its_connection_in_mid_walk_resumes_and_arrives() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    let goal = Point::new(3000, 0, 0);
    player.session.client_mut().travel(Role::Hero, goal).unwrap();
    host.run(20, &mut [&mut player]);
    host.reconnect(&mut player).lose(host.now);
    host.run(20, &mut []);
    host.run(100, &mut [&mut player]);

    assert_eq!(player.events(), ["resumed in 0"]);
    assert_eq!(host.calls(0), ["join 1", "rejoin 1"]);
    assert_eq!(player.session.client().own_pose(Role::Hero).unwrap().position, goal);
    assert_eq!(host.stages[0].world().position(PlayerId(1)), Some(goal));
}

#[test]
fn an_absence_lasts_exactly_as_long_as_the_limit() {
    let mut host = Host::new(|settings| settings.limits.resume_ms = 1000);
    let Player { connection, .. } = host.join();
    host.run(10, &mut []);
    connection.lose(host.now);
    host.run(19, &mut []);
    assert_eq!(host.calls(0), ["join 1"]);
    host.run(1, &mut []);
    assert_eq!(host.calls(0), ["join 1", "leave 1"]);

    drop(host.join());
    host.run(20, &mut []);
    assert_eq!(host.calls(0)[2..], ["join 2", "leave 2"]);
}

#[test]
fn a_new_connection_replaces_the_old_whose_end_then_changes_nothing() {
    let mut host = Host::new(|settings| settings.limits.resume_ms = 0);
    let mut player = host.join();
    let old = host.reconnect(&mut player);
    host.run(1, &mut [&mut player]);
    assert_eq!(reason(&old), Some(Reason::Replaced));
    drop(old);
    host.run(5, &mut [&mut player]);
    assert_eq!(host.calls(0), ["join 1", "rejoin 1"]);
    assert!(host.has_metric("surefoot_goodbyes_total{reason=\"replaced\"} 1"));
}

#[test]
fn a_player_who_leaves_or_is_sent_away_cannot_resume() {
    let mut host = Host::new(|_| {});
    let mut leaver = host.join();
    let mut nuisance = host.join();
    leaver.session.send_game(b"farewell".into()).unwrap();
    leaver.session.leave();
    nuisance.connection.close(host.now, Goodbye::new(Reason::Protocol, "go away"));
    host.run(1, &mut [&mut leaver, &mut nuisance]);
    assert_eq!(host.calls(0)[2..], ["1 says farewell", "leave 1", "leave 2"]);

    host.reconnect(&mut nuisance);
    host.run(1, &mut [&mut nuisance]);
    assert_eq!(nuisance.events(), ["protocol: go away", "new in 0"]);
}

#[test]
fn no_game_message_is_lost_either_way_around_a_hand_over() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    player.session.send_game(b"before".into()).unwrap();
    player.session.send_game(b"travel".into()).unwrap();
    host.run(1, &mut [&mut player]);
    assert_eq!(player.events(), ["before"]);

    // It is in neither scene now.
    player.session.send_game(b"between".into()).unwrap();
    host.run(1, &mut [&mut player]);
    assert_eq!(player.events(), ["resumed in 1", "between"]);
    assert_eq!(host.calls(0), ["join 1", "1 says before", "1 says travel"]);
    assert_eq!(host.calls(1), ["join 1 with a trunk", "1 says between"]);
}

#[test]
fn missed_ticks_are_one_step_and_an_early_call_is_none() {
    let mut host = Host::new(|_| {});
    for millis in [-5, 49, 60, 99, 330, 100] {
        host.stages[0].advance_to(Instant::from_millis(millis)).unwrap();
    }
    assert_eq!(host.stages[0].world().ticks, [50, 250, 300].map(Instant::from_millis));
    assert_eq!(host.stages[0].next_tick(), Instant::from_millis(350));
    assert!(host.has_metric("surefoot_ticks_late_total 4"));
}

#[test]
fn a_worlds_failure_reaches_the_host() {
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    player.session.send_game(b"fail".into()).unwrap();
    player.send(host.now);
    let next_tick = host.stages[0].next_tick();
    assert_eq!(host.stages[0].advance_to(next_tick).unwrap_err().to_string(), "told to fail");
}

#[test]
fn a_waker_hears_of_new_bytes_and_of_the_goodbye() {
    struct Count(AtomicU32);
    impl Wake for Count {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }
    let count = Arc::new(Count(AtomicU32::new(0)));
    let mut host = Host::new(|_| {});
    let mut player = host.join();
    player.connection.set_waker(&Waker::from(count.clone()));
    player.session.send_game(b"hello".into()).unwrap();
    player.send(host.now);
    host.run(1, &mut []);
    assert_eq!(count.0.load(Ordering::Relaxed), 1);

    let _old = host.reconnect(&mut player);
    player.send(host.now);
    assert_eq!(count.0.load(Ordering::Relaxed), 2);
}
