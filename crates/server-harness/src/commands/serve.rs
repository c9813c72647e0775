//! `serve`: the built-in game, until it is told to stop.

use std::fs;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use crate::maps::MapFlags;
use crate::server::Server;
use crate::{game, server, signals};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A TOML file with the tables [server], [server.limits] and [game]. Flags override it.
    #[arg(long, alias = "config", value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Where to listen for TCP clients. Port 0 takes any free one [default: 127.0.0.1:7600].
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where to listen for WebSocket clients, at /ws.
    #[arg(long, value_name = "IP:PORT")]
    web: Option<SocketAddr>,
    /// Where to serve Prometheus metrics, at /metrics.
    #[arg(long, value_name = "IP:PORT")]
    metrics: Option<SocketAddr>,
    /// What a client must give to join. Any address beyond loopback needs one.
    #[arg(long, env = "SUREFOOT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// The time between ticks [default: 50].
    #[arg(long, value_name = "MS")]
    tick_ms: Option<u32>,
    /// A Moving AI .map, a Tiled .tmx, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many scenes of the map to run, each on its own thread [default: 1].
    #[arg(long, value_name = "N")]
    scenes: Option<u32>,
    /// Wandering units in each scene [default: 0].
    #[arg(long, value_name = "N")]
    npcs: Option<u32>,
    /// How strictly players are judged [default: default].
    #[arg(long, value_parser = move_core::Rules::PRESETS.to_vec())]
    preset: Option<String>,
    /// Record the run for `replay`. A file that is there already is renamed to FILE.old.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after this long.
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    #[command(flatten)]
    map_flags: MapFlags,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    server: server::Settings,
    game: game::Settings,
}

impl File {
    /// Its paths count from its own folder.
    fn read(path: &Path) -> anyhow::Result<Self> {
        let mut file: Self = toml::from_str(&fs::read_to_string(path)?)?;
        for named in [&mut file.game.map, &mut file.game.record].into_iter().flatten() {
            *named = path.with_file_name(&*named);
        }
        Ok(file)
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let File { mut server, mut game } = match &args.settings {
        Some(path) => File::read(path).with_context(|| format!("cannot read the settings in {}", path.display()))?,
        None => File::default(),
    };
    server.listen = args.listen.unwrap_or(server.listen);
    server.web = args.web.or(server.web);
    server.metrics = args.metrics.or(server.metrics);
    server.token = args.token.or(server.token);
    server.tick_ms = args.tick_ms.unwrap_or(server.tick_ms);
    game.map = args.map.or(game.map);
    game.scenes = args.scenes.unwrap_or(game.scenes);
    game.npcs = args.npcs.unwrap_or(game.npcs);
    game.preset = args.preset.unwrap_or(game.preset);
    game.record = args.record.or(game.record);
    server.validate()?;

    let map = args.map_flags.load_any(game.map.as_deref())?;
    let server = Server::start(server, game::worlds_on(&map, &game, |_| ())?, Vec::new())?;
    let mut result = Ok(());
    server.run_until(async { result = announce_and_wait(&server, args.seconds).await });
    tracing::info!("stopping");
    server.stop().and(result)
}

async fn announce_and_wait(server: &Server, seconds: Option<u32>) -> anyhow::Result<()> {
    // First, so that whoever reads the address may signal at once.
    let stop = signals::stop_requested(seconds)?;
    let addresses = server.addresses();
    let mut lines = format!("listening on {}\n", addresses.listen);
    lines.extend(addresses.web.map(|address| format!("websocket on ws://{address}/ws\n")));
    lines.extend(addresses.metrics.map(|address| format!("metrics on http://{address}/metrics\n")));
    print!("{lines}");
    stop.await;
    Ok(())
}
