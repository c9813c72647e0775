//! What a claim costs, and what earns credit.

use move_core::*;

use crate::rig::*;

fn with_slow_walk(mut rig: Rig) -> Rig {
    rig.host(|mover, cx| {
        let mut table = SpeedTable::new();
        table.add_row(1, Modifier::percent(-50).only(State::Walk)).and(mover.set_gait_speeds(cx, &table, 1)).unwrap();
    });
    rig
}

#[test]
fn a_haste_raises_the_cap_while_it_lasts_and_for_one_credit_after() {
    let credit_at = |millis| {
        let mut rig = Rig::player(Rules::default());
        rig.modify(1, Modifier::percent(100), Some(10_000));
        rig.until(millis).run(0, 900).unwrap();
        rig.mover.credit().unwrap()
    };
    assert_eq!([9000, 12_999, 13_000].map(credit_at), [6000, 6000, 3000].map(ms));
}

#[test]
fn a_rest_is_not_worth_more_for_changing_to_a_slower_gait() {
    let mut rig = with_slow_walk(Rig::player(Rules::default()));
    rig.until(1000).ask(with(Request::default(), |it| (it.gait, it.near_block) = (State::Walk.into(), true))).unwrap();
    assert_eq!(rig.mover.credit(), Some(ms(1251)));

    let mut rig = Rig::player(Rules::default());
    rig.modify(1, Modifier::default(), None);
    rig.until(1000).ask(with(progress(0), |request| request.gait = SpeedType::Combat.into())).unwrap();
    assert_eq!(rig.mover.credit(), Some(ms(1251)));
}

#[test]
fn a_stretch_of_the_ramp_costs_the_time_that_it_takes() {
    let mut rig = jumper();
    rig.run(0, 9000).and(rig.run(24, 9000)).unwrap();
    assert_eq!(rig.mover.credit(), Some(ms(2800)));
}

#[test]
fn the_presets_catch_up_at_their_own_speeds() {
    for (rules, speed) in [(Rules::strict(), 690), (Rules::mobile(), 900), (Rules::classic(), 600)] {
        let mut rig = rested(rules);
        rig.run(0, 9000).and(rig.run(400, 9000)).unwrap();
        assert_near(rig.speed(), speed.into(), 0.01);
    }
}

#[test]
fn a_stop_that_empties_the_queue_leaves_the_speed_of_the_gait_that_shows() {
    let mut rig = with_slow_walk(Rig::player(Rules::default()));
    for state in [State::Walk, State::Run].into_iter().cycle().take(5) {
        rig.ask(run_as(state)).unwrap();
    }
    rig.ask(Request::stop(xz(0, 0))).unwrap();
    assert_eq!((rig.mover.gait().state, rig.mover.pace().speed), (State::Run, 600));
    assert_eq!((rig.until(50).mover.gait().state, rig.mover.pace().speed), (State::Walk, 300));
}

#[test]
fn classic_adds_up_recent_speed_changes_and_forgets_old_ones() {
    let allowed_after = |millis| {
        let mut rig = rested(Rules::classic());
        rig.modify(1, Modifier::percent(-50), Some(millis));
        match rig.until(10_000 + millis as i64).run(9000, 0) {
            Err(MoveError::TooFar { allowed, .. }) => allowed,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!([1999, 2000, 2001].map(allowed_after), [700, 550, 550].map(Fixed::from));
}

#[test]
fn a_speed_change_that_is_held_back_waits_for_its_acknowledgement_alone() {
    let classic = with(Classic::default(), |classic| classic.hold_speed_changes = Some(ms(500)));
    let rig = Rig::new(Attributes::from_speed(600).with_ramps(0, 600));
    let mut rig = rig.controlled(with(Rules::default(), |rules| rules.classic = Some(classic)));
    rig.modify(1, Modifier::percent(-50), None);
    rig.run(0, 9000).unwrap();
    assert_eq!((rig.speed(), rig.mover.pace().speed), (600.into(), 600));
}
