//! Sensors and units coming and going. The caller settles afterwards.

use super::sensor::{Name, Sensor};
use super::settle::World;
use super::state::{Flip, Pair, Sensors};
use crate::error::SceneError;
use crate::space::Filter;
use crate::units::Units;

/// The most zones in one scene.
pub const ZONES_MAX: usize = 1 << 20;
/// The most watches in one scene.
pub const WATCHES_MAX: usize = 1 << 22;
/// The most watches that one unit owns.
pub const WATCHES_PER_UNIT_MAX: usize = 256;

impl Sensors {
    /// Its id must have [`next_id`](Self::next_id).
    pub(crate) fn add(&mut self, units: &mut Units, sensor: Sensor) -> Result<(), SceneError> {
        let issued = self.issued.checked_add(1).ok_or(SceneError::Full { what: "ids", limit: usize::MAX })?;
        self.insert(units, sensor)?;
        self.issued = issued;
        Ok(())
    }

    fn check_room(&self, sensor: &Sensor) -> Result<(), SceneError> {
        let check = |count, what, limit| if count < limit { Ok(()) } else { Err(SceneError::Full { what, limit }) };
        let Some(owner) = sensor.owner() else { return check(self.zone_count, "zones", ZONES_MAX) };
        check(self.places.len() - self.zone_count, "watches", WATCHES_MAX)?;
        check(self.tracks[owner].watches.len(), "watches for each unit", WATCHES_PER_UNIT_MAX)
    }

    /// Returns its place.
    pub(super) fn insert(&mut self, units: &mut Units, sensor: Sensor) -> Result<u32, SceneError> {
        self.grow(units);
        self.check_room(&sensor)?;
        units.for_sensors.open();
        let place = self.free.pop().unwrap_or_else(|| {
            self.placed.push(None);
            self.placed.len() as u32 - 1
        });
        let concerns_more = if let Some(owner) = sensor.owner() {
            self.tracks[owner].watches.push(place);
            self.mark_stale(units, owner);
            if let Some(target) = sensor.target() {
                self.tracks[target].watchers.push(place);
                units.for_sensors.note(target);
            }
            self.watched.add(sensor.filter)
        } else {
            let bounds = sensor.area.bounds();
            self.zone_count += 1;
            self.zones.put(place as usize, bounds, sensor.filter);
            self.bodies.search(bounds, sensor.filter, |slot| {
                self.tracks[slot].is_stale = true;
                units.for_sensors.note(slot);
            });
            self.zoned.add(sensor.filter)
        };
        if concerns_more {
            self.track_all(units, sensor.filter);
        }
        self.places.insert(sensor.name(), place);
        self.placed[place as usize] = Some(sensor);
        Ok(place)
    }

    pub(super) fn mark_stale(&mut self, units: &mut Units, slot: usize) {
        self.tracks[slot].is_stale = true;
        units.for_sensors.note(slot);
    }

    fn track_all(&self, units: &mut Units, filter: Filter) {
        for (slot, track) in self.tracks.iter().enumerate() {
            if track.stretch.is_none() && Filter::of_unit(units.groups(slot)).meets(filter) {
                units.for_sensors.note(slot);
            }
        }
    }

    pub(crate) fn remove(&mut self, world: &mut World<'_>, name: Name) -> Result<(), SceneError> {
        let place = self.place_of(name)?;
        self.turn_out(place);
        self.raise_flips(world, true);
        self.discard(place);
        Ok(())
    }

    /// Before a unit is taken out: it leaves all that it is in, and the watches that it owns or that are for it end.
    pub(crate) fn forget_unit(&mut self, world: &mut World<'_>, slot: usize) {
        self.grow(world.units);
        let watchers = std::mem::take(&mut self.tracks[slot].watchers);
        let ended: Vec<u32> = watchers.into_iter().chain(self.tracks[slot].watches.iter().copied()).collect();
        ended.iter().for_each(|&place| self.turn_out(place));
        for &sensor in &self.tracks[slot].within {
            let pair = Pair { sensor, slot: slot as u32 };
            self.flips.push(Flip { enters: false, name: self.sensor(sensor).name(), pair });
        }
        self.raise_flips(world, true);
        ended.into_iter().for_each(|place| self.discard(place));
        self.untrack(slot);
    }

    /// Notes that every member leaves.
    fn turn_out(&mut self, place: u32) {
        let Some(sensor) = &self.placed[place as usize] else { return };
        let leave = |&slot| Flip { enters: false, name: sensor.name(), pair: Pair { sensor: place, slot } };
        self.flips.extend(sensor.members.iter().map(leave));
    }

    /// It must have no members.
    fn discard(&mut self, place: u32) {
        let Some(sensor) = self.placed[place as usize].take() else { return };
        self.places.remove(&sensor.name());
        self.free.push(place);
        let Some(owner) = sensor.owner() else {
            self.zone_count -= 1;
            self.zones.remove(place as usize);
            return self.zoned.remove(sensor.filter);
        };
        self.tracks[owner].watches.retain(|&other| other != place);
        if let Some(target) = sensor.target() {
            self.tracks[target].watchers.retain(|&other| other != place);
        }
        self.ranges.remove(place as usize);
        self.watched.remove(sensor.filter);
    }
}
