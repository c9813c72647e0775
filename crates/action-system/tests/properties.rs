//! Properties of random action trees. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the count and the seed.

use std::time::Duration;

use action_system::Curve::*;
use action_system::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const TARGETS: u64 = 2;

fn config() -> Config {
    let default = Config::default();
    let is_set = |name| std::env::var_os(name).is_some();
    Config {
        cases: if is_set("PROPTEST_CASES") { default.cases } else { 1000 },
        rng_seed: if is_set("PROPTEST_RNG_SEED") { default.rng_seed } else { RngSeed::Fixed(3) },
        failure_persistence: None,
        ..default
    }
}

/// A tree that proptest can print and shrink.
#[derive(Debug, Clone)]
enum Plan {
    /// One of `leaf`'s kinds, with a duration in milliseconds and a size.
    Leaf(u8, u32, i8),
    Sequence(Vec<Plan>),
    Spawn(Vec<Plan>),
    Repeat(u32, Box<Plan>),
    Speed(f64, Box<Plan>),
    Ease(Curve, Box<Plan>),
    Yoyo(Box<Plan>),
    Reverse(Box<Plan>),
    Forever(Box<Plan>),
    TakeOver(Box<Plan>),
    On(u64, Box<Plan>),
    /// A call that starts another action.
    Start(Box<Plan>),
}

/// Kinds below this only add to the position or the rotation.
const ADDING: u8 = 6;
/// Kinds below this have a known duration and no callback that does anything.
const PLAIN: u8 = 18;
const ALL: u8 = 23;

fn leaf(kind: u8, milliseconds: u32, size: i8) -> Action {
    let (time, x) = (millis(milliseconds), f32::from(size));
    match kind {
        0 => delay(time),
        1 => move_by(time, [x, 7.]),
        2 => rotate_by(time, x),
        3 => bezier_by(time, [9., x], [x, -20.], [x, x]),
        4 => punch(Position, time, [x, 3.], 3),
        5 => signal(size.unsigned_abs().into()),
        6 => move_to(time, [x, -x]),
        7 => rotate_to(time, x * 3.),
        8 => scale_by(time, [1. + x / 1000., 0.9]),
        9 => scale_to(time, [x / 50., 1.]),
        10 => fade_to(time, size as u8),
        11 => tint_by(time, [size.into(), -30, 5]),
        12 => place([x, 1.]),
        13 => toggle_visibility(),
        14 => blink(time, 2),
        15 => tween_from(Skew, time, [x, 0.]),
        16 => animate(time, &[1, 2, 3]),
        17 => skew_by(time, [1., x]),
        18 => move_to_at_speed(900., [x, 5.]),
        19 => call(|context: &mut Context| {
            let node = *context.target().unwrap();
            context.signal(u64::from(node.position[0].to_bits()) << 32 | u64::from(node.scale[0].to_bits()));
        }),
        20 => call(move |context: &mut Context| context.target().unwrap().position[1] = x),
        21 => call(move |context| {
            context.stop(Select::Tag(u64::from(size as u8 % 4)));
        }),
        _ => call(move |context| {
            context.set_speed(Select::Tag(u64::from(milliseconds % 4)), f64::from(x) / 50.).unwrap();
        }),
    }
}

/// A wrapper that its child does not allow is left out.
fn build(plan: &Plan) -> Action {
    let wrap = |child: &Plan, wrap: &dyn Fn(Action) -> Action| {
        let child = build(child);
        Some(wrap(child.clone())).filter(|action| action.check().is_ok()).unwrap_or(child)
    };
    match plan {
        &Plan::Leaf(kind, milliseconds, size) => leaf(kind, milliseconds, size),
        Plan::Sequence(children) => sequence(children.iter().map(build)),
        Plan::Spawn(children) => spawn(children.iter().map(build)),
        Plan::Repeat(times, child) => build(child).repeat(*times),
        Plan::Speed(factor, child) => build(child).speed(*factor),
        Plan::Ease(curve, child) => wrap(child, &|action| action.ease(curve.clone())),
        Plan::Yoyo(child) => wrap(child, &Action::yoyo),
        Plan::Reverse(child) => wrap(child, &Action::reverse),
        Plan::Forever(child) => build(child).then(delay(millis(40))).repeat_forever(),
        Plan::TakeOver(child) => build(child).take_over(),
        Plan::On(target, child) => build(child).on(*target),
        Plan::Start(child) => {
            let action = build(child);
            call(move |context| {
                if context.runner().count(Select::All) < 20 {
                    context.run(context.target_id(), action.clone()).unwrap();
                }
            })
        }
    }
}

