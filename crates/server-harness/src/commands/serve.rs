//! `serve`: the built-in game, until it is told to stop.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::tls_flags::TlsFlags;
use crate::game::{Realm, Signer};
use crate::maps::MapFlags;
use crate::server::Server;
use crate::settings_file::SettingsFile;
use crate::signals;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A TOML file with the tables [server], [game] and [map]. Flags override it.
    #[arg(long, alias = "config", value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Where to listen for TCP clients. Port 0 takes any free one [default: 127.0.0.1:7600].
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where to listen for WebSocket clients, at /ws.
    #[arg(long, value_name = "IP:PORT")]
    web: Option<SocketAddr>,
    /// Where to serve Prometheus metrics at /metrics, and /healthz and /readyz.
    #[arg(long, value_name = "IP:PORT")]
    metrics: Option<SocketAddr>,
    /// What a client must give to join. Any address beyond loopback needs one.
    #[arg(long, env = "SUREFOOT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Clients must join with a JWT that is signed with this secret, of at least 32 bytes.
    #[arg(long, env = "SUREFOOT_LOGIN_SECRET", hide_env_values = true, value_name = "SECRET")]
    login_secret: Option<String>,
    /// The folder for checkpoints, from which players resume after a restart.
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
    #[command(flatten)]
    tls: TlsFlags,
    /// The map of the instance that a player opens with the game message `dungeon`.
    #[arg(long, value_name = "FILE")]
    dungeon: Option<PathBuf>,
    /// The time between ticks [default: 50].
    #[arg(long, value_name = "MS")]
    tick_ms: Option<u32>,
    /// A Moving AI .map, a Tiled map, a navigation mesh, or `courtyard` for the built-in mesh [default: the built-in town].
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// How many scenes of the map to run [default: 1].
    #[arg(long, value_name = "N")]
    scenes: Option<u32>,
    /// Wandering units in each scene [default: 0].
    #[arg(long, value_name = "N")]
    npcs: Option<u32>,
    /// How strictly players are judged [default: default].
    #[arg(long, value_parser = move_core::Rules::PRESETS.to_vec())]
    preset: Option<String>,
    /// Record the run for `replay`. A file that is there already is renamed to FILE.old, and older ones get numbers.
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Stop after this long.
    #[arg(long, value_name = "N")]
    seconds: Option<u32>,
    #[command(flatten)]
    map_flags: MapFlags,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    signals::outlive_hang_ups_and_full_files()?;
    let file = args.settings.as_deref().map(SettingsFile::read).transpose()?;
    let SettingsFile { mut server, mut game, map, dungeon_map } = file.unwrap_or_default();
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
    game.dungeon = args.dungeon.or(game.dungeon);
    server.data = args.data.or(server.data);
    server.tls = args.tls.settings().or(server.tls);
    let signer = args.login_secret.as_deref().map(Signer::new).transpose()?;
    ensure!(signer.is_some() || !server.logins, "`server.logins` needs the secret in SUREFOOT_LOGIN_SECRET");
    server.logins = signer.is_some();
    server.validate()?;

    let map = args.map_flags.or(map).context("[map] is wrong")?.load_any(game.map.as_deref())?;
    let dungeon_flags = MapFlags::default().or(dungeon_map).context("[dungeon_map] is wrong")?;
    let dungeon = game.dungeon.as_deref().map(|path| dungeon_flags.load_any(Some(path))).transpose()?;
    let secure = if server.tls.is_some() { "s" } else { "" };
    let server = Server::start_game(server, Realm::new(game, map, dungeon, signer)?, Vec::new())?;
    let mut result = Ok(());
    server.run_until(async { result = announce_and_wait(&server, secure, args.seconds).await });
    tracing::info!("stopping");
    server.stop().and(result)
}

async fn announce_and_wait(server: &Server, secure: &str, seconds: Option<u32>) -> anyhow::Result<()> {
    // First, so that whoever reads the address may signal at once.
    let stop = signals::stop_requested(seconds)?;
    let reloading = signals::on_hang_up(|| match server.reload_certificates() {
        Ok(()) => tracing::info!("SIGHUP: any certificate was read again"),
        Err(error) => tracing::error!("SIGHUP: {error:#}; the old certificate stays in use"),
    })?;
    let addresses = server.addresses();
    let mut lines = format!("listening on {}\n", addresses.listen);
    lines.extend(addresses.web.map(|address| format!("websocket on ws{secure}://{address}/ws\n")));
    lines.extend(addresses.metrics.map(|address| format!("metrics on http://{address}/metrics\n")));
    print!("{lines}");
    tokio::select! {
        () = stop => {}
        () = reloading => {}
    }
    Ok(())
}
