//! Working out again what clients see.

use std::num::NonZero;

use move_core::{Context, Fixed, Instant, prefetch};

use super::index::Entry;
use super::retain::keep_in_front;
use super::sight::Sight;
use super::state::Interest;
use crate::clients::Clients;
use crate::observer::{Observer, Part};
use crate::spot::{Spot, distance_squared};
use crate::units::Units;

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

/// The heights that one client sees.
#[derive(Clone, Copy)]
struct Storey<'a> {
    units: &'a Units,
    now: Instant,
    middle: Fixed,
    height: u32,
}

impl<'a> Storey<'a> {
    fn of(units: &'a Units, now: Instant, eye: usize, height: u32) -> Self {
        Self { units, now, middle: units.position(eye, now).y, height }
    }

    fn holds(self, slot: u32, margin: u32) -> bool {
        self.units.position(slot as usize, self.now).y.dist(self.middle) <= self.height + margin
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
            let eye = client.viewpoint().map(|unit| unit.slot as usize);
            let centre = eye.map(|slot| self.index.spots[slot]);
            let observer = &mut client.observer;
            let start = self.lists.left.len();
            self.lists.left.append(&mut observer.gone);
            if observer.next_sweep <= now {
                observer.next_sweep = self.sight.next_sweep(now, client_slot);
                observer.swept_from = centre.unwrap_or_default();
                let storey = self.sight.height.zip(eye).map(|(height, eye)| Storey::of(units, now, eye, height));
                self.sweep(observer, client_slot, centre, storey);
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
    fn sweep(&mut self, observer: &mut Observer, client: u32, centre: Option<Spot>, storey: Option<Storey<'_>>) {
        let Sight { radius, margin, .. } = self.sight;
        let lists = &mut self.lists;
        let first_left = lists.left.len();
        let first_entered = lists.entered.len();
        let (marks, mark) = self.marks.fresh();
        let spots = &self.index.spots[..];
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
        if let Some(storey) = storey {
            lists.left.extend(observer.visible.extract_if(.., |slot| !storey.holds(*slot, margin)));
            let kept = keep_in_front(&mut lists.entered[first_entered..], |slot| storey.holds(slot, 0));
            lists.entered.truncate(first_entered + kept);
        }
        let left = &lists.left[first_left..];
        let entered = &lists.entered[first_entered..];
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
