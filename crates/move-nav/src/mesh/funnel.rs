//! The shortest line through a corridor, by the funnel of Lee and Preparata. It takes linear time.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::geometry::Parts;
use super::plane::{Xz, turn};

/// A corner that the line goes round.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    /// Fine.
    pub(super) at: Xz,
    /// The corner is on the left of the line.
    pub(super) is_left: bool,
}

struct Funnel {
    apex: Xz,
    /// The shortest lines from the apex to the right end of the last edge, and to its left end.
    sides: [VecDeque<Bend>; 2],
    bends: Vec<Bend>,
}

impl Funnel {
    fn add(&mut self, bend: Bend) {
        let [right, left] = &mut self.sides;
        let (own, other) = if bend.is_left { (left, right) } else { (right, left) };
        let outward = |a: Xz, b: Xz| if bend.is_left { turn(a, b, bend.at) } else { -turn(a, b, bend.at) };
        if own.back().map_or(self.apex, |last| last.at) == bend.at {
            return;
        }
        while let Some(last) = own.back() {
            let before = own.len().checked_sub(2).map_or(self.apex, |index| own[index].at);
            if outward(before, last.at) > 0 {
                break;
            }
            own.pop_back();
        }
        while own.is_empty()
            && let Some(&first) = other.front()
            && outward(self.apex, first.at) < 0
        {
            other.pop_front();
            self.apex = first.at;
            self.bends.push(first);
        }
        own.push_back(bend);
    }
}

/// The bends between two fine places. Each edge is its two corners in the face that the line leaves by it.
pub(super) fn bends(parts: &Parts, from: Xz, edges: impl Iterator<Item = [u32; 2]>, to: Xz) -> Vec<Bend> {
    let mut funnel = Funnel { apex: from, sides: [VecDeque::new(), VecDeque::new()], bends: Vec::new() };
    let mut has_left_start = false;
    for edge in edges {
        let [right, left] = edge.map(|corner| parts.corners[corner as usize]);
        let [right_at, left_at] = [right, left].map(|corner| corner.place().fine());
        // An edge that the start lies on bounds nothing, and would open the funnel to a half turn.
        has_left_start |= turn(right_at, left_at, from) != 0 || (right_at - from).dot(left_at - from) > 0;
        if has_left_start {
            funnel.add(Bend { at: right_at, is_left: false });
            funnel.add(Bend { at: left_at, is_left: true });
        }
    }
    funnel.add(Bend { at: to, is_left: true });
    let Funnel { mut bends, sides: [_, left], .. } = funnel;
    bends.extend(left);
    // Only the last is the goal. On a winding stair, others may lie right over it.
    bends.pop_if(|bend| bend.at == to);
    bends
}
