//! What the simulation is put through. `SUREFOOT_SEEDS=0..10000` gives the storms other seeds.

use std::time::Duration;

use anyhow::{Context, ensure};
use move_net::{Goodbye, Reason};

use super::cluster::{Cluster, LEASE, run};
use super::game::{FIRST_SCENES, Plan, Wish};
use super::hall::{Trap, Weather};
use crate::broker::{PIECE_BYTES_MAX, Shelf};
use crate::node;
use crate::planted::{Bug, PLANTED};

const SECOND: Duration = Duration::from_secs(1);

fn seeds() -> Vec<u64> {
    let range = |text: &str| {
        let (start, end) = text.split_once("..").unwrap_or((text, ""));
        let start: u64 = start.parse().expect("SUREFOOT_SEEDS is such as 7,100..200");
        start..end.parse().unwrap_or(start + 1)
    };
    std::env::var("SUREFOOT_SEEDS").as_deref().unwrap_or("0..40").split(',').flat_map(range).collect()
}

fn check_no_loss(cluster: &Cluster) -> anyhow::Result<()> {
    for client in &cluster.clients {
        ensure!(client.losses == 0, "a player is lost: {} got a new one, after {:?}", client.account, client.goodbyes);
    }
    Ok(())
}

/// What is done while a process is trapped at each step.
#[derive(Debug, Clone, Copy)]
enum Scenario {
    HandOver,
    Instance,
    NoSuchScene,
    Drain,
    LogOutAndIn,
}

#[derive(Debug, Clone, Copy)]
enum Mishap {
    /// Whoever takes the step dies.
    Dies,
    /// It stands still past its lease, and then goes on.
    Freezes,
    /// Every node dies.
    AllDie,
}

/// Returns whether the scenario has that many steps.
fn trap_at(scenario: Scenario, mishap: Mishap, step: u64) -> anyhow::Result<bool> {
    run(1, async |mut cluster| {
        cluster.server.logins = true;
        cluster.start(3, 4).await;
        assert_ne!(cluster.owner_of(0), cluster.owner_of(1));
        let step = cluster.hall.state.lock().step_count + step;
        let victims = match mishap {
            Mishap::AllDie => cluster.nodes.iter().map(|(_, life)| life.clone()).collect(),
            _ => Vec::new(),
        };
        cluster.hall.state.lock().trap = Some(Trap { step, victims, freezes: matches!(mishap, Mishap::Freezes) });
        match scenario {
            Scenario::HandOver => cluster.clients[0].say(Wish::Lead(1)),
            Scenario::Instance => cluster.clients[0].say(Wish::Open(Plan::Dungeon)),
            Scenario::NoSuchScene => cluster.clients[0].say(Wish::Go(999)),
            Scenario::Drain => {
                cluster.clients[0].say(Wish::Go(1));
                cluster.drain(cluster.owner_of(1));
            }
            Scenario::LogOutAndIn => cluster.clients[0].leave(),
        }
        cluster.pass(SECOND * if let Scenario::NoSuchScene = scenario { 15 } else { 7 } / 10).await;
        let has_sprung = cluster.hall.state.lock().trap.take().is_none();
        if let Mishap::Freezes = mishap {
            cluster.pass(LEASE + 2 * SECOND).await;
        }
        cluster.settle().await?;
        check_no_loss(&cluster)?;
        let lines = cluster.hall.names(Shelf::Players).len();
        ensure!(lines == cluster.clients.len(), "the register has {lines} lines");
        // With its gateway alive, the wish was heard, and so was granted once.
        let census = cluster.truth.lock().census();
        if let Some((scene, purse)) = census.iter().find(|(_, purse)| purse.connection == 1)
            && matches!(scenario, Scenario::HandOver | Scenario::Drain)
        {
            ensure!((*scene, purse.hops) == (1, 1), "it is in scene {scene} with {purse:?}");
        }
        Ok(has_sprung)
    })
}

fn trap_at_every_step(scenario: Scenario) -> anyhow::Result<()> {
    for mishap in [Mishap::Dies, Mishap::Freezes, Mishap::AllDie] {
        let mut step = 1;
        while trap_at(scenario, mishap, step).with_context(|| format!("{scenario:?}, {mishap:?} at step {step}"))? {
            step += 1;
        }
        println!("{scenario:?}, {mishap:?}: {} steps", step - 1);
        assert!(step > 30);
    }
    Ok(())
}

#[test]
fn a_company_is_handed_over_once_whoever_dies_at_whichever_step() {
    trap_at_every_step(Scenario::HandOver).unwrap();
}

#[test]
fn so_is_one_who_opens_an_instance() {
    trap_at_every_step(Scenario::Instance).unwrap();
}

#[test]
fn so_is_one_who_is_turned_back_from_a_scene_that_is_not_there() {
    trap_at_every_step(Scenario::NoSuchScene).unwrap();
}

