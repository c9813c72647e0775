//! The order of the trial.

use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::ensure;
use move_nav::AnyMap;

use super::bot::Mood;
use super::crowd::Crowd;
use super::faults;
use super::fleet::{Fleet, SCENES, wait_until};
use super::report::{Costs, Fault, Report};
use crate::maps::MapFlags;

/// The processes stop by themselves after this for each fault, and for the rest of the trial.
const SECONDS_FOR_EACH_PART: u64 = 300;
/// With no faults, a bot is handed over about every 4 s.
const SECONDS_FOR_EACH_HOP: u64 = 10;

pub(crate) struct Trial {
    pub(crate) bots: u32,
    pub(crate) hand_overs: u64,
    pub(crate) faults: Vec<Fault>,
    pub(crate) nats_server: Option<PathBuf>,
    pub(crate) is_short: bool,
    pub(crate) is_json: bool,
}

pub(crate) fn run(trial: &Trial) -> anyhow::Result<()> {
    let town = MapFlags::default().load(None)?;
    let hopping_seconds = SECONDS_FOR_EACH_HOP * trial.hand_overs / u64::from(trial.bots);
    let seconds = SECONDS_FOR_EACH_PART * (trial.faults.len() as u64 + 1) + hopping_seconds;
    let span = Duration::from_secs(if trial.is_short { 3 } else { 15 });
    move_server::raise_file_limit(trial.bots.into());
    // Dungeons have the town's map, so that a hero goes on in mid-move.
    let mut fleet = Fleet::start(trial.nats_server.as_deref(), &move_assets::format_map(&town), seconds)?;
    let map = AnyMap::from(town);
    let mut report = Report { bots: trial.bots, ..Report::default() };

    let single = fleet.start_single_server()?;
    let crowd = Crowd::start(&map, trial.bots, vec![single.listen])?;
    report.single_server_round_trip_ms = round_trips(&crowd, span);
    let census = crowd.census()?;
    ensure!(census.values().all(|(bots, heroes)| bots == heroes), "the bots miscount even on one server: {census:?}");
    drop((crowd, single));
    let crowd = Crowd::start(&map, trial.bots, fleet.gateways.iter().map(|gateway| gateway.listen).collect())?;
    report.round_trip_ms = round_trips(&crowd, span);
    crowd.set_mood(Mood::Hops);
    sleep(span / 3);
    report.per_second = costs(&fleet, span)?;

    let outcome = play(trial, &mut fleet, &crowd, &mut report, hopping_seconds);
    if outcome.is_err() {
        report.add(&crowd.take_tally());
        report.players_lost += crowd.unheard_count(Instant::now() - Duration::from_secs(30));
    }
    drop((crowd, fleet));
    println!("{}", if trial.is_json { serde_json::to_string(&report)? } else { report.to_string() });
    outcome?;
    let misses = report.misses(!trial.is_short);
    ensure!(misses.is_empty(), "{}", misses.join("; "));
    Ok(())
}

fn play(
    trial: &Trial,
    fleet: &mut Fleet,
    crowd: &Crowd,
    report: &mut Report,
    hopping_seconds: u64,
) -> anyhow::Result<()> {
    for &fault in &trial.faults {
        tracing::info!("next: {fault:?}");
        faults::cause(fault, fleet, crowd, report)?;
        sleep(Duration::from_secs(2));
    }
    for _ in 0..=hopping_seconds {
        report.add(&crowd.take_tally());
        if report.hand_overs < trial.hand_overs {
            sleep(Duration::from_secs(1));
        }
    }
    ensure!(report.hand_overs >= trial.hand_overs, "the bots saw only {} hand-overs", report.hand_overs);

    crowd.gather()?;
    // Its dungeon closes as a bot leaves, so a player in one that stays open has no bot.
    let is_stray = |scene: &move_cluster::SceneStatus| scene.scene >= SCENES && scene.players > 0;
    _ = wait_until("the dungeons to empty", || Ok(!fleet.status()?.scenes.iter().any(is_stray)));
    let census = crowd.census()?;
    report.add(&crowd.take_tally());
    for (bots, heroes) in census.values() {
        report.players_doubled += heroes.saturating_sub(*bots) as u64;
        report.players_lost += bots.saturating_sub(*heroes) as u64;
    }
    let unseen = fleet.status()?.scenes.into_iter().filter(|scene| !census.contains_key(&scene.scene));
    report.players_doubled += unseen.map(|scene| u64::from(scene.players)).sum::<u64>();
    Ok(())
}

/// The median and the 99th percentile, in milliseconds.
fn round_trips(crowd: &Crowd, span: Duration) -> [f64; 2] {
    crowd.take_tally();
    sleep(span);
    let mut samples = crowd.take_tally().round_trips;
    samples.sort_unstable();
    [50, 99].map(|percent| samples.get(samples.len() * percent / 100).map_or(f64::NAN, |it| it.as_millis() as f64))
}

fn costs(fleet: &Fleet, span: Duration) -> anyhow::Result<Costs> {
    let totals = || -> anyhow::Result<[f64; 9]> {
        let everywhere = |series| {
            let gateways = fleet.gateways.iter().map(|gateway| Ok(gateway.metrics()?.get(series)));
            anyhow::Ok(fleet.sum(series)? + gateways.sum::<anyhow::Result<f64>>()?)
        };
        Ok([
            fleet.sum("hand_overs_total")?,
            everywhere("cluster_messages_sent_total")?,
            everywhere("cluster_message_bytes_total")?,
            fleet.sum("cluster_log_entries_total")?,
            fleet.sum("cluster_log_bytes_total")?,
            fleet.sum("cluster_checkpoint_bytes_total")?,
            fleet.gateways.iter().filter_map(|gateway| processor_ms(gateway.child.id())).sum(),
            fleet.nodes.iter().filter_map(|node| processor_ms(node.child.id())).sum(),
            fleet.nats.iter().filter_map(|server| processor_ms(server.id()?)).sum(),
        ])
    };
    let before = totals()?;
    sleep(span);
    let after = totals()?;
    let [hand_overs, messages, message_bytes, log_entries, log_bytes, checkpoint_bytes, gateways_ms, nodes_ms, nats_ms] =
        std::array::from_fn(|index| ((after[index] - before[index]) / span.as_secs_f64()).round());
    let scenes = fleet.sum("scenes")?;
    Ok(Costs {
        hand_overs,
        scenes,
        messages,
        message_bytes,
        log_entries,
        log_bytes,
        checkpoint_bytes,
        gateways_ms,
        nodes_ms,
        nats_ms,
    })
}

/// The user's and the kernel's, as Linux counts them: in hundredths of a second, after the program's name.
fn processor_ms(id: u32) -> Option<f64> {
    let text = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let fields = text.rsplit(") ").next()?.split(' ').skip(11).take(2);
    fields.map(|field| Some(10.0 * field.parse::<f64>().ok()?)).sum()
}
