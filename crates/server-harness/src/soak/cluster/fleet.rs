//! The processes of the trial. Dropping it kills them all.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, ensure};
use move_cluster::{Settings, Status};
use tempfile::TempDir;

use super::nats::NatsServer;
use crate::soak::process::{ANY_PORT, ServerProcess};

pub(super) const SCENES: u32 = 6;
const PATIENCE: Duration = Duration::from_secs(90);

/// Every bot sees its whole scene, and a double never runs out of time, so that the bots can count them at the end.
const SETTINGS: &str = "\
[server.limits]
resume_ms = 86400000

[game]
npcs = 20
dungeon = 'dungeon.map'
view_radius = 1000000
hop_ms = 0
";

pub(super) struct Fleet {
    pub(super) gateways: Vec<ServerProcess>,
    pub(super) nodes: Vec<ServerProcess>,
    pub(super) nats: Vec<NatsServer>,
    settings: Settings,
    flags: Vec<OsString>,
    _folder: TempDir,
}

impl Fleet {
    /// Its processes stop by themselves after `seconds`.
    pub(super) fn start(nats_server: Option<&Path>, dungeon: &str, seconds: u64) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir()?;
        let nats = NatsServer::start_all(nats_server, folder.path(), 3)?;
        let mut settings = Settings::default();
        settings.nats = nats.iter().map(|server| format!("nats://127.0.0.1:{}", server.port)).collect();
        let file = folder.path().join("settings.toml");
        fs::write(&file, format!("{SETTINGS}scenes = {SCENES}\n\n[cluster]\nnats = {:?}\n", settings.nats))?;
        fs::write(folder.path().join("dungeon.map"), dungeon)?;
        let flags = vec!["--settings".into(), file.into(), "--seconds".into(), seconds.to_string().into()];

        let mut fleet = Self { gateways: Vec::new(), nodes: Vec::new(), nats, settings, flags, _folder: folder };
        wait_until("NATS to listen", || {
            Ok(fleet.nats.iter().all(|it| TcpStream::connect(("127.0.0.1", it.port)).is_ok()))
        })?;
        for _ in 0..2 {
            fleet.gateways.push(fleet.start_gateway(ANY_PORT)?);
        }
        for index in 0..3 {
            fleet.nodes.push(fleet.start_node(index)?);
        }
        fleet.wait_until_sound()?;
        Ok(fleet)
    }

    /// The same game in one process.
    pub(super) fn start_single_server(&self) -> anyhow::Result<ServerProcess> {
        ServerProcess::start(ANY_PORT, &self.flags)
    }

    pub(super) fn start_gateway(&self, listen: SocketAddr) -> anyhow::Result<ServerProcess> {
        ServerProcess::run("gateway", Some(listen), &self.flags)
    }

    pub(super) fn start_node(&self, index: usize) -> anyhow::Result<ServerProcess> {
        ServerProcess::run("node", None, &[&self.flags[..], &["--name".into(), index.to_string().into()]].concat())
    }

    /// It waits while NATS elects a leader.
    pub(super) fn status(&self) -> anyhow::Result<Status> {
        _ = wait_until("the status", || Ok(Status::read(&self.settings).is_ok()));
        Status::read(&self.settings)
    }

    /// The node and the epoch of each first scene that has an owner.
    pub(super) fn owners(&self) -> anyhow::Result<BTreeMap<u32, (usize, u64)>> {
        let status = self.status()?;
        let owner = |scene| Some((status.owner_of(scene)?.name.parse().ok()?, scene.epoch));
        Ok(status.scenes.iter().filter(|it| it.scene < SCENES).filter_map(|it| Some((it.scene, owner(it)?))).collect())
    }

    /// The node with the most first scenes.
    pub(super) fn busiest_node(&self) -> anyhow::Result<usize> {
        let owners = self.owners()?;
        let count = |&index: &usize| owners.values().filter(|&&(owner, _)| owner == index).count();
        (0..self.nodes.len()).max_by_key(count).context("there is no node")
    }

    /// Of a metric over all nodes.
    pub(super) fn sum(&self, series: &str) -> anyhow::Result<f64> {
        self.nodes.iter().map(|node| Ok(node.metrics()?.get(series))).sum()
    }

    /// Until every process is ready, only the living have leases, and every first scene has an owner.
    pub(super) fn wait_until_sound(&self) -> anyhow::Result<()> {
        wait_until("the cluster to be sound", || {
            for process in self.nodes.iter().chain(&self.gateways) {
                if process.readiness()?.is_err() {
                    return Ok(false);
                }
            }
            Ok(self.status()?.nodes.len() == self.nodes.len() && self.owners()?.len() == SCENES as usize)
        })
    }
}

pub(super) fn wait_until(what: &str, mut is_done: impl FnMut() -> anyhow::Result<bool>) -> anyhow::Result<()> {
    let started = Instant::now();
    while !is_done()? {
        ensure!(started.elapsed() < PATIENCE, "waited {PATIENCE:?} for {what}");
        thread::sleep(Duration::from_millis(200));
    }
    Ok(())
}
