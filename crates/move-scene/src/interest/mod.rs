//! Who sees whom, and each client's news.
//!
//! Up to 64 clients whose eyes are on one tile form a *band*. It keeps one list of the units that any of them sees, with a
//! bit for each *seat*. A *sweep* works those bits out again for the whole band at once. Each `Sight::period` is a
//! *round*: units are indexed, clients are seated, and the bands take their turns over the ticks that follow.

mod band;
mod bands;
mod blindness;
mod board;
mod cap;
mod desk;
mod eyes;
mod index;
mod news;
mod publish;
mod roster;
mod rules;
mod scope;
mod seating;
mod share;
mod sight;
mod state;
mod sweep;

pub use news::ViewChange;
pub use share::{SHARES_MAX, Share};
pub use sight::Sight;
pub(crate) use state::Interest;
