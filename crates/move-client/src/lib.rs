#![doc = include_str!("../README.md")]

#[cfg(feature = "actions")]
mod action;
mod client;
mod clock;
mod event;
mod others;
mod outbox;
mod own;
mod pose;
mod settings;

#[cfg(feature = "actions")]
pub use action::follow_unit;
pub use client::Client;
pub use event::{ClientError, ClientEvent};
pub use move_core;
pub use others::OTHERS_MAX;
pub use pose::Pose;
pub use settings::Settings;
