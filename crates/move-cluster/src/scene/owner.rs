//! The state of a scene that this node owns. Only the ledger and the world outlast the owner.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use move_core::Instant;
use move_net::Goodbye;
use move_server::remote::{Allowance, Population};
use prometheus_client::metrics::histogram::Histogram;
use tokio::time::Instant as Moment;

use super::cast::Cast;
use super::errands::Outcome;
use super::journal::{Effect, Journal};
use super::ledger::Ledger;
use super::lines::Lines;
use super::record::Record;
use super::replay::Restored;
use crate::house::House;
use crate::letters::{Holding, Knock};
use crate::log::Pen;
use crate::settings::millis;
use crate::traveller::Traveller;

/// The least time that a gateway has to find a player's scene again, however short `resume_ms` is.
const FINDING_TIME: Duration = Duration::from_secs(10);

/// How a resident stands with its connection.
#[derive(Default)]
pub(super) struct Guest {
    /// Its connection has had a welcome, and all since.
    pub(super) is_welcomed: bool,
    /// The last attempt of that connection which was answered.
    pub(super) attempt: u64,
    pub(super) wants_welcome: bool,
    /// The world has yet to send it a first update, so it needs no `rejoin`.
    pub(super) is_new_here: bool,
    /// While it is absent.
    pub(super) leaves_at: Option<Instant>,
    pub(super) is_sent_away: bool,
    /// Frames for the next tick. The gateway bounds what it has not seen logged.
    pub(super) inbox: Vec<u8>,
    pub(super) joins: Allowance,
}

/// Players who are claimed, and enter together.
pub(super) struct Parcel {
    pub(super) from: Option<u32>,
    pub(super) due: Instant,
    pub(super) travellers: VecDeque<Traveller>,
    pub(super) claimed_at: Moment,
}

/// A leaver that is being offered to its next scene.
pub(super) struct Underway {
    pub(super) offer_at: Moment,
    pub(super) inquire_at: Moment,
}

pub(super) struct Owner {
    pub(super) house: Arc<House>,
    pub(super) scene: u32,
    pub(super) epoch: u64,
    pub(super) birth: u64,
    pub(super) ledger: Ledger,
    pub(super) cast: Cast,
    pub(super) journal: Journal,
    pub(super) lines: Lines,
    pub(super) errands: FuturesUnordered<BoxFuture<'static, Outcome>>,

    /// One for each resident.
    pub(super) guests: BTreeMap<u64, Guest>,
    /// Residents who are not in the world, and depart in the first tick.
    pub(super) missing: BTreeSet<u64>,
    /// By player, each with when it came.
    pub(super) knocks: BTreeMap<u64, (Knock, Moment)>,
    /// Those who are being claimed, or are in a parcel. No player is claimed twice at once.
    pub(super) arriving: BTreeSet<u64>,
    pub(super) parcels: Vec<Parcel>,
    /// By player and hop.
    pub(super) underway: BTreeMap<(u64, u64), Underway>,
    pub(super) orders_underway: BTreeSet<u32>,

    pub(super) next_offers: Moment,
    pub(super) next_checkpoint: Instant,
    /// With nobody to wait for it, its next tick is then.
    pub(super) rests_until: Option<Instant>,
    pub(super) has_ticked: bool,
    pub(super) wants_to_close: bool,
    pub(super) population: Population,
    pub(super) tick_seconds: Histogram,
}

impl Owner {
    /// `term` is the lease's, from before the pen's last write.
    pub(super) fn new(house: Arc<House>, scene: u32, pen: Pen, term: Option<u64>, restored: Restored) -> Self {
        let Restored { ledger, cast, missing, has_checkpoint } = restored;
        let process = &house.process;
        let checkpoint_wait = if has_checkpoint { millis(process.cluster.checkpoint_ms) } else { Duration::ZERO };
        let mut owner = Self {
            scene,
            epoch: pen.entry.sequence,
            birth: pen.entry.birth,
            cast,
            journal: Journal::new(house.clone(), scene, pen, term.unwrap_or(0)),
            lines: Lines::default(),
            errands: FuturesUnordered::new(),
            guests: BTreeMap::new(),
            missing,
            knocks: BTreeMap::new(),
            arriving: BTreeSet::new(),
            parcels: Vec::new(),
            underway: BTreeMap::new(),
            orders_underway: BTreeSet::new(),
            next_offers: Moment::now(),
            next_checkpoint: ledger.now + checkpoint_wait,
            rests_until: None,
            has_ticked: false,
            wants_to_close: false,
            population: process.metrics().population_of(scene),
            tick_seconds: process.process_metrics.add_scene(scene),
            ledger,
            house,
        };
        for resident in owner.ledger.residents.values() {
            owner.guests.insert(resident.player(), owner.absent_guest());
        }
        for (&player, leaver) in &owner.ledger.leavers {
            owner.journal.then(Effect::Leave { player, hop: leaver.traveller.hop });
        }
        owner.ledger.orders.keys().for_each(|&scene| owner.journal.then(Effect::Order(scene)));
        owner
    }

    /// The only way in which the ledger changes, bar dropping luggage that a checkpoint has made needless.
    pub(super) fn record(&mut self, record: Record) {
        self.ledger.apply(self.scene, &record);
        self.journal.push(record);
    }

    /// For one who has just become a leaver.
    pub(super) fn send_on(&mut self, player: u64) {
        self.guests.remove(&player);
        if let Some(leaver) = self.ledger.leavers.get(&player) {
            self.journal.then(Effect::Leave { player, hop: leaver.traveller.hop });
        }
    }

    /// Ends a player's session, and tells it why. It leaves in the next tick.
    pub(super) fn send_away(&mut self, player: u64, goodbye: Goodbye) {
        if let Some((guest, resident)) = self.guests.get_mut(&player).zip(self.ledger.residents.get(&player)) {
            guest.send_away(resident, goodbye, &mut self.lines);
        }
    }

    /// One whose gateway has yet to knock.
    pub(super) fn absent_guest(&self) -> Guest {
        Guest { leaves_at: Some(self.end_of_search()), ..Guest::default() }
    }

    /// When a player leaves whose gateway is out of touch from now on.
    pub(super) fn end_of_search(&self) -> Instant {
        self.ledger.now + millis(self.house.process.server.limits.resume_ms).max(FINDING_TIME)
    }

    pub(super) fn holding(&self, unit_count: usize) -> Holding {
        Holding(self.scene, self.epoch, self.guests.len() as u32, unit_count as u32)
    }
}

impl Guest {
    pub(super) fn send_away(&mut self, resident: &Traveller, goodbye: Goodbye, lines: &mut Lines) {
        if let Some(link) = resident.link().filter(|_| !self.is_sent_away) {
            lines.tell(link, crate::letters::Item::Ended(goodbye.into()));
        }
        self.is_sent_away = true;
        self.is_welcomed = false;
    }
}
