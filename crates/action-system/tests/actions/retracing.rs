//! Seeking, playing backwards, yoyos, and curves that run back.

use action_system::EventKind::*;
use action_system::*;

use crate::{Stage, assert_near, ms};

fn tour() -> Action {
    sequence([move_to(ms(100), [100., 0.]), hide(), signal(1), move_to(ms(100), [100., 100.]).with(fade_out(ms(50)))])
}

#[test]
fn a_paused_action_can_be_scrubbed() {
    let (mut stage, handle) = Stage::playing(tour());
    stage.runner.pause(handle);
    for (time, position, visible) in [(150, [100., 50.], false), (40, [40., 0.], true), (900, [100., 100.], false)] {
        stage.runner.seek(handle, ms(time));
        let node = stage.advance(10);
        assert_near(node.position, position);
        assert_eq!((node.visible, stage.runner.elapsed(handle)), (visible, Some(ms(time.min(200)))));
    }
    stage.runner.seek(handle, ms(0));
    assert_eq!(stage.advance(10), Node::default());
    assert_eq!(stage.log(), [(Signal(1), 0), (Signal(1), 20)]);
}

#[test]
fn a_kept_action_plays_back_and_forth() {
    let (mut stage, handle) = Stage::playing(tour().keep());
    stage.advance(1000);
    stage.runner.set_speed(handle, -1.0).unwrap();
    assert_near(stage.advance(150).position, [50., 0.]);
    assert_eq!(stage.advance(850), Node::default());
    stage.runner.set_speed(handle, 2.0).unwrap();
    assert_eq!(stage.advance(1000).position, [100., 100.]);
    assert_eq!(
        stage.log(),
        [(Signal(1), 100), (Completed, 200), (Rewound, 1200), (Signal(1), 2050), (Completed, 2100)]
    );
}

#[test]
fn an_endless_loop_can_be_rewound_to_its_start() {
    let round = spawn([
        sequence([move_to(ms(10), [10., 0.]), move_to(ms(10), [10., 20.])]),
        rotate_by(ms(20), 2.),
        skew_by(ms(20), [2., 0.]),
        toggle_visibility(),
    ]);
    let (mut stage, handle) = Stage::playing(round.repeat_forever());
    let early = stage.advance(65);
    stage.advance(20_000);
    stage.runner.seek(handle, ms(65));
    assert_eq!(stage.advance(0), early);
    stage.runner.set_speed(handle, -1.0).unwrap();
    assert_eq!(stage.advance(100), Node::default());
    assert!(!stage.runner.is_running(handle));
}

#[test]
fn waits_and_moves_by_speed_are_rewound_in_the_time_they_took() {
    let action = sequence([move_to_at_speed(1000., [100., 0.]), wait_until(|node: &Node| !node.visible), tour()]);
    let (mut stage, handle) = Stage::playing(action);
    stage.advance(200);
    stage.node(0).visible = false;
    stage.advance(100);
    stage.advance(50);
    stage.runner.set_speed(handle, -1.0).unwrap();
    assert_near(stage.advance(320).position, [30., 0.]);
    stage.advance(100);
    assert_eq!(stage.log(), [(Rewound, 700)]);
}

#[test]
fn a_yoyo_retraces_absolute_moves_and_calls_once_per_round() {
    let (mut stage, _) = Stage::playing(tour().yoyo().repeat(2));
    assert_near(stage.advance(250).position, [100., 50.]);
    let node = stage.advance(100);
    assert_near(node.position, [50., 0.]);
    assert_eq!((node.visible, node.opacity), (true, 255));
    assert_eq!(stage.advance(1000), Node::default());
    assert_eq!(stage.signals(), [(1, 100), (1, 500)]);
}

#[test]
fn a_yoyo_is_its_own_reverse() {
    for action in [tour(), move_to(ms(200), [8., 9.]).ease(Curve::QuadIn), move_to_at_speed(50., [10., 0.])] {
        let (mut plain, mut reversed) =
            (Stage::playing(action.clone().yoyo()).0, Stage::playing(action.yoyo().reverse()).0);
        for _ in 0..6 {
            assert_eq!(plain.advance(70), reversed.advance(70));
        }
        assert_eq!(plain.log().last(), Some(&(Completed, 400)));
    }
}

