#![doc = include_str!("../README.md")]

// The hidden modules are public only for the binary, the tests and the benchmarks.
#[doc(hidden)]
pub mod commands;
mod demo;
pub mod game;
pub mod maps;
#[doc(hidden)]
pub mod peer;
#[doc(hidden)]
pub mod play;
mod playground;
#[doc(hidden)]
pub mod rogue;
#[doc(hidden)]
pub mod script;
pub mod server;
mod signals;
#[doc(hidden)]
pub mod sim;
pub mod swarm;

pub use anyhow;

/// Makes room for this many sockets, as far as the system allows. Many allow only 1,024 files unless asked.
fn raise_file_limit(sockets: u64) {
    const OTHER_FILES: u64 = 64;
    match rlimit::increase_nofile_limit(u64::MAX) {
        Ok(limit) if limit >= sockets + OTHER_FILES => {}
        Ok(limit) => tracing::warn!("the system allows {limit} open files, too few for {sockets} connections"),
        Err(error) => tracing::warn!("cannot raise the limit on open files: {error}"),
    }
}
