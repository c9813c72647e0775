//! Action trees with any numbers, played under any commands.

use std::time::Duration;

use action_system::{ActionData, AdvanceError, BuildErrorKind, Curve, Limits, Node, Runner, Select};

use crate::dice::Dice;
use crate::tally;

const DEPTH_MAX: u32 = 6;
const STEPS_MAX: usize = 16;
/// One target more than this is named, which does not exist.
const TARGETS: usize = 2;

/// Plays on two runners with different frames, and checks that they agree until one reaches a limit.
/// Bytes that start with `{` are read as an action in JSON.
pub fn actions(bytes: &[u8]) {
    tally::expect(["built", "duration", "parameter", "irreversible", "other_fault", "runaway", "unfinished"]);
    let (mut stages, mut dice) = ([Stage::new(), Stage::new()], Dice::new(bytes));
    if bytes.starts_with(b"{") {
        let Ok(data) = serde_json::from_slice(dice.rest()) else { return };
        dice = Dice::new(&[1, 0, 7, 1, 0, 15, 1, 0, 15]);
        run(&mut stages, &data, 0);
    }
    let dice = &mut dice;
    for _ in 0..STEPS_MAX {
        match dice.below(8) {
            _ if dice.is_spent() => break,
            0 | 4 => run(&mut stages, &action(dice, DEPTH_MAX), dice.below(TARGETS as u32 + 1).into()),
            1..=3 => {
                let span = dice.span();
                trace!("wait {span:?}");
                let [whole, cut] = &mut stages;
                let frames = [span / 3, span / 7, span - span / 3 - span / 7];
                if whole.advance(&[span]).and(cut.advance(&frames)).is_none() {
                    return;
                }
                assert_eq!(whole.state(), cut.state(), "frames make no difference");
            }
            _ => {
                let which = dice.pick(&[Select::All, Select::Target(0), Select::Target(1)]);
                let (command, speed, span) = (dice.below(6), number(dice), dice.span());
                trace!("command {command} for {which:?} with {speed} or {span:?}");
                for Stage { runner, .. } in &mut stages {
                    match command {
                        0 => runner.seek(which, span),
                        1 => runner.set_speed(which, speed).unwrap_or(0),
                        2 => runner.pause(which),
                        3 => runner.resume(which),
                        4 => runner.complete(which),
                        _ => runner.stop(which),
                    };
                }
            }
        }
    }
}

struct Stage {
    runner: Runner,
    nodes: [Node; TARGETS],
    events: Vec<action_system::Event>,
}

impl Stage {
    fn new() -> Self {
        let mut limits = Limits::default();
        (limits.steps_per_instant, limits.steps_per_advance) = (500, 2000);
        Self { runner: Runner::with_limits(limits), nodes: Default::default(), events: Vec::new() }
    }

    /// `None` if a limit was reached, or a float has overflowed.
    fn advance(&mut self, frames: &[Duration]) -> Option<()> {
        self.events.clear();
        for &frame in frames {
            let result = self.runner.advance(frame, &mut self.nodes);
            let name =
                |error: &AdvanceError| if let AdvanceError::Runaway { .. } = error { "runaway" } else { "unfinished" };
            result.inspect_err(|error| tally::count(name(error))).ok()?;
            self.events.extend_from_slice(self.runner.events());
            let floats = self.nodes.iter().flat_map(|node| [node.position, node.scale, node.skew, [node.rotation; 2]]);
            floats.flatten().all(f32::is_finite).then_some(())?;
        }
        Some(())
    }

    fn state(&self) -> (&[Node], &[action_system::Event], usize) {
        (&self.nodes, &self.events, self.runner.count(Select::All))
    }
}

fn run(stages: &mut [Stage; 2], data: &ActionData, target: u64) {
    trace!("run on {target}: {data:?}");
    let built = data.build();
    tally::count(match built.as_ref().map_err(|error| error.kind()) {
        Ok(_) => "built",
        Err(BuildErrorKind::Duration { .. }) => "duration",
        Err(BuildErrorKind::Parameter { .. }) => "parameter",
        Err(BuildErrorKind::Irreversible) => "irreversible",
        Err(_) => "other_fault",
    });
    if let Ok(action) = built {
        stages.iter_mut().for_each(|stage| _ = stage.runner.run(target, action.clone()).expect("it was checked"));
    }
}

