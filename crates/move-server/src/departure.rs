//! A player who has left, until the game has stored its state.

use std::fmt;
use std::sync::Arc;

use crate::shared::Shared;

/// A player with a [login](crate::Login) who has left, from [`Hub::poll_departure`](crate::Hub::poll_departure).
///
/// Its account cannot log in again until this is dropped, so drop it once its state is stored.
pub struct Departure {
    pub(crate) shared: Arc<Shared>,
    pub(crate) account: String,
    pub(crate) luggage: Option<Arc<[u8]>>,
}

impl Departure {
    /// Whose it is.
    pub fn account(&self) -> &str {
        &self.account
    }

    /// What [`World::depart`](crate::World::depart) gave, or what it carried if it was between scenes.
    pub fn luggage(&self) -> Option<&[u8]> {
        self.luggage.as_deref()
    }
}

impl Drop for Departure {
    fn drop(&mut self) {
        self.shared.lobby.lock().finish_departure(&self.account);
    }
}

impl fmt::Debug for Departure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Departure").field("account", &self.account).finish_non_exhaustive()
    }
}
