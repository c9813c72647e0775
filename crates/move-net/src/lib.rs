#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

extern crate alloc;

mod error;
mod frame;
mod request;
mod session;
mod update;
mod wire;

/// What prost makes of the `.proto` files. `cargo xtask proto` rewrites it.
#[allow(dead_code, unreachable_pub, clippy::all)]
mod proto {
    include!("generated/surefoot.rs");
}

pub use error::{DecodeError, Fault};
pub use frame::{FrameError, Framer, write_frame};
pub use move_core;
pub use request::{RequestDecoder, WireRequest, encode_request};
pub use session::{
    ClientMessage, Complaint, Goodbye, Join, PROTOCOL_VERSION, Pong, Reason, ServerMessage, SessionKey, TEXT_BYTES_MAX,
    TOKEN_BYTES_MAX, Welcome,
};
pub use update::{TickEncoder, UpdateEncoder, decode_update, encode_update};
