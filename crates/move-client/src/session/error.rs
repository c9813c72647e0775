//! What can go wrong in a session.

use move_net::{DecodeError, FrameError};

/// Why a [`Session`](crate::Session) cannot do what it was asked.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SessionError {
    /// The server's bytes are not frames. Close the connection, and join on a new one.
    #[error(transparent)]
    Frame(#[from] FrameError),
    /// A frame is not a message. Close the connection, and join on a new one.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// No server would read this join token.
    #[error("the token has {length} bytes, and at most {limit} are allowed")]
    TokenTooLong {
        /// Its bytes.
        length: usize,
        /// The most that the protocol carries.
        limit: usize,
    },
    /// The server has not welcomed this connection, or the connection has ended.
    #[error("a game message cannot be sent before the welcome")]
    NotJoined,
    /// A game message does not fit beside what already waits to be sent.
    #[error("a game message of {length} bytes does not fit: {waiting} wait to be sent, and at most {limit} may")]
    QueueFull {
        /// The message's bytes.
        length: usize,
        /// The bytes that wait.
        waiting: usize,
        /// The most that may wait.
        limit: usize,
    },
}
