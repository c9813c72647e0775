//! Judging by credit: a claim must be on the track, and is paid for in time.

use alloc::vec::Vec;

use super::accounts::Credit;
use super::case::{Case, CatchUp, Manner};
use super::claim::{Anchor, Claim};
use super::intent::{Action, Intent};
use super::track::Kind;
use crate::body::PathPoint;
use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::{Fixed, MoveError, Point, Rules};

pub(super) fn manner(rules: &Rules) -> Manner {
    let catch_up = CatchUp { percent: rules.catch_up_percent, join: rules.join };
    Manner { catch_up: Some(catch_up), locates_on_track: true, checks_legs: true }
}

pub(super) fn locate(case: &Case<'_>, intent: Intent, corners: &mut Vec<PathPoint>) -> Result<Claim, MoveError> {
    let now = case.unit.now;
    let motion = case.unit.body.motion();
    let track = case.track();
    if track.kind == Kind::Led && now.micros_since(motion.end) < case.judge.cap_micros(now) {
        return locate_near_body(case, corners).map(Claim::At);
    }
    let claimed = case.claimed();
    let expected = track.profile.distance(now.micros_since(track.start));
    let is_continuing = intent.action == Action::Continue;
    let (along, distance) = locate_on_track(case, is_continuing.then_some(expected));
    if distance > case.slack() {
        let error = MoveError::OffTrack { claimed, distance, allowed: case.slack() };
        return case.locate_after_reset(corners).ok_or(error);
    }
    if is_continuing && intent.is_report && !case.judge.is_track_stale && along <= expected + case.slack() {
        return Ok(Claim::AsPlanned);
    }
    let credit = pay(case, track.cost_of(along))?;
    track.retrace(motion, now, along, corners);
    Ok(Claim::At(Anchor {
        point: track.path.point_at(along),
        speed: track.speed_at(along),
        along: Some(along),
        credit,
        is_placed: false,
    }))
}

/// Where the track passes over itself, the claim's y says which pass is meant. Either is paid for in full.
/// A claim on a floor that the track is not on is off it by the height between them.
fn locate_on_track(case: &Case<'_>, expected: Option<Fixed>) -> (Fixed, Fixed) {
    let claimed = case.claimed();
    let track = case.track();
    let nearest = track.path.locate(claimed, track.profile.length, expected);
    let is_on_claimed_floor = |point: Point| point.shares_floor(case.terrain, claimed.y);
    if !case.terrain.has_floors() {
        return nearest;
    }
    let point = track.path.point_at(nearest.0);
    if is_on_claimed_floor(point) {
        return nearest;
    }
    let on_floor = track.path.locate_where(claimed, track.profile.length, expected, is_on_claimed_floor);
    on_floor
        .filter(|&(_, distance)| distance <= case.slack())
        .unwrap_or((nearest.0, nearest.1.max(point.y.dist(claimed.y))))
}

/// The client shows a unit that the host leads a little late, so its claim is near the body but on no track.
fn locate_near_body(case: &Case<'_>, corners: &mut Vec<PathPoint>) -> Result<Anchor, MoveError> {
    let claimed = case.claimed();
    let legal_speed = case.judge.legal_speed(case.unit.now);
    let cap_micros = case.judge.cap_micros(case.unit.now);
    let reach = narrow(wide(legal_speed) * i128::from(cap_micros) / MICROS_PER_SECOND);
    let allowed = reach + case.slack();
    let distance = case.unit.position().distance(claimed);
    if distance > allowed {
        return Err(MoveError::OffTrack { claimed, distance, allowed });
    }
    let point = claimed.on_ground(case.terrain);
    let length = case.find_way_to(point, corners)?;
    Ok(Anchor::off_track(point, case.unit.momentum(), pay(case, length)?))
}

/// The credit that is left.
fn pay(case: &Case<'_>, cost: Fixed) -> Result<Credit, MoveError> {
    let credit = case.judge.credit_after(case.unit, cost);
    match credit.debt() {
        None => Ok(credit),
        Some(early) => Err(MoveError::TooFast { claimed: case.claimed(), early, credit: case.judge.credit() }),
    }
}
