//! Starts and stops the listeners and the scenes' threads.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time;

use anyhow::{Context as _, anyhow, ensure};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::census::{SCRAPERS_MAX, Service};
use super::context::Context;
use super::file_limit::raise_file_limit;
use super::listener;
use super::page::Page;
use crate::hub::Hub;
use crate::settings::Settings;
use crate::stage::Stage;
use crate::world::World;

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
///
/// ```
/// use move_server::{Server, Settings, World};
/// # use move_server::move_core::{Instant, Request};
/// # use move_server::{PlayerId, Post};
/// # struct Town;
/// # impl World for Town {
/// #     fn join(&mut self, _: PlayerId, _: Option<&[u8]>) -> anyhow::Result<()> { Ok(()) }
/// #     fn rejoin(&mut self, _: PlayerId) {}
/// #     fn leave(&mut self, _: PlayerId) {}
/// #     fn request(&mut self, _: PlayerId, _: &Request) {}
/// #     fn tick(&mut self, _: Instant, _: &mut Post<'_>) -> anyhow::Result<()> { Ok(()) }
/// #     fn unit_count(&self) -> usize { 0 }
/// # }
///
/// let worlds: Vec<Box<dyn World>> = vec![Box::new(Town)];
/// let server = Server::start(Settings::on_any_port(), worlds, Vec::new())?;
/// assert_ne!(server.addresses().listen.port(), 0);
/// server.stop()?;
/// # anyhow::Ok(())
/// ```
pub struct Server {
    context: Arc<Context>,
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
        let hub = Hub::new(settings.clone())?;
        ensure!(!worlds.is_empty(), "a server needs at least one scene");
        raise_file_limit(u64::from(settings.limits.connections + SCRAPERS_MAX));
        let runtime = tokio::runtime::Builder::new_multi_thread().thread_name("sockets").enable_all().build()?;
        let context = Arc::new(Context::new(hub, pages));

        let mut listeners: Vec<(TcpListener, Service)> = Vec::new();
        let mut bind = |address, service| -> anyhow::Result<SocketAddr> {
            let _in_runtime = runtime.enter();
            let listener = listener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
            let bound = listener.local_addr()?;
            listeners.push((listener, service));
            Ok(bound)
        };
        let addresses = Addresses {
            listen: bind(settings.listen, Service::Tcp)?,
            web: settings.web.map(|address| bind(address, Service::Web)).transpose()?,
            metrics: settings.metrics.map(|address| bind(address, Service::Metrics)).transpose()?,
        };

        let mut server = Self { context: context.clone(), addresses, scenes: Vec::new(), runtime };
        // All are added before any runs or any client is accepted, so that each can be joined and handed over to.
        let stages: Vec<_> = worlds.into_iter().map(|world| context.hub.add_scene(world)).collect::<Result<_, _>>()?;
        for stage in stages {
            server.scenes.push(spawn_scene(context.clone(), stage)?);
        }
        for (listener, service) in listeners {
            context.tasks.spawn_on(listener::accept_all(context.clone(), listener, service), server.runtime.handle());
        }
        Ok(server)
    }

    /// Where it listens, with the ports that it got.
    pub fn addresses(&self) -> Addresses {
        self.addresses
    }

    /// The instant of the machine's clock that is zero on the server's.
    pub fn epoch(&self) -> time::Instant {
        self.context.epoch
    }

    /// The metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        self.context.render_metrics()
    }

    /// Blocks until `until` is done, or a scene has failed.
    pub fn run_until(&self, until: impl Future<Output = ()>) {
        self.runtime.block_on(self.context.stopping.run_until_cancelled(until));
    }

    /// Lets every scene finish its tick, drops the worlds, and says goodbye to every client.
    ///
    /// # Errors
    /// The failure of a scene, if there was one.
    pub fn stop(mut self) -> anyhow::Result<()> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        self.context.stopping.cancel();
        let mut result = Ok(());
        for scene in self.scenes.drain(..) {
            scene.thread().unpark();
            result = result.and(scene.join().unwrap_or_else(|_| Err(anyhow!("a scene panicked"))));
        }
        // Each task ends within `relay::LINGER`.
        self.context.tasks.close();
        self.runtime.block_on(self.context.tasks.wait());
        result
    }
}

fn spawn_scene(context: Arc<Context>, stage: Stage) -> std::io::Result<JoinHandle<anyhow::Result<()>>> {
    let scene = stage.scene();
    // A scene that fails or panics stops the server, so that nobody waits for a tick that never comes.
    let stop_all = context.stopping.clone().drop_guard();
    thread::Builder::new().name(format!("scene {scene}")).spawn(move || {
        let _stop_all = stop_all;
        tick_until_stopped(&context, stage).with_context(|| format!("scene {scene} failed"))
    })
}

fn tick_until_stopped(context: &Context, mut stage: Stage) -> anyhow::Result<()> {
    while !context.stopping.is_cancelled() {
        let now = context.now();
        if now < stage.next_tick() {
            thread::park_timeout(stage.next_tick().since(now));
            continue;
        }
        let started = time::Instant::now();
        stage.advance_to(now)?;
        context.process_metrics.count_tick(stage.scene(), started.elapsed());
    }
    Ok(())
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Err(error) = self.wind_down() {
            tracing::error!("{error:#}");
        }
    }
}
