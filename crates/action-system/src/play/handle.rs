//! Naming runs.

use crate::TargetId;

/// Names one run of an action, for the runner that started it. When the run ends, the handle goes dead for good.
///
/// Handles sort in the order in which their runs were started.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(super) serial: u64,
    pub(super) slot: u32,
}

/// Which runs a command is for. A [`Handle`] converts into this.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Select {
    /// One run.
    Handle(Handle),
    /// The runs that were started on this target.
    Target(TargetId),
    /// The runs with this tag, on any target. This looks at every run.
    Tag(u64),
    /// The runs on this target that have this tag.
    TargetAndTag(TargetId, u64),
    /// Every run.
    All,
}

impl From<Handle> for Select {
    fn from(handle: Handle) -> Self {
        Self::Handle(handle)
    }
}
