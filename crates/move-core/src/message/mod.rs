//! What clients and servers tell each other, as plain data. Positions here are whole world units.

mod movement;
mod notice;
mod request;
mod update;

pub use movement::{Course, Easing, Flight, FlightKind, Movement, Walk};
pub use notice::{Cause, Correction, GaitPace, JumpLimits, Notice, Refusal, Resume, Status};
pub use request::{JumpRequest, Request};
pub use update::{Look, Sighting, Update, UpdateView};
