//! Many bots over real TCP, on one thread. Half click and half steer.

mod lag;
mod session;

use std::cell::RefCell;
use std::fmt;
use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::time::Duration;

use anyhow::ensure;
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use move_core::{Point, UnitId};
use move_nav::Grid;
use serde::Serialize;
use tokio::time::{Instant, interval_at};

pub use crate::play::Style;
use session::Session;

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
        let (delay, jitter) = (Duration::from_millis(self.delay_ms), Duration::from_millis(self.jitter_ms));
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

/// What the bots counted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Those that joined.
    pub bots: u64,
    /// Move requests sent.
    pub requests: u64,
    /// Routes walked to their end.
    pub arrivals: u64,
    /// Requests that were refused, for any reason.
    pub refusals: u64,
    /// Corrections for a request that was not believed.
    pub pull_backs: u64,
    /// Connections that failed, or ended early.
    pub dropped: u64,
    /// From the server.
    pub received_bytes: u64,
    /// The most that a frame was late because the bots' own thread had no time. The server sees that as lag.
    pub stall_max_ms: u64,
    /// What became of the first of those connections.
    #[serde(skip)]
    pub first_failure: Option<String>,
}

impl Tally {
    /// Checks that every bot stayed.
    ///
    /// # Errors
    /// If any connection failed, with the first cause.
    pub fn check_connections(&self) -> anyhow::Result<()> {
        match &self.first_failure {
            Some(failure) => anyhow::bail!("{} connections failed; the first was {failure}", self.dropped),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bots, requests, arrivals, refusals, pull_backs, dropped, .. } = self;
        write!(f, "{bots} bots, {requests} requests, {arrivals} arrivals, {refusals} refusals, ")?;
        write!(f, "{pull_backs} pull-backs, {dropped} dropped")
    }
}

/// Where a bot has its own unit.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Note {
    /// When.
    pub at: std::time::Instant,
    /// The unit.
    pub unit: UnitId,
    /// How the bot is played.
    pub style: Style,
    /// What the unit is doing.
    pub kind: NoteKind,
    /// Where it is.
    pub position: Point,
}

/// The occasion of a [`Note`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoteKind {
    /// It has set off, or has been under way for another 40 ms or so.
    Moving,
    /// It is at the end of its route.
    Arrived,
}

/// What the bots of a run share.
struct Run<'a> {
    swarm: &'a Swarm,
    grid: &'a Grid,
    on_note: &'a dyn Fn(Note),
    start: Instant,
    end: Instant,
    tally: RefCell<Tally>,
    buffer: RefCell<Vec<u8>>,
}

impl Swarm {
    /// Bots with no lag.
    pub fn new(server: SocketAddr, bots: u32, duration: Duration) -> Self {
        let (delay, jitter, token) = Default::default();
        Self {
            server,
            bots,
            duration,
            delay,
            jitter,
            token,
            scenes: 1,
            seed: 1,
            has_antics: false,
            tracks_others: true,
            shows_progress: false,
        }
    }

    /// Plays on the calling thread until the time is up. `grid` must be the server's.
    ///
    /// # Errors
    /// If the server is not on loopback, or the duration, delay or jitter is over a day.
    /// What becomes of connections is in the tally.
    pub fn run(&self, grid: &Grid, on_note: impl Fn(Note)) -> anyhow::Result<Tally> {
        ensure!(self.server.ip().is_loopback(), "bots play only on loopback, and {} is not", self.server);
        for (name, span) in [("duration", self.duration), ("delay", self.delay), ("jitter", self.jitter)] {
            ensure!(span <= SPAN_MAX, "the {name} is {span:?}, and at most a day is allowed");
        }
        crate::raise_file_limit(self.bots.into());
        let (start, buffer) = (Instant::now(), RefCell::new(vec![0; READ_BYTES]));
        let (end, tally) = (start + self.duration, RefCell::default());
        let run = Run { swarm: self, grid, on_note: &on_note, start, end, tally, buffer };
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // The bots are one task. Its share of the runtime must not run out in the middle of a round of them.
            let bots = (0..self.bots).map(|number| Session::new(&run, number).play()).collect::<FuturesUnordered<_>>();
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
}

impl Run<'_> {
    fn note_stall(&self, late: Duration) {
        let mut tally = self.tally.borrow_mut();
        tally.stall_max_ms = tally.stall_max_ms.max(late.as_millis() as u64);
    }

    /// One line that is rewritten on a terminal, and ten lines in a log.
    async fn show_progress(&self) {
        let (is_terminal, second) = (io::stderr().is_terminal(), Duration::from_secs(1));
        let every = if is_terminal { second } else { second.max(self.swarm.duration / 10) };
        let mut beats = interval_at(self.start + every, every);
        loop {
            let elapsed = (beats.tick().await - self.start).as_secs();
            let line = format!("{elapsed:>4} of {} s: {}", self.swarm.duration.as_secs(), self.tally.borrow());
            if is_terminal { eprint!("\r{line}\x1b[K") } else { eprintln!("{line}") }
        }
    }
}
