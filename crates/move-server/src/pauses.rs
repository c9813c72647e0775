//! The time for which the server itself stood still. None of it counts against a player.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use move_core::Instant;
use parking_lot::Mutex;

/// A shorter one is an overrun, which the credit of any preset covers.
pub const PAUSE_MIN: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(crate) struct Pauses {
    total_micros: AtomicU64,
    last_end: Mutex<Instant>,
}

impl Pauses {
    /// Several may notice one pause. Returns the part that nobody had.
    pub(crate) fn note(&self, from: Instant, to: Instant) -> Duration {
        let mut last_end = self.last_end.lock();
        let span = to.since(from.max(*last_end));
        self.total_micros.fetch_add(span.as_micros() as u64, Ordering::AcqRel);
        *last_end = to.max(*last_end);
        span
    }

    pub(crate) fn total(&self) -> Duration {
        Duration::from_micros(self.total_micros.load(Ordering::Acquire))
    }

    /// An instant on the clock that stops in pauses. Silence and absence are measured on it.
    pub(crate) fn awake(&self, now: Instant) -> Instant {
        now - self.total()
    }
}
