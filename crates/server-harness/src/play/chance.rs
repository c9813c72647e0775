//! Seeded draws: generators, and spans of time.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The generator for one of the independent streams of a seed.
pub(crate) fn random(seed: u64, stream: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>() ^ stream)
}

pub(crate) fn millis_in(random: &mut impl Rng, range: std::ops::Range<u64>) -> Duration {
    Duration::from_micros(random.random_range(range.start * 1000..range.end * 1000))
}
