//! What a follower remembers of its last plan.

use crate::Point;

#[derive(Debug, Clone, Copy)]
pub(super) struct Course {
    pub(super) stage: Stage,
    /// The end of the path that was last planned, before the gap was taken off.
    pub(super) goal: Point,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// Nothing is planned yet. A walk under way is from before the order.
    New,
    Resting,
    /// It walks to the gap from its goal, and stops there.
    Closing,
    /// It runs at where a moving leader will be. A later look slows it.
    Intercepting,
    /// It stays at the gap from a moving leader.
    Pacing,
    BackingAway,
    /// It makes for its place round the leader, or stands there.
    Spreading,
    /// There is no route.
    Lost,
}

impl Course {
    pub(super) fn set(&mut self, stage: Stage, goal: Point) {
        *self = Self { stage, goal };
    }
}

/// There is no route to the leader.
pub(super) struct NoRoute;
