//! The shape of a body's motions, past and present.

use super::Body;
use crate::{Instant, Line, Point};

impl Body {
    pub(crate) fn stretch(&self, at: Instant) -> (Option<Line>, Instant) {
        self.motion.stretch(at, self.next_node as usize, self.node_wake)
    }

    pub(crate) fn outline(&self, from: Instant, to: Instant, visit: &mut impl FnMut(Point)) {
        for earlier in self.history.past.iter().filter(|earlier| earlier.until > from) {
            earlier.motion.outline(from, earlier.until, visit);
        }
        self.motion.outline(from, to, visit);
    }
}
