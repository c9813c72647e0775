use move_core::*;

use crate::rig::*;

const DOINGS: [&str; 6] = ["walk", "jump", "special", "wander", "patrol", "follow"];

/// A unit that is one second into something long.
fn doing(what: &str) -> Rig {
    let (mut rig, far) = (Rig::runner(), xz(5000, 0));
    match what {
        "walk" => rig.walk(Move::to(far)),
        "jump" => rig.host(|mover, cx| mover.jump(cx, Jump::new(far, ms(5000), 300))),
        "special" => rig.special(Special::leap(far, ms(5000), 300)),
        "wander" => rig.host(|mover, cx| {
            mover.wander(
                cx,
                with(Wander::new(far, 10, 1), |wander| (wander.pause_min, wander.pause_max) = (ms(1), ms(1))),
            )
        }),
        "patrol" => rig.host(|mover, cx| mover.patrol(cx, &Patrol::around([far, xz(0, 0)]))),
        _ => rig.host(|mover, cx| {
            mover.follow(cx, Follow::chase(UnitId::new(2), 100))?;
            mover.replan(cx, Some(&Mover::new(UnitId::new(2), Instant::ZERO, far, Attributes::default())?));
            Ok(())
        }),
    }
    .unwrap();
    assert!(rig.until(1000).mover.is_moving());
    rig.events.clear();
    rig
}

/// The table in the manual's page on modes.
#[test]
fn what_interrupts_what() {
    let table = [
        ("walk", ["ends", "refused", "refused", "ends", "ends", "ends"]),
        ("stop", ["ends", "refused", "refused", "ends", "ends", "ends"]),
        ("jump", ["ends", "refused", "refused", "pauses", "pauses", "pauses"]),
        ("special", ["ends", "ends", "ends", "pauses", "pauses", "pauses"]),
        ("root", ["ends", "finishes", "finishes", "pauses", "pauses", "pauses"]),
        ("carried", ["ends", "ends", "ends", "pauses", "pauses", "pauses"]),
        ("teleport", ["ends", "ends", "ends", "ends", "ends", "pauses"]),
        ("death", ["ends", "ends", "ends", "ends", "ends", "ends"]),
    ];
    for (command, row) in table {
        let outcomes = DOINGS.map(|what| {
            let mut rig = doing(what);
            let near = rig.mover.position() + Point::new(0, 0, 60);
            let outcome = rig.host(|mover, cx| match command {
                "walk" => mover.walk(cx, &Move::to(near)),
                "stop" => mover.stop(cx),
                "jump" => mover.jump(cx, Jump::new(near, ms(100), 10)),
                "special" => mover.special(cx, Special::dash(60, ms(100))),
                "root" => mover.hold(cx, Hold::Root, Some(ms(100))),
                "carried" => mover.hold(cx, Hold::Carried, None).and_then(|()| mover.set_down(cx, near)),
                "teleport" => mover.teleport(cx, near),
                _ => mover.hold(cx, Hold::Death, Some(ms(100))),
            });
            let was_stopped = !rig.stops().is_empty();
            let goes_on = rig.until(1500).mover.is_moving() || rig.mover.next_replan().is_some();
            match (outcome, was_stopped, goes_on) {
                (Err(_), false, true) => "refused",
                (Ok(()), false, true) => "finishes",
                (Ok(()), true, true) => "pauses",
                (Ok(()), true, false) => "ends",
                other => panic!("{command} during {what}: {other:?}"),
            }
        });
        assert_eq!(outcomes, row, "{command}");
    }
}

#[test]
fn death_stops_every_mode_there_once_and_on_the_ground() {
    for what in DOINGS {
        let mut rig = doing(what);
        let x = rig.x();
        rig.hold(Hold::Death, None);
        assert_eq!(rig.until(60_000).mover.position(), Point { x, ..Point::ZERO }, "{what}");
        assert_eq!(
            (rig.stops(), rig.arrivals(), rig.mover.mode()),
            (vec![StopReason::Held(Hold::Death)], vec![], Mode::Normal)
        );
    }
}

#[test]
fn a_jump_is_an_arc_and_the_next_move_resumes_at_most_its_speed() {
    let mut rig = Rig::new(Attributes::from_speed(600).with_ramps(1200, 0));
    let resumed = |speed| with(Move::to(xz(9000, 0)), |order| order.resume_speed = Some(speed));
    rig.walk(resumed(500)).unwrap();
    assert_eq!((rig.speed(), code(rig.until(250).walk(resumed(1)))), (0.into(), "resume_speed_not_from_rest"));
    rig.host(|mover, cx| mover.teleport(cx, xz(0, 0)).and(mover.walk(cx, &Move::to(xz(9000, 0))))).unwrap();
    rig.until(500).host(|mover, cx| mover.jump(cx, Jump::new(xz(437, 0), ms(1000), 100))).unwrap();
    assert_eq!((rig.mover.mode(), rig.mover.position_at(at(1000)).y), (Mode::Jump, 100.into()));
    assert_eq!((rig.mover.position_at(at(750)).y, rig.mover.velocity_at(at(750)).y), (75.into(), 200.into()));
    assert_near(rig.speed(), 399.5, 0.001);
    rig.until(1500).walk(resumed(5000)).unwrap();
    assert_eq!(rig.speed(), 300);
}

