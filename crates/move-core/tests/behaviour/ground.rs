use move_core::*;

use crate::rig::*;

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

fn in_the_lake(mut rig: Rig, x: i32) -> Rig {
    rig.host(|mover, cx| mover.teleport(cx, xz(x, 0))).unwrap();
    with(rig, |rig| _ = rig.until(20_000))
}

#[test]
fn a_unit_in_water_may_stop_as_it_is_but_not_take_the_wrong_attitude() {
    let turn = |attitude: Attitude| {
        with(Request::stop(xz(900, 0)), |it| (it.facing, it.gait.attitude) = (Some(Heading(5)), Some(attitude)))
    };
    let mut rig = in_the_lake(by_the_lake(Grants::athlete()), 900);
    assert_eq!(code(rig.ask(with(progress(900), |request| request.pass_through = Some(1)))), "ok");
    let outcomes = [Attitude::Stand, Attitude::Swim, Attitude::Stand].map(|attitude| code(rig.ask(turn(attitude))));
    assert_eq!(outcomes, ["ok", "ok", "wrong_ground"]);
}

#[test]
fn a_rider_that_was_put_in_water_rides_out() {
    let (mut rig, horse) = (by_the_lake(Grants::athlete()), with(Mount::ride(1), |mount| mount.speeds = None));
    rig.host(|mover, cx| mover.set_gait(cx, Attitude::Ride, true));
    let mut mounted = by_the_lake(Grants::athlete());
    mounted.host(|mover, cx| mover.mount(cx, &SpeedTable::new(), horse)).unwrap();
    for mut rig in [rig, mounted].map(|rig| in_the_lake(rig, 900)) {
        rig.run(900, 3000).unwrap();
        assert_eq!(rig.until(30_000).x(), 3000);
    }
}

#[test]
fn the_claim_decides_the_attitude_where_it_is_just_over_the_waterline() {
    let mut rig = in_the_lake(by_the_lake(Grants::athlete()), 595);
    assert_eq!([code(rig.clone().ask(swim(601, 0))), code(rig.ask(swim(599, 0)))], ["ok", "wrong_ground"]);
}

#[test]
fn a_swimmer_cuts_corners_through_water_only() {
    let mut rig = in_the_lake(by_the_lake(Grants::athlete()), 900);
    rig.ask(with(swim(900, 1500), |request| request.path.push(xz(1500, 800)))).unwrap();
    rig.ask(Request::run(xz(1500, 600), &[xz(1500, 800)])).unwrap();
    assert_eq!(rig.mover.path().next(), Some(Point::new(1500, 0, 750)));
}

#[test]
fn a_claim_cannot_be_further_into_the_water_than_the_unit_may_go() {
    let mut rig = by_the_lake(Grants::athlete());
    rig.ask(Request::run(xz(0, 0), &[xz(300, 0), xz(3000, 0)])).unwrap();
    assert_eq!([710, 711].map(|x| code(rig.until(15_000).clone().ask(swim(x, 1500)))), ["ok", "off_track"]);
}

#[test]
fn a_door_that_cuts_a_jump_does_not_change_where_the_unit_was() {
    let mut rig = Rig::runner();
    rig.host(|mover, cx| mover.jump(cx, Jump::new(xz(600, 0), ms(1000), 100))).unwrap();
    let before = rig.until(250).mover.position();
    let mut rig = with(rig, |rig| _ = rig.until(300)).wall([301, -50, 400, 50]);
    rig.host(Mover::terrain_changed);
    assert_eq!(rig.mover.position_at(at(250)), before);
    rig.until(600).walk(Move::to(xz(0, 0))).unwrap();
    assert_eq!([250, 550].map(|millis| rig.mover.position_at(at(millis))), [before, Point::new(300, 0, 0)]);
}
