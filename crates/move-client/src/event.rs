//! What a client tells its game.

use move_core::{Cause, MoveError, Point, Refusal, Role, UnitId};

/// Something that the game may want to show or act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The client controls a unit.
    Spawned(Role, UnitId),
    /// It no longer controls the unit in this role.
    Released(Role),
    /// One of its units is at the end of its route.
    Arrived(Role, Point),
    /// One of its units gave its route up, as there is no longer a way.
    GaveUp(Role),
    /// The server moved one of its units. What the player was doing is taken up again, where that makes sense.
    ///
    /// Each connection starts with [`Cause::Spawn`]. If the unit is then not where the player had it, a second event
    /// follows: `PullBack` if moves were lost, `Teleport` if it was taken elsewhere, and otherwise `Forced`.
    Corrected(Role, Cause),
    /// The server refused a request.
    Refused(Role, Refusal),
    /// A unit came into view.
    Entered(UnitId),
    /// A unit went out of view.
    Left(UnitId),
    /// One of its units sets off across the link with this id.
    LinkTaken(Role, u32),
    /// The server has changed the ground, as for a door, and the client's terrain now has that too.
    GroundChanged,
    /// The client's terrain is not the server's, so its units will be pulled back. Load the right map, or leave.
    WrongMap,
    /// The link has stalled, one way or the other, so other units go on only as they were last told. The player's own
    /// moves still count. Only a server with the adaptive rule makes this known.
    Stalled,
    /// The stall is over.
    Recovered,
}

/// Why a client cannot do what the player asked. Nothing has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The server would refuse it too, or there is no route.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// The unit to face is gone, or too far away.
    #[error("unit {0} is not in view")]
    NotInView(UnitId),
}
