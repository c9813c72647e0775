//! Requests that cross a change of what is granted, or of the attitude.

use move_core::*;

use crate::rig::*;

fn regrant(rig: &mut Rig, grants: Grants) {
    rig.host(|mover, cx| mover.set_grants(cx, grants));
}

/// What becomes of a request to swim on land, and the attitude afterwards.
fn swim_on_land(rig: &Rig) -> (&'static str, Attitude) {
    let mut rig = rig.clone();
    let x = rig.mover.position().round()[0];
    (code(rig.ask(swim(x, x - 300))), rig.mover.gait().attitude)
}

#[test]
fn water_stays_open_for_a_while_to_a_client_that_lost_its_leave_and_to_no_other() {
    let (mut swimmer, mut lubber) = (by_the_lake(Grants::athlete()), by_the_lake(Grants::default()));
    regrant(&mut swimmer, Grants::default());
    regrant(&mut lubber, Grants::default());
    assert_eq!([code(swimmer.until(15_999).clone().run(0, 900)), code(lubber.run(0, 900))], ["ok", "blocked"]);
    assert_eq!(code(swimmer.until(16_000).run(0, 900)), "blocked");
}

#[test]
fn the_wrong_attitude_is_put_right_only_after_the_host_has_changed_it() {
    let (bent, refused) = (("ok", Attitude::Stand), ("wrong_ground", Attitude::Stand));
    let histories = [
        (Grants::athlete(), Grants::athlete(), refused),
        (Grants::default(), Grants::default(), refused),
        (Grants::default(), Grants::trusting(), bent),
        (Grants::athlete(), Grants::default(), bent),
        (Grants::trusting(), Grants::athlete(), bent),
    ];
    for (first, second, expected) in histories {
        let mut rig = by_the_lake(first);
        regrant(&mut rig, second);
        regrant(&mut rig, Grants::athlete());
        assert_eq!(swim_on_land(&rig), expected, "{first:?}, then {second:?}");
        assert_eq!(swim_on_land(rig.until(16_000)), refused);
    }
}

#[test]
fn the_wrong_attitude_is_put_right_while_the_host_leads() {
    let (mut led, mut own) = (by_the_lake(Grants::athlete()), by_the_lake(Grants::athlete()));
    led.walk(Move::to(xz(300, 0))).and(own.run(0, 300)).unwrap();
    assert_eq!([swim_on_land(led.until(10_100)).0, swim_on_land(own.until(10_100)).0], ["ok", "wrong_ground"]);
    assert_eq!(swim_on_land(led.until(10_600)).0, "wrong_ground");
}

#[test]
fn the_widest_recent_jump_limits_hold_and_a_gait_stays_through_two_changes() {
    let reaching = |distance| {
        with(Grants::athlete(), |grants| grants.jump = Some(with(JumpLimits::default(), |it| it.distance = distance)))
    };
    let mut rig = rested(Rules::default()).granted(reaching(900)).granted(reaching(100)).granted(Grants::default());
    assert_eq!([900, 901].map(|to| code(rig.clone().ask(jump(0, to, 500)))), ["ok", "jump_beyond_limits"]);
    assert_eq!(code(rig.ask(run_as(State::Sprint))), "ok");
}

#[test]
fn a_required_ramp_binds_at_once_and_only_requests_that_set_a_speed() {
    let required = with(Grants::default(), |grants| grants.ramp_required = true);
    let hasty = |request| with(request, |request: &mut Request| request.accelerate = false);
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(1200, 0)).controlled(Rules::default());
    rig.ask(hasty(run_as(State::Run))).unwrap();
    let mut rig = rig.granted(required);
    rig.modify(1, Modifier::percent(100), None);
    assert_eq!(rig.until(250).speed(), 900);

    let mut rig = with(Rig::runner().granted(required).controlled(Rules::default()), |rig| _ = rig.run(0, 9000));
    regrant(&mut rig, required);
    let fighting = |request| with(request, |request: &mut Request| request.gait.speed_type = Some(SpeedType::Combat));
    let requests = [run_as(State::Run), fighting(progress(0)), progress(0), fighting(Request::stop(xz(0, 0)))];
    assert_eq!(requests.map(|it| code(rig.clone().ask(hasty(it)))), ["ramp_required", "ramp_required", "ok", "ok"]);
}

#[test]
fn a_rider_may_change_its_state_but_not_get_off() {
    let (mut rig, horse) = (rested(Rules::default()), with(Mount::ride(1), |mount| mount.speeds = None));
    rig.host(|mover, cx| mover.mount(cx, &SpeedTable::new(), horse)).unwrap();
    let ambling = with(run_as(Attitude::Ride), |request| request.gait.state = Some(State::Walk));
    assert_eq!([code(rig.until(16_000).ask(ambling)), code(rig.ask(run_as(State::Run)))], ["ok", "gait_not_granted"]);
}

#[test]
fn a_client_answers_only_for_the_parts_of_the_gait_that_it_gives() {
    let mut rig = rested(Rules::default());
    rig.host(|mover, cx| mover.set_gait(cx, Attitude::Ride, true));
    rig.ask(with(run_as(State::Run), |request| request.gait = State::Walk.into())).unwrap();
    assert_eq!(rig.mover.gait(), Gait::default().with(State::Walk));
}
