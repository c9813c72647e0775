//! The body's way to its client, and what the client and observers are told of it.

use move_core::*;

use crate::rig::*;

fn rested_with(attributes: Attributes) -> Rig {
    with(Rig::new(attributes).controlled(Rules::default()), |rig| _ = rig.until(10_000))
}

#[test]
fn corners_on_the_way_in_are_reached_on_time_and_only_the_new_paths_are_waypoints() {
    let mut rig = rested_with(Attributes::from_speed(600)).wall([1, 1, 299, 900]);
    rig.ask(Request::run(xz(0, 0), &[xz(300, 0), xz(300, 9000)])).unwrap();
    let mut continued = rig.clone();
    continued
        .ask(with(Request::default(), |request| (request.position, request.progress) = (xz(300, 600), true)))
        .unwrap();
    rig.ask(Request::run(xz(300, 600), &[xz(300, 900)])).unwrap();
    let waypoints = |rig: &mut Rig| rig.until(12_000).times(|kind| matches!(kind, EventKind::WaypointReached { .. }));
    assert_eq!((waypoints(&mut continued), waypoints(&mut rig)), (vec![10_400_000], vec![11_600_000]));
}

#[test]
fn a_slow_binds_a_body_that_is_still_catching_up_with_a_braking_track() {
    let mut rig = rested_with(Attributes::from_speed(600).with_ramps(0, 600));
    rig.run(0, 9000).unwrap();
    rig.ask(with(Request::run(xz(150, 0), &[xz(1650, 0)]), |request| request.brake = true)).unwrap();
    rig.until(10_900).modify(1, Modifier::percent(-50), None);
    assert_eq!((rig.until(11_400).speed(), rig.mover.legal_speed()), (300.into(), 300.into()));
}

#[test]
fn the_cap_comes_down_by_the_units_own_ramp() {
    let mut rig = rested_with(Attributes::from_speed(600).with_ramps(0, 300));
    rig.run(0, 9000).unwrap();
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(rig.until(10_500).mover.legal_speed(), 450);
    rig.run(1500, 9000).unwrap();
    let from = rig.x();
    assert_near(rig.until(20_500).x() - from, 3773.0, 3.0);
}

#[test]
fn at_a_speed_of_zero_the_body_waits() {
    let mut rig = rested_with(with(Attributes::from_speed(600), |attributes| attributes.allow_zero_speed = true));
    rig.run(0, 9000).unwrap();
    rig.until(10_500).modify(1, Modifier::percent(-100), Some(1000));
    rig.ask(Request::stop(xz(360, 0))).unwrap();
    assert_eq!((rig.until(11_499).x(), rig.until(12_000).x()), (300.into(), 360.into()));
}

#[test]
fn a_reset_voids_the_requests_that_wait() {
    let mut rig = rested_with(Attributes::from_speed(600));
    for state in [State::Walk, State::Run].into_iter().cycle().take(5) {
        rig.ask(with(Request::run(xz(0, 0), &[xz(900, 0)]), |request| request.gait = state.into())).unwrap();
    }
    rig.host(|mover, cx| mover.teleport(cx, xz(0, 0))).unwrap();
    assert_eq!((rig.until(11_000).x(), rig.mover.gait().state), (0.into(), State::Run));
}

#[test]
fn a_gait_that_the_host_imposed_is_granted_only_until_it_is_left() {
    let mut rig = rested_with(Attributes::from_speed(600));
    rig.host(|mover, cx| mover.set_gait(cx, State::Sprint, true));
    assert_eq!(rig.status().unwrap().gaits.len(), 5);
    rig.run(0, 900).unwrap();
    assert_eq!(rig.status().unwrap().gaits.len(), 4);
    rig.ask(with(Request::run(xz(0, 0), &[xz(900, 0)]), |request| request.gait = State::Walk.into())).unwrap();
    rig.host(|mover, cx| mover.remove_effect(cx, 99));
    assert_eq!(rig.status(), None);
}

#[test]
fn a_correction_is_never_rounded_onto_a_wall_and_keeps_the_facing() {
    let mut rig = rested_with(Attributes::from_speed(600)).wall([100, -900, 200, 900]);
    rig.special(Special::knockback(xz(-100, -400), 900, ms(100))).unwrap();
    let movement = rig.correction().unwrap().movement;
    assert!(matches!(movement.course, Course::Flight(Flight { to: [99, 0, 399], .. })), "{movement:?}");
    assert_eq!(Trajectory::new(&movement).facing_at(at(10_010)), Heading(0));
}

/// A wall that the terrain knows a way round.
struct Detour(Field);

impl Terrain for Detour {
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        self.0.obstacle(from, to, passage)
    }

    fn route(&self, _: Point, to: Point, _: Passage) -> Result<Vec<Point>, RouteError> {
        Ok(vec![Point::new(150, 0, 200), to])
    }
}

#[test]
fn classic_walks_round_a_wall_to_the_claim() {
    let mut rig = Rig::player(Rules::classic()).wall([100, -50, 200, 50]);
    let terrain = Detour(rig.until(10_000).field.clone());
    rig.mover.handle_request(&mut Context::new(&terrain, &mut rig.events), &Request::stop(xz(300, 0))).unwrap();
    assert_eq!(rig.mover.path().take(2).collect::<Vec<_>>(), [Point::new(150, 0, 200), Point::new(300, 0, 0)]);
}

fn braking(from: i32, to: i32) -> Request {
    with(Request::run(xz(from, 0), &[xz(to, 0)]), |request| request.brake = true)
}

