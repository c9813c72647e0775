use move_core::*;

use crate::rig::*;

fn ramped() -> Rig {
    Rig::new(Attributes::from_speed(600).with_ramps(1200, 600))
}

#[test]
fn a_walk_raises_its_events_in_order_at_their_instants() {
    let (mut rig, [corner, end]) = (Rig::runner(), [Point::new(300, 0, 0), Point::new(300, 80, 600)]);
    rig.walk(Move::along([corner, end])).unwrap();
    rig.until(9000);
    let events: Vec<_> = rig.events.iter().map(|event| (event.at, event.kind.clone())).collect();
    let expected = [
        (at(0), EventKind::MoveAccepted { mode: Mode::Normal }),
        (at(0), EventKind::Started),
        (at(0), EventKind::LegStarted { target: corner }),
        (at(500), EventKind::WaypointReached { index: 0, point: corner }),
        (at(500), EventKind::LegStarted { target: end }),
        (at(1500), EventKind::WaypointReached { index: 1, point: end }),
        (at(1500), EventKind::Arrived { mode: Mode::Normal, point: end }),
    ];
    assert_eq!(events, expected);
}

#[test]
fn any_instant_can_be_asked_about_without_stepping() {
    let mut rig = Rig::runner();
    rig.walk(Move::along([[300, 0, 0], [300, 60, -600]])).unwrap();
    let mover = &rig.mover;
    assert_eq!(mover.position_at(at(1000)), Point::new(300, 30, -300));
    assert_eq!(mover.velocity_at(at(1000)), Point::new(0, 60, -600));
    assert_eq!((mover.facing_at(at(100)), mover.facing_at(at(5000))), (Heading(16_384), Heading(32_768)));
    assert_eq!((mover.distance_left_at(at(1000)), mover.arrival()), (300.into(), Some(at(1500))));
    assert_eq!((mover.velocity_at(at(1500)), mover.state()), (Point::ZERO, State::Run));
}

#[test]
fn accelerating_cruising_and_braking_is_one_motion() {
    // 150 in the first 0.5 s, 1200 in the next 2 s, and 300 in the last second.
    let mut rig = ramped();
    rig.walk(Move::along([xz(24, 0), xz(1000, 0), xz(1575, 0), xz(1650, 0)]).brake()).unwrap();
    for (millis, x, speed) in
        [(250, 37.5, 300.0), (500, 150.0, 600.0), (2500, 1350.0, 600.0), (3000, 1575.0, 300.0), (3500, 1650.0, 0.0)]
    {
        assert_near(rig.until(millis).x(), x, 0.001);
        assert_near(rig.speed(), speed, 0.001);
    }
    assert_eq!(
        rig.times(|kind| matches!(kind, EventKind::WaypointReached { .. })),
        [200_000, 1_916_667, 3_000_000, 3_500_000]
    );
}

#[test]
fn a_path_too_short_to_cruise_on_peaks_and_brakes() {
    let mut rig = ramped();
    rig.walk(Move::to(xz(72, 0)).brake()).unwrap();
    assert_near(rig.until(200).speed(), 240.0, 0.01);
    assert_eq!(rig.until(900).arrivals(), [600_000]);
}

#[test]
fn with_too_little_room_it_brakes_harder_and_then_ignores_its_target() {
    let mut rig = ramped();
    rig.walk(Move::to(xz(5000, 0))).unwrap();
    rig.until(500).walk(Move::to(xz(210, 0)).brake()).unwrap();
    rig.until(550).modify(1, Modifier::percent(100), None);
    assert_near(rig.until(600).speed(), 300.0, 0.01);
    assert_eq!(rig.until(900).arrivals(), [700_000]);
}

#[test]
fn a_dec_of_zero_ends_braking() {
    let mut rig = ramped();
    rig.walk(Move::to(xz(450, 0)).brake()).unwrap();
    rig.until(1000).modify(1, with(Modifier::default(), |modifier| modifier.dec = Some(0)), None);
    assert_near(rig.until(1100).speed(), 420.0, 0.01);
}

#[test]
fn slowing_ramps_down_and_a_speed_of_zero_keeps_the_path() {
    let mut rig =
        Rig::new(with(Attributes::from_speed(600).with_ramps(0, 600), |attributes| attributes.allow_zero_speed = true));
    rig.walk(Move::along([xz(825, 0), xz(900, 0), xz(1500, 0)])).unwrap();
    rig.until(1000).modify(1, Modifier::percent(-100), None);
    assert_eq!((rig.mover.arrival(), rig.until(5000).x(), rig.mover.is_moving()), (None, 900.into(), true));
    assert_eq!(rig.times(|kind| matches!(kind, EventKind::WaypointReached { .. })), [1_500_000, 2_000_000]);
    rig.host(|mover, cx| mover.remove_effect(cx, 1));
    assert_eq!(rig.mover.arrival(), Some(at(6000)));
}

