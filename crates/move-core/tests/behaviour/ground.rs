use move_core::*;

use crate::rig::*;

/// A player with a lake from x = 600 to 1800.
fn by_the_lake(grants: Grants) -> Rig {
    let mut rig = Rig::runner().granted(grants).controlled(Rules::default());
    rig.field.water.push([600, -900, 1800, 900]);
    rig.until(10_000);
    rig
}

fn swim(from: i32, to: i32) -> Request {
    with(Request::run(xz(from, 0), &[xz(to, 0)]), |request| request.gait.attitude = Some(Attitude::Swim))
}

#[test]
fn water_is_closed_without_leave_but_not_to_the_host() {
    assert_eq!(code(by_the_lake(Grants::default()).run(0, 900)), "blocked");
    let mut rig = by_the_lake(Grants::default());
    rig.special(Special::charge(xz(900, 0), 0, ms(100))).unwrap();
    assert_eq!(rig.until(10_100).run(900, 0), Ok(Verdict::Applied), "it may wade out");
}

#[test]
fn water_needs_swimming_and_swimming_needs_water() {
    let mut rig = by_the_lake(Grants::athlete());
    assert_eq!(code(rig.ask(swim(0, 3000))), "wrong_ground");
    rig.run(0, 3000).unwrap();
    assert_near(rig.until(15_000).x(), 700.0, 0.01);
    assert_eq!(code(rig.clone().run(700, 3000)), "wrong_ground");
    rig.ask(swim(610, 3000)).unwrap();
    assert_near(rig.until(20_000).x(), 1900.0, 0.01);
    let stand =
        with(Request::default(), |request| (request.position, request.gait) = (xz(1810, 0), Attitude::Stand.into()));
    rig.ask(stand).unwrap();
    assert_eq!(rig.until(25_000).x(), 3000);
}

#[test]
fn a_stream_narrower_than_the_shore_can_be_walked_through() {
    let mut rig = by_the_lake(Grants::athlete());
    rig.field.water[0][2] = 650;
    rig.run(0, 3000).unwrap();
    assert_eq!(rig.until(20_000).x(), 3000);
}

#[test]
fn a_client_cannot_fly_or_sink_by_lying_about_y() {
    for y in [0, 9000, -9000] {
        let mut rig = Rig::player(Rules::default());
        rig.field.ridge = true;
        rig.ask(Request::run([0, y, 0], &[[2400, y, 0]])).unwrap();
        for millis in (0..=4000).step_by(20) {
            let position = rig.until(millis).mover.position();
            assert_near(position.y, rig.field.ground_height(position).unwrap().to_num(), 50.0);
        }
        assert_eq!(rig.times(|kind| matches!(kind, EventKind::WaypointReached { .. })), [4_000_000]);
    }
}

#[test]
fn a_point_is_never_rounded_onto_a_wall() {
    let field = Field { walls: vec![[100, -50, 200, 50]], ..Field::default() };
    let near = Point { x: Fixed::lit("99.7"), y: Fixed::ZERO, z: Fixed::lit("-2.6") };
    assert_eq!((near.round(), near.round_on(&field, Passage::Land)), (xz(100, -3), xz(99, -3)));
}
