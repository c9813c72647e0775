//! The shape of a motion, for those who solve when it crosses a border.

use super::{Motion, Stride, Timing};
use crate::{Easing, Instant, Line, Point};

impl Motion {
    /// The line that it is on at `at`, if any, and the end of the stretch in which each coordinate is one polynomial of
    /// time, of at most the second degree. `next_node` is the one that comes next, and is reached at `node_at`.
    pub(crate) fn stretch(&self, at: Instant, next_node: usize, node_at: Instant) -> (Option<Line>, Instant) {
        let line = self.line(at, next_node);
        let elapsed = at.micros_since(self.start);
        let bend = match &self.timing {
            _ if at >= self.end => return (line, Instant::MAX),
            Timing::Walk(stride) if stride.is_stalled(elapsed) => {
                return (Some(Line::at_rest(self.position(at))), node_at);
            }
            // A node's instant is rounded, so for one microsecond it may still be on the leg before.
            Timing::Walk(_) if line.is_none() && self.distance(at) < self.path.nodes()[next_node - 1].distance => {
                Some(elapsed + 1)
            }
            Timing::Walk(stride) => stride.bends().into_iter().filter(|&bend| bend > elapsed).min(),
            Timing::Flight(arc) if arc.easing == Easing::InOut => {
                Some((arc.curve_micros + 1) / 2).filter(|&middle| middle > elapsed)
            }
            _ => None,
        };
        (line, bend.map_or(node_at, |bend| node_at.min(self.start.plus_micros(bend))))
    }

    /// Points whose bounding box holds it over the ground from `from` to `to`, but for rounding.
    pub(crate) fn outline(&self, from: Instant, to: Instant, visit: &mut impl FnMut(Point)) {
        if from < self.start {
            visit(self.path.start());
        }
        visit(self.position(from));
        visit(self.position(to));
        self.path.between(self.distance(from), self.distance(to)).iter().for_each(|node| visit(node.point()));
    }
}

impl Stride {
    /// When catching up ends, when the ramp ends, and when braking begins.
    fn bends(&self) -> [i64; 3] {
        [0, self.profile.ramp.micros(), self.profile.brake_micros()].map(|bend| bend.saturating_add(self.lead_micros))
    }

    fn is_stalled(&self, micros: i64) -> bool {
        let ramp = &self.profile.ramp;
        ramp.to == 0
            && micros >= self.lead_micros
            && ramp.is_over(micros - self.lead_micros)
            && !self.is_braking(micros)
    }
}
