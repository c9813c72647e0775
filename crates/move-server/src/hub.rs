//! A server with no sockets, threads or clock.

use std::fmt;
use std::sync::Arc;

use anyhow::Context;
use move_core::Instant;
use parking_lot::Mutex;

use crate::connection::Connection;
use crate::doors::Doors;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::stage::Stage;
use crate::world::World;

/// Where connections and scenes meet, for a host with its own transport. The [crate's page](crate) has an example.
///
/// A [`Connection`] enforces the limits on one client, and queues what that asks for. Once a tick, a [`Stage`] gives it to
/// its [`World`], and leaves the news with each connection. They may all be on one thread or each on its own, and none
/// waits for another to finish. Pass them all the time from one clock that starts at zero.
///
/// A clone is another handle to the same hub.
#[derive(Clone)]
pub struct Hub {
    pub(crate) shared: Arc<Shared>,
}

impl Hub {
    /// A hub with no scene yet. Of the settings it uses `token`, `tick_ms` and `limits`.
    ///
    /// Here `limits.connections` bounds the players. It is for the host to bound its open connections, in all and by address.
    ///
    /// # Errors
    /// If a setting is wrong.
    pub fn new(settings: Settings) -> anyhow::Result<Self> {
        settings.validate()?;
        let shared =
            Shared { settings, lobby: Mutex::new(Lobby::default()), doors: Doors::default(), metrics: Metrics::new() };
        Ok(Self { shared: Arc::new(shared) })
    }

    /// [Starts](World::start) a world as the next scene, counting from 0. Keep advancing the stage for as long as the hub
    /// has clients.
    ///
    /// # Errors
    /// If the world does not start, or there are 2³² scenes already.
    pub fn add_scene<W: World + ?Sized>(&self, mut world: Box<W>) -> anyhow::Result<Stage<W>> {
        world.start()?;
        let scene = self.shared.doors.add_scene().context("every scene number is taken")?;
        Ok(Stage::new(self.shared.clone(), scene, world))
    }

    /// A client has connected. It has `limits.join_ms` to join.
    pub fn connect(&self, now: Instant) -> Connection {
        Connection::new(self.shared.clone(), now)
    }

    /// The metrics in Prometheus's text format, without those that only the host can know: open connections, memory,
    /// and the time that ticks take.
    pub fn metrics(&self) -> String {
        self.shared.metrics.render(None)
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub").field("settings", &self.shared.settings).finish_non_exhaustive()
    }
}
