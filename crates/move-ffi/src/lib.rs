#![doc = include_str!("../README.md")]

mod boundary;
mod c;
mod calls;
mod convert;
mod failure;
mod handles;
#[cfg(feature = "java")]
mod java;
mod layouts;

/// The messages of the `.proto` files. `cargo xtask proto` rewrites this and the dispatch.
#[allow(dead_code, unreachable_pub, clippy::all)]
mod api {
    include!("generated/api.rs");
}
mod dispatch {
    include!("generated/dispatch.rs");
}

pub use c::{
    SUREFOOT_ARGUMENT_BYTES_MAX, surefoot_call, surefoot_close, surefoot_drop_answer, surefoot_last_error,
    surefoot_last_refusal, surefoot_open_handles, surefoot_take_answer, surefoot_version,
};
pub use failure::SurefootStatus;
pub use handles::SUREFOOT_HANDLES_MAX;
pub use layouts::{
    SUREFOOT_NONE, SUREFOOT_POSE_CARRIED, SUREFOOT_POSE_HELD, SUREFOOT_POSE_MOUNTED, SUREFOOT_POSE_NEAR_BLOCK,
    SurefootEvent, SurefootPose, SurefootPosition, SurefootUpdate,
};
