//! What a session tells its game.

use std::time::Duration;

use move_net::{Complaint, Goodbye, Welcome};

use crate::ClientEvent;

/// Something that happened to a [`Session`](crate::Session) or to its client.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum SessionEvent {
    /// The player is in a scene: after a join, or after being handed to another.
    Welcome(Welcome),
    /// The server has ended the connection.
    Goodbye(Goodbye),
    /// The server found fault with the bytes of a message. The connection stays.
    Complaint(Complaint),
    /// The game's own bytes.
    Game(Vec<u8>),
    /// A ping was answered after this long.
    RoundTrip(Duration),
    /// Something happened to a unit.
    Client(ClientEvent),
}
