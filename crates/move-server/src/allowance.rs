//! How often a client may do something.

use std::time::Duration;

use move_core::Instant;
use move_net::{Goodbye, Reason};

use crate::settings::Limits;

/// The longest pause whose backlog of messages is allowed for. Clients give up long before.
const BACKLOG_SPAN_MAX: Duration = Duration::from_secs(120);
/// How long that backlog may take to arrive, besides the length of the pause.
const BACKLOG_TIME: Duration = Duration::from_secs(10);

/// A token bucket, kept as the instant at which it is full again.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    full_at: Instant,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { full_at: Instant::MIN }
    }
}

impl Allowance {
    /// False means that there is none left.
    fn spend(&mut self, now: Instant, cost: Duration, burst: u32) -> bool {
        let full_at = self.full_at.max(now) + cost;
        let has_enough = full_at.since(now) <= cost * burst;
        if has_enough {
            self.full_at = full_at;
        }
        has_enough
    }

    /// For something of which a minute's worth may come at once.
    pub fn spend_of_minute(&mut self, now: Instant, per_minute: u32) -> bool {
        self.spend(now, Duration::from_secs(60) / per_minute, per_minute)
    }

    pub(crate) fn is_full(self, now: Instant) -> bool {
        self.full_at <= now
    }
}

/// An allowance of messages, with room for those that piled up while the server stood still.
#[derive(Debug, Clone, Copy)]
pub(crate) struct MessageAllowance {
    allowance: Allowance,
    /// The server's pauses so far, when it last looked.
    paused: Duration,
    backlog: u32,
    backlog_used: u32,
    backlog_until: Instant,
}

impl MessageAllowance {
    pub(crate) fn full(paused: Duration) -> Self {
        Self { allowance: Allowance::default(), paused, backlog: 0, backlog_used: 0, backlog_until: Instant::MIN }
    }

    /// Pays for one message.
    pub(crate) fn spend(&mut self, now: Instant, paused: Duration, limits: &Limits) -> Result<(), Goodbye> {
        let rate = limits.messages_per_second;
        let burst = limits.message_burst;
        if now >= self.backlog_until {
            self.backlog = 0;
            self.backlog_used = 0;
        }
        if paused > self.paused {
            let span = (paused - self.paused).min(BACKLOG_SPAN_MAX);
            let count = |span: Duration| (span.as_millis() * u128::from(rate) / 1000) as u32;
            self.backlog = (self.backlog + count(span)).min(count(BACKLOG_SPAN_MAX));
            self.backlog_until = now + span + BACKLOG_TIME;
            self.paused = paused;
        }
        if self.backlog_used < self.backlog {
            self.backlog_used += 1;
        } else if !self.allowance.spend(now, Duration::from_secs(1) / rate, burst) {
            let text = format!("over {rate} messages a second, after a burst of {burst}");
            return Err(Goodbye::new(Reason::Flood, text));
        }
        Ok(())
    }

    /// How many may wait for the scene: twice the burst, so that only one that has stalled for seconds falls so far behind.
    pub(crate) fn waiting_max(&self, limits: &Limits) -> usize {
        2 * limits.message_burst as usize + self.backlog as usize
    }
}
