//! Exact fixed-point character movement.
#![cfg_attr(not(test), no_std)]
#![allow(dead_code, unused_imports)]

extern crate alloc;

mod error;
mod gait;
mod heading;
mod hold;
mod id;
mod math;
mod message;
mod point;
mod speed;
mod terrain;
mod time;

pub use error::{MoveError, RefusalCode};
pub use gait::{Attitude, Gait, GaitParts, SpeedType, State};
pub use heading::Heading;
pub use hold::{HOLDS_MAX, Hold, SpecialsDuring};
pub use id::{Role, UnitId};
pub use message::{
    Cause, Correction, Course, Easing, Flight, FlightKind, GaitPace, JumpLimits, JumpRequest, Look, Movement, Notice,
    Refusal, Request, Sighting, Status, Update, UpdateView, Walk,
};
pub use point::{COORDINATE_MAX, Fixed, Point};
pub use speed::{
    Attributes, Breakdown, Contribution, EFFECTS_MAX, Effect, Modifier, Pace, RATE_MAX, SPEED_MAX, Source, SpeedError,
    SpeedTable, Terms,
};
pub use terrain::{OpenGround, Passage, RouteError, Terrain};
pub use time::Instant;