fn plan(kinds: u8) -> impl Strategy<Value = Plan> {
    // Round durations make ties, which are where order matters.
    let milliseconds = prop_oneof![(0..4_u32).prop_map(|n| n * 50), 1..200_u32];
    let leaf = (0..kinds, milliseconds, any::<i8>()).prop_map(|(kind, time, size)| Plan::Leaf(kind, time, size));
    leaf.prop_recursive(5, 24, 3, move |plan| {
        let curves = vec![
            QuadIn,
            SineInOut,
            ExpoOut,
            BackInOut,
            BounceOut,
            ElasticOut(0.4),
            BackOutIn,
            Fade,
            CssBezier([0.2, 2., 0.7, -1.]),
        ];
        let child = || plan.clone().prop_map(Box::new);
        let wild = u32::from(kinds == ALL);
        let choices = [
            (4, prop::collection::vec(plan.clone(), 0..4).prop_map(Plan::Sequence).boxed()),
            (3, prop::collection::vec(plan.clone(), 0..4).prop_map(Plan::Spawn).boxed()),
            (2, (0..4_u32, child()).prop_map(|(times, child)| Plan::Repeat(times, child)).boxed()),
            (1, (0.3..3.0, child()).prop_map(|(factor, child)| Plan::Speed(factor, child)).boxed()),
            (3, (prop::sample::select(curves), child()).prop_map(|(curve, child)| Plan::Ease(curve, child)).boxed()),
            (1, child().prop_map(Plan::Yoyo).boxed()),
            (1, child().prop_map(Plan::Reverse).boxed()),
            (wild, child().prop_map(|child| Plan::Ease(Bezier([0.1, 2., -1., 0.7]), child)).boxed()),
            (wild, child().prop_map(Plan::Forever).boxed()),
            (2 * wild, child().prop_map(Plan::TakeOver).boxed()),
            (wild, (0..TARGETS, child()).prop_map(|(target, child)| Plan::On(target, child)).boxed()),
            (wild, child().prop_map(Plan::Start).boxed()),
        ];
        prop::strategy::Union::new_weighted(choices.into_iter().filter(|choice| choice.0 > 0).collect())
    })
}

#[derive(Debug, Clone)]
enum Command {
    Look,
    Pause,
    Resume,
    Stop,
    Complete,
    Speed(f64),
    Seek(u64),
    Edit(i8),
}

fn command() -> impl Strategy<Value = Command> {
    prop_oneof![
        6 => Just(Command::Look),
        1 => prop::sample::select(vec![Command::Pause, Command::Resume, Command::Stop, Command::Complete]),
        1 => (-3.0..3.0).prop_map(Command::Speed),
        1 => (0..600_u64).prop_map(Command::Seek),
        1 => any::<i8>().prop_map(Command::Edit),
    ]
}

type Script = [(u64, u64, Command)];

/// Plays the script in frames of these lengths in microseconds, and writes down all that a user can see.
fn observe(plans: &[Plan], script: &Script, frames: &[u64]) -> Vec<String> {
    let (mut runner, mut nodes, mut seen) = (Runner::new(), [Node::default(); TARGETS as usize], Vec::new());
    for (tag, plan) in (0..).zip(plans) {
        runner.run(0, if tag == 1 { build(plan).keep() } else { build(plan) }.tag(tag)).unwrap();
    }
    let mut frames = frames.iter().cycle();
    for (wait, tag, command) in script {
        let (until, which) = (runner.now() + Duration::from_millis(*wait), Select::Tag(*tag));
        loop {
            let frame = Duration::from_micros(*frames.next().unwrap()).min(until - runner.now());
            let result = runner.advance(frame, &mut nodes);
            assert!(matches!(result, Ok(()) | Err(AdvanceError::Runaway { .. })));
            seen.extend(runner.events().iter().map(|event| format!("{event:?}")));
            if runner.now() == until {
                break;
            }
        }
        seen.push(format!("{nodes:?}"));
        match *command {
            Command::Look => {}
            Command::Pause => _ = runner.pause(which),
            Command::Resume => _ = runner.resume(which),
            Command::Stop => _ = runner.stop(which),
            Command::Complete => _ = runner.complete(which),
            Command::Speed(speed) => _ = runner.set_speed(which, speed).unwrap(),
            Command::Seek(to) => _ = runner.seek(which, Duration::from_millis(to)),
            Command::Edit(x) => (nodes[0].position[0], nodes[0].rotation, nodes[0].scale[1]) = (x.into(), 1., 2.),
        }
    }
    seen
}

