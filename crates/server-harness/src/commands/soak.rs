//! `soak`: trials of a real server, on loopback.

use std::path::PathBuf;

use crate::maps::MapFlags;
use crate::soak::{self, Plan};
use crate::swarm::LinkFlags;

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Trial {
    /// Honest bots beside clients that break the limits. By default 1,000 for 300 s.
    Rogues,
    /// Honest bots beside 20 clients that send the costliest legal traffic. By default 500 for 60 s, on open hills.
    Costly,
    /// The server is frozen for a third of the run. By default 200 bots for 60 s.
    Pause,
    /// The server is killed again and again, and then stopped. By default 200 bots and 20 rounds.
    Restarts,
    /// Players open and close dungeons. By default 100 players and 10,000 rounds.
    Instances,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// What to try.
    #[arg(long, value_enum, default_value_t = Trial::Rogues)]
    trial: Trial,
    /// A Moving AI .map, a Tiled map, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many honest bots play.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=3500))]
    bots: Option<u32>,
    /// How long they play. Beside rogues, memory is judged from 120 up.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(3..=86_400))]
    seconds: Option<u32>,
    /// How many kills, or how many dungeons.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    rounds: Option<u32>,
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

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let Args { trial, map, bots, seconds, rounds, record, json, link, map_flags } = args;
    let plan = |usual_bots, usual_seconds| Plan {
        map,
        map_flags,
        record,
        link,
        bots: bots.unwrap_or(usual_bots),
        seconds: seconds.unwrap_or(usual_seconds),
        is_json: json,
    };
    match trial {
        Trial::Rogues => soak::rogues::run(&plan(1000, 300)),
        Trial::Costly => soak::costly::run(plan(500, 60)),
        Trial::Pause => soak::pause::run(&plan(200, 60)),
        Trial::Restarts => soak::restarts::run(&plan(200, 60), rounds.unwrap_or(20)),
        Trial::Instances => soak::instances::run(&plan(100, 600), rounds.unwrap_or(10_000)),
    }
}
