//! What clients see and are told.

use move_core::{Context, Terrain, UpdateView};

use super::Scene;
use crate::client_id::ClientId;
use crate::clients::Client;
use crate::error::SceneError;
use crate::interest::Sight;

impl<T: Terrain> Scene<T> {
    /// The news since the last call, for each client that has any. Call it once a tick, after advancing, and send
    /// every update: each builds on those before.
    ///
    /// A unit is told when it comes into view, with its motion under way, and again only when its plan or look changes.
    /// This never changes how units move.
    pub fn publish(&mut self) -> impl Iterator<Item = (ClientId, UpdateView<'_>)> {
        if !self.clients.slots.is_empty() {
            let cx = &mut Context::new(&self.terrain, &mut self.events);
            self.interest.publish(cx, self.now, &mut self.units, &mut self.clients);
            let is_first_update = |client: &Client| client.observer.is_new && client.observer.has_news();
            self.ground.publish(self.clients.slots.iter().any(is_first_update));
        }
        self.interest.updates(self.now, &self.clients, &self.ground)
    }

    /// The slots of the units that a client sees, in no set order.
    pub fn visible(&self, client: ClientId) -> &[u32] {
        self.clients.get(client).map_or(&[], |found| &found.observer.visible)
    }

    /// What clients see.
    pub fn sight(&self) -> Sight {
        self.interest.sight
    }

    /// Changes what clients see.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sight(&mut self, sight: Sight) -> Result<(), SceneError> {
        sight.validate()?;
        self.interest.set_sight(sight, &mut self.units, &mut self.clients);
        Ok(())
    }
}
