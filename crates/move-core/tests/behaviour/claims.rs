use move_core::*;

use crate::rig::*;

#[test]
fn the_checks_come_in_order_and_only_the_last_two_pull_back() {
    let mut rig = rested(Rules::default()).wall([500, -50, 600, 50]);
    let mut request = with(Request::run(xz(0, 99), &[xz(900, 0)]), |request| {
        (request.gait.state, request.revision) = (None, Some(2))
    });
    rig.hold(Hold::Root, Some(100));
    rig.notices();
    assert_eq!(code(rig.ask(request.clone())), "cannot_move");
    assert_eq!(rig.notices(), [Notice::Refused(MoveError::CannotMove { hold: Hold::Root }.into())]);
    assert_eq!(code(rig.until(10_100).ask(request.clone())), "state_missing");
    assert_eq!(rig.correction(), None);

    request.gait = State::Run.into();
    let error = MoveError::OffTrack { claimed: Point::new(0, 0, 99), distance: 99.into(), allowed: 10.into() };
    assert_eq!(rig.ask(request.clone()), Err(error));
    let correction = rig.correction().unwrap();
    assert_eq!((correction.revision, correction.cause, correction.movement.from), (3, Cause::PullBack, xz(0, 0)));
    assert!(matches!(&rig.events.last().unwrap().kind, EventKind::PulledBack(pull_back) if pull_back.cause == error));

    request.position = xz(0, 0);
    assert_eq!(rig.ask(request.clone()), Ok(Verdict::Dropped));
    request.revision = Some(3);
    assert_eq!(rig.ask(request), Err(MoveError::Blocked { leg: 0, at: Point::new(500, 0, 0) }));
}

#[test]
fn requests_must_be_consistent_and_change_something() {
    let mut rig = rested(Rules::default());
    let (stop, run) = (Request::stop(xz(0, 0)), Request::run(xz(0, 0), &[xz(900, 0)]));
    let cases = [
        (stop.clone(), "no_change"),
        (with(stop.clone(), |request| request.acknowledge = true), "ok"),
        (with(stop.clone(), |request| request.path.push(xz(1, 0))), "contradictory_state"),
        (with(run.clone(), |request| request.path.clear()), "contradictory_state"),
        (with(stop.clone(), |request| request.resume_speed = Some(1)), "contradictory_state"),
        (with(run.clone(), |request| request.path[0][1] = COORDINATE_MAX + 1), "out_of_range"),
        (with(stop.clone(), |request| request.facing = Some(Heading(5))), "ok"),
        (with(stop, |request| request.pass_through = Some(-4)), "ok"),
        (run.clone(), "ok"),
        (with(run.clone(), |request| request.gait.state = None), "ok"),
        (with(run, |request| request.resume_speed = Some(1)), "resume_speed_not_from_rest"),
        (Request::default(), "no_change"),
    ];
    for (request, expected) in cases {
        assert_eq!(code(rig.ask(request.clone())), expected, "{request:?}");
    }
    assert_eq!((rig.mover.look().pass_through, rig.correction()), (Some(-4), None));
    assert_eq!(code(Rig::runner().run(0, 1)), "not_controlled");
}

#[test]
fn credit_is_banked_by_resting_capped_and_spent_by_claims() {
    for (rules, reach) in [(Rules::strict(), 600), (Rules::default(), 1800), (Rules::mobile(), 3600)] {
        let mut rig = rested(rules);
        rig.run(0, 9000).unwrap();
        assert_eq!(rig.mover.credit(), Some(rules.credit));
        assert_eq!(rig.clone().run(reach, 9000), Ok(Verdict::Applied));
        let error = MoveError::TooFast { claimed: Point::new(reach + 6, 0, 0), early: ms(10), credit: rules.credit };
        assert_eq!(rig.run(reach + 6, 9000), Err(error));
    }
    let mut fresh = Rig::player(Rules::default());
    fresh.run(0, 90_000).unwrap();
    fresh.until(100_000).run(60_000, 90_000).unwrap();
    assert_eq!(fresh.mover.credit(), Some(ms(350)), "the first credit, and a thousandth for drift");
}

#[test]
fn the_body_never_jumps_and_catches_up_at_the_cap() {
    let mut rig = rested(Rules::default());
    rig.run(0, 9000).and(rig.run(1500, 9000)).unwrap();
    assert_eq!((rig.x(), rig.speed()), (0.into(), 750.into()));
    assert_near(rig.until(20_000).x(), 7500.0, 0.01);
    assert_eq!((rig.until(20_001).speed(), rig.until(30_000).arrivals()), (600.into(), vec![22_500_000]));
}

