//! What the fuzzer and the property tests put the libraries through.
//!
//! Each trial takes any bytes, and panics only if a library breaks a promise. With `SUREFOOT_TRACE` set, it prints
//! what it does.

/// Prints a line of the trace.
macro_rules! trace {
    ($($argument:tt)+) => {
        if $crate::IS_TRACING.get() {
            eprintln!($($argument)+);
        }
    };
}

mod actions;
mod assets;
mod client;
mod dice;
mod edits;
mod floors;
mod honest;
mod liar;
mod liveness;
mod past;
mod race;
mod saves;
mod scene;
pub mod tally;
mod views;
mod wire;
mod yard;

use std::cell::Cell;

pub use actions::actions;
pub use assets::assets;
pub use client::client;
pub use edits::edit_asset;
pub use floors::floors;
pub use honest::honest;
pub use liar::liar;
pub use liveness::{chaser_arrives, gets_home, rests_on_ground};
pub use past::past_never_changes;
pub use race::race;
pub use saves::saves;
pub use scene::{Model, scene};
pub use views::views;
pub use wire::wire;

thread_local!(static IS_TRACING: Cell<bool> = Cell::new(std::env::var_os("SUREFOOT_TRACE").is_some()));

/// From now on, trials on this thread print what they do.
pub fn start_tracing() {
    IS_TRACING.set(true);
}

/// A fuzz target.
pub type Trial = fn(&[u8]);

/// Every trial, under the name of its fuzz target.
pub const TRIALS: &[(&str, Trial)] = &[
    ("actions", actions),
    ("assets", assets),
    ("floors", floors),
    ("client", client),
    ("saves", saves),
    ("scene", scene),
    ("views", views),
    ("wire", wire),
];
