//! The flags that `serve`, `gateway` and `node` share. Each overrides the settings file.

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::tls_flags::TlsFlags;
use crate::game::{Realm, Signer};
use crate::maps::MapFlags;
use crate::server::{Addresses, Settings};
use crate::settings_file::SettingsFile;
use crate::signals;

/// What is played.
#[derive(Debug, clap::Args)]
pub(super) struct GameFlags {
    /// A TOML file with the tables [server], [game], [map] and [cluster]. Flags override it.
    #[arg(long, alias = "config", value_name = "FILE")]
    settings: Option<PathBuf>,
    /// Where to serve Prometheus metrics at /metrics, and /healthz and /readyz.
    #[arg(long, value_name = "IP:PORT")]
    metrics: Option<SocketAddr>,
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
    /// Stop after this long.
    #[arg(long, value_name = "N")]
    pub(super) seconds: Option<u32>,
    #[command(flatten)]
    map_flags: MapFlags,
}

impl GameFlags {
    pub(super) fn read(&self) -> anyhow::Result<SettingsFile> {
        let mut file = self.settings.as_deref().map(SettingsFile::read).transpose()?.unwrap_or_default();
        let SettingsFile { server, game, .. } = &mut file;
        server.metrics = self.metrics.or(server.metrics);
        server.tick_ms = self.tick_ms.unwrap_or(server.tick_ms);
        game.map = self.map.clone().or(game.map.take());
        game.dungeon = self.dungeon.clone().or(game.dungeon.take());
        game.scenes = self.scenes.unwrap_or(game.scenes);
        game.npcs = self.npcs.unwrap_or(game.npcs);
        game.preset = self.preset.clone().unwrap_or(game.preset.clone());
        Ok(file)
    }

    pub(super) fn realm(self, file: SettingsFile, signer: Option<Signer>) -> anyhow::Result<Realm> {
        let SettingsFile { game, map, dungeon_map, .. } = file;
        let map = self.map_flags.or(map).context("[map] is wrong")?.load_any(game.map.as_deref())?;
        let dungeon_flags = MapFlags::default().or(dungeon_map).context("[dungeon_map] is wrong")?;
        let dungeon = game.dungeon.as_deref().map(|path| dungeon_flags.load_any(Some(path))).transpose()?;
        Realm::new(game, map, dungeon, signer)
    }
}

/// How clients come in.
#[derive(Debug, clap::Args)]
pub(super) struct SocketFlags {
    /// Where to listen for TCP clients. Port 0 takes any free one [default: 127.0.0.1:7600].
    #[arg(long, value_name = "IP:PORT")]
    listen: Option<SocketAddr>,
    /// Where to listen for WebSocket clients, at /ws.
    #[arg(long, value_name = "IP:PORT")]
    web: Option<SocketAddr>,
    /// What a client must give to join. Any address beyond loopback needs one.
    #[arg(long, env = "SUREFOOT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Clients must join with a JWT that is signed with this secret, of at least 32 bytes.
    #[arg(long, env = "SUREFOOT_LOGIN_SECRET", hide_env_values = true, value_name = "SECRET")]
    login_secret: Option<String>,
    #[command(flatten)]
    tls: TlsFlags,
}

impl SocketFlags {
    /// Returns what checks the logins, if there are any.
    pub(super) fn apply(self, server: &mut Settings) -> anyhow::Result<Option<Signer>> {
        server.listen = self.listen.unwrap_or(server.listen);
        server.web = self.web.or(server.web);
        server.token = self.token.or(server.token.take());
        server.tls = self.tls.settings().or(server.tls.take());
        let signer = self.login_secret.as_deref().map(Signer::new).transpose()?;
        ensure!(signer.is_some() || !server.logins, "`server.logins` needs the secret in SUREFOOT_LOGIN_SECRET");
        server.logins = signer.is_some();
        server.validate()?;
        Ok(signer)
    }
}

/// Prints where it listens, and returns when it should stop.
pub(super) async fn announce_and_wait(
    addresses: Addresses,
    is_secure: bool,
    seconds: Option<u32>,
    reload_certificates: impl Fn() -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // First, so that whoever reads the address may signal at once.
    let stop = signals::stop_requested(seconds)?;
    let reloading = signals::on_hang_up(|| match reload_certificates() {
        Ok(()) => tracing::info!("SIGHUP: any certificate was read again"),
        Err(error) => tracing::error!("SIGHUP: {error:#}; the old certificate stays in use"),
    })?;
    let scheme = if is_secure { "wss" } else { "ws" };
    let mut lines = format!("listening on {}\n", addresses.listen);
    lines.extend(addresses.web.map(|address| format!("websocket on {scheme}://{address}/ws\n")));
    lines.extend(addresses.metrics.map(|address| format!("metrics on http://{address}/metrics\n")));
    print!("{lines}");
    tokio::select! {
        () = stop => {}
        () = reloading => {}
    }
    Ok(())
}
