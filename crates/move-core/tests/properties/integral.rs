//! Speed and distance against a model in real numbers, which knows nothing of anchors or closed forms.

use std::time::Duration;

use move_core::{
    Attributes, Context, EventKind, Fixed, Instant, Modifier, Move, Mover, OpenGround, Point, RATE_MAX, SPEED_MAX,
    UnitId,
};
use proptest::collection::vec;
use proptest::prelude::*;

/// The accuracy that the library promises: world units, units per second, and seconds.
const TOLERANCE: f64 = 0.05;
const TIME_TOLERANCE: f64 = 1e-4;

#[derive(Debug, Clone, Copy, Default)]
struct Model {
    time: f64,
    covered: f64,
    speed: f64,
    length: f64,
    target: f64,
    acc: f64,
    dec: f64,
    brakes: bool,
    braking_rate: Option<f64>,
}

/// The first time up to `limit` at which `holds`, which must then go on holding.
fn first_time(limit: f64, holds: impl Fn(f64) -> bool) -> Option<f64> {
    let halve = |(low, high): (f64, f64), _| {
        let middle = f64::midpoint(low, high);
        if holds(middle) { (low, middle) } else { (middle, high) }
    };
    holds(limit).then(|| (0..60).fold((0.0, limit), halve).1)
}

impl Model {
    fn after(self, span: f64, rate: f64) -> Self {
        let covered = self.covered + self.speed * span + rate * span * span / 2.0;
        Self { time: self.time + span, covered, speed: self.speed + rate * span, ..self }
    }

    fn must_brake(self) -> bool {
        self.brakes && self.dec > 0.0 && self.speed.powi(2) >= 2.0 * self.dec * (self.length - self.covered)
    }

    /// Goes through the phases of one rate each, and notes when each of `marks` is passed.
    fn advance_to(&mut self, to: f64, marks: &[f64], passed: &mut Vec<f64>) {
        while self.time < to && self.covered < self.length {
            let ramp = if self.speed < self.target { self.acc } else { -self.dec };
            if self.braking_rate.is_none() && ramp == 0.0 {
                self.speed = self.target;
            }
            if self.braking_rate.is_none() && self.must_brake() {
                self.braking_rate = Some(self.speed.powi(2) / (2.0 * (self.length - self.covered)));
            }
            let (rate, goal) = self.braking_rate.map_or((ramp, self.target), |rate| (-rate, 0.0));
            let (rate, phase) = if self.speed == goal { (0.0, f64::MAX) } else { (rate, (goal - self.speed) / rate) };
            let (start, mut span) = (*self, phase.min(to - self.time));
            if self.braking_rate.is_none() {
                span = first_time(span, |span| start.after(span, rate).must_brake()).unwrap_or(span);
            }
            *self = start.after(span, rate);
            if span == phase {
                self.speed = goal;
                self.covered = if self.braking_rate.is_some() { self.length } else { self.covered };
            }
            for &mark in marks[passed.len()..].iter().take_while(|&&mark| mark <= self.covered) {
                let is_last_while_braking = self.braking_rate.is_some() && mark == self.length;
                let reached = first_time(span, |span| start.after(span, rate).covered >= mark);
                passed.push(start.time + reached.filter(|_| !is_last_while_braking).unwrap_or(span));
            }
        }
        if self.covered >= self.length {
            (self.covered, self.speed) = (self.length, 0.0);
        }
        self.time = to;
    }
}

fn point_at(points: &[[f64; 3]], marks: &[f64], distance: f64) -> [f64; 3] {
    let Some(leg) = marks.iter().position(|&mark| mark > distance) else { return points[points.len() - 1] };
    let from = if leg == 0 { 0.0 } else { marks[leg - 1] };
    let share = (distance - from) / (marks[leg] - from);
    [0, 1, 2].map(|axis| points[leg][axis] + share * (points[leg + 1][axis] - points[leg][axis]))
}

fn seconds(at: Instant) -> f64 {
    at.as_micros() as f64 / 1e6
}

fn up_to(most: u32) -> impl Strategy<Value = u32> {
    (1..=most, 0..most.ilog2()).prop_map(|(value, shift)| (value >> shift).max(1))
}

