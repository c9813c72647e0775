//! One 50 ms tick of many units on 32-point paths: `advance-10k`, `advance-100k`, `positions-10k` and `resting`.
//!
//! The rival is the usual float loop. Both sides report every waypoint, and are checked to agree.

use std::collections::VecDeque;
use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Bencher, Criterion, criterion_group, criterion_main};
use move_core::{EventKind, Heading, Move, OpenGround, Point, Rules};
use move_scene::{Scene, Unit};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

const TICK: Duration = Duration::from_millis(50);
const SPEED: i32 = 600;
/// No path ends within this many ticks. A side then starts afresh, off the clock.
const TICKS_PER_RUN: u32 = 750;

/// A start and 32 points. The first leg has any length up to 900, which spreads the waypoints over the ticks.
fn paths(count: usize) -> impl Iterator<Item = Vec<[i32; 3]>> {
    let mut random = Pcg32::seed_from_u64(7);
    (0..count).map(move |_| {
        let mut at = Point::new((random.next_u32() % 50_000) as i32, 0, (random.next_u32() % 50_000) as i32);
        let legs = (0..=32).map(|leg| {
            let length = if leg == 1 { 1 + random.next_u32() % 900 } else { 800 + random.next_u32() % 200 };
            at = (at + Heading(random.next_u32() as u16).step(length.into())).round().into();
            at.round()
        });
        legs.collect()
    })
}

trait Side: Clone {
    /// Returns the number of waypoints reached.
    fn tick(&mut self) -> usize;
    /// Returns the x of the first unit.
    fn read_positions(&mut self) -> f64;
}

#[derive(Clone)]
struct Ours {
    scene: Scene<OpenGround>,
    positions: Vec<Point>,
}

impl Ours {
    /// After each moving unit come `resting` that stay where they are.
    fn new(count: usize, resting: usize) -> Self {
        let mut scene = Scene::new(OpenGround, Rules::default());
        for path in paths(count) {
            let unit = Unit::at(path[0]).with_speed(SPEED);
            let mover = scene.spawn(unit).unwrap();
            scene.command(mover, Move::along(path[1..].iter().copied())).unwrap();
            (0..resting).for_each(|_| _ = scene.spawn(unit).unwrap());
        }
        scene.drain_events().for_each(drop);
        Self { scene, positions: Vec::new() }
    }
}

impl Side for Ours {
    fn tick(&mut self) -> usize {
        self.scene.advance(TICK);
        self.scene.drain_events().filter(|event| matches!(event.kind, EventKind::WaypointReached { .. })).count()
    }

    fn read_positions(&mut self) -> f64 {
        self.scene.positions(&mut self.positions);
        black_box(&self.positions)[0].to_f64()[0]
    }
}

#[derive(Clone)]
struct FloatUnit {
    position: [f32; 3],
    direction: [f32; 3],
    speed: f32,
    /// To the first waypoint, so that a plain step needs no square root.
    distance_left: f32,
    waypoints: VecDeque<[f32; 3]>,
}

impl FloatUnit {
    fn aim(&mut self) {
        let Some(target) = self.waypoints.front() else {
            (self.speed, self.distance_left) = (0.0, f32::INFINITY);
            return;
        };
        let offset = [0, 1, 2].map(|axis| target[axis] - self.position[axis]);
        self.distance_left = (offset[0] * offset[0] + offset[2] * offset[2]).sqrt();
        self.direction = offset.map(|part| part / self.distance_left);
    }
}

#[derive(Clone)]
struct Rival {
    units: Vec<FloatUnit>,
    reached: Vec<(u32, [f32; 3])>,
    positions: Vec<[f32; 3]>,
}

impl Rival {
    fn new(count: usize) -> Self {
        let units = paths(count).map(|path| {
            let mut waypoints: VecDeque<_> = path.iter().map(|point| point.map(|value| value as f32)).collect();
            let position = waypoints.pop_front().unwrap();
            let mut unit =
                FloatUnit { position, direction: [0.0; 3], speed: SPEED as f32, distance_left: 0.0, waypoints };
            unit.aim();
            unit
        });
        Self { units: units.collect(), reached: Vec::new(), positions: Vec::new() }
    }
}

impl Side for Rival {
    fn tick(&mut self) -> usize {
        let seconds = black_box(TICK).as_secs_f32();
        self.reached.clear();
        for (unit, index) in self.units.iter_mut().zip(0..) {
            let mut step = unit.speed * seconds;
            while step >= unit.distance_left {
                step -= unit.distance_left;
                unit.position = unit.waypoints.pop_front().unwrap_or(unit.position);
                self.reached.push((index, unit.position));
                unit.aim();
            }
            unit.distance_left -= step;
            unit.position = [0, 1, 2].map(|axis| unit.position[axis] + unit.direction[axis] * step);
        }
        black_box(&self.reached).len()
    }

    fn read_positions(&mut self) -> f64 {
        self.positions.clear();
        self.positions.extend(self.units.iter().map(|unit| unit.position));
        black_box(&self.positions)[0][0].into()
    }
}

fn time<S: Side>(fresh: &S, reads_positions: bool) -> impl FnMut(&mut Bencher<'_>) {
    let (mut side, mut ticks) = (fresh.clone(), 0);
    move |bencher| {
        bencher.iter_custom(|mut count| {
            let mut total = Duration::ZERO;
            while count > 0 {
                if ticks == TICKS_PER_RUN {
                    (side, ticks) = (fresh.clone(), 0);
                }
                let (batch, start) = (count.min((TICKS_PER_RUN - ticks).into()), Instant::now());
                for _ in 0..batch {
                    black_box((side.tick(), reads_positions.then(|| side.read_positions())));
                }
                (total, count, ticks) = (total + start.elapsed(), count - batch, ticks + batch as u32);
            }
            total
        });
    }
}

fn compare<S: Side>(criterion: &mut Criterion, name: &str, reads_positions: bool, sides: impl FnOnce() -> (Ours, S)) {
    // Building the larger scenes takes seconds, so rows that criterion would skip are not built.
    if std::env::args().any(|word| word.starts_with('^') && word != format!("^{name}/")) {
        return;
    }
    let (ours, rival) = sides();
    let (mut our_run, mut rival_run) = (ours.clone(), rival.clone());
    let [our_count, rival_count] =
        (0..100).fold([0, 0], |[ours, rival], _| [ours + our_run.tick(), rival + rival_run.tick()]);
    assert!(
        our_count > 0 && our_count.abs_diff(rival_count) <= our_count / 1000,
        "{our_count} and {rival_count} waypoints"
    );
    assert!((our_run.read_positions() - rival_run.read_positions()).abs() < 1.0);
    drop((our_run, rival_run));

    let mut group = criterion.benchmark_group(name);
    group.sample_size(30).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(2));
    group.bench_function("ours", time(&ours, reads_positions)).bench_function("rival", time(&rival, reads_positions));
    group.finish();
}

fn units(criterion: &mut Criterion) {
    compare(criterion, "advance-10k", false, || (Ours::new(10_000, 0), Rival::new(10_000)));
    compare(criterion, "advance-100k", false, || (Ours::new(100_000, 0), Rival::new(100_000)));
    compare(criterion, "positions-10k", true, || (Ours::new(10_000, 0), Rival::new(10_000)));
    compare(criterion, "resting", false, || (Ours::new(1000, 100), Ours::new(1000, 0)));
}

criterion_group!(benches, units);
criterion_main!(benches);
