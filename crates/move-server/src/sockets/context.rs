//! What every task and thread of a server can reach.

use std::sync::Arc;
use std::task::Wake;
use std::time::Duration;

use move_core::Instant;
use parking_lot::Mutex;
use tokio::sync::{Notify, Semaphore};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::agenda::Agenda;
use super::census::Census;
use super::clock::Clock;
use super::game::Game;
use super::lateness::{UNHEALTHY_LATENESS, UNREADY_LATENESS, check_lateness};
use super::origins::Origins;
use super::page::Page;
use super::process_metrics::ProcessMetrics;
use super::proxies::Proxies;
use super::remote::Remote;
use super::snapshots::Snapshots;
use super::tls::Certificates;
use crate::hub::Hub;
use crate::settings::Settings;
use crate::shared::Shared;

/// How many calls of each kind the game may have at once.
pub(super) struct Turns {
    pub(super) logins: Arc<Semaphore>,
    pub(super) logouts: Arc<Semaphore>,
    pub(super) openings: Arc<Semaphore>,
}

impl Default for Turns {
    fn default() -> Self {
        let turns = |count| Arc::new(Semaphore::new(count));
        Self { logins: turns(64), logouts: turns(16), openings: turns(2) }
    }
}

/// It rings when there is an errand.
#[derive(Default)]
pub(super) struct Bell(pub(super) Notify);

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        self.0.notify_one();
    }
}

/// How clients reach the server.
pub(super) struct Gate {
    pub(super) pages: Vec<Page>,
    pub(super) origins: Origins,
    pub(super) proxies: Proxies,
    pub(super) certificates: Option<Certificates>,
    pub(super) census: Mutex<Census>,
}

impl Gate {
    pub(super) fn new(settings: &Settings, pages: Vec<Page>) -> anyhow::Result<Self> {
        Ok(Self {
            pages,
            origins: Origins::new(&settings.origins),
            proxies: Proxies::new(settings)?,
            certificates: settings.tls.clone().map(Certificates::load).transpose()?,
            census: Mutex::default(),
        })
    }
}

pub(super) struct Context {
    pub(super) hub: Hub,
    pub(super) game: Arc<dyn Game>,
    pub(super) first_scenes: u32,
    pub(super) gate: Gate,
    pub(super) clock: Clock,
    pub(super) agenda: Arc<Agenda>,
    /// With a data folder.
    pub(super) snapshots: Option<Snapshots>,
    /// For a process of a cluster, which has no scenes here.
    pub(super) remote: Option<Box<dyn Remote>>,
    pub(super) process_metrics: Arc<ProcessMetrics>,
    pub(super) turns: Turns,
    pub(super) bell: Arc<Bell>,
    /// The listeners and the connections.
    pub(super) tasks: TaskTracker,
    pub(super) errands: TaskTracker,
    pub(super) stopping: CancellationToken,
    /// What stopped it, if that was a failure.
    pub(super) failure: Mutex<Option<anyhow::Error>>,
}

impl Context {
    /// With no scenes, no checkpoints and nothing behind it.
    pub(super) fn new(hub: Hub, game: Arc<dyn Game>, gate: Gate, origin: Instant) -> Self {
        Self {
            hub,
            game,
            first_scenes: 0,
            gate,
            clock: Clock::starting_at(origin),
            agenda: Arc::default(),
            snapshots: None,
            remote: None,
            process_metrics: Arc::default(),
            turns: Turns::default(),
            bell: Arc::default(),
            tasks: TaskTracker::new(),
            errands: TaskTracker::new(),
            stopping: CancellationToken::new(),
            failure: Mutex::default(),
        }
    }

    pub(super) fn shared(&self) -> &Shared {
        &self.hub.shared
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.shared().settings
    }

    pub(super) fn now(&self) -> Instant {
        self.clock.now(self.shared())
    }

    /// Stops the server.
    pub(super) fn fail(&self, error: anyhow::Error) {
        self.failure.lock().get_or_insert(error);
        self.stopping.cancel();
    }

    pub(super) fn render_metrics(&self) -> String {
        let connections = self.gate.census.lock().clients();
        self.hub.render_metrics(Some(self.process_metrics.refresh(connections)))
    }

    /// Why it should be restarted, if it should.
    pub(super) fn check_health(&self) -> Result<(), String> {
        self.remote.iter().try_for_each(|remote| remote.check_health())?;
        check_lateness(self.lateness(), UNHEALTHY_LATENESS)
    }

    /// Why it should get no new players, if it should not.
    pub(super) fn check_readiness(&self) -> Result<(), String> {
        if self.stopping.is_cancelled() {
            return Err("the server is stopping".to_owned());
        }
        if let Some(scene) = (0..self.first_scenes).find(|&scene| !self.shared().doors.is_open(scene)) {
            return Err(format!("scene {scene} has ended"));
        }
        self.remote.iter().try_for_each(|remote| remote.check_readiness())?;
        check_lateness(self.lateness(), UNREADY_LATENESS)
    }

    fn lateness(&self) -> Option<Duration> {
        self.agenda.oldest_due().map(|due| self.now().since(due))
    }
}
