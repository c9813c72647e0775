use move_core::*;

use crate::rig::*;

fn table() -> SpeedTable {
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(-50).only(State::Walk)).unwrap();
    table.add_row(10, Modifier::percent(50).only(Attitude::Ride)).unwrap();
    table.add_row(20, Modifier::percent(-20)).unwrap();
    table
}

#[test]
fn the_formula_rounds_down_once() {
    assert_eq!(Terms { a: 333, b: 12_345, c: 7, d: 9876, e: -3 }.evaluate(), 409);
    assert_eq!(Terms { a: -1, b: 1, c: 0, d: 1, e: 0 }.evaluate(), -1);
    assert_eq!(Terms { a: i32::MAX, b: 1 << 20, c: 0, d: 100_000_000, e: 0 }.evaluate(), i64::from(i32::MAX) << 20);
    let terms = Terms { a: 1, b: 2, c: 3, d: 4, e: 5 };
    assert_eq!(terms + terms, Terms { a: 2, b: 4, c: 6, d: 8, e: 10 });
}

#[test]
fn locks_floors_and_ceilings() {
    let mut rig =
        Rig::new(with(Attributes::from_speed(600), |attributes| (attributes.floor, attributes.ceiling) = (100, 700)));
    let steps = [
        (1, Modifier::percent(-200), 100),
        (1, Modifier::percent(200), 700),
        (2, Modifier::locking(900), 900),
        (3, Modifier::locking(50), 50),
        (3, Modifier::locking(0), 900),
    ];
    for (key, modifier, speed) in steps {
        rig.modify(key, modifier, None);
        assert_eq!(rig.mover.pace().speed, speed);
    }
    rig.host(Mover::clear_effects);
    assert_eq!((rig.mover.pace().speed, rig.mover.effects().len()), (600, 0));
}

#[test]
fn an_unusable_result_keeps_the_target_and_explains_itself() {
    let mut rig = Rig::runner();
    rig.modify(7, Modifier::percent(-25), Some(500));
    rig.modify(8, Modifier::percent(90).only(SpeedType::Combat), None);
    rig.modify(9, Modifier::percent(-75), None);
    let [Event { kind: EventKind::SpeedRejected(breakdown), .. }] = &rig.events[..] else { panic!("{:?}", rig.events) };
    let text =
        "stand/run/general: (600*10000/10000 + 0)*0/10000 + 0 = 0, which cannot be used; key 7 D-2500; key 9 D-7500";
    assert_eq!((breakdown.to_string().as_str(), rig.mover.pace().speed), (text, 450));
    assert_eq!(rig.mover.effects().iter().map(Effect::expires).collect::<Vec<_>>(), [Some(at(500)), None, None]);
    assert_eq!((rig.until(499).mover.pace().speed, rig.until(500).mover.pace().speed), (450, 150));
}

#[test]
fn swimming_has_its_own_base_and_the_newest_rate_wins() {
    let mut rig = Rig::new(with(Attributes::from_speed(600).with_ramps(5, 6), |attributes| {
        attributes.swim = Some(Terms::speed(250))
    }));
    rig.host(|mover, cx| mover.set_gait(cx, Attitude::Swim, true));
    for (key, acc) in [(1, 10), (2, 20), (1, 30)] {
        rig.modify(key, with(Modifier::default(), |modifier| modifier.acc = Some(acc)), None);
    }
    let Pace { speed, acc, dec, .. } = rig.mover.pace();
    assert_eq!((speed, acc, dec), (250, 30, 6));
    let (old, new) = (Gait::default(), Gait::default().with(Attitude::Swim));
    assert_eq!(rig.events[0].kind, EventKind::GaitChanged { old, new });
}

#[test]
fn two_casters_slows_coexist_and_a_new_table_applies_at_once() {
    let (mut rig, mut table) = (Rig::runner(), table());
    rig.host(|mover, cx| mover.set_gait_speeds(cx, &table, 1)).unwrap();
    for caster in [1, 2, 2] {
        rig.host(|mover, cx| mover.add_effect(cx, caster, &table, 20, None)).unwrap();
    }
    assert_eq!(rig.mover.pace().speed, 360);
    assert_eq!(rig.mover.effects().iter().map(Effect::id).collect::<Vec<_>>(), [1, 20, 20].map(Some));
    assert_eq!(rig.host(|mover, cx| mover.add_effect(cx, 3, &table, 99, None)), Err(SpeedError::UnknownId { id: 99 }));
    assert_eq!(rig.host(|mover, cx| mover.reload_table(cx, &SpeedTable::new())), Err(SpeedError::UnknownId { id: 1 }));
    table.add_row(20, Modifier::percent(-5)).unwrap();
    rig.host(|mover, cx| mover.reload_table(cx, &table)).unwrap();
    assert_eq!(rig.mover.pace().speed, 300);
    rig.host(Mover::clear_effects);
    rig.host(|mover, cx| mover.set_gait(cx, State::Walk, true));
    assert_eq!((rig.mover.pace().speed, table.ids().collect::<Vec<_>>()), (300, vec![1, 10, 20]));
}

#[test]
fn effects_and_rows_are_bounded() {
    let (mut rig, mut table) = (Rig::runner(), table());
    rig.host(|mover, cx| mover.set_gait_speeds(cx, &table, 1)).unwrap();
    (0..EFFECTS_MAX as u64).chain([0]).for_each(|key| rig.modify(key, Modifier::default(), None));
    assert_eq!(
        rig.host(|mover, cx| mover.add_modifier(cx, 999, Modifier::default(), None)),
        Err(SpeedError::TooManyEffects)
    );
    assert_eq!(rig.host(|mover, cx| mover.mount(cx, &table, Mount::ride(10))), Ok(()));
    let added = (0..100).take_while(|_| table.add_row(5, Modifier::default()).is_ok()).count();
    assert_eq!(added, SpeedTable::ROWS_PER_ID_MAX);
}

#[test]
fn mounting_gear_and_dismounting_apply_in_mid_path() {
    let mut rig = Rig::runner();
    rig.walk(Move::to(xz(9000, 0))).unwrap();
    rig.until(1000).host(|mover, cx| mover.mount(cx, &table(), Mount::ride(10))).unwrap();
    assert_eq!((rig.mover.look().mount, rig.mover.gait().attitude), (Some(10), Attitude::Ride));
    rig.until(2000).host(Mover::dismount);
    rig.until(3000).host(|mover, cx| mover.set_attributes(cx, Attributes::from_speed(100)));
    assert_eq!((rig.until(4000).x(), rig.mover.look().mount), (2200.into(), None));
}

#[test]
fn slows_that_add_up_to_everything_stop_at_the_floor_and_are_ignored_without_one() {
    for (floor, speed) in [(60, 60), (0, 600)] {
        let mut rig = Rig::new(Attributes::from_speed(600).with_floor(floor));
        rig.host(|mover, cx| mover.add_modifier(cx, 1, Modifier::percent(-120), None)).unwrap();
        assert_eq!(rig.mover.pace().speed, speed);
        assert_eq!(rig.times(|kind| matches!(kind, EventKind::SpeedRejected(_))).len(), usize::from(floor == 0));
    }
}
