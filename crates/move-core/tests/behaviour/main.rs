//! What a unit does, by example.

mod claims;
mod gaits;
mod ground;
mod habits;
mod modes;
mod motion;
mod rig;
mod speed;
