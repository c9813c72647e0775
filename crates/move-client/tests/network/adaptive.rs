//! The adaptive rule, with a real client that echoes.

use move_client::ClientEvent;
use move_core::*;
use move_nav::Surface;
use move_scene::{Command, Unit};

use crate::world::*;

fn world_with(change: impl FnOnce(&mut Adaptive)) -> World {
    let rules = with(Rules::adaptive(), |rules| change(rules.adaptive.as_mut().unwrap()));
    let mut world = World::under(rules, grid(|_, _| Surface::Ground), 50, Instant::ZERO);
    world.run(2000);
    world
}

fn world() -> World {
    world_with(|_| {})
}

/// The player sets off as a stall begins, so the server learns of it only afterwards.
fn run_through_a_stall(world: &mut World, millis: u64) {
    world.peers[0].is_stalled = true;
    world.client().travel(HERO, xz(29_000, 150)).unwrap();
    world.run(millis);
    world.client().stop(HERO).unwrap();
    world.peers[0].is_stalled = false;
}

fn news_of_stalls(world: &World) -> Vec<&ClientEvent> {
    world.peers[0].events.iter().filter(|it| matches!(it, ClientEvent::Stalled | ClientEvent::Recovered)).collect()
}

fn flags(world: &World) -> usize {
    world.events.iter().filter(|event| matches!(event.kind, EventKind::StaysLate { .. })).count()
}

/// Starts a run, and at once claims to be this much of it further. Returns whether that is believed.
fn leap(world: &mut World, millis: i32, seen: Option<Instant>) -> bool {
    let [x, y, z] = world.server_position().round();
    let mut request = with(Request::run([x, y, z], &[[29_000, y, z]]), |it| (it.seen, it.accelerate) = (seen, false));
    world.cheat(&request).unwrap();
    request.position[0] += millis * 600 / 1000;
    world.cheat(&request).is_ok()
}

#[test]
fn a_stall_is_forgiven_up_to_the_longest() {
    for (stall, corrections) in [(12_000, &[][..]), (14_500, &[]), (16_000, &[Cause::PullBack])] {
        let mut world = world();
        run_through_a_stall(world.run(20_000), stall);
        world.run(20_000);
        assert_eq!(world.corrections(), corrections, "{stall}");
        assert!(world.server_position().is_within(1.into(), world.pose().position));
        assert_eq!((news_of_stalls(&world), flags(&world)), (vec![&ClientEvent::Stalled, &ClientEvent::Recovered], 0));
    }
}

#[test]
fn a_jump_over_water_while_the_body_catches_up_is_no_pull_back() {
    let ditch = grid(|column, _| if (80..82).contains(&column) { Surface::Water } else { Surface::Ground });
    let mut world = World::under(Rules::adaptive(), ditch, 50, Instant::ZERO);
    world.run(2000).peers[0].is_stalled = true;
    world.client().steer(HERO, Some(EAST)).unwrap();
    world.run(8000).peers[0].is_stalled = false;
    world.run(4900).client().jump(HERO).unwrap();
    world.run(10_000);
    assert!(!world.events.iter().any(|event| matches!(event.kind, EventKind::PulledBack(_))));
    assert!(world.server_position().x > 10_000, "{}", world.server_position());
}

#[test]
fn a_slow_that_begins_in_a_stall_costs_an_honest_player_nothing() {
    let mut world = world();
    world.client().travel(HERO, xz(29_000, 150)).unwrap();
    world.run(2000).peers[0].is_stalled = true;
    world.command(Command::AddModifier { key: 1, modifier: Modifier::percent(-80), lasting: None }).run(10_000);
    world.peers[0].is_stalled = false;
    world.run(500).client().stop(HERO).unwrap();
    world.run(60_000).assert_agree_and_unflagged();
}

#[test]
fn a_stall_that_ends_in_a_reconnection_is_made_up_and_leaves_no_credit() {
    let mut world = world();
    world.peers[0].is_stalled = true;
    world.client().travel(HERO, xz(4950, 150)).unwrap();
    world.run(10_000).cut_connection(0, |_| {});
    world.peers[0].is_stalled = false;
    world.run(10_000).assert_agree_and_unflagged();
    assert_eq!((world.server_position(), world.corrections()), (xz(4950, 150), vec![Cause::Spawn]));
    world.drop_connection(10_000);
    assert!(!leap(world.run(4500), 900, None));
}

#[test]
fn a_rest_earns_a_client_on_a_good_link_only_its_lateness_and_the_margin() {
    for (millis, is_believed) in [(450, true), (850, false)] {
        let mut world = world();
        let lateness = world.run(20_000).hero().lateness().unwrap();
        assert!((ms(100)..=ms(400)).contains(&lateness), "{lateness:?}");
        assert_eq!(leap(&mut world, millis, None), is_believed);
    }
}

