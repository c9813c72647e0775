//! A node's lease: a message that NATS erases unless it is written again in time.
//!
//! The node counts from before each write and gives up a tenth early. So it falls silent before any other can find the
//! lease gone, whatever their clocks show, as long as those run at rates within a tenth of each other.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant as Moment;

/// A stretch of time for which the lease was held without a break.
#[derive(Clone, Copy)]
struct Term {
    number: u64,
    since: Moment,
    until: Moment,
}

pub(crate) struct Lease {
    pub(crate) length: Duration,
    last_term: Mutex<Option<Term>>,
}

impl Lease {
    pub(crate) fn new(length: Duration) -> Self {
        Self { length, last_term: Mutex::default() }
    }

    /// NATS has stored a write that was sent at this moment. Returns whether a new term begins.
    pub(crate) fn renew(&self, sent_at: Moment) -> bool {
        let now = Moment::now();
        let until = sent_at + self.length - self.length / 10;
        let mut last_term = self.last_term.lock();
        let running = last_term.filter(|term| now < term.until);
        let next = Term { number: last_term.map_or(1, |term| term.number + 1), since: now, until };
        *last_term = Some(running.map_or(next, |term| Term { until, ..term }));
        running.is_none()
    }

    /// The number of the term, from 1, if the lease is held.
    pub(crate) fn term(&self) -> Option<u64> {
        self.running().map(|term| term.number)
    }

    pub(crate) fn held_for(&self) -> Duration {
        self.running().map_or(Duration::ZERO, |term| term.since.elapsed())
    }

    fn running(&self) -> Option<Term> {
        self.last_term.lock().filter(|term| Moment::now() < term.until)
    }
}
