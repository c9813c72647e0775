use move_core::*;

use crate::rig::*;

fn gait_changes(rig: &Rig) -> Vec<i64> {
    rig.times(|kind| matches!(kind, EventKind::GaitChanged { .. })).iter().map(|micros| micros / 1000).collect()
}

fn flip(rig: &mut Rig, count: usize) -> Vec<Result<Verdict, MoveError>> {
    [State::Walk, State::Run].into_iter().cycle().take(count).map(|state| rig.ask(run_as(state))).collect()
}

#[test]
fn a_client_gets_only_the_gaits_that_are_granted() {
    let asked = [
        State::Walk.into(),
        State::Gallop.into(),
        State::Sprint.into(),
        Attitude::Ride.into(),
        Attitude::Vehicle.into(),
        GaitParts::from(Attitude::Swim),
    ];
    let allowed = |grants| {
        asked.map(|parts| Rig::runner().granted(grants).controlled(Rules::default()).ask(run_as(parts)).is_ok())
    };
    assert_eq!(allowed(Grants::default()), [true, false, false, false, false, false]);
    assert_eq!(allowed(Grants::athlete()), [true, true, true, false, false, false]);
    assert_eq!(allowed(Grants::trusting()), [true; 6]);
}

#[test]
fn requests_that_cross_a_change_of_grants_are_bent_and_later_ones_refused() {
    let mut rig = Rig::runner().granted(Grants::athlete()).controlled(Rules::default());
    rig.ask(run_as(State::Sprint)).unwrap();
    let mut rig =
        rig.granted(with(Grants::default(), |grants| (grants.combat_required, grants.ramp_required) = (true, true)));
    let (fighting, hasty) = (
        Gait::default().with(SpeedType::Combat),
        with(run_as(SpeedType::Combat), |request| request.accelerate = false),
    );
    let status = rig.status().unwrap();
    assert_eq!((status.gait, status.gaits.len(), status.ramp_required), (Some(fighting), 2, true));
    assert_eq!(
        [code(rig.ask(run_as(State::Sprint))), code(rig.ask(hasty.clone())), code(rig.ask(run_as(Attitude::Ride)))],
        ["ok", "ok", "gait_not_granted"]
    );
    assert_eq!(rig.until(6000).mover.gait(), fighting);
    assert_eq!([code(rig.ask(run_as(State::Run))), code(rig.ask(hasty))], ["gait_not_granted", "ramp_required"]);
}

#[test]
fn gait_changes_past_the_limit_wait_in_order() {
    let mut rig = Rig::player(Rules::default());
    let outcomes = flip(&mut rig, 9);
    assert_eq!(outcomes, [[Ok(Verdict::Applied); 4].as_slice(), &[Ok(Verdict::Waiting); 5]].concat());
    assert_eq!(gait_changes(rig.until(1000)), [0, 0, 0, 0, 50, 50, 50, 50, 100]);
    assert_eq!(rig.mover.gait().state, State::Walk);
}

#[test]
fn too_many_waiting_is_a_pull_back() {
    let outcomes = flip(&mut Rig::player(Rules::default()), 4 + 257);
    assert_eq!(outcomes[259..], [Ok(Verdict::Waiting), Err(MoveError::Backlog { limit: 256 })]);
}

#[test]
fn a_stop_is_never_held_up_and_is_no_way_round_the_limit() {
    let mut rig = Rig::player(Rules::default());
    flip(&mut rig, 4 + 256);
    let stop = with(Request::stop(xz(0, 0)), |request| request.gait.speed_type = Some(SpeedType::Combat));
    assert_eq!(rig.ask(stop), Ok(Verdict::Applied));
    assert_eq!((rig.mover.is_moving(), gait_changes(&rig).len()), (false, 4));
    assert_eq!((gait_changes(rig.until(1000)), rig.mover.gait().speed_type), (vec![0, 0, 0, 0, 50], SpeedType::Combat));
}

#[test]
fn near_block_runs_on_the_spot() {
    let mut rig = Rig::player(Rules::default());
    rig.ask(with(run_as(State::Run), |request| request.near_block = true)).unwrap();
    assert_eq!((rig.until(1000).x(), rig.mover.look().near_block), (0.into(), true));
    rig.ask(Request::stop(xz(0, 0))).unwrap();
    assert!(!rig.mover.look().near_block);
}
