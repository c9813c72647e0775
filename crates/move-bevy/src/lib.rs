#![cfg_attr(all(feature = "actions", feature = "client", feature = "server"), doc = include_str!("../README.md"))]
#![cfg_attr(not(all(feature = "actions", feature = "client", feature = "server")), doc = "Surefoot in Bevy.")]

#[cfg(feature = "actions")]
pub mod actions;
#[cfg(feature = "client")]
pub mod client;
#[cfg(any(feature = "client", feature = "server"))]
mod placement;
#[cfg(feature = "server")]
pub mod server;
#[cfg(any(feature = "client", feature = "server"))]
mod wire;

#[cfg(feature = "actions")]
pub use action_system;
#[cfg(feature = "client")]
pub use move_client;
#[cfg(any(feature = "client", feature = "server"))]
pub use {
    move_core,
    placement::{Placement, Plane},
    wire::{Wire, WireClosed},
};
#[cfg(feature = "server")]
pub use {move_scene, move_server};

/// Where the plugins' systems run, for ordering your own.
#[derive(bevy_ecs::schedule::SystemSet, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveSystems {
    /// In `PreUpdate`: bytes are read, time passes, entities and their transforms follow, and messages are written.
    Receive,
    /// In `PostUpdate`: the frame's bodies and orders take effect, and bytes are sent.
    Send,
    /// In `PostUpdate`, before transforms propagate: actions play the frame's time.
    Actions,
}
