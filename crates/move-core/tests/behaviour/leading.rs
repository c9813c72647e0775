//! A controlled unit that the host moves.

use move_core::*;

use crate::rig::*;

fn current(rig: &mut Rig, request: Request) -> Request {
    with(request, |request| request.revision = rig.correction().map(|correction| correction.revision))
}

#[test]
fn only_the_first_leg_of_wandering_is_a_reset_and_a_stop_between_legs_ends_it() {
    let mut rig = rested(Rules::default());
    rig.host(|mover, cx| mover.wander(cx, Wander::new(xz(0, 0), 500, 1))).unwrap();
    let mut revisions = Vec::new();
    while rig.arrivals().len() < 3 {
        revisions.extend(rig.correction().map(|correction| correction.revision));
        rig.host(|mover, cx| mover.advance_to(cx, mover.next_wake()));
    }
    assert_eq!(revisions, [2, 3, 3, 3]);
    assert_eq!(rig.ask(Request::stop(rig.mover.position().round())), Ok(Verdict::Applied));
    assert_eq!(rig.until(60_000).arrivals().len(), 3);
}

#[test]
fn a_claim_may_trail_the_hosts_walk_by_the_credit_but_not_a_forced_move() {
    let (mut led, mut thrown) = (rested(Rules::default()), rested(Rules::default()));
    led.walk(Move::to(xz(600, 0))).and(thrown.special(Special::charge(xz(600, 0), 0, ms(1000)))).unwrap();
    let [late, far] = [500, 600 - 1810].map(|x| current(&mut led.clone(), Request::run(xz(x, 0), &[xz(0, 0)])));
    assert_eq!(code(thrown.until(11_500).ask(late.clone())), "off_track");
    assert_eq!([code(led.until(13_999).clone().ask(late.clone())), code(led.clone().ask(far))], ["ok", "ok"]);
    assert_eq!(code(led.until(14_000).ask(late)), "off_track");
}

#[test]
fn a_claim_may_be_in_water_only_if_the_host_has_just_led_the_unit_through() {
    let mut rig = by_the_lake(Grants::default());
    rig.field.water.push([2000, 100, 2200, 300]);
    rig.walk(Move::to(xz(9000, 0))).unwrap();
    let in_the_pond = Request::stop(xz(2100, 110));
    assert_eq!(code(rig.until(13_500).clone().ask(in_the_pond.clone())), "ok");
    assert_eq!(code(rig.until(14_100).ask(in_the_pond)), "blocked");
}

#[test]
fn taking_control_back_leaves_the_hosts_walk_and_a_jump_alone() {
    let (mut led, mut jumping) = (jumper(), jumper());
    led.walk(Move::to(xz(600, 0))).and(jumping.ask(jump(0, 600, 1000))).unwrap();
    for mut rig in [led, jumping] {
        assert_eq!(rig.mover.rules(), Some(&Rules::default()));
        rig.until(10_500).host(Mover::take_control);
        assert_eq!(rig.until(12_000).x(), 600);
    }
}

#[test]
fn the_hosts_turn_reaches_a_client_that_is_not_walking_itself() {
    let [resting, mut led, mut walking] = [(); 3].map(|()| rested(Rules::default()));
    led.walk(Move::to(xz(600, 0))).and(walking.run(0, 600)).unwrap();
    let told = [resting, led, walking].map(|mut rig| {
        rig.notices();
        rig.host(|mover, cx| mover.face(cx, Heading(77)));
        assert_eq!(rig.mover.has_notice(), rig.clone().correction().is_some());
        rig.correction().map(|correction| correction.movement.facing)
    });
    assert_eq!(told, [Some(Some(Heading(77))), Some(Some(Heading(77))), None]);
}

#[test]
fn a_walk_that_ends_beside_a_wall_is_not_told_as_ending_on_it() {
    let mut rig = rested(Rules::default()).wall([100, -900, 200, 900]);
    rig.walk(Move::to(Point { x: Fixed::lit("99.7"), ..Point::ZERO })).unwrap();
    assert!(matches!(rig.correction().unwrap().movement.course, Course::Walk(walk) if walk.path == [xz(99, 0)]));
}

#[test]
fn a_held_unit_excuses_only_reports() {
    let mut rig = rested(Rules::default());
    rig.hold(Hold::Stun, None);
    let acknowledging = |request| with(request, |request: &mut Request| request.acknowledge = true);
    let stop = Request::stop(xz(0, 0));
    let requests = [progress(0), acknowledging(stop.clone()), stop, acknowledging(run_as(State::Run))];
    assert_eq!(requests.map(|request| code(rig.ask(request))), ["ok", "ok", "cannot_move", "cannot_move"]);
}

#[test]
fn a_controlled_unit_keeps_its_credit_and_its_track_under_another_clock() {
    let mut rig = Rig::player(Rules::default());
    rig.run(0, 9000).unwrap();
    rig.until(1000).mover.transfer(UnitId::new(9), at(501_000));
    assert_eq!(code(rig.clone().run(600 + 160, 9000)), "too_fast");
    assert_eq!(rig.ask(progress(600)), Ok(Verdict::Ignored));
}

#[test]
fn observing_obeys_in_mid_air_and_off_the_path_but_never_for_a_passenger() {
    let mut thrown = rested(observing());
    thrown.special(Special::charge(xz(600, 0), 0, ms(1000))).unwrap();
    thrown.until(10_100).run(600, 900).unwrap();
    assert_eq!((thrown.x(), thrown.mover.mode()), (600.into(), Mode::Normal));

    let mut astray = rested(observing());
    astray.run(0, 900).and(astray.ask(with(progress(300), |request| request.position[2] = 50))).unwrap();
    assert_eq!(astray.until(20_000).mover.position().round(), xz(900, 0));

    let mut carried = rested(observing());
    carried.hold(Hold::Carried, None);
    assert_eq!(code(carried.run(0, 900)), "cannot_move");

    let mut boasting = jumper().controlled(observing());
    boasting.ask(with(run_as(State::Run), |request| request.resume_speed = Some(500))).unwrap();
    assert_eq!(boasting.speed(), 500);
}
