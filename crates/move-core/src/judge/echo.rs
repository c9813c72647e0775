//! What a client's echoes have proved, and the two reserves that bound what it can gain by lying in them.
//!
//! A claim is paid from three accounts at once, and each must cover it:
//!
//! | account | holds at most | earns for a change of speed that is not yet heard |
//! | --- | --- | --- |
//! | the credit | the lateness and the margin | always |
//! | the sighted reserve | `Rules::credit`, and more while the client is blind | only while it is blind |
//! | the stall reserve | the longest stall | never |

use core::time::Duration;

use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::time::micros;
use crate::{Adaptive, Fixed, Instant, Rules};

/// A longer gap between two messages counts as this long towards a flag, since a stall is one long gap.
const GAP_COUNTED_MAX: Duration = Duration::from_secs(2);

/// When a link clears, the client has this long to report how far it has got, before the credit for that goes.
const PEAK_SPELL: Duration = Duration::from_secs(2);
/// It takes this much longer with sight to clear a client than it takes to flag it.
const CLEARING_FACTOR: u32 = 8;

pub(super) fn span(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

pub(super) fn longest_stall(rules: &Rules, adaptive: &Adaptive) -> Duration {
    span(adaptive.stall_ms).max(rules.credit)
}

/// A congested link keeps a client a little late for long, and a cheater wants to be very late.
fn weighed(gap: Duration, lateness: Duration, adaptive: &Adaptive) -> Duration {
    let longest = adaptive.stall_ms.max(1);
    gap * lateness.as_millis().min(longest.into()) as u32 / longest
}

/// In microseconds.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Reserves {
    pub(super) sighted: i64,
    pub(super) stall: i64,
}

/// What each account may hold, in microseconds.
pub(super) struct Caps {
    pub(super) credit: i64,
    pub(super) sighted: i64,
    pub(super) stall: i64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Echo {
    /// The newest time that the client has echoed. It only moves forwards.
    pub(super) seen: Option<Instant>,
    /// A newer one that came while requests waited, and counts after them.
    pub(super) deferred: Option<Instant>,
    pub(super) reserves: Reserves,
    /// The highest speed that the host has ended unheard, in percent of the plain one, and when it last changed anything.
    pub(super) unheard: Option<(u32, Instant)>,
    /// How much faster the client may take itself to be than it is.
    pub(super) surplus_speed: u32,
    /// The distance that this has made up between the last accepted claim and `since`: in all, and while blind.
    pub(super) surplus: [Fixed; 2],
    pub(super) since: Instant,
    /// The plain speed of the gait in which the budget is being earned.
    pub(super) plain: u32,
    pub(super) heard_at: Instant,
    /// The highest lateness at which a message has come, in the spell that began at `peaks_since` and in the one before.
    pub(super) peaks: [Duration; 2],
    pub(super) peaks_since: Instant,
    /// The time for which it has sent while blind, weighed by its lateness. Time with sight takes from it.
    pub(super) suspicion: Duration,
    pub(super) is_flagged: bool,
}

impl Echo {
    pub(super) fn new(now: Instant, rules: &Rules, adaptive: &Adaptive) -> Self {
        Self {
            seen: None,
            deferred: None,
            reserves: Reserves { sighted: micros(rules.credit), stall: micros(span(adaptive.stall_ms)) },
            unheard: None,
            surplus_speed: 0,
            surplus: [Fixed::ZERO; 2],
            since: now,
            plain: 0,
            heard_at: now,
            peaks: [Duration::ZERO; 2],
            peaks_since: now,
            suspicion: Duration::ZERO,
            is_flagged: false,
        }
    }

    pub(super) fn lateness(&self, now: Instant) -> Option<Duration> {
        self.seen.map(|seen| now.since(seen))
    }

    /// The last instant at which it has its sight, unless it echoes again.
    pub(super) fn sees_until(&self, adaptive: &Adaptive) -> Instant {
        let never_echoed = if adaptive.requires_echo { Instant::MIN } else { Instant::MAX };
        self.seen.map_or(never_echoed, |seen| seen + span(adaptive.sight_ms))
    }

    /// At the plain speed.
    pub(super) fn caps(&self, now: Instant, rules: &Rules, adaptive: &Adaptive) -> Caps {
        let (fixed, stall) = (micros(rules.credit), micros(longest_stall(rules, adaptive)));
        let Some(lateness) = self.lateness(now) else { return Caps { credit: fixed, sighted: fixed, stall } };
        let lateness = micros(self.peaks.into_iter().fold(lateness, Duration::max)).min(stall);
        // It grows from nothing, so that a blink buys next to nothing.
        let for_blindness = lateness.min(2 * (lateness - micros(span(adaptive.sight_ms))).max(0));
        Caps { credit: lateness + micros(span(adaptive.margin_ms)), sighted: fixed + for_blindness, stall }
    }

