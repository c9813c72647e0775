//! The joystick: short paths that slide along walls.

use std::time::Duration;

use move_core::{Fixed, Heading, Point, Terrain};

use super::rounding::{WALL_GAP, cast};
use super::slant::slides_along_wall;
use super::stairs::{STEP_MAX, over_step, smooth};
use super::{Env, Own};

/// After this much sliding, the stick's own way is tried again, as the wall may have ended.
const SLIDE_STEP: Fixed = Fixed::lit("50");
const STEPS_MAX: usize = 24;
const REACH_MIN: Fixed = Fixed::lit("50");
const AHEAD_MAX: Duration = Duration::from_secs(10);
/// About 2°: smaller turns are only a thumb's tremor.
const TURN_MIN: u16 = 364;

impl Own {
    fn reach(&self, env: &Env<'_>) -> Fixed {
        let gait = self.gait_at(self.position(env.now), env);
        let speed = self.status.gaits.iter().find(|pace| pace.gait == gait).and_then(|pace| pace.speed);
        let speed = speed.unwrap_or(self.mover.pace().speed).min(move_core::SPEED_MAX);
        (Fixed::from(speed) * env.settings.steer_ahead.min(AHEAD_MAX).as_millis() as i64 / 1000).max(REACH_MIN)
    }

    pub(super) fn is_steer_due(&self, heading: Heading, env: &Env<'_>) -> bool {
        let Some((planned, at)) = self.sent.heading.filter(|_| !self.needs_plan) else { return true };
        let (turn, waited, settings) = (heading.angle_to(planned), env.now.since(at), env.settings);
        let is_turning = (turn >= settings.steer_angle && waited >= settings.steer_every)
            || (turn >= TURN_MIN && waited >= settings.steer_every.saturating_mul(3));
        // A path is renewed with two fifths of its time left, which covers the jitter on its way to the server.
        let is_running_out = waited >= settings.steer_ahead.min(AHEAD_MAX) * 3 / 5;
        let has_ended = self.route.is_empty() && !self.sent.near_block;
        is_turning || is_running_out || has_ended || (self.needs_resend && !self.sent.near_block)
    }

    pub(super) fn plan_steer(&mut self, heading: Heading, env: &Env<'_>) {
        let claim = self.claim(env);
        let terrain = &self.shallows_at(claim, env);
        let passage = self.passage(env);
        let mut at = Point::from(claim);
        let mut reach = self.reach(env);
        let mut last_way = None;
        let mut points = Vec::new();
        let mut has_steps = false;
        let way = heading.step(Fixed::ONE);
        // A grid's walls run along the axes. A part under a quarter of the whole does not slide.
        let mut slides = [Point { x: way.x, ..Point::ZERO }, Point { z: way.z, ..Point::ZERO }];
        slides.sort_by_key(|slide| -(slide.x + slide.z).abs());
        let slides = slides.into_iter().filter(|slide| (slide.x + slide.z).abs() * 4 >= 1).filter_map(Heading::of);
        let slides = slides.filter(|_| !terrain.has_floors());
        for _ in 0..STEPS_MAX {
            let mut tries =
                [(heading, reach)].into_iter().chain(slides.clone().map(|slide| (slide, reach.min(SLIDE_STEP))));
            let to = match tries.find_map(|(way, length)| Some((way, cast(terrain, at, way, length, passage)?))) {
                Some((way, to)) => {
                    if last_way.replace(way) == Some(way) && way != heading {
                        points.pop();
                    }
                    to
                }
                None if reach < WALL_GAP => break,
                None => {
                    let step = (!terrain.has_floors()).then(|| over_step(terrain, at, heading, passage)).flatten();
                    let slide = || {
                        let mut ways = slides_along_wall(terrain, at, heading, passage).into_iter();
                        ways.find_map(|way| cast(terrain, at, way, reach.min(SLIDE_STEP), passage))
                    };
                    let Some(to) = step.map(|[_, to]| to).or_else(slide) else { break };
                    points.extend(step.map(|[top, _]| top.round()));
                    last_way = None;
                    has_steps = true;
                    to
                }
            };
            points.push(to.round());
            reach -= at.distance(to);
            at = to;
        }
        self.route.clear();
        if has_steps {
            // A long way up to the wall still goes as the stick says.
            let approach =
                points.first().copied().filter(|&first| !Point::from(claim).is_within(STEP_MAX, first.into()));
            self.route.extend(approach);
            points = smooth(terrain, approach.unwrap_or(claim).into(), &points[self.route.len()..], passage);
        }
        self.route.extend(points);
        self.sent.heading = Some((heading, env.now));
        self.sent.route_points = 0;
        self.needs_plan = false;
    }
}
