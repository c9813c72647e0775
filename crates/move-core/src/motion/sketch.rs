//! A motion in floats. It is only ever drawn, so it need not agree to the bit.

use alloc::vec::Vec;

use super::ramp::FINE_PER_SECOND;
use super::{Arc, Brake, Motion, Stride, Timing};
use crate::{Easing, Instant};

const SECONDS_PER_MICRO: f64 = 1e-6;

/// A [`Trajectory`](crate::Trajectory) for platforms on which wide integers are slow. Instants are microseconds.
#[derive(Debug, Clone)]
pub struct Sketch {
    corners: Vec<Corner>,
    start: f64,
    end: f64,
    pace: Pace,
    /// In radians. It serves where the path has no direction.
    pub facing: f64,
    /// It faces that way throughout.
    pub keeps_facing: bool,
}

#[derive(Debug, Clone, Copy)]
struct Corner {
    point: [f64; 3],
    distance: f64,
}

/// Times are in seconds.
#[derive(Debug, Clone)]
enum Pace {
    Rest,
    Walk(Walk),
    Flight(Flight),
}

#[derive(Debug, Clone)]
struct Walk {
    lead_distance: f64,
    lead_time: f64,
    first_speed: f64,
    target_speed: f64,
    ramp_time: f64,
    brake_start: f64,
    brake_time: f64,
    brake_speed: f64,
    brake_distance: f64,
}

#[derive(Debug, Clone)]
struct Flight {
    easing: Easing,
    height: f64,
    time: f64,
    curve_time: f64,
}

impl Walk {
    fn of(Stride { origin, lead_micros, profile }: &Stride) -> Self {
        let (ramp, brake) = (&profile.ramp, &profile.brake);
        let (first_speed, target_speed) = (ramp.from.to_num::<f64>(), f64::from(ramp.to));
        let brakes = *brake != Brake::NEVER;
        Self {
            lead_distance: origin.to_num(),
            lead_time: *lead_micros as f64 * SECONDS_PER_MICRO,
            first_speed,
            target_speed,
            ramp_time: (target_speed - first_speed).abs() / f64::from(ramp.rate.max(1)),
            brake_start: if brakes { brake.start as f64 / FINE_PER_SECOND as f64 } else { f64::INFINITY },
            brake_time: brake.duration as f64 / FINE_PER_SECOND as f64,
            brake_speed: brake.speed.to_num(),
            brake_distance: if brakes { (profile.length - brake.from).to_num() } else { 0.0 },
        }
    }

    fn distance_and_speed(&self, elapsed: f64, length: f64) -> (f64, f64) {
        let time = elapsed - self.lead_time;
        if time < 0.0 {
            let speed = self.lead_distance / self.lead_time;
            return (speed * elapsed, speed);
        }
        if time >= self.brake_start {
            let left = 1.0 - (time - self.brake_start) / self.brake_time;
            return (length - left * left * self.brake_distance, left * self.brake_speed);
        }
        let gap = self.target_speed - self.first_speed;
        if time < self.ramp_time {
            let speed = self.first_speed + gap * time / self.ramp_time;
            return (self.lead_distance + (self.first_speed + speed) * time / 2.0, speed);
        }
        (self.lead_distance + self.target_speed * time - gap * self.ramp_time / 2.0, self.target_speed)
    }
}

impl Flight {
    fn of(arc: &Arc) -> Self {
        let [time, curve_time] = [arc.micros, arc.curve_micros].map(|micros| micros.max(1) as f64 * SECONDS_PER_MICRO);
        Self { easing: arc.easing, height: arc.height.into(), time, curve_time }
    }

    /// The curve's value and slope.
    fn curve(&self, elapsed: f64) -> (f64, f64) {
        let gone = elapsed / self.curve_time;
        let left = 1.0 - gone;
        match self.easing {
            Easing::Linear => (gone, 1.0),
            Easing::In => (gone * gone, 2.0 * gone),
            Easing::Out => (1.0 - left * left, 2.0 * left),
            Easing::InOut if gone < left => (2.0 * gone * gone, 4.0 * gone),
            Easing::InOut => (1.0 - 2.0 * left * left, 4.0 * left),
        }
    }

