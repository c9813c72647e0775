//! Groups, zones and watches.

use move_core::{Terrain, UnitId, WatchId, ZoneId};

use super::{Scene, record};
use crate::error::SceneError;
use crate::sensors::{Name, Sensor, Sensors, Watch, Zone};
#[cfg(feature = "save")]
use crate::stored::v2::Input;

impl<T: Terrain> Scene<T> {
    /// Replaces a unit's [groups](crate::Unit::groups). It enters and leaves zones and ranges to match, at once.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn set_groups(&mut self, unit: UnitId, groups: u32) -> Result<(), SceneError> {
        record!(self, Input::SetGroups { unit: unit.into(), groups });
        self.units.get(unit)?;
        self.units.set_groups(unit.slot as usize, groups);
        self.settle();
        Ok(())
    }

    /// Adds a zone. Units raise [`EnteredZone`](move_core::EventKind::EnteredZone) and
    /// [`LeftZone`](move_core::EventKind::LeftZone) for it, and those that are there already enter at once.
    ///
    /// # Errors
    /// If its shape is bad or out of range, it is for no group, or the scene has [`ZONES_MAX`](crate::ZONES_MAX).
    pub fn add_zone(&mut self, zone: Zone) -> Result<ZoneId, SceneError> {
        record!(self, Input::AddZone { zone: Box::new(zone.clone()) });
        let id = ZoneId(self.next_sensor_id());
        self.add_sensor(Sensor::zone(id, zone)?)?;
        Ok(id)
    }

    /// Removes a zone. The units that are in it leave.
    ///
    /// # Errors
    /// If the zone is unknown.
    pub fn remove_zone(&mut self, zone: ZoneId) -> Result<(), SceneError> {
        record!(self, Input::RemoveZone { zone: zone.0 });
        self.remove_sensor(Name::Zone(zone))
    }

    /// The units that have entered a zone and not left it, by slot.
    ///
    /// # Errors
    /// If the zone is unknown.
    pub fn units_in_zone(&self, zone: ZoneId) -> Result<impl Iterator<Item = UnitId>, SceneError> {
        self.members(Name::Zone(zone))
    }

    /// Gives a unit a watch. The unit raises [`EnteredRange`](move_core::EventKind::EnteredRange) and
    /// [`LeftRange`](move_core::EventKind::LeftRange) for it, and units that are in range already enter at once. The
    /// watch ends when its owner leaves the scene.
    ///
    /// # Errors
    /// If either unit is unknown or they are the same, the distance is too large, it is for no group, the unit has
    /// [`WATCHES_PER_UNIT_MAX`](crate::WATCHES_PER_UNIT_MAX), or the scene has [`WATCHES_MAX`](crate::WATCHES_MAX).
    pub fn add_watch(&mut self, owner: UnitId, watch: Watch) -> Result<WatchId, SceneError> {
        record!(self, Input::AddWatch { owner: owner.into(), watch });
        let id = WatchId(self.next_sensor_id());
        self.add_sensor(Sensor::watch(id, &self.units, owner, watch)?)?;
        Ok(id)
    }

    /// Removes a watch. The units that are in its range leave.
    ///
    /// # Errors
    /// If the watch is unknown, which it also is once its owner or the one unit that it was for is gone.
    pub fn remove_watch(&mut self, watch: WatchId) -> Result<(), SceneError> {
        record!(self, Input::RemoveWatch { watch: watch.0 });
        self.remove_sensor(Name::Watch(watch))
    }

    /// The units that have entered a watch's range and not left it, by slot.
    ///
    /// # Errors
    /// If the watch is unknown.
    pub fn units_in_range(&self, watch: WatchId) -> Result<impl Iterator<Item = UnitId>, SceneError> {
        self.members(Name::Watch(watch))
    }

    fn next_sensor_id(&self) -> u64 {
        self.sensors.as_deref().map_or(0, Sensors::next_id)
    }

    fn add_sensor(&mut self, sensor: Sensor) -> Result<(), SceneError> {
        self.sensors.get_or_insert_with(|| Box::new(Sensors::new(self.now))).add(&mut self.units, sensor)?;
        self.settle();
        Ok(())
    }

    fn remove_sensor(&mut self, name: Name) -> Result<(), SceneError> {
        self.with_sensors(|sensors, world| sensors.remove(world, name)).ok_or(name.unknown())??;
        self.settle();
        Ok(())
    }

    fn members(&self, name: Name) -> Result<impl Iterator<Item = UnitId>, SceneError> {
        let slots = self.sensors.as_ref().and_then(|sensors| sensors.members(name)).ok_or(name.unknown())?;
        Ok(slots.map(|slot| self.units.id(slot)))
    }
}
