//! Pulls the state of the next few due runs into the cache.
//!
//! A step follows a chain of pointers (run, states, track, channel, seat, target), and with many runs each link is a
//! cache miss that waits for the one before. Reading one link for a whole batch lets the misses overlap.

use core::hint::black_box;

use super::placement::TrackId;
use super::runner::Runner;
use crate::Targets;

/// Fewer runs stay in the cache by themselves.
const RUNS_MIN: usize = 2048;
const BATCH: usize = 32;
/// A step touches little of a larger action.
const PARTS_MAX: usize = 12;

impl<T: 'static> Runner<T> {
    pub(super) fn preload(&mut self, targets: &mut dyn Targets<T>) {
        if self.runs.len() < RUNS_MIN {
            return;
        }
        let batch = self.agenda.next_batch(BATCH);
        if batch.is_empty() {
            return;
        }
        let runs = batch.iter().filter_map(|(_, handle)| self.runs.get(handle.slot));
        for (_, handle) in batch {
            black_box(self.slots[handle.slot as usize]);
        }
        for run in runs.clone() {
            black_box((run.states.len(), run.tag, run.budget, run.is_paused));
        }
        let states = runs.filter(|run| run.states.len() <= PARTS_MAX).flat_map(|run| &run.states);
        states.clone().for_each(|state| _ = black_box((state.start, state.phase)));

        let mut tracks = [None::<TrackId>; BATCH * PARTS_MAX];
        let count =
            tracks.iter_mut().zip(states.filter_map(|state| state.track)).map(|(slot, id)| *slot = Some(id)).count();
        let mut own = [0; BATCH * PARTS_MAX];
        self.at_moment(|stores, moment| {
            for (index, store) in (0..).zip(stores.iter_mut()) {
                let ids = tracks[..count].iter().flatten().filter(|id| id.store == index);
                let count = own.iter_mut().zip(ids).map(|(slot, id)| *slot = id.track).count();
                store.preload(&own[..count], targets, moment);
            }
        });
    }
}
