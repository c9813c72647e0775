//! Who sees whom, and each client's news.

mod board;
mod index;
mod observer;
mod sight;
mod sweep;
mod watchers;

use std::mem;
use std::time::Duration;

use board::Board;
use index::{Index, Spot, distance_squared};
use move_core::{Context, Fixed, Instant, Point, Terrain, UpdateView, prefetch};
use observer::Lists;
pub(crate) use observer::Observer;
pub use sight::Sight;
use sweep::Marks;
use watchers::Watchers;

use crate::bits::Bits;
use crate::client::{Client, Clients};
use crate::units::Units;
use crate::{ClientId, Scene, SceneError};

/// How many clients ahead of the encoder their sightings are prefetched.
const LEAD: usize = 5;

#[derive(Debug, Clone)]
pub(crate) struct Interest {
    pub(crate) sight: Sight,
    index: Index,
    /// When every restless unit was last indexed.
    indexed_at: Option<Instant>,
    board: Board,
    watchers: Watchers,
    /// Units that changed since the last publication, and have been indexed since.
    news: Bits,
    lists: Lists,
    /// Scratch: the units that one client sees, the clients whose turn it is, and the slots that were found or told.
    marks: Marks,
    turns: Vec<u64>,
    found: Vec<u32>,
}

impl Default for Interest {
    fn default() -> Self {
        let (sight, board, watchers, news, lists, marks, turns, found): (Sight, _, _, _, _, _, _, _) =
            Default::default();
        let index = Index::for_radius(sight.radius);
        Self { sight, index, indexed_at: None, board, watchers, news, lists, marks, turns, found }
    }
}

fn spot_of(point: Point) -> Spot {
    let [x, _, z] = point.round().map(|value| value.clamp(-move_core::COORDINATE_MAX, move_core::COORDINATE_MAX));
    [x, z]
}

impl Interest {
    /// Brings the index up to date for the units that changed, and for all that move if it is older than `age_max`.
    fn reindex(&mut self, units: &mut Units, now: Instant, age_max: Duration) {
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
        // Two more, as both ends were rounded.
        let (spot, reach) = (spot_of(centre), radius.saturating_to_num::<u32>().saturating_add(3));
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

    fn publish(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        self.reindex(units, now, self.sight.period);
        let slots = units.movers.len();
        self.board.grow(slots);
        self.watchers.grow(slots, clients.slots.len());
        self.marks.grow(slots);
        for client in &mut clients.slots {
            client.observer.begin(&client.units);
        }
        self.found.clear();
        self.post_changes(cx, now, units, clients);
        self.post_strays(cx, now, units);
        self.lists.begin(&self.found, &mut self.watchers, clients);
        self.sweep_all(cx, now, units, clients);
    }

    /// Hands out the notices, and adds to `found` the units that must be told at once.
    fn post_changes(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        let mut from = 0;
        while let Some(batch) = self.news.batch(&mut from) {
            self.board.prefetch(units, &batch);
            batch.iter().for_each(|&slot| prefetch(&self.board.sightings[slot], usize::MAX));
            for slot in batch {
                self.news.set(slot, false);
                let Some(mover) = &mut units.movers[slot] else { continue };
                mover.advance_to(cx, now);
                if let Some(&(id, role)) = mover.rules().and_then(|_| units.owners.get(&(slot as u32))) {
                    let client = &mut clients.slots[id.slot as usize];
                    client
                        .observer
                        .notices
                        .extend(std::iter::from_fn(|| mover.poll_notice()).map(|notice| (role, notice)));
                    let leap = distance_squared(client.observer.swept_from, self.index.spots[slot]);
                    if client.viewpoint() == Some(mover.id()) && leap > u64::from(self.sight.radius / 4).pow(2) {
                        client.observer.next_sweep = Instant::MIN;
                    }
                }
                if self.watchers.is_unseen(slot) {
                    self.board.unpost(slot);
                } else if units.movers[slot].as_ref().is_some_and(|mover| self.board.is_news(units, mover)) {
                    self.post(cx, now, units, slot);
                    self.found.push(slot as u32);
                }
            }
        }
    }

    /// Adds to `found` the units that have strayed too far from what was told.
    fn post_strays(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units) {
        let mut from = 0;
        while let Some(batch) = self.board.straying.batch(&mut from) {
            self.board.prefetch(units, &batch);
            for slot in batch {
                if units.movers[slot].as_ref().is_some_and(|mover| self.board.has_strayed(mover, now, &self.sight)) {
                    self.post(cx, now, units, slot);
                    self.found.push(slot as u32);
                }
            }
        }
    }

    fn post(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        units.movers[slot].iter_mut().for_each(|mover| mover.advance_to(cx, now));
        units.movers[slot].iter().for_each(|mover| self.board.post(units, mover));
    }
}

impl<T: Terrain> Scene<T> {
    /// The news since the last call, for each client that has any. Call it once a tick, after advancing, and send
    /// every update: each builds on those before.
    ///
    /// A unit is told when it comes into view, with its motion under way, and again only when its plan or look changes.
    /// This never changes how units move.
    pub fn publish(&mut self) -> impl Iterator<Item = (ClientId, UpdateView<'_>)> {
        if !self.clients.slots.is_empty() {
            let cx = &mut Context::new(&self.terrain, &mut self.events);
            self.interest.publish(cx, self.now, &mut self.units, &mut self.clients);
        }
        let (now, clients, Interest { board, lists, .. }) = (self.now, &self.clients, &self.interest);
        clients.iter().filter_map(move |(id, Client { observer, .. })| {
            let entered = |lead: usize| {
                clients.slots.get(id.slot as usize + lead).map_or(&[][..], |later| lists.of(&later.observer)[1])
            };
            board.prefetch_sightings(entered(2 * LEAD), entered(LEAD));
            let mut view = UpdateView::default();
            (view.now, view.sightings, view.notices) = (now, &board.sightings, &observer.notices);
            [view.left, view.entered, view.changed] = lists.of(observer);
            observer.has_news().then_some((id, view))
        })
    }

    /// The slots of the units that a client sees, in no set order.
    pub fn visible(&self, client: ClientId) -> &[u32] {
        self.clients.get(client).map_or(&[], |found| &found.observer.visible)
    }

    /// What clients see.
    pub fn sight(&self) -> Sight {
        self.interest.sight
    }

    /// Changes what clients see.
    ///
    /// # Errors
    /// If a number is out of range.
    pub fn set_sight(&mut self, sight: Sight) -> Result<(), SceneError> {
        sight.validate()?;
        (self.interest.sight, self.interest.index, self.interest.indexed_at) =
            (sight, Index::for_radius(sight.radius), None);
        self.clients.slots.iter_mut().for_each(|client| client.observer.next_sweep = Instant::MIN);
        for slot in 0..self.units.movers.len() {
            self.units.restless.set(slot, self.units.movers[slot].is_some());
        }
        Ok(())
    }
}
