use move_core::*;

use crate::rig::*;

fn waypoints(rig: &Rig) -> Vec<(i64, u16)> {
    let index = |event: &Event| {
        if let EventKind::WaypointReached { index, .. } = event.kind {
            Some((event.at.as_micros() / 1000, index))
        } else {
            None
        }
    };
    rig.events.iter().filter_map(index).collect()
}

#[test]
fn wandering_stays_in_its_circle_through_interruptions_and_never_drifts() {
    let (mut rig, centre) = (Rig::runner(), Point::new(30, 0, -20));
    let wander = with(Wander::new(centre, 100, 7).resume_after(ms(5)), |wander| {
        (wander.pause_min, wander.pause_max) = (ms(1), ms(20))
    });
    rig.host(|mover, cx| mover.wander(cx, wander)).unwrap();
    let (mut legs, mut sum) = (0, Point::ZERO);
    for tick in 1..=100_000 {
        assert!(centre.is_within(Fixed::lit("100.001"), rig.until(tick * 23).mover.position()));
        if tick % 97 == 0 {
            rig.walk(Move::to(centre + Point::new(60, 0, 60))).unwrap();
        }
        for event in rig.events.drain(..) {
            if let EventKind::Arrived { mode: Mode::Wander, point } = event.kind {
                (legs, sum) = (legs + 1, sum + point - centre);
            }
        }
    }
    assert!(legs > 10_000 && sum.is_within((3 * legs).into(), Point::ZERO), "{legs} legs, whose offsets sum to {sum}");
}

#[test]
fn a_wanderer_with_no_room_rests_and_stops_trying() {
    let walled_in = Rig::runner().wall([-900, -900, 900, 900]);
    for (mut rig, radius) in [(Rig::runner(), 0), (walled_in, 500)] {
        rig.host(|mover, cx| mover.wander(cx, Wander::new(Point::ZERO, radius, 1))).unwrap();
        assert_eq!(
            (rig.until(60_000).mover.next_wake(), rig.mover.position(), rig.mover.mode()),
            (Instant::MAX, Point::ZERO, Mode::Wander)
        );
        rig.field.walls.clear();
        rig.host(Mover::terrain_changed);
        assert_eq!(rig.until(90_000).arrivals().is_empty(), radius == 0);
    }
}

#[test]
fn a_patrol_loops_at_full_speed_or_turns_round_with_pauses() {
    let (points, mut around) =
        ([xz(600, 0), xz(1200, 0), xz(1800, 0)], Rig::new(Attributes::from_speed(600).with_ramps(600, 0)));
    around.host(|mover, cx| mover.patrol(cx, &Patrol::around(points))).unwrap();
    assert_eq!(waypoints(around.until(7000)), [(1500, 0), (2500, 1), (3500, 2), (5500, 0), (6500, 1)]);

    let (mut sentry, patrol) = (Rig::runner(), with(Patrol::back_and_forth(points), |patrol| patrol.pause = ms(100)));
    sentry.host(|mover, cx| mover.patrol(cx, &patrol)).unwrap();
    assert_eq!(waypoints(sentry.until(6500)), [(1000, 0), (2100, 1), (3200, 2), (4300, 1), (5400, 0), (6500, 1)]);
    assert_eq!(code(sentry.host(|mover, cx| mover.patrol(cx, &Patrol::around([xz(0, 0)])))), "out_of_range");
}

#[test]
fn an_interrupted_patrol_goes_on_to_its_next_point() {
    let mut rig = Rig::runner();
    rig.host(|mover, cx| mover.patrol(cx, &Patrol::around([xz(600, 0), xz(1800, 0)]).resume_after(ms(500)))).unwrap();
    rig.until(1500).walk(Move::to(xz(1200, 0))).unwrap();
    assert_eq!(waypoints(rig.until(3500)), [(1000, 0), (2000, 0), (3500, 1)]);
}

/// Runs both, replanning as a scene would.
fn pursue(leader: &mut Rig, follower: &mut Rig, until: i64) {
    while let Some((_, due)) = follower.mover.next_replan().filter(|&(_, due)| due <= at(until)) {
        leader.until(due.as_micros() / 1000);
        follower.until(due.as_micros() / 1000).host(|mover, cx| mover.replan(cx, Some(&leader.mover)));
    }
    leader.until(until);
    follower.until(until);
}

#[test]
fn a_pet_settles_at_its_owners_speed_with_no_stop_and_few_updates() {
    for head_start in [200, 2000] {
        let (mut owner, mut pet) =
            (Rig::new(Attributes::from_speed(250)), Rig::new(Attributes::from_speed(700).with_ramps(2000, 2000)));
        owner
            .host(|mover, cx| mover.teleport(cx, xz(head_start, 0)).and(mover.walk(cx, &Move::to(xz(20_000, 0)))))
            .unwrap();
        pet.host(|mover, cx| mover.follow(cx, Follow::behind(UnitId::new(2), 200))).unwrap();
        pursue(&mut owner, &mut pet, 8000);
        let edition = pet.mover.edition();
        pursue(&mut owner, &mut pet, 60_000);
        assert_near(owner.x() - pet.x(), 200.0, 34.0);
        assert_eq!((pet.speed(), pet.mover.edition()), (250.into(), edition));
        assert!(edition <= 12 && pet.times(|kind| *kind == EventKind::Started).len() == 1, "{edition} plans");
        pursue(&mut owner, &mut pet, 90_000);
        assert_near(pet.x(), 19_800.0, 1.0);
    }
}

#[test]
fn a_chaser_catches_up_and_goes_home_past_its_leash() {
    let (mut prey, mut wolf) = (Rig::new(Attributes::from_speed(900)), Rig::runner());
    prey.host(|mover, cx| mover.teleport(cx, xz(700, 0))).unwrap();
    wolf.host(|mover, cx| mover.follow(cx, Follow::chase(UnitId::new(2), 100).with_leash(xz(0, 0), 2000))).unwrap();
    pursue(&mut prey, &mut wolf, 2000);
    assert_eq!((wolf.x(), wolf.times(|kind| *kind == EventKind::CaughtUp)), (600.into(), vec![1_000_000]));
    prey.walk(Move::to(xz(90_000, 0))).unwrap();
    pursue(&mut prey, &mut wolf, 20_000);
    assert_eq!(
        (wolf.x(), wolf.times(|kind| *kind == EventKind::LeashBroken).len(), wolf.mover.next_replan()),
        (0.into(), 1, None)
    );
}
