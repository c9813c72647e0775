//! When to ping, and which answers to trust.

use std::collections::VecDeque;
use std::time::Duration;

use move_core::Instant;

const PING_EVERY: Duration = Duration::from_secs(2);
/// Half a minute's worth.
const REMEMBERED_MAX: usize = 16;

#[derive(Debug, Clone, Default)]
pub(super) struct Pings {
    next: Instant,
    /// The newest is first.
    sent: VecDeque<Instant>,
}

impl Pings {
    /// Makes the next one due now.
    pub(super) fn restart(&mut self, now: Instant) {
        self.next = now;
    }

    /// Whether to send one now. If so, it counts as sent.
    pub(super) fn take_due(&mut self, now: Instant) -> bool {
        // At the end of time the next would be due at once, and so for ever.
        if now < self.next || now == Instant::MAX {
            return false;
        }
        self.next = now + PING_EVERY;
        self.sent.truncate(REMEMBERED_MAX - 1);
        self.sent.push_front(now);
        true
    }

    /// An answer to a ping that was never sent would put the clock out.
    pub(super) fn was_sent(&self, at: Instant) -> bool {
        self.sent.contains(&at)
    }
}
