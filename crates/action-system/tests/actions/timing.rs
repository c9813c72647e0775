use std::time::Duration;

use action_system::*;

use crate::{Stage, assert_near, ms};

#[test]
fn the_first_frame_counts_and_zero_is_zero() {
    let (mut stage, _) = Stage::playing(move_by(secs(1), [1000., 0.]));
    assert_near(stage.advance(16).position, [16., 0.]);
    let (mut stage, _) = Stage::playing(sequence([delay(secs(0)), move_by(secs(0), [7., 0.])]));
    assert_eq!(stage.advance(0).position, [7., 0.]);
    assert_eq!(stage.log(), [(EventKind::Completed, 0)]);
}

#[test]
fn a_hand_over_by_callback_gives_the_same_bits_as_a_sequence() {
    let (first, second) = (move_by(ms(333), [50., 9.]).ease(Curve::SineIn), move_to(ms(500), [-70., 3.]));
    let (mut chained, _) = Stage::playing(first.clone().then(second.clone()));
    let (mut called, _) = Stage::playing(first);
    called.run(perform_with_delay(ms(333), move |context| {
        context.run(0, second.clone()).unwrap();
    }));
    for frame in [16, 41, 7, 29].repeat(10) {
        assert_eq!(chained.advance(frame), called.advance(frame));
    }
    assert_eq!(called.node(0).position, [-70., 3.]);
}

#[test]
fn an_action_loses_no_time_in_whichever_phase_it_starts() {
    for phase in ["input", "animation", "physics", "logic", "draw"] {
        let (mut stage, mut started) = (Stage::new(), None);
        let walk = || move_by(secs(1), [1000., 0.]);
        for (number, frame) in [16, 20, 13, 31].into_iter().enumerate() {
            for present in ["input", "animation", "physics", "logic", "draw"] {
                if (number, present) == (1, phase) && phase == "animation" {
                    started = Some(stage.runner.now() + ms(5));
                    stage.run(perform_with_delay(ms(5), move |context| {
                        context.run(0, walk()).unwrap();
                    }));
                } else if (number, present) == (1, phase) {
                    started = Some(stage.runner.now());
                    stage.run(walk());
                }
                if present == "animation" {
                    stage.advance(frame);
                }
                let walked = started.map_or(0, |started| (stage.runner.now() - started).as_millis());
                assert_near(stage.node(0).position, [walked as f32, 0.]);
            }
        }
        let want = match phase {
            "input" => 64.,
            "animation" => 59.,
            _ => 44.,
        };
        assert_near(stage.node(0).position, [want, 0.]);
    }
}

#[test]
fn calls_fire_in_time_order_across_actions_and_then_in_start_order() {
    let mut stage = Stage::new();
    stage.run(sequence([delay(ms(30)), signal(1), delay(ms(30)), signal(2)]));
    stage.run(sequence([delay(ms(20)), signal(3), delay(ms(100)), signal(4)]).speed(2.0));
    stage.run(spawn([delay(ms(50)).then(signal(5)), delay(ms(40)).then(signal(6))]));
    stage.advance(1000);
    assert_eq!(stage.signals(), [(3, 10), (1, 30), (6, 40), (5, 50), (2, 60), (4, 60)]);
}

#[test]
fn a_callback_sees_and_edits_targets_as_they_are_at_its_instant() {
    let mut stage = Stage::new();
    stage.runner.run(1, move_by(secs(1), [1000., 0.])).unwrap();
    stage.run(perform_with_delay(ms(250), |context: &mut Context| {
        let other = context.other(1).unwrap();
        let seen = std::mem::take(&mut other.position);
        context.target().unwrap().position = seen;
    }));
    assert_near(stage.advance(600).position, [250., 0.]);
    assert_near(stage.node(1).position, [350., 0.]);
}

#[test]
fn a_callback_pauses_and_resumes_at_its_instant() {
    let pause = call(|context| assert_eq!(context.pause(context.handle()), 1));
    let (mut stage, walk) = Stage::playing(sequence([delay(ms(100)), pause, signal(1), move_by(secs(1), [1000., 0.])]));
    stage.run(perform_with_delay(ms(400), move |context| assert_eq!(context.resume(walk), 1)));
    assert_near(stage.advance(500).position, [100., 0.]);
    assert_eq!(stage.signals(), [(1, 400)]);
}

#[test]
fn the_later_setter_wins_while_it_runs() {
    let (mut stage, _) = Stage::playing(scale_to(ms(1000), [11., 11.]));
    stage.advance(200);
    stage.run(scale_to(ms(200), [0., 0.]));
    assert_near(stage.advance(100).scale, [1.5, 1.5]);
    assert_near(stage.advance(100).scale, [0., 0.]);
    assert_near(stage.advance(0).scale, [0., 0.]);
    assert_near(stage.advance(100).scale, [6., 6.]);
}

#[test]
fn of_two_setters_that_end_together_the_later_started_has_the_last_word() {
    let mut stage = Stage::new();
    stage.run(delay(ms(500)).then(fade_to(ms(500), 10)));
    stage.run(fade_to(ms(1000), 200));
    assert_eq!(stage.advance(2000).opacity, 10);
}

#[test]
fn a_move_carries_on_from_where_the_user_puts_the_node() {
    for action in [move_by(ms(1000), [1000., 0.]), jump_by(ms(1000), [1000., 0.], 0., 1)] {
        let (mut stage, _) = Stage::playing(action);
        stage.advance(300);
        stage.node(0).position = [0., 50.];
        assert_near(stage.advance(100).position, [100., 50.]);
        stage.node(0).position[1] = 7.;
        assert_near(stage.advance(5000).position, [700., 7.]);
    }
}

#[test]
fn a_year_of_rounds_leaves_no_drift_in_time() {
    let (mut stage, _) = Stage::playing(sequence([delay(secs(864)), signal(1)]).repeat_forever().speed(0.1));
    stage.advance(365 * 86_400_000);
    assert_eq!(stage.signals().len(), 3650);
    assert_eq!(stage.events.last().unwrap().at, Duration::from_secs(365 * 86_400));
}

#[test]
fn parts_of_a_microsecond_are_not_lost() {
    let (mut stage, handle) = Stage::playing(delay(ms(1)));
    for _ in 0..2000 {
        assert!(stage.runner.is_running(handle));
        stage.runner.advance(Duration::from_nanos(500), &mut stage.nodes).unwrap();
    }
    assert!(!stage.runner.is_running(handle));
}

/// Thousands of runs take a path of their own through the runner, which works in batches.
#[test]
fn an_action_in_a_crowd_gives_the_same_bits_as_alone() {
    let action = |id: u64| {
        let looks = spawn([scale_to(ms(60), [2., 3.]), scale_by(ms(30), [3., 1.]), fade_out(ms(20 + id % 7))]);
        sequence([move_by(ms(50 + id % 41), [9., 1.]).ease(Curve::SineOut), looks, delay(ms(9))]).repeat(3)
    };
    let play = |ids: std::ops::Range<u64>| {
        let (mut runner, mut nodes) = (Runner::new(), vec![Node::default(); ids.clone().count()]);
        for (target, id) in (0..).zip(ids) {
            runner.run(target, action(id)).unwrap();
        }
        let frame = |_| runner.advance(ms(23), &mut nodes).map(|()| nodes.clone()).unwrap();
        (0..24).map(frame).collect::<Vec<_>>()
    };
    let crowd = play(0..3000);
    for id in (0..3000).step_by(37) {
        assert!(play(id..id + 1).iter().zip(&crowd).all(|(alone, crowd)| alone[0] == crowd[id as usize]), "node {id}");
    }
}
