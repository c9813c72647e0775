//! One 60 Hz frame of 50,000 actions: `tween` (against bevy_tweening, with the `bevy` feature), `tween-floor` (against
//! a bare loop) and `tween-nested` (against our own simple moves).

use std::hint::black_box;
use std::time::{Duration, Instant};

use action_system::{
    Curve, Node, Position, Runner, delay, fade_to, move_by, move_to, property, scale_to, secs, sequence,
};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const COUNT: usize = 50_000;
const FRAME: Duration = Duration::from_micros(16_667);
const FRAMES_PER_ROUND: u64 = 60;
const CHECKED_FRAMES: u32 = 60;

/// Every side moves a packed position, which is the layout that suits the bare loop best.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "bevy", derive(bevy::prelude::Component))]
struct Dot {
    position: [f32; 2],
}
property!(Position: [f32; 2] = Dot.position);

struct Move {
    from: [f32; 2],
    to: [f32; 2],
    duration: Duration,
}

/// The moves take over a week, so none ends while it is measured. They go at about 100 units a second.
fn moves() -> impl Iterator<Item = Move> {
    (0..COUNT).map(|i| Move {
        from: [(i % 250) as f32, (i / 250) as f32],
        to: [1e8 + i as f32 * 100.0, -5e7],
        duration: Duration::from_secs(1_000_000 + i as u64),
    })
}

trait Side {
    fn frame(&mut self);
    fn dots(&mut self) -> Vec<Dot>;
}

struct Ours {
    runner: Runner<Dot>,
    dots: Vec<Dot>,
}

impl Ours {
    fn new() -> Self {
        let mut runner = Runner::new();
        for (id, Move { to, duration, .. }) in (0..).zip(moves()) {
            runner.run(id, move_to(duration, to)).expect("the move is valid");
        }
        Self { runner, dots: moves().map(|Move { from, .. }| Dot { position: from }).collect() }
    }
}

impl Side for Ours {
    fn frame(&mut self) {
        self.runner.advance(FRAME, &mut self.dots).expect("the frame is within the limits");
        black_box((&mut self.dots, self.runner.events()));
    }

    fn dots(&mut self) -> Vec<Dot> {
        assert_eq!(self.runner.count(action_system::Select::All), COUNT, "a move ended");
        self.dots.clone()
    }
}

struct Line {
    from: [f32; 2],
    delta: [f32; 2],
    start: f32,
    per_second: f32,
}

/// The least that tweens with their own starts and durations can do.
struct BareLoop {
    now: Duration,
    lines: Vec<Line>,
    dots: Vec<Dot>,
}

impl BareLoop {
    fn new() -> Self {
        let line = |Move { from, to, duration }| Line {
            from,
            delta: [to[0] - from[0], to[1] - from[1]],
            start: 0.0,
            per_second: duration.as_secs_f32().recip(),
        };
        Self { now: Duration::ZERO, lines: moves().map(line).collect(), dots: vec![Dot { position: [0.0; 2] }; COUNT] }
    }
}

impl Side for BareLoop {
    fn frame(&mut self) {
        self.now += FRAME;
        let now = self.now.as_secs_f32();
        for (dot, line) in self.dots.iter_mut().zip(&self.lines) {
            let u = ((now - line.start) * line.per_second).clamp(0.0, 1.0);
            dot.position = [line.from[0] + line.delta[0] * u, line.from[1] + line.delta[1] * u];
        }
        black_box(&mut self.dots);
    }

    fn dots(&mut self) -> Vec<Dot> {
        self.dots.clone()
    }
}

#[cfg(feature = "bevy")]
mod with_bevy {
    use bevy::prelude::{App, EaseFunction, Entity, Mut};
    use bevy_tweening::{Lens, Tween, TweenAnim, TweeningPlugin};

    use super::{Criterion, Dot, FRAME, Move, Side, black_box, compare, moves};

    impl Lens<Dot> for Move {
        fn lerp(&mut self, mut dot: Mut<'_, Dot>, ratio: f32) {
            dot.position = [0, 1].map(|axis| self.from[axis] + (self.to[axis] - self.from[axis]) * ratio);
        }
    }

    struct BevyTweening {
        app: App,
        entities: Vec<Entity>,
    }

    impl Side for BevyTweening {
        /// What the plugin's system does, without the cost of Bevy's schedule.
        fn frame(&mut self) {
            TweenAnim::step_all(self.app.world_mut(), FRAME);
            black_box(self.app.world_mut());
        }

