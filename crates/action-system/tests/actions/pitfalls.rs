//! Faults that users of other action and tween systems have reported.

use action_system::*;

use crate::{Stage, assert_near, ms};

#[test]
fn leftover_time_goes_to_the_next_child() {
    let (mut stage, _) = Stage::playing(sequence([delay(ms(100)), move_by(ms(100), [100., 0.])]));
    stage.advance(98);
    assert_near(stage.advance(16).position, [14., 0.]);
}

#[test]
fn timers_that_restart_themselves_never_drift_apart() {
    fn timer(seconds: u32) -> Action {
        perform_with_delay(secs(seconds), move |context| {
            context.signal(seconds.into());
            context.run(0, timer(seconds)).unwrap();
        })
    }
    let mut stage = Stage::new();
    stage.run(timer(1));
    stage.run(timer(6));
    while stage.runner.now() < ms(3_600_000) {
        stage.advance(17);
    }
    let instants =
        |id| stage.signals().iter().filter(|signal| signal.0 == id).map(|signal| signal.1).collect::<Vec<_>>();
    assert_eq!(instants(1), (1..=3600).map(|n| n * 1000).collect::<Vec<_>>());
    assert_eq!(instants(6), (1..=600).map(|n| n * 6000).collect::<Vec<_>>());
}

#[test]
fn a_repeat_calls_once_per_round() {
    for frame in [1, 16, 20, 33, 5000] {
        let (mut stage, handle) = Stage::playing(sequence([signal(1), delay(ms(20))]).repeat(50));
        while stage.runner.is_running(handle) {
            stage.advance(frame);
        }
        assert_eq!(stage.signals(), (0..50).map(|n| (1, n * 20)).collect::<Vec<_>>());
    }
}

#[test]
fn a_repeat_of_a_bare_call_is_over_at_once() {
    let (mut stage, handle) = Stage::playing(signal(1).repeat(10));
    stage.advance(0);
    assert_eq!(stage.signals(), [(1, 0); 10]);
    assert!(!stage.runner.is_running(handle));
}

#[test]
fn a_long_frame_fires_each_call_with_its_own_instant() {
    let (mut stage, _) = Stage::playing(sequence([delay(ms(100)), signal(1)]).repeat_forever());
    stage.advance(1050);
    assert_eq!(stage.signals(), (1..=10).map(|n| (1, n * 100)).collect::<Vec<_>>());
}

#[test]
fn for_ever_of_no_time_is_refused_or_takes_one_round_per_update() {
    for instant in [signal(1), sequence([]), delay(secs(0)), show().repeat(3), move_by(secs(1), [1., 0.]).repeat(0)] {
        let error = Runner::<Node>::new().run(0, instant.repeat_forever()).unwrap_err();
        assert_eq!(error.kind(), &BuildErrorKind::EndlessInstant);
    }
    let (mut stage, _) = Stage::playing(sequence([wait_until(|_| true), signal(1)]).repeat_forever());
    stage.advance(10);
    stage.advance(10);
    assert_eq!(stage.signals(), [(1, 0), (1, 10), (1, 20)]);
}

#[test]
fn a_bounce_over_a_call_fires_it_once_at_the_first_crossing() {
    for frame in [1, 7, 1000] {
        let action = sequence([delay(ms(800)), signal(1), delay(ms(200))]).ease(Curve::BounceOut);
        let (mut stage, handle) = Stage::playing(action);
        while stage.runner.is_running(handle) {
            stage.advance(frame);
        }
        // 7.5625·u² = 0.8
        assert_eq!(stage.signals(), [(1, 325)]);
    }
}

#[test]
fn a_call_that_stops_its_action_is_its_last_step() {
    let stop = call(|context| assert_eq!(context.stop(context.handle()), 1));
    let (mut stage, _) = Stage::playing(sequence([delay(ms(100)), stop, signal(1), move_by(ms(10), [5., 0.])]));
    assert_eq!(stage.advance(150).position, [0., 0.]);
    assert_eq!(stage.log(), [(EventKind::Cancelled, 100)]);
}

#[test]
fn an_action_of_no_duration_applies_after_a_long_delay() {
    let (mut stage, _) = Stage::playing(sequence([delay(secs(1000)), move_to(secs(0), [3., 4.]).ease(Curve::BackIn)]));
    assert_eq!(stage.advance(999_999).position, [0., 0.]);
    assert_eq!(stage.advance(1).position, [3., 4.]);
}

#[test]
fn an_endless_loop_is_dropped_with_its_target() {
    for body in [rotate_by(ms(100), 90.), rotate_by(secs(1000), 90.), delay(ms(30)), wait_until(|_| false)] {
        let (mut stage, handle) = Stage::playing(body.repeat_forever());
        stage.advance(50);
        stage.nodes[0] = None;
        stage.advance(100_000);
        assert!(!stage.runner.is_running(handle));
        assert_eq!(stage.events.last().unwrap().kind, EventKind::Cancelled);
    }
}
