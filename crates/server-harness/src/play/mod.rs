//! A small game to try things on, with no I/O: players that play by themselves, and a host that makes things happen.

mod bot;
mod director;
mod habits;

use std::time::Duration;

pub use bot::{Bot, BotCounts};
pub use director::{Director, Effect, Tag};
pub use habits::Style;
pub(crate) use habits::{FrameRate, Habits, Input};
use move_core::{Passage, Point};
use move_nav::{Cell, Grid};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// Draws that may miss before a search for a spot gives up.
const TRIES_MAX: usize = 200;

/// The generator for one of the independent streams of a seed.
pub(crate) fn random(seed: u64, stream: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>() ^ stream)
}

pub(crate) fn millis_in(random: &mut impl Rng, range: std::ops::Range<u64>) -> Duration {
    Duration::from_micros(random.random_range(range.start * 1000..range.end * 1000))
}

/// The centre of a cell that can be reached from `from`, and is at most `cells` away along each axis.
pub(crate) fn spot_near(
    grid: &Grid,
    from: Point,
    cells: u32,
    passage: Passage,
    random: &mut impl Rng,
) -> Option<Point> {
    let Cell { column, row } = grid.cell_at(from)?;
    let mut near = |middle: u32, count: u32| {
        random.random_range(middle.saturating_sub(cells)..=middle.saturating_add(cells).min(count - 1))
    };
    let mut spots =
        (0..TRIES_MAX).map(|_| grid.centre(Cell::new(near(column, grid.columns()), near(row, grid.rows()))));
    spots.find(|&spot| !from.is_within(1.into(), spot) && grid.is_reachable(from, spot, passage))
}
