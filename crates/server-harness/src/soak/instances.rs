//! Dungeons are opened, played in and closed, and then many stand idle. The server is in this process.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{anyhow, ensure};
use move_nav::Grid;
use move_net::{ClientMessage, Join};
use serde::Serialize;

use super::plan::Plan;
use super::process::{Metrics, check_flat, peak_of_each_third};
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
    let folder = tempfile::tempdir()?;
    let mut settings = Settings::on_any_port();
    settings.data = Some(folder.path().into());
    let game = game::Settings { hop_ms: 0, ..game::Settings::default() };
    let realm = Realm::new(game, plan.load_map()?, Some(Grid::new(32, 32)?.into()), None)?;
    let server = Server::start_game(settings, realm, Vec::new())?;
    let metrics = || Metrics(server.metrics());

    let listen = server.addresses().listen;
    let started_count = &AtomicU32::new(0);
    let mut samples = Vec::new();
    thread::scope(|scope| {
        let players: Vec<_> = (0..plan.bots).map(|_| scope.spawn(move || visit(listen, started_count, rounds))).collect();
        while !players.iter().all(|player| player.is_finished()) {
            thread::sleep(SAMPLE_EVERY);
            samples.push(metrics().resident_mib());
        }
        players.into_iter().try_for_each(|player| player.join().map_err(|_| anyhow!("a thread panicked"))?)
    })?;
    wait_until("the dungeons to close", || metrics().get("scenes") == 1.0)?;

    let before = metrics();
    (0..IDLE_COUNT).try_for_each(|_| server.open_scene(Vec::new()).map(drop))?;
    let ticks = |metrics: &Metrics| metrics.get("tick_seconds_count") - metrics.get("tick_seconds_count{scene=\"0\"}");
    let mut last_ticks = ticks(&before);
    wait_until("the idle dungeons to rest", || {
        thread::sleep(Duration::from_secs(1));
        let now = ticks(&metrics());
        std::mem::replace(&mut last_ticks, now) == now
    })?;
    thread::sleep(IDLE_SPAN);
    let after = metrics();
    ensure!(after.get("scenes") == f64::from(IDLE_COUNT + 1), "some of the idle dungeons are not open");
    let report = Report {
        opened_and_closed: rounds,
        resident_mib: peak_of_each_third(&samples),
        idle_kib_each: ((after.get("resident_bytes") - before.get("resident_bytes")) / 1024.0 / f64::from(IDLE_COUNT)).round(),
        idle_ticks: (ticks(&after) - last_ticks) as u64,
    };
    plan.print(&report)?;
    ensure!(after.get("failures_total") == 0.0, "the server counted failures");
    ensure!(report.idle_ticks == 0, "idle dungeons were ticked");
    server.stop()?;
    if rounds < ROUNDS_TO_JUDGE_MEMORY { Ok(()) } else { check_flat(report.resident_mib) }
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

fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_done() {
        ensure!(started.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        thread::sleep(SAMPLE_EVERY);
    }
    Ok(())
}
