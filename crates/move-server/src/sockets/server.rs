//! Starts and stops the listeners and the threads.

use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{self, Duration};

use anyhow::{Context as _, anyhow, ensure};
use move_core::Instant;
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::census::{SCRAPERS_MAX, Service};
use super::context::{Context, Gate};
use super::file_limit::raise_file_limit;
use super::folder::Folder;
use super::game::{Game, Opening};
use super::keeper::Keeper;
use super::page::Page;
use super::process_metrics::ProcessMetrics;
use super::remote::Remote;
use super::snapshots::Snapshots;
use super::stored::Roster;
use super::tls::Certificates;
use super::{errands, listener, pool, startup};
use crate::hub::Hub;
use crate::settings::Settings;
use crate::world::World;

/// How long a server that stops waits for the game's logouts.
const ERRANDS_PATIENCE: Duration = Duration::from_secs(30);

/// Where a running server listens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Addresses {
    /// For TCP clients.
    pub listen: SocketAddr,
    /// For WebSocket clients and pages.
    pub web: Option<SocketAddr>,
    /// For Prometheus, and for checks of health.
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
    pool: Vec<JoinHandle<()>>,
    keeper: Option<JoinHandle<Keeper>>,
    /// `None` once it has stopped.
    runtime: Option<Runtime>,
}

/// The game of a server that is given its worlds.
struct Fixed(Mutex<Vec<Option<Box<dyn World>>>>);

impl Game for Fixed {
    fn first_scenes(&self) -> u32 {
        self.0.lock().len().try_into().unwrap_or(u32::MAX)
    }

    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
        self.0.lock().get_mut(opening.scene as usize).and_then(Option::take).context("it was given no such world")
    }
}

impl Server {
    /// Listens, and runs these worlds. Their clocks start at zero now. For logins, instances and restarts, use
    /// [`start_game`](Self::start_game).
    ///
    /// # Errors
    /// If a setting is wrong, there is no world, or an address cannot be had.
    pub fn start(settings: Settings, worlds: Vec<Box<dyn World>>, pages: Vec<Page>) -> anyhow::Result<Self> {
        ensure!(settings.data.is_none() && !settings.logins, "`server.data` and `server.logins` need `start_game`");
        let game = Fixed(Mutex::new(worlds.into_iter().map(Some).collect()));
        Self::launch(Hub::new(settings)?, Arc::new(game), pages)
    }

    /// Listens, and runs a game. With a data folder, it goes on from the last checkpoint.
    ///
    /// # Errors
    /// If a setting is wrong, an address cannot be had, the data folder cannot be used, or a scene does not open.
    pub fn start_game(settings: Settings, game: impl Game, pages: Vec<Page>) -> anyhow::Result<Self> {
        let hub = Hub::new(settings)?;
        hub.shared.openings.get_or_init(Mutex::default);
        Self::launch(hub, Arc::new(game), pages)
    }

    fn launch(hub: Hub, game: Arc<dyn Game>, pages: Vec<Page>) -> anyhow::Result<Self> {
        let shared = hub.shared.clone();
        let settings = &shared.settings;
        let gate = Gate::new(settings, pages)?;
        let (runtime, addresses, listeners) = bind_all(settings, true)?;

        let folder = settings.data.as_deref().map(Folder::open).transpose()?;
        let roster = folder.as_ref().map_or(Ok(Roster::default()), |folder| startup::read(folder, &shared))?;
        // All are open before any runs or any client is accepted, so that each can be joined and handed over to.
        let mut stages = startup::open_stages(&shared, &*game, &roster, startup::clock_origin(&roster, &shared))?;
        // Again, since that may have taken a while.
        let origin =
            stages.values().map(|stage| stage.last_tick).fold(startup::clock_origin(&roster, &shared), Ord::max);
        startup::seat_players(&shared, &roster, &mut stages, origin);

        let is_first = |scene: &&u32| roster.scenes.get(scene).is_none_or(Option::is_none);
        let context = Arc::new(Context {
            first_scenes: stages.keys().take_while(is_first).count() as u32,
            snapshots: folder.as_ref().map(|_| Snapshots::default()),
            ..Context::new(hub, game, gate, origin)
        });
        shared.waker.get_or_init(|| context.bell.clone().into());
        stages.into_iter().for_each(|(scene, stage)| pool::add(&context, stage, scene < context.first_scenes));
        let mut server = Self { context, addresses, pool: Vec::new(), keeper: None, runtime: Some(runtime) };
        server.start_threads(folder.map(|folder| Keeper::new(folder, roster.worlds)))?;
        server.start_tasks(listeners);
        Ok(server)
    }

