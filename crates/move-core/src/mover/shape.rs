//! What a scene needs to solve ranges and zones, and to index the past. Each answer holds until the next edition.

use super::Mover;
use crate::{Instant, Line, Point};

impl Mover {
    /// The line that it is on at `at`, if any, and the end of the stretch in which each coordinate is one polynomial of
    /// time, of at most the second degree. `at` must be from its clock to before its next wake.
    #[doc(hidden)]
    pub fn stretch(&self, at: Instant) -> (Option<Line>, Instant) {
        self.unit.body.stretch(at)
    }

    /// Where the motion under way puts it, with no allowance for modifiers that expire.
    #[doc(hidden)]
    pub fn planned_position(&self, at: Instant) -> Point {
        self.unit.body.motion().position(at)
    }

    /// Visits points whose bounding box holds it over the ground from `from` to `to`, but for rounding.
    #[doc(hidden)]
    pub fn outline(&self, from: Instant, to: Instant, mut visit: impl FnMut(Point)) {
        self.unit.body.outline(from, to, &mut visit);
    }
}