/// The node after this much of an action, and the signals on the way.
fn play(action: Action, time: Duration) -> (Node, Vec<u64>) {
    let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
    runner.run(0, action).unwrap();
    runner.advance(time, &mut nodes).unwrap();
    let signal = |event: &Event| if let EventKind::Signal(id) = event.kind { Some(id) } else { None };
    (nodes[0], runner.events().iter().filter_map(signal).collect())
}

/// Stacked overshoots make huge values, which get a relative tolerance.
fn is_near(a: Node, b: Node) -> bool {
    let numbers = |node: Node| [node.position[0], node.position[1], node.rotation, node.scale[0], node.skew[0]];
    numbers(a).iter().zip(numbers(b)).all(|(a, b)| (a - b).abs() < 0.05_f32.max(b.abs() * 1e-4))
}

/// Swaps each leaf for a timed one that reads its start value.
fn setters_only(plan: Plan) -> Plan {
    let all = |children: Vec<Plan>| children.into_iter().map(setters_only).collect();
    let one = |child: Box<Plan>| Box::new(setters_only(*child));
    match plan {
        Plan::Leaf(kind, time, size) => Plan::Leaf([0, 6, 7, 8, 9, 15, 17][usize::from(kind % 7)], time + 1, size),
        Plan::Sequence(children) => Plan::Sequence(all(children)),
        Plan::Spawn(children) => Plan::Spawn(all(children)),
        Plan::Repeat(times, child) => Plan::Repeat(times, one(child)),
        Plan::Speed(factor, child) => Plan::Speed(factor, one(child)),
        Plan::Ease(curve, child) => Plan::Ease(curve, one(child)),
        Plan::Yoyo(child) => Plan::Yoyo(one(child)),
        Plan::Reverse(child) => Plan::Reverse(one(child)),
        Plan::Forever(_) | Plan::TakeOver(_) | Plan::On(..) | Plan::Start(_) => {
            unreachable!("only wild plans have these")
        }
    }
}

fn count_signals(plan: &Plan) -> usize {
    match plan {
        Plan::Leaf(kind, ..) => usize::from(*kind == 5),
        Plan::Sequence(children) | Plan::Spawn(children) => children.iter().map(count_signals).sum(),
        Plan::Repeat(times, child) => *times as usize * count_signals(child),
        Plan::Speed(_, child) | Plan::Ease(_, child) | Plan::Yoyo(child) | Plan::Reverse(child) => count_signals(child),
        Plan::Forever(_) | Plan::TakeOver(_) | Plan::On(..) | Plan::Start(_) => {
            unreachable!("only wild plans have these")
        }
    }
}

fn extreme_number() -> impl Strategy<Value = f64> + Clone {
    prop::sample::select(vec![0., 1e-6, 1e-3, 0.01, 0.5, 1., 3., 1e6, 1.1e9, 1e300, -1., f64::NAN, f64::INFINITY])
}