    /// The sockets of a process of a cluster. With no pages it takes no clients, and serves only the metrics.
    #[doc(hidden)]
    pub fn start_remote(
        hub: &Hub,
        process_metrics: Arc<ProcessMetrics>,
        remote: impl Remote,
        pages: Option<Vec<Page>>,
    ) -> anyhow::Result<Self> {
        let settings = &hub.shared.settings;
        let takes_clients = pages.is_some();
        let gate = Gate::new(settings, pages.unwrap_or_default())?;
        let (runtime, addresses, listeners) = bind_all(settings, takes_clients)?;
        let context = Context::new(hub.clone(), Arc::new(Fixed(Mutex::default())), gate, Instant::ZERO);
        let context = Arc::new(Context { remote: Some(Box::new(remote)), process_metrics, ..context });
        let server = Self { context, addresses, pool: Vec::new(), keeper: None, runtime: Some(runtime) };
        server.start_tasks(listeners);
        Ok(server)
    }

    fn start_tasks(&self, listeners: Listeners) {
        let _in_runtime = self.runtime.as_ref().map(Runtime::enter);
        let context = &self.context;
        context.tasks.spawn(errands::hand_out(context.clone()));
        context.tasks.spawn(listener::watch_certificates(context.clone()));
        for (listener, service) in listeners {
            context.tasks.spawn(listener::accept_all(context.clone(), listener, service));
        }
    }

    fn start_threads(&mut self, keeper: Option<Keeper>) -> std::io::Result<()> {
        for number in 0..pool::thread_count(self.context.settings()) {
            let context = self.context.clone();
            self.pool
                .push(thread::Builder::new().name(format!("scenes {number}")).spawn(move || pool::work(&context))?);
        }
        if let Some(keeper) = keeper {
            let context = self.context.clone();
            let keep = move || match &context.snapshots {
                Some(snapshots) => keeper.run(&context, snapshots),
                None => keeper,
            };
            self.keeper = Some(thread::Builder::new().name("checkpoints".to_owned()).spawn(keep)?);
        }
        Ok(())
    }

    /// Where it listens, with the ports that it got.
    pub fn addresses(&self) -> Addresses {
        self.addresses
    }

    /// The instant of the machine's clock that is zero on the server's.
    pub fn epoch(&self) -> time::Instant {
        self.context.clock.epoch()
    }

    /// The metrics, as `/metrics` gives them.
    pub fn metrics(&self) -> String {
        self.context.render_metrics()
    }

    /// Opens a scene, as [`Post::open_scene`](crate::Post::open_scene) does from a tick.
    ///
    /// # Errors
    /// If `limits.scenes` are open, or the server has no [`Game`].
    pub fn open_scene(&self, plan: Vec<u8>) -> anyhow::Result<u32> {
        self.context.shared().open_scene(plan)
    }

    /// [Closes](crate::Stage::close) a scene after its next tick. False means that there is none.
    pub fn close_scene(&self, scene: u32) -> bool {
        self.context.shared().doors.close(scene)
    }

    /// Ends the session of the player with this login, wherever it is. False means that it is not in the game.
    pub fn kick(&self, account: &str, goodbye: move_net::Goodbye) -> bool {
        self.context.hub.kick(account, goodbye)
    }

