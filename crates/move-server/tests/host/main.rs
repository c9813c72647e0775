//! A host with its own transport and clock, against real client sessions. There is no socket, and time is made up.

mod fairness;
mod limits;
mod rig;
mod sessions;
mod town;