    /// In all, and while blind.
    pub(super) fn surplus_at(&self, now: Instant, adaptive: &Adaptive) -> [Fixed; 2] {
        if self.surplus_speed == 0 {
            return self.surplus;
        }
        let starts = [self.since, self.since.max(self.sees_until(adaptive))];
        [0, 1].map(|part| {
            let distance = wide(self.surplus_speed.into()) * i128::from(micros(now.since(starts[part])));
            self.surplus[part].saturating_add(narrow(distance / MICROS_PER_SECOND))
        })
    }

    fn catch_up(&mut self, now: Instant, adaptive: &Adaptive) {
        self.surplus = self.surplus_at(now, adaptive);
        self.since = now;
    }

    pub(super) fn set_surplus_speed(&mut self, now: Instant, surplus_speed: u32, adaptive: &Adaptive) {
        if surplus_speed != self.surplus_speed {
            self.catch_up(now, adaptive);
            self.surplus_speed = surplus_speed;
        }
    }

    /// What was `earned` in a slower gait keeps its worth in time, if the client has yet to hear of the faster one.
    pub(super) fn set_plain(&mut self, now: Instant, plain: u32, earned: Fixed, adaptive: &Adaptive) {
        let before = core::mem::replace(&mut self.plain, plain);
        if self.unheard.is_some() && (1..plain).contains(&before) {
            let shortfall = narrow(wide(earned) * i128::from(plain - before) / i128::from(before));
            let parts = if now > self.sees_until(adaptive) { 2 } else { 1 };
            self.surplus[..parts].iter_mut().for_each(|surplus| *surplus = surplus.saturating_add(shortfall));
        }
    }

    /// The host is ending a speed, or a grant.
    pub(super) fn note_change(&mut self, now: Instant, percent: u32) {
        if self.seen.is_some() {
            self.unheard = Some((self.unheard.map_or(percent, |(earlier, _)| earlier.max(percent)), now));
        }
    }

    pub(super) fn restart(&mut self, now: Instant, Reserves { sighted, stall }: Reserves) {
        self.reserves = Reserves { sighted: sighted.max(0), stall: stall.max(0) };
        self.surplus = [Fixed::ZERO; 2];
        self.since = now;
    }

    /// Takes a message, with or without an echo. Returns whether the host is to be told that the client stays late.
    pub(super) fn hear(&mut self, now: Instant, seen: Option<Instant>, adaptive: &Adaptive) -> bool {
        self.catch_up(now, adaptive);
        // A time that has not come was never sent.
        self.seen = self.seen.max(seen.filter(|&seen| seen <= now));
        // An update of the very instant of a change may have gone out before it.
        if self.unheard.take_if(|&mut (_, changed_at)| self.seen > Some(changed_at)).is_some() {
            self.surplus_speed = 0;
        }
        if now.since(self.peaks_since) >= PEAK_SPELL {
            (self.peaks, self.peaks_since) = ([Duration::ZERO, self.peaks[0]], now);
        }
        self.peaks[0] = self.peaks[0].max(self.lateness(now).unwrap_or_default());
        let gap = now.since(core::mem::replace(&mut self.heard_at, now)).min(GAP_COUNTED_MAX);
        let limit = span(adaptive.flag_ms);
        let is_late = self.seen.is_some() && now > self.sees_until(adaptive);
        self.suspicion = match self.lateness(now).filter(|_| is_late) {
            Some(lateness) => self.suspicion.saturating_add(weighed(gap, lateness, adaptive)).min(limit),
            None => self.suspicion.saturating_sub(gap / CLEARING_FACTOR),
        };
        let was_flagged = self.is_flagged;
        self.is_flagged = (is_late && self.suspicion == limit) || (was_flagged && !self.suspicion.is_zero());
        self.is_flagged && !was_flagged
    }

    pub(super) fn instants(&mut self) -> impl Iterator<Item = &mut Instant> {
        let changed_at = self.unheard.as_mut().map(|(_, changed_at)| changed_at);
        [&mut self.since, &mut self.heard_at, &mut self.peaks_since]
            .into_iter()
            .chain(&mut self.seen)
            .chain(&mut self.deferred)
            .chain(changed_at)
    }
}
