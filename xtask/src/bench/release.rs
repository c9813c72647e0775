//! The rows whose rival is the release. Each gives today's nanoseconds, and then the release's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use serde_json::Value;

use super::criterion;
use crate::harness::{self, Build, Server};
use crate::{history, shell, workspace};

/// The two sides take turns this often, and the best of each counts.
const ROUNDS: usize = 3;
const BOTS: u32 = 1000;
const SECONDS: u32 = 15;
/// The unit of the times in `/proc`.
const NANOS_PER_JIFFY: f64 = 1e7;

/// A group of the `units` benchmark, whose work is the same in both.
pub(super) fn units(group: &str) -> anyhow::Result<[f64; 2]> {
    let release = unpack()?;
    let (mut today, mut then) = (shell::cargo("bench", "benches"), cargo("bench", &release.join("benches"))?);
    for command in [&mut today, &mut then] {
        command.args(["--bench", "units", "--", &format!("^{group}/")]);
    }
    best_of([today, then], |command| {
        let estimates = shell::scratch("criterion-release")?;
        shell::read(command.env("CRITERION_HOME", &estimates))?;
        criterion::median(&estimates.join(group), "ours")
    })
}

/// The server's processor time for each second that today's bots play on it.
pub(super) fn sockets() -> anyhow::Result<[f64; 2]> {
    ensure!(cfg!(target_os = "linux"), "`sockets` reads the server's processor time from /proc, so it needs Linux");
    let release = unpack()?;
    let today = harness::program(Build::ForSpeed)?;
    let then = harness::compile(&mut cargo("build", &release)?, Build::ForSpeed)?;
    let map = release.join("crates/server-harness/assets/town.map");
    best_of([&today, &then], |program| {
        let mut serve = Command::new(program);
        serve.args(["serve", "--listen", "127.0.0.1:0", "--seconds", &(SECONDS + 60).to_string()]);
        let server = Server::of(serve.arg("--map").arg(&map))?;
        let mut bots = Command::new(&today);
        bots.args(["bots", "--json", "--bots", &BOTS.to_string(), "--seconds", &SECONDS.to_string()]);
        bots.args(["--log", "warn", "--server", &server.address.to_string(), "--map"]).arg(&map);
        let tally: Value = serde_json::from_str(&shell::read(bots.env_remove("SUREFOOT_TOKEN"))?)?;
        eprintln!("{tally}");
        ensure!(tally["dropped"] == 0 && tally["requests"].as_u64() > Some(0), "not all bots played to the end");
        Ok(processor_nanos(server.id())? / f64::from(SECONDS))
    })
}

fn unpack() -> anyhow::Result<PathBuf> {
    let folder = shell::scratch("bench-release")?;
    history::unpack(&folder)?;
    Ok(folder)
}

/// It builds in a folder of its own, since its crates have the names and paths of today's.
fn cargo(subcommand: &str, folder: &Path) -> anyhow::Result<Command> {
    let mut command = shell::cargo(subcommand, folder);
    command.env("CARGO_TARGET_DIR", workspace::target()?.join(history::COMMIT));
    Ok(command)
}

fn best_of<S>(mut sides: [S; 2], mut measure: impl FnMut(&mut S) -> anyhow::Result<f64>) -> anyhow::Result<[f64; 2]> {
    let mut bests = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (side, best) in sides.iter_mut().zip(&mut bests) {
            *best = best.min(measure(side)?);
        }
    }
    Ok(bests)
}

/// Of all its threads, in its own code and in the kernel.
fn processor_nanos(process: u32) -> anyhow::Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    // The program's name may have spaces. The two times are the 12th and 13th fields after it.
    let fields = stat.rsplit_once(')').context("the process has no name")?.1.split_whitespace();
    Ok(fields.skip(11).take(2).map(str::parse::<f64>).sum::<Result<f64, _>>()? * NANOS_PER_JIFFY)
}
