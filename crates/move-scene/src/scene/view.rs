//! What clients see and are told.

use move_core::{Context, Terrain, UnitId, UpdateView};

use super::Scene;
use crate::client_id::ClientId;
use crate::clients::Client;
use crate::error::SceneError;
use crate::interest::{Share, Sight, ViewChange};

impl<T: Terrain> Scene<T> {
    /// The news since the last call, for each client that has any. Call it once a tick, after advancing, and send
    /// every update: each builds on those before.
    ///
    /// A unit is told when it comes into view, with its motion under way, and again only when its plan or look changes.
    /// This never changes how units move.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// # let (player, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// let wolf = scene.spawn(Unit::at([500, 0, 0]).with_speed(500))?;
    /// scene.travel(wolf, [2000, 0, 0])?;
    /// let (client, update) = scene.publish().map(|(client, view)| (client, view.to_update())).next().unwrap();
    /// assert!(client == player && update.entered.iter().any(|sighting| sighting.unit == wolf));
    ///
    /// // The wolf runs on as it was told, which is no news.
    /// scene.advance(Duration::from_secs(1));
    /// assert_eq!(scene.publish().count(), 0);
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    pub fn publish(&mut self) -> impl Iterator<Item = (ClientId, UpdateView<'_>)> {
        self.publish_in_shares(1, |_| {});
        self.interest.updates(self.now, &self.clients, &self.ground, None)
    }

    /// Publishes, with the work of finding who sees whom cut into `count` shares, of at most [`SHARES_MAX`](crate::SHARES_MAX).
    /// `run` may [run](Share::run) them on threads of yours. Any that it leaves are run afterwards.
    ///
    /// Then send the [updates of every share](Self::updates_of_share), before you change the scene. They are the same however
    /// the work is cut.
    ///
    /// ```
    /// use move_scene::move_core::{OpenGround, Role, Rules};
    /// use move_scene::{Scene, Unit};
    ///
    /// let mut scene = Scene::new(OpenGround, Rules::default());
    /// let (client, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]))?);
    /// scene.give_control(client, Role::Hero, hero)?;
    /// scene.publish_in_shares(2, |shares| {
    ///     // A server would use a pool.
    ///     std::thread::scope(|threads| shares.iter_mut().for_each(|share| _ = threads.spawn(|| share.run())));
    /// });
    /// assert_eq!((0..2).flat_map(|share| scene.updates_of_share(share)).count(), 1);
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    pub fn publish_in_shares(&mut self, count: usize, run: impl FnOnce(&mut [Share<'_>])) {
        if !self.clients.slots.is_empty() {
            let cx = &mut Context::new(&self.terrain, &mut self.events);
            self.interest.prepare(cx, self.now, &mut self.units, &mut self.clients);
            self.interest.share_out(self.now, (&self.units, &self.clients), count, run);
            self.interest.finish(cx, self.now, &mut self.units, &mut self.clients);
            let is_first_update = |client: &Client| client.observer.is_new && client.observer.has_news();
            self.ground.publish(self.clients.slots.iter().any(is_first_update));
        }
    }

    /// One share of the last publication's updates, counting from 0. Each thread can encode one, with an encoder of its own.
    pub fn updates_of_share(&self, share: usize) -> impl Iterator<Item = (ClientId, UpdateView<'_>)> {
        self.interest.updates(self.now, &self.clients, &self.ground, Some(share))
    }

    /// The slots of the units that a client sees, in no set order.
    pub fn visible(&self, client: ClientId) -> &[u32] {
        self.clients.get(client).map_or(&[], |found| self.interest.visible(&found.observer))
    }

    /// The clients that see a unit as of the last publication, in no set order. Send them your own news of it.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn observers(&self, unit: UnitId) -> Result<impl Iterator<Item = ClientId>, SceneError> {
        self.units.get(unit)?;
        Ok(self.interest.observers(unit.slot).map(|slot| self.clients.id(slot)))
    }

    /// The units that the last publication took out of each client's view, and then those that it brought in.
    ///
    /// A client that reconnects starts with an empty view, so every unit comes in again, and none is said to have left.
    pub fn view_changes(&self) -> impl Iterator<Item = ViewChange> {
        self.interest.view_changes(&self.clients)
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
