//! The cluster's clock. No calendar is read: each process counts from its own start, and jumps to any later time that
//! it hears of. So all keep within a message's delay of the fastest.

use std::sync::atomic::{AtomicI64, Ordering};

use move_core::Instant;
use tokio::time::Instant as Moment;

pub(crate) struct Clock {
    started: Moment,
    ahead_micros: AtomicI64,
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self { started: Moment::now(), ahead_micros: AtomicI64::new(0) }
    }

    pub(crate) fn now(&self) -> Instant {
        Instant::from_micros(self.ahead_micros.load(Ordering::Relaxed)) + self.started.elapsed()
    }

    /// From now on it shows at least this.
    pub(crate) fn reach(&self, instant: Instant) {
        self.ahead_micros.fetch_max((instant - self.started.elapsed()).as_micros(), Ordering::Relaxed);
    }

    /// When it will show this, unless it jumps.
    pub(crate) fn moment_of(&self, instant: Instant) -> Moment {
        Moment::now() + instant.since(self.now())
    }
}

/// The last whole multiple of `period` that is not after `instant`.
pub(crate) fn round_down(instant: Instant, period: std::time::Duration) -> Instant {
    Instant::from_micros(instant.as_micros() - instant.as_micros().rem_euclid(period.as_micros() as i64))
}
