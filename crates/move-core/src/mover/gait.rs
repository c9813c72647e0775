//! Changes of pace and gait, which the unit and its judge make together. None of them touches the motion.

use crate::Gait;
use crate::judge::{Judge, Turn};
use crate::moment::Moment;
use crate::unit::Unit;

/// Puts the formula's result in force.
pub(super) fn update_pace(cx: &mut Moment<'_>, unit: &mut Unit, judge: Option<&mut Judge>) {
    let is_usable = unit.pacing.update_pace(cx);
    let Some(judge) = judge else { return };
    if !is_usable {
        // The target that stays may not be the one that the client had.
        judge.tell_status();
    }
    judge.note_pace(cx.terrain, unit);
    if judge.is_hindered() {
        unit.body.limit_speed(judge.speed_limit(unit));
    }
}

/// The same after a change by the host, which the judge may hold back.
pub(super) fn update_pace_for_host(cx: &mut Moment<'_>, unit: &mut Unit, mut judge: Option<&mut Judge>) {
    let is_held_back = judge.as_mut().is_some_and(|judge| judge.note_speed_change(unit));
    if !is_held_back {
        update_pace(cx, unit, judge);
    }
}

/// The host's change of gait, which the client must be told of.
pub(super) fn impose_gait(
    cx: &mut Moment<'_>,
    unit: &mut Unit,
    mut judge: Option<&mut Judge>,
    gait: Gait,
    is_ramped: bool,
) {
    unit.pacing.set_ramped(is_ramped);
    if gait == unit.pacing.gait() {
        return;
    }
    if let Some(judge) = &mut judge {
        let old = unit.pacing.allowance();
        if gait.attitude != old.gait.attitude {
            judge.note_attitude_imposed(cx.now, &old);
        }
        judge.note_gait_left(cx.now, &old);
        judge.tell_gait();
    }
    unit.show_gait(cx, gait);
    update_pace_for_host(cx, unit, judge);
}

/// The client's change of gait.
pub(super) fn take_clients_gait(cx: &mut Moment<'_>, unit: &mut Unit, judge: &mut Judge, gait: Gait, turn: Turn) {
    if gait == unit.pacing.gait() {
        return;
    }
    judge.note_clients_gait_change(unit, turn);
    match turn {
        Turn::Own => unit.show_gait(cx, gait),
        Turn::Hurried => unit.pacing.set_gait(gait),
    }
    update_pace(cx, unit, Some(judge));
}
