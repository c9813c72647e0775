#![doc = include_str!("../README.md")]

mod bits;
mod client;
mod command;
mod digest;
mod error;
mod interest;
mod passengers;
#[cfg(feature = "save")]
mod record;
#[cfg(feature = "save")]
mod save;
mod scene;
mod unit;
mod units;
mod wheel;

pub use client::{CLIENTS_MAX, ClientId};
pub use command::Command;
pub use digest::Digest;
pub use error::SceneError;
pub use interest::Sight;
pub use move_core;
#[cfg(feature = "save")]
pub use record::{Keep, Replay, ReplayError, ReplayStep};
pub use scene::Scene;
pub use unit::{Unit, UnitRef};
pub use units::UNITS_MAX;
