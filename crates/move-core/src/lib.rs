#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod command;
mod control;
mod error;
mod event;
mod gait;
mod ground;
mod heading;
mod hold;
mod id;
mod math;
mod message;
mod motion;
mod mover;
mod point;
mod prefetch;
mod random;
mod speed;
mod terrain;
mod time;

pub use command::{Aim, Follow, Jump, Leash, Mount, Move, Patrol, Special, Wander};
pub use control::{Classic, Grants, Rules, Verdict};
pub use error::{MoveError, RefusalCode};
pub use event::{Context, Event, EventKind, Mode, PullBack, StopReason};
pub use gait::{Attitude, Gait, GaitParts, SpeedType, State};
pub use heading::Heading;
pub use hold::{HOLDS_MAX, Hold, SpecialsDuring};
pub use id::{Role, UnitId};
pub use message::{
    Cause, Correction, Course, Easing, Flight, FlightKind, GaitPace, JumpLimits, JumpRequest, Look, Movement, Notice,
    Refusal, Request, Sighting, Status, Update, UpdateView, Walk,
};
pub use motion::{Line, Trajectory};
pub use mover::{HISTORY, Mover};
#[cfg(feature = "save")]
pub use mover::{RestoreError, SaveFormat};
pub use point::{COORDINATE_MAX, Fixed, Point};
pub use prefetch::prefetch;
pub use speed::{
    Attributes, Breakdown, Contribution, EFFECTS_MAX, Effect, Modifier, Pace, RATE_MAX, SPEED_MAX, Source, SpeedError,
    SpeedTable, Terms,
};
pub use terrain::{OpenGround, Passage, RouteError, Terrain};
pub use time::Instant;
pub use {arrayvec, fixed};
