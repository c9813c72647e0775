//! A process that runs scenes.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use move_net::Goodbye;
use move_server::remote::{Remote, thread_count};
use move_server::{Game, Server};

use super::engine::Engine;
use crate::house::{FIRST_INSTANCE, House};
use crate::settings::Settings;
use crate::{node, scene};

const PATIENCE: Duration = Duration::from_secs(30);
/// It is over when no scene has left for `PATIENCE`, and at the latest after this many times that.
const DRAINING_ROUNDS_MAX: usize = 20;

/// One machine's share of a cluster's scenes. It has no players' sockets, and keeps nothing on its own disk.
///
/// It takes up scenes by itself. While it has its lease, no other node runs them. If it dies, another restores each
/// from its checkpoint and log, with every player that it had. It has its own threads, so start and stop it outside
/// async code. Dropping it stops it.
///
/// ```
#[doc = include_str!("../../tests/nats/examples/node.rs")]
/// ```
pub struct Node {
    house: Arc<House>,
    /// For the metrics. `None` once it has stopped.
    server: Option<Server>,
    engine: Engine,
}

struct Checks(Arc<House>);

impl Remote for Checks {
    fn check_health(&self) -> Result<(), String> {
        node::check_health(&self.0)
    }

    fn check_readiness(&self) -> Result<(), String> {
        node::check_readiness(&self.0)
    }
}

impl Node {
    /// Joins a cluster, and makes its streams if it is the first. It returns once it has its lease.
    ///
    /// Of `server` it uses `tick_ms`, `threads`, `metrics`, and of the limits `resume_ms`, `joins_per_minute` and `scenes`.
    ///
    /// # Errors
    /// If a setting is wrong, NATS refuses it or does not serve it within 30 s, or the metrics' address cannot be had.
    pub fn start(server: move_server::Settings, cluster: Settings, game: impl Game) -> anyhow::Result<Self> {
        let first_scenes = game.first_scenes();
        let scenes_max = FIRST_INSTANCE.min(server.limits.scenes);
        ensure!(
            (1..=scenes_max).contains(&first_scenes),
            "the game has {first_scenes} first scenes, and must have from 1 to {scenes_max}"
        );
        let mut own = move_server::Settings::default();
        own.tick_ms = server.tick_ms;
        own.threads = server.threads;
        own.metrics = server.metrics;
        own.limits = server.limits;
        own.data = server.data;
        let threads = thread_count(&own);

        let (engine, messages) = Engine::start(own, cluster, Arc::new(game))?;
        let process = engine.process.clone();
        let house = Arc::new(House::new(process.clone(), threads));
        // First, so that it takes no scene if this fails.
        let server = Server::start_remote(&process.hub, process.process_metrics.clone(), Checks(house.clone()), None)?;
        node::start(&house, messages);
        engine.wait("getting a lease", PATIENCE, async {
            while house.lease.term().is_none() || house.numbers.is_empty() {
                tokio::time::sleep(process.tick()).await;
            }
        })?;
        Ok(Self { house, server: Some(server), engine })
    }

    /// Where it serves `/metrics`, `/healthz` and `/readyz`, if it does.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.server.as_ref()?.addresses().metrics
    }

    /// The metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        self.server.as_ref().map(Server::metrics).unwrap_or_default()
    }

    /// Opens a scene on the node with the least load, as [`Post::open_scene`](move_server::Post::open_scene) does from
    /// a tick. It blocks until NATS has the scene.
    ///
    /// # Errors
    /// If `limits.scenes` are open, the plan is over 256 KiB, or NATS does not answer within 30 s.
    pub fn open_scene(&self, plan: Vec<u8>) -> anyhow::Result<u32> {
        let number = self.house.number_for(&plan)?;
        self.engine.wait("opening a scene", PATIENCE, scene::open_scene(&self.house.process, number, plan.into()))?;
        Ok(number)
    }

    /// Closes a scene on any node, and blocks until it is closing. False means that there is none. A first scene
    /// then opens afresh.
    ///
    /// # Errors
    /// If that takes over 30 s.
    pub fn close_scene(&self, scene: u32) -> anyhow::Result<bool> {
        self.engine.wait("closing a scene", PATIENCE, scene::close_scene(&self.house.process, scene))
    }

    /// Ends the session of the player with this login, on any node, and blocks until the game has logged it out. False
    /// means that it is not in the game.
    ///
    /// # Errors
    /// If that takes over 30 s.
    pub fn kick(&self, account: &str, goodbye: Goodbye) -> anyhow::Result<bool> {
        self.engine.wait("kicking a player", PATIENCE, node::kick(&self.house.process, account, goodbye))
    }

    /// Blocks until `until` is done.
    pub fn run_until(&self, until: impl Future<Output = ()>) {
        if let Some(server) = &self.server {
            server.run_until(until);
        }
    }

    /// Drains the node: its scenes go to the others, a few at a time, and their players lose nothing. If there is no
    /// other node, the scenes wait in NATS for the next one.
    ///
    /// # Errors
    /// If no scene has left for 30 s, as when NATS is away. The rest are then restored as after a crash.
    pub fn stop(mut self) -> anyhow::Result<()> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        let Some(server) = self.server.take() else { return Ok(()) };
        let mut draining = Box::pin(node::drain(&self.house));
        let mut outcome = Ok(());
        for _ in 0..DRAINING_ROUNDS_MAX {
            let count_before = self.house.cards.lock().len();
            outcome = self.engine.wait("draining", PATIENCE, &mut draining);
            if outcome.is_ok() || self.house.cards.lock().len() == count_before {
                break;
            }
        }
        outcome.and(server.stop())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        if let Err(error) = self.wind_down() {
            tracing::error!("{error:#}");
        }
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("settings", &self.house.process.cluster).finish_non_exhaustive()
    }
}
