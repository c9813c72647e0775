//! What was granted a moment ago. Requests that crossed the change are bent to the new grants, and not refused.

use core::time::Duration;

use crate::pacing::Allowance;
use crate::{Gait, Instant, JumpLimits};

/// One bit for each of [`Gait::all`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct GaitSet(pub(super) u64);

impl GaitSet {
    pub(super) fn of(includes: impl Fn(Gait) -> bool) -> Self {
        Self(Gait::all().enumerate().filter(|&(_, gait)| includes(gait)).map(|(bit, _)| 1 << bit).sum())
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn iter(self) -> impl Iterator<Item = Gait> {
        Gait::all().enumerate().filter(move |&(bit, _)| self.0 >> bit & 1 == 1).map(|(_, gait)| gait)
    }

    pub(super) fn any(self, matches: impl Fn(Gait) -> bool) -> bool {
        self.0 != 0 && self.0 & Self::of(matches).0 != 0
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Grace {
    pub(super) until: Instant,
    pub(super) gaits: GaitSet,
    pub(super) may_skip_ramp: bool,
    /// The host has changed the attitude, so the client's may not suit the ground.
    pub(super) may_miss_shore: bool,
    pub(super) jump: Option<JumpLimits>,
}

impl Grace {
    /// What is left of it at `now`.
    pub(super) fn at(self, now: Instant) -> Self {
        if now < self.until { self } else { Self::default() }
    }

    /// Adds an allowance that is ending, and starts the time afresh.
    pub(super) fn add(&mut self, now: Instant, ending: &Allowance, stall_max: Duration) {
        let earlier = self.at(now);
        *self = Self {
            // A request can be a whole stall late, and then wait as long again behind a jump.
            until: now + 2 * stall_max,
            gaits: earlier.gaits.union(GaitSet::of(|gait| ending.allows(gait))),
            may_skip_ramp: earlier.may_skip_ramp || !ending.grants.ramp_required,
            may_miss_shore: earlier.may_miss_shore,
            jump: ending.grants.jump.into_iter().chain(earlier.jump).reduce(widest),
        };
    }
}

fn widest(a: JumpLimits, b: JumpLimits) -> JumpLimits {
    JumpLimits {
        distance: a.distance.max(b.distance),
        height: a.height.max(b.height),
        duration: a.duration.max(b.duration),
    }
}
