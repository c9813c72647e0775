//! The game's own rules for who sees whom. Each change takes effect in the next publication.

use move_core::{COORDINATE_MAX, Terrain, UnitId};

use super::{Scene, record};
use crate::client_id::ClientId;
use crate::error::SceneError;
#[cfg(feature = "save")]
use crate::stored::v2::Input;
use crate::visibility::{Eye, Tie, Viewer, Visibility};

impl<T: Terrain> Scene<T> {
    /// Says who may see a unit. From the next update on, no other client is told anything of it.
    ///
    /// ```
    /// use move_scene::move_core::{OpenGround, Role, Rules};
    /// use move_scene::{Scene, Tie, Unit, Visibility};
    ///
    /// let mut scene = Scene::new(OpenGround, Rules::default());
    /// let (friend, foe) = (scene.connect()?, scene.connect()?);
    /// for client in [friend, foe] {
    ///     let hero = scene.spawn(Unit::at([0, 0, 0]))?;
    ///     scene.give_control(client, Role::Hero, hero)?;
    /// }
    /// let rogue = scene.spawn(Unit::at([500, 0, 0]))?;
    /// scene.set_visibility(rogue, Visibility::default().hidden(true))?;
    /// scene.set_tie(friend, rogue, Some(Tie::Revealed))?;
    ///
    /// scene.publish().for_each(drop);
    /// assert_eq!(scene.observers(rogue)?.collect::<Vec<_>>(), [friend]);
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the unit is unknown, a distance is out of range, or the scene has [`GIANTS_MAX`](crate::GIANTS_MAX).
    pub fn set_visibility(&mut self, unit: UnitId, visibility: Visibility) -> Result<(), SceneError> {
        record!(self, Input::SetVisibility { unit: unit.into(), visibility });
        self.units.get(unit)?;
        let (slot, before) = (unit.slot as usize, *self.units.visibilities.of(unit.slot as usize));
        self.units.visibilities.check(slot, &visibility)?;
        if visibility != before {
            self.units.visibilities.set(slot, visibility);
            self.units.mark_changed(slot);
            self.interest.reconsider(unit.slot);
        }
        Ok(())
    }

    /// How a client looks at the scene.
    ///
    /// # Errors
    /// If the client is unknown.
    pub fn viewer(&self, client: ClientId) -> Result<Viewer, SceneError> {
        Ok(*self.clients.connected(client)?.viewer())
    }

    /// Changes how a client looks at the scene.
    ///
    /// # Errors
    /// If the client or the eye's unit is unknown, or a number is out of range.
    pub fn set_viewer(&mut self, client: ClientId, viewer: Viewer) -> Result<(), SceneError> {
        record!(self, Input::SetViewer { client: client.into(), viewer });
        self.clients.connected(client)?;
        viewer.validate()?;
        viewer.followed_unit().map(|unit| self.units.get(unit)).transpose()?;
        self.clients.set_viewer(client.slot, viewer);
        Ok(())
    }

    /// A client's tie to a unit, if it has one.
    ///
    /// # Errors
    /// If either is unknown.
    pub fn tie(&self, client: ClientId, unit: UnitId) -> Result<Option<Tie>, SceneError> {
        self.clients.connected(client)?;
        self.units.get(unit)?;
        Ok(self.clients.ties.get(client.slot, unit.slot))
    }

    /// Gives a client an exception to a unit's visibility, or with `None` takes it back.
    ///
    /// # Errors
    /// If either is unknown, or the client has [`TIES_PER_CLIENT_MAX`](crate::TIES_PER_CLIENT_MAX).
    pub fn set_tie(&mut self, client: ClientId, unit: UnitId, tie: Option<Tie>) -> Result<(), SceneError> {
        record!(self, Input::SetTie { client: client.into(), unit: unit.into(), tie });
        self.tie(client, unit)?;
        self.clients.set_tie(client.slot, unit.slot, tie)
    }

    /// Changes a unit's [tag](crate::Unit::tag). For its observers it leaves and enters in one update, so that they
    /// pick its model anew.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn set_tag(&mut self, unit: UnitId, tag: u32) -> Result<(), SceneError> {
        record!(self, Input::SetTag { unit: unit.into(), tag });
        self.units.get(unit)?;
        self.units.links[unit.slot as usize].tag = tag;
        self.units.mark_changed(unit.slot as usize);
        Ok(())
    }

    /// For a unit that is about to leave the scene.
    pub(super) fn untie_unit(&mut self, slot: u32) {
        for client in self.clients.ties.clients_of(slot).collect::<Vec<_>>() {
            let _ = self.clients.set_tie(client, slot, None);
        }
        for client in self.clients.ties.spectators_of(slot).collect::<Vec<_>>() {
            let point = self.units.position(slot as usize, self.now);
            // A jump at the top of the world can be out of range.
            let eye = Eye::At(point.round().map(|value| value.clamp(-COORDINATE_MAX, COORDINATE_MAX)).into());
            self.clients.set_viewer(client, self.clients.slots[client as usize].viewer().with_eye(eye));
        }
    }
}