#[test]
fn a_late_turn_is_joined_a_quarter_second_ahead() {
    let mut rig = rested(Rules::default());
    rig.run(0, 9000).unwrap();
    rig.until(11_100).ask(Request::run(xz(600, 0), &[xz(600, 3000)])).unwrap();
    assert_eq!(rig.x(), 660);
    assert_eq!(rig.until(11_350).mover.position(), Point::new(600, 0, 150));
}

#[test]
fn the_body_goes_back_round_corners_to_a_late_stop_without_turning() {
    let mut rig = rested(Rules::default()).wall([100, 10, 590, 900]);
    rig.ask(Request::run(xz(0, 0), &[xz(600, 0), xz(600, 900)])).unwrap();
    rig.until(11_500).ask(Request::stop(xz(300, 0))).unwrap();
    assert_eq!(rig.until(11_900).mover.position().round(), xz(600, 0));
    assert_eq!(
        (rig.until(13_000).x(), rig.stops(), rig.mover.facing_at(at(13_000))),
        (300.into(), vec![StopReason::Asked], Heading(16_384))
    );
}

#[test]
fn the_slack_cannot_be_farmed() {
    let mut rig = rested(Rules::default());
    rig.ask(Request::run(xz(0, 10), &[xz(0, 0)])).unwrap();
    assert_eq!(rig.until(11_000).mover.position(), Point::ZERO);
    assert_eq!(code(rig.ask(Request::run(xz(0, 11), &[xz(0, 0)]))), "off_track");
}

#[test]
fn a_first_leg_that_grazes_a_corner_goes_through_the_claim() {
    for claim in [xz(0, -4), xz(4, -4)] {
        let mut rig = rested(Rules::default()).wall([1, -2, 900, 900]);
        assert_eq!(rig.ask(Request::run(claim, &[xz(600, -4)])), Ok(Verdict::Applied));
        assert_eq!(rig.until(12_000).mover.position(), Point::new(600, 0, -4));
    }
}

#[test]
fn progress_counts_only_when_it_is_ahead() {
    let mut rig = rested(Rules::default());
    rig.ask(Request::run(xz(0, 0), &[xz(3000, 0), xz(0, 0)])).unwrap();
    assert_eq!(rig.until(11_000).ask(progress(610)), Ok(Verdict::Ignored));
    assert_eq!(rig.ask(progress(611)), Ok(Verdict::Applied));
    // The way back passes this spot too, and that is the pass that is due.
    assert_eq!(rig.until(19_000).ask(progress(500)), Ok(Verdict::Applied));
    assert_eq!((rig.until(21_000).x(), rig.arrivals().len(), rig.stops()), (0.into(), 1, vec![]));
    assert_eq!(rig.ask(progress(0)), Ok(Verdict::Ignored));
}

#[test]
fn a_slow_binds_at_once_and_ignoring_it_only_spends_credit() {
    let mut rig = rested(Rules::default());
    rig.run(0, 90_000).unwrap();
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(rig.status().unwrap().gaits.iter().map(|pace| pace.speed).collect::<Vec<_>>(), [Some(300); 4]);
    assert_eq!(rig.until(11_000).x(), 300);
    let seconds = (1..20)
        .take_while(|second| rig.until(10_000 + 1000 * i64::from(*second)).run(600 * second, 90_000).is_ok())
        .count();
    assert_eq!(seconds, 6);
    assert!(rig.x() <= 300 + 6 * 375);
}

#[test]
fn what_a_haste_earned_in_a_stall_can_still_be_spent_after_it() {
    let mut rig = rested(Rules::default());
    rig.run(0, 100).unwrap();
    rig.modify(1, Modifier::percent(100), Some(2500));
    rig.until(12_600);
    for x in (100..3100).step_by(600) {
        assert_eq!(rig.run(x, x + 600), Ok(Verdict::Applied));
    }
}

#[test]
fn neither_a_root_nor_a_provoked_reset_earns_credit() {
    let mut rig = Rig::player(Rules::default());
    rig.run(0, 9000).unwrap();
    rig.until(5000).hold(Hold::Root, Some(5000));
    rig.until(10_000).run(3000, 9000).unwrap();
    assert_eq!(rig.mover.credit(), Some(ms(255)));
}

