use move_core::*;

use crate::rig::*;

fn run_as(parts: impl Into<GaitParts>) -> Request {
    with(Request::run(xz(0, 0), &[xz(9000, 0)]), |request| request.gait = Gait::default().with(parts).into())
}

fn gait_changes(rig: &Rig) -> Vec<i64> {
    rig.times(|kind| matches!(kind, EventKind::GaitChanged { .. })).iter().map(|micros| micros / 1000).collect()
}

fn flip(rig: &mut Rig, count: usize) -> Vec<Result<Verdict, MoveError>> {
    [State::Walk, State::Run].into_iter().cycle().take(count).map(|state| rig.ask(run_as(state))).collect()
}

fn jump(from: i32, to: i32, millis: u64) -> Request {
    with(Request::default(), |request| {
        (request.position, request.jump) = (xz(from, 0), Some(JumpRequest::new(xz(to, 0), ms(millis), 100)));
    })
}

fn jumper() -> Rig {
    let rig = Rig::new(Attributes::from_speed(600).with_ramps(1200, 0)).granted(Grants::athlete());
    with(rig.controlled(Rules::default()), |rig| _ = rig.until(10_000))
}

#[test]
fn a_client_gets_only_the_gaits_that_are_granted() {
    let asked = [
        State::Walk.into(),
        State::Gallop.into(),
        State::Sprint.into(),
        Attitude::Ride.into(),
        Attitude::Vehicle.into(),
        GaitParts::from(Attitude::Swim),
    ];
    let allowed = |grants| {
        asked.map(|parts| Rig::runner().granted(grants).controlled(Rules::default()).ask(run_as(parts)).is_ok())
    };
    assert_eq!(allowed(Grants::default()), [true, false, false, false, false, false]);
    assert_eq!(allowed(Grants::athlete()), [true, true, true, false, false, false]);
    assert_eq!(allowed(Grants::trusting()), [true; 6]);
}

#[test]
fn requests_that_cross_a_change_of_grants_are_bent_and_later_ones_refused() {
    let mut rig = Rig::runner().granted(Grants::athlete()).controlled(Rules::default());
    rig.ask(run_as(State::Sprint)).unwrap();
    let mut rig =
        rig.granted(with(Grants::default(), |grants| (grants.combat_required, grants.ramp_required) = (true, true)));
    let (fighting, hasty) = (
        Gait::default().with(SpeedType::Combat),
        with(run_as(SpeedType::Combat), |request| request.accelerate = false),
    );
    let status = rig.status().unwrap();
    assert_eq!((status.gait, status.gaits.len(), status.ramp_required), (Some(fighting), 2, true));
    assert_eq!(
        [code(rig.ask(run_as(State::Sprint))), code(rig.ask(hasty.clone())), code(rig.ask(run_as(Attitude::Ride)))],
        ["ok", "ok", "gait_not_granted"]
    );
    assert_eq!(rig.until(6000).mover.gait(), fighting);
    assert_eq!([code(rig.ask(run_as(State::Run))), code(rig.ask(hasty))], ["gait_not_granted", "ramp_required"]);
}

#[test]
fn gait_changes_past_the_limit_wait_in_order() {
    let mut rig = Rig::player(Rules::default());
    let outcomes = flip(&mut rig, 9);
    assert_eq!(outcomes, [[Ok(Verdict::Applied); 4].as_slice(), &[Ok(Verdict::Waiting); 5]].concat());
    assert_eq!(gait_changes(rig.until(1000)), [0, 0, 0, 0, 50, 50, 50, 50, 100]);
    assert_eq!(rig.mover.gait().state, State::Walk);
}

#[test]
fn too_many_waiting_is_a_pull_back() {
    let outcomes = flip(&mut Rig::player(Rules::default()), 4 + 257);
    assert_eq!(outcomes[259..], [Ok(Verdict::Waiting), Err(MoveError::Backlog { limit: 256 })]);
}

#[test]
fn a_stop_is_never_held_up_and_is_no_way_round_the_limit() {
    let mut rig = Rig::player(Rules::default());
    flip(&mut rig, 4 + 256);
    let stop = with(Request::stop(xz(0, 0)), |request| request.gait.speed_type = Some(SpeedType::Combat));
    assert_eq!(rig.ask(stop), Ok(Verdict::Applied));
    assert_eq!((rig.mover.is_moving(), gait_changes(&rig).len()), (false, 4));
    assert_eq!((gait_changes(rig.until(1000)), rig.mover.gait().speed_type), (vec![0, 0, 0, 0, 50], SpeedType::Combat));
}

#[test]
fn near_block_runs_on_the_spot() {
    let mut rig = Rig::player(Rules::default());
    rig.ask(with(run_as(State::Run), |request| request.near_block = true)).unwrap();
    assert_eq!((rig.until(1000).x(), rig.mover.look().near_block), (0.into(), true));
    rig.ask(Request::stop(xz(0, 0))).unwrap();
    assert!(!rig.mover.look().near_block);
}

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