#[test]
fn so_is_one_whose_next_scene_is_being_drained() {
    trap_at_every_step(Scenario::Drain).unwrap();
}

#[test]
fn a_login_never_reads_stale_state_whoever_dies_at_whichever_step() {
    trap_at_every_step(Scenario::LogOutAndIn).unwrap();
}

/// Half a minute of random wishes and faults. Returns the hand-overs and the steps.
fn storm(seed: u64) -> anyhow::Result<(u64, u64)> {
    run(seed, async |mut cluster| {
        let chance = cluster.chance.clone();
        cluster.server.logins = chance.percent(50);
        cluster.start(2 + chance.below(2), 6).await;
        cluster.truth.lock().is_whimsical = chance.percent(25);
        let share = || [0, 1, 3, 10][chance.below(4)];
        let weather = Weather { lost: share(), repeated: 2 * share(), delayed: share(), is_leaderless: false };
        cluster.hall.state.lock().weather = weather;
        for _ in 0..300 {
            for client in cluster.clients.iter_mut().filter(|client| client.is_playing()) {
                let scene = chance.below(FIRST_SCENES as usize) as u32;
                match chance.below(200) {
                    0..40 => client.say(Wish::Stay),
                    40..60 => client.say(Wish::Go(scene)),
                    60..62 => client.say(Wish::Lead(scene)),
                    62..66 => client.say(Wish::Open([Plan::Dungeon, Plan::Forgetful, Plan::Broken][chance.below(3)])),
                    66 => client.say(Wish::Go(999)),
                    67 => client.lose_connection(),
                    // A goodbye that dies with its gateway would leave a player who waits for its client.
                    68 if cluster.server.logins => client.leave(),
                    _ => {}
                }
            }
            strike(&cluster);
            cluster.frame().await;
        }
        cluster.settle().await?;
        check_no_loss(&cluster)?;
        let hops = cluster.clients.iter().map(|client| client.purse.hops).sum();
        Ok((hops, cluster.hall.state.lock().step_count))
    })
}

fn strike(cluster: &Cluster) {
    let chance = &cluster.chance;
    let node = chance.below(cluster.nodes.len());
    let gateway = &cluster.gateways[chance.below(cluster.gateways.len())].1;
    let thaw_later = |life: &super::life::Life| {
        life.freeze();
        let (life, span) = (life.clone(), chance.millis(100..9000));
        tokio::spawn(async move {
            tokio::time::sleep(span).await;
            life.thaw();
        });
    };
    match chance.below(400) {
        0 => cluster.nodes[node].1.kill(),
        1 | 2 => thaw_later(&cluster.nodes[node].1),
        3 => cluster.drain(node),
        4 => gateway.kill(),
        5 => thaw_later(gateway),
        6 => {
            let (hall, span) = (cluster.hall.clone(), chance.millis(100..8000));
            hall.state.lock().weather.is_leaderless = true;
            tokio::spawn(async move {
                tokio::time::sleep(span).await;
                hall.state.lock().weather.is_leaderless = false;
            });
        }
        _ => {}
    }
}

#[test]
fn no_storm_loses_or_doubles_a_player_or_a_message() {
    let outcomes: Vec<_> =
        seeds().into_iter().map(|seed| storm(seed).map_err(|error| format!("seed {seed}: {error:#}"))).collect();
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let hops: u64 = outcomes.iter().flatten().map(|&(hops, _)| hops).sum();
    println!("{hops} hand-overs");
    assert!(hops > 10 * seeds().len() as u64);
}

#[test]
fn a_seed_gives_the_same_run() {
    assert_eq!(storm(3).unwrap(), storm(3).unwrap());
}

#[test]
fn each_planted_bug_is_found() {
    for bug in [Bug::SpeaksBeforeLogging, Bug::ClaimsAnyOffer, Bug::WritesPastFence] {
        PLANTED.set(Some(bug));
        let is_grave = |text: &String| ["is lost", "is doubled", "came twice"].iter().any(|it| text.contains(it));
        let finding =
            (0..200).find_map(|seed| Some((seed, storm(seed).err().map(|it| it.to_string()).filter(is_grave)?)));
        let (seed, error) = finding.unwrap_or_else(|| panic!("{bug:?} was not found"));
        println!("{bug:?}: seed {seed}: {error:.100}");
        PLANTED.set(None);
        storm(seed).unwrap();
    }
}

#[test]
fn a_drain_loses_no_word_and_pauses_for_under_a_second() {
    run(1, async |mut cluster| {
        cluster.start(2, 6).await;
        cluster.drain(cluster.owner_of(0));
        for _ in 0..30 {
            cluster.clients.iter_mut().for_each(|client| client.say(Wish::Stay));
            cluster.frame().await;
            assert!(cluster.clients.iter().all(|client| client.word_count - client.purse.number < 10));
        }
        assert_eq!(cluster.clients[0].welcome_count, 2);
        cluster.settle().await.unwrap();
    });
}