#[test]
fn an_old_client_starts_again_at_the_reset_point_and_its_stale_claims_are_dropped() {
    let mut rig = rested(Rules::default());
    rig.run(0, 9000).unwrap();
    rig.until(11_000).hold(Hold::Root, Some(100));
    assert_eq!((rig.run(700, 0), code(rig.run(600, 0))), (Ok(Verdict::Dropped), "cannot_move"));
    assert_eq!(rig.until(11_100).run(700, 0), Ok(Verdict::Dropped));
    rig.run(605, 9000).and(rig.until(11_500).run(840, 9000)).unwrap();
    assert_eq!(rig.ask(Request::stop(xz(600, 0))), Ok(Verdict::Applied));
    assert_eq!((rig.until(13_999).x(), rig.run(700, 0)), (600.into(), Ok(Verdict::Dropped)));
    assert_eq!(code(rig.until(14_000).run(700, 0)), "off_track");
}

#[test]
fn a_client_takes_over_from_the_hosts_lead() {
    let mut rig = rested(Rules::default());
    rig.walk(Move::to(xz(9000, 0))).unwrap();
    assert!(matches!(
        rig.correction(),
        Some(Correction { cause: Cause::Led, movement: Movement { course: Course::Walk(_), .. }, .. })
    ));
    assert_eq!(rig.until(15_000).ask(progress(2900)), Ok(Verdict::Ignored));
    assert_eq!(code(rig.clone().run(3000 + 1811, 0)), "off_track");
    assert_eq!(rig.run(2900, 0), Ok(Verdict::Applied));
    assert_eq!(rig.until(25_000).x(), 0);
    rig.run(0, 900).unwrap();
    assert!(rig.until(25_500).host(Mover::take_control));
    assert_eq!((rig.until(30_000).x(), rig.mover.rules()), (300.into(), None));
}

#[test]
fn classic_walks_to_the_claim_within_a_tolerance_that_speed_changes_widen() {
    let mut rig = rested(Rules::classic());
    let error = MoveError::TooFar { claimed: Point::new(201, 0, 200), distance: 401.into(), allowed: 400.into() };
    assert_eq!(rig.clone().ask(Request::stop(xz(201, 200))), Err(error));
    rig.run(-300, 900).unwrap();
    assert_eq!((rig.until(10_500).x(), rig.until(12_500).x()), ((-300).into(), 900.into()));
    rig.modify(1, Modifier::percent(-50), None);
    assert_eq!(["ok", "too_far"], [1450, 1451].map(|x| code(rig.clone().run(x, 0))));
    assert_eq!(code(rig.until(14_500).run(1450, 0)), "too_far");
}

#[test]
fn classic_can_check_only_the_ends_and_hold_speed_changes() {
    let classic =
        with(Classic::default(), |classic| (classic.ends_only, classic.hold_speed_changes) = (true, Some(ms(500))));
    let mut rig = rested(with(Rules::default(), |rules| rules.classic = Some(classic))).wall([100, -50, 200, 50]);
    assert_eq!(
        (code(rig.clone().run(0, 150)), code(rig.clone().run(150, 900)), code(rig.run(0, 9000))),
        ("blocked", "blocked", "ok")
    );
    rig.modify(1, Modifier::percent(-50), None);
    let mut acknowledged = rig.until(10_100).clone();
    acknowledged.ask(with(Request::default(), |request| request.acknowledge = true)).unwrap();
    assert_eq!(
        (acknowledged.speed(), rig.until(10_499).speed(), rig.until(10_500).speed()),
        (300.into(), 600.into(), 300.into())
    );
}

#[test]
fn observing_reports_every_refusal_and_enforces_none() {
    let mut rig = rested(with(Rules::default(), |rules| rules.observe_only = true)).wall([1100, -50, 1200, 50]);
    rig.hold(Hold::Root, None);
    let request = with(Request::run(xz(1000, 0), &[xz(1600, 0)]), |request| {
        (request.gait, request.revision) = (State::Sprint.into(), Some(2))
    });
    assert_eq!(rig.ask(request), Ok(Verdict::Applied));
    let name =
        |event: &Event| if let EventKind::WouldRefuse(error) = &event.kind { Some(error.code().name()) } else { None };
    assert_eq!(
        rig.events.iter().filter_map(name).collect::<Vec<_>>(),
        ["cannot_move", "gait_not_granted", "off_track", "blocked"]
    );
    assert_eq!((rig.until(11_000).x(), rig.mover.gait().state), (1600.into(), State::Sprint));
}

#[test]
fn rules_are_checked_and_can_change_at_run_time() {
    let mut rig = rested(Rules::default());
    let too_slow = with(Rules::default(), |rules| rules.catch_up_percent = 99);
    assert_eq!(rig.mover.set_rules(too_slow), Err(MoveError::OutOfRange { what: "catch_up_percent" }));
    rig.mover.set_rules(with(Rules::default(), |rules| rules.slack = 100)).unwrap();
    assert_eq!(rig.run(-100, 900), Ok(Verdict::Applied));
    assert_eq!(Rig::runner().mover.set_rules(Rules::default()), Err(MoveError::NoClient));
    let presets: Vec<_> = Rules::PRESETS.iter().filter_map(|name| Rules::preset(name)).collect();
    assert_eq!(presets, [Rules::strict(), Rules::default(), Rules::mobile(), Rules::classic(), Rules::adaptive()]);
}

