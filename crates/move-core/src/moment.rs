//! One instant in the life of one unit.

use alloc::vec::Vec;

use crate::{Context, Event, EventKind, Instant, Terrain, UnitId};

/// What a part of a unit needs in order to act: the time, the ground, and a way to tell the host.
pub(crate) struct Moment<'a> {
    pub(crate) now: Instant,
    pub(crate) terrain: &'a dyn Terrain,
    unit: UnitId,
    events: &'a mut Vec<Event>,
}

impl<'a> Moment<'a> {
    #[inline]
    pub(crate) fn new(cx: &'a mut Context<'_>, unit: UnitId, now: Instant) -> Self {
        Self { now, terrain: cx.terrain, unit, events: cx.events }
    }

    #[inline]
    pub(crate) fn emit(&mut self, kind: EventKind) {
        self.events.push(Event { at: self.now, unit: self.unit, kind });
    }
}