#[test]
fn with_no_leader_ticks_go_on_for_a_lease_and_no_scene_changes_owner() {
    run(1, async |mut cluster| {
        cluster.start(3, 3).await;
        let owners = |cluster: &Cluster| [0, 1, 2].map(|scene| cluster.owner_of(scene));
        let before = owners(&cluster);
        cluster.hall.state.lock().weather.is_leaderless = true;
        cluster.pass(2 * SECOND).await;
        cluster.clients[0].say(Wish::Stay);
        cluster.pass(SECOND / 2).await;
        assert!(cluster.clients[0].is_answered());
        assert!(node::check_readiness(&cluster.nodes[0].0).unwrap_err().contains("NATS does not serve the"));

        cluster.pass(LEASE).await;
        cluster.clients[0].say(Wish::Stay);
        cluster.pass(SECOND).await;
        assert!(!cluster.clients[0].is_answered(), "it spoke without a lease");
        assert!(node::check_readiness(&cluster.nodes[0].0).unwrap_err().contains("the node has no lease"));
        cluster.settle().await.unwrap();
        assert_eq!(owners(&cluster), before);
        assert_eq!(node::check_readiness(&cluster.nodes[0].0), Ok(()));
    });
}

#[test]
fn what_is_larger_than_a_message_goes_in_pieces() {
    run(1, async |mut cluster| {
        cluster.truth.lock().ballast_bytes = PIECE_BYTES_MAX + 1000;
        cluster.server.limits.queue_bytes = 1 << 24;
        cluster.start(2, 4).await;
        cluster.clients[0].say(Wish::Lead(1));
        cluster.pass(SECOND).await;
        cluster.nodes[cluster.owner_of(1)].1.kill();
        cluster.settle().await.unwrap();
        assert_eq!(cluster.clients.iter().map(|client| client.scene).collect::<Vec<_>>(), [1, 1, 2, 1]);
    });
}

#[test]
fn a_first_scene_that_panics_or_is_closed_opens_afresh() {
    for (wish, closed) in [(Wish::Panic, 0), (Wish::Close(0), 0), (Wish::Close(1), 1)] {
        run(1, async |mut cluster| {
            cluster.start(2, 3).await;
            cluster.clients[0].say(wish);
            cluster.pass(SECOND).await;
            cluster.settle().await.unwrap();
            for (number, client) in cluster.clients.iter().enumerate() {
                assert_eq!(client.goodbyes, Vec::from_iter((number == closed).then_some(Reason::SceneClosed)));
            }
        });
    }
}

#[test]
fn a_second_login_replaces_the_first_and_a_kick_reaches_any_node() {
    run(1, async |mut cluster| {
        cluster.server.logins = true;
        cluster.start(2, 2).await;
        let mut second = super::client::Client::default();
        second.account = "account 1".to_owned();
        let (desk, life) = cluster.gateways[0].clone();
        second.connect(100, desk, life);
        tokio::time::sleep(SECOND).await;
        second.read();
        cluster.clients[1].read();
        assert_eq!((second.scene, &cluster.clients[1].goodbyes[..]), (1, &[Reason::Replaced][..]));

        let process = &cluster.nodes[cluster.owner_of(0)].0.process;
        assert!(node::kick(process, "account 1", Goodbye::new(Reason::Kicked, "")).await);
        assert!(!node::kick(process, "account 1", Goodbye::new(Reason::Kicked, "")).await);
        tokio::time::sleep(SECOND).await;
        second.read();
        assert_eq!(second.goodbyes, [Reason::Kicked]);
        assert!(cluster.truth.lock().accounts.contains_key("account 1"));
    });
}

#[test]
fn a_player_whose_gateway_has_died_leaves_after_its_time_to_resume() {
    run(1, async |mut cluster| {
        cluster.server.logins = true;
        cluster.server.limits.resume_ms = 12_000;
        cluster.start(2, 3).await;
        cluster.gateways.iter().for_each(|(_, life)| life.kill());
        tokio::time::sleep(12 * SECOND).await;
        assert_eq!(cluster.truth.lock().census().len(), 3);
        tokio::time::sleep(5 * SECOND).await;
        let truth = cluster.truth.lock();
        assert_eq!((truth.census().len(), truth.accounts.len()), (0, 3));
        assert!(cluster.hall.names(Shelf::Players).is_empty());
    });
}

#[test]
fn logs_and_checkpoints_do_not_grow() {
    run(1, async |mut cluster| {
        cluster.start(2, 3).await;
        cluster.clients[0].say(Wish::Open(Plan::Dungeon));
        cluster.pass(60 * SECOND).await;
        cluster.settle().await.unwrap();
        assert_eq!(cluster.hall.names(Shelf::Checkpoints), [0, 1, 2]);
        let longest = cluster.hall.state.lock().shelves.values().map(|messages| messages.len()).max();
        assert!(longest.unwrap() < 10, "{longest:?}");
    });
}
