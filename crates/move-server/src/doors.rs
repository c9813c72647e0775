//! The players who wait to enter each scene.

use std::sync::Arc;

use move_core::Instant;
use parking_lot::Mutex;

use crate::seat::Seat;

/// A player on its way into a scene.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) seat: Arc<Seat>,
    /// A new player has none.
    pub(crate) luggage: Option<Luggage>,
}

/// What the scene before gave a player to take along.
#[derive(Debug)]
pub(crate) struct Luggage {
    pub(crate) packed_at: Instant,
    pub(crate) bytes: Vec<u8>,
}

#[derive(Debug, Default)]
pub(crate) struct Doors {
    /// By scene.
    queues: Mutex<Vec<Vec<Arrival>>>,
}

impl Doors {
    /// Returns the new scene's number, unless the numbers have run out.
    pub(crate) fn add_scene(&self) -> Option<u32> {
        let mut queues = self.queues.lock();
        let scene = u32::try_from(queues.len()).ok()?;
        queues.push(Vec::new());
        Some(scene)
    }

    pub(crate) fn scene_count(&self) -> usize {
        self.queues.lock().len()
    }

    /// How many wait, if there is such a scene.
    pub(crate) fn queue_length(&self, scene: u32) -> Option<usize> {
        self.queues.lock().get(scene as usize).map(Vec::len)
    }

    /// The scene must exist.
    pub(crate) fn push(&self, scene: u32, arrival: Arrival) {
        self.queues.lock()[scene as usize].push(arrival);
    }

    /// Those who may enter a scene whose clock is at `now`. Luggage from the future must wait.
    pub(crate) fn take_due(&self, scene: u32, now: Instant) -> Vec<Arrival> {
        let is_due = |arrival: &mut Arrival| arrival.luggage.as_ref().is_none_or(|luggage| luggage.packed_at <= now);
        self.queues.lock()[scene as usize].extract_if(.., is_due).collect()
    }
}
