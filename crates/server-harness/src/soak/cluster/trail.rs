//! Where a bot has been and was going, and so how much of that a server has lost.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use move_core::Request;

const SPEED: f64 = 600.0;
const STEP_EVERY: Duration = Duration::from_millis(30);
/// Longer than any outage.
const MEMORY: Duration = Duration::from_secs(60);

/// Its x and z.
type Spot = [f64; 2];

/// In both lists the newest is first.
#[derive(Default)]
pub(super) struct Trail {
    steps: VecDeque<(Instant, Spot)>,
    /// Each from where the hero was as it was sent.
    paths: VecDeque<(Instant, Vec<Spot>)>,
}

fn flat(&[x, _, z]: &[i32; 3]) -> Spot {
    [x.into(), z.into()]
}

fn distance_to_leg(spot: Spot, from: Spot, to: Spot) -> f64 {
    let [along, offset] = [to, spot].map(|end| [end[0] - from[0], end[1] - from[1]]);
    let share = (along[0] * offset[0] + along[1] * offset[1]) / (along[0].powi(2) + along[1].powi(2)).max(1.0);
    let share = share.clamp(0.0, 1.0);
    (offset[0] - share * along[0]).hypot(offset[1] - share * along[1])
}

impl Trail {
    /// The server has given it a place, and perhaps a path from there.
    pub(super) fn starting(now: Instant, from: [i32; 3], path: &[[i32; 3]]) -> Self {
        Self {
            steps: [(now, flat(&from))].into(),
            paths: [(now, [from].iter().chain(path).map(flat).collect())].into(),
        }
    }

    pub(super) fn step(&mut self, now: Instant, at: [i32; 3]) {
        if self.steps.front().is_none_or(|&(last, _)| now >= last + STEP_EVERY) {
            self.steps.pop_back_if(|(oldest, _)| now > *oldest + MEMORY);
            self.steps.push_front((now, flat(&at)));
        }
    }

    pub(super) fn note(&mut self, now: Instant, request: &Request) {
        if !request.path.is_empty() {
            self.paths.pop_back_if(|(oldest, _)| now > *oldest + MEMORY);
            self.paths.push_front((now, [request.position].iter().chain(&request.path).map(flat).collect()));
        }
    }

    /// How far a hero that is found here is behind what its bot had done by `silent_at`: the time to run to some point
    /// of the trail, and from when the bot was there. One that has gone on along the path that it then had is not behind.
    pub(super) fn loss(&self, found_at: [i32; 3], silent_at: Instant) -> Option<Duration> {
        let found_at = flat(&found_at);
        let running = |from, to| Duration::from_secs_f64(distance_to_leg(found_at, from, to) / SPEED);
        let behind = self.steps.iter().map(|&(at, spot)| running(spot, spot) + (silent_at - at));
        let ahead = self.way_ahead(silent_at).unwrap_or_default();
        behind.chain(ahead.windows(2).map(|leg| running(leg[0], leg[1]))).min()
    }

    fn way_ahead(&self, at: Instant) -> Option<Vec<Spot>> {
        let &(_, spot) = self.steps.iter().find(|&&(stepped_at, _)| stepped_at <= at)?;
        let (_, path) = self.paths.iter().find(|&&(sent_at, _)| sent_at <= at)?;
        let offness = |&index: &usize| distance_to_leg(spot, path[index - 1], path[index]) as u64;
        Some([&[spot], &path[(1..path.len()).min_by_key(offness)?..]].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hero_that_is_behind_or_has_missed_a_turn_has_lost_that_long() {
        let start = Instant::now();
        let second = |count: i32| start + Duration::from_secs(count as u64);
        let mut trail = Trail::starting(start, [0, 0, 0], &[[6000, 0, 0]]);
        (1..=2).for_each(|count| trail.step(second(count), [600 * count, 0, 0]));
        let loss = |trail: &Trail, at, count| trail.loss(at, second(count)).unwrap().as_secs_f64();
        assert_eq!([600, 1200, 6000].map(|x| loss(&trail, [x, 0, 0], 2)), [1.0, 0.0, 0.0]);

        trail.paths.push_front((second(2), vec![[1200.0, 0.0], [1200.0, 6000.0]]));
        (1..=2).for_each(|count| trail.step(second(2 + count), [1200, 0, 600 * count]));
        assert_eq!([[1200, 0, 0], [1200, 0, 600], [1200, 0, 3000]].map(|at| loss(&trail, at, 4)), [2.0, 1.0, 0.0]);
        assert!(loss(&trail, [6000, 0, 0], 4) > 2.0);
    }
}
