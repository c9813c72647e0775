//! All bands: which is on a tile, which hold a unit, and moving a client from one to another.

use std::mem;
use std::time::Duration;

use move_core::{Instant, prefetch};

use super::band::{Band, Seats, Tile};
use super::roster::Roster;
use crate::observer::Seat;

/// About as many changes as take the time of one read from memory.
const LEAD: usize = 12;

#[derive(Debug, Clone, Default)]
pub(super) struct Bands {
    /// One with no seat taken is free.
    pub(super) all: Vec<Band>,
    free: Vec<u32>,
    /// The others, in order.
    by_tile: Vec<(Tile, u32)>,
    /// By slot, the bands whose list has the unit.
    holders: Vec<Vec<u32>>,
    /// Scratch: what a client that is changing bands saw, and saw go.
    luggage: [Vec<u32>; 2],
    roster: Roster,
}

impl Bands {
    pub(super) fn grow(&mut self, slots: usize) {
        self.holders.resize_with(slots, Vec::new);
    }

    pub(super) fn holders_of(&self, slot: u32) -> &[u32] {
        self.holders.get(slot as usize).map_or(&[], Vec::as_slice)
    }

    /// Each pair is a slot and a band.
    pub(super) fn note_holders(&mut self, gained: &[(u32, u32)], lost: &[(u32, u32)]) {
        self.change_holders(lost, |holders, band| holders.retain(|&holder| holder != band));
        self.change_holders(gained, Vec::push);
    }

    #[inline]
    fn change_holders(&mut self, changes: &[(u32, u32)], change: impl Fn(&mut Vec<u32>, u32)) {
        for (place, &(slot, band)) in changes.iter().enumerate() {
            let ahead = |lead| changes.get(place + lead).map(|&(slot, _): &(u32, u32)| &self.holders[slot as usize]);
            ahead(2 * LEAD).into_iter().for_each(|holders| prefetch(holders, usize::MAX));
            ahead(LEAD).into_iter().for_each(|holders| prefetch(&holders[..], 64));
            change(&mut self.holders[slot as usize], band);
        }
    }

    /// Calls `lose` with each client that saw the unit.
    pub(super) fn remove_unit(&mut self, slot: u32, mut lose: impl FnMut(u32)) {
        for index in self.holders.get_mut(slot as usize).map(mem::take).unwrap_or_default() {
            let band = &mut self.all[index as usize];
            let Some(place) = band.place_of(slot) else { continue };
            band.slots.swap_remove(place);
            let seats = band.seen_by.swap_remove(place);
            band.gone.push((slot, seats));
            band.clients_in(seats).for_each(&mut lose);
        }
    }

    /// Gives a client a seat on a tile. It goes on seeing what it saw from the seat that it leaves.
    pub(super) fn seat(&mut self, client: u32, from: Option<Seat>, tile: Tile) -> Seat {
        self.luggage.iter_mut().for_each(Vec::clear);
        from.into_iter().for_each(|seat| self.vacate(seat));
        let index = self.band_with_room(tile);
        let band = &mut self.all[index as usize];
        let number = band.taken.trailing_ones() as usize;
        let bit = 1 << number;
        band.taken |= bit;
        band.clients.resize(band.clients.len().max(number + 1), 0);
        band.clients[number] = client;

        let [seen, gone] = &self.luggage;
        band.gone.extend(gone.iter().map(|&slot| (slot, bit)));
        if !seen.is_empty() {
            let first_new = band.slots.len();
            self.roster.open(band, self.holders.len());
            for &slot in seen {
                let place = self.roster.admit(band, slot);
                band.seen_by[place] |= bit;
            }
            band.slots[first_new..].iter().for_each(|&slot| self.holders[slot as usize].push(index));
        }
        Seat { band: index, number: number as u8 }
    }

    /// Frees a seat, and leaves what was seen from it in the luggage.
    pub(super) fn vacate(&mut self, Seat { band: index, number }: Seat) {
        let band = &mut self.all[index as usize];
        let others: Seats = !(1 << number);
        let [seen, gone] = &mut self.luggage;
        seen.resize(band.slots.len(), 0);
        let mut count = 0;
        for (&slot, seats) in band.slots.iter().zip(&mut band.seen_by) {
            seen[count] = slot;
            count += usize::from(*seats & !others != 0);
            *seats &= others;
        }
        seen.truncate(count);
        gone.clear();
        for (slot, seats) in &mut band.gone {
            gone.extend((*seats & !others != 0).then_some(*slot));
            *seats &= others;
        }
        [&mut band.taken, &mut band.blind, &mut band.recovered].into_iter().for_each(|seats| *seats &= others);
        if band.taken == 0 {
            band.slots.drain(..).for_each(|slot| self.holders[slot as usize].retain(|&holder| holder != index));
            band.seen_by.clear();
            band.gone.clear();
            self.by_tile.remove(self.by_tile.partition_point(|&entry| entry < (band.tile, index)));
            self.free.push(index);
        }
    }

    fn band_with_room(&mut self, tile: Tile) -> u32 {
        let first = self.by_tile.partition_point(|&(other, _)| other < tile);
        let mut here = self.by_tile[first..].iter().take_while(|&&(other, _)| other == tile);
        if let Some(&(_, index)) = here.find(|&&(_, index)| self.all[index as usize].taken != Seats::MAX) {
            return index;
        }
        let index = self.free.pop().unwrap_or_else(|| {
            self.all.push(Band::default());
            self.all.len() as u32 - 1
        });
        let band = &mut self.all[index as usize];
        (band.tile, band.turn) = (tile, Instant::MAX);
        self.by_tile.insert(self.by_tile.partition_point(|&entry| entry < (tile, index)), (tile, index));
        index
    }

    /// Spreads the turns over a round, so that ticks cost about the same. Neighbours go together, and share the cache.
    pub(super) fn begin_round(&mut self, now: Instant, period: Duration) {
        let client_count: u32 = self.all.iter().map(|band| band.taken.count_ones()).sum();
        let mut before = 0;
        for &(_, index) in &self.by_tile {
            let band = &mut self.all[index as usize];
            // One that missed its turn has waited long enough.
            band.turn = if band.turn == Instant::MAX { now + period * before / client_count } else { Instant::MIN };
            before += band.taken.count_ones();
        }
    }
}
