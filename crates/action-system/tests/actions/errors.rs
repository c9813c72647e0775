use std::time::Duration;

use action_system::*;

use crate::{Stage, assert_near, ms};

#[test]
fn an_invalid_action_names_its_fault_and_its_place() {
    let walk = || move_by(secs(1), [1., 0.]);
    let cases: Vec<(Action, &str)> = vec![
        (delay(secs(f64::NAN)), "delay: a duration must be from 0 s to 36 years, not NaN s"),
        (walk().then(fade_in(millis(-5))).repeat(2), "repeat.sequence[1].fade_in: a duration"),
        (delay(Duration::MAX), "delay: a duration"),
        (delay(secs(1e9)).repeat(u32::MAX), "repeat: a duration"),
        (stagger(secs(-1), [walk()]), "stagger: a duration"),
        (move_to(secs(1), [f32::INFINITY, 0.]), "move_to: to must be finite, not inf"),
        (tween_to(Rotation, secs(1), f32::NAN), "tween_to: to must be a number"),
        (move_by_at_speed(0., [1., 0.]), "move_by_at_speed: speed must be positive"),
        (catmull_rom_to(secs(1), &[]), "catmull_rom_to: the count of points must be at least 1"),
        (animate(secs(1), &[]), "animate: the count of frames"),
        (walk().speed(-1.), "speed: factor must be from"),
        (walk().ease(Curve::ElasticIn(0.)), "ease: the period"),
        (walk().ease(Curve::CssBezier([2., 0., 0., 1.])), "ease: x1 must be from 0 to 1, not 2"),
        (walk().then(walk()).ease(Curve::custom(|u| u)), "ease: a custom curve must declare"),
        (walk().repeat_forever().ease(Curve::QuadIn), "ease: this needs an action whose duration is known"),
        (walk().then(move_to(secs(1), [0., 0.])).reverse(), "reverse.sequence[1].move_to: this cannot be reversed"),
        (scale_by(secs(1), [0., 1.]).reverse(), "reverse.scale_by: this cannot be reversed"),
        (walk().then(walk().repeat_forever()).reverse(), "reverse.sequence: this cannot be reversed"),
        (sequence(std::iter::repeat(walk())), "sequence: the action has more than 65536 parts"),
    ];
    for (action, want) in cases {
        let mut runner = Runner::new();
        let got = runner.run(0, action).unwrap_err().to_string();
        assert!(got.starts_with(want), "want {want}, got {got}");
        assert_eq!(runner.count(Select::All), 0);
    }
}

#[test]
fn nesting_and_size_are_bounded() {
    let nested = |depth| (1..depth).fold(show::<Node>(), |action, _| action.repeat(1));
    assert_eq!(nested(NESTING_MAX).check(), Ok(()));
    assert_eq!(nested(NESTING_MAX + 1).check().unwrap_err().kind(), &BuildErrorKind::TooDeep);
    assert!(nested(100_000).check().unwrap_err().path().len() < 2000);
    let doubled = (0..40).fold(show::<Node>(), |action, _| action.clone().with(action));
    assert_eq!(doubled.check().unwrap_err().kind(), &BuildErrorKind::TooLarge);
}

#[test]
fn a_bad_speed_changes_nothing() {
    let (mut stage, handle) = Stage::playing(move_by(ms(100), [100., 0.]));
    for speed in [f64::NAN, f64::INFINITY, -2e6] {
        assert!(stage.runner.set_speed(handle, speed).is_err());
    }
    assert_near(stage.advance(10).position, [10., 0.]);
}

fn limited(steps_per_instant: u64, steps_per_advance: u64) -> Stage {
    let mut limits = Limits::default();
    (limits.steps_per_instant, limits.steps_per_advance) = (steps_per_instant, steps_per_advance);
    Stage { runner: Runner::with_limits(limits), ..Stage::new() }
}

#[test]
fn a_runaway_is_cancelled_and_harms_no_other_action() {
    fn fork(children: u32) -> Action {
        call(move |context| {
            for _ in 0..children {
                context.run(1, fork(children)).unwrap();
            }
        })
    }
    let rewind = call(|context| {
        let (own, again) = (context.handle(), ms(1));
        context.seek(own, ms(0));
        context.run(1, call(move |context| _ = context.seek(own, again))).unwrap();
    });
    let stuck = move_to_at_speed(1., [0., 0.]).repeat_forever();
    for runaway in [fork(1), fork(3), show().repeat(u32::MAX), stuck, delay(ms(1)).then(rewind)] {
        let mut stage = limited(10_000, u64::MAX);
        let walk = stage.run(move_by(ms(100), [100., 0.]));
        stage.runner.run(1, runaway).unwrap();
        let result = stage.runner.advance(ms(50), &mut stage.nodes);
        assert_near(stage.node(0).position, [50., 0.]);
        assert!(matches!(result, Err(AdvanceError::Runaway { target: 1, steps_max: 10_000, .. })), "{result:?}");
        assert_eq!((stage.runner.count(Select::All), stage.runner.is_running(walk)), (1, true));
        stage.advance(10);
    }
}

#[test]
fn many_honest_actions_at_one_instant_are_no_runaway() {
    let mut stage = limited(100, u64::MAX);
    for _ in 0..1000 {
        stage.run(perform_with_delay(ms(5), |context| {
            context.run(0, signal(1)).unwrap();
        }));
    }
    stage.advance(10);
    assert_eq!(stage.signals().len(), 1000);
}

#[test]
fn an_overfull_frame_stops_early_and_loses_nothing() {
    let mut stage = limited(100, 500);
    stage.run(move_by(ms(1), [1., 0.]).then(signal(1)).repeat_forever());
    let (mut left, mut frames) = (ms(1000), 1);
    while let Err(AdvanceError::Unfinished { remaining, .. }) = stage.runner.advance(left, &mut stage.nodes) {
        stage.events.extend(stage.runner.events());
        (left, frames) = (remaining, frames + 1);
    }
    stage.events.extend(stage.runner.events());
    assert!(frames > 5);
    assert_eq!((stage.node(0).position, stage.signals().len()), ([1000., 0.], 1000));
}
