//! Which scene ticks next. The threads of the pool take their work from here.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};

use move_core::Instant;
use parking_lot::{Condvar, Mutex};
use prometheus_client::metrics::histogram::Histogram;

use crate::stage::Stage;

/// A stage, with what the pool knows of it.
pub(super) struct Act {
    pub(super) stage: Stage,
    /// An error in one of the first scenes stops the server.
    pub(super) is_first: bool,
    pub(super) next_checkpoint: Instant,
    pub(super) tick_seconds: Histogram,
}

struct Slot {
    /// `None` while a thread has it.
    act: Option<Box<Act>>,
    due: Instant,
    /// Someone came to its door while a thread had it.
    is_woken: bool,
}

#[derive(Default)]
struct State {
    slots: BTreeMap<u32, Slot>,
    /// The scenes that no thread has.
    queue: BTreeSet<(Instant, u32)>,
    is_stopped: bool,
}

#[derive(Default)]
pub(super) struct Agenda {
    state: Mutex<State>,
    changed: Condvar,
}

impl Agenda {
    /// Adds a scene, or takes one back. It is next ticked at `due`, or as soon as it can be if it is woken.
    pub(super) fn put(&self, act: Box<Act>, due: Instant) {
        let scene = act.stage.scene();
        let mut state = self.state.lock();
        let was_woken = state.slots.get(&scene).is_some_and(|slot| slot.is_woken);
        let due = if was_woken { act.stage.next_tick() } else { due };
        state.slots.insert(scene, Slot { act: Some(act), due, is_woken: false });
        self.queue(&mut state, due, scene);
    }

    /// For a scene that a thread has, and does not give back.
    pub(super) fn forget(&self, scene: u32) {
        self.state.lock().slots.remove(&scene);
    }

    /// Waits for the next scene that is due. `None` means that the pool has stopped.
    pub(super) fn take(&self, now: impl Fn() -> Instant) -> Option<Box<Act>> {
        let mut state = self.state.lock();
        while !state.is_stopped {
            let Some(&(due, scene)) = state.queue.first() else {
                self.changed.wait(&mut state);
                continue;
            };
            let now = now();
            if now < due {
                self.changed.wait_for(&mut state, due.since(now));
                continue;
            }
            state.queue.pop_first();
            // Another thread may be asleep with no deadline.
            if !state.queue.is_empty() {
                self.changed.notify_one();
            }
            let slot = state.slots.get_mut(&scene)?;
            // One that was woken from a long rest is not late.
            slot.due = slot.act.as_ref().filter(|act| act.stage.is_resting).map_or(due, |_| now);
            return slot.act.take();
        }
        None
    }

    /// When the tick that has waited or run longest was due.
    pub(super) fn oldest_due(&self) -> Option<Instant> {
        let state = self.state.lock();
        let awaited = state.slots.values().filter(|slot| slot.act.as_ref().is_none_or(|act| !act.stage.is_resting));
        awaited.map(|slot| slot.due).min()
    }

    pub(super) fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.changed.notify_all();
    }

    /// Every scene, once no thread has any.
    pub(super) fn take_all(&self) -> Vec<Act> {
        let mut state = self.state.lock();
        state.queue.clear();
        std::mem::take(&mut state.slots).into_values().filter_map(|slot| Some(*slot.act?)).collect()
    }

    /// Ends a scene's rest.
    pub(super) fn waker(self: &Arc<Self>, scene: u32) -> Waker {
        Arc::new(Bell { agenda: Arc::downgrade(self), scene }).into()
    }

    fn queue(&self, state: &mut State, due: Instant, scene: u32) {
        state.queue.insert((due, scene));
        if state.queue.first() == Some(&(due, scene)) {
            self.changed.notify_one();
        }
    }
}

struct Bell {
    agenda: Weak<Agenda>,
    scene: u32,
}

impl Wake for Bell {
    fn wake(self: Arc<Self>) {
        let Some(agenda) = self.agenda.upgrade() else { return };
        let mut state = agenda.state.lock();
        let Some(slot) = state.slots.get_mut(&self.scene) else { return };
        let Some(next_tick) = slot.act.as_ref().map(|act| act.stage.next_tick()) else {
            slot.is_woken = true;
            return;
        };
        let old = std::mem::replace(&mut slot.due, next_tick);
        state.queue.remove(&(old, self.scene));
        agenda.queue(&mut state, next_tick, self.scene);
    }
}
