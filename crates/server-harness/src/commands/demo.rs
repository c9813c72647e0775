//! `demo`: a server and its bots over loopback TCP.

use std::path::PathBuf;

use crate::maps::MapFlags;
use crate::swarm::LinkFlags;
use crate::{demo, game, server};

#[derive(Debug, clap::Args)]
#[command(args_override_self = true)]
pub struct Args {
    /// A Moving AI .map, a Tiled map, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many bots play. Half click and half steer. As many NPCs wander.
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    bots: u32,
    /// How long they play.
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// Decides where the bots start and what they do.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Where to write the PNG picture of the paths walked.
    #[arg(long, value_name = "FILE", default_value = "demo.png")]
    picture: PathBuf,
    /// Record the run for `replay`. The log then names each bot.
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
    let map = args.map_flags.load_any(args.map.as_deref())?;
    let game = game::Settings { seed: args.seed, npcs: args.bots, record: args.record, ..game::Settings::default() };
    let mut swarm = args.link.swarm(server::Settings::on_any_port().listen, args.bots, args.seconds);
    (swarm.seed, swarm.has_antics) = (args.seed, true);
    let report = demo::run(&map, &game, swarm, &args.picture)?;
    println!("{}", if args.json { serde_json::to_string(&report)? } else { report.to_string() });
    report.tally.check_connections()
}
