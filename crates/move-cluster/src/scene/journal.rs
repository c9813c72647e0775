//! Writes a scene's records and checkpoints behind its ticks, and holds back what must wait for them.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::stream::FuturesUnordered;
use futures_util::{FutureExt, StreamExt};
use move_server::Checkpoint;
use tokio::time::Instant as Moment;

use super::ledger::{Ledger, Saved};
use super::record::{self, Record};
use crate::house::House;
use crate::log::{self, Base, Pen, Phase};
use crate::planted::{self, Bug};
use crate::settings::millis;
use crate::traveller::Link;

/// What another process will rely on, and so may happen only once the log has every record before it.
pub(super) enum Effect {
    /// Tell a gateway that it can forget input.
    Logged(Link, u64),
    /// Tell a scene that it can forget a player.
    Taken { from: u32, player: u64, hop: u64 },
    /// Start a leaver on its way.
    Leave { player: u64, hop: u64 },
    /// Open or close this scene.
    Order(u32),
}

/// A scene between two ticks.
pub(super) struct Snapshot {
    pub(super) ledger: Ledger,
    pub(super) world: Option<Checkpoint>,
}

/// Why it cannot go on.
pub(super) enum Setback {
    Deposed,
    /// The game panicked as it wrote its checkpoint.
    Panicked,
}

enum Progress {
    Appended { pen: Box<Pen>, count: u64, term: u64, snapshot: Option<Snapshot>, has_new_base: bool },
    Stored(Base),
    Trimmed,
}

pub(super) struct Journal {
    house: Arc<House>,
    scene: u32,
    /// `None` while it is writing.
    pen: Option<Box<Pen>>,
    work: FuturesUnordered<BoxFuture<'static, Result<Progress, Setback>>>,
    /// Those that no write has taken yet.
    records: Vec<Record>,
    waiting_since: Option<Moment>,
    writing_since: Option<Moment>,
    pushed_count: u64,
    logged_count: u64,
    /// Each with the number of records that it waits for.
    effects: VecDeque<(u64, Effect)>,
    is_urgent: bool,
    /// A snapshot, and how many of `records` are before it. An entry must end just there.
    cut: Option<(usize, Snapshot)>,
    /// From a snapshot until the log names it.
    is_checkpointing: bool,
    new_base: Option<Base>,
    /// The lease's term in which the last write began that has succeeded.
    confirmed_term: u64,
}

impl Journal {
    pub(super) fn new(house: Arc<House>, scene: u32, pen: Pen, confirmed_term: u64) -> Self {
        Self {
            house,
            scene,
            pen: Some(Box::new(pen)),
            work: FuturesUnordered::new(),
            records: Vec::new(),
            waiting_since: None,
            writing_since: None,
            pushed_count: 0,
            logged_count: 0,
            effects: VecDeque::new(),
            is_urgent: false,
            cut: None,
            is_checkpointing: false,
            new_base: None,
            confirmed_term,
        }
    }

    pub(super) fn push(&mut self, record: Record) {
        self.records.push(record);
        self.pushed_count += 1;
        self.waiting_since.get_or_insert_with(Moment::now);
    }

    pub(super) fn then(&mut self, effect: Effect) {
        self.is_urgent |= !matches!(effect, Effect::Logged(..));
        let count = if planted::is(Bug::SpeaksBeforeLogging) { 0 } else { self.pushed_count };
        self.effects.push_back((count, effect));
    }

