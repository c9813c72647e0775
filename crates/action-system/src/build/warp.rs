//! A curve over a whole tree, as a map from the outer clock to the tree's own, cut into pieces that do not turn.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::easing::Stage;
use crate::time::{NEVER, Nanos};
use crate::{BuildErrorKind, Curve};

/// A custom curve that ends this near to 1 is meant to end at 1.
const END_TOLERANCE: f64 = 1e-6;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Knot {
    pub(crate) outer: Nanos,
    pub(crate) inner: Nanos,
    /// From this knot on, inner times up to this one are reached for the second time or more.
    pub(crate) visited: Nanos,
}

/// Where the curve leaves the tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    AtEnd,
    AtStart,
    Midway,
}

#[derive(Clone)]
pub(crate) struct Warp {
    pub(crate) stage: Stage,
    pub(crate) ending: Ending,
    /// Piece `i` runs from knot `i` to knot `i + 1`. The first and the last piece take no time: they lead in from and
    /// out to infinity, and so open and close the tree.
    pub(crate) knots: Box<[Knot]>,
    inner_length: Nanos,
}

impl Warp {
    pub(crate) fn new(stage: Stage, inner_length: Nanos) -> Result<Self, BuildErrorKind> {
        let knot = |outer, inner| Knot { outer, inner, visited: -NEVER };
        let (mut knots, ending) = if let Stage::Yoyo = stage {
            (Vec::from([knot(0, 0), knot(inner_length, inner_length), knot(2 * inner_length, 0)]), Ending::AtStart)
        } else {
            let mut turns = stage.turns().ok_or(BuildErrorKind::UndeclaredTurns)?;
            turns.extend([0.0, 1.0]);
            turns.sort_by(f64::total_cmp);
            // The value at the true turning point, so that a bounce that only touches an instant still reaches it.
            let knots = turns.iter().map(|&u| knot(part(inner_length, u), part(inner_length, stage.at(u))));
            let is_whole = (stage.at(1.0) - 1.0).abs() <= END_TOLERANCE;
            (knots.collect(), if is_whole { Ending::AtEnd } else { Ending::Midway })
        };
        let last = knots[knots.len() - 1];
        knots[0].inner = knots[0].inner.max(0);
        knots.insert(0, knot(0, -NEVER));
        knots.push(knot(last.outer, if ending == Ending::AtStart { -NEVER } else { NEVER }));
        for index in 1..knots.len() {
            let before = knots[index - 1];
            let has_fallen = knots[index].inner < before.inner;
            knots[index].visited = before.visited.max(if has_fallen { before.inner } else { -NEVER });
        }
        Ok(Self { stage, ending, knots: knots.into(), inner_length })
    }

    pub(crate) fn last_piece(&self) -> usize {
        self.knots.len() - 2
    }

    pub(crate) fn inner(&self, outer: Nanos) -> Nanos {
        match self.stage {
            Stage::Yoyo => outer.min((2 * self.inner_length).saturating_sub(outer)),
            _ => part(self.inner_length, self.stage.at(outer as f64 / self.inner_length as f64)),
        }
    }

    /// The first outer time on the way from `near` to `far` at which the inner clock has reached `inner`.
    pub(crate) fn crossing(&self, near: Knot, far: Knot, inner: Nanos) -> Nanos {
        let reached = |at: Nanos| if far.inner >= near.inner { at >= inner } else { at <= inner };
        if reached(near.inner) {
            return near.outer;
        }
        // A curve that flattens out rounds to its goal early. Only a custom one can really rest there.
        let may_rest = matches!(self.stage, Stage::Curve(Curve::Custom(_)) | Stage::Mirrored(Curve::Custom(_)));
        if inner == far.inner && !may_rest {
            return far.outer;
        }
        let (mut short, mut enough) = (near.outer, far.outer);
        while short.abs_diff(enough) > 1 {
            let middle = short.midpoint(enough);
            *(if reached(self.inner(middle)) { &mut enough } else { &mut short }) = middle;
        }
        enough
    }
}

fn part(length: Nanos, u: f64) -> Nanos {
    if u == 1.0 { length } else { libm::round(length as f64 * u) as Nanos }
}
