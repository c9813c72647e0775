//! One thread's work on its bands: sweeping those that are due, and dealing the news out to each client.

use move_core::Instant;

use super::band::{Band, Seats, each};
use super::scope::Scope;
use super::sweep::Sweep;
use crate::observer::{Hand, KINDS};

/// Units, each with the seats that are told of it.
#[derive(Debug, Clone, Default)]
struct Rows {
    rows: Vec<(u32, Seats)>,
    count: usize,
}

impl Rows {
    /// Empties it, and makes room for so many.
    fn reset(&mut self, room: usize) {
        self.rows.resize(self.rows.len().max(room), (0, 0));
        self.count = 0;
    }

    /// A row for no seat is left out, with no branch.
    #[inline]
    fn add(&mut self, slot: u32, seats: Seats) {
        self.rows[self.count] = (slot, seats);
        self.count += usize::from(seats != 0);
    }

    fn all(&self) -> &[(u32, Seats)] {
        &self.rows[..self.count]
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Desk {
    sweep: Sweep,
    left: Rows,
    retagged: Rows,
    entered: Rows,
    changed: Rows,
    /// Scratch: where the changed units are in a band's list.
    places: Vec<usize>,
    /// Scratch, by seat: its slots, and where each kind ends.
    piles: Vec<(Vec<u32>, [u32; KINDS])>,
    /// Every client's slots. One shared list stays in the cache, and thousands do not.
    pub(super) slots: Vec<u32>,
    /// The clients that have any.
    pub(super) hands: Vec<(u32, Hand)>,
    /// Units that a band's list has gained and lost, each with that band.
    pub(super) gained: Vec<(u32, u32)>,
    pub(super) lost: Vec<(u32, u32)>,
    /// Units that a client is told of from scratch, so that their sighting must be up to date.
    pub(super) shown: Vec<u32>,
}

impl Desk {
    /// `first` is the index of the first of these bands.
    pub(super) fn work(&mut self, number: u8, bands: &mut [Band], first: u32, scope: &Scope<'_>) {
        self.slots.clear();
        self.hands.clear();
        self.gained.clear();
        self.lost.clear();
        self.shown.clear();
        for (band, index) in bands.iter_mut().zip(first..).filter(|(band, _)| band.taken != 0) {
            if band.turn < scope.horizon {
                band.turn = Instant::MAX;
                let held = band.slots.len();
                self.sweep.run(band, scope);
                self.find_changes(band, true, scope);
                self.find_crossings(band, index, held);
            } else {
                self.find_changes(band, false, scope);
                self.left.reset(0);
                self.entered.reset(0);
            }
            self.deal(band, number);
            band.gone.clear();
            band.recovered = 0;
        }
    }

    #[inline(never)]
    fn find_changes(&mut self, band: &Band, is_swept: bool, scope: &Scope<'_>) {
        self.changed.reset(band.slots.len());
        self.retagged.reset(band.slots.len());
        let next = if is_swept { &self.sweep.next } else { &band.seen_by };
        let stays = |place: usize| band.seen_by[place] & next[place];
        // First the places alone, so that the reads of their seats overlap.
        self.places.clear();
        for (index, chunk) in band.slots.chunks(Seats::BITS as usize).enumerate() {
            let found =
                chunk.iter().rev().fold(0, |found, &slot| found * 2 + Seats::from(scope.is_changed[slot as usize]));
            self.places.extend(each(found).map(|place| index * Seats::BITS as usize + place));
        }
        for &place in &self.places {
            let slot = band.slots[place];
            self.changed.add(slot, stays(place) & !(band.recovered | deaf(band, slot, scope)));
            self.retagged.add(slot, if scope.retagged.has(slot as usize) { stays(place) } else { 0 });
        }
        if band.recovered != 0 {
            self.changed.rows.resize(self.changed.rows.len().max(2 * band.slots.len()), (0, 0));
            let first = self.changed.count;
            band.slots
                .iter()
                .enumerate()
                .for_each(|(place, &slot)| self.changed.add(slot, stays(place) & band.recovered));
            self.shown.extend(self.changed.all()[first..].iter().map(|&(slot, _)| slot));
        }
    }

    /// Also makes the sweep's outcome the band's list. The first `held` units were on that before.
    #[inline(never)]
    fn find_crossings(&mut self, band: &mut Band, index: u32, held: usize) {
        let next = &self.sweep.next[..];
        self.left.reset(next.len());
        self.entered.reset(next.len());
        let with_index = |(&slot, _): (&u32, _)| (slot, index);
        self.lost.extend(band.slots[..held].iter().zip(next).filter(|&(_, &seats)| seats == 0).map(with_index));
        self.gained.extend(band.slots.iter().zip(next).skip(held).filter(|&(_, &seats)| seats != 0).map(with_index));
        let mut count = 0;
        for (place, &new) in next.iter().enumerate() {
            let (slot, old) = (band.slots[place], band.seen_by[place]);
            self.left.add(slot, old & !new);
            self.entered.add(slot, new & !old);
            (band.slots[count], band.seen_by[count]) = (slot, new);
            count += usize::from(new != 0);
        }
        band.slots.truncate(count);
        band.seen_by.truncate(count);
        self.shown.extend(self.entered.all().iter().map(|&(slot, _)| slot));
    }

    #[inline(never)]
    fn deal(&mut self, band: &Band, desk: u8) {
        let kinds = [&band.gone[..], self.left.all(), self.retagged.all(), self.entered.all(), self.changed.all()];
        let told = kinds.iter().copied().flatten().fold(0, |told, (_, seats)| told | seats);
        self.piles.resize_with(self.piles.len().max(band.clients.len()), Default::default);
        for (kind, rows) in kinds.into_iter().enumerate() {
            for &(slot, seats) in rows {
                each(seats).for_each(|seat| self.piles[seat].0.push(slot));
            }
            self.piles[..band.clients.len()].iter_mut().for_each(|(pile, ends)| ends[kind] = pile.len() as u32);
        }
        for seat in each(told) {
            let (pile, ends) = &mut self.piles[seat];
            self.hands.push((band.clients[seat], Hand { desk, start: self.slots.len(), ends: *ends }));
            self.slots.append(pile);
        }
    }
}

/// The seats that hear nothing of a unit, since they are blind and it is not their own.
#[inline]
fn deaf(band: &Band, slot: u32, scope: &Scope<'_>) -> Seats {
    let owns = |&seat: &usize| scope.clients.slots[band.clients[seat] as usize].controls(slot);
    each(band.blind).filter(owns).fold(band.blind, |deaf, seat| deaf & !(1 << seat))
}
