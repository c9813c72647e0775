//! The sensors as they are saved.

use move_core::{Instant, RestoreError, WatchId, ZoneId};

use super::sensor::{Order, Sensor};
use super::state::{Pair, Sensors};
use crate::error::SceneError;
use crate::stored::v2;
use crate::units::Units;

impl Sensors {
    pub(crate) fn store(&self) -> v2::Sensors {
        let mut stored = v2::Sensors { issued: self.issued, ..v2::Sensors::default() };
        for sensor in self.places.values().map(|&place| self.sensor(place)) {
            let members = sensor.members.iter().copied().collect();
            match sensor.order.clone() {
                Order::Zone(ZoneId(id), zone) => stored.zones.push(v2::PlacedZone { id, zone: *zone, members }),
                Order::Watch(WatchId(id), owner, watch) => {
                    stored.watches.push(v2::PlacedWatch { id, owner: owner.into(), watch, members });
                }
            }
        }
        stored
    }

    /// The units must be there already, and the caller settles afterwards.
    pub(crate) fn load(stored: v2::Sensors, units: &mut Units, now: Instant) -> Result<Self, RestoreError> {
        let mut sensors = Self { issued: stored.issued, ..Self::new(now) };
        for v2::PlacedZone { id, zone, members } in stored.zones {
            let sensor = Sensor::zone(ZoneId(id), zone);
            sensors.load_one(units, id, sensor, &members).ok_or(RestoreError::Invalid { what: "a zone" })?;
        }
        for v2::PlacedWatch { id, owner, watch, members } in stored.watches {
            let sensor = Sensor::watch(WatchId(id), units, owner.into(), watch);
            sensors.load_one(units, id, sensor, &members).ok_or(RestoreError::Invalid { what: "a watch" })?;
        }
        Ok(sensors)
    }

    fn load_one(
        &mut self,
        units: &mut Units,
        id: u64,
        sensor: Result<Sensor, SceneError>,
        members: &[u32],
    ) -> Option<()> {
        let sensor = sensor.ok().filter(|sensor| id < self.issued && !self.places.contains_key(&sensor.name()))?;
        let place = self.insert(units, sensor).ok()?;
        for &slot in members {
            units.movers.get(slot as usize)?.as_ref()?;
            self.set_inside(Pair { sensor: place, slot }, true);
            self.mark_stale(units, slot as usize);
        }
        Some(())
    }
}
