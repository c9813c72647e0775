//! A process that holds players' sockets.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use move_server::remote::{Remote, Visitor};
use move_server::{Addresses, Game, Page, Server};

use super::engine::Engine;
use crate::gateway::{self, Desk};
use crate::settings::Settings;

/// How long one that stops waits for the scenes to log what its clients said last.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Where clients reach a cluster. To them it is a [`Server`], with the same sockets, TLS, logins and limits.
///
/// A client keeps its connection when its player changes scene, or its scene changes node. The gateway keeps nothing
/// else, so if it dies its players resume through any other. It has its own threads, so start and stop it outside async
/// code. Dropping it stops it.
///
/// ```
#[doc = include_str!("../../tests/nats/examples/gateway.rs")]
/// ```
pub struct Gateway {
    desk: Arc<Desk>,
    addresses: Addresses,
    /// `None` once it has stopped.
    server: Option<Server>,
    engine: Engine,
}

struct Door(Arc<Desk>);

impl Remote for Door {
    fn take_in(&self, visitor: Visitor) {
        self.0.take_in(visitor);
    }

    fn check_readiness(&self) -> Result<(), String> {
        self.0.check_readiness()
    }
}

impl Gateway {
    /// Listens. Of the game it calls only [`log_in`](Game::log_in). Clients that come before any node is there wait.
    ///
    /// # Errors
    /// If a setting is wrong, NATS refuses it or does not serve it within 30 s, or an address cannot be had.
    pub fn start(
        server: move_server::Settings,
        cluster: Settings,
        game: impl Game,
        pages: Vec<Page>,
    ) -> anyhow::Result<Self> {
        let (engine, messages) = Engine::start(server, cluster, Arc::new(game))?;
        let process = &engine.process;
        let desk = gateway::start(process.clone(), messages);
        let server =
            Server::start_remote(&process.hub, process.process_metrics.clone(), Door(desk.clone()), Some(pages))?;
        Ok(Self { desk, addresses: server.addresses(), server: Some(server), engine })
    }

    /// Where it listens, with the ports that it got.
    pub fn addresses(&self) -> Addresses {
        self.addresses
    }

    /// The metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        self.server.as_ref().map(Server::metrics).unwrap_or_default()
    }

    /// Reads the TLS files of its sockets again, as [`Server::reload_certificates`] does.
    ///
    /// # Errors
    /// If they cannot be used. The old ones stay in force.
    pub fn reload_certificates(&self) -> anyhow::Result<()> {
        self.server.as_ref().map_or(Ok(()), Server::reload_certificates)
    }

    /// Blocks until `until` is done.
    pub fn run_until(&self, until: impl Future<Output = ()>) {
        if let Some(server) = &self.server {
            server.run_until(until);
        }
    }

    /// Says goodbye to every client, which can then resume through another gateway.
    ///
    /// # Errors
    /// If the scenes have not logged the clients' last input within 2 s and `log_ms`.
    pub fn stop(mut self) -> anyhow::Result<()> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        let Some(server) = self.server.take() else { return Ok(()) };
        let stopped = server.stop();
        let passing_on = async {
            while !self.desk.is_idle() {
                tokio::time::sleep(self.engine.process.tick()).await;
            }
        };
        let limit = LAST_WORDS + crate::settings::millis(self.engine.process.cluster.log_ms);
        stopped.and(self.engine.wait("passing on the clients' last input", limit, passing_on))
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        if let Err(error) = self.wind_down() {
            tracing::error!("{error:#}");
        }
    }
}

impl fmt::Debug for Gateway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gateway").field("addresses", &self.addresses).finish_non_exhaustive()
    }
}
