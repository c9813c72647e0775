use action_system::EventKind::*;
use action_system::*;

use crate::{Stage, assert_near, ms};

fn walk() -> Action {
    move_by(ms(1000), [1000., 0.])
}

#[test]
fn a_dead_handle_does_nothing_even_when_its_slot_is_reused() {
    let (mut stage, old) = Stage::playing(delay(ms(1)));
    stage.advance(5);
    let new = stage.run(walk());
    let runner = &mut stage.runner;
    assert_eq!(runner.stop(old) + runner.pause(old) + runner.complete(old) + runner.seek(old, ms(9)), 0);
    assert_eq!((runner.is_running(old), runner.elapsed(old), runner.is_running(new)), (false, None, true));
}

#[test]
fn runs_are_selected_by_handle_tag_or_target() {
    let mut stage = Stage::new();
    let handles = [(0, 1), (0, 2), (1, 1), (2, 3)].map(|(id, tag)| stage.runner.run(id, walk().tag(tag)).unwrap());
    let selections = [handles[3].into(), Select::Tag(1), Select::Target(0), Select::TargetAndTag(1, 1), Select::All];
    assert_eq!(selections.map(|which| stage.runner.count(which)), [1, 2, 2, 1, 4]);
    assert_eq!(stage.runner.stop(Select::Tag(1)), 2);
    assert_eq!(stage.runner.pause(Select::Target(2)), 1);
    stage.advance(100);
    assert_eq!([0, 1, 2].map(|id| stage.node(id).position[0]), [100., 0., 0.]);
    let cancelled: Vec<_> =
        stage.events.iter().map(|event| (event.kind, event.handle, event.target, event.tag)).collect();
    assert_eq!(cancelled, [(Cancelled, handles[0], 0, Some(1)), (Cancelled, handles[2], 1, Some(1))]);
}

#[test]
fn pause_and_speed_take_effect_from_their_instant() {
    let (mut stage, handle) = Stage::playing(walk());
    let before = stage.advance(100);
    stage.runner.pause(handle);
    assert_eq!(stage.advance(5000), before);
    assert!(stage.runner.is_paused(handle));
    stage.runner.resume(handle);
    stage.runner.set_speed(handle, 3.0).unwrap();
    assert_near(stage.advance(100).position, [400., 0.]);
    assert_eq!(stage.runner.elapsed(handle), Some(ms(400)));
    stage.advance(1000);
    assert_eq!(stage.log(), [(Completed, 5400)]);
}

#[test]
fn a_stopped_action_leaves_the_value_to_the_user() {
    let (mut stage, handle) = Stage::playing(spawn([walk(), fade_out(ms(1000)), blink(ms(1000), 1)]));
    let before = stage.advance(300);
    assert!(!before.visible);
    stage.runner.stop(handle);
    stage.node(0).opacity = 77;
    let after = stage.advance(100);
    assert_eq!((after.position, after.opacity, after.visible), (before.position, 77, true));
}

#[test]
fn complete_fires_the_remaining_calls_and_ends_waits() {
    let action = sequence([wait_until(|_| false), walk(), signal(1), wait_until(|_| false), fade_out(ms(10))]);
    let (mut stage, handle) = Stage::playing(action);
    let endless = stage.run(rotate_by(ms(10), 1.).repeat_forever());
    stage.advance(5);
    stage.runner.pause(handle);
    assert_eq!(stage.runner.complete(Select::All), 1);
    assert_eq!(stage.runner.stop(Select::All), 1);
    let node = stage.advance(0);
    assert_eq!((node.position, node.opacity), ([1000., 0.], 0));
    assert_eq!(stage.log(), [(Cancelled, 5), (Signal(1), 5), (Completed, 5)]);
    assert_eq!(stage.events[0].handle, endless);
}

#[test]
fn complete_ends_where_playing_would() {
    let action = spawn([scale_to(ms(1000), [5., 5.]), scale_to(ms(200), [9., 9.])]);
    let (mut stage, handle) = Stage::playing(action);
    stage.runner.complete(handle);
    assert_eq!(stage.advance(0).scale, [5., 5.]);
}

#[test]
fn only_the_outermost_repeat_reports_its_rounds() {
    let (mut stage, _) = Stage::playing(delay(ms(10)).repeat(2).repeat(3));
    stage.advance(100);
    assert_eq!(stage.log(), [(Looped { rounds: 1 }, 20), (Looped { rounds: 2 }, 40), (Completed, 60)]);
    stage.advance(100);
    assert_eq!(stage.runner.events(), []);
}

#[test]
fn remove_self_removes_the_target_and_cancels_its_actions() {
    let (mut stage, _) = Stage::playing(sequence([delay(ms(10)), remove_self(), signal(1)]));
    stage.run(walk());
    stage.advance(100);
    assert_eq!(stage.nodes[0], None);
    assert_eq!(stage.log(), [(Removed(0), 10), (Cancelled, 10), (Cancelled, 10)]);
}

#[test]
fn a_part_aimed_at_a_lost_target_takes_its_time_and_does_nothing() {
    let (mut stage, _) = Stage::playing(sequence([walk().on(1), walk().on(1), walk().on(2), walk()]));
    stage.advance(500);
    assert_near(stage.node(1).position, [500., 0.]);
    stage.nodes[1] = None;
    assert_near(stage.advance(2750).position, [250., 0.]);
    assert_eq!(stage.node(2).position, [1000., 0.]);
}
