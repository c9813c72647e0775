//! Units coming and going.

use move_core::{Context, Grants, Heading, Mover, Terrain, UnitId};

use super::{Scene, record};
use crate::error::SceneError;
#[cfg(feature = "save")]
use crate::stored::v2::Input;
use crate::unit::Unit;

impl<T: Terrain> Scene<T> {
    /// Adds a unit, at rest. Its id never names another unit, even after this one is gone.
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([100, 0, 200]).with_speed(500))?;
    /// assert_eq!(scene.unit(wolf).unwrap().position(), Point::new(100, 0, 200));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the position, the radius or the visibility is out of range, the gaits' id is unknown, or the scene is full.
    pub fn spawn(&mut self, unit: Unit) -> Result<UnitId, SceneError> {
        record!(self, Input::Spawn { unit });
        let id = self.units.next_id()?;
        self.units.visibilities.check(id.slot as usize, &unit.visibility)?;
        let mut mover = Mover::new(id, self.now, unit.position, unit.attributes)?;
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        if unit.radius > 0 {
            mover.set_radius(cx, unit.radius)?;
        }
        if let Some(gaits) = unit.gait_speeds {
            mover.set_gait_speeds(cx, &self.table, gaits)?;
        }
        if unit.grants != Grants::default() {
            mover.set_grants(cx, unit.grants);
        }
        if unit.facing != Heading::default() {
            mover.start_facing(unit.facing);
        }
        self.units.insert(mover, unit.tag);
        self.units.set_groups(id.slot as usize, unit.groups);
        self.units.visibilities.set(id.slot as usize, unit.visibility);
        self.settle();
        Ok(id)
    }

    /// Removes a unit. Its move ends, its passengers get off, and its client and observers are told.
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]))?;
    /// scene.despawn(wolf)?;
    /// scene.spawn(Unit::at([0, 0, 0]))?;
    /// assert!(scene.unit(wolf).is_none());
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn despawn(&mut self, unit: UnitId) -> Result<(), SceneError> {
        record!(self, Input::Despawn { unit: unit.into() });
        self.take_out(unit)?.remove(&mut Context::new(&self.terrain, &mut self.events));
        Ok(())
    }

    /// Like [`despawn`](Self::despawn), but hands the unit over in mid-move, for another scene to [`adopt`](Self::adopt).
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn extract(&mut self, unit: UnitId) -> Result<Mover, SceneError> {
        record!(self, Input::Extract { unit: unit.into() });
        self.take_out(unit)
    }

    fn take_out(&mut self, unit: UnitId) -> Result<Mover, SceneError> {
        self.change(unit, |_, _| ())?;
        let slot = unit.slot as usize;
        self.set_down(slot);
        self.unseat_beyond(slot, 0);
        self.clear_owner(slot);
        self.untie_unit(unit.slot);
        self.interest.forget_unit(unit, &mut self.clients);
        self.with_sensors(|sensors, world| sensors.forget_unit(world, slot));
        let mover = self.units.remove(slot);
        self.settle();
        mover.ok_or(SceneError::UnknownUnit(unit))
    }

    /// Takes in a unit from another scene or a save. It goes on from this scene's instant as it would have from its own,
    /// as far as this terrain allows. To control it here, a client needs [`give_control`](Self::give_control).
    /// It is in no group until [`set_groups`](Self::set_groups), and has no watches and the default visibility.
    ///
    /// It takes this scene's rules, unless the host gave it its own.
    ///
    /// # Errors
    /// If the scene is full.
    pub fn adopt(&mut self, mut mover: Mover, tag: u32) -> Result<UnitId, SceneError> {
        record!(self, Input::Adopt { save: mover.save().into(), tag });
        let id = self.units.next_id()?;
        mover.transfer(id, self.now);
        mover.borrow_rules(self.rules);
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        mover.advance_to(cx, self.now);
        // A copy of a unit that was in a zone still has that zone's modifier.
        mover.set_zone_modifier(cx, None);
        mover.terrain_changed(cx);
        self.units.insert(mover, tag);
        self.settle();
        Ok(id)
    }
}
