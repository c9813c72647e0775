//! Where a server listens, and its limits.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{bail, ensure};
use move_net::TEXT_BYTES_MAX;
use serde::Deserialize;

/// The `[server]` table of a settings file.
#[derive(Clone, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// For TCP clients. Port 0 takes any free one. Default 127.0.0.1:7600.
    pub listen: SocketAddr,
    /// For WebSocket clients, at `/ws`, and for pages. Default none.
    pub web: Option<SocketAddr>,
    /// For `/metrics`, `/healthz` and `/readyz`. It asks for no token, and has no TLS. Default none.
    pub metrics: Option<SocketAddr>,
    /// What a client must give to join. It or `logins` is needed unless `listen` and `web` are on loopback.
    pub token: Option<String>,
    /// The game says whose each join's token is. Default false.
    pub logins: bool,
    /// The origins of other sites' pages that may open a WebSocket, such as `https://game.example`. A `*` stands for
    /// anything, as in `https://*.game.example` and `http://localhost:*`.
    pub origins: Vec<String>,
    /// The time between ticks. Default 50.
    pub tick_ms: u32,
    /// What one client may cost.
    pub limits: Limits,
    /// How many threads tick the scenes. By default there is one for each core, and at least two.
    pub threads: Option<u32>,
    /// The folder for checkpoints, from which the server goes on after a restart. Default none.
    pub data: Option<PathBuf>,
    /// The time between checkpoints. Default 500.
    pub checkpoint_ms: u32,
    /// For `listen` and `web`. It needs the feature `tls`. Default none.
    pub tls: Option<Tls>,
    /// The addresses or networks of proxies, such as `10.0.0.0/8`, whose word on a client's address is believed.
    pub proxies: Vec<String>,
    /// Those proxies start each connection with a PROXY header. Otherwise `X-Forwarded-For` is read. Default false.
    pub proxy_protocol: bool,
}

/// The `[server.tls]` table of a settings file. Both files are PEM, and may be replaced while the server runs.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tls {
    /// The server's certificate, and then the rest of its chain.
    pub certificate: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

impl Tls {
    /// These two files.
    pub fn new(certificate: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        Self { certificate: certificate.into(), key: key.into() }
    }
}

/// It does not show the token.
impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Settings");
        fields.field("listen", &self.listen).field("web", &self.web).field("metrics", &self.metrics);
        fields.field("origins", &self.origins).field("tick_ms", &self.tick_ms).field("limits", &self.limits);
        fields.field("logins", &self.logins).field("threads", &self.threads).field("data", &self.data);
        fields.field("checkpoint_ms", &self.checkpoint_ms).field("tls", &self.tls).field("proxies", &self.proxies);
        fields.field("proxy_protocol", &self.proxy_protocol).finish_non_exhaustive()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7600).into(),
            web: None,
            metrics: None,
            token: None,
            origins: Vec::new(),
            tick_ms: 50,
            limits: Limits::default(),
            logins: false,
            threads: None,
            data: None,
            checkpoint_ms: 500,
            tls: None,
            proxies: Vec::new(),
            proxy_protocol: false,
        }
    }
}

/// The `[server.limits]` table of a settings file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The largest frame from a client. Default 4,096.
    pub frame_bytes: u32,
    /// Messages of any kind that a player may keep sending, on however many connections. Default 100.
    pub messages_per_second: u32,
    /// Messages that it may send at once. Default 512.
    pub message_burst: u32,
    /// Open connections, and also players. Default 4,096.
    pub connections: u32,
    /// Open connections from one address other than loopback. Default 64.
    pub connections_per_address: u32,
    /// The time from connecting to joining. Default 5,000.
    pub join_ms: u32,
    /// The time between whole messages, and the time that a write may be stuck. Default 15,000.
    pub silence_ms: u32,
    /// The bytes that may wait for a client that is slow to read. Default 1 MiB.
    pub queue_bytes: u32,
    /// How long a player whose connection is lost stays in the scene. Default 30,000.
    pub resume_ms: u32,
    /// Refuse a path of over 96 values instead of cutting it. Default false.
    pub strict_paths: bool,
    /// How often one player may resume, and how often one account may log in. Default 30.
    pub joins_per_minute: u32,
    /// How often one address other than loopback may connect. Default 600.
    pub joins_per_minute_per_address: u32,
    /// Open scenes. Default 10,000.
    pub scenes: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            frame_bytes: 4096,
            messages_per_second: 100,
            // An honest burst after a stall has reached 114 requests.
            message_burst: 512,
            connections: 4096,
            connections_per_address: 64,
            join_ms: 5000,
            // Real cellular links go silent for over 5 s and then recover.
            silence_ms: 15_000,
            queue_bytes: 1 << 20,
            resume_ms: 30_000,
            strict_paths: false,
            joins_per_minute: 30,
            joins_per_minute_per_address: 600,
            scenes: 10_000,
        }
    }
}

