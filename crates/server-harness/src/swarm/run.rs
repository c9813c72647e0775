//! What the bots of a run share.

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::net::SocketAddr;
use std::time::Duration;

use tokio::time::{Instant, interval_at};

use super::note::Note;
use super::tally::Tally;

pub(super) struct Run<'a> {
    pub(super) server: SocketAddr,
    pub(super) delay: Duration,
    pub(super) jitter: Duration,
    pub(super) tracks_others: bool,
    pub(super) patience: Duration,
    pub(super) on_note: &'a dyn Fn(Note),
    pub(super) start: Instant,
    pub(super) end: Instant,
    pub(super) tally: RefCell<Tally>,
    /// For reading a socket.
    pub(super) buffer: RefCell<Vec<u8>>,
}

impl Run<'_> {
    pub(super) fn note_stall(&self, late: Duration) {
        let mut tally = self.tally.borrow_mut();
        tally.stall_max_ms = tally.stall_max_ms.max(late.as_millis() as u64);
    }

    /// One line that is rewritten on a terminal, and ten lines in a log.
    pub(super) async fn show_progress(&self) {
        let is_terminal = io::stderr().is_terminal();
        let second = Duration::from_secs(1);
        let duration = self.end - self.start;
        let every = if is_terminal { second } else { second.max(duration / 10) };
        let mut beats = interval_at(self.start + every, every);
        loop {
            let elapsed = (beats.tick().await - self.start).as_secs();
            let line = format!("{elapsed:>4} of {} s: {}", duration.as_secs(), self.tally.borrow());
            if is_terminal { eprint!("\r{line}\x1b[K") } else { eprintln!("{line}") }
        }
    }
}
