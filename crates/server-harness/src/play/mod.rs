//! A small game to try things on, with no I/O: players that play by themselves, and a host that makes things happen.

mod bot;
mod chance;
mod director;
mod habits;
mod land;
mod spots;

pub use bot::{Bot, BotCounts};
pub(crate) use chance::{millis_in, random};
pub use director::{Director, Effect, Tag};
pub use habits::Style;
pub(crate) use habits::{FrameRate, Habits, Input};
pub(crate) use spots::spot_near;