#[test]
fn a_curve_that_runs_back_over_rounds_retraces_each() {
    let round = sequence([move_to(ms(100), [50., 0.]), move_by(ms(100), [0., 30.]), scale_by(ms(50), [2., 1.])]);
    let action = round.repeat(4);
    let (mut eased, _) = Stage::playing(action.clone().ease(Curve::BounceInOut));
    for time in (7..1000).step_by(7) {
        let (mut plain, _) = Stage::playing(action.clone());
        let inner = std::time::Duration::from_secs_f64(Curve::BounceInOut.at(f64::from(time) / 1000.));
        plain.runner.advance(inner, &mut plain.nodes).unwrap();
        let node = eased.advance(7);
        assert_near(node.position, plain.node(0).position);
        assert_near(node.scale, plain.node(0).scale);
    }
}

#[test]
fn under_a_curve_an_instant_acts_once() {
    let action = sequence([delay(ms(800)), toggle_visibility(), delay(ms(200)), signal(1)]).ease(Curve::BounceOut);
    let (mut stage, _) = Stage::playing(action);
    assert!(stage.advance(320).visible);
    for _ in 0..70 {
        assert!(!stage.advance(10).visible);
    }
    // The bounce first touches its end at 1/2.75.
    assert_eq!(stage.signals(), [(1, 363)]);
}

#[test]
fn a_custom_curve_eases_a_tree_by_its_declared_turns() {
    let out_and_half_back = Curve::custom_with_turns(|u| if u < 0.5 { 2. * u } else { 1.5 - u }, &[0.5]);
    let legs = sequence([move_by(ms(600), [600., 0.]), signal(1), move_by(ms(400), [0., 400.])]);
    let (mut stage, _) = Stage::playing(legs.ease(out_and_half_back).then(move_by(ms(100), [0., 100.])));
    assert_near(stage.advance(1050).position, [500., 50.]);
    assert_eq!(stage.signals(), [(1, 300)]);
}

#[test]
fn a_last_call_under_a_curve_that_flattens_out_is_not_early() {
    let (mut stage, _) = Stage::playing(move_by(ms(1000), [1., 0.]).then(signal(1)).ease(Curve::QuintOut));
    stage.advance(2000);
    assert_eq!(stage.signals(), [(1, 1000)]);
}

#[test]
fn rewinding_under_stacked_curves_leaves_an_instant_that_was_played_earlier() {
    let action = hide().with(delay(ms(50))).ease(Curve::BounceOut).ease(Curve::BackInOut);
    let (mut stage, handle) = Stage::playing(action);
    stage.advance(27);
    stage.runner.seek(handle, ms(3));
    assert!(!stage.advance(0).visible);
}

#[test]
fn rewinding_restores_which_setter_started_last_in_each_round() {
    let action = scale_to(ms(90), [4., 4.]).repeat(2).with(scale_to(ms(100), [0., 0.]));
    let (mut stage, handle) = Stage::playing(action.keep());
    let early = stage.advance(40);
    stage.advance(500);
    stage.runner.seek(handle, ms(40));
    assert_eq!(stage.advance(0), early);
}

#[test]
fn a_kept_action_of_no_duration_plays_again() {
    let instants: [Action; 3] =
        [move_to(ms(0), [5., 0.]), place([5., 0.]), spawn([move_to(ms(0), [5., 0.]), delay(ms(0))]).repeat(2)];
    for instant in instants {
        let (mut stage, handle) = Stage::playing(sequence([instant, signal(1)]).keep());
        stage.advance(100);
        stage.node(0).position = [0., 0.];
        stage.runner.seek(handle, ms(0));
        assert_eq!(stage.advance(100).position, [5., 0.]);
        // Seeking past its end is no restart.
        stage.runner.seek(handle, ms(1));
        stage.advance(100);
        let log: Vec<_> = stage.log().into_iter().filter(|(kind, _)| !matches!(kind, Looped { .. })).collect();
        assert_eq!(log, [(Signal(1), 0), (Completed, 0), (Signal(1), 100), (Completed, 100)]);
    }
}