#[test]
fn the_future_allows_for_expiries_and_the_past_is_kept_for_a_second() {
    let mut rig = Rig::runner();
    rig.walk(Move::to(xz(3000, 0))).unwrap();
    rig.until(1000).modify(1, Modifier::percent(-50), Some(2000));
    assert_eq!((rig.mover.position_at(at(4000)).x, rig.mover.arrival()), (1800.into(), Some(at(6000))));
    rig.until(1500).host(|mover, cx| mover.teleport(cx, xz(-7, 0))).unwrap();
    let xs = [600, 1200, 1500].map(|millis| rig.mover.position_at(at(millis)).x);
    assert_eq!(xs, [360, 660, -7].map(Fixed::from));
}

#[test]
fn the_longest_leg_does_not_drift_in_an_hour() {
    let mut rig = Rig::runner();
    rig.host(|mover, cx| mover.teleport(cx, xz(-COORDINATE_MAX, -COORDINATE_MAX))).unwrap();
    rig.walk(Move::to(xz(COORDINATE_MAX, COORDINATE_MAX))).unwrap();
    assert_near(rig.until(3_600_000).x(), -1e9 + 2_160_000.0 / 2_f64.sqrt(), 0.001);
    assert_eq!(code(rig.walk(Move::to(xz(COORDINATE_MAX + 1, 0)))), "out_of_range");
    assert_eq!(code(rig.walk(Move::along(vec![Point::ZERO; Move::POINTS_MAX + 1]))), "out_of_range");
}

#[test]
fn a_line_gives_the_same_bits_until_the_next_wake() {
    let mut rig = ramped();
    rig.walk(Move::along([[701, 13, -977], [-50, 0, 9]]).brake()).unwrap();
    let mut lines = 0;
    while rig.mover.is_moving() {
        let wake = rig.mover.next_wake();
        if let Some(line) = rig.mover.line() {
            let last = wake - std::time::Duration::from_micros(1);
            assert_eq!((line.position_at(last), line.is_at_rest()), (rig.mover.position_at(last), false));
            lines += 1;
        }
        rig.host(|mover, cx| mover.advance_to(cx, wake));
    }
    assert_eq!((lines, rig.mover.line()), (2, Some(Line::at_rest(Point::new(-50, 0, 9)))));
}

#[test]
fn a_told_movement_stays_within_rounding_of_the_unit() {
    let mut walker = ramped();
    walker.walk(Move::along([xz(333, 777), xz(-900, 10)]).brake()).unwrap();
    let mut leaper = Rig::runner().wall([500, -900, 600, 900]);
    leaper.special(Special::leap(xz(900, 300), ms(900), 150).ease(Easing::InOut)).unwrap();
    let mut chaser = Rig::player(Rules::default());
    chaser.until(1000).run(0, 100).unwrap();
    chaser.ask(Request::run(xz(100, 0), &[xz(100, 2000)])).unwrap();
    for (mut rig, start) in [(walker.clone(), 100), (walker, 3700), (leaper, 100), (chaser, 1100)] {
        let mut movement = Movement::default();
        assert!(rig.until(start).mover.is_moving() && rig.mover.tell_movement(&mut movement));
        let told = Trajectory::new(&movement);
        for instant in (start..start + 5000).step_by(37).map(at) {
            let error = told.position_at(instant) - rig.mover.position_at(instant);
            assert!(error.is_within(2.into(), Point::ZERO) && error.y.abs() <= 2, "{error} at {instant}");
        }
    }
}

#[test]
fn a_long_path_is_told_in_pieces() {
    let (mut rig, mut movement) = (Rig::runner(), Movement::default());
    rig.walk(Move::along((1..=40).map(|point| xz(point * 60, 0)))).unwrap();
    assert!(!rig.mover.tell_movement(&mut movement));
    assert_eq!(Trajectory::new(&movement).end(), at(3200));
    assert!(rig.until(800).mover.tell_movement(&mut movement));
}

#[test]
fn a_unit_goes_on_under_another_clock() {
    let mut rig = ramped();
    rig.walk(Move::to(xz(9000, 0))).unwrap();
    rig.modify(1, Modifier::percent(-50), Some(2000));
    let mut moved = rig.until(100).clone();
    moved.mover.transfer(UnitId::new(9), at(-999_900));
    assert_eq!(moved.mover.position_at(at(-997_000)), rig.mover.position_at(at(3000)));
    assert_eq!(moved.until(-997_000).mover.position(), rig.until(3000).mover.position());
}