impl Settings {
    /// The defaults, on any free port of loopback.
    pub fn on_any_port() -> Self {
        Self { listen: (Ipv4Addr::LOCALHOST, 0).into(), ..Self::default() }
    }

    /// Checks every value.
    ///
    /// # Errors
    /// The first that is wrong, with its key.
    pub fn validate(&self) -> anyhow::Result<()> {
        const DAY_MS: u32 = 86_400_000;
        let limits = &self.limits;
        let ranges: [(&str, u32, RangeInclusive<u32>); _] = [
            ("tick_ms", self.tick_ms, 1..=1000),
            ("threads", self.threads.unwrap_or(1), 1..=1024),
            ("checkpoint_ms", self.checkpoint_ms, 10..=60_000),
            ("limits.joins_per_minute", limits.joins_per_minute, 1..=1_000_000),
            ("limits.joins_per_minute_per_address", limits.joins_per_minute_per_address, 1..=1_000_000),
            ("limits.scenes", limits.scenes, 1..=1_000_000),
            ("limits.frame_bytes", limits.frame_bytes, 512..=1 << 20),
            ("limits.messages_per_second", limits.messages_per_second, 1..=100_000),
            ("limits.message_burst", limits.message_burst, 1..=100_000),
            ("limits.connections", limits.connections, 1..=1_000_000),
            ("limits.connections_per_address", limits.connections_per_address, 1..=1_000_000),
            ("limits.join_ms", limits.join_ms, 1..=DAY_MS),
            ("limits.silence_ms", limits.silence_ms, 1..=DAY_MS),
            ("limits.queue_bytes", limits.queue_bytes, 4096..=1 << 30),
            ("limits.resume_ms", limits.resume_ms, 0..=DAY_MS),
        ];
        for (key, value, range) in ranges {
            let low = range.start();
            let high = range.end();
            ensure!(range.contains(&value), "`server.{key}` is {value}, and must be from {low} to {high}");
        }
        for origin in &self.origins {
            // Native apps and local files send the likes of `file://` and `null`.
            let is_origin = origin.split_once("://").is_some_and(|(_, host)| !host.contains('/'));
            let is_allowed = is_origin || origin == "*" || origin == "null";
            ensure!(is_allowed, "`server.origins` has {origin:?}, which is not scheme://host[:port], null or *");
        }
        let is_open = |address: &SocketAddr| !address.ip().to_canonical().is_loopback();
        let open_address = [Some(self.listen), self.web].into_iter().flatten().find(is_open);
        match (&self.token, open_address) {
            (Some(_), _) if self.logins => bail!("with logins, each player has its own token, so unset `server.token`"),
            (Some(token), _) if !(1..=TEXT_BYTES_MAX).contains(&token.len()) => {
                bail!("`server.token` has {} bytes, and must have from 1 to {TEXT_BYTES_MAX}", token.len())
            }
            (None, Some(address)) if !self.logins => {
                bail!("{address} is not on loopback, so it needs a join token: set `server.token` or SUREFOOT_TOKEN")
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_beyond_loopback_needs_a_token() {
        let open = "0.0.0.0:7600".parse().unwrap();
        for mut settings in
            [Settings { listen: open, ..Settings::default() }, Settings { web: Some(open), ..Settings::default() }]
        {
            assert!(settings.validate().unwrap_err().to_string().contains("needs a join token"));
            settings.token = Some(String::new());
            assert!(settings.validate().unwrap_err().to_string().contains("`server.token` has 0 bytes"));
            settings.token = Some("sesame".to_owned());
            settings.validate().unwrap();
        }
    }
}
