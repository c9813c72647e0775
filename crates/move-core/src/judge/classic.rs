//! The traditional rule: a claim must be near the body, which then walks to it.

use alloc::vec::Vec;

use super::case::{Case, Manner};
use super::claim::{Anchor, Claim};
use super::compensation::Compensation;
use crate::body::PathPoint;
use crate::math::{MICROS_PER_SECOND, div_round, narrow, wide};
use crate::time::micros;
use crate::unit::Unit;
use crate::{Classic, MoveError};

pub(super) fn manner(classic: &Classic) -> Manner {
    Manner { catch_up: None, locates_on_track: false, checks_legs: !classic.ends_only }
}

pub(super) fn locate(classic: &Classic, case: &Case<'_>, corners: &mut Vec<PathPoint>) -> Result<Claim, MoveError> {
    let claimed = case.claimed();
    let offset = claimed - case.unit.position();
    let distance = offset.x.abs() + offset.z.abs();
    let allowed = case.judge.compensation.distance_at(case.unit.now).saturating_add(classic.tolerance.into());
    // After the host's pause, the body is nowhere near. The claim must then be one that the time since pays for.
    let credit_under_pardon = case
        .judge
        .budget
        .is_pardoned(case.unit.now)
        .then(|| case.judge.credit_after(case.unit, case.track().path.start().distance(claimed)));
    if distance > allowed && credit_under_pardon.is_none_or(|credit| credit.debt().is_some()) {
        return case.locate_after_reset(corners).ok_or(MoveError::TooFar { claimed, distance, allowed });
    }
    // Where no way to the claim is looked for, its y must not pick the floor.
    let point = claimed.on_floor_near(case.terrain, if classic.ends_only { case.unit.position().y } else { claimed.y });
    if !classic.ends_only {
        case.find_way_to(point, corners)?;
    }
    let credit = credit_under_pardon.unwrap_or(case.judge.balance());
    Ok(Claim::At(Anchor { is_placed: distance > allowed, ..Anchor::off_track(point, case.unit.momentum(), credit) }))
}

/// Widens the tolerance for a change that is not yet in force. Returns whether it is held back.
pub(super) fn note_speed_change(classic: &Classic, compensation: &mut Compensation, unit: &Unit) -> bool {
    let change = unit.pacing.pace_in(unit.pacing.gait(), unit.now).speed.abs_diff(unit.pacing.pace().speed);
    let extra = div_round(wide(change.into()) * i128::from(micros(classic.compensation)), MICROS_PER_SECOND);
    compensation.distance = compensation.distance_at(unit.now).saturating_add(narrow(extra));
    compensation.lasts = unit.now + classic.compensation_lasts;
    let Some(longest) = classic.hold_speed_changes else { return false };
    compensation.speed_held_until.get_or_insert(unit.now + longest);
    true
}
