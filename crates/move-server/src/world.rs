//! What a server asks of the game in one scene.

use std::time::Duration;

use move_core::{Instant, Request};

use crate::player::PlayerId;
use crate::post::Post;

/// A world's state at one instant, which is turned into bytes later, on another thread.
pub type Checkpoint = Box<dyn FnOnce() -> Vec<u8> + Send>;

/// The game in one scene. Its [`Stage`](crate::Stage) calls it: first what players did, then one `tick`.
///
/// A `Server` does so on any thread of its pool, one call at a time. A call that blocks takes a thread from all scenes.
/// A panic ends only this scene.
///
/// A player's calls come in the order in which it sent them, and only between its `join` and its leaving.
///
/// ```
/// use move_server::move_core::{Instant, Request};
/// use move_server::move_net::{ClientMessage, Join};
/// use move_server::{Hub, PlayerId, Post, Settings, World};
///
/// struct Lobby {
///     players: Vec<PlayerId>,
/// }
///
/// impl World for Lobby {
///     fn join(&mut self, player: PlayerId, _luggage: Option<&[u8]>) -> anyhow::Result<()> {
///         self.players.push(player);
///         Ok(())
///     }
///     fn leave(&mut self, player: PlayerId) {
///         self.players.retain(|&other| other != player);
///     }
///     fn rejoin(&mut self, _: PlayerId) {}
///     fn request(&mut self, _: PlayerId, _: &Request) {}
///     fn tick(&mut self, _: Instant, _: &mut Post<'_>) -> anyhow::Result<()> { Ok(()) }
///     fn unit_count(&self) -> usize { self.players.len() }
/// }
///
/// let hub = Hub::new(Settings::default())?;
/// let mut stage = hub.add_scene(Box::new(Lobby { players: Vec::new() }))?;
/// let (mut connection, mut bytes) = (hub.connect(Instant::ZERO), Vec::new());
/// ClientMessage::Join(Join::default()).write_frame(&mut bytes);
/// connection.handle_bytes(Instant::ZERO, &bytes);
/// stage.advance_to(stage.next_tick())?;
/// assert_eq!(stage.world().players.len(), 1);
/// # anyhow::Ok(())
/// ```
pub trait World: Send {
    /// Called once, before any tick. A `Server` has its addresses by then.
    ///
    /// # Errors
    /// Any error keeps the scene from opening. For one of its first scenes, the server does not start.
    fn start(&mut self) -> anyhow::Result<()> {
        Ok(())
    }

    /// A player enters: a new one, or one with luggage from its login or from [`Post::hand_over`].
    ///
    /// # Errors
    /// If there is no place for it. The player is told why, and its session ends.
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()>;

    /// The same with the account of its [login](crate::Login), if it has one. This is what the stage calls.
    ///
    /// # Errors
    /// As for [`join`](Self::join), which it calls by default.
    fn enter(&mut self, player: PlayerId, _account: Option<&str>, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        self.join(player, luggage)
    }

    /// A player is on a new connection and knows nothing. Its next update must tell it everything.
    fn rejoin(&mut self, player: PlayerId);

    /// A player's session has ended. It is not called for one that was handed over.
    fn leave(&mut self, player: PlayerId);

    /// The same for a player with a login, whose state is returned for the game to store. By default it
    /// [leaves](Self::leave) with none.
    fn depart(&mut self, player: PlayerId) -> Option<Vec<u8>> {
        self.leave(player);
        None
    }

    /// A player's move request.
    fn request(&mut self, player: PlayerId, request: &Request);

    /// A player's game message, whose bytes are unchecked.
    fn game_message(&mut self, _player: PlayerId, _bytes: &[u8]) {}

    /// The server stood still or was down for this long, and the next tick passes over that time. Call
    /// `Scene::forgive` with it, or those who walked on meanwhile are pulled back.
    fn forgive(&mut self, _pause: Duration) {}

    /// Advances to `now`, which after an overrun is several ticks on, and posts the news.
    ///
    /// # Errors
    /// An error in one of a `Server`'s first scenes stops it. A scene that was opened later just closes.
    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()>;

    /// How long a `Server` may leave it without a tick while no player is in it. By default, not at all.
    fn rest(&self) -> Duration {
        Duration::ZERO
    }

    /// Its state, with its players, for a `Server` that has a data folder. This is called between ticks, so copy what
    /// is needed, and leave the slow part to the closure. With none, the world starts afresh after a restart.
    fn checkpoint(&mut self) -> Option<Checkpoint> {
        None
    }

    /// How many units there are, for the metrics.
    fn unit_count(&self) -> usize;
}
