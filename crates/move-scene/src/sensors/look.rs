//! One unit's look ahead: its stretch, the sensors and units near that, and the crossings.

use std::cmp::Reverse;
use std::mem;

use move_core::{Instant, prefetch};

use super::crossing::{Crossing, Runner};
use super::sensor::Sensor;
use super::state::{Flip, Pair, Sensors, Track};
use super::stretch::Stretch;
use crate::space::{Area, Bounds, Filter, length};
use crate::units::Units;

/// How far ahead a unit looks after a change of plan. While it meets little, each look goes twice as far as the last.
const REACH: u32 = 1000;
const COMPANY_SMALL: u32 = 2;

/// All that a watch may reach while its owner is within `body`, which includes the owner's radius.
fn range_of(sensor: &Sensor, body: Bounds) -> Bounds {
    if let Area::Circle { radius, .. } = sensor.area { body.widen(radius) } else { body }
}

impl Track {
    fn is_in(&self, sensor: u32) -> bool {
        self.within.binary_search(&sensor).is_ok()
    }

    fn body(&self) -> Option<Bounds> {
        self.stretch.as_ref().map(|stretch| stretch.bounds.widen(self.radius))
    }
}

impl Sensors {
    pub(super) fn concerns(&self, slot: usize, filter: Filter) -> bool {
        let track = &self.tracks[slot];
        let has_ties = !(track.within.is_empty() && track.watches.is_empty() && track.watchers.is_empty());
        has_ties || filter.meets(self.zoned.union()) || filter.meets(self.watched.union())
    }

    /// Brings a unit's stretch up to date, and marks it stale if that changed anything.
    pub(super) fn renew(&mut self, units: &Units, slot: usize) {
        let filter = Filter::of_unit(units.groups(slot));
        let unit = units.movers[slot].as_ref().zip(units.body(slot)).filter(|_| self.concerns(slot, filter));
        let Some((mover, body)) = unit else { return self.untrack(slot) };
        let track = &mut self.tracks[slot];
        let source = (body.id().slot, body.edition());
        let is_same_plan = mem::replace(&mut track.source, source) == source;
        let radius = length(mover.radius());
        if let Some(old) = track.stretch.as_ref().filter(|old| self.now < old.end) {
            // Many editions only turn the unit, or change its look.
            let is_same_line = || {
                let (line, end) = body.stretch(self.now);
                line.is_some() && line == old.line && end >= old.end
            };
            if track.radius == radius && track.filter == filter && !track.is_stale && (is_same_plan || is_same_line()) {
                return;
            }
        }
        let looks_further = is_same_plan && !track.is_stale && track.company <= COMPANY_SMALL;
        let was_cut_short = track.stretch.is_some_and(|old| old.bounds.size() >= track.reach / 4);
        track.reach = if looks_further && was_cut_short { track.reach.saturating_mul(2) } else { REACH };
        let stretch = Stretch::new(body, self.now, track.reach);
        track.stretch = Some(stretch);
        track.radius = radius;
        track.filter = filter;
        track.is_stale = true;

        let body = stretch.bounds.widen(radius);
        self.bodies.put(slot, body, filter);
        for &place in &self.tracks[slot].watches {
            let sensor = self.placed[place as usize].as_ref().filter(|sensor| sensor.target().is_none());
            if let Some(sensor) = sensor {
                self.ranges.put(place as usize, range_of(sensor, body), sensor.filter);
            }
        }
    }

    pub(super) fn untrack(&mut self, slot: usize) {
        self.tracks[slot].is_stale = false;
        if self.tracks[slot].stretch.take().is_some() {
            self.tracks[slot].crossings.clear();
            self.bodies.remove(slot);
            self.alarms.set(slot, Instant::MAX);
        }
    }

    /// Examines all of a unit's pairs if it is stale, and otherwise those that are due. No stretch may be out of date.
    pub(super) fn look(&mut self, units: &Units, slot: usize) {
        let mut pairs = mem::take(&mut self.pairs);
        let mut crossings = mem::take(&mut self.tracks[slot].crossings);
        if mem::take(&mut self.tracks[slot].is_stale) {
            crossings.clear();
            self.find_pairs(slot, &mut pairs);
            self.tracks[slot].company = pairs.len() as u32;
        }
        while let Some((_, pair)) = crossings.pop_if(|(at, _)| *at <= self.now) {
            pairs.push(pair);
        }
        for owner in pairs.iter().filter_map(|pair| self.placed[pair.sensor as usize].as_ref()?.owner()) {
            prefetch(&self.tracks[owner], usize::MAX);
        }
        let known = crossings.len();
        for pair in pairs.drain(..) {
            crossings.extend(self.examine(units, pair).map(|at| (at, pair)));
        }
        if crossings.len() > known {
            // This sort is quick for a list that is mostly in order.
            crossings.sort_by_key(|&(at, _)| Reverse(at));
        }
        let track = &mut self.tracks[slot];
        let end = track.stretch.as_ref().map_or(Instant::MAX, |stretch| stretch.end);
        self.alarms.set(slot, crossings.last().map_or(end, |&(at, _)| at.min(end)));
        track.crossings = crossings;
        self.pairs = pairs;
    }

