//! Where the unit was, and will be.

use alloc::borrow::Cow;
use core::mem;
use core::time::Duration;

use crate::motion::{Motion, Path, Timing};
use crate::{Instant, Mover};

/// How far back a unit knows where it was, unless it changed its plan over 128 times in that span.
pub const HISTORY: Duration = Duration::from_secs(1);
pub(super) const PAST_MAX: usize = 128;

impl Mover {
    /// Files the motion away and gives a buffer for the next one's path. The motion is unusable until it is replaced.
    ///
    /// One that has long been at rest is not kept, unless the next starts elsewhere: most units then need no history.
    pub(crate) fn retire(&mut self, next_starts_elsewhere: bool) -> Path {
        let is_long_over = self.past.is_empty() && self.motion.end <= self.now - HISTORY;
        let path = mem::take(&mut self.motion.path);
        if (is_long_over && !next_starts_elsewhere) || (self.motion.start == self.now && !self.past.is_empty()) {
            return path;
        }
        let spare = self.make_room();
        self.past.push(Motion { path, ..self.motion });
        spare
    }

    /// Files a copy of the motion away, before it is changed in place.
    pub(super) fn remember(&mut self) {
        if self.motion.start < self.now {
            let mut path = self.make_room();
            path.copy_from(&self.motion.path);
            self.past.push(Motion { path, ..self.motion });
        }
    }

    /// After [`remember`](Self::remember), for a change that keeps the motion's start. A motion holds only from the
    /// latest start before it, so an empty one that starts now keeps the change out of the past.
    pub(super) fn mark_takeover(&mut self) {
        if self.motion.start < self.now {
            let path = self.make_room().restart(self.motion.position(self.now), 0);
            self.past.push(Motion::new(self.now, path, Timing::Rest, self.motion.facing));
        }
    }

    /// Recycles the oldest motion if it is no longer needed, so that a steady unit allocates nothing.
    fn make_room(&mut self) -> Path {
        let oldest_ended = self.past.get(1).unwrap_or(&self.motion).start;
        if !self.past.is_empty() && (oldest_ended <= self.now - HISTORY || self.past.len() >= PAST_MAX) {
            return self.past.remove(0).path;
        }
        self.past.reserve_exact(1);
        Path::default()
    }

    /// The motion that holds at `at`, if no command comes first.
    pub(super) fn motion_at(&self, at: Instant) -> Cow<'_, Motion> {
        if at < self.motion.start || (at < self.now && self.past.iter().any(|motion| at < motion.start)) {
            let known = self.past.iter().take_while(|motion| motion.start <= at).last();
            return Cow::Borrowed(known.or(self.past.first()).unwrap_or(&self.motion));
        }
        let mut motion = Cow::Borrowed(&self.motion);
        if at < self.timer {
            return motion;
        }
        let mut change = self.speed_held_until().unwrap_or_else(|| self.speeds.next_expiry(self.now));
        let mut pace = self.pace;
        while change <= at && change < motion.end {
            let old = self.drive(pace);
            pace = self.speeds.pace(self.gait, change, pace.speed).0;
            let drive = self.drive(pace);
            if drive != old && motion.heeds(change, drive) {
                motion.to_mut().redrive(change, drive, None);
            }
            change = self.speeds.next_expiry(change);
        }
        motion
    }
}
