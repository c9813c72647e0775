#![doc = include_str!("../README.md")]

mod admission;
mod allowance;
mod connection;
mod courier;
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
mod visitor;
mod world;

/// What `move-cluster` builds on. It is no promise: that crate needs just its own version of this one.
#[doc(hidden)]
pub mod remote {
    pub use crate::allowance::Allowance;
    pub use crate::courier::Courier;
    pub use crate::metrics::{Failure, Metrics, Population};
    pub use crate::pauses::PAUSE_MIN;
    #[cfg(feature = "sockets")]
    pub use crate::sockets::{
        ProcessMetrics, Remote, UNHEALTHY_LATENESS, UNREADY_LATENESS, check_lateness, thread_count,
    };
    pub use crate::visitor::{Visit, Visitor};
}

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
