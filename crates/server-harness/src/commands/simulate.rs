//! `simulate`: hours of play over bad links, in seconds.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use move_core::Rules;

use crate::maps::MapFlags;
use crate::sim::{self, Cheat, LinkModel, LinkTrace, Report, Simulation};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A Moving AI .map, a Tiled map, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How the server judges.
    #[arg(long, default_value = "default", value_parser = PossibleValuesParser::new(Rules::PRESETS))]
    preset: String,
    /// Players. Half click and half steer.
    #[arg(long, value_name = "N", default_value_t = 20)]
    bots: usize,
    /// The time to simulate.
    #[arg(long, value_name = "N", default_value_t = 10.0)]
    minutes: f64,
    /// The same seed gives the same run.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The delay one way [default: 75, or 30 with a trace].
    #[arg(long, value_name = "MS")]
    delay_ms: Option<u32>,
    /// Each packet takes up to this much more or less [default: 25, or 0 with a trace or a delay].
    #[arg(long, value_name = "MS")]
    jitter_ms: Option<u32>,
    /// The share of packets lost. Each holds the stream for 500 ms, doubling if it is lost again.
    #[arg(long, value_name = "FRACTION", default_value_t = 0.0)]
    loss: f64,
    /// About once a minute, the link goes silent for this long.
    #[arg(long, value_name = "MS", default_value_t = 0)]
    stall_ms: u32,
    /// A Mahimahi trace for the way to the server.
    #[arg(long, value_name = "FILE")]
    up: Option<PathBuf>,
    /// A Mahimahi trace for the way to the client.
    #[arg(long, value_name = "FILE")]
    down: Option<PathBuf>,
    /// Slows, hastes, mounts, roots, knockbacks and teleports hit the players, who also jump, swim and change gait.
    #[arg(long)]
    effects: bool,
    /// Clients step in floats, send only fields 1 to 13, and never report progress. Half never acknowledge.
    #[arg(long, conflicts_with = "cheat")]
    legacy: bool,
    /// Every bot cheats this way, and is measured against an honest twin.
    #[arg(long, value_name = "NAME")]
    cheat: Option<Cheat>,
    /// Switch off what stops the cheat, to see what it would gain.
    #[arg(long, requires = "cheat")]
    unguarded: bool,
    /// Write an SVG of the first minute of two players, client against server.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print one line of JSON instead of the table.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    map_flags: MapFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let millis = |millis: u32| Duration::from_millis(millis.into());
    let (up, down) =
        (args.up.as_deref().map(LinkTrace::read).transpose()?, args.down.as_deref().map(LinkTrace::read).transpose()?);
    let has_trace = up.is_some() || down.is_some();
    let delay = millis(args.delay_ms.unwrap_or(if has_trace { 30 } else { 75 }));
    let jitter = millis(args.jitter_ms.unwrap_or(if has_trace || args.delay_ms.is_some() { 0 } else { 25 }));
    let report = Simulation {
        map: args.map_flags.load_any(args.map.as_deref())?,
        rules: Rules::preset(&args.preset).context("there is no such preset")?,
        bots: args.bots,
        duration: Duration::try_from_secs_f64(args.minutes * 60.0).context("--minutes")?,
        seed: args.seed,
        link: LinkModel { delay, jitter, loss: args.loss, stall: millis(args.stall_ms), up, down },
        effects: args.effects,
        legacy: args.legacy,
        cheat: args.cheat,
        unguarded: args.unguarded,
    }
    .run()?;

    let mut out = io::stdout().lock();
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&report)?)?;
    } else {
        print_table(&mut out, &report)?;
    }
    match args.plot {
        Some(path) => {
            std::fs::write(&path, sim::plot(&report)).with_context(|| format!("cannot write {}", path.display()))
        }
        None => Ok(()),
    }
}

fn print_table(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let rows = [
        ("player-hours", Some(report.player_hours), 2),
        ("requests", Some(report.requests as f64), 0),
        ("pull-backs", Some(report.pull_backs as f64), 0),
        ("pull-backs per player-hour", Some(report.pull_backs_per_player_hour), 2),
        ("server behind client, median", Some(report.trail_p50), 1),
        ("server behind client, p99", Some(report.trail_p99), 1),
        ("observers' error, p99", report.observer_error_p99, 1),
        ("updates per unit and second", Some(report.updates_per_unit_second), 2),
        ("bytes per player and second", Some(report.bytes_per_player_second), 0),
        ("the same, upstream", Some(report.upstream_bytes_per_player_second), 0),
        ("share of time without sightings", Some(report.blind_share), 4),
        ("players flagged as staying late", Some(report.flagged as f64), 0),
        ("samples inside walls", Some(report.samples_in_walls as f64), 0),
        ("cheater's greatest lead, s", report.gain_seconds, 2),
        ("most in 1 s, over the legal", report.speed_ratio_max, 3),
    ];
    for (name, value, decimals) in rows {
        if let Some(value) = value {
            writeln!(out, "{name:<32}{value:>12.decimals$}")?;
        }
    }
    for (name, count) in &report.refusals {
        writeln!(out, "{:<32}{count:>12}", format!("refused: {name}"))?;
    }
    for (at, unit, pull_back) in &report.examples {
        writeln!(out, "at {at}, unit {unit} was pulled back: {}", pull_back.cause)?;
    }
    Ok(())
}
