//! Many bots over real TCP, on one thread. Half click and half steer.

mod lag;
mod note;
mod player;
mod run;
mod tally;

use std::cell::RefCell;
use std::fmt;
use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::ensure;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use move_nav::{AnyMap, Grid};
use move_net::Join;
use tokio::time::Instant;

use crate::game::{Claims, Signer};
use crate::play::Bot;
pub use crate::play::Style;
pub use note::{Note, NoteKind};
use player::Player;
use run::Run;
pub use tally::Tally;

const READ_BYTES: usize = 64 << 10;
const SPAN_MAX: Duration = Duration::from_secs(86_400);
const STALL_WARNING_MS: u64 = 500;

/// The flags of the link between a bot and its server, for `#[command(flatten)]`.
#[derive(Debug, Clone, Copy, clap::Args)]
pub(crate) struct LinkFlags {
    /// The delay of each bot's link, each way.
    #[arg(long, value_name = "MS", default_value_t = 75, value_parser = clap::value_parser!(u64).range(..=2000))]
    delay_ms: u64,
    /// How much that varies, either way.
    #[arg(long, value_name = "MS", default_value_t = 25, value_parser = clap::value_parser!(u64).range(..=2000))]
    jitter_ms: u64,
}

impl LinkFlags {
    pub(crate) fn swarm(self, server: SocketAddr, bots: u32, seconds: u32) -> Swarm {
        let delay = Duration::from_millis(self.delay_ms);
        let jitter = Duration::from_millis(self.jitter_ms);
        Swarm { delay, jitter, shows_progress: true, ..Swarm::new(server, bots, Duration::from_secs(seconds.into())) }
    }
}

/// A run of bots.
#[derive(Clone)]
#[non_exhaustive]
pub struct Swarm {
    /// A server on loopback.
    pub server: SocketAddr,
    /// How many bots.
    pub bots: u32,
    /// How long they play.
    pub duration: Duration,
    /// The delay of each one's link, each way. Default none.
    pub delay: Duration,
    /// How much that varies, either way. Default none.
    pub jitter: Duration,
    /// The server's join token. Default none.
    pub token: String,
    /// They spread over this many of the server's scenes. Default 1.
    pub scenes: u32,
    /// Decides what they do, though not when their packets arrive. Default 1.
    pub seed: u64,
    /// They also jump and change gait. Default false.
    pub has_antics: bool,
    /// They keep track of the units in view. Otherwise they only decode the sightings, which costs far less. Default true.
    pub tracks_others: bool,
    /// Print the tally to standard error now and then. Default false.
    pub shows_progress: bool,
    /// How long they wait for a connection, a write, or any word from the server.
    pub(crate) patience: Duration,
    /// With one, each logs in with a token of its own.
    pub(crate) signer: Option<Signer>,
}

/// It does not show the token.
impl fmt::Debug for Swarm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { server, bots, duration, .. } = self;
        f.debug_struct("Swarm")
            .field("server", server)
            .field("bots", bots)
            .field("duration", duration)
            .finish_non_exhaustive()
    }
}

impl Swarm {
    /// Bots with no lag.
    pub fn new(server: SocketAddr, bots: u32, duration: Duration) -> Self {
        Self {
            server,
            bots,
            duration,
            delay: Duration::ZERO,
            jitter: Duration::ZERO,
            token: String::new(),
            scenes: 1,
            seed: 1,
            has_antics: false,
            tracks_others: true,
            shows_progress: false,
            patience: Duration::from_secs(15),
            signer: None,
        }
    }

    /// Plays on the calling thread until the time is up. `grid` must be the server's.
    ///
    /// # Errors
    /// If the server is not on loopback, or the duration, delay or jitter is over a day.
    /// What becomes of connections is in the tally.
    pub fn run(&self, grid: &Grid, on_note: impl Fn(Note)) -> anyhow::Result<Tally> {
        self.run_on(&grid.clone().into(), on_note)
    }

    /// The same on either kind of map.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_on(&self, map: &AnyMap, on_note: impl Fn(Note)) -> anyhow::Result<Tally> {
        ensure!(self.server.ip().is_loopback(), "bots play only on loopback, and {} is not", self.server);
        for (name, span) in [("duration", self.duration), ("delay", self.delay), ("jitter", self.jitter)] {
            ensure!(span <= SPAN_MAX, "the {name} is {span:?}, and at most a day is allowed");
        }
        move_server::raise_file_limit(self.bots.into());
        let start = Instant::now();
        let run = Run {
            server: self.server,
            delay: self.delay,
            jitter: self.jitter,
            tracks_others: self.tracks_others,
            patience: self.patience,
            on_note: &on_note,
            start,
            end: start + self.duration,
            tally: RefCell::default(),
            buffer: RefCell::new(vec![0; READ_BYTES]),
        };
        let players =
            (0..self.bots).map(|number| self.player(&run, map, number)).collect::<anyhow::Result<Vec<_>>>()?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // The bots are one task. Its share of the runtime must not run out in the middle of a round of them.
            let bots = players.into_iter().map(Player::play).collect::<FuturesUnordered<_>>();
            tokio::select! {
                () = tokio::task::coop::unconstrained(bots.collect::<()>()) => {}
                () = run.show_progress(), if self.shows_progress => {}
            }
        });
        if self.shows_progress && io::stderr().is_terminal() {
            eprint!("\r\x1b[K");
        }
        let tally = run.tally.into_inner();
        if tally.stall_max_ms > STALL_WARNING_MS {
            tracing::warn!("the machine is too busy for these bots: they stalled for up to {} ms", tally.stall_max_ms);
        }
        Ok(tally)
    }

    fn player<'a>(&self, run: &'a Run<'a>, map: &AnyMap, number: u32) -> anyhow::Result<Player<'a>> {
        let mut join = Join::default();
        join.token = self.token.clone();
        join.scene = number / 2 % self.scenes.max(1);
        if let Some(signer) = &self.signer {
            let claims = Claims { sub: format!("bot-{number}"), scene: join.scene, at: None };
            join.token = signer.sign(&claims, self.duration + self.patience)?;
        }
        let bot = Bot::new(map.clone(), self.seed, number.into(), self.has_antics);
        Ok(Player::new(run, number, bot, join, self.seed))
    }
}
