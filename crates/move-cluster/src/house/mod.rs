//! What the scenes of one node share.

mod lease;
mod numbers;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::ensure;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::Instant as Moment;

use crate::broker::{PIECE_BYTES_MAX, ProcessId};
use crate::letters::{Holding, Note, Roll};
use crate::process::Process;
use crate::settings::millis;
use lease::Lease;
pub(crate) use numbers::FIRST_INSTANCE;
use numbers::Numbers;

/// How long a node leaves a scene to others after it has failed to open it.
const SHUNNED_FOR: Duration = Duration::from_secs(10);
/// It must fit in the log's first entry.
const PLAN_BYTES_MAX: usize = PIECE_BYTES_MAX / 2;

/// What reaches a scene's task.
pub(crate) enum Message {
    Note(ProcessId, Note),
    /// It should see whether it is still the owner.
    Wake,
    /// It should pass the scene to another node.
    Release,
}

/// A scene that this node runs, or is trying to take.
pub(crate) struct Card {
    pub(crate) inbox: mpsc::Sender<Message>,
    /// `None` until it runs.
    pub(crate) holding: Option<Holding>,
    /// Since when its tick has waited or run.
    pub(crate) ticking_since: Option<Moment>,
}

/// How many calls of each kind the game may have at once.
pub(crate) struct Turns {
    pub(crate) ticks: Arc<Semaphore>,
    pub(crate) openings: Arc<Semaphore>,
    pub(crate) checkpoints: Arc<Semaphore>,
    pub(crate) logouts: Arc<Semaphore>,
}

pub(crate) struct House {
    pub(crate) process: Arc<Process>,
    pub(crate) lease: Lease,
    pub(crate) numbers: Numbers,
    pub(crate) turns: Turns,
    pub(crate) cards: Mutex<BTreeMap<u32, Card>>,
    pub(crate) first_scenes: u32,
    threads: u32,
    /// Each with its error, and when that was.
    shunned: Mutex<BTreeMap<u32, (String, Moment)>>,
    is_draining: AtomicBool,
}

impl House {
    pub(crate) fn new(process: Arc<Process>, threads: u32) -> Self {
        let turns = |count: u32| Arc::new(Semaphore::new(count as usize));
        Self {
            lease: Lease::new(millis(process.cluster.lease_ms)),
            numbers: Numbers::default(),
            turns: Turns { ticks: turns(threads), openings: turns(2), checkpoints: turns(2), logouts: turns(16) },
            cards: Mutex::default(),
            first_scenes: process.game.first_scenes(),
            threads,
            shunned: Mutex::default(),
            is_draining: AtomicBool::new(false),
            process,
        }
    }

    pub(crate) fn roll(&self) -> Roll {
        Roll {
            name: self.process.cluster.node.clone(),
            threads: self.threads,
            first_scenes: self.first_scenes,
            has_lease: self.lease.term().is_some(),
            is_draining: self.is_draining(),
            holdings: self.cards.lock().values().filter_map(|card| card.holding).collect(),
            shunned: self.shunned().into_keys().collect(),
        }
    }

    pub(crate) fn edit_card(&self, scene: u32, edit: impl FnOnce(&mut Card)) {
        self.cards.lock().get_mut(&scene).map(edit);
    }

    /// The number of a scene that is to be opened from this plan.
    pub(crate) fn number_for(&self, plan: &[u8]) -> anyhow::Result<u32> {
        ensure!(plan.len() <= PLAN_BYTES_MAX, "the plan has {} bytes, and at most {PLAN_BYTES_MAX} fit", plan.len());
        let scenes_max = self.process.server.limits.scenes;
        let mut atlas = self.process.atlas.lock();
        ensure!(
            atlas.scene_count() < scenes_max as usize,
            "{scenes_max} scenes are open, which is `server.limits.scenes`"
        );
        self.numbers.take().inspect(|&scene| atlas.expect(scene))
    }

    pub(crate) fn shun(&self, scene: u32, error: &anyhow::Error) {
        tracing::error!(scene, "cannot open the scene, so it is left to other nodes: {error:#}");
        self.shunned.lock().insert(scene, (format!("{error:#}"), Moment::now()));
    }

    /// Each with its error.
    pub(crate) fn shunned(&self) -> BTreeMap<u32, String> {
        let mut shunned = self.shunned.lock();
        shunned.retain(|_, (_, at)| at.elapsed() < SHUNNED_FOR);
        shunned.iter().map(|(&scene, (why, _))| (scene, why.clone())).collect()
    }

    pub(crate) fn begin_draining(&self) {
        self.is_draining.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Ordering::SeqCst)
    }
}
