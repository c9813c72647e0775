#![doc = include_str!("../README.md")]

mod alarms;
mod bits;
mod client_id;
mod clients;
mod command;
mod digest;
mod error;
mod followers;
mod ground;
mod hits;
mod interest;
mod journal;
mod observer;
#[cfg(feature = "save")]
mod recorder;
#[cfg(feature = "save")]
mod replay;
mod scene;
mod sensors;
mod space;
mod spot;
#[cfg(feature = "save")]
mod stored;
mod ties;
mod unit;
mod unit_ref;
mod units;
mod visibilities;
mod visibility;
mod wheel;

pub use client_id::ClientId;
pub use clients::CLIENTS_MAX;
pub use command::Command;
pub use digest::Digest;
pub use error::SceneError;
pub use hits::Hit;
pub use interest::{SHARES_MAX, Share, Sight, ViewChange};
pub use move_core;
#[cfg(feature = "save")]
pub use recorder::Keep;
#[cfg(feature = "save")]
pub use replay::{Replay, ReplayError, ReplayStep};
#[cfg(feature = "save")]
pub use scene::Party;
pub use scene::Scene;
pub use sensors::{WATCHES_MAX, WATCHES_PER_UNIT_MAX, Watch, ZONES_MAX, Zone};
pub use space::{CORNERS_MAX, RANGE_MAX};
pub use unit::Unit;
pub use unit_ref::UnitRef;
pub use units::UNITS_MAX;
pub use visibility::{EVERY_PHASE, Eye, GIANTS_MAX, TIES_PER_CLIENT_MAX, Tie, Viewer, Visibility};
