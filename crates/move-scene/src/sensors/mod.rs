//! Zones and watches, which together are sensors, and the events that they raise. See `docs/ranges.md`.

mod crossing;
mod edit;
mod look;
mod sensor;
mod settle;
mod state;
#[cfg(feature = "save")]
mod stored;
mod stretch;
mod watch;
mod zone;

pub use edit::{WATCHES_MAX, WATCHES_PER_UNIT_MAX, ZONES_MAX};
pub(crate) use sensor::{Name, Sensor};
pub(crate) use settle::World;
pub(crate) use state::Sensors;
pub use watch::Watch;
pub use zone::Zone;
