//! What a server asks of the game in one scene.

use move_core::{Instant, Request};

use crate::player::PlayerId;
use crate::post::Post;

/// The game in one scene. Its [`Stage`](crate::Stage) calls it: first what players did, then one `tick`.
///
/// A `Server` does so on that scene's own thread.
pub trait World: Send {
    /// Called once, before any tick. A `Server` has its addresses by then.
    ///
    /// # Errors
    /// Any error keeps the server from starting.
    fn start(&mut self) -> anyhow::Result<()> {
        Ok(())
    }

    /// A player enters: a new one, or one with what another scene gave to [`Post::hand_over`].
    ///
    /// # Errors
    /// If there is no place for it. The player is told why, and its session ends.
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()>;

    /// A player is on a new connection and knows nothing. Its next update must tell it everything.
    fn rejoin(&mut self, player: PlayerId);

    /// A player's session has ended. It is not called for one that was handed over.
    fn leave(&mut self, player: PlayerId);

    /// A player's move request.
    fn request(&mut self, player: PlayerId, request: &Request);

    /// A player's game message, whose bytes are unchecked.
    fn game_message(&mut self, _player: PlayerId, _bytes: &[u8]) {}

    /// Advances to `now`, which after an overrun is several ticks on, and posts the news.
    ///
    /// # Errors
    /// Any error stops a `Server`.
    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()>;

    /// How many units there are, for the metrics.
    fn unit_count(&self) -> usize;
}
