//! Raising the events of each instant, in step with the units.

use std::mem;

use move_core::{Context, Event, Instant, Terrain, prefetch};

use super::sensor::Sensor;
use super::state::{Flip, Pair, Sensors, Track};
use crate::units::Units;

/// A zone's modifier changes a unit's plan, so its pairs are looked at again. It moves the unit by no more than
/// rounding, so the second round finds nothing. This bound holds even if that reasoning does not.
const ROUNDS_MAX: usize = 8;

/// What the sensors act on.
pub(crate) struct World<'a> {
    pub(crate) terrain: &'a dyn Terrain,
    pub(crate) units: &'a mut Units,
    pub(crate) events: &'a mut Vec<Event>,
}

impl Sensors {
    /// Lets time pass for the units too. At each instant they go first.
    pub(crate) fn advance_to(&mut self, world: &mut World<'_>, to: Instant) {
        self.settle(world);
        loop {
            let limit = self.alarms.earliest().min(to);
            self.now = world.units.advance_until_noted(&mut Context::new(world.terrain, world.events), limit);
            let is_idle = world.units.for_sensors.is_empty() && self.alarms.earliest() > self.now;
            self.settle(world);
            if self.now == to && (is_idle || to == Instant::MAX) {
                return world.units.end_advance();
            }
        }
    }

    /// Raises the events that are due, after anything that may have changed a unit or a sensor.
    pub(crate) fn settle(&mut self, world: &mut World<'_>) {
        self.grow(world.units);
        for round in 1.. {
            let mut due = mem::take(&mut self.due);
            self.find_due(world.units, &mut due);
            due.iter().for_each(|&slot| self.renew(world.units, slot as usize));
            due.drain(..).for_each(|slot| self.look(world.units, slot as usize));
            self.due = due;
            if self.flips.is_empty() {
                return;
            }
            self.raise_flips(world, round < ROUNDS_MAX);
        }
    }

    pub(super) fn grow(&mut self, units: &Units) {
        if self.tracks.len() < units.movers.len() {
            self.tracks.resize_with(units.movers.len(), Track::default);
        }
    }

    fn find_due(&mut self, units: &mut Units, due: &mut Vec<u32>) {
        while let Some(slot) = units.for_sensors.pop() {
            prefetch(&self.tracks[slot], usize::MAX);
            due.push(slot as u32);
            due.extend(units.passengers_of(slot).map(|passenger| passenger as u32));
        }
        due.extend(std::iter::from_fn(|| self.alarms.pop(self.now)).map(|slot| slot as u32));
        due.sort_unstable();
        due.dedup();
    }

    /// In an order that does not depend on who found them.
    pub(super) fn raise_flips(&mut self, world: &mut World<'_>, changes_speeds: bool) {
        let mut flips = mem::take(&mut self.flips);
        flips.sort_unstable();
        flips.dedup();
        for &Flip { enters, pair, .. } in &flips {
            self.set_inside(pair, enters);
            world.events.push(self.sensor(pair.sensor).event(self.now, world.units.id(pair.slot as usize), enters));
        }
        for Flip { pair, .. } in flips.drain(..) {
            if changes_speeds && self.sensor(pair.sensor).modifier().is_some() {
                self.update_modifier(world, pair.slot as usize);
            }
        }
        self.flips = flips;
    }

    pub(super) fn set_inside(&mut self, pair: Pair, is_inside: bool) {
        let Some(sensor) = &mut self.placed[pair.sensor as usize] else { return };
        let within = &mut self.tracks[pair.slot as usize].within;
        match within.binary_search(&pair.sensor) {
            Err(place) if is_inside => {
                within.insert(place, pair.sensor);
                sensor.members.insert(pair.slot);
            }
            Ok(place) if !is_inside => {
                within.remove(place);
                sensor.members.remove(&pair.slot);
            }
            _ => {}
        }
    }

    fn update_modifier(&self, world: &mut World<'_>, slot: usize) {
        let sensors = self.tracks[slot].within.iter().map(|&place| self.sensor(place));
        let newest = sensors.filter(|sensor| sensor.modifier().is_some()).max_by_key(|sensor| sensor.name());
        let modifier = newest.and_then(Sensor::modifier);
        let cx = &mut Context::new(world.terrain, world.events);
        // A unit that is in a zone exists.
        let _ =
            world.units.change(cx, self.now, world.units.id(slot), |mover, cx| mover.set_zone_modifier(cx, modifier));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use move_core::{Attributes, Move, Mover, OpenGround, UnitId, ZoneId};

    use super::*;
    use crate::sensors::zone::Zone;

    #[test]
    fn a_unit_that_is_far_from_everything_is_seldom_woken() {
        let mut events = Vec::new();
        let mut units = Units::new(Instant::ZERO);
        let mut runner = Mover::new(UnitId::new(0), Instant::ZERO, [0, 0, 0], Attributes::from_speed(600)).unwrap();
        runner.walk(&mut Context::new(&OpenGround, &mut events), &Move::to([3_000_000, 0, 0])).unwrap();
        units.insert(runner, 0);
        let mut sensors = Sensors::new(Instant::ZERO);
        sensors.add(&mut units, Sensor::zone(ZoneId(0), Zone::circle([0, 0, 5000], 100)).unwrap()).unwrap();
        let world = &mut World { terrain: &OpenGround, units: &mut units, events: &mut events };
        sensors.settle(world);

        let mut wakes = 0;
        while sensors.alarms.earliest() < Instant::ZERO + Duration::from_secs(3600) {
            sensors.advance_to(world, sensors.alarms.earliest());
            wakes += 1;
        }
        assert!((1..20).contains(&wakes), "{wakes} in an hour");
    }
}
