//! Where the scenes leave their checkpoints for the thread that writes them.

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use move_core::Instant;
use parking_lot::{Condvar, Mutex};

use crate::world::Checkpoint;

/// One scene between two ticks.
pub(super) struct Snapshot {
    pub(super) at: Instant,
    pub(super) is_resting: bool,
    /// Each with the number of its hand-overs.
    pub(super) players: Vec<(u64, u64)>,
    pub(super) world: Option<Checkpoint>,
}

#[derive(Default)]
struct State {
    /// Only the newest of each scene waits, so a slow disk costs no memory.
    waiting: BTreeMap<u32, Snapshot>,
    is_wanted: bool,
    is_stopped: bool,
}

#[derive(Default)]
pub(super) struct Snapshots {
    state: Mutex<State>,
    changed: Condvar,
}

impl Snapshots {
    pub(super) fn put(&self, scene: u32, snapshot: Snapshot) {
        let older = self.state.lock().waiting.insert(scene, snapshot);
        // A large world is freed with nothing locked.
        drop(older);
        self.ask_for_write();
    }

    pub(super) fn forget(&self, scene: u32) {
        let older = self.state.lock().waiting.remove(&scene);
        drop(older);
        self.ask_for_write();
    }

    pub(super) fn ask_for_write(&self) {
        if !mem::replace(&mut self.state.lock().is_wanted, true) {
            self.changed.notify_one();
        }
    }

    /// Waits at least `pause`, and until there is something to write. False means that the server is stopping.
    pub(super) fn wait(&self, pause: Duration) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |state| !state.is_stopped, pause);
        self.changed.wait_while(&mut state, |state| !state.is_wanted && !state.is_stopped);
        !state.is_stopped
    }

    pub(super) fn take(&self) -> BTreeMap<u32, Snapshot> {
        let mut state = self.state.lock();
        state.is_wanted = false;
        mem::take(&mut state.waiting)
    }

    pub(super) fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.changed.notify_one();
    }
}
