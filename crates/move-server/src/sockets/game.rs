//! What a server asks of the game as a whole.

use std::net::IpAddr;

use move_core::Instant;
use move_net::{Goodbye, Join, Reason};

use crate::login::Login;
use crate::world::World;

/// The game behind a [`Server`](crate::Server): it makes the worlds, and knows the players.
///
/// Its methods are called on threads that have nothing else to do, so they may wait for a file or a database.
/// Up to 64 logins, 16 logouts and 2 openings are under way at once.
///
/// An account is in the game once, and its next login waits for its last `log_out`.
///
/// ```
/// use move_server::{Game, Opening, Server, Settings, World};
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
/// struct Realm;
///
/// impl Game for Realm {
///     fn first_scenes(&self) -> u32 {
///         3
///     }
///
///     fn open(&self, _: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
///         Ok(Box::new(Town))
///     }
/// }
///
/// let server = Server::start_game(Settings::on_any_port(), Realm, Vec::new())?;
/// assert!(server.metrics().contains("surefoot_scenes 3"));
/// server.stop()?;
/// # anyhow::Ok(())
/// ```
pub trait Game: Send + Sync + 'static {
    /// How many scenes are there from the start. They have the first numbers, and no plan. Default 1.
    fn first_scenes(&self) -> u32 {
        1
    }

    /// Makes a scene's world, afresh or from its checkpoint.
    ///
    /// # Errors
    /// At the start, any error keeps the server from starting. Later, those who wait for the scene go back.
    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>>;

    /// Says whose a join's token is. It is called only with [`Settings::logins`](crate::Settings::logins), and not for
    /// a client that resumes with its session key. It is called again if the account's last session ended meanwhile.
    ///
    /// # Errors
    /// The goodbye for a client that may not play.
    fn log_in(&self, _join: &Join, _peer: IpAddr) -> Result<Login, Goodbye> {
        Err(Goodbye::new(Reason::WrongToken, "this game has no logins"))
    }

    /// A player with a login has left, with what [`World::depart`] gave. There is none if its scene panicked.
    /// The account's next login waits for this. After a crash, it may be called again for the same departure.
    fn log_out(&self, _account: &str, _luggage: Option<&[u8]>) {}
}

/// A scene that needs its world.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Opening<'a> {
    /// Its number.
    pub scene: u32,
    /// What it was opened with. One of the first scenes has none.
    pub plan: Option<&'a [u8]>,
    /// After a restart, the bytes of the world's last [checkpoint](World::checkpoint).
    pub checkpoint: Option<&'a [u8]>,
    /// Where the world's clock starts. With a checkpoint, that is when it was taken.
    pub now: Instant,
}

impl<'a> Opening<'a> {
    #[doc(hidden)]
    pub fn new(scene: u32, plan: Option<&'a [u8]>, checkpoint: Option<&'a [u8]>, now: Instant) -> Self {
        Self { scene, plan, checkpoint, now }
    }
}
