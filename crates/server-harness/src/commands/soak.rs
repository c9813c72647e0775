//! `soak`: honest bots beside misbehaving clients, against a server in a process of its own.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, anyhow, ensure};
use serde::Serialize;

use crate::maps::MapFlags;
use crate::rogue::Rogue;
use crate::server::sum_of;
use crate::swarm::{LinkFlags, Tally};

/// Between two connections of one kind of rogue.
const ROGUE_PAUSE: Duration = Duration::from_millis(250);
/// Memory is flat if the last third of the run peaks at most this much above the middle third.
const GROWTH_PERCENT_MAX: f64 = 5.0;
/// A shorter run ends while buffers are still finding their size, and absent players their number.
const SECONDS_TO_JUDGE_MEMORY: u32 = 120;
/// The server stops by itself this long after the run should have ended.
const SPARE_SECONDS: u32 = 90;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Moving AI .map, a Tiled .tmx, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many honest bots play.
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=3500))]
    bots: u32,
    /// How long they play. Memory is judged from 120 up.
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u32).range(3..=86_400))]
    seconds: u32,
    /// Record the run, so that `replay` can explain a pull-back.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Print the summary as one JSON line.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    link: LinkFlags,
    #[command(flatten)]
    map_flags: MapFlags,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    tally: Tally,
    rogue_connections: u64,
    /// By the server's count.
    rogues_dropped: BTreeMap<&'static str, u64>,
    /// The server's peak in each third of the run.
    resident_mib: [f64; 3],
    tick_mean_ms: f64,
    ticks_late: u64,
}

/// Ends the server however the run does.
struct ServerProcess(Child);

impl Drop for ServerProcess {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let map = args.map_flags.load_any(args.map.as_deref())?;
    let (_server, listen, metrics) = start_server(&args)?;
    let stop = &AtomicBool::new(false);
    let (tally, samples, rogue_connections) = thread::scope(|scope| {
        let rogues: Vec<_> = Rogue::ALL.iter().map(|&rogue| scope.spawn(move || pester(rogue, listen, stop))).collect();
        let sampler = scope.spawn(|| sample_memory(metrics, args.seconds, stop));
        let mut swarm = args.link.swarm(listen, args.bots, args.seconds);
        // The server is what is under test, and the bots share its machine.
        swarm.tracks_others = false;
        let tally = swarm.run_on(&map, |_| ());
        stop.store(true, Ordering::Relaxed);
        let panicked = |_| anyhow!("a thread panicked");
        let connections = rogues.into_iter().map(|rogue| rogue.join().map_err(panicked)?).sum::<anyhow::Result<u64>>();
        anyhow::Ok((tally?, sampler.join().map_err(panicked)??, connections?))
    })?;

    let text = scrape(metrics)?;
    let read = |series: &str| sum_of(&text, &format!("surefoot_{series}"));
    let dropped =
        |reason: move_net::Reason| (reason.name(), read(&format!("goodbyes_total{{reason=\"{reason}\"}}")) as u64);
    let peak = |third: usize| {
        let part = &samples[third * samples.len() / 3..(third + 1) * samples.len() / 3];
        (part.iter().copied().fold(0.0, f64::max) / f64::from(1 << 20) * 10.0).round() / 10.0
    };
    let report = Report {
        tally,
        rogue_connections,
        rogues_dropped: Rogue::ALL.iter().filter_map(|rogue| rogue.deserves()).map(dropped).collect(),
        resident_mib: [0, 1, 2].map(peak),
        tick_mean_ms: (1e5 * read("tick_seconds_sum") / read("tick_seconds_count")).round() / 100.0,
        ticks_late: read("ticks_late_total") as u64,
    };
    println!("{}", if args.json { serde_json::to_string(&report)? } else { report.text() });

    report.tally.check_connections()?;
    ensure!(report.tally.pull_backs == 0, "honest bots were pulled back {} times", report.tally.pull_backs);
    let [_, middle, last] = report.resident_mib;
    let is_flat = last <= middle * (1.0 + GROWTH_PERCENT_MAX / 100.0);
    ensure!(is_flat || args.seconds < SECONDS_TO_JUDGE_MEMORY, "the server grew from {middle} to {last} MiB");
    Ok(())
}

impl Report {
    fn text(&self) -> String {
        let reasons: Vec<_> = self.rogues_dropped.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        let [first, middle, last] = self.resident_mib;
        [
            format!("honest  {}", self.tally),
            format!("rogues  {} connections; dropped for {}", self.rogue_connections, reasons.join(", ")),
            format!("memory  {first}, {middle} and {last} MiB at the peak of each third of the run"),
            format!("ticks   {} ms on average, {} late", self.tick_mean_ms, self.ticks_late),
        ]
        .join("\n")
    }
}

/// Returns its addresses for clients and for metrics.
fn start_server(args: &Args) -> anyhow::Result<(ServerProcess, SocketAddr, SocketAddr)> {
    let mut command = Command::new(env::current_exe()?);
    command.args(["serve", "--log", "warn", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--seconds"]);
    command.arg((args.seconds + SPARE_SECONDS).to_string()).env_remove("SUREFOOT_TOKEN").stdout(Stdio::piped());
    for (flag, path) in [("--map", &args.map), ("--record", &args.record)] {
        command.args(path.iter().flat_map(|path| [flag.as_ref(), path.as_os_str()]));
    }
    command.args(args.map_flags.arguments());
    let mut server = ServerProcess(command.spawn().context("cannot start the server")?);
    let mut lines = BufReader::new(server.0.stdout.take().context("the server has no output")?).lines();
    let mut address = || lines.next()?.ok()?.split([' ', '/']).find_map(|word| word.parse().ok());
    let (listen, metrics) = address().zip(address()).context("the server did not start")?;
    Ok((server, listen, metrics))
}

/// Misbehaves on one connection after another. Returns how many.
fn pester(rogue: Rogue, server: SocketAddr, stop: &AtomicBool) -> anyhow::Result<u64> {
    let mut count = 0;
    while !stop.load(Ordering::Relaxed) {
        let reason = rogue.run(server, stop).with_context(|| format!("the rogue {rogue:?} failed"))?;
        ensure!(reason.is_none() || reason == rogue.deserves(), "the rogue {rogue:?} was dropped for {reason:?}");
        count += 1;
        thread::sleep(ROGUE_PAUSE);
    }
    Ok(count)
}

/// The server's resident bytes, once a second.
fn sample_memory(metrics: SocketAddr, seconds: u32, stop: &AtomicBool) -> anyhow::Result<Vec<f64>> {
    let sample = |_| {
        thread::sleep(Duration::from_secs(1));
        Ok(sum_of(&scrape(metrics)?, "surefoot_resident_bytes"))
    };
    (0..seconds).take_while(|_| !stop.load(Ordering::Relaxed)).map(sample).collect()
}

fn scrape(metrics: SocketAddr) -> anyhow::Result<String> {
    let (mut socket, mut text) = (TcpStream::connect(metrics).context("the server is gone")?, String::new());
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    socket.write_all(b"GET /metrics HTTP/1.0\r\n\r\n")?;
    socket.read_to_string(&mut text)?;
    Ok(text)
}
