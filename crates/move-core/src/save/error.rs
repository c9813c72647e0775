//! Why saved bytes could not be opened.

/// Why saved bytes could not be opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are something else.
    #[error("this is not {expected}")]
    WrongKind {
        /// What they should have been.
        expected: &'static str,
    },
    /// A later release wrote them.
    #[error("a later release wrote this: format version {found} is not known; this one reads up to version {newest}")]
    UnknownVersion {
        /// The version that they have.
        found: u16,
        /// The newest that this release reads.
        newest: u16,
    },
    /// They were cut short or changed.
    #[error("the data is damaged: a checksum or a length does not match")]
    Damaged,
    /// The checksum matches, but the contents break a rule that every real save keeps.
    #[error("{what} is not valid")]
    Invalid {
        /// The part at fault.
        what: &'static str,
    },
    /// A later release wrote them, with a command or another kind of thing that this one lacks.
    #[error("a later release wrote this: {what} holds something that this one does not know")]
    UnknownContents {
        /// The part that holds it.
        what: &'static str,
    },
}
