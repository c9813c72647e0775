//! What a unit does, by example.

mod catching_up;
mod claims;
mod credit;
mod gaits;
mod grace;
mod ground;
mod habits;
mod jumps;
mod leading;
mod modes;
mod motion;
mod rig;
mod speed;
