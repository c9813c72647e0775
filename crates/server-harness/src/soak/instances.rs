//! Many dungeons stand idle. Then many are opened, played in and closed.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use anyhow::{anyhow, ensure};
use move_nav::Grid;
use move_net::{ClientMessage, Join};
use serde::Serialize;

use super::plan::Plan;
use super::process::{ANY_PORT, Metrics, ServerProcess, check_flat, peak_of_each_third};
use crate::game::{self, Realm};
use crate::peer::Peer;
use crate::server::{Server, Settings};

const IDLE_COUNT: u32 = 1000;
const IDLE_SPAN: Duration = Duration::from_secs(3);
const SAMPLE_EVERY: Duration = Duration::from_millis(100);
const PATIENCE: Duration = Duration::from_secs(30);
/// With fewer, buffers are still finding their size at the end.
const ROUNDS_TO_JUDGE_MEMORY: u32 = 5000;

#[derive(Serialize)]
struct Report {
    opened_and_closed: u32,
    resident_mib: [f64; 3],
    idle_kib_each: f64,
    idle_ticks: u64,
}

pub(crate) fn run(plan: &Plan, rounds: u32) -> anyhow::Result<()> {
    let dungeon = Grid::new(32, 32)?;
    let (idle_kib_each, idle_ticks) = stand_idle(plan, &dungeon)?;
    let resident_mib = peak_of_each_third(&open_and_close(plan, &dungeon, rounds)?);
    plan.print(&Report { opened_and_closed: rounds, resident_mib, idle_kib_each, idle_ticks })?;
    ensure!(idle_ticks == 0, "idle dungeons were ticked");
    if rounds < ROUNDS_TO_JUDGE_MEMORY { Ok(()) } else { check_flat(resident_mib) }
}

/// Returns the KiB that each takes, and how often any was ticked. This server is in this process, since no client can
/// open a dungeon without going in.
fn stand_idle(plan: &Plan, dungeon: &Grid) -> anyhow::Result<(f64, u64)> {
    let realm = Realm::new(game::Settings::default(), plan.load_map()?, Some(dungeon.clone().into()), None)?;
    let server = Server::start_game(Settings::on_any_port(), realm, Vec::new())?;
    let metrics = || Metrics(server.metrics());
    let ticks = |metrics: &Metrics| metrics.get("tick_seconds_count") - metrics.get("tick_seconds_count{scene=\"0\"}");

    let before = metrics();
    (0..IDLE_COUNT).try_for_each(|_| server.open_scene(Vec::new()).map(drop))?;
    wait_until("each idle dungeon's first tick", || Ok(ticks(&metrics()) >= f64::from(IDLE_COUNT)))?;
    let first_ticks = ticks(&metrics());
    thread::sleep(IDLE_SPAN);
    let after = metrics();
    ensure!(after.get("scenes") == f64::from(IDLE_COUNT + 1), "some of the idle dungeons are not open");
    let kib = (after.get("resident_bytes") - before.get("resident_bytes")) / 1024.0;
    Ok(((kib / f64::from(IDLE_COUNT)).round(), (ticks(&after) - first_ticks) as u64))
}

/// Returns samples of the server's memory.
fn open_and_close(plan: &Plan, dungeon: &Grid, rounds: u32) -> anyhow::Result<Vec<f64>> {
    let folder = tempfile::tempdir()?;
    let settings = folder.path().join("settings.toml");
    fs::write(&settings, "[server]\ndata = 'data'\n[game]\ndungeon = 'dungeon.map'\nhop_ms = 0")?;
    fs::write(folder.path().join("dungeon.map"), move_assets::format_map(dungeon))?;
    let server =
        ServerProcess::start(ANY_PORT, &[plan.serve_flags(), vec!["--settings".into(), settings.into()]].concat())?;

    let listen = server.listen;
    let started_count = &AtomicU32::new(0);
    let mut samples = Vec::new();
    thread::scope(|scope| {
        let players: Vec<_> =
            (0..plan.bots).map(|_| scope.spawn(move || visit(listen, started_count, rounds))).collect();
        while !players.iter().all(|player| player.is_finished()) {
            thread::sleep(SAMPLE_EVERY);
            samples.push(server.metrics()?.resident_mib());
        }
        players.into_iter().try_for_each(|player| player.join().map_err(|_| anyhow!("a thread panicked"))?)
    })?;
    wait_until("the dungeons to close", || Ok(server.metrics()?.get("scenes") == 1.0))?;
    ensure!(server.metrics()?.get("failures_total") == 0.0, "the server counted failures");
    Ok(samples)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opened_and_closed, resident_mib: [first, middle, last], idle_kib_each, idle_ticks } = self;
        writeln!(f, "dungeons  {opened_and_closed} opened, entered, left and closed")?;
        writeln!(f, "memory    {first}, {middle} and {last} MiB at the peak of each third of the run")?;
        write!(f, "idle      {IDLE_COUNT} take {idle_kib_each} KiB each, and {idle_ticks} ticks in {IDLE_SPAN:?}")
    }
}

/// Goes in and out of new dungeons, until all the rounds are taken.
fn visit(server: SocketAddr, started_count: &AtomicU32, rounds: u32) -> anyhow::Result<()> {
    let (mut peer, _) = Peer::join(server, Join::default())?;
    while started_count.fetch_add(1, Ordering::Relaxed) < rounds {
        for (order, is_home) in [("dungeon", false), ("scene 0", true)] {
            peer.send(ClientMessage::Game(order.into()))?;
            ensure!((peer.welcome()?.scene == 0) == is_home, "`{order}` led to the wrong scene");
        }
    }
    Ok(())
}

fn wait_until(what: &str, mut is_done: impl FnMut() -> anyhow::Result<bool>) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_done()? {
        ensure!(started.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        thread::sleep(SAMPLE_EVERY);
    }
    Ok(())
}
