use core::time::Duration;

use crate::{Handle, TargetId};

/// Something that happened to a run, with its exact instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// When, on the runner's clock.
    pub at: Duration,
    /// To which run.
    pub handle: Handle,
    /// The target that the run was started on.
    pub target: TargetId,
    /// The run's tag.
    pub tag: Option<u64>,
}

/// What happened to a run. One that is not [kept](crate::Action::keep) ends with exactly one of `Completed`, `Rewound`
/// and `Cancelled`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It reached its end.
    Completed,
    /// It played backwards to its start.
    Rewound,
    /// It was stopped, lost its target or ran away.
    Cancelled,
    /// A repeat that is not inside another began a new round.
    Looped {
        /// How many rounds are over.
        rounds: u64,
    },
    /// It reached a [`signal`](crate::signal).
    Signal(u64),
    /// It removed this target.
    Removed(TargetId),
}
