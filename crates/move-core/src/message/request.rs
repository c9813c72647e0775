//! What a client asks for.

use core::time::Duration;

use arrayvec::ArrayVec;

use crate::{GaitParts, Heading, Instant, MoveError, Point, Role, State};

/// A client's request for one of its units. It lives on the stack.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Request {
    /// Which of the client's units.
    pub role: Role,
    /// Where the client says that the unit is.
    pub position: [i32; 3],
    /// The points to walk through from there. With no path and no state, the unit keeps the rest of its path.
    pub path: ArrayVec<[i32; 3], { Request::POINTS_MAX }>,
    /// The parts of the gait to change. [`State::Stop`] stops the unit.
    pub gait: GaitParts,
    /// With no path: the unit pushes against a wall, and is shown running on the spot.
    pub near_block: bool,
    /// Ramp to the new speed instead of taking it at once (`need_acc` on the wire).
    pub accelerate: bool,
    /// The client has applied the last [`Status`](crate::Status) (`speed_change` on the wire).
    pub acknowledge: bool,
    /// Relayed to observers untouched.
    pub pass_through: Option<i32>,
    /// The starting speed of the first move after a landing.
    pub resume_speed: Option<u32>,
    /// The revision of the last [`Correction`](crate::Correction) received. Older clients send none.
    pub revision: Option<u32>,
    /// It only reports the position.
    pub progress: bool,
    /// Slow to a stop at the last point.
    pub brake: bool,
    /// Jump instead of walking.
    pub jump: Option<JumpRequest>,
    /// Face this way until the next move.
    pub facing: Option<Heading>,
    /// The time of the last update that the client had handled, if the server [asks](crate::Status::echo_every) for that.
    /// The wire carries whole milliseconds.
    #[cfg_attr(feature = "serde", serde(default))]
    pub seen: Option<Instant>,
    /// Only `seen` counts, and for all of the client's units.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_echo: bool,
}

/// A jump that a client asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JumpRequest {
    /// Where it lands.
    pub to: [i32; 3],
    /// The time in the air. The wire carries whole milliseconds.
    pub duration: Duration,
    /// How far the top of the arc is above the straight line.
    pub height: u32,
}

impl JumpRequest {
    /// A jump to a point.
    pub const fn new(to: [i32; 3], duration: Duration, height: u32) -> Self {
        Self { to, duration, height }
    }
}

impl Request {
    /// The most points in one request.
    pub const POINTS_MAX: usize = 32;

    /// A request to run along the first [`POINTS_MAX`](Self::POINTS_MAX) points of `path`, with ramps.
    pub fn run(position: [i32; 3], path: &[[i32; 3]]) -> Self {
        let path = path.iter().copied().take(Self::POINTS_MAX).collect();
        Self { position, path, gait: State::Run.into(), accelerate: true, ..Self::default() }
    }

    /// A request to stop at `position`.
    pub fn stop(position: [i32; 3]) -> Self {
        Self { position, gait: State::Stop.into(), accelerate: true, ..Self::default() }
    }

    /// A request that only says which update the client has handled.
    pub fn echo(seen: Instant) -> Self {
        Self { seen: Some(seen), is_echo: true, ..Self::default() }
    }

    /// Checks what can be checked without a unit.
    ///
    /// # Errors
    /// [`MoveError::OutOfRange`] for a coordinate past the limit. [`MoveError::ContradictoryState`] for a stop with a
    /// path or a jump, a jump with a path, a moving state with nowhere to go and no `near_block`, or a resume speed
    /// without a moving state.
    pub fn validate(&self) -> Result<(), MoveError> {
        let mut points = self.path.iter().chain([&self.position]).chain(self.jump.as_ref().map(|jump| &jump.to));
        if !points.all(|&point| Point::from(point).is_in_range()) {
            return Err(MoveError::OutOfRange { what: "a coordinate" });
        }
        let (has_path, has_jump) = (!self.path.is_empty(), self.jump.is_some());
        let is_consistent = match self.gait.state {
            Some(State::Stop) => !has_path && !has_jump && self.resume_speed.is_none(),
            Some(_) => has_path || has_jump || self.near_block,
            None => self.resume_speed.is_none(),
        };
        if is_consistent && !(has_path && has_jump) { Ok(()) } else { Err(MoveError::ContradictoryState) }
    }
}
