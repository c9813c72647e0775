//! Bugs that the simulation turns on, to show that it would find them. Outside the tests there are none.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Bug {
    /// A scene tells others of what its log does not hold yet.
    SpeaksBeforeLogging,
    /// A scene believes an offer, however old.
    ClaimsAnyOffer,
    /// An owner appends to its log, whoever has written there since.
    WritesPastFence,
}

#[cfg(test)]
thread_local!(pub(crate) static PLANTED: std::cell::Cell<Option<Bug>> = const { std::cell::Cell::new(None) });

#[cfg(test)]
pub(crate) fn is(bug: Bug) -> bool {
    PLANTED.get() == Some(bug)
}

#[cfg(not(test))]
pub(crate) fn is(_: Bug) -> bool {
    false
}
