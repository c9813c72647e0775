//! Keeping a facing from one move to the next. The rule is part of each motion, so the history has it too.

use super::Body;
use crate::{Facing, Instant};

impl Body {
    pub(crate) fn kept_facing(&self) -> Option<Facing> {
        self.motion.kept_facing
    }

    pub(crate) fn keep_facing(&mut self, now: Instant, facing: Option<Facing>) {
        if facing == self.kept_facing() {
            return;
        }
        self.history.file_copy(&self.motion, now);
        // A walk goes back to facing its way. Anything else stays as it was turned.
        self.motion.facing = self.motion.facing(now);
        self.motion.keeps_facing = !self.is_walking();
        self.motion.kept_facing = facing;
        self.mark_changed();
    }

    /// The unit that it faced is not on the map that it has come to.
    pub(crate) fn forget_faced_unit(&mut self, now: Instant) {
        if matches!(self.kept_facing(), Some(Facing::Unit(_))) {
            self.keep_facing(now, None);
        }
    }
}
