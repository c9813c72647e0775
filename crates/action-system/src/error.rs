use alloc::string::{String, ToString};
use core::fmt;
use core::time::Duration;

use crate::{Handle, NESTING_MAX, SIZE_MAX, TargetId};

// An invalid action can be wrapped without end, and its path must not grow with it.
const PATH_BYTES_MAX: usize = 1024;

/// Why an action is invalid, and where in its tree.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{path}: {kind}")]
pub struct BuildError {
    kind: BuildErrorKind,
    path: String,
}

impl BuildError {
    pub(crate) fn new(place: &str, kind: BuildErrorKind) -> Self {
        Self { kind, path: place.to_string() }
    }

    pub(crate) fn inside(mut self, place: impl fmt::Display) -> Self {
        if self.path.len() < PATH_BYTES_MAX {
            self.path = alloc::format!("{place}.{}", self.path);
        }
        self
    }

    /// What is wrong.
    pub fn kind(&self) -> &BuildErrorKind {
        &self.kind
    }

    /// The way from the root to the fault, such as `sequence[2].ease.move_by`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

/// What makes an action invalid.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// A duration is negative, not finite or too long.
    #[error("a duration must be from 0 s to 36 years, not {seconds} s")]
    Duration {
        /// The duration that was given, or that the parts add up to.
        seconds: f64,
    },
    /// A number is out of its range.
    #[error("{name} must be {expected}, not {value}")]
    Parameter {
        /// Which number.
        name: &'static str,
        /// Its range.
        expected: &'static str,
        /// What was given.
        value: f64,
    },
    /// The tree is deeper than [`NESTING_MAX`].
    #[error("actions are nested more than {NESTING_MAX} deep")]
    TooDeep,
    /// The tree has more than [`SIZE_MAX`] parts.
    #[error("the action has more than {SIZE_MAX} parts")]
    TooLarge,
    /// [`Action::reverse`](crate::Action::reverse) met an action that nothing undoes.
    #[error("this cannot be reversed; `yoyo` retraces any action of known duration")]
    Irreversible,
    /// [`repeat_forever`](crate::Action::repeat_forever) was given an action that takes no time.
    #[error("an action that takes no time cannot repeat for ever")]
    EndlessInstant,
    /// A curve, a yoyo or a reversed spawn was given an action that is endless or whose duration is not known yet.
    #[error("this needs an action whose duration is known in advance")]
    UnknownDuration,
    /// A custom curve without turning points was put over more than a single tween.
    #[error("a custom curve must declare its turning points to ease more than a single tween")]
    UndeclaredTurns,
}

/// A playback speed that is not a number within ±10⁶.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[error("a playback speed must be from -1000000 to 1000000, not {0}")]
pub struct PlaybackSpeedError(pub(crate) f64);

/// A bound of [`Limits`](crate::Limits) was reached. The runner stays usable, and its events are delivered as usual.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AdvanceError {
    /// An action, with those that its callbacks started, kept working without letting time pass.
    /// They were cancelled. Every other action got the whole frame.
    #[error(
        "an action on target {target} and those it started took over {steps_max} steps at {at:?}, and were cancelled"
    )]
    Runaway {
        /// The first action that was cancelled.
        handle: Handle,
        /// Its target.
        target: TargetId,
        /// The instant on the runner's clock.
        at: Duration,
        /// The bound.
        steps_max: u64,
    },
    /// The frame held too much work, and the clock stopped early. Advance by `remaining` to lose nothing.
    #[error("the frame took over {steps_max} steps and stopped {remaining:?} early")]
    Unfinished {
        /// The part of the frame that was not played.
        remaining: Duration,
        /// The bound.
        steps_max: u64,
    },
}

pub(crate) fn require(
    holds: bool,
    name: &'static str,
    expected: &'static str,
    value: f64,
) -> Result<(), BuildErrorKind> {
    if holds { Ok(()) } else { Err(BuildErrorKind::Parameter { name, expected, value }) }
}