#[test]
fn a_motion_that_is_over_has_no_speed_and_is_told_as_a_rest() {
    let [mut walker, mut dasher] = [Rig::new(Attributes::from_speed(600).with_ramps(1200, 0)), Rig::runner()];
    walker.walk(Move::to(xz(450, 0))).and(dasher.special(Special::charge(xz(450, 0), 0, ms(1000)))).unwrap();
    for rig in [&mut walker, &mut dasher] {
        let mut movement = Movement::default();
        rig.until(999).mover.tell_movement(&mut movement);
        assert_ne!(movement.course, Course::Rest);
        for millis in [1000, 1500] {
            let mover = &rig.until(millis).mover;
            let state = (mover.speed_at(at(millis)), mover.velocity_at(at(millis)), mover.distance_left_at(at(millis)));
            assert_eq!(state, (Fixed::ZERO, Point::ZERO, Fixed::ZERO));
            mover.tell_movement(&mut movement);
            assert_eq!((&movement.course, movement.from), (&Course::Rest, xz(450, 0)));
            assert!(mover.line().unwrap().is_at_rest());
            let again = with(walker_from(rig), |rig| rig.walk(Move::to(xz(900, 0))).unwrap());
            assert_eq!(again.speed(), 0);
        }
    }
}

/// A copy that ramps, so that any speed that it starts with shows.
fn walker_from(rig: &Rig) -> Rig {
    with(rig.clone(), |rig| rig.host(|mover, cx| mover.set_attributes(cx, ramped().mover.attributes())))
}

#[test]
fn a_speed_change_in_mid_path_still_brakes_to_the_last_point_and_none_counts_once_braking() {
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(0, 600));
    rig.walk(Move::to(xz(2400, 0)).brake()).unwrap();
    rig.until(1000).modify(1, Modifier::percent(100), None);
    let edition = rig.until(2000).mover.edition();
    rig.modify(1, Modifier::percent(-90), None);
    assert_eq!((rig.mover.edition(), rig.until(9000).arrivals()), (edition, vec![3_500_000]));
}

#[test]
fn cruising_ends_at_the_first_whole_microsecond_of_braking() {
    for (speed, micros) in [(600, 1_166_667), (500, 1_583_334), (200, 4_833_334), (300, 3_083_334)] {
        let mut rig = Rig::new(Attributes::from_speed(speed).with_ramps(0, 600));
        rig.walk(Move::to(xz(1000, 0)).brake()).unwrap();
        assert_eq!(rig.mover.next_wake().as_micros(), micros);
    }
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(0, 600));
    rig.walk(Move::to(xz(900, 0)).brake()).unwrap();
    assert_eq!(rig.mover.next_wake(), at(1000));
}

#[test]
fn a_waypoint_is_reached_on_time_while_slowing_and_after() {
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(0, 600));
    rig.walk(Move::along([xz(120, 0), xz(525, 0)])).unwrap();
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(rig.until(9000).times(|kind| matches!(kind, EventKind::WaypointReached { .. })), [225_403, 1_500_000]);
}

#[test]
fn a_flights_velocity_is_the_slope_of_its_position() {
    let mut rig = Rig::runner();
    rig.host(|mover, cx| mover.teleport(cx, [100, 0, 50])).unwrap();
    rig.special(Special::leap([900, 70, -300], ms(1000), 150).ease(Easing::InOut)).unwrap();
    for millis in [200, 800] {
        let [before, after] = [millis - 1, millis + 1].map(|millis| rig.mover.position_at(at(millis)).to_f64());
        let velocity = rig.mover.velocity_at(at(millis)).to_f64();
        (0..3).for_each(|axis| assert_near(velocity[axis], (after[axis] - before[axis]) * 500.0, 0.1));
    }
}

#[test]
fn a_trajectory_that_is_replaced_keeps_its_facing_where_the_new_one_has_none() {
    let (mut rig, mut movement) = (Rig::runner(), Movement::default());
    rig.walk(Move::to(xz(300, 0))).unwrap();
    rig.mover.tell_movement(&mut movement);
    let mut told = Trajectory::new(&movement);
    rig.until(1000).host(|mover, cx| mover.jump(cx, Jump::new(xz(300, 0), ms(1000), 100))).unwrap();
    rig.mover.tell_movement(&mut movement);
    told.replace(&movement);
    assert_eq!((told.position_at(at(1500)), told.facing_at(at(1500))), (Point::new(300, 100, 0), Heading(16_384)));
}

#[test]
fn a_leg_straight_up_does_not_reach_into_the_past() {
    let mut rig = Rig::runner();
    rig.until(5000).walk(Move::along([[0, 90, 0], [600, 90, 0]])).unwrap();
    assert_eq!([4999, 5000].map(|millis| rig.mover.position_at(at(millis)).y), [0, 90].map(Fixed::from));
}
