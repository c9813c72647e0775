//! The scenes that are open, and the players who wait to enter each.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::task::Waker;

use anyhow::{Context, ensure};
use move_core::Instant;
use parking_lot::Mutex;

use crate::seat::Seat;

/// More wait for the next tick, so that a crowd at the door makes no tick late.
const ARRIVALS_PER_TICK_MAX: usize = 256;

/// The game's own bytes, from which it makes the world of an instance.
pub(crate) type Plan = Arc<[u8]>;

/// A player on its way into a scene. Its seat has its luggage.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) seat: Arc<Seat>,
    /// The scene's clock must have reached this, or a saved unit would come from the future.
    pub(crate) due: Instant,
    /// Where it goes back to if this scene closes first.
    pub(crate) from: Option<u32>,
}

#[derive(Debug)]
struct Door {
    queue: Vec<Arrival>,
    /// What the game opened it with, if it did so at run time. No join can ask for such a scene.
    plan: Option<Plan>,
    is_closing: bool,
    /// For a scene that rests while nobody is in it.
    waker: Option<Waker>,
}

impl Door {
    fn wake(&self) {
        self.waker.iter().for_each(Waker::wake_by_ref);
    }
}

#[derive(Debug, Default)]
struct State {
    doors: BTreeMap<u32, Door>,
    /// No number is used twice.
    next_scene: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Doors(Mutex<State>);

impl Doors {
    /// Returns the new scene's number.
    pub(crate) fn open(&self, plan: Option<Plan>, scenes_max: u32) -> anyhow::Result<u32> {
        let mut state = self.0.lock();
        ensure!(
            state.doors.len() < scenes_max as usize,
            "{scenes_max} scenes are open, which is `server.limits.scenes`"
        );
        let scene = state.next_scene;
        state.next_scene = scene.checked_add(1).context("every scene number is taken")?;
        state.doors.insert(scene, Door { queue: Vec::new(), plan, is_closing: false, waker: None });
        Ok(scene)
    }

    /// Takes no more arrivals, and asks its stage to end. False means that there is no such scene.
    pub(crate) fn close(&self, scene: u32) -> bool {
        let mut state = self.0.lock();
        let Some(door) = state.doors.get_mut(&scene) else { return false };
        door.is_closing = true;
        door.wake();
        true
    }

    /// Returns those who were still waiting.
    pub(crate) fn remove(&self, scene: u32) -> Vec<Arrival> {
        self.0.lock().doors.remove(&scene).map(|door| door.queue).unwrap_or_default()
    }

    pub(crate) fn is_open(&self, scene: u32) -> bool {
        self.0.lock().doors.get(&scene).is_some_and(|door| !door.is_closing)
    }

    pub(crate) fn count(&self) -> usize {
        self.0.lock().doors.len()
    }

    /// The last of the scenes that a join can ask for.
    pub(crate) fn last_public(&self) -> Option<u32> {
        self.0.lock().doors.iter().rfind(|(_, door)| door.plan.is_none()).map(|(&scene, _)| scene)
    }

    /// How many wait, if there is such a scene for this kind of newcomer.
    pub(crate) fn queue_length(&self, scene: u32, may_be_private: bool) -> Option<usize> {
        let state = self.0.lock();
        let door =
            state.doors.get(&scene).filter(|door| !door.is_closing && (may_be_private || door.plan.is_none()))?;
        Some(door.queue.len())
    }

    /// Gives the arrival back if there is no such scene.
    pub(crate) fn push(&self, scene: u32, arrival: Arrival) -> Result<(), Arrival> {
        let mut state = self.0.lock();
        let Some(door) = state.doors.get_mut(&scene).filter(|door| !door.is_closing) else { return Err(arrival) };
        door.queue.push(arrival);
        door.wake();
        Ok(())
    }

    /// Those who may enter a scene whose clock is at `now`, in their order.
    pub(crate) fn take_due(&self, scene: u32, now: Instant) -> Vec<Arrival> {
        let mut state = self.0.lock();
        let Some(door) = state.doors.get_mut(&scene) else { return Vec::new() };
        door.queue.extract_if(.., |arrival| arrival.due <= now).take(ARRIVALS_PER_TICK_MAX).collect()
    }
}

#[cfg(feature = "sockets")]
impl Doors {
    /// Opens a scene under the number that it had before a restart.
    pub(crate) fn reopen(&self, scene: u32, plan: Option<Plan>) {
        let mut state = self.0.lock();
        state.next_scene = state.next_scene.max(scene.saturating_add(1));
        state.doors.insert(scene, Door { queue: Vec::new(), plan, is_closing: false, waker: None });
    }

    pub(crate) fn skip_numbers_below(&self, next_scene: u32) {
        let mut state = self.0.lock();
        state.next_scene = state.next_scene.max(next_scene);
    }

    /// The next number, and each open scene with its plan.
    pub(crate) fn list(&self) -> (u32, Vec<(u32, Option<Plan>)>) {
        let state = self.0.lock();
        (state.next_scene, state.doors.iter().map(|(&scene, door)| (scene, door.plan.clone())).collect())
    }

    /// It is woken with the doors locked.
    pub(crate) fn set_waker(&self, scene: u32, waker: Waker) {
        self.0.lock().doors.entry(scene).and_modify(|door| door.waker = Some(waker));
    }
}