proptest! {
    #![proptest_config(crate::config(1024))]

    #[test]
    fn distance_is_the_integral_of_speed_with_none_lost_at_waypoints(
        legs in vec((-400..400, -400..400, prop_oneof![Just(1), Just(40), Just(1000)]), 1..40),
        [acc, dec] in [0, 1].map(|_| prop_oneof![1 => Just(0), 4 => 20..5000_u32]),
        (accelerate, brake) in any::<(bool, bool)>(),
        changes in vec((50..2000_u32, 1..3_000_000_u64), 1..10),
    ) {
        let path: Vec<Point> = legs.iter().scan(Point::ZERO, |at, &(x, z, shrink)| {
            *at = *at + Point::new(x / shrink, (x - z) / shrink / 4, z / shrink);
            Some(*at)
        }).collect();
        let points: Vec<_> = [Point::ZERO].iter().chain(&path).map(|point| point.to_f64()).collect();
        let marks: Vec<_> = points.windows(2).scan(0.0, |sum, leg| {
            *sum += (leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2]);
            Some(*sum)
        }).collect();
        let length = marks[marks.len() - 1];
        prop_assume!(length > 0.0);

        let (mut events, mut passed) = (Vec::new(), Vec::new());
        let cx = &mut Context::new(&OpenGround, &mut events);
        let attributes = Attributes::from_speed(changes[0].0 as i32).with_ramps(acc, dec);
        let mut unit = Mover::new(UnitId::new(0), Instant::ZERO, Point::ZERO, attributes).unwrap();
        let mut order = Move::along(path);
        // The model has one rate for slowing down and braking, so an instant change goes without the brake.
        (order.accelerate, order.brake) = (accelerate, brake && accelerate);
        unit.walk(cx, &order).unwrap();
        let [acc, dec] = [acc, dec].map(|rate| if accelerate { f64::from(rate) } else { 0.0 });
        let mut model = Model { length, acc, dec, brakes: order.brake, ..Model::default() };
        for (target, wait) in changes.into_iter().chain([(2000, 200_000_000)]) {
            unit.add_modifier(cx, 0, Modifier::locking(target), None).unwrap();
            model.target = target.into();
            let start = unit.now();
            for quarter in 1..=4 {
                unit.advance_to(cx, start + Duration::from_micros(wait * quarter / 4));
                model.advance_to(seconds(unit.now()), &marks, &mut passed);
                let (found, expected) = (unit.position().to_f64(), point_at(&points, &marks, model.covered));
                prop_assert!((0..3).all(|axis| (found[axis] - expected[axis]).abs() < TOLERANCE), "{found:?} {expected:?}");
                let [left, speed] = [unit.distance_left_at(unit.now()), unit.speed_at(unit.now())].map(Fixed::to_num::<f64>);
                prop_assert!((length - left - model.covered).abs() < TOLERANCE, "{left} left, {model:?}");
                prop_assert!(model.time < 1e-6 || (speed - model.speed).abs() < TOLERANCE, "speed {speed}, {model:?}");
            }
        }
        let reached = events.iter().filter(|event| matches!(event.kind, EventKind::WaypointReached { .. }));
        let reached: Vec<_> = reached.map(|event| seconds(event.at)).collect();
        prop_assert_eq!(reached.len(), marks.len());
        prop_assert_eq!(passed.len(), marks.len());
        prop_assert!(reached.iter().zip(&passed).all(|(a, b)| (a - b).abs() < TIME_TOLERANCE), "{reached:?} {passed:?}");
    }

    #[test]
    fn speed_goes_to_its_target_at_its_rate_and_never_past_it(
        [acc, dec] in [0, 1].map(|_| up_to(RATE_MAX)),
        changes in vec((up_to(SPEED_MAX), vec(up_to(2_000_000), 1..6)), 1..8),
    ) {
        let mut events = Vec::new();
        let cx = &mut Context::new(&OpenGround, &mut events);
        let (start, end) = ([-1_000_000_000, 0, 0], [1_000_000_000, 0, 1]);
        let mut unit = Mover::new(UnitId::new(0), Instant::ZERO, start, Attributes::from_speed(1).with_ramps(acc, dec)).unwrap();
        unit.walk(cx, &Move::to(end)).unwrap();
        for (target, waits) in changes {
            let before = unit.speed_at(unit.now());
            unit.add_modifier(cx, 0, Modifier::locking(target), None).unwrap();
            prop_assert_eq!(unit.speed_at(unit.now()), before);
            for wait in waits {
                let (from, target) = (unit.speed_at(unit.now()), Fixed::from(target));
                unit.advance_to(cx, unit.now() + Duration::from_micros(wait.into()));
                let speed = unit.speed_at(unit.now());
                prop_assert!((from.min(target)..=from.max(target)).contains(&speed), "{from} to {target} gave {speed}");
                let change = f64::from(if from < target { acc } else { dec }) * f64::from(wait) / 1e6;
                let expected = change.min(from.dist(target).to_num());
                prop_assert!((from.dist(speed).to_num::<f64>() - expected).abs() < 1e-4, "{from} to {target} gave {speed}");
            }
        }
    }
}
