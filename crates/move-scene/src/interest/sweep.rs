//! Working out again what clients see.

use std::num::NonZero;

use move_core::{Context, Instant, prefetch};

use super::index::Entry;
use super::observer::Part;
use super::{Interest, Observer, Sight, Spot, distance_squared};
use crate::client::Clients;
use crate::units::Units;

/// A set of slots that is emptied at no cost, by taking the next mark.
#[derive(Debug, Clone, Default)]
pub(super) struct Marks {
    by_slot: Vec<u8>,
    mark: u8,
}

impl Marks {
    pub(super) fn grow(&mut self, slots: usize) {
        self.by_slot.resize(slots, 0);
    }

    /// A mark that no slot has.
    fn fresh(&mut self) -> (&mut [u8], u8) {
        if self.mark == u8::MAX {
            self.by_slot.fill(0);
            self.mark = 0;
        }
        self.mark += 1;
        (&mut self.by_slot, self.mark)
    }
}

/// `Vec::retain` with no branch on the answer, which here is anyone's guess.
#[inline]
pub(super) fn keep(list: &mut Vec<u32>, stays: impl FnMut(u32) -> bool) {
    let count = keep_in_front(list, stays);
    list.truncate(count);
}

#[inline]
fn keep_in_front(list: &mut [u32], mut stays: impl FnMut(u32) -> bool) -> usize {
    let mut count = 0;
    for place in 0..list.len() {
        let item = list[place];
        list[count] = item;
        count += usize::from(stays(item));
    }
    count
}

/// The places, last first, of those of up to 64 items for which `holds`. Testing them all first needs no branch.
#[inline]
fn places_where<T>(items: &[T], mut holds: impl FnMut(&T) -> bool) -> Places {
    Places { found: items.iter().fold(0, |found, item| found << 1 | u64::from(holds(item))), count: items.len() }
}

struct Places {
    found: u64,
    count: usize,
}

impl Iterator for Places {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let from_back = NonZero::new(self.found)?.trailing_zeros() as usize;
        self.found &= self.found - 1;
        Some(self.count - 1 - from_back)
    }
}

#[derive(Clone, Copy)]
struct Circle {
    centre: Spot,
    radius: u32,
}

impl Circle {
    #[inline]
    fn holds(self, spot: Spot) -> bool {
        distance_squared(self.centre, spot) <= u64::from(self.radius).pow(2)
    }
}

/// Marks all that were visible, and moves those outside the circle to `left`.
#[inline(never)]
fn drop_leavers(
    visible: &mut Vec<u32>,
    circle: Circle,
    spots: &[Spot],
    marks: &mut [u8],
    mark: u8,
    left: &mut Vec<u32>,
) {
    let marks = &mut marks[..spots.len()];
    // From the back, so that what takes the place of one that leaves has been looked at.
    for start in (0..visible.len()).step_by(64).rev() {
        let leaving = places_where(&visible[start..visible.len().min(start + 64)], |&slot| {
            marks[slot as usize] = mark;
            !circle.holds(spots[slot as usize])
        });
        left.extend(leaving.map(|place| visible.swap_remove(start + place)));
    }
}

#[inline(never)]
fn find_newcomers(entries: &[Entry], circle: Circle, marks: &[u8], mark: u8, entered: &mut Vec<u32>) {
    for chunk in entries.chunks(64) {
        let entering = places_where(chunk, |entry| circle.holds(entry.spot) & (marks[entry.slot as usize] != mark));
        entered.extend(entering.map(|place| chunk[place].slot));
    }
}

impl Interest {
    /// Gives every client the units that left and entered its view.
    pub(super) fn sweep_all(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        // Neighbours look at the same units, so taking them together keeps those in the cache.
        self.turns.clear();
        for (Observer { next_sweep, gone, swept_from, .. }, slot) in
            clients.slots.iter().map(|client| &client.observer).zip(0..)
        {
            if *next_sweep <= now || !gone.is_empty() {
                self.turns.push((self.index.cell_of(*swept_from) as u64) << 32 | slot);
            }
        }
        self.turns.sort_unstable();
        for turn in 0..self.turns.len() {
            let ahead = |lead| self.turns.get(turn + lead).map(|&key: &u64| &clients.slots[key as u32 as usize]);
            ahead(2).into_iter().for_each(|client| prefetch(client, usize::MAX));
            ahead(1).into_iter().for_each(|client| prefetch(&client.observer.visible[..], 2048));
            let client_slot = self.turns[turn] as u32;
            let client = &mut clients.slots[client_slot as usize];
            let centre = client.viewpoint().map(|unit| self.index.spots[unit.slot as usize]);
            let (observer, start) = (&mut client.observer, self.lists.left.len());
            self.lists.left.append(&mut observer.gone);
            if observer.next_sweep <= now {
                (observer.next_sweep, observer.swept_from) =
                    (self.sight.next_sweep(now, client_slot), centre.unwrap_or_default());
                self.sweep(observer, client_slot, centre);
            }
            observer.left = Part { start, end: self.lists.left.len() };
        }
        self.watchers.settle();

        self.found.clear();
        self.found.extend(self.lists.entered.iter().filter(|&&slot| !self.board.is_fit_to_enter(slot as usize, now)));
        for place in 0..self.found.len() {
            let slot = self.found[place] as usize;
            if !self.board.is_fit_to_enter(slot, now) {
                self.post(cx, now, units, slot);
            }
        }
    }

    #[inline(never)]
    fn sweep(&mut self, observer: &mut Observer, client: u32, centre: Option<Spot>) {
        let (Sight { radius, margin, .. }, lists) = (self.sight, &mut self.lists);
        let (first_left, first_entered) = (lists.left.len(), lists.entered.len());
        let ((marks, mark), spots) = (self.marks.fresh(), &self.index.spots[..]);
        match centre {
            None => lists.left.append(&mut observer.visible),
            Some(centre) => {
                drop_leavers(
                    &mut observer.visible,
                    Circle { centre, radius: radius + margin },
                    spots,
                    marks,
                    mark,
                    &mut lists.left,
                );
                let circle = Circle { centre, radius };
                self.index
                    .search(centre, radius, |entries| find_newcomers(entries, circle, marks, mark, &mut lists.entered));
            }
        }
        let (left, entered) = (&lists.left[first_left..], &lists.entered[first_entered..]);
        left.iter().for_each(|&slot| marks[slot as usize] = 0);
        self.watchers.cross(client, left, false);
        self.watchers.cross(client, entered, true);
        observer.visible.extend(entered);
        observer.entered = Part { start: first_entered, end: lists.entered.len() };
        let Part { start, end } = observer.changed;
        observer.changed.end =
            start + keep_in_front(&mut lists.changed[start..end], |slot| marks[slot as usize] == mark);
    }
}