    /// Every pair that has this unit on either side, and is inside or may come to be.
    fn find_pairs(&self, slot: usize, pairs: &mut Vec<Pair>) {
        let track = &self.tracks[slot];
        let Some(body) = track.body() else { return };
        let is_near = |sensor: &Sensor, owner: usize, other: usize| {
            let bodies = self.tracks[owner].body().zip(self.tracks[other].body());
            bodies.is_some_and(|(owner, other)| range_of(sensor, owner).overlaps(other))
        };

        for &place in track.within.iter().chain(&track.watches) {
            prefetch(&self.placed[place as usize], usize::MAX);
        }
        pairs.extend(track.within.iter().map(|&sensor| Pair { sensor, slot: slot as u32 }));
        let mut add_sensor = |place: usize| {
            if !track.is_in(place as u32) {
                prefetch(&self.placed[place], usize::MAX);
                pairs.push(Pair { sensor: place as u32, slot: slot as u32 });
            }
        };
        if track.filter.meets(self.zoned.union()) {
            self.zones.search(body, track.filter, &mut add_sensor);
        }
        if track.filter.meets(self.watched.union()) {
            self.ranges.search(body, track.filter, &mut add_sensor);
        }
        for &place in &track.watchers {
            let sensor = self.sensor(place);
            if sensor.owner().is_some_and(|owner| is_near(sensor, owner, slot)) {
                add_sensor(place as usize);
            }
        }

        for &place in &track.watches {
            let sensor = self.sensor(place);
            match sensor.target() {
                Some(other) if !sensor.members.is_empty() || is_near(sensor, slot, other) => {
                    pairs.push(Pair { sensor: place, slot: other as u32 });
                }
                Some(_) => {}
                None => self.find_in_range(place, body, pairs),
            }
        }
    }

    /// The pairs of a watch for groups.
    fn find_in_range(&self, place: u32, body: Bounds, pairs: &mut Vec<Pair>) {
        let sensor = self.sensor(place);
        let first = pairs.len();
        self.bodies.search(range_of(sensor, body), sensor.filter, |slot| {
            prefetch(&self.tracks[slot], usize::MAX);
            pairs.push(Pair { sensor: place, slot: slot as u32 });
        });
        // Members are near, unless the owner has just been moved away.
        let is_member = |pair: &&Pair| self.tracks[pair.slot as usize].is_in(place);
        if pairs[first..].iter().filter(is_member).count() < sensor.members.len() {
            pairs.extend(sensor.members.iter().map(|&slot| Pair { sensor: place, slot }));
        }
    }

    /// Notes a flip if the pair has crossed, and otherwise returns when to ask again. Either of the two may be gone.
    fn examine(&mut self, units: &Units, pair: Pair) -> Option<Instant> {
        let sensor = self.placed[pair.sensor as usize].as_ref()?;
        let slot = pair.slot as usize;
        let track = &self.tracks[slot];
        let is_inside = track.is_in(pair.sensor);
        let runner = |slot: usize| Some(Runner { units, slot, stretch: self.tracks[slot].stretch.as_ref()? });
        let owner_radius = sensor.owner().map_or(0, |owner| self.tracks[owner].radius);
        let mut crossing = Crossing {
            area: &sensor.area,
            heights: sensor.heights,
            radii: if sensor.edge_to_edge { track.radius + owner_radius } else { 0 },
            unit: runner(slot)?,
            owner: sensor.owner().and_then(runner),
            is_inside,
        };
        let flip = Flip { enters: !is_inside, name: sensor.name(), pair };
        if !sensor.is_for(slot, track.filter) {
            self.flips.extend(is_inside.then_some(flip));
            return None;
        }
        let next = crossing.next(self.now)?;
        if next > self.now {
            return Some(next);
        }
        self.flips.push(flip);
        crossing.is_inside = !is_inside;
        crossing.next(self.now)
    }
}