#[test]
fn an_echo_cannot_go_back_or_name_a_time_to_come() {
    let mut world = world();
    let (now, lateness) = (world.run(20_000).scene.now(), world.hero().lateness());
    for seen in [now - ms(10_000), now + ms(1), Instant::MAX, Instant::MIN] {
        assert_eq!(world.cheat(&Request::echo(seen)), Ok(Verdict::Ignored));
        assert_eq!(world.hero().lateness(), lateness);
    }
    assert!(!leap(&mut world, 1000, Some(now - ms(10_000))));
}

#[test]
fn a_late_client_sees_nothing_new_until_it_is_on_time_and_then_all_of_it() {
    let mut world = world();
    let [walker, leaver] = [450, 750].map(|z| world.scene.spawn(Unit::at(xz(150, z)).with_speed(600)).unwrap());
    world.run(1000).peers[0].drops = |_| true;
    world.run(1500).scene.command(walker, Move::to(xz(750, 450))).unwrap();
    world.scene.despawn(leaver).unwrap();
    let comer = world.scene.spawn(Unit::at(xz(150, 1050))).unwrap();
    let seen =
        |world: &World| [walker, leaver, comer].map(|it| Some(world.peers[0].client.observed_pose(it)?.position));
    assert_eq!(seen(world.run(3000)), [Some(xz(150, 450)), None, None], "a removal is told at once");
    assert!(world.client().is_stalled());

    world.command(Command::Teleport(xz(250, 150))).run(500);
    assert_eq!(world.pose().position, xz(250, 150), "it still hears of its own unit");
    world.peers[0].drops = |_| false;
    assert_eq!(seen(world.run(600)), [Some(xz(750, 450)), None, Some(xz(150, 1050))]);
    assert_eq!(news_of_stalls(&world), [&ClientEvent::Stalled, &ClientEvent::Recovered]);
}

#[test]
fn a_client_that_keeps_sending_while_blind_is_flagged_once_though_it_peeks() {
    for (peeks_every, flagged_by) in [(u64::MAX, 17), (8, 40)] {
        let mut world = world();
        world.peers[0].drops = |_| true;
        let mut seen = world.scene.now();
        let counts: Vec<_> = (1..60)
            .map(|second| {
                seen = if second % peeks_every == 0 { world.scene.now() } else { seen };
                world.cheat(&Request::echo(seen)).unwrap();
                flags(world.run(1000))
            })
            .collect();
        assert_eq!((counts[14], counts[flagged_by], counts[58]), (0, 1, 1), "{counts:?}");
    }
}

#[test]
fn a_client_that_never_echoes_has_the_fixed_credit_or_is_refused() {
    let old_client = |requires_echo| {
        let mut world = world_with(|adaptive| adaptive.requires_echo = requires_echo);
        world.join(xz(150, 450));
        world.peers[1].drops = |_| true;
        world.run(20_000);
        world.peers.swap(0, 1);
        world
    };
    assert_eq!([900, 1100].map(|millis| leap(&mut old_client(false), millis, None)), [true, false]);
    let [lenient, mut strict] = [false, true].map(old_client);
    let sees_other = |world: &World| world.peers[0].client.observed_pose(world.peers[1].hero).is_some();
    assert_eq!((lenient.hero().lateness(), sees_other(&lenient), sees_other(&strict)), (None, true, false));
    assert_eq!(strict.cheat(&Request::run([150, 0, 450], &[[900, 0, 450]])), Err(MoveError::NoEcho.into()));
}

#[test]
fn a_client_that_echoes_plays_where_that_is_required() {
    let mut world = world_with(|adaptive| adaptive.requires_echo = true);
    world.join(xz(150, 450));
    world.run(100).peers[1].client.travel(HERO, xz(750, 450)).unwrap();
    world.run(2000).assert_agree_and_unflagged();
    assert_eq!(world.scene.unit(world.peers[1].hero).unwrap().position(), xz(750, 450));
    assert!(world.peers[1].client.observed_pose(world.peers[0].hero).is_some());
    assert!(!world.peers[1].events.contains(&ClientEvent::Stalled), "joining is no stall");
}

#[test]
fn cleared_credit_gives_no_head_start_under_any_rule_of_credit() {
    for rules in [Rules::default(), Rules::adaptive()] {
        let leaps = [(false, 900), (true, 900), (true, 200)].map(|(clears, millis)| {
            let mut world = World::new(50);
            world.command(rules).run(500).peers[0].drops = |_| true;
            world.run(5000);
            if clears {
                world.command(Command::ClearCredit);
            }
            leap(&mut world, millis, None)
        });
        assert_eq!(leaps, [true, false, true]);
    }
}

#[test]
fn other_rules_bring_no_echoes_heartbeats_or_stalls() {
    let mut world = world();
    world.command(Rules::default()).run(1000).peers[0].sent.clear();
    world.peers[0].reads = |update| panic!("{update:?}");
    world.run(5000);
    assert_eq!((world.peers[0].sent.len(), news_of_stalls(&world).len(), world.hero().lateness()), (0, 0, None));
}
