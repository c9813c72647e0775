//! What judging a client costs the host, and how much of that the client may cause.
//!
//! Work is counted from the requests and the terrain, never from a clock, so it is the same in a replay.

use core::time::Duration;

use crate::ground::HEIGHT_SAMPLES_MAX;
use crate::math::wide;
use crate::{Fixed, Instant, Point, Rules, Terrain};

/// For any request, besides its legs.
pub(super) const REQUEST_WORK: u64 = 10;
const HEIGHT_SAMPLE_WORK: u64 = 5;
/// A search looks at this much more than the route that it finds.
pub(super) const SEARCH_FACTOR: u64 = 8;
/// One that finds nothing may have looked at the whole map.
pub(super) const FAILED_SEARCH_WORK: u64 = 250_000;

/// The work of checking a path and laying it on the ground.
pub(super) fn work_along(terrain: &dyn Terrain, start: Point, points: impl Iterator<Item = Point>) -> u64 {
    let detail = terrain.ground_detail();
    let mut work = 0;
    let mut length = Fixed::ZERO;
    let mut from = start;
    for to in points {
        work += u64::from(terrain.leg_work(from, to));
        if detail.is_some() {
            length = length.saturating_add(from.distance(to));
        }
        from = to;
    }
    let samples = detail.map_or(0, |detail| wide(length) / wide(detail.max(Fixed::ONE)));
    work + HEIGHT_SAMPLE_WORK * samples.min(HEIGHT_SAMPLES_MAX as i128) as u64
}

/// The work that a client has caused, as the instant by which its rate will have paid for it all.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Workload {
    pub(super) paid_at: Option<Instant>,
}

fn time_for(work: u64, rules: &Rules) -> Duration {
    Duration::from_micros(work.saturating_mul(1_000_000) / u64::from(rules.work_per_second.max(1)))
}

impl Workload {
    pub(super) fn add(&mut self, now: Instant, work: u64, rules: &Rules) {
        self.paid_at = Some(self.paid_at.map_or(now, |paid_at| paid_at.max(now)) + time_for(work, rules));
    }

    /// When another request may be judged, if that is after `now`.
    pub(super) fn wait_after(self, now: Instant, rules: &Rules) -> Option<Instant> {
        let paid_at = self.paid_at.filter(|&paid_at| paid_at > now)?;
        Some(paid_at - time_for(rules.work_burst.into(), rules)).filter(|&from| from > now)
    }
}
