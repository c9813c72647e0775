//! Playing actions.
//!
//! State changes only at *steps*: the instants at which a part of an action starts or ends, or a curve turns. The
//! [`cursor`] finds a run's next step, and [`advance`] takes the steps of all runs in time order. A step that starts a
//! tween anchors it in a [`channel`]. The end of a frame only evaluates channels from their anchors, mostly in packed
//! [`lanes`], and changes no anchor. That is why the slicing of time cannot matter.

mod advance;
mod agenda;
mod attach;
mod channel;
pub(crate) mod context;
mod cursor;
mod direction;
pub(crate) mod event;
pub(crate) mod handle;
mod lanes;
mod placement;
mod preload;
mod run;
pub(crate) mod runner;
mod slab;
mod store;
mod stores;
mod track;
pub(crate) mod tween;
