//! A client's jumps.

use move_core::*;

use crate::rig::*;

#[test]
fn a_clients_jump_keeps_to_its_limits_and_to_walls() {
    let high = with(jump(0, 100, 500), |request| request.jump.as_mut().unwrap().height = 201);
    for request in [jump(0, 601, 1000), jump(0, 100, 1001), high] {
        assert_eq!(code(jumper().ask(request)), "jump_beyond_limits");
    }
    assert_eq!(code(jumper().ask(jump(0, 600, 1000))), "ok");
    assert_eq!(code(Rig::player(Rules::default()).ask(jump(0, 1, 100))), "jump_beyond_limits");
    assert_eq!(code(jumper().wall([50, -9, 60, 9]).ask(jump(0, 100, 500))), "blocked");
}

#[test]
fn jumping_is_never_faster_than_running_and_is_paid_for() {
    let mut rig = jumper();
    rig.ask(jump(0, 600, 10)).unwrap();
    assert_eq!((rig.mover.arrival(), code(rig.until(10_500).run(300, 900))), (Some(at(11_000)), "jump_in_progress"));
    rig.until(11_000).run(600, 9000).unwrap();
    rig.run(600 + 1650, 9000).unwrap();
    assert!(rig.mover.credit() <= Some(ms(2)));
}

#[test]
fn a_move_from_the_landing_point_waits_and_resumes_only_the_speed_seen() {
    let mut rig = jumper();
    rig.run(0, 9000).unwrap();
    rig.until(10_200).ask(jump(24, 144, 500)).unwrap();
    let resumed = with(Request::run(xz(144, 0), &[xz(9000, 0)]), |request| request.resume_speed = Some(600));
    assert_eq!(rig.until(10_600).ask(resumed), Ok(Verdict::Waiting));
    assert_near(rig.until(10_700).speed(), 240.0, 0.01);
}

#[test]
fn after_a_stall_the_body_runs_to_the_take_off_point_first() {
    let mut rig = jumper();
    rig.run(0, 9000).and(rig.ask(jump(350, 650, 500))).unwrap();
    assert_eq!(rig.run(650, 1200), Ok(Verdict::Waiting));
    assert_eq!(rig.until(20_000).times(|kind| *kind == EventKind::MoveAccepted { mode: Mode::Jump }).len(), 1);
    assert_eq!((rig.mover.position(), rig.correction()), (Point::new(1200, 0, 0), None));
}

#[test]
fn a_move_that_comes_just_before_a_knockback_ends_waits_for_it() {
    let mut rig = jumper();
    rig.special(Special::knockback(xz(-1, 0), 300, ms(1000))).unwrap();
    assert_eq!(
        (code(rig.until(10_749).run(300, 0)), rig.until(10_750).run(300, 0)),
        ("special_in_progress", Ok(Verdict::Waiting))
    );
    assert_eq!(rig.until(13_000).x(), 0);
}

#[test]
fn a_body_that_a_stall_took_past_the_take_off_point_does_not_go_back_to_jump() {
    let mut rig = jumper();
    rig.run(0, 9000).unwrap();
    rig.until(13_250).ask(jump(600, 960, 600)).unwrap();
    assert_eq!(rig.run(960, 9000).and(rig.run(1650, 9000)), Ok(Verdict::Applied));
    assert!(rig.until(13_500).x() >= 1800 && rig.mover.mode() == Mode::Normal);
}

#[test]
fn a_move_from_elsewhere_does_not_wait_for_a_landing() {
    let mut rig = jumper();
    rig.special(Special::knockback(xz(-1, 0), 300, ms(1000))).unwrap();
    assert_eq!(code(rig.until(10_900).run(250, 0)), "special_in_progress");
}

#[test]
fn a_body_near_the_take_off_point_jumps_at_once_unless_a_wall_is_in_its_way() {
    let [mut open, mut walled] = [jumper(), jumper().wall([0, 20, 90, 400])];
    let round_the_corner = with(jump(100, 100, 600), |request| request.jump.as_mut().unwrap().to = xz(100, 300));
    for rig in [&mut open, &mut walled] {
        rig.run(0, 9000).and(rig.ask(round_the_corner.clone())).unwrap();
    }
    assert_eq!((open.mover.mode(), walled.mover.mode()), (Mode::Jump, Mode::Normal));
    assert_eq!(walled.until(12_000).mover.position().round(), xz(100, 300));
}

#[test]
fn a_jump_that_grazes_a_corner_takes_off_from_the_claim() {
    let mut rig = jumper().wall([1, -2, 900, 900]);
    let mut request = jump(0, 300, 600);
    (request.position, request.jump.as_mut().unwrap().to) = (xz(0, -4), xz(300, -4));
    rig.ask(request).unwrap();
    assert_eq!((rig.until(12_000).mover.position().round(), rig.correction()), (xz(300, -4), None));
}

#[test]
fn a_door_that_shuts_before_the_take_off_ends_the_jump_unless_observing() {
    for (rules, x, cause) in [(Rules::default(), 350, Some(Cause::Terrain)), (observing(), 650, None)] {
        let mut rig = jumper().controlled(rules);
        rig.run(0, 9000).and(rig.ask(jump(350, 650, 500))).unwrap();
        let mut rig = rig.wall([500, -50, 510, 50]);
        assert_eq!((rig.until(12_000).x(), rig.correction().map(|it| it.cause)), (x.into(), cause));
    }
}

#[test]
fn a_jump_is_walked_if_the_body_is_past_it_or_far_short_of_it() {
    for (millis, from) in [(11_750, 600), (10_000, 600)] {
        let mut rig = jumper();
        rig.run(0, 9000).unwrap();
        rig.until(millis).ask(jump(from, 960, 600)).unwrap();
        let jumps = rig.until(15_000).times(|kind| *kind == EventKind::MoveAccepted { mode: Mode::Jump });
        assert_eq!((jumps, rig.x()), (vec![], 960.into()), "at {millis}");
    }
}

#[test]
fn time_in_the_air_earns_nothing_and_a_slow_then_costs_nothing() {
    for (to, slow) in [(0, 0), (300, 0), (300, -90)] {
        let mut rig = Rig::runner().granted(Grants::athlete()).controlled(Rules::default());
        rig.ask(jump(0, to, 500)).unwrap();
        rig.modify(1, Modifier::percent(slow), None);
        rig.until(500).run(to, 9000).unwrap();
        assert_eq!(rig.mover.credit(), Some(ms(250) + ms(1) / 2), "to {to} under {slow}%");
    }
}

#[test]
fn only_the_first_move_after_a_landing_resumes_its_speed() {
    let resumed = |x| with(Request::run(xz(x, 0), &[xz(9000, 0)]), |request| request.resume_speed = Some(600));
    let mut rig = jumper();
    rig.run(0, 9000).unwrap();
    rig.until(10_500).ask(jump(150, 450, 500)).unwrap();
    let mut turned = rig.until(11_000).clone();
    turned.ask(with(Request::stop(xz(450, 0)), |request| request.facing = Some(Heading(1)))).unwrap();
    rig.run(450, 460).unwrap();
    rig.until(12_000).ask(resumed(460)).and(turned.ask(resumed(450))).unwrap();
    assert_eq!((rig.speed(), turned.speed()), (0.into(), 600.into()));
}
