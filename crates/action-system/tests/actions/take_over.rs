//! The newest takes over.

use action_system::*;

use super::{Stage, assert_near};

#[test]
fn a_move_on_top_of_another_ends_at_its_own_goal() {
    let (mut stage, _) = Stage::playing(move_to(secs(4), [400., 0.]).then(signal(1)));
    stage.advance(1000);
    stage.run(move_to(secs(1), [0., 50.]).take_over());
    assert_near(stage.advance(500).position, [50., 25.]);
    assert_eq!(stage.advance(9000).position, [0., 50.]);
    assert_eq!(stage.signals(), [(1, 4000)], "the earlier run keeps its time");
}

#[test]
fn an_earlier_setter_does_not_show_again_and_its_other_values_go_on() {
    let mut stage = Stage::new();
    stage.runner.set_take_over(true);
    stage.run(scale_to(secs(4), [5., 5.]).with(rotate_by(secs(4), 40.)));
    stage.advance(1000);
    stage.run(scale_to(secs(1), [0., 0.]));
    assert_near(stage.advance(500).scale, [1., 1.]);
    let node = stage.advance(1500);
    assert_eq!((node.scale, node.rotation), ([0., 0.], 30.));
    assert_eq!(stage.advance(2000).scale, [0., 0.]);
}

#[test]
fn the_tweens_of_one_run_still_add_up() {
    let both = spawn([move_by(secs(1), [10., 0.]), move_by(secs(1), [0., 20.])]);
    assert_near(Stage::playing(both.take_over()).0.advance(1000).position, [10., 20.]);
}

#[test]
fn it_takes_over_when_its_tween_starts_wherever_that_is_in_a_tree() {
    let (mut stage, _) = Stage::playing(move_by(secs(10), [1000., 0.]));
    let nested = move_by(secs(1), [0., -10.]).then(delay(secs(1))).ease(Curve::QuadIn).repeat(1).take_over().reverse();
    stage.run(delay(secs(2)).then(nested.speed(1.)));
    // The mirrored curve is half way after 2 − √2 s.
    assert_near(stage.advance(10_000).position, [258.579, 10.]);
}

#[test]
fn a_place_ends_a_move() {
    let (mut stage, _) = Stage::playing(move_by(secs(2), [200., 0.]));
    stage.advance(1000);
    stage.run(place([7., 7.]).take_over());
    assert_eq!(stage.advance(5000).position, [7., 7.]);
}
