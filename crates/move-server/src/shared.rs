//! What every connection and scene of a hub can reach.

use parking_lot::Mutex;

use crate::doors::Doors;
use crate::lobby::Lobby;
use crate::metrics::Metrics;
use crate::settings::Settings;

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) lobby: Mutex<Lobby>,
    pub(crate) doors: Doors,
    pub(crate) metrics: Metrics,
}
