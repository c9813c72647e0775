//! From attributes and modifiers to a target speed.

mod breakdown;
mod effects;
mod table;
mod terms;

pub use breakdown::{Breakdown, Contribution};
pub(crate) use effects::Speeds;
pub use effects::{EFFECTS_MAX, Effect, Source};
pub use table::{SpeedError, SpeedTable};
pub use terms::{Attributes, Modifier, Pace, RATE_MAX, SPEED_MAX, Terms};
