//! Delays what passes through it, and keeps the order, as TCP does on a slow link.

use std::collections::VecDeque;
use std::time::Duration;

use rand::Rng;
use tokio::time::Instant;

/// One direction of a link. What waits in it is bounded by the sender's rate times the delay.
pub(super) struct Lag<T> {
    delay: Duration,
    jitter: Duration,
    waiting: VecDeque<(Instant, T)>,
}

impl<T> Lag<T> {
    /// Each item takes `delay ± jitter`, and never less than nothing.
    pub(super) fn new(delay: Duration, jitter: Duration) -> Self {
        Self { delay, jitter, waiting: VecDeque::new() }
    }

    pub(super) fn push(&mut self, now: Instant, item: T, random: &mut impl Rng) {
        let spread = random.random_range(Duration::ZERO..=2 * self.jitter);
        self.waiting.push_back((now + (self.delay + spread).saturating_sub(self.jitter), item));
    }

    pub(super) fn next_due(&self) -> Option<Instant> {
        self.waiting.front().map(|&(due, _)| due)
    }

    pub(super) fn pop(&mut self, now: Instant) -> Option<T> {
        self.waiting.pop_front_if(|(due, _)| *due <= now).map(|(_, item)| item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_out_in_order_and_within_the_jitter() {
        let (ms, start) = (Duration::from_millis, Instant::now());
        let (mut lag, mut random) = (Lag::new(ms(75), ms(25)), rand_pcg::Pcg64Mcg::new(1));
        (0..100).for_each(|item| lag.push(start, item, &mut random));
        assert_eq!(lag.pop(start + ms(49)), None);
        assert!(std::iter::from_fn(|| lag.pop(start + ms(100))).eq(0..100));
    }
}
