//! One publication: what changed, who is told of it, and each client's update.

use move_core::{Context, Instant, UpdateView, prefetch};

use super::state::Interest;
use crate::client_id::ClientId;
use crate::clients::{Client, Clients};
use crate::ground::Ground;
use crate::spot::distance_squared;
use crate::units::Units;

/// How many clients ahead of the encoder their sightings are prefetched.
const LEAD: usize = 5;

impl Interest {
    pub(crate) fn publish(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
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
        self.withhold(now, units, clients);
        self.sweep_all(cx, now, units, clients);
        self.catch_up(cx, now, units, clients);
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

    /// The updates of the last publication, for the clients that have news.
    pub(crate) fn updates<'a>(
        &'a self,
        now: Instant,
        clients: &'a Clients,
        ground: &'a Ground,
    ) -> impl Iterator<Item = (ClientId, UpdateView<'a>)> {
        let Self { board, lists, .. } = self;
        clients.iter().filter_map(move |(id, Client { observer, .. })| {
            let entered = |lead: usize| {
                clients.slots.get(id.slot as usize + lead).map_or(&[][..], |later| lists.of(&later.observer)[1])
            };
            board.prefetch_sightings(entered(2 * LEAD), entered(LEAD));
            let mut view = UpdateView::default();
            view.now = now;
            view.sightings = &board.sightings;
            view.notices = &observer.notices;
            [view.left, view.entered, view.changed] = lists.of(observer);
            view.is_withheld = observer.is_blind;
            view.ground = ground.news(observer.is_new);
            // A client's first update is the one that spawns its units.
            (observer.has_news() || (view.ground.is_some() && !observer.is_new)).then_some((id, view))
        })
    }
}