    /// The share of the way that is covered, and how much more is each second.
    fn share_and_rate(&self, elapsed: f64) -> (f64, f64) {
        let ((value, slope), (whole, _)) = (self.curve(elapsed), self.curve(self.time));
        (value / whole, slope / whole / self.curve_time)
    }
}

impl Sketch {
    pub(super) fn of(motion: &Motion) -> Self {
        let corner = |node: &super::Node| Corner { point: node.point().to_f64(), distance: node.distance.to_num() };
        Self {
            corners: motion.path.nodes().iter().map(corner).collect(),
            start: Self::instant(motion.start),
            end: Self::instant(motion.end),
            pace: match &motion.timing {
                Timing::Rest => Pace::Rest,
                Timing::Walk(stride) => Pace::Walk(Walk::of(stride)),
                Timing::Flight(arc) => Pace::Flight(Flight::of(arc)),
            },
            facing: motion.fixed_facing().unwrap_or(motion.facing).to_radians(),
            keeps_facing: motion.fixed_facing().is_some(),
        }
    }

    /// An instant as a sketch takes it. It is exact for 285 years.
    pub fn instant(at: Instant) -> f64 {
        at.as_micros() as f64
    }

    /// Whether it has yet to get to its last point.
    pub fn ends_after(&self, at: f64) -> bool {
        at < self.end
    }

    fn last(&self) -> &Corner {
        &self.corners[self.corners.len() - 1]
    }

    fn elapsed(&self, at: f64) -> f64 {
        if at > self.start { (at - self.start) * SECONDS_PER_MICRO } else { 0.0 }
    }

    /// How far along its path it is, and its speed over the ground.
    pub fn distance_and_speed(&self, at: f64) -> (f64, f64) {
        let length = self.last().distance;
        let (distance, speed) = match &self.pace {
            Pace::Walk(walk) if self.is_under_way(at) => walk.distance_and_speed(self.elapsed(at), length),
            Pace::Flight(flight) if self.is_under_way(at) => {
                let (share, rate) = flight.share_and_rate(self.elapsed(at));
                (share * length, rate * length)
            }
            _ => (length, 0.0),
        };
        (if distance < length { distance } else { length }, if at < self.start { 0.0 } else { speed })
    }

    fn is_under_way(&self, at: f64) -> bool {
        at < self.end && self.start < self.end
    }

    /// The leg that goes on from `distance`, or at the end the last one, as the corner that ends it. It has some
    /// length. 0 means that the path has none.
    pub fn leg_at(&self, distance: f64) -> usize {
        let length = self.last().distance;
        self.corners.partition_point(|corner| corner.distance <= distance && corner.distance < length)
    }

    /// Whether a leg, which is not 0, holds the whole stretch between two distances.
    pub fn leg_holds(&self, leg: usize, from: f64, to: f64) -> bool {
        self.corners[leg - 1].distance <= from && to <= self.corners[leg].distance
    }

    /// The two ends of a leg, which is not 0.
    pub fn leg_ends(&self, leg: usize) -> [[f64; 3]; 2] {
        [self.corners[leg - 1].point, self.corners[leg].point]
    }

    /// Where it is, given its distance and its leg at that instant.
    pub fn position(&self, at: f64, distance: f64, leg: usize) -> [f64; 3] {
        match &self.pace {
            Pace::Flight(flight) if self.is_under_way(at) => {
                let elapsed = self.elapsed(at);
                let [x, y, z] = between(&self.corners[0], self.last(), flight.share_and_rate(elapsed).0);
                let gone = elapsed / flight.time;
                [x, y + 4.0 * flight.height * gone * (1.0 - gone), z]
            }
            _ if leg == 0 || distance >= self.last().distance => self.last().point,
            _ => {
                let (from, to) = (&self.corners[leg - 1], &self.corners[leg]);
                between(from, to, (distance - from.distance) / (to.distance - from.distance))
            }
        }
    }
}

fn between(from: &Corner, to: &Corner, share: f64) -> [f64; 3] {
    let ([x, y, z], to) = (from.point, to.point);
    [x + (to[0] - x) * share, y + (to[1] - y) * share, z + (to[2] - z) * share]
}
