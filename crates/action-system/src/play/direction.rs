//! Which way time runs through a part.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// How the cursor came to a tween.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) direction: Direction,
    pub(super) ordinal: u64,
    /// It starts from the present value. Otherwise it is being retraced, from the value that it had then.
    pub(super) is_fresh: bool,
}
