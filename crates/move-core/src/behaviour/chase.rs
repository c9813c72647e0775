//! Chasing like a monster: at where the target will be, then at the gap and at the target's pace.

use core::time::Duration;

use super::course::{Course, NoRoute, Stage};
use super::escape::step_away;
use super::lookout::first_micros;
use super::pair::Pair;
use super::plan::{Plan, go_along, go_on, length_through, one_point, route_to};
use crate::body::{OpenMove, WalkPlan};
use crate::math::{MICROS_PER_SECOND, div_round, saturate, wide};
use crate::motion::Ramp;
use crate::time::micros;
use crate::{Fixed, Instant, Mode, Point, SPEED_MAX};

/// How far ahead a chaser foresees its target. With more, it would wait at the end of a player's route.
const FORESIGHT: Duration = Duration::from_secs(2);
/// The precision of the instant that it aims for. The instant at which it gets there is found exactly.
const AIM_STEP_MICROS: i64 = 4000;
/// The time over which a target is seen to come or go.
const GLANCE: Duration = Duration::from_millis(10);

pub(super) fn chase(pair: &Pair<'_>, course: &mut Course, is_caught_up: bool) -> Result<Plan, NoRoute> {
    if let Some(plan) = back_away(pair, course) {
        return Ok(plan);
    }
    let excess = pair.excess();
    let is_leader_resting = pair.is_leader_resting_at(pair.now);
    if !is_caught_up || (is_leader_resting && excess > Fixed::ONE) {
        return close_in(pair, course);
    }
    let is_leader_leaving =
        pair.here.distance_squared(pair.leader.footing_at(pair.now + GLANCE)) > pair.here.distance_squared(pair.there);
    if is_leader_leaving && excess >= -pair.tolerance() / 2 {
        return Ok(keep_pace(pair, course));
    }
    // The last hair of a walk to the gap is left to finish.
    let is_all_but_there = course.stage == Stage::Closing && is_heading_for(pair, pair.here, Fixed::ONE);
    if is_all_but_there {
        return Ok(Plan::Keep);
    }
    course.set(Stage::Resting, pair.there);
    Ok(Plan::arrive(pair.unit()))
}

fn is_heading_for(pair: &Pair<'_>, point: Point, within: Fixed) -> bool {
    let body = &pair.unit().body;
    body.is_moving() && body.motion().path.end().is_within(within, point)
}

/// The instant at which the chaser, going straight at full speed, could be at the gap. At most `FORESIGHT` ahead.
fn meeting(pair: &Pair<'_>) -> Instant {
    let unit = pair.unit();
    let drive = OpenMove::new(Mode::Normal).drive(unit.pacing.pace(), unit.pacing.is_ramped());
    let speed = unit.momentum();
    let ramp = Ramp::new(speed, drive.target, if speed < drive.target { drive.acc } else { drive.dec });
    let is_met = |micros| {
        let reach = ramp.distance(micros).saturating_add(pair.gap);
        pair.here.is_within(reach, pair.leader.footing_at(pair.now.plus_micros(micros)))
    };
    let foresight = micros(FORESIGHT);
    pair.now.plus_micros(first_micros(foresight, AIM_STEP_MICROS, is_met).unwrap_or(foresight))
}

fn close_in(pair: &Pair<'_>, course: &mut Course) -> Result<Plan, NoRoute> {
    let meets = if pair.is_leader_resting_at(pair.now) { pair.now } else { meeting(pair) };
    let aim = pair.leader.footing_at(meets);
    let stage = if pair.is_leader_resting_at(meets) { Stage::Closing } else { Stage::Intercepting };
    if course.stage == stage && is_aim_good(pair, course, aim) {
        return Ok(Plan::Keep);
    }
    course.set(stage, aim);
    let short = pair.here.toward(aim, (pair.here.distance(aim) - pair.gap).max(Fixed::ZERO));
    if pair.terrain.is_clear(pair.here, aim, pair.passage) {
        let mut walk = go_on(pair.unit(), one_point((aim, None)));
        if stage == Stage::Closing {
            walk.length = (pair.here.distance(aim) - pair.gap).max(Fixed::ZERO);
        }
        return Ok(Plan::Walk(walk));
    }
    let can_shoot_across = pair.follow.keep_away.is_some()
        && short != pair.here
        && pair.terrain.is_clear(pair.here, short, pair.passage)
        && pair.can_reach_across(short, aim);
    if can_shoot_across {
        return Ok(Plan::Walk(go_on(pair.unit(), one_point((short, None)))));
    }
    // The target may be making for ground that the chaser cannot reach, and be within reach until then.
    let route = route_to(pair.terrain, pair.unit(), aim)
        .or_else(|| route_to(pair.terrain, pair.unit(), pair.there).filter(|_| aim != pair.there))
        .ok_or(NoRoute)?;
    if stage == Stage::Intercepting || route.ends_at_link() {
        return Ok(Plan::Walk(go_along(pair.unit(), route)));
    }
    // Round a corner, the gap is kept only along the last leg, so that the chaser ends in sight.
    let keep = match route.points[..] {
        [.., corner, end] => pair.gap.min(corner.distance(end)),
        _ => pair.gap,
    };
    let length = (length_through(pair.here, &route.points) - keep).max(Fixed::ZERO);
    Ok(Plan::Walk(WalkPlan { length, ..go_along(pair.unit(), route) }))
}

