//! The one source of chance in a run.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[derive(Clone)]
pub(super) struct Chance(Arc<Mutex<Pcg64Mcg>>);

impl Chance {
    pub(super) fn new(seed: u64) -> Self {
        Self(Arc::new(Mutex::new(Pcg64Mcg::seed_from_u64(seed))))
    }

    pub(super) fn number(&self) -> u64 {
        self.0.lock().random()
    }

    pub(super) fn below(&self, end: usize) -> usize {
        self.0.lock().random_range(0..end)
    }

    pub(super) fn percent(&self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub(super) fn millis(&self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.0.lock().random_range(range))
    }
}
