//! A server with no sockets, threads or clock.

use std::fmt;
use std::sync::Arc;

use move_core::Instant;
use move_net::Goodbye;
use prometheus_client::registry::Registry;

use crate::connection::Connection;
use crate::departure::Departure;
use crate::lobby::Standing;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::shared::Shared;
use crate::stage::Stage;
use crate::world::World;

/// Where connections and scenes meet, for a host with its own transport. Nothing that a client sends is an error to the host.
///
/// A [`Connection`] enforces the limits on one client, and queues what that asks for. Once a tick, a [`Stage`] gives it to
/// its [`World`], and leaves the news with each connection. They may all be on one thread or each on its own, and none
/// waits for another to finish. Pass them all the time from one clock that starts at zero.
///
/// A clone is another handle to the same hub.
///
/// ```
/// use move_server::move_net::Reason;
/// use move_server::{Hub, Settings};
/// # use move_server::move_core::{Instant, Request};
/// # use move_server::{PlayerId, Post};
/// # struct Town;
/// # impl move_server::World for Town {
/// #     fn join(&mut self, _: PlayerId, _: Option<&[u8]>) -> anyhow::Result<()> { Ok(()) }
/// #     fn rejoin(&mut self, _: PlayerId) {}
/// #     fn leave(&mut self, _: PlayerId) {}
/// #     fn request(&mut self, _: PlayerId, _: &Request) {}
/// #     fn tick(&mut self, _: Instant, _: &mut Post<'_>) -> anyhow::Result<()> { Ok(()) }
/// #     fn unit_count(&self) -> usize { 0 }
/// # }
///
/// let hub = Hub::new(Settings::default())?;
/// let _stage = hub.add_scene(Box::new(Town))?;
///
/// // A client that connects and never joins.
/// let mut connection = hub.connect(Instant::ZERO);
/// connection.advance_to(Instant::from_millis(6000));
/// assert_eq!(connection.goodbye().map(|goodbye| goodbye.reason), Some(Reason::JoinTimeout));
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Hub {
    pub(crate) shared: Arc<Shared>,
}

impl Hub {
    /// A hub with no scene yet. Of the settings it uses `token`, `logins`, `tick_ms` and `limits`.
    ///
    /// Here `limits.connections` bounds the players. It is for the host to bound its open connections, in all and by address.
    ///
    /// # Errors
    /// If a setting is wrong.
    pub fn new(settings: Settings) -> anyhow::Result<Self> {
        settings.validate()?;
        Ok(Self { shared: Arc::new(Shared::new(settings)) })
    }

    /// A hub for a process of a cluster. Each join is a pending login, to be [passed on](Connection::pass_on).
    #[doc(hidden)]
    pub fn in_cluster(settings: Settings, clock: impl Fn() -> Instant + Send + Sync + 'static) -> anyhow::Result<Self> {
        settings.validate()?;
        Ok(Self { shared: Arc::new(Shared { remote_clock: Some(Box::new(clock)), ..Shared::new(settings) }) })
    }

    #[doc(hidden)]
    pub fn counters(&self) -> &Metrics {
        &self.shared.metrics
    }

    #[doc(hidden)]
    pub fn note_pause(&self, from: Instant, to: Instant) {
        self.shared.note_pause(from, to);
    }

    /// [Starts](World::start) a world as the next scene, counting from 0. Keep advancing the stage until you close it.
    ///
    /// # Errors
    /// If the world does not start, or `limits.scenes` are open.
    pub fn add_scene<W: World + ?Sized>(&self, mut world: Box<W>) -> anyhow::Result<Stage<W>> {
        world.start()?;
        let scene = self.shared.doors.open(None, self.shared.settings.limits.scenes)?;
        Ok(Stage::new(self.shared.clone(), scene, world))
    }

    /// A client has connected. It has `limits.join_ms` to join.
    pub fn connect(&self, now: Instant) -> Connection {
        Connection::new(self.shared.clone(), now)
    }

    /// Ends the session of the player with this login, wherever it is. False means that it is not in the game.
    pub fn kick(&self, account: &str, goodbye: Goodbye) -> bool {
        let lobby = self.shared.lobby.lock();
        let Some(Standing::Playing(seat)) = lobby.accounts.get(account).map(|known| &known.standing) else {
            return false;
        };
        seat.end(goodbye);
        true
    }

    /// The next player with a login who has left. Poll it each tick: when `limits.connections` wait, nobody new can join.
    pub fn poll_departure(&self) -> Option<Departure> {
        let mut lobby = self.shared.lobby.lock();
        let account = lobby.departures.pop_front()?;
        let luggage = match &lobby.accounts.get(&account)?.standing {
            Standing::Leaving(luggage) => luggage.clone(),
            _ => None,
        };
        Some(Departure { shared: self.shared.clone(), account, luggage })
    }

    /// The metrics in Prometheus's text format, without those that only the host can know: open connections, memory,
    /// and the time that ticks take.
    pub fn metrics(&self) -> String {
        self.render_metrics(None)
    }

    pub(crate) fn render_metrics(&self, host: Option<&Registry>) -> String {
        if self.shared.remote_clock.is_none() {
            self.shared.metrics.scenes.set(self.shared.doors.count() as i64);
        }
        self.shared.metrics.render(host)
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub").field("settings", &self.shared.settings).finish_non_exhaustive()
    }
}
