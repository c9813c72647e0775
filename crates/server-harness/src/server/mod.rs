//! A server over TCP and WebSocket, with a thread for each scene.
//!
//! A task for each connection enforces the limits and puts requests on the player's seat. Once a tick, the scene's
//! thread takes them off and leaves updates in the connection's outbox. Neither ever waits for the other.

mod connection;
mod listener;
mod lobby;
mod metrics;
mod outbox;
mod settings;
mod stage;
mod transport;
mod web;
mod world;

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{self, Duration};

use anyhow::{Context, anyhow, ensure};
use move_core::Instant;
use parking_lot::Mutex;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use listener::{Census, Service};
use lobby::Lobby;
use metrics::Metrics;
#[doc(hidden)]
pub use metrics::sum_of;
pub use settings::{Limits, Settings};
pub use stage::Post;
use stage::{Arrival, Stage};
pub use web::Page;
pub use world::{PlayerId, World};

/// What every task and thread of a server can reach.
struct Shared {
    settings: Settings,
    pages: Vec<Page>,
    /// Zero on the clock of every scene.
    epoch: time::Instant,
    lobby: Mutex<Lobby>,
    /// The players who wait to enter each scene.
    doors: Vec<Mutex<Vec<Arrival>>>,
    census: Mutex<Census>,
    metrics: Metrics,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Shared {
    fn now(&self) -> Instant {
        Instant::ZERO + self.epoch.elapsed()
    }

    fn render_metrics(&self) -> String {
        self.metrics.connections.set(self.census.lock().clients().into());
        self.metrics.render()
    }
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

/// Where a running server listens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addresses {
    /// For TCP clients.
    pub listen: SocketAddr,
    /// For WebSocket clients and pages.
    pub web: Option<SocketAddr>,
    /// For Prometheus.
    pub metrics: Option<SocketAddr>,
}

/// A running server. It has its own threads, so start and stop it outside async code. Dropping it stops it.
pub struct Server {
    shared: Arc<Shared>,
    addresses: Addresses,
    scenes: Vec<JoinHandle<anyhow::Result<()>>>,
    runtime: Runtime,
}

impl Server {
    /// Listens, and starts a thread for each world. Their clocks start at zero now.
    ///
    /// # Errors
    /// If a setting is wrong, there is no world, or an address cannot be had.
    pub fn start(settings: Settings, worlds: Vec<Box<dyn World>>, pages: Vec<Page>) -> anyhow::Result<Self> {
        settings.validate()?;
        ensure!(!worlds.is_empty(), "a server needs at least one scene");
        crate::raise_file_limit(u64::from(settings.limits.connections + listener::SCRAPERS_MAX));
        let runtime = tokio::runtime::Builder::new_multi_thread().thread_name("sockets").enable_all().build()?;
        let shared = Arc::new(Shared {
            settings,
            pages,
            epoch: time::Instant::now(),
            lobby: Mutex::default(),
            doors: worlds.iter().map(|_| Mutex::default()).collect(),
            census: Mutex::default(),
            metrics: Metrics::new(),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
        });

        let listen = |address, service| -> anyhow::Result<SocketAddr> {
            let _in_runtime = runtime.enter();
            let listener = listener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
            let address = listener.local_addr()?;
            shared.tasks.spawn(listener::accept_all(shared.clone(), listener, service));
            Ok(address)
        };
        let addresses = Addresses {
            listen: listen(shared.settings.listen, Service::Tcp)?,
            web: shared.settings.web.map(|address| listen(address, Service::Web)).transpose()?,
            metrics: shared.settings.metrics.map(|address| listen(address, Service::Metrics)).transpose()?,
        };

        let mut server = Self { shared, addresses, scenes: Vec::new(), runtime };
        for (scene, mut world) in (0..).zip(worlds) {
            world.start()?;
            let stage = Stage::new(server.shared.clone(), scene, world);
            // A scene that fails or panics stops the server, so that nobody waits for a tick that never comes.
            let stop_all = server.shared.stopping.clone().drop_guard();
            server.scenes.push(thread::Builder::new().name(format!("scene {scene}")).spawn(move || {
                let _stop_all = stop_all;
                stage.run().with_context(|| format!("scene {scene} failed"))
            })?);
        }
        Ok(server)
    }

    /// Where it listens, with the ports that it got.
    pub fn addresses(&self) -> Addresses {
        self.addresses
    }

    /// The instant of the machine's clock that is zero on the server's.
    pub fn epoch(&self) -> time::Instant {
        self.shared.epoch
    }

    /// The metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        self.shared.render_metrics()
    }

    /// Blocks until `until` is done, or a scene has failed.
    pub fn run_until(&self, until: impl Future<Output = ()>) {
        self.runtime.block_on(self.shared.stopping.run_until_cancelled(until));
    }

    /// Lets every scene finish its tick, drops the worlds, and says goodbye to every client.
    ///
    /// # Errors
    /// The failure of a scene, if there was one.
    pub fn stop(mut self) -> anyhow::Result<()> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        self.shared.stopping.cancel();
        let mut result = Ok(());
        for scene in self.scenes.drain(..) {
            scene.thread().unpark();
            result = result.and(scene.join().unwrap_or_else(|_| Err(anyhow!("a scene panicked"))));
        }
        // Each task ends within `connection::LINGER`.
        self.shared.tasks.close();
        self.runtime.block_on(self.shared.tasks.wait());
        result
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Err(error) = self.wind_down() {
            tracing::error!("{error:#}");
        }
    }
}
