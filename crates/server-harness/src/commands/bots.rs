//! `bots`: real clients for a server that is already running.

use std::net::SocketAddr;
use std::path::PathBuf;

use crate::game::Signer;
use crate::maps::MapFlags;
use crate::swarm::LinkFlags;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The server, which must be on loopback.
    #[arg(long, value_name = "IP:PORT", default_value_t = crate::server::Settings::default().listen)]
    server: SocketAddr,
    /// The server's map [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many bots play. Half click and half steer.
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    bots: u32,
    /// How long they play.
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=86_400))]
    seconds: u32,
    /// Spread them over this many of the server's scenes.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    scenes: u32,
    /// The server's join token.
    #[arg(long, env = "SUREFOOT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The server's login secret. Each bot then logs in as `bot-N`.
    #[arg(long, env = "SUREFOOT_LOGIN_SECRET", hide_env_values = true, value_name = "SECRET")]
    login_secret: Option<String>,
    /// Also jump and change gait.
    #[arg(long)]
    antics: bool,
    /// Decides what the bots do.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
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
    let mut swarm = args.link.swarm(args.server, args.bots, args.seconds);
    (swarm.scenes, swarm.token, swarm.seed) = (args.scenes, args.token.unwrap_or_default(), args.seed);
    swarm.has_antics = args.antics;
    swarm.signer = args.login_secret.as_deref().map(Signer::new).transpose()?;
    let tally = swarm.run_on(&map, |_| ())?;
    println!("{}", if args.json { serde_json::to_string(&tally)? } else { tally.to_string() });
    tally.check_connections()
}