#[test]
fn a_pull_back_stops_the_unit_where_it_is() {
    let mut rig = rested(Rules::default());
    rig.run(0, 9000).unwrap();
    assert_eq!(code(rig.until(11_000).run(8000, 9000)), "too_fast");
    assert_eq!((rig.until(12_000).x(), rig.stops()), (600.into(), vec![StopReason::PulledBack]));
}

#[test]
fn only_the_last_sixteen_refusals_wait_for_the_client() {
    let mut rig = rested(Rules::default());
    (0..20).for_each(|_| _ = rig.ask(Request::stop(xz(0, 0))));
    assert!(rig.mover.has_notice());
    assert_eq!((rig.notices().len(), rig.mover.has_notice()), (16, false));
}

#[test]
fn a_report_is_no_leave_to_set_off_without_a_state() {
    let mut rig = rested(Rules::default());
    assert_eq!(code(rig.ask(with(progress(0), |request| request.path.push(xz(900, 0))))), "state_missing");
    assert_eq!(code(rig.ask(Request::default())), "state_missing");
}

#[test]
fn a_status_gives_no_speed_for_a_gait_that_would_keep_the_last() {
    let mut rig = rested(Rules::default());
    rig.modify(1, Modifier::percent(-200), None);
    assert!(rig.mover.has_notice());
    let speeds: Vec<_> = rig.status().unwrap().gaits.iter().filter_map(|pace| Some((pace.gait, pace.speed?))).collect();
    assert_eq!(speeds, [(Gait::default(), 600)]);
}

#[test]
fn classic_with_only_the_ends_checked_lets_a_middle_point_be_in_a_wall() {
    let classic = with(Classic::default(), |classic| classic.ends_only = true);
    let rig = rested(with(Rules::default(), |rules| rules.classic = Some(classic))).wall([100, -50, 200, 50]);
    let outcome = |xs: [i32; 2]| code(rig.clone().ask(Request::run(xz(0, 0), &xs.map(|x| xz(x, 0)))));
    assert_eq!([[150, 900], [900, 150]].map(outcome), ["ok", "blocked"]);
}

#[test]
fn the_way_to_a_claim_round_a_corner_touches_no_wall() {
    for (wall, claim, to) in [([1, -2, 900, 900], xz(4, -4), xz(600, -4)), ([-2, 1, 900, 900], xz(-4, 4), xz(-4, 600))]
    {
        let mut rig = rested(Rules::default()).wall(wall);
        rig.ask(Request::run(claim, &[to])).unwrap();
        for millis in 10_000..11_200 {
            let position = rig.until(millis).mover.position();
            assert!(rig.field.is_clear(position, position, Passage::Land), "{position}");
        }
        assert_eq!(rig.mover.position().round(), to);
    }
}

#[test]
fn where_a_path_passes_twice_a_new_move_starts_from_the_earlier_pass_unless_the_later_is_nearer() {
    let credit_after = |back: i32, claim: i32| {
        let mut rig = rested(Rules::default());
        rig.ask(Request::run(xz(0, 0), &[xz(600, 0), xz(600, back), xz(0, back)])).unwrap();
        rig.ask(Request::stop(xz(300, claim))).unwrap();
        rig.mover.credit().unwrap()
    };
    assert_eq!(
        [(0, 0), (1, 1), (6, 3), (6, 6)].map(|(back, claim)| credit_after(back, claim)),
        [2500, 2500, 2500, 1490].map(ms)
    );
}

#[test]
fn a_report_is_of_the_pass_that_is_due_unless_another_is_nearer() {
    let arrives_on_time = |back: i32, claim: i32| {
        let mut rig = rested(Rules::default());
        rig.ask(Request::run(xz(0, 0), &[xz(600, 0), xz(600, back), xz(0, back)])).unwrap();
        rig.until(11_400).modify(1, Modifier::default(), None);
        rig.ask(with(progress(300), |request| request.position[2] = claim)).unwrap();
        rig.until(12_100).mover.position().round()[0] == 0
    };
    assert_eq!(
        [(0, 0), (1, 0), (6, 3), (6, 0)].map(|(back, claim)| arrives_on_time(back, claim)),
        [true, true, true, false]
    );
}
