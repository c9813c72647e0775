//! Honest bots beside clients that break the limits.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fmt, thread};

use anyhow::{Context, anyhow, ensure};
use move_net::Reason;
use serde::Serialize;

use super::plan::Plan;
use super::process::{ANY_PORT, ServerProcess, check_flat, peak_of_each_third};
use crate::rogue::Rogue;
use crate::swarm::Tally;

/// Between two connections of one kind of rogue.
const ROGUE_PAUSE: Duration = Duration::from_millis(250);
/// A shorter run ends while buffers are still finding their size, and absent players their number.
const SECONDS_TO_JUDGE_MEMORY: u32 = 120;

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

pub(crate) fn run(plan: &Plan) -> anyhow::Result<()> {
    let map = plan.load_map()?;
    let server = ServerProcess::start(ANY_PORT, &plan.serve_flags())?;
    let listen = server.listen;
    let stop = &AtomicBool::new(false);
    let (tally, samples, rogue_connections) = thread::scope(|scope| {
        let rogues: Vec<_> = Rogue::ALL.iter().map(|&rogue| scope.spawn(move || pester(rogue, listen, stop))).collect();
        let sampler = scope.spawn(|| sample_memory(&server, plan.seconds, stop));
        let tally = plan.swarm(listen).run_on(&map, |_| ());
        stop.store(true, Ordering::Relaxed);
        let panicked = |_| anyhow!("a thread panicked");
        let connections = rogues.into_iter().map(|rogue| rogue.join().map_err(panicked)?).sum::<anyhow::Result<u64>>();
        anyhow::Ok((tally?, sampler.join().map_err(panicked)??, connections?))
    })?;

    let metrics = server.metrics()?;
    let dropped =
        |reason: Reason| (reason.name(), metrics.get(&format!("goodbyes_total{{reason=\"{reason}\"}}")) as u64);
    let report = Report {
        tally,
        rogue_connections,
        rogues_dropped: Rogue::ALL.iter().filter_map(|rogue| rogue.deserves()).map(dropped).collect(),
        resident_mib: peak_of_each_third(&samples),
        tick_mean_ms: metrics.tick_mean_ms(),
        ticks_late: metrics.get("ticks_late_total") as u64,
    };
    plan.print(&report)?;
    report.tally.check_undisturbed()?;
    if plan.seconds < SECONDS_TO_JUDGE_MEMORY { Ok(()) } else { check_flat(report.resident_mib) }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reasons: Vec<_> = self.rogues_dropped.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
        let [first, middle, last] = self.resident_mib;
        writeln!(f, "honest  {}", self.tally)?;
        writeln!(f, "rogues  {} connections; dropped for {}", self.rogue_connections, reasons.join(", "))?;
        writeln!(f, "memory  {first}, {middle} and {last} MiB at the peak of each third of the run")?;
        write!(f, "ticks   {} ms on average, {} late", self.tick_mean_ms, self.ticks_late)
    }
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

/// Once a second.
fn sample_memory(server: &ServerProcess, seconds: u32, stop: &AtomicBool) -> anyhow::Result<Vec<f64>> {
    let sample = |_| {
        thread::sleep(Duration::from_secs(1));
        Ok(server.metrics()?.resident_mib())
    };
    (0..seconds).take_while(|_| !stop.load(Ordering::Relaxed)).map(sample).collect()
}
