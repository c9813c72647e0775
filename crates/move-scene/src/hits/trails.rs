//! Where each unit has been in the last second, roughly. It is brought up to date only when it is asked.

use std::time::Duration;

use move_core::{HISTORY, Instant};

use crate::alarms::Alarms;
use crate::space::{Bounds, Filter, Grid, length};
use crate::units::Units;

/// How long a moving unit's box lasts, unless its plan changes.
const AHEAD: Duration = Duration::from_secs(4);
/// The box of a unit that has come to rest is drawn again only if it is wider than this.
const SMALL: u32 = 4000;
/// Twice what the fastest unit covers in the half microsecond to which a node's instant is rounded.
const ROUNDING: u32 = 10;

#[derive(Debug, Clone, Default)]
pub(crate) struct Trails {
    /// By slot.
    boxes: Grid,
    expiries: Alarms,
    /// By slot: no earlier than its own last change.
    changed_at: Vec<Instant>,
}

impl Trails {
    pub(crate) fn new(units: &mut Units) -> Self {
        units.for_hits.open();
        (0..units.movers.len()).for_each(|slot| units.for_hits.note(slot));
        Self::default()
    }

    pub(crate) fn update(&mut self, units: &mut Units, now: Instant) {
        self.changed_at.resize(units.movers.len(), now);
        while let Some(slot) = units.for_hits.pop() {
            self.changed_at[slot] = now;
            self.draw(units, slot, now);
            units.passengers_of(slot).for_each(|passenger| self.draw(units, passenger, now));
        }
        while let Some(slot) = self.expiries.pop(now) {
            self.draw(units, slot, now);
        }
    }

    fn draw(&mut self, units: &Units, slot: usize, now: Instant) {
        let Some((mover, body)) = units.movers[slot].as_ref().zip(units.body(slot)) else {
            self.expiries.set(slot, Instant::MAX);
            return self.boxes.remove(slot);
        };
        let mut bounds = Bounds::of(units.position(slot, now));
        let mut include = |point| bounds = bounds.join(Bounds::of(point));
        body.outline(now - HISTORY, now + AHEAD, &mut include);
        let may_have_just_boarded = body.id() != mover.id() && self.changed_at[slot] >= now - HISTORY;
        if may_have_just_boarded {
            mover.outline(now - HISTORY, now, &mut include);
        }
        let is_over_by_then = !body.is_moving() || body.arrival().is_some_and(|arrival| arrival <= now + AHEAD);
        let lasts = is_over_by_then && bounds.size() <= SMALL;
        self.expiries.set(slot, if lasts { Instant::MAX } else { now + AHEAD });
        self.boxes.put(slot, bounds.widen(length(mover.radius() + ROUNDING)), Filter::of_unit(units.groups(slot)));
    }

    /// Visits every unit of `filter` whose body may have touched `bounds`.
    pub(crate) fn search(&self, bounds: Bounds, filter: Filter, visit: impl FnMut(usize)) {
        self.boxes.search(bounds, filter, visit);
    }
}