        fn dots(&mut self) -> Vec<Dot> {
            self.entities.iter().map(|&entity| *self.app.world().get(entity).expect("the dot exists")).collect()
        }
    }

    pub fn tween(criterion: &mut Criterion) {
        let mut app = App::new();
        app.add_plugins(TweeningPlugin);
        let spawn = |lens: Move| {
            let dot = Dot { position: lens.from };
            app.world_mut().spawn((dot, TweenAnim::new(Tween::new(EaseFunction::Linear, lens.duration, lens)))).id()
        };
        let entities = moves().map(spawn).collect();
        compare(criterion, "tween", BevyTweening { app, entities });
    }
}

fn compare(criterion: &mut Criterion, name: &str, mut rival: impl Side) {
    let mut ours = Ours::new();
    for _ in 0..CHECKED_FRAMES {
        ours.frame();
        rival.frame();
    }
    let (our_dots, rival_dots) = (ours.dots(), rival.dots());
    assert_eq!(our_dots.len(), rival_dots.len());
    for ((a, b), Move { from, .. }) in our_dots.iter().zip(&rival_dots).zip(moves()) {
        assert!(a.position[0] > from[0] + 90.0, "a dot did not move");
        assert!((0..2).all(|axis| (a.position[axis] - b.position[axis]).abs() < 0.01), "the sides disagree");
    }

    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(COUNT as u64));
    group.bench_function("ours", |bencher| bencher.iter(|| ours.frame()));
    group.bench_function("rival", |bencher| bencher.iter(|| rival.frame()));
    group.finish();
    black_box((ours.dots(), rival.dots()));
}

fn tween(_criterion: &mut Criterion) {
    #[cfg(feature = "bevy")]
    with_bevy::tween(_criterion);
}

fn tween_floor(criterion: &mut Criterion) {
    compare(criterion, "tween-floor", BareLoop::new());
}

/// A one-second loop on whole nodes, with their starts spread over `spread`.
fn looping_nodes(spread: Duration) -> (Runner, Vec<Node>) {
    const STEP: f32 = 100.0;
    let action = sequence([
        move_by(secs(0.5), [STEP, 50.0]).ease(Curve::SineInOut),
        scale_to(secs(0.25), [2.0, 2.0]).with(fade_to(secs(0.25), 128)),
        delay(secs(0.25)),
    ])
    .repeat_forever();
    let (mut runner, mut nodes) = (Runner::new(), vec![Node::default(); COUNT]);
    for id in 0..COUNT as u32 {
        let handle = runner.run(id.into(), action.clone()).expect("the loop is valid");
        // A stride that is prime to the count, so that neighbours in memory are not neighbours in time.
        runner.seek(handle, spread / COUNT as u32 * (id * 7919 % COUNT as u32));
    }
    runner.advance(Duration::ZERO, &mut nodes).expect("the frame is within the limits");
    let before = nodes.clone();
    runner.advance(Duration::from_secs(1), &mut nodes).expect("the frame is within the limits");
    for (before, after) in before.iter().zip(&nodes) {
        assert!((after.position[0] - before.position[0] - STEP).abs() < 0.01, "a node did not make one round");
    }
    (runner, nodes)
}

/// `ours` scatters the hand-overs over all frames and all of memory. In `ours-in-step` all nodes start together.
fn tween_nested(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("tween-nested");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, spread) in [("ours", Duration::from_secs(1)), ("ours-in-step", Duration::ZERO)] {
        let (mut runner, mut nodes) = looping_nodes(spread);
        group.bench_function(name, |bencher| {
            // Frames differ widely when the nodes are in step, so only whole rounds are timed.
            bencher.iter_custom(|frames| {
                let (played, start) = (frames.next_multiple_of(FRAMES_PER_ROUND), Instant::now());
                for _ in 0..played {
                    runner.advance(FRAME, &mut nodes).expect("the frame is within the limits");
                    black_box((&mut nodes, runner.events()));
                }
                start.elapsed().mul_f64(frames as f64 / played as f64)
            });
        });
    }
    let mut simple = Ours::new();
    group.bench_function("rival", |bencher| bencher.iter(|| simple.frame()));
    group.finish();
}

criterion_group!(benches, tween, tween_floor, tween_nested);
criterion_main!(benches);
