//! A body's earlier motions.

use core::mem;
use core::time::Duration;

use thin_vec::ThinVec;

use crate::Instant;
use crate::motion::{Motion, Path};

/// How far back a unit knows where it was, unless it changed its plan or turned over 128 times in that span.
pub const HISTORY: Duration = Duration::from_secs(1);
pub(super) const PAST_MAX: usize = 128;

#[derive(Debug, Clone, Default)]
pub(super) struct History {
    /// Oldest first.
    pub(super) past: ThinVec<Earlier>,
}

#[derive(Debug, Clone)]
pub(super) struct Earlier {
    pub(super) motion: Motion,
    /// When it was replaced.
    pub(super) until: Instant,
}

impl History {
    /// Files `motion` away, which takes its path. Returns a buffer for the path of the next.
    ///
    /// One that has long been at rest is not kept, unless the next starts elsewhere: most units then need no history.
    pub(super) fn file(&mut self, motion: &mut Motion, now: Instant, next_starts_elsewhere: bool) -> Path {
        let is_long_over = self.past.is_empty() && motion.end <= now - HISTORY;
        let path = mem::take(&mut motion.path);
        if (is_long_over && !next_starts_elsewhere) || self.reaches(now) {
            return path;
        }
        let spare = self.make_room(now);
        self.past.push(Earlier { motion: Motion { path, ..*motion }, until: now });
        spare
    }

    /// Files a copy of `motion`, which is about to change.
    pub(super) fn file_copy(&mut self, motion: &Motion, now: Instant) {
        if !self.reaches(now) {
            let mut path = self.make_room(now);
            path.copy_from(&motion.path);
            self.past.push(Earlier { motion: Motion { path, ..*motion }, until: now });
        }
    }

    /// Whether all that came before `now` is filed already.
    fn reaches(&self, now: Instant) -> bool {
        self.past.last().is_some_and(|last| last.until >= now)
    }

    /// Recycles the oldest motion if it is no longer needed, so that a steady unit allocates nothing.
    fn make_room(&mut self, now: Instant) -> Path {
        if self.past.first().is_some_and(|oldest| oldest.until <= now - HISTORY) || self.past.len() >= PAST_MAX {
            return self.past.remove(0).motion.path;
        }
        self.past.reserve_exact(1);
        Path::default()
    }

    /// Makes the time from `since` to `now` that of another body. `own` and `other` are the motions under way.
    pub(super) fn splice(&mut self, own: &Motion, other: (&Self, &Motion), since: Instant, now: Instant) {
        self.file_copy(own, now);
        let kept = self.past.partition_point(|earlier| earlier.until < since);
        self.past.truncate(kept + 1);
        self.past.iter_mut().skip(kept).for_each(|earlier| earlier.until = since);
        let (history, current) = other;
        let spans = history.past.iter().map(|earlier| (&earlier.motion, earlier.until)).chain([(current, now)]);
        spans.for_each(|(motion, until)| self.file_copy(motion, until));
    }

    /// The motion that held at `at`, or the oldest that is known. `None` if that is the one under way.
    #[inline]
    pub(super) fn motion_at(&self, now: Instant, at: Instant) -> Option<&Motion> {
        if at >= now {
            return None;
        }
        self.past.iter().find(|earlier| at < earlier.until).map(|earlier| &earlier.motion)
    }
}
