//! What a client may cost its host, and what the host's own pause may cost a client.

use std::time::Duration;

use move_core::*;
use move_nav::Grid;
use move_scene::{ClientId, Scene};

use crate::{TICK, field, player, xz};

fn pull_backs(scene: &mut Scene<Grid>) -> usize {
    scene.drain_events().filter(|event| matches!(event.kind, EventKind::PulledBack(_))).count()
}

fn back_and_forth(length: i32) -> Request {
    Request::run(xz(50, 50), &[xz(length, length), xz(50, 50)].repeat(16))
}

/// How many of them are judged at once.
fn burst(scene: &mut Scene<Grid>, client: ClientId, requests: impl Iterator<Item = Request>) -> usize {
    let verdicts = requests.map(|request| scene.handle_request(client, &request));
    verdicts.take_while(|verdict| *verdict != Ok(Verdict::Waiting)).count()
}

/// What a steering client sends in each 50 ms, along x.
fn steps(ticks: std::ops::Range<i32>) -> impl Iterator<Item = Request> {
    ticks.map(|tick| Request::run(xz(50 + 30 * tick, 50), &[xz(350 + 30 * tick, 50)]))
}

#[test]
fn a_burst_of_long_paths_waits_and_another_client_does_not() {
    let mut scene = field();
    let (rogue, _) = player(&mut scene, 50, 50);
    let (honest, _) = player(&mut scene, 50, 50);
    scene.advance(Duration::from_secs(5));
    let judged = burst(&mut scene, rogue, (0..500).map(|number| back_and_forth(19_000 + number)));
    assert!((1..50).contains(&judged), "{judged}");
    assert_eq!(burst(&mut scene, honest, steps(0..55)), 55);

    scene.advance(Duration::from_secs(1));
    assert_eq!(burst(&mut scene, rogue, steps(0..1)), 1);
}

#[test]
fn reconnecting_does_not_refill_the_budget() {
    let mut scene = field();
    let (rogue, _) = player(&mut scene, 50, 50);
    let flood = || (0..500).map(|number| back_and_forth(19_000 + number));
    burst(&mut scene, rogue, flood());
    scene.reconnect(rogue).unwrap();
    assert_eq!(burst(&mut scene, rogue, flood()), 0);
}

#[test]
fn a_path_that_alone_is_over_the_budget_is_refused() {
    let mut scene = field();
    let (client, hero) = player(&mut scene, 50, 50);
    let mut rules = Rules::default();
    rules.work_burst = 1000;
    scene.command(hero, rules).unwrap();
    let error = scene.handle_request(client, &back_and_forth(19_000)).unwrap_err();
    assert!(error.to_string().contains("the length of the path"), "{error}");
}

#[test]
fn a_forgiven_pause_pulls_nobody_back_and_gives_no_more_time_than_passed() {
    let pull_backs_after = |is_forgiven: bool, walked_ticks: i32| {
        let mut scene = field();
        let (client, _) = player(&mut scene, 50, 50);
        let pause = 400 * TICK;
        if is_forgiven {
            scene.forgive(pause);
        }
        scene.advance(pause);
        steps(0..walked_ticks).for_each(|request| _ = scene.handle_request(client, &request));
        pull_backs(&mut scene)
    };
    assert_eq!(pull_backs_after(true, 400), 0);
    assert_ne!(pull_backs_after(false, 400), 0);
    assert_ne!(pull_backs_after(true, 420), 0);
}

#[test]
fn a_pardon_lapses() {
    let mut scene = field();
    let (client, _) = player(&mut scene, 50, 50);
    scene.forgive(Duration::from_secs(20));
    scene.advance(Duration::from_secs(60));
    steps(0..100).for_each(|request| _ = scene.handle_request(client, &request));
    assert_ne!(pull_backs(&mut scene), 0);
}
