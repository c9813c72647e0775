#![doc = include_str!("../README.md")]

#[cfg(feature = "actions")]
mod action;
mod client;
mod clock;
mod echo;
mod event;
mod ground;
mod others;
mod outbox;
mod own;
mod pose;
mod relations;
#[cfg(feature = "session")]
mod session;
mod settings;
mod sketch;

#[cfg(feature = "actions")]
pub use action::follow_unit;
pub use client::Client;
pub use event::{ClientError, ClientEvent};
pub use move_core;
#[cfg(feature = "session")]
pub use move_net;
pub use others::OTHERS_MAX;
pub use pose::Pose;
#[cfg(feature = "session")]
pub use session::{Session, SessionError, SessionEvent};
pub use settings::Settings;
#[doc(hidden)]
pub use sketch::SketchedPose;
