//! How many messages a client may send.

use std::time::Duration;

use move_core::Instant;
use move_net::{Goodbye, Reason};

use crate::settings::Limits;

/// A token bucket, kept as the time that it needs to fill up again.
#[derive(Debug)]
pub(crate) struct Allowance {
    refill_time: Duration,
    last_spent: Instant,
}

impl Allowance {
    pub(crate) fn full(now: Instant) -> Self {
        Self { refill_time: Duration::ZERO, last_spent: now }
    }

    /// Pays for one message.
    pub(crate) fn spend(&mut self, now: Instant, limits: &Limits) -> Result<(), Goodbye> {
        let rate = limits.messages_per_second;
        let burst = limits.message_burst;
        let cost = Duration::from_secs(1) / rate;
        self.refill_time = self.refill_time.saturating_sub(now.since(self.last_spent)) + cost;
        self.last_spent = now;
        if self.refill_time > cost * burst {
            return Err(Goodbye::new(
                Reason::Flood,
                format!("over {rate} messages a second, after a burst of {burst}"),
            ));
        }
        Ok(())
    }
}
