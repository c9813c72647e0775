//! Trials of a real server on loopback. Each prints its figures, and fails if they are not as they must be.

#[cfg(feature = "cluster")]
pub(crate) mod cluster;
pub(crate) mod costly;
pub(crate) mod instances;
mod line;
pub(crate) mod pause;
mod plan;
mod process;
pub(crate) mod restarts;
pub(crate) mod rogues;
mod walker;

pub(crate) use plan::Plan;
