//! What is kept between publications, and keeping it in step with the units.

use std::mem;

use move_core::{Context, Fixed, Instant, Point, UnitId};

use super::bands::Bands;
use super::board::Board;
use super::desk::Desk;
use super::index::Index;
use super::sight::Sight;
use crate::bits::Bits;
use crate::clients::Clients;
use crate::spot::{distance_squared, spot_of};
use crate::units::Units;

#[derive(Debug, Clone)]
pub(crate) struct Interest {
    pub(crate) sight: Sight,
    pub(super) index: Index,
    /// When every restless unit was last indexed.
    pub(super) indexed_at: Option<Instant>,
    pub(super) round_began: Option<Instant>,
    pub(super) published_at: Option<Instant>,
    pub(super) board: Board,
    pub(super) bands: Bands,
    /// Units that changed since the last publication, and have been indexed since.
    pub(super) news: Bits,
    /// Units in view whose visibility, tag or carrier has changed since then.
    pub(super) reconsidered: Vec<u32>,
    /// Units in view that were removed since then, and those that it told of, by slot.
    pub(super) gone: Vec<UnitId>,
    pub(super) told_gone: Vec<UnitId>,
    /// The units that this publication tells afresh, as a list and by slot, and those of them that have a new tag.
    pub(super) changed: Vec<u32>,
    pub(super) is_changed: Vec<bool>,
    pub(super) retagged: Bits,
    /// One for each share of the last publication.
    pub(super) desks: Vec<Desk>,
    /// Scratch.
    pub(super) found: Vec<u32>,
}

impl Default for Interest {
    fn default() -> Self {
        let sight = Sight::default();
        Self {
            sight,
            index: Index::for_radius(sight.radius),
            indexed_at: None,
            round_began: None,
            published_at: None,
            board: Board::default(),
            bands: Bands::default(),
            news: Bits::default(),
            reconsidered: Vec::new(),
            gone: Vec::new(),
            told_gone: Vec::new(),
            changed: Vec::new(),
            is_changed: Vec::new(),
            retagged: Bits::default(),
            desks: Vec::new(),
            found: Vec::new(),
        }
    }
}

impl Interest {
    /// Every unit is then indexed afresh, and every client's view is worked out again.
    pub(crate) fn set_sight(&mut self, sight: Sight, units: &mut Units, clients: &mut Clients) {
        self.sight = sight;
        self.index = Index::for_radius(sight.radius);
        (self.indexed_at, self.round_began) = (None, None);
        clients.slots.iter_mut().for_each(|client| client.observer.is_stale = true);
        for slot in 0..units.movers.len() {
            units.restless.set(slot, units.movers[slot].is_some());
        }
    }

    /// Brings the index up to date for the units that changed, and if asked for all that move.
    #[inline(never)]
    pub(super) fn reindex(&mut self, units: &mut Units, now: Instant, is_for_all: bool) {
        let slots = units.movers.len();
        self.index.grow(slots);
        self.news.grow(slots);
        let is_old = self.indexed_at.is_none_or(|at| now > at && is_for_all);
        let mut from = 0;
        while let Some(batch) = if is_old { units.restless.batch(&mut from) } else { units.changed.batch(&mut from) } {
            units.draw_lines(&batch);
            for slot in batch {
                self.index.put(slot, spot_of(units.position(slot, now)));
                units.restless.set(slot, !units.is_at_rest(slot));
                if units.changed.has(slot) {
                    units.changed.set(slot, false);
                    self.news.set(slot, true);
                    // A teleport takes the passengers along.
                    for passenger in units.passengers_of(slot) {
                        self.index.put(passenger, self.index.spots[slot]);
                    }
                }
            }
        }
        if is_old {
            self.indexed_at = Some(now);
        }
    }

    pub(crate) fn near(&mut self, units: &mut Units, now: Instant, centre: Point, radius: Fixed) -> &[u32] {
        self.reindex(units, now, true);
        self.found.clear();
        let spot = spot_of(centre);
        // Two more, as both ends were rounded.
        let reach = radius.saturating_to_num::<u32>().saturating_add(3);
        self.index.search(spot, reach, |entries| {
            let close = entries.iter().filter(|entry| distance_squared(spot, entry.spot) <= u64::from(reach).pow(2));
            self.found.extend(close.map(|entry| entry.slot));
        });
        self.found.retain(|&slot| centre.is_within(radius, units.position(slot as usize, now)));
        self.found.sort_unstable();
        &self.found
    }

    /// Who sees this unit is to be worked out again in the next publication.
    pub(crate) fn reconsider(&mut self, slot: u32) {
        // Before the first publication, no view is worked out yet. After it, this keeps the list bounded.
        if self.published_at.is_some() {
            if self.reconsidered.len() == self.reconsidered.capacity() {
                self.reconsidered.sort_unstable();
                self.reconsidered.dedup();
                self.reconsidered.reserve(self.reconsidered.len());
            }
            self.reconsidered.push(slot);
        }
    }

    pub(crate) fn forget_unit(&mut self, unit: UnitId, clients: &mut Clients) {
        let slot = unit.slot as usize;
        self.index.remove(slot);
        if !self.bands.holders_of(unit.slot).is_empty() {
            self.gone.push(unit);
            self.bands.remove_unit(unit.slot, |client| _ = clients.slots[client as usize].observer.visible.take());
        }
        if slot < self.board.sightings.len() {
            self.board.unpost(slot);
        }
    }

    pub(crate) fn forget_client(&mut self, client: u32, clients: &mut Clients) {
        let observer = mem::take(&mut clients.slots[client as usize].observer);
        observer.seat.into_iter().for_each(|seat| self.bands.vacate(seat));
    }

    /// Writes a unit's sighting afresh.
    pub(super) fn post(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        units.movers[slot].iter_mut().for_each(|mover| mover.advance_to(cx, now));
        units.movers[slot].iter().for_each(|mover| self.board.post(units, mover));
    }
}
