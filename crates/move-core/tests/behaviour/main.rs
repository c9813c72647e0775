//! What a unit does, by example.

mod catching_up;
mod claims;
mod gaits;
mod ground;
mod habits;
mod modes;
mod motion;
mod rig;
mod speed;
