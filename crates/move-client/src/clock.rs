//! The server's clock, as well as a client can know it.

use std::time::Duration;

use move_core::Instant;

/// An estimate that is further out than this is replaced at once. Otherwise it is slewed, so that nothing shown jerks.
const SLEW_MAX_MICROS: i64 = 500_000;
/// The shown clock runs at most a twentieth fast or slow.
const SLEW_DIVISOR: i64 = 20;
/// A best sample counts for one or two windows, so that drift is followed.
const WINDOW: Duration = Duration::from_secs(10);
const WINDOW_SAMPLES_MIN: u32 = 8;
/// The two clocks are taken to drift apart by at most a thousandth.
const DRIFT_DIVISOR: i64 = 1000;
/// An update that is less late than this has only met jitter.
const LATE_MIN: Duration = Duration::from_millis(250);

/// The highest of the recent samples.
#[derive(Debug, Clone, Copy, Default)]
struct Best {
    older: Option<i64>,
    newer: Option<i64>,
    samples: u32,
    since: Instant,
}

impl Best {
    fn add(&mut self, now: Instant, sample: i64) {
        // A window of few samples, such as one packet after a stall, says too little to replace another.
        if self.samples >= WINDOW_SAMPLES_MIN && now.since(self.since) >= WINDOW {
            *self = Self { older: self.newer, newer: None, samples: 0, since: now };
        }
        (self.newer, self.samples) = (self.newer.max(Some(sample)), self.samples.saturating_add(1));
    }

    fn get(&self) -> Option<i64> {
        self.older.max(self.newer)
    }
}

/// Delay only ever adds, so the least delayed update and the shortest round trip are the best evidence.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct ServerClock {
    ahead_on_arrival: Best,
    negated_round_trip: Best,
    offset_micros: Option<i64>,
    /// How far ahead the least delayed update was, less what may have drifted by the instant beside it.
    surely_ahead: Option<(i64, Instant)>,
}

impl ServerClock {
    /// The next update may be from another clock.
    pub(crate) fn restart(&mut self) {
        *self = Self { surely_ahead: self.surely_ahead, ..Self::default() };
    }

    /// Returns how much longer than need be the update has taken, as after a sleep or a stall.
    pub(crate) fn hear(&mut self, now: Instant, server: Instant, frame_length: Duration) -> Duration {
        let sample = server.as_micros() - now.as_micros();
        let drifted = |(ahead, at): (i64, Instant)| ahead - (now.as_micros() - at.as_micros()) / DRIFT_DIVISOR;
        let earlier = self.surely_ahead.map_or(sample, drifted).max(sample);
        let lateness = |ahead: i64| Duration::from_micros(ahead.abs_diff(sample));
        // After a restart, the clock is taken to be the same one if a long frame explains the difference.
        let is_explained = (LATE_MIN..=frame_length.saturating_add(LATE_MIN)).contains(&lateness(earlier));
        if self.ahead_on_arrival.get().is_none() && frame_length >= LATE_MIN && is_explained {
            self.ahead_on_arrival.add(now, earlier);
        }
        self.ahead_on_arrival.add(now, sample);
        self.slew(Duration::ZERO);
        let ahead = earlier.min(self.ahead_on_arrival.get().unwrap_or(sample));
        self.surely_ahead = Some((ahead, now));
        Some(lateness(ahead)).filter(|&late| late >= LATE_MIN).unwrap_or_default()
    }

    pub(crate) fn time_round_trip(&mut self, now: Instant, round_trip: Duration) {
        let is_first = self.negated_round_trip.get().is_none();
        self.negated_round_trip.add(now, -(round_trip.min(WINDOW).as_micros() as i64));
        if is_first {
            self.offset_micros = self.target();
        }
    }

    pub(crate) fn round_trip(&self) -> Option<Duration> {
        self.negated_round_trip.get().map(|micros| Duration::from_micros(micros.unsigned_abs()))
    }

    fn target(&self) -> Option<i64> {
        Some(self.ahead_on_arrival.get()? - self.negated_round_trip.get().unwrap_or(0) / 2)
    }

    pub(crate) fn slew(&mut self, elapsed: Duration) {
        let Some(target) = self.target() else { return };
        let step = elapsed.min(WINDOW).as_micros() as i64 / SLEW_DIVISOR;
        self.offset_micros = Some(match self.offset_micros {
            Some(offset) if offset.abs_diff(target) <= SLEW_MAX_MICROS as u64 => {
                offset + (target - offset).clamp(-step, step)
            }
            _ => target,
        });
    }

    pub(crate) fn at(&self, now: Instant) -> Option<Instant> {
        self.offset_micros.map(|offset| Instant::from_micros(now.as_micros().saturating_add(offset)))
    }
}
