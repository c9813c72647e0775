#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod bounds;
mod build;
mod curve;
#[cfg(feature = "serde")]
mod data;
mod easing;
mod error;
mod interop;
mod node;
mod play;
mod property;
mod targets;
mod time;
mod value;

pub use bounds::{NESTING_MAX, SIZE_MAX};
pub use build::action::Action;
pub use build::catalogue::*;
pub use build::combinators::*;
pub use build::tweens::*;
pub use curve::{Curve, CustomCurve};
#[cfg(feature = "serde")]
pub use data::ActionData;
pub use error::{AdvanceError, BuildError, BuildErrorKind, PlaybackSpeedError};
pub use node::{Color, FlipX, FlipY, Frame, Node, Opacity, Position, Rotation, Scale, Skew, Visible};
pub use play::context::Context;
pub use play::event::{Event, EventKind};
pub use play::handle::{Handle, Select};
pub use play::runner::{Limits, Runner};
pub use property::Property;
pub use targets::{TargetId, Targets};
pub use time::{Span, millis, secs};
pub use value::{Value, Vector};
