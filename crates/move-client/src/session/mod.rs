//! A client's side of a connection, from bytes to bytes.

mod error;
mod event;
mod pings;
mod protocol;
mod queue;

pub use error::SessionError;
pub use event::SessionEvent;
pub use protocol::Session;
