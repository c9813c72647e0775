//! What the judge makes of a request.

use super::claim::Anchor;
use super::hindrance::Hindrance;
use super::track::Kind;
use crate::body::OpenMove;
use crate::motion::Profile;
use crate::{Fixed, Gait, Heading, JumpRequest, Link, MoveError, Point, Wading};

/// What became of a request that was not refused.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The unit does what it asks.
    Applied,
    /// It waits for a landing, or behind the limit on gait changes or on work. If it is refused then, an event says so.
    Waiting,
    /// It reported or acknowledged, and the unit's plan needed no change.
    Ignored,
    /// It was sent before the client heard of a correction.
    Dropped,
}

#[allow(clippy::large_enum_variant, reason = "a request must not allocate")]
pub(crate) enum Decision {
    /// The unit goes on as it is.
    Pass(Verdict),
    /// A held unit turns on the spot.
    Turn(Heading),
    /// The path stays as it is.
    Restyle(Style),
    /// The unit takes a new track.
    Follow(Acceptance),
    Refuse(MoveError),
}

/// All that a request sets besides the path.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Style {
    pub(crate) gait: Gait,
    pub(crate) is_ramped: bool,
    /// The way to face from now on, if not the way that the body goes.
    pub(crate) facing: Option<Heading>,
    pub(super) near_block: bool,
    pub(super) pass_through: Option<i32>,
}

/// A new track, and how the body gets onto it. Its points are in the judge's draft, until the next decision.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Acceptance {
    pub(crate) style: Style,
    pub(crate) approach: Approach,
    pub(crate) jump: Option<(JumpRequest, TakeOff)>,
    /// It is a new walk, which ends the right to resume a speed.
    pub(crate) is_new_walk: bool,
    pub(super) anchor: Anchor,
    /// Where the jump ends, if there is one.
    pub(super) landing: Point,
    /// The link that it crosses.
    pub(super) link: Option<Link>,
    pub(super) kind: Kind,
    pub(super) profile: Profile,
    /// Where on the track the body joins it.
    pub(super) join: Fixed,
    pub(super) brakes: bool,
    pub(super) hindrance: Hindrance,
    /// What hinders the body until it joins the track.
    pub(super) way_in: Hindrance,
    pub(super) wading: Option<Wading>,
}

impl Acceptance {
    /// Where the body is put first, if the claim is obeyed without being believed.
    pub(crate) fn placed_at(&self) -> Option<Point> {
        self.anchor.is_placed.then_some(self.anchor.point)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Approach {
    /// The body is where the client stopped.
    Halt,
    /// The body is near enough to where the client took off.
    Stay,
    Walk {
        open: OpenMove,
        /// A walk under way stays the same move.
        continues: bool,
        /// When it aims to join the track.
        join_micros: i64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TakeOff {
    Now,
    AtAnchor,
    /// The body walks to the landing point instead.
    Never,
}
