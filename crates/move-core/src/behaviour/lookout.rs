//! When a behaviour that depends on another unit next looks at its plan.

use core::time::Duration;

use crate::Instant;
use crate::math::first_where;
use crate::unit::Unit;

/// News brings a look forward, but to no sooner than this after the last. It bounds the work, also where two units
/// each react to the other.
pub(super) const REACTION: Duration = Duration::from_millis(20);
/// No three looks that were foreseen fall within this time. Two may, so that one just after another is still exact.
const SPACING_MICROS: i64 = 1000;
/// How many instants of the time to the next look are tried for an earlier reason to look.
const SAMPLES: i64 = 4;

/// Time passing never brings a look forward, so a host may advance a unit straight to it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Lookout {
    pub(super) due: Instant,
    pub(super) last: Instant,
    pub(super) last_but_one: Instant,
}

impl Lookout {
    /// The first look is due at once.
    pub(super) fn new(unit: &Unit) -> Self {
        Self { due: unit.now, last: Instant::MIN, last_but_one: Instant::MIN }
    }

    pub(super) fn begin_look(&mut self, now: Instant, next_after: Duration) {
        self.last_but_one = self.last;
        self.last = now;
        self.due = now + next_after;
    }

    /// It is never at this very instant, as the host's commands of an instant come after its looks.
    pub(super) fn hurry(&mut self, now: Instant, reaction: Duration) {
        self.due = self.due.min((self.last + reaction).max(now.plus_micros(1)));
    }

    /// For a unit that may not move: it looks when that may next be over.
    pub(super) fn look_when_free(&mut self, unit: &Unit) {
        let lands = if unit.body.is_in_flight() { unit.body.motion().end } else { Instant::MAX };
        self.look_by(unit.now, lands.min(unit.holds.next_expiry()));
    }

    pub(super) fn look_by(&mut self, now: Instant, at: Instant) {
        let earliest = self.last_but_one.plus_micros(SPACING_MICROS).max(now.plus_micros(1));
        self.due = self.due.min(at.max(earliest));
    }

    /// Brings the look forward to the microsecond at which `holds` becomes true.
    pub(super) fn look_when(&mut self, now: Instant, holds: impl Fn(Instant) -> bool) {
        if let Some(micros) = first_micros(self.due.micros_since(now), 1, |micros| holds(now.plus_micros(micros))) {
            self.look_by(now, now.plus_micros(micros));
        }
    }
}

/// The first time within `span`, to the nearest `step` above, at which `holds`. It may miss one that is soon over.
pub(super) fn first_micros(span: i64, step: i64, holds: impl Fn(i64) -> bool) -> Option<i64> {
    let sample = |number: i64| span / step * number / SAMPLES;
    let found = (1..=SAMPLES).find(|&number| holds(sample(number) * step))?;
    Some(first_where(sample(found - 1), sample(found), |steps| holds(steps * step)) * step)
}