fn number(dice: &mut Dice) -> f64 {
    match dice.below(32) {
        31 => dice.any(),
        29..=30 => dice.pick(&[0.0, -1.0, 1e-9, 1e-300, 1e9, 3e38, f64::MAX, f64::INFINITY, f64::NAN]),
        _ => f64::from(1 + dice.below(40)) / 20.0,
    }
}

fn curve(dice: &mut Dice) -> Curve {
    use Curve::*;
    let plain = [
        Linear,
        SineInOut,
        QuadIn,
        CubicOut,
        ExpoIn,
        ExpoInOut,
        CircOut,
        BackIn,
        BackInOut,
        BounceOut,
        BounceInOut,
        BackOutIn,
        BounceOutIn,
        ExpoOutIn,
        Smooth,
        Fade,
        Constant,
    ];
    match dice.below(8) {
        0..=3 => plain[dice.below(plain.len() as u32) as usize].clone(),
        4..=5 => {
            dice.pick::<fn(_) -> _>(&[ElasticIn, ElasticOut, ElasticInOut, ElasticOutIn, In, Out, InOut])(number(dice))
        }
        _ => dice.pick::<fn(_) -> _>(&[Bezier, CssBezier])([(); 4].map(|()| number(dice) - 0.5)),
    }
}

/// `Follow` is left out: it looks at its leader once a frame, so frames do make a difference to it.
fn action(dice: &mut Dice, depth: u32) -> ActionData {
    use ActionData::*;
    let child = |dice: &mut Dice| Box::new(action(dice, depth - 1));
    let children = |dice: &mut Dice| dice.list(3, |dice| action(dice, depth - 1));
    match if depth == 0 { 0 } else { dice.below(18) } {
        7..=8 => Sequence(children(dice)),
        9 => Spawn(children(dice)),
        10 => Stagger { interval: number(dice), actions: children(dice) },
        11 => Repeat { times: dice.amount(4), action: child(dice) },
        12 => RepeatForever(child(dice)),
        13 => Speed { factor: number(dice), action: child(dice) },
        14..=15 => Ease { curve: curve(dice), action: child(dice) },
        16 => On { target: dice.below(TARGETS as u32 + 1).into(), action: child(dice) },
        17 => dice.pick::<fn(_) -> _>(&[Reverse, Yoyo, TakeOver])(child(dice)),
        _ => leaf(dice),
    }
}

fn leaf(dice: &mut Dice) -> ActionData {
    use ActionData::*;
    let pair = |dice: &mut Dice| [(); 2].map(|()| ((number(dice) - 1.0) * 100.0) as f32);
    let (kind, duration, to) = (dice.below(27), number(dice), pair(dice));
    match kind {
        0 => MoveBy { duration, delta: to },
        1 => MoveTo { duration, to },
        2 => JumpBy { duration, delta: to, height: number(dice), jumps: dice.amount(4) },
        3 => JumpTo { duration, to, height: number(dice), jumps: dice.amount(4) },
        4 => BezierBy { duration, control1: pair(dice), control2: pair(dice), delta: to },
        5 => BezierTo { duration, control1: pair(dice), control2: pair(dice), to },
        6 => CardinalSplineBy { duration, points: dice.list(4, pair), tension: number(dice) },
        7 => CatmullRomTo { duration, points: dice.list(4, pair) },
        8 => RotateBy { duration, delta: to[0] },
        9 => RotateTo { duration, to: to[0] },
        10 => ScaleBy { duration, factor: to },
        11 => SkewTo { duration, to },
        12 => TintBy { duration, delta: dice.any() },
        13 => FadeTo { duration, to: dice.any() },
        14 => FadeOut { duration },
        15 => Blink { duration, times: dice.amount(4) },
        16 => MoveByAtSpeed { speed: duration * 100.0, delta: to },
        17 => MoveToAtSpeed { speed: duration * 100.0, to },
        18 => Shake { duration, strength: to, shakes: dice.amount(9), seed: 1 },
        19 => Punch { duration, strength: to, swings: dice.amount(9) },
        20 => Animate { per_frame: duration, frames: dice.list(3, |dice| dice.below(9)) },
        21 => Delay(duration),
        22 => ToggleVisibility,
        23 => Place(to),
        24 => FlipX(dice.any()),
        25 => Signal(1),
        _ => RemoveSelf,
    }
}