fn extreme_action() -> impl Strategy<Value = Action> {
    let leaf = (0..8, extreme_number(), extreme_number()).prop_map(|(kind, a, b)| match kind {
        0 => delay(secs(a)),
        1 => move_by(secs(a), [b as f32, 3e38]),
        2 => move_to_at_speed(a, [b as f32, 0.]),
        3 => rotate_to(secs(a), b as f32),
        4 => wait_until(move |_| a < b),
        5 => cardinal_spline_to(secs(a), &[[1., 2.]], b).with(shake(Opacity, secs(b), 200, u32::MAX, 0)),
        6 => scale_by(secs(a), [b as f32, 1e-40]),
        _ => remove_self().on(1),
    });
    leaf.prop_recursive(6, 30, 2, |action| {
        (0..12, action.clone(), action, extreme_number()).prop_map(|(kind, first, second, x)| {
            let wrapped = match kind {
                0 | 1 => first.clone().then(second),
                2 => first.clone().with(second),
                3 => first.clone().repeat(x as u32),
                4 => first.clone().repeat_forever(),
                5 => first.clone().speed(x),
                6 => first.clone().ease(ElasticInOut(x)),
                7 => first.clone().ease(Bezier([x, -x, 5., x])),
                8 => first.clone().ease(Curve::custom_with_turns(move |u| (u * x).tan(), &[0.3])),
                9 => first.clone().yoyo(),
                10 => first.clone().on(1),
                _ => first.clone().reverse(),
            };
            if wrapped.check().is_ok() { wrapped } else { first }
        })
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_slicing_of_time_gives_the_same_bits_and_events(
        plans in prop::collection::vec(plan(ALL), 1..4),
        script in prop::collection::vec((prop_oneof![Just(50_u64), 0..300_u64], 0..3_u64, command()), 1..12),
        frames in prop::collection::vec(prop_oneof![Just(0_u64), Just(25_000), 500..90_000_u64], 0..6),
    ) {
        let frames = [frames, vec![10_000]].concat();
        prop_assert_eq!(observe(&plans, &script, &frames), observe(&plans, &script, &[u64::MAX]));
    }

    #[test]
    fn each_call_fires_once_and_the_action_ends_on_time(plan in plan(PLAIN)) {
        let (action, mut runner) = (build(&plan), Runner::new());
        let duration = action.duration().unwrap();
        prop_assert_eq!(play(action.clone(), duration).1.len(), count_signals(&plan));
        runner.run(0, action).unwrap();
        runner.advance(duration * 2, &mut [Node::default()]).unwrap();
        let last = runner.events().last().unwrap();
        prop_assert_eq!((last.kind, last.at), (EventKind::Completed, duration));
        prop_assert!(runner.events().is_sorted_by_key(|event| event.at));
    }

    #[test]
    fn seeking_back_shows_what_playing_showed(plan in plan(ADDING), far in 0.0..1.2, back in 0.0..1.0) {
        let (action, mut runner, mut nodes) = (build(&plan), Runner::new(), [Node::default()]);
        let far = action.duration().unwrap().mul_f64(far);
        let back = far.mul_f64(back);
        let handle = runner.run(0, action.clone().keep()).unwrap();
        runner.advance(far, &mut nodes).unwrap();
        runner.seek(handle, back);
        runner.advance(Duration::ZERO, &mut nodes).unwrap();
        let want = play(action, back).0;
        prop_assert!(is_near(nodes[0], want), "{:?} is not {want:?}", nodes[0]);
    }

    #[test]
    fn a_bounce_shows_what_plain_playing_shows_at_that_progress(plan in plan(PLAIN), u in 0.0..1.0) {
        let action = build(&setters_only(plan));
        let duration = action.duration().unwrap();
        let eased = play(action.clone().ease(BounceOut), duration.mul_f64(u)).0;
        let plain = play(action, duration.mul_f64(BounceOut.at(u))).0;
        prop_assert!(is_near(eased, plain), "{eased:?} is not {plain:?}");
    }

    #[test]
    fn seeking_back_retraces_tweens_that_set_the_value(plan in plan(PLAIN), back in 0.0..1.0) {
        let (action, mut runner, mut nodes) = (build(&setters_only(plan)), Runner::new(), [Node::default()]);
        let duration = action.duration().unwrap();
        let handle = runner.run(0, action.clone().keep()).unwrap();
        runner.advance(duration, &mut nodes).unwrap();
        runner.seek(handle, duration.mul_f64(back));
        runner.advance(Duration::ZERO, &mut nodes).unwrap();
        let want = play(action, duration.mul_f64(back)).0;
        prop_assert!(is_near(nodes[0], want), "{:?} is not {want:?}", nodes[0]);
    }

    #[test]
    fn an_action_and_its_reverse_cancel_out(plan in plan(ADDING)) {
        let action = build(&plan);
        let node = play(action.clone().then(action.reverse()), Duration::MAX).0;
        prop_assert!(is_near(node, Node::default()), "{node:?}");
    }

    #[test]
    fn extreme_input_neither_panics_nor_hangs(
        action in extreme_action(),
        script in prop::collection::vec((0..6, extreme_number()), 1..10),
    ) {
        let mut limits = Limits::default();
        (limits.steps_per_instant, limits.steps_per_advance) = (500, 1000);
        let (mut runner, mut nodes) = (Runner::with_limits(limits), vec![Some(Node::default()); 2]);
        let (started, mut endings) = (usize::from(runner.run(0, action).is_ok()), 0);
        for (kind, x) in script {
            let time = Duration::try_from_secs_f64(x).unwrap_or(Duration::MAX);
            match kind {
                0 => _ = runner.set_speed(Select::All, x),
                1 => _ = runner.set_speed(Select::All, -x),
                2 => _ = runner.seek(Select::All, time),
                3 if x > 1. => _ = runner.complete(Select::All),
                _ => {}
            }
            let _ = runner.advance(if kind < 4 { Duration::from_millis(1) } else { time }, &mut nodes);
            let ends = |kind| matches!(kind, EventKind::Completed | EventKind::Rewound | EventKind::Cancelled);
            endings += runner.events().iter().filter(|event| ends(event.kind)).count();
            prop_assert_eq!(endings + runner.count(Select::All), started);
        }
    }
}
