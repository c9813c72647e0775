#![doc = include_str!("../README.md")]

mod admission;
mod allowance;
mod connection;
mod departure;
mod doors;
mod hub;
mod lobby;
mod login;
mod metrics;
mod outbox;
mod pauses;
mod player;
mod post;
mod seat;
mod settings;
mod shared;
#[cfg(feature = "sockets")]
mod sockets;
mod stage;
mod world;

pub use anyhow;
pub use connection::Connection;
pub use departure::Departure;
pub use hub::Hub;
pub use login::Login;
pub use move_core;
pub use move_net;
pub use player::PlayerId;
pub use post::Post;
pub use settings::{Limits, Settings, Tls};
#[cfg(feature = "sockets")]
#[doc(hidden)]
pub use sockets::raise_file_limit;
#[cfg(feature = "sockets")]
pub use sockets::{Addresses, Game, Opening, Page, Server};
pub use stage::Stage;
pub use world::{Checkpoint, World};
