//! What ties a track to its run, so that neither needs to know the other.

use crate::TargetId;
use crate::easing::Stage;
use crate::time::Nanos;

#[derive(Debug, Clone, Copy)]
pub(crate) struct TrackId {
    pub(super) store: u16,
    pub(super) track: u32,
}

/// The part of a run that a track plays.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub(super) slot: u32,
    pub(super) part: u32,
}

/// The instant at which channels are evaluated.
pub(super) struct Moment<'a> {
    pub(super) now: Nanos,
    /// Changes whenever any clock moves, which a seek does without changing `now`.
    pub(super) tick: u64,
    /// Asks the run, for tweens that have no [`Pace`](super::track::Pace).
    pub(super) progress: &'a dyn Fn(Owner) -> f64,
}

/// Where a tween stands in its run.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub(super) owner: Owner,
    pub(super) target: TargetId,
    pub(super) stages: &'a [Stage],
    /// How often the tween is played in all, and in one round of the outermost repeat.
    pub(super) passes: u64,
    pub(super) passes_per_round: u64,
    pub(super) history_max: u64,
    pub(super) takes_over: bool,
}