/// From far off a rough aim will do, and saves telling every observer of a new one.
fn is_aim_good(pair: &Pair<'_>, course: &Course, aim: Point) -> bool {
    let body = &pair.unit().body;
    let ends_soon = body.motion().end <= pair.now + 2 * pair.period();
    let allowed = match course.stage {
        Stage::Closing if ends_soon => Fixed::ZERO,
        _ => (pair.excess() / 4).max(pair.tolerance() / 2),
    };
    let runs_out = course.stage == Stage::Intercepting && body.motion().end <= pair.now + GLANCE;
    body.is_walking() && !runs_out && course.goal.is_within(allowed, aim)
}

/// Both then go straight and evenly, so between two instants at the gap they are never further apart.
fn keep_pace(pair: &Pair<'_>, course: &mut Course) -> Plan {
    let unit = pair.unit();
    let soon = pair.now + pair.period();
    let slack = pair.tolerance() / 4;
    let lasts = unit.body.motion().end > soon || pair.is_leader_resting_at(soon);
    if course.stage == Stage::Pacing && unit.body.is_walking() && lasts && pair.excess_at(soon).abs() <= slack {
        return Plan::Keep;
    }
    let until = pace_horizon(pair);
    let aim = pair.leader.footing_at(until);
    let is_in_view = pair.terrain.is_clear(pair.here, aim, pair.passage);
    if !is_in_view && !pair.terrain.is_clear(pair.here, pair.there, pair.passage) {
        // It keeps its range across water, and looks again once that is lost.
        course.set(Stage::Resting, pair.there);
        return Plan::arrive(unit);
    }
    let length = pair.here.distance(aim) - pair.gap;
    if length <= 0 {
        course.set(Stage::Resting, pair.there);
        return Plan::arrive(unit);
    }
    // The leader is about to turn a corner, so the chaser makes for where it is now.
    let goal = if is_in_view { aim } else { pair.there };
    course.set(Stage::Pacing, goal);
    let speed = div_round(wide(length) * MICROS_PER_SECOND, i128::from(until.micros_since(pair.now).max(1)));
    let speed = Fixed::from_bits(saturate(speed)).saturating_round().saturating_to_num::<u32>().clamp(1, SPEED_MAX);
    let mut walk = go_on(unit, one_point((goal, None)));
    walk.open.speed_limit = speed;
    // Ramping down would carry it into the gap.
    walk.speed = walk.speed.min(speed.into());
    if is_in_view && pair.is_leader_resting_at(until) {
        walk.length = length;
    }
    Plan::Walk(walk)
}

/// Until when one straight leg can keep the gap: a long time from behind, and a short one from the side.
fn pace_horizon(pair: &Pair<'_>) -> Instant {
    let motion = pair.leader.motion_at(pair.now);
    let turns = motion.reach(motion.next_node(pair.now).min(motion.path.last_index()));
    let is_off_gap = pair.excess().abs() > pair.tolerance() / 4;
    let longest = if is_off_gap { pair.period() } else { FORESIGHT.max(pair.period()) };
    let mut span = turns.since(pair.now).clamp(pair.period(), longest);
    while span >= 2 * pair.period() {
        let aim = pair.leader.footing_at(pair.now + span);
        let end = aim.toward(pair.here, pair.gap);
        let halfway = pair.here.lerp(end, 1, 2).distance(pair.there.lerp(aim, 1, 2));
        if halfway >= pair.gap - pair.tolerance() / 4 {
            break;
        }
        span /= 2;
    }
    (pair.now + span).min(motion.end)
}

/// For a unit that keeps a range. `None` if it need not back away, or has nowhere to go.
fn back_away(pair: &Pair<'_>, course: &mut Course) -> Option<Plan> {
    let least = pair.least()?;
    let body = &pair.unit().body;
    let distance = pair.here.distance(pair.there);
    if course.stage == Stage::BackingAway && body.is_walking() && distance < pair.gap {
        let ends_clear = !body.motion().path.end().is_within(least, pair.leader.footing_at(body.motion().end));
        let lasts = body.motion().end > pair.now + pair.period() && pair.excess_at(pair.now + GLANCE) > pair.excess();
        if ends_clear || lasts {
            return Some(Plan::Keep);
        }
    }
    if distance >= least || !pair.can_reach_across(pair.here, pair.there) {
        return None;
    }
    let leader_soon = pair.leader.footing_at(pair.now + 2 * pair.period());
    let length = (least + pair.gap) / 2 - distance + pair.there.distance(leader_soon);
    let keeps_sight = |to| pair.can_reach_across(to, pair.there);
    let facing = body.motion().facing(pair.now);
    let to = step_away(pair.terrain, pair.passage, pair.here, (pair.there, facing), length, keeps_sight)?;
    course.set(Stage::BackingAway, to);
    Some(Plan::Walk(go_on(pair.unit(), one_point((to, None)))))
}
