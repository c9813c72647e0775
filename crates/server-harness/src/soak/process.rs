//! A server in a process of its own, and what its metrics say.

use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::server::sum_of;

pub(super) const ANY_PORT: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// Dropping it kills it.
pub(super) struct ServerProcess {
    pub(super) child: Child,
    pub(super) listen: SocketAddr,
    metrics: SocketAddr,
}

impl ServerProcess {
    pub(super) fn start(listen: SocketAddr, flags: &[OsString]) -> anyhow::Result<Self> {
        Self::run("serve", Some(listen), flags)
    }

    /// Any subcommand that prints where it listens, if it does, and then where its metrics are.
    pub(super) fn run(subcommand: &str, listen: Option<SocketAddr>, flags: &[OsString]) -> anyhow::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.args([subcommand, "--log", "warn", "--metrics", "127.0.0.1:0"]).args(flags).stdout(Stdio::piped());
        command.args(listen.iter().flat_map(|listen| ["--listen".to_owned(), listen.to_string()]));
        // They would give it a token, or another NATS.
        for (name, _) in env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SUREFOOT_")) {
            command.env_remove(name);
        }
        let child = command.spawn().context("cannot start the server")?;
        let mut server = Self { child, listen: ANY_PORT, metrics: ANY_PORT };
        let mut lines = BufReader::new(server.child.stdout.take().context("the server has no output")?).lines();
        let mut address = || lines.next()?.ok()?.split([' ', '/']).find_map(|word| word.parse().ok());
        let listen = if listen.is_some() { address() } else { Some(ANY_PORT) };
        (server.listen, server.metrics) =
            listen.zip(address()).with_context(|| format!("`{subcommand}` did not start"))?;
        Ok(server)
    }

    pub(super) fn signal(&self, name: &str) -> anyhow::Result<()> {
        signal(self.child.id(), name)
    }

    pub(super) fn metrics(&self) -> anyhow::Result<Metrics> {
        self.get("/metrics").map(Metrics)
    }

    /// The inner error is what `/readyz` finds wrong.
    #[cfg(feature = "cluster")]
    pub(super) fn readiness(&self) -> anyhow::Result<Result<(), String>> {
        let answer = self.get("/readyz")?;
        let body = answer.lines().last().unwrap_or_default();
        Ok(if body == "ok" { Ok(()) } else { Err(body.to_owned()) })
    }

    fn get(&self, path: &str) -> anyhow::Result<String> {
        let mut socket = TcpStream::connect(self.metrics).context("the server is gone")?;
        socket.set_read_timeout(Some(Duration::from_secs(30)))?;
        socket.write_all(format!("GET {path} HTTP/1.0\r\n\r\n").as_bytes())?;
        let mut text = String::new();
        socket.read_to_string(&mut text)?;
        Ok(text)
    }
}

/// Sends a process a signal such as `TERM`.
pub(super) fn signal(id: u32, name: &str) -> anyhow::Result<()> {
    let status = Command::new("sh").arg("-c").arg(format!("kill -{name} {id}")).status();
    ensure!(status.context("this trial needs a Unix shell")?.success(), "cannot send SIG{name} to the server");
    Ok(())
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub(super) struct Metrics(pub(super) String);

impl Metrics {
    pub(super) fn get(&self, series: &str) -> f64 {
        sum_of(&self.0, &format!("surefoot_{series}"))
    }

    pub(super) fn resident_mib(&self) -> f64 {
        (self.get("resident_bytes") / f64::from(1 << 20) * 10.0).round() / 10.0
    }

    pub(super) fn tick_mean_ms(&self) -> f64 {
        (1e5 * self.get("tick_seconds_sum") / self.get("tick_seconds_count")).round() / 100.0
    }
}

/// Memory is flat if the last third of a run peaks at most this much above the middle third.
const GROWTH_PERCENT_MAX: f64 = 5.0;

pub(super) fn peak_of_each_third(samples: &[f64]) -> [f64; 3] {
    let part = |third: usize| &samples[third * samples.len() / 3..(third + 1) * samples.len() / 3];
    [0, 1, 2].map(|third| part(third).iter().copied().fold(0.0, f64::max))
}

pub(super) fn check_flat([_, middle, last]: [f64; 3]) -> anyhow::Result<()> {
    ensure!(last <= middle * (1.0 + GROWTH_PERCENT_MAX / 100.0), "the server grew from {middle} to {last} MiB");
    Ok(())
}