#[test]
fn a_client_brakes_if_it_asks_to_also_after_a_report() {
    for (request, arrival) in [(braking(0, 900), 12_000_000), (Request::run(xz(0, 0), &[xz(900, 0)]), 11_500_000)] {
        let mut rig = rested_with(Attributes::from_speed(600).with_ramps(0, 600));
        rig.ask(request).unwrap();
        rig.until(10_250).ask(with(progress(150), |request| request.pass_through = Some(1))).unwrap();
        assert_eq!(rig.until(20_000).arrivals(), [arrival]);
    }
}

#[test]
fn a_new_move_keeps_the_speed_that_the_client_had_at_its_claim() {
    let speed_from = |request, millis, x| {
        let mut rig = rested_with(Attributes::from_speed(600).with_ramps(600, 600));
        rig.ask(request).unwrap();
        rig.until(millis).run(x, 9000).unwrap();
        rig.until(millis + 250).speed()
    };
    assert_near(speed_from(braking(0, 900), 12_000, 825), 300.0 + 150.0, 0.01);
    assert_near(speed_from(Request::run(xz(0, 0), &[xz(900, 0)]), 13_000, 900), 150.0, 0.01);
}

#[test]
fn a_body_that_has_caught_up_ramps_and_brakes_as_its_client_does() {
    let attributes = Attributes::from_speed(600).with_ramps(600, 600);
    let [mut late, mut client] = [rested_with(attributes), rested_with(attributes)];
    late.run(0, 9000).and(late.ask(braking(3, 900))).unwrap();
    client.until(10_000).walk(Move::to(xz(900, 0)).brake()).unwrap();
    let mut movement = Movement::default();
    late.mover.tell_movement(&mut movement);
    let told = Trajectory::new(&movement);
    for millis in (10_250..12_400).step_by(50) {
        let (x, speed) = (client.until(millis + 100).x().to_num(), client.speed().to_num());
        assert_near(late.until(millis).x(), x, 0.01);
        assert_near(late.speed(), speed, 0.1);
        assert_near(told.position_at(at(millis)).x, x, 1.5);
        assert_near(told.speed_at(at(millis)), speed, 1.5);
        assert_near(told.velocity_at(at(millis)).x, speed, 1.5);
        assert_eq!(late.mover.line().is_some(), (10_900..11_400).contains(&millis), "at {millis}");
    }
}

#[test]
fn the_body_keeps_a_facing_through_a_report_and_faces_the_way_in_at_a_corner() {
    let mut rig = rested_with(Attributes::from_speed(600));
    let mut request = Request::run(xz(0, 0), &[xz(300, 0), xz(300, 900)]);
    let mut stopped = with(rig.clone(), |rig| _ = rig.ask(request.clone()));
    request.facing = Some(Heading(9));
    rig.ask(request).and(rig.ask(progress(200))).and(stopped.ask(Request::stop(xz(300, 0)))).unwrap();
    assert_eq!([rig, stopped].map(|rig| rig.mover.facing_at(at(11_000))), [Heading(9), Heading(16_384)]);
}

#[test]
fn a_door_that_shut_between_the_body_and_its_client_is_not_walked_through_unless_observing() {
    for (rules, expected) in [(Rules::default(), "blocked"), (observing(), "ok")] {
        let mut rig = rested(rules);
        rig.run(0, 9000).unwrap();
        assert_eq!(code(rig.wall([300, -50, 400, 50]).run(900, 9000)), expected);
    }
}

/// Nothing further than 5 away can be seen, so no corner can be cut.
struct Fog;

impl Terrain for Fog {
    fn obstacle(&self, from: Point, to: Point, _: Passage) -> Option<Point> {
        (!from.is_within(5.into(), to)).then_some(from)
    }
}

#[test]
fn a_client_may_be_only_so_many_corners_ahead_unless_observing() {
    for (rules, accepted) in [(Rules::default(), 9), (observing(), 10)] {
        let mut rig = rested(rules);
        let outcomes = (0..10).map(|piece| {
            let path: Vec<_> = (1..=32).map(|point| xz(140 * piece + 5 * point, 0)).collect();
            rig.mover.handle_request(&mut Context::new(&Fog, &mut rig.events), &Request::run(xz(140 * piece, 0), &path))
        });
        let refusal = outcomes.enumerate().find_map(|(piece, outcome)| Some((piece, outcome.err()?)));
        assert_eq!(refusal, (accepted < 10).then_some((accepted, MoveError::Backlog { limit: 256 })));
    }
}

#[test]
fn without_the_ramp_the_cap_comes_down_at_once() {
    let mut rig = rested_with(Attributes::from_speed(600).with_ramps(0, 300));
    rig.ask(with(run_as(State::Run), |request| request.accelerate = false)).unwrap();
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(rig.mover.legal_speed(), 300);
}

#[test]
fn the_body_catches_up_on_a_very_long_path_and_wakes_when_it_has() {
    let mut rig = rested_with(Attributes::from_speed(600));
    rig.run(0, 9000).and(rig.run(150, 900_000_000)).unwrap();
    assert_eq!((rig.until(10_500).speed(), rig.mover.next_wake()), (750.into(), at(11_000)));
}

#[test]
fn classic_never_catches_up_but_ramps_on_its_way_to_the_claim() {
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(600, 0)).controlled(Rules::classic());
    rig.until(10_000).run(300, 9000).unwrap();
    assert_eq!(rig.until(10_500).x(), 75);
}
