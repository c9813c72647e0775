#![doc = include_str!("../README.md")]

// The hidden modules are public only for the binary, the tests and the benchmarks.
#[doc(hidden)]
pub mod commands;
mod demo;
pub mod game;
mod input;
pub mod maps;
mod mesh_flags;
#[doc(hidden)]
pub mod peer;
#[doc(hidden)]
pub mod play;
mod playground;
mod recording_stream;
#[doc(hidden)]
pub mod rogue;
#[doc(hidden)]
pub mod script;
pub mod server;
mod settings_file;
mod signals;
#[doc(hidden)]
pub mod sim;
mod soak;
pub mod swarm;

pub use anyhow;
