//! The joystick: short paths that slide along walls.

use std::time::Duration;

use move_core::{Fixed, Heading, Passage, Point, Terrain};

use super::drive::round_towards;
use super::{Env, Own};

/// How far short of a wall a leg ends, and the shortest leg worth sending.
const WALL_GAP: Fixed = Fixed::lit("8");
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
        let (terrain, passage) = (env.terrain, self.passage(env));
        let (mut at, mut reach, mut last_way) = (Point::from(self.claim(env)), self.reach(env), None);
        self.route.clear();
        let way = heading.step(Fixed::ONE);
        // Walls are taken to run along the axes. A part under a quarter of the whole does not slide.
        let mut slides = [Point { x: way.x, ..Point::ZERO }, Point { z: way.z, ..Point::ZERO }];
        slides.sort_by_key(|slide| -(slide.x + slide.z).abs());
        let slides = slides.into_iter().filter(|slide| (slide.x + slide.z).abs() * 4 >= 1).filter_map(Heading::of);
        for _ in 0..STEPS_MAX {
            let mut tries =
                [(heading, reach)].into_iter().chain(slides.clone().map(|slide| (slide, reach.min(SLIDE_STEP))));
            let Some((way, to)) = tries.find_map(|(way, length)| Some((way, cast(terrain, at, way, length, passage)?)))
            else {
                break;
            };
            if last_way.replace(way) == Some(way) && way != heading {
                self.route.pop_back();
            }
            self.route.push_back(to.round());
            (reach, at) = (reach - at.distance(to), to);
        }
        (self.sent.heading, self.sent.route_points, self.needs_plan) = (Some((heading, env.now)), 0, false);
    }
}

/// The whole-unit end of a clear leg of up to `length`, if there is room for one.
fn cast(terrain: &dyn Terrain, from: Point, way: Heading, length: Fixed, passage: Passage) -> Option<Point> {
    let ahead = from + way.step(length + WALL_GAP);
    let length = terrain.obstacle(from, ahead, passage).map_or(length, |contact| from.distance(contact) - WALL_GAP);
    let end = from + way.step(length);
    (length >= WALL_GAP && end.is_in_range())
        .then(|| Point::from(round_towards(terrain, end.on_ground(terrain), from, passage)))
        .filter(|&end| terrain.is_clear(from, end, passage))
}
