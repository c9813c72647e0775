//! What is kept between publications, and keeping it in step with the units.

use std::mem;
use std::time::Duration;

use move_core::{Context, Fixed, Instant, Point};

use super::board::Board;
use super::index::Index;
use super::lists::Lists;
use super::marks::Marks;
use super::sight::Sight;
use super::watchers::Watchers;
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
    pub(super) board: Board,
    pub(super) watchers: Watchers,
    /// Units that changed since the last publication, and have been indexed since.
    pub(super) news: Bits,
    pub(super) lists: Lists,
    /// Scratch: the units that one client sees, the clients whose turn it is, and the slots that were found or told.
    pub(super) marks: Marks,
    pub(super) turns: Vec<u64>,
    pub(super) found: Vec<u32>,
    /// Scratch: the clients under the adaptive rule, and whether each has just got its sight back.
    pub(super) echoing: Vec<(u32, bool)>,
}

impl Default for Interest {
    fn default() -> Self {
        let sight = Sight::default();
        Self {
            sight,
            index: Index::for_radius(sight.radius),
            indexed_at: None,
            board: Board::default(),
            watchers: Watchers::default(),
            news: Bits::default(),
            lists: Lists::default(),
            marks: Marks::default(),
            turns: Vec::new(),
            found: Vec::new(),
            echoing: Vec::new(),
        }
    }
}

impl Interest {
    /// Every unit is then indexed afresh, and every client's view is worked out again.
    pub(crate) fn set_sight(&mut self, sight: Sight, units: &mut Units, clients: &mut Clients) {
        self.sight = sight;
        self.index = Index::for_radius(sight.radius);
        self.indexed_at = None;
        clients.slots.iter_mut().for_each(|client| client.observer.next_sweep = Instant::MIN);
        for slot in 0..units.movers.len() {
            units.restless.set(slot, units.movers[slot].is_some());
        }
    }

    /// Brings the index up to date for the units that changed, and for all that move if it is older than `age_max`.
    pub(super) fn reindex(&mut self, units: &mut Units, now: Instant, age_max: Duration) {
        let slots = units.movers.len();
        self.index.grow(slots);
        self.news.grow(slots);
        let is_old = self.indexed_at.is_none_or(|at| now > at && now.since(at) >= age_max);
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
        self.reindex(units, now, Duration::ZERO);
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

    pub(crate) fn forget_unit(&mut self, slot: usize, clients: &mut Clients) {
        self.index.remove(slot);
        if let Some(watchers) = self.watchers.remove(slot) {
            watchers.into_iter().for_each(|client| clients.slots[client as usize].observer.lose(slot as u32));
            self.board.unpost(slot);
        }
    }

    pub(crate) fn forget_client(&mut self, client: u32, clients: &mut Clients) {
        self.watchers.cross(client, &mem::take(&mut clients.slots[client as usize].observer).visible, false);
        self.watchers.settle();
    }

    /// Writes a unit's sighting afresh.
    pub(super) fn post(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        units.movers[slot].iter_mut().for_each(|mover| mover.advance_to(cx, now));
        units.movers[slot].iter().for_each(|mover| self.board.post(units, mover));
    }
}
