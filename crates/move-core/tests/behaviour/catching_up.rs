//! The body's way to its client, and what the client and observers are told of it.

use move_core::*;

use crate::rig::*;

fn rested(attributes: Attributes) -> Rig {
    with(Rig::new(attributes).controlled(Rules::default()), |rig| _ = rig.until(10_000))
}

#[test]
fn corners_on_the_way_in_are_reached_on_time_and_only_the_new_paths_are_waypoints() {
    let mut rig = rested(Attributes::from_speed(600)).wall([1, 1, 299, 900]);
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
    let mut rig = rested(Attributes::from_speed(600).with_ramps(0, 600));
    rig.run(0, 9000).unwrap();
    rig.ask(with(Request::run(xz(150, 0), &[xz(1650, 0)]), |request| request.brake = true)).unwrap();
    rig.until(10_900).modify(1, Modifier::percent(-50), None);
    assert_eq!((rig.until(11_400).speed(), rig.mover.legal_speed()), (300.into(), 300.into()));
}

#[test]
fn the_cap_comes_down_by_the_units_own_ramp() {
    let mut rig = rested(Attributes::from_speed(600).with_ramps(0, 300));
    rig.run(0, 9000).unwrap();
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(rig.until(10_500).mover.legal_speed(), 450);
    rig.run(1500, 9000).unwrap();
    let from = rig.x();
    assert_near(rig.until(20_500).x() - from, 3770.0, 20.0);
}

#[test]
fn at_a_speed_of_zero_the_body_waits() {
    let mut rig = rested(with(Attributes::from_speed(600), |attributes| attributes.allow_zero_speed = true));
    rig.run(0, 9000).unwrap();
    rig.until(10_500).modify(1, Modifier::percent(-100), Some(1000));
    rig.ask(Request::stop(xz(360, 0))).unwrap();
    assert_eq!((rig.until(11_499).x(), rig.until(12_000).x()), (300.into(), 360.into()));
}

#[test]
fn a_reset_voids_the_requests_that_wait() {
    let mut rig = rested(Attributes::from_speed(600));
    for state in [State::Walk, State::Run].into_iter().cycle().take(5) {
        rig.ask(with(Request::run(xz(0, 0), &[xz(900, 0)]), |request| request.gait = state.into())).unwrap();
    }
    rig.host(|mover, cx| mover.teleport(cx, xz(0, 0))).unwrap();
    assert_eq!((rig.until(11_000).x(), rig.mover.gait().state), (0.into(), State::Run));
}

#[test]
fn a_gait_that_the_host_imposed_is_granted_only_until_it_is_left() {
    let mut rig = rested(Attributes::from_speed(600));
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
    let mut rig = rested(Attributes::from_speed(600)).wall([100, -900, 200, 900]);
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
