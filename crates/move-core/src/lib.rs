#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod adaptive;
mod behaviour;
mod body;
mod checks;
mod command;
mod error;
mod event;
mod facing;
mod fight;
mod gait;
mod ground;
mod ground_change;
mod heading;
mod hold;
mod holds;
mod id;
mod judge;
mod link;
mod math;
mod message;
mod moment;
mod motion;
mod mover;
mod pacing;
mod point;
mod prefetch;
mod random;
mod route;
mod rules;
#[cfg(feature = "save")]
#[doc(hidden)]
pub mod save;
mod speed;
mod terrain;
mod time;
mod timeline;
mod unit;
mod wading;
mod waterline;

pub use adaptive::Adaptive;
pub use behaviour::PACK_MAX;
pub use body::HISTORY;
pub use command::{Aim, Follow, Jump, Leash, Mount, Move, Patrol, Special, Wander};
pub use error::{MoveError, RefusalCode};
pub use event::{Context, Event, EventKind, Mode, PullBack, StopReason};
pub use facing::{Facing, Strafe};
pub use fight::{Charge, Flee, Panic, PanicKind, RADIUS_MAX, Threat};
pub use gait::{Attitude, Gait, GaitParts, SpeedType, State};
pub use ground_change::{GroundChange, GroundNews};
pub use heading::Heading;
pub use hold::{HOLDS_MAX, Hold, SpecialsDuring};
pub use id::{Role, UnitId, WatchId, ZoneId};
pub use judge::{PAUSE_MAX, Verdict};
pub use link::{Link, LinkKind};
pub use math::Fixed;
pub use message::{
    Cause, Correction, Course, Easing, Flight, FlightKind, GaitPace, JumpLimits, JumpRequest, Look, Movement, Notice,
    Refusal, Request, Resume, Sighting, Status, Update, UpdateView, Walk,
};
#[doc(hidden)]
pub use motion::Sketch;
pub use motion::{Line, Trajectory};
pub use mover::Mover;
pub use point::{COORDINATE_MAX, Point};
pub use prefetch::prefetch;
pub use rules::{Classic, Grants, Rules};
#[cfg(feature = "save")]
#[doc(inline)]
pub use save::RestoreError;
pub use speed::{
    Attributes, Breakdown, Contribution, EFFECTS_MAX, Effect, Modifier, Pace, RATE_MAX, SPEED_MAX, Source, SpeedError,
    SpeedTable, Terms,
};
pub use terrain::{OpenGround, Passage, RouteError, Step, Terrain, Trip};
pub use time::Instant;
pub use wading::Wading;
pub use {arrayvec, fixed};
