//! One publication: what changed, and who is told of it.

use std::time::Duration;

use move_core::{Context, Instant, prefetch};

use super::desk::Desk;
use super::scope::Scope;
use super::share::{self, SHARES_MAX, Share};
use super::state::Interest;
use crate::clients::{Client, Clients};
use crate::spot::distance_squared;
use crate::units::Units;

impl Interest {
    /// All that comes before the work on the bands.
    pub(crate) fn prepare(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        let is_new_round = self.round_began.is_none_or(|began| now.since(began) >= self.sight.period);
        self.reindex(units, now, is_new_round);
        let slots = units.movers.len();
        self.board.grow(slots);
        self.bands.grow(slots);
        self.is_changed.resize(slots, false);
        self.retagged.grow(slots);
        for slot in self.changed.drain(..) {
            self.is_changed[slot as usize] = false;
            self.retagged.set(slot as usize, false);
        }
        self.told_gone.clear();
        self.told_gone.append(&mut self.gone);
        self.told_gone.sort_unstable_by_key(|unit| unit.slot);
        for client in &mut clients.slots {
            client.observer.begin(&client.units, self.published_at.unwrap_or(now));
        }
        if !self.reconsidered.is_empty() {
            self.board.facing.iter().for_each(|slot| self.news.set(slot, true));
        }
        self.post_changes(cx, now, units, clients);
        self.post_strays(cx, now, units);
        for (client, slot) in clients.slots.iter_mut().zip(0..) {
            client.check_sight(now, units);
            if (client.observer.is_stale || is_new_round) && client.is_connected {
                self.seat(client, slot);
            }
        }
        if is_new_round {
            self.round_began = Some(now);
            self.bands.begin_round(now, self.sight.period);
        }
        self.hurry_bands(units, clients);
    }

    /// The work on the bands, in `count` shares.
    pub(crate) fn share_out(
        &mut self,
        now: Instant,
        (units, clients): (&Units, &Clients),
        count: usize,
        run: impl FnOnce(&mut [Share<'_>]),
    ) {
        let tick = self.published_at.replace(now).map_or(Duration::ZERO, |last| now.since(last));
        let Self { sight, index, is_changed, retagged, bands, desks, .. } = self;
        let horizon = now + tick.max(Duration::from_micros(1));
        let scope = Scope { now, horizon, sight, index, units, clients, is_changed, retagged };
        desks.resize_with(count.clamp(1, SHARES_MAX), Desk::default);
        let mut shares = share::cut(&mut bands.all, desks, scope);
        run(&mut shares);
        shares.iter_mut().for_each(Share::run);
    }

    /// All that comes after.
    pub(crate) fn finish(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, clients: &mut Clients) {
        self.found.clear();
        for desk in &self.desks {
            self.bands.note_holders(&desk.gained, &desk.lost);
            desk.hands.iter().for_each(|&(client, hand)| clients.slots[client as usize].observer.hand = hand);
            self.found.extend(desk.shown.iter().filter(|&&slot| !self.board.is_fit_to_enter(slot as usize, now)));
        }
        for place in 0..self.found.len() {
            let slot = self.found[place] as usize;
            if !self.board.is_fit_to_enter(slot, now) {
                self.post(cx, now, units, slot);
            }
        }
    }

    /// Hands out the notices, and posts the units that must be told at once.
    #[inline(never)]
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
                    client.observer.notices.extend(std::iter::from_fn(|| mover.poll_notice()).map(|it| (role, it)));
                    self.check_for_leap(client);
                }
                for spectator in clients.ties.spectators_of(slot as u32) {
                    self.check_for_leap(&mut clients.slots[spectator as usize]);
                }
                self.post_if_news(cx, now, units, slot);
            }
        }
    }

    /// One whose eye was teleported cannot wait for its turn.
    fn check_for_leap(&self, client: &mut Client) {
        let radius = client.viewer().radius.unwrap_or(self.sight.radius);
        let leap = client.eye_spot(&self.index.spots).map(|spot| distance_squared(client.observer.seated_at, spot));
        client.observer.is_stale |= leap > Some(u64::from(radius / 4).pow(2));
    }

    fn post_if_news(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        if self.bands.holders_of(slot as u32).is_empty() {
            return self.board.unpost(slot);
        }
        let (sighting, links) = (&self.board.sightings[slot], units.links[slot]);
        let is_retagged = sighting.tag != links.tag;
        if is_retagged || sighting.look.carrier != links.carrier {
            self.reconsidered.push(slot as u32);
        }
        if is_retagged || units.movers[slot].as_ref().is_some_and(|mover| self.board.is_news(units, mover)) {
            self.announce(cx, now, units, slot);
            self.retagged.set(slot, is_retagged);
        }
    }

    fn announce(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units, slot: usize) {
        self.post(cx, now, units, slot);
        self.changed.push(slot as u32);
        self.is_changed[slot] = true;
    }

    /// Posts the units that have strayed too far from what was told.
    #[inline(never)]
    fn post_strays(&mut self, cx: &mut Context<'_>, now: Instant, units: &mut Units) {
        let mut from = 0;
        while let Some(batch) = self.board.straying.batch(&mut from) {
            self.board.prefetch(units, &batch);
            for slot in batch {
                if units.movers[slot].as_ref().is_some_and(|mover| self.board.has_strayed(mover, now, &self.sight)) {
                    self.announce(cx, now, units, slot);
                }
            }
        }
    }
}
