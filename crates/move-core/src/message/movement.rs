//! A motion as it is told to clients.

use alloc::vec::Vec;
use core::time::Duration;

use crate::gait::wire_enum;
use crate::{Heading, Instant};

/// A whole motion. [`Trajectory`](crate::Trajectory) evaluates it at any instant.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Movement {
    /// When the unit was at `from`, on the server's clock. A whole number of milliseconds. For a rest it has no meaning.
    pub start: Instant,
    /// Where it was.
    pub from: [i32; 3],
    /// The way that it faces throughout. `None` means the way that it goes.
    pub facing: Option<Heading>,
    /// What it does from there.
    pub course: Course,
}

/// What a unit does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Course {
    /// It stays.
    #[default]
    Rest,
    /// It follows a path.
    Walk(Walk),
    /// It jumps or makes a special move.
    Flight(Flight),
}

/// A path and the speed along it. Speeds are in units per second, and rates in units per second squared.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Walk {
    /// The points after the start: at most [`Walk::POINTS_MAX`].
    pub path: Vec<[i32; 3]>,
    /// First the unit covers this distance at an even pace, to catch up with its client. Mostly 0.
    pub lead_distance: u32,
    /// The time that that takes, in whole milliseconds.
    pub lead_duration: Duration,
    /// The speed after that.
    pub speed: u32,
    /// The speed that it ramps to.
    pub target: u32,
    /// The rate of that ramp. 0 means at once.
    pub rate: u32,
    /// The rate at which it brakes to a stop at the last point. 0 means that it stops dead.
    pub brake_rate: u32,
}

impl Walk {
    /// The most points in one message. A longer path is told in pieces.
    pub const POINTS_MAX: usize = 32;
}

/// A straight move over a set time, with an optional arc.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Flight {
    /// What to show.
    pub kind: FlightKind,
    /// Where it ends.
    pub to: [i32; 3],
    /// The time until then, in whole milliseconds.
    pub duration: Duration,
    /// The time that a wall cut off the end of the easing curve, in whole milliseconds.
    pub cut: Duration,
    /// How far the top of the arc is above the straight line.
    pub height: i32,
    /// How the distance is spread over the time.
    pub easing: Easing,
}

wire_enum! {
    /// A jump, or which special move. Among special moves it only decides the animation, and which way the unit faces.
    FlightKind {
        /// A jump.
        #[default]
        Jump = 0, "jump";
        /// Pushed away. The unit keeps its facing.
        Knockback = 1, "knockback";
        /// A dash or a charge.
        Dash = 2, "dash";
        /// Dragged. The unit keeps its facing.
        Pull = 3, "pull";
        /// A special move with an arc.
        Leap = 4, "leap";
        /// There at once.
        Blink = 5, "blink";
    }
}

wire_enum! {
    /// How a special move's distance is spread over its time. The curves are quadratic.
    Easing {
        /// An even pace.
        #[default]
        Linear = 0, "linear";
        /// From rest.
        In = 1, "in";
        /// To rest.
        Out = 2, "out";
        /// From rest and to rest.
        InOut = 3, "in_out";
    }
}
