//! The actions that the recorded cases do not cover.

use action_system::*;

use crate::{Stage, assert_near, ms};

#[test]
fn a_from_tween_ends_where_the_value_was() {
    let (mut stage, _) = Stage::playing(tween_from(Position, ms(100), [-100., 0.]));
    stage.node(0).position = [20., 0.];
    assert_eq!([0, 50, 50].map(|frame| stage.advance(frame).position[0]), [-100., -40., 20.]);
}

#[test]
fn a_tween_between_two_values_can_be_reversed() {
    let (mut stage, _) = Stage::playing(tween_between(Opacity, ms(100), 10, 110).reverse());
    assert_eq!([0, 25, 75].map(|frame| stage.advance(frame).opacity), [110, 85, 10]);
}

#[test]
fn insert_and_stagger_start_their_parts_on_time() {
    let timeline = (0..500).fold(delay(ms(1)), |timeline, n| timeline.insert(ms(500 - n), signal(n)));
    let (mut stage, _) = Stage::playing(timeline);
    stage.run(stagger(ms(100), (0..3).map(|id| move_by(ms(1000), [1000., 0.]).on(id))));
    stage.advance(500);
    assert_eq!(stage.signals(), (1..=500).map(|at| (500 - at, u128::from(at))).collect::<Vec<_>>());
    assert_near([0, 1, 2].map(|id| stage.node(id).position[0]), [500., 400., 300.]);
}

#[test]
fn a_move_by_speed_takes_its_duration_from_where_it_starts() {
    let legs = [move_by_at_speed(100., [30., 40.]), signal(1), move_to_at_speed(200., [30., -60.]).ease(Curve::QuadIn)];
    let (mut stage, _) = Stage::playing(sequence(legs).with(delay(ms(1))).speed(2.0).then(signal(2)));
    assert_near(stage.advance(375).position, [30., 15.]);
    assert_eq!(stage.advance(1000).position, [30., -60.]);
    assert_eq!(stage.signals(), [(1, 250), (2, 500)]);
}

#[test]
fn a_wait_costs_no_time_if_it_is_already_over() {
    let past = |x: f32| wait_until(move |node: &Node| node.position[0] > x);
    let (mut stage, _) = Stage::playing(move_by(ms(1000), [1000., 0.]));
    stage.run(sequence([delay(ms(30)), past(10.), signal(1), past(150.), signal(2), hide()]));
    assert!(stage.advance(100).visible);
    assert!(!stage.advance(100).visible);
    assert_eq!(stage.signals(), [(1, 30), (2, 200)]);
}

#[test]
fn a_follower_does_not_lag_and_ends_with_its_leader() {
    let (mut stage, handle) = Stage::playing(follow(1, [0., 5.]));
    stage.runner.run(2, follow_within(1, [0., 0.], [[150., 9.], [-9., -9.]])).unwrap();
    stage.runner.run(1, move_by(ms(1000), [1000., 0.])).unwrap();
    assert_near(stage.advance(100).position, [100., 5.]);
    assert_near(stage.node(2).position, [100., 0.]);
    assert_near(stage.advance(100).position, [200., 5.]);
    assert_near(stage.node(2).position, [150., 0.]);
    stage.runner.pause(handle);
    assert_near(stage.advance(100).position, [200., 5.]);
    stage.runner.resume(handle);
    stage.nodes[1] = None;
    stage.advance(100);
    assert_eq!(stage.runner.count(Select::All), 0);
}

#[test]
fn sprite_frames_change_on_their_instant() {
    let frames: Vec<u32> = (0..49).collect();
    let flipbook = animate(ms(10), &frames);
    let (mut stage, _) = Stage::playing(flipbook.clone().then(flipbook.reverse()));
    for want in (0..49).chain((0..49).rev()) {
        assert_eq!([stage.advance(0).frame, stage.advance(9).frame], [want; 2]);
        stage.advance(1);
    }
}

#[test]
fn shake_and_punch_stay_within_their_strength_and_leave_nothing_behind() {
    let offsets = |action: Action| {
        let (mut stage, _) = Stage::playing(action.with(move_by(ms(1000), [0., 1000.])));
        let offsets: Vec<f32> = (0..100).map(|_| stage.advance(10).position[0]).collect();
        assert!(
            offsets.iter().all(|x| x.abs() <= 8.)
                && offsets.iter().any(|x| *x > 1.)
                && offsets.iter().any(|x| *x < -1.)
        );
        assert_near(stage.node(0).position, [0., 1000.]);
        offsets
    };
    let shaken = |seed| offsets(shake(Position, ms(1000), [8., 0.], 20, seed));
    assert_eq!(shaken(1), shaken(1));
    assert_ne!(shaken(1), shaken(2));
    assert_near([offsets(punch(Position, ms(1000), [8., 0.], 5))[9]], [7.2]);
}

#[test]
fn a_custom_curve_and_a_custom_shape_need_no_declarations() {
    let steps = Curve::custom(|u| (u * 4.).floor() / 4.);
    let (mut stage, _) =
        Stage::playing(tween_with(Rotation, ms(100), |start, u| start + 16. * (u * u) as f32).ease(steps));
    assert_eq!([24, 2, 50, 24].map(|frame| stage.advance(frame).rotation), [0., 1., 9., 16.]);
}
