//! Who sees whom, and each client's news.

mod blindness;
mod board;
mod index;
mod lists;
mod marks;
mod publish;
mod retain;
mod sight;
mod state;
mod sweep;
mod watchers;

pub use sight::Sight;
pub(crate) use state::Interest;