    /// Reads the TLS files again, for new connections. It also does so by itself, every 5 s.
    ///
    /// # Errors
    /// If they cannot be used. The old ones stay in force.
    pub fn reload_certificates(&self) -> anyhow::Result<()> {
        self.context.gate.certificates.as_ref().map_or(Ok(()), Certificates::reload)
    }

    /// Blocks until `until` is done, or one of the first scenes has failed.
    pub fn run_until(&self, until: impl Future<Output = ()>) {
        if let Some(runtime) = &self.runtime {
            runtime.block_on(self.context.stopping.run_until_cancelled(until));
        }
    }

    /// Says goodbye to every client, lets every scene judge what has come, and drops the worlds.
    ///
    /// With a data folder, it writes a last checkpoint, and the players can resume after a restart. Without one,
    /// those with logins are [logged out](Game::log_out), which it waits up to 30 s for.
    ///
    /// # Errors
    /// The failure of a scene, of that checkpoint, or of those logouts to finish.
    pub fn stop(mut self) -> anyhow::Result<()> {
        self.wind_down()
    }

    fn wind_down(&mut self) -> anyhow::Result<()> {
        let Some(runtime) = self.runtime.take() else { return Ok(()) };
        let context = &self.context;
        context.stopping.cancel();
        // Each ends within `relay::LINGER`, and meanwhile the scenes go on.
        context.tasks.close();
        runtime.block_on(context.tasks.wait());
        context.agenda.stop();
        self.pool.drain(..).for_each(|thread| _ = thread.join());

        let mut result = context.failure.lock().take().map_or(Ok(()), Err);
        let mut acts = context.agenda.take_all();
        // A scene that has failed is not called again, and the last checkpoint is from before that.
        if result.is_ok() {
            acts.retain_mut(|act| pool::guard(context, act.stage.scene(), || pool::finish(context, act)).is_some());
        }
        if self.keeper.is_none() && context.settings().logins {
            for act in acts.drain(..) {
                pool::guard(context, act.stage.scene(), || act.stage.close());
            }
        }
        context.errands.close();
        let has_finished = runtime.block_on(async {
            errands::log_out_all(context, true);
            tokio::time::timeout(ERRANDS_PATIENCE, context.errands.wait()).await.is_ok()
        });
        if let Some((keeper, snapshots)) = self.keeper.take().zip(context.snapshots.as_ref()) {
            snapshots.stop();
            let keeper = keeper.join().map_err(|_| anyhow!("the thread that writes checkpoints panicked"));
            result = result.and(keeper.and_then(|mut keeper| keeper.write(context, snapshots)));
        } else if !has_finished {
            result = result.and(Err(anyhow!("the game's logouts did not finish in {ERRANDS_PATIENCE:?}")));
        }
        // Any that opened meanwhile.
        drop((acts, context.agenda.take_all()));
        runtime.shutdown_timeout(Duration::from_secs(1));
        result
    }
}

type Listeners = Vec<(TcpListener, Service)>;

fn bind_all(settings: &Settings, takes_clients: bool) -> anyhow::Result<(Runtime, Addresses, Listeners)> {
    raise_file_limit(u64::from(settings.limits.connections + SCRAPERS_MAX));
    let runtime = tokio::runtime::Builder::new_multi_thread().thread_name("sockets").enable_all().build()?;
    let _in_runtime = runtime.enter();
    let mut listeners = Vec::new();
    let mut bind = |address, service| -> anyhow::Result<SocketAddr> {
        let listener = listener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
        let bound = listener.local_addr()?;
        listeners.push((listener, service));
        Ok(bound)
    };
    let addresses = Addresses {
        listen: if takes_clients { bind(settings.listen, Service::Tcp)? } else { settings.listen },
        web: settings.web.map(|address| bind(address, Service::Web)).transpose()?,
        metrics: settings.metrics.map(|address| bind(address, Service::Metrics)).transpose()?,
    };
    Ok((runtime, addresses, listeners))
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Err(error) = self.wind_down() {
            tracing::error!("{error:#}");
        }
    }
}
