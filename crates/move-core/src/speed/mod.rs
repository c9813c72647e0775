//! From attributes and modifiers to a target speed.

mod breakdown;
mod effects;
mod source;
mod sum;
mod table;
mod terms;

pub use breakdown::{Breakdown, Contribution};
pub use effects::Effect;
#[cfg(feature = "save")]
pub(crate) use effects::Own;
pub(crate) use effects::Speeds;
pub use source::{EFFECTS_MAX, Source};
pub use table::{SpeedError, SpeedTable};
pub use terms::{Attributes, Modifier, Pace, RATE_MAX, SPEED_MAX, Terms};