#[test]
fn easing_spreads_a_special_move_and_a_wall_cuts_it_at_its_own_pace() {
    let cases = [
        (Easing::Linear, 250, 750, 1000),
        (Easing::In, 62, 562, 500),
        (Easing::Out, 437, 937, 1500),
        (Easing::InOut, 125, 875, 1000),
    ];
    for (easing, early, late, speed) in cases {
        let special = Special::charge(xz(1100, 0), 100, ms(1000)).ease(easing);
        let (mut open, mut walled) = (Rig::runner(), Rig::runner().wall([501, -50, 600, 50]));
        open.special(special).and(walled.special(special)).unwrap();
        for rig in [&mut open, &mut walled] {
            assert_near(rig.until(250).x(), early.into(), 0.6);
            assert_near(rig.speed(), speed.into(), 0.1);
        }
        assert_near(open.until(750).x(), late.into(), 0.6);
        assert_near(walled.until(750).x(), 500.0, 0.001);
        assert_eq!(walled.stops(), [StopReason::Blocked]);
    }
}

#[test]
fn a_knockback_or_a_pull_keeps_the_facing() {
    let mut rig = Rig::runner();
    rig.special(Special::knockback(xz(30, 40), 500, ms(100))).unwrap();
    assert_eq!((rig.until(100).mover.position(), rig.mover.facing_at(at(50))), (Point::new(-300, 0, -400), Heading(0)));
    rig.special(Special::pull(xz(700, -400), 200, ms(100))).unwrap();
    rig.until(200).special(Special::knockback(xz(500, -400), 100, ms(100))).unwrap();
    assert_eq!(rig.until(300).mover.position(), Point::new(500, 0, -500));
}

#[test]
fn a_blink_ends_before_the_wall_on_the_ground_also_from_mid_jump() {
    for is_airborne in [false, true] {
        let mut rig = Rig::runner().wall([-500, 100, 500, 200]);
        if is_airborne {
            rig.host(|mover, cx| mover.jump(cx, Jump::new(xz(0, 0), ms(1000), 300))).unwrap();
        }
        rig.until(500).special(Special::blink(2000)).unwrap();
        assert_eq!((rig.mover.position().round(), rig.mover.is_moving()), (xz(0, 99), false));
    }
}

#[test]
fn a_knockback_while_rooted_follows_the_setting() {
    let (mut rig, knockback) = (Rig::runner(), Special::knockback(xz(-1, 0), 100, ms(100)));
    rig.hold(Hold::Root, None);
    rig.special(knockback).unwrap();
    assert_eq!((rig.until(200).x(), rig.mover.held_by()), (100.into(), Some(Hold::Root)));
    rig.mover.set_specials_during(SpecialsDuring::NONE);
    assert_eq!(rig.special(knockback), Err(MoveError::CannotMove { hold: Hold::Root }));
    rig.host(|mover, cx| mover.release(cx, Hold::Root));
    rig.special(knockback).unwrap();
    assert_eq!(rig.until(400).x(), 200);
}

#[test]
fn the_latest_hold_counts_and_its_code_reaches_the_refusal() {
    let mut rig = Rig::runner();
    rig.hold(Hold::Custom(7), Some(2000));
    rig.hold(Hold::Custom(7), Some(500));
    rig.hold(Hold::Stun, Some(100));
    for (millis, outcome) in [(99, Some(Hold::Stun)), (1999, Some(Hold::Custom(7))), (2000, None)] {
        assert_eq!(
            rig.until(millis).walk(Move::to(xz(1, 0))).err(),
            outcome.map(|hold| MoveError::CannotMove { hold })
        );
    }
    assert_eq!(Hold::from_number(Hold::Custom(7).number()), Some(Hold::Custom(7)));
}

#[test]
fn the_host_may_walk_through_walls_only_on_purpose() {
    let mut rig = Rig::runner().wall([100, -50, 200, 50]);
    let order = Move::along([xz(50, 0), xz(600, 0)]);
    assert_eq!(rig.walk(order.clone()), Err(MoveError::Blocked { leg: 1, at: Point::new(100, 0, 0) }));
    assert!(rig.events.is_empty());
    rig.walk(order.through_walls()).unwrap();
    rig.host(Mover::terrain_changed);
    assert_eq!(rig.until(2000).arrivals(), [1_000_000]);
}

#[test]
fn a_door_that_shuts_stops_units_short_and_says_so() {
    for what in ["walk", "jump"] {
        let mut rig = doing(what).wall([2001, -50, 2100, 50]);
        rig.host(Mover::terrain_changed);
        assert_near(rig.until(9000).x(), 2000.0, 0.01);
        assert_eq!((rig.stops(), rig.arrivals()), (vec![StopReason::Blocked], vec![]));
        rig.field.walls.push([1900, -50, 2100, 50]);
        rig.host(Mover::terrain_changed);
        assert_eq!(rig.events.last().unwrap().kind, EventKind::Trapped);
    }
}