    pub(super) fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front_if(|(count, _)| *count <= self.logged_count).map(|(_, effect)| effect)
    }

    pub(super) fn has_effects(&self) -> bool {
        !self.effects.is_empty()
    }

    /// Whether the scene may tick and speak: the node has its lease, nobody has taken the scene while it had none,
    /// and no write has taken a lease. The last is what bounds the records that wait.
    pub(super) fn is_sound(&self) -> bool {
        self.house.lease.term() == Some(self.confirmed_term) && self.lag() < self.house.lease.length
    }

    /// How long the write that is under way has taken.
    pub(super) fn lag(&self) -> Duration {
        self.writing_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub(super) fn wants_snapshot(&self) -> bool {
        !self.is_checkpointing
    }

    pub(super) fn checkpoint(&mut self, snapshot: Snapshot) {
        self.cut = Some((self.records.len(), snapshot));
        self.is_checkpointing = true;
    }

    /// Starts a write if one is due. Otherwise it returns when one will be, if nothing else happens.
    pub(super) fn write(&mut self) -> Option<Moment> {
        let term = self.house.lease.term()?;
        self.pen.as_ref()?;
        let due = self.waiting_since.map(|since| since + millis(self.house.process.cluster.log_ms));
        let is_due = due.is_some_and(|due| self.is_urgent || due <= Moment::now());
        if !is_due && self.cut.is_none() && self.new_base.is_none() && term == self.confirmed_term {
            return due;
        }
        let mut pen = self.pen.take()?;
        let (count, snapshot) = self.cut.take().map_or((self.records.len(), None), |(count, it)| (count, Some(it)));
        let records: Vec<_> = self.records.drain(..count).collect();
        self.writing_since = Some(Moment::now());
        if self.records.is_empty() {
            self.waiting_since = None;
            self.is_urgent = false;
        }
        if records.iter().any(|record| matches!(record, Record::Closing)) {
            pen.entry.phase = Phase::Closing;
        }
        let has_new_base = self.new_base.take().map(|base| pen.entry.base = base).is_some();
        let append = async move {
            let pen = Box::new(pen.append(&record::seal(&records)).await.ok_or(Setback::Deposed)?);
            Ok(Progress::Appended { pen, count: count as u64, term, snapshot, has_new_base })
        };
        self.work.push(append.boxed());
        None
    }

    /// Waits until some of its work is done. It can be cancelled.
    pub(super) async fn progress(&mut self) -> Result<(), Setback> {
        let Some(progress) = self.work.next().await else { return std::future::pending().await };
        let house = self.house.clone();
        let scene = self.scene;
        match progress? {
            Progress::Appended { pen, count, term, snapshot, has_new_base } => {
                self.logged_count += count;
                self.confirmed_term = term;
                self.writing_since = None;
                if has_new_base {
                    let base = pen.entry.base.clone();
                    let trim = async move { log::trim(&house.process.store, scene, &base).await };
                    self.work.push(trim.map(|()| Ok(Progress::Trimmed)).boxed());
                } else if let Some(snapshot) = snapshot {
                    let covers = pen.entry.sequence;
                    let store = async move { store(&house, scene, snapshot).await };
                    self.work
                        .push(store.map(move |pieces| Ok(Progress::Stored(Base { pieces: pieces?, covers }))).boxed());
                }
                self.pen = Some(pen);
            }
            Progress::Stored(base) => self.new_base = Some(base),
            Progress::Trimmed => self.is_checkpointing = false,
        }
        Ok(())
    }

    /// Writes every record, and gives up the rest of its work. `None` means that the scene has another owner.
    pub(super) async fn finish(&mut self) -> Option<Pen> {
        while self.pen.is_none() {
            if let Err(Setback::Deposed) = self.progress().await {
                return None;
            }
        }
        self.work.clear();
        self.pen.take()?.append(&record::seal(&mem::take(&mut self.records))).await
    }
}

/// Returns the sequences of its pieces.
pub(super) async fn store(
    house: &House,
    scene: u32,
    Snapshot { ledger, world }: Snapshot,
) -> Result<Vec<u64>, Setback> {
    let encode = move || Saved { ledger, world: world.map(|to_bytes| to_bytes().into()) }.seal();
    let bytes = house.process.in_turn(&house.turns.checkpoints, encode).await.ok_or(Setback::Panicked)?;
    Ok(log::write_checkpoint(&house.process, scene, bytes).await)
}
