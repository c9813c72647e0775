//! One tick of a scene. It runs on a thread of its own, waits for nothing, and makes every call to the world.

use std::time::Duration;

use move_core::Instant;
use move_net::{Goodbye, Reason};
use move_server::remote::{Failure, PAUSE_MIN};
use tokio::time::Instant as Moment;

use super::courier::LiveCourier;
use super::journal::{Effect, Snapshot};
use super::owner::Owner;
use super::record::{Deed, Record};
use crate::clock::round_down;
use crate::settings::millis;

const REST_MAX: Duration = Duration::from_secs(3600);

impl Owner {
    pub(super) fn next_tick(&self) -> Instant {
        let is_awaited = !self.lines.is_empty() || !self.parcels.is_empty() || self.wants_to_close;
        let tick = self.house.process.tick();
        let next = round_down(self.ledger.now, tick) + tick;
        self.rests_until.filter(|_| !is_awaited).map_or(next, |until| until.max(next))
    }

    pub(super) fn tick(&mut self) {
        let started = Moment::now();
        let process = self.house.process.clone();
        let now = round_down(process.clock.now(), process.tick());
        for player in self.missing.clone() {
            self.send_away(player, Goodbye::new(Reason::Full, format!("scene {} has no place", self.scene)));
            self.see_out(player);
        }
        let before = now - process.tick();
        if before > self.ledger.now {
            self.pass_over(before.since(self.ledger.now));
            // Motion is a function of time, so one long step gives what the missed ticks would have. It comes before
            // the requests, which a clock that is behind would take for too fast.
            self.tick_world(before);
        }
        let silent = self.lines.drop_the_silent();
        if !silent.is_empty() {
            self.detach(|link| silent.contains(&link.gateway));
        }
        self.admit_parcels();
        self.answer_knocks();
        self.serve_guests();
        self.tick_world(now);

        if now >= self.next_checkpoint && self.journal.wants_snapshot() && !self.ledger.is_closing {
            self.next_checkpoint = now + millis(process.cluster.checkpoint_ms);
            self.snapshot().into_iter().for_each(|snapshot| self.journal.checkpoint(snapshot));
        }
        let (unit_count, rest) = self.cast.call(|world| (world.unit_count(), world.rest())).unwrap_or_default();
        if !self.ledger.is_closing && (self.wants_to_close || !self.cast.has_world()) {
            self.close();
        }
        self.lines.send(&process.mail, self.scene, self.epoch);

        self.has_ticked = true;
        self.rests_until = (self.guests.is_empty() && !rest.is_zero()).then(|| now + rest.min(REST_MAX));
        self.population.set(unit_count, self.guests.len());
        self.house.edit_card(self.scene, |card| card.holding = Some(self.holding(unit_count)));
        self.tick_seconds.observe(started.elapsed().as_secs_f64());
    }

    /// `None` if the world has panicked.
    pub(super) fn snapshot(&mut self) -> Option<Snapshot> {
        let world = self.cast.call(|world| world.checkpoint())?;
        if world.is_some() {
            self.ledger.residents.values_mut().for_each(|resident| resident.luggage = None);
        }
        Some(Snapshot { ledger: self.ledger.clone(), world })
    }

    /// For time in which the scene stood still, or had no owner.
    fn pass_over(&mut self, missed: Duration) {
        let process = self.house.process.clone();
        if self.has_ticked && self.rests_until.is_none() {
            process.metrics().ticks_late.inc_by((missed.as_micros() / process.tick().as_micros()) as u64);
        }
        if !self.guests.is_empty() && (missed >= PAUSE_MIN || !self.has_ticked) {
            process.hub.note_pause(self.ledger.now, self.ledger.now + missed);
            self.guests.values_mut().flat_map(|guest| &mut guest.leaves_at).for_each(|at| *at += missed);
            self.cast.call(|world| world.forgive(missed));
            self.record(Record::Forgiven(missed));
        }
    }

    fn tick_world(&mut self, now: Instant) {
        let log_lag = self.journal.lag();
        let Self { house, scene, ledger, guests, lines, wants_to_close, .. } = self;
        let mut courier =
            LiveCourier { house, scene: *scene, ledger, guests, lines, wants_to_close, log_lag, deeds: Vec::new() };
        let outcome = self.cast.tick(now, &mut courier, house.process.metrics());
        let deeds = courier.deeds;
        if let Err(error) = outcome {
            tracing::error!(scene = self.scene, "the scene failed, and is closed: {error:#}");
            self.house.process.metrics().count_failure(Failure::Scene);
            self.wants_to_close = true;
        }
        let mut leavers = Vec::new();
        let mut orders = Vec::new();
        for deed in &deeds {
            match *deed {
                Deed::HandOver { player, .. } => leavers.push(player),
                Deed::Open { scene, .. } | Deed::Close { scene } => orders.push(scene),
            }
        }
        self.record(Record::Tick(now, deeds));
        orders.into_iter().for_each(|scene| self.journal.then(Effect::Order(scene)));
        leavers.into_iter().for_each(|player| self.send_on(player));
    }

    /// The log must show no resident after this, since a closing scene is restored without its world.
    fn close(&mut self) {
        if !self.cast.has_world() {
            self.house.process.metrics().count_failure(Failure::Scene);
        }
        for player in self.ledger.residents.keys().copied().collect::<Vec<_>>() {
            self.send_away(player, self.closed());
            self.see_out(player);
        }
        self.record(Record::Closing);
        self.cast.drop_world();
    }
}
