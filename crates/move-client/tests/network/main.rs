//! A real scene and real clients, with a delay between them.

mod adaptive;
mod facing;
mod fights;
mod input;
mod lag;
mod others;
mod returning;
#[cfg(feature = "session")]
mod session;
mod sketches;
mod walls;
mod water;
mod world;
