//! The server's clock, which notices when the whole process has stood still.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{self, Duration};

use move_core::Instant;

use crate::shared::Shared;

/// Something must read the clock at least this often.
pub(super) const PULSE: Duration = Duration::from_millis(250);
const GAP_MIN: Duration = Duration::from_secs(1);

pub(super) struct Clock {
    started: time::Instant,
    /// What it showed then.
    origin: Instant,
    last_read_micros: AtomicI64,
}

impl Clock {
    pub(super) fn starting_at(origin: Instant) -> Self {
        Self { started: time::Instant::now(), origin, last_read_micros: AtomicI64::new(origin.as_micros()) }
    }

    pub(super) fn epoch(&self) -> time::Instant {
        self.started.checked_sub(self.origin.since(Instant::ZERO)).unwrap_or(self.started)
    }

    /// After a pause, no thread gets the time before the hub knows of that pause.
    pub(super) fn now(&self, shared: &Shared) -> Instant {
        let last_read = Instant::from_micros(self.last_read_micros.load(Ordering::Acquire));
        let now = self.origin + self.started.elapsed();
        if now.since(last_read) >= GAP_MIN {
            shared.note_pause(last_read, now);
        }
        // Seldom, so that threads do not fight over it.
        if now.since(last_read) >= PULSE / 8 {
            self.last_read_micros.fetch_max(now.as_micros(), Ordering::AcqRel);
        }
        now
    }
}
