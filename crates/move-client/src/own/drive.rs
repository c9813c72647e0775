//! From what the player wants to requests, and to the same motion in the prediction.
//!
//! The prediction walks only what has been sent, and nothing is ever sent on behalf of the past. However long a frame
//! is, the two ends therefore agree.

use std::mem;

use move_core::{Attitude, COORDINATE_MAX, EventKind, Fixed, Gait, GaitParts, Move, Passage, Point, Request, State};

use super::rounding::round_towards;
use super::{BLOCKED_MAX, Env, Extras, INPUT_EVERY, Intent, Own, Sent};
use crate::ClientEvent;

/// The attitude changes this far past the waterline, so that the rounded claim is past it too.
const WATERLINE_GAP: Fixed = Fixed::lit("2");

impl Own {
    /// Brings the prediction up to now.
    pub(crate) fn pass_time(&mut self, env: &mut Env<'_>) {
        let now = env.now;
        self.with_mover(env, |mover, cx| mover.advance_to(cx, now));
        self.count_waypoints(env);
        if let Some((told, at)) = self.imposed_at(now).filter(|(told, at)| told.trajectory.end() <= *at) {
            self.rest_at(told.trajectory.position_at(at), env);
        }
    }

    /// The same, and sends what is due.
    pub(crate) fn advance(&mut self, env: &mut Env<'_>) {
        let now = env.now;
        self.pass_time(env);
        self.take_next_goal(env);
        if self.is_suspended {
            return;
        }
        self.review_aim(env);
        if self.is_free(now) {
            self.act(env);
            // Sending may have found the route stale.
            if self.needs_plan && self.is_free(now) {
                self.act(env);
            }
            self.count_waypoints(env);
        } else {
            self.wait(env);
        }
    }

    fn count_waypoints(&mut self, env: &mut Env<'_>) {
        let mut events = mem::take(&mut self.events);
        for event in events.drain(..) {
            if matches!(event.kind, EventKind::WaypointReached { index, .. } if usize::from(index) < self.sent.route_points)
            {
                let Some(reached) = self.route.pop_front().map(Point::from) else { continue };
                self.needs_resend |= self.is_next_leg_faster(reached);
                if let (Intent::Travel(goal), true) = (self.intent, self.route.is_empty() && self.link.is_none()) {
                    if let Some(next) = self.next_goal.take() {
                        (self.intent, self.needs_plan) = (Intent::Travel(next.round()), true);
                        break;
                    }
                    self.intent = Intent::Idle;
                    let end = if env.settings.travel_near { reached } else { goal.into() };
                    env.out.tell(ClientEvent::Arrived(self.role, end));
                }
            }
        }
        self.events = events;
    }

    /// A unit that may not move can still acknowledge, and turn while it is only rooted.
    fn wait(&mut self, env: &mut Env<'_>) {
        let may_turn =
            self.status.hold.is_some() && self.may_turn() && self.imposed.is_none() && !self.mover.is_moving();
        if self.extras.acknowledge || (may_turn && self.is_turn_due(env.now)) {
            let later = Extras { acknowledge: false, facing: self.extras.facing.filter(|_| !may_turn), ..self.extras };
            self.extras = Extras { facing: self.extras.facing.filter(|_| may_turn), pass_through: None, ..self.extras };
            let mut request = self.request_at(self.position(env.now).round());
            // The hold may be over by the time that this arrives, and then it must pass as a report.
            request.progress = true;
            self.send(request, env);
            self.extras = later;
        }
        self.needs_plan = true;
    }

    fn act(&mut self, env: &mut Env<'_>) {
        // A unit that has waded out, or lost its leave to swim, may not go back in along its old route. Nor may a
        // creature of the water come out again.
        let passage = self.passage(env);
        self.needs_plan |= mem::replace(&mut self.last_passage, passage) != passage && passage != Passage::LandAndWater;
        let is_walking = self.mover.is_moving();
        let is_piece_due = self.sent.renew_within.is_some_and(|within| self.mover.distance_left_at(env.now) <= within);
        match self.intent {
            Intent::Idle => return self.stay(env),
            Intent::Stop => {
                self.intent = Intent::Idle;
                return if is_walking || self.imposed.is_some() || self.sent.near_block {
                    self.halt(false, env)
                } else {
                    self.stay(env)
                };
            }
            Intent::Travel(goal) if self.needs_plan => match self.find_route(goal, env) {
                Ok(way) if self.times_blocked < BLOCKED_MAX => {
                    self.route = way.points;
                    self.link = way.link;
                    self.needs_resend = true;
                }
                _ => {
                    env.out.tell(ClientEvent::GaveUp(self.role));
                    self.intent = Intent::Stop;
                    return self.act(env);
                }
            },
            Intent::Travel(_) => {
                if let Some(link) = self.link.take_if(|_| self.route.is_empty()) {
                    return self.cross(link, env);
                }
            }
            Intent::Steer(heading) => {
                if self.is_steer_due(heading, env) {
                    self.plan_steer(heading, env);
                    if self.route.is_empty() {
                        return if self.sent.near_block { self.stay(env) } else { self.halt(true, env) };
                    }
                    self.needs_resend = true;
                } else if self.route.is_empty() {
                    return self.stay(env);
                }
            }
        }
        let is_gait_due = self.gait_at(self.position(env.now).round().into(), env) != self.mover.gait();
        if self.needs_resend || is_piece_due || is_gait_due || self.are_extras_due(env.now) {
            self.send_path(env);
        } else if is_walking && env.now.since(self.sent.at) >= env.settings.progress_every {
            let mut request = self.request_at(self.position(env.now).round());
            request.progress = true;
            self.send(request, env);
        }
    }

    pub(super) fn request_at(&self, position: [i32; 3]) -> Request {
        // The top of an arc can be past the world's limit, and the server drops a request that says so.
        let position = position.map(|value| value.clamp(-COORDINATE_MAX, COORDINATE_MAX));
        let mut request = Request::default();
        (request.role, request.position, request.revision) = (self.role, position, self.revision);
        request
    }

    pub(super) fn send(&mut self, mut request: Request, env: &mut Env<'_>) {
        let extras = mem::take(&mut self.extras);
        (request.acknowledge, request.pass_through) = (extras.acknowledge, extras.pass_through);
        request.facing = request.facing.or(extras.facing);
        self.sent.facing = request.facing.or(self.sent.facing);
        request.accelerate = env.settings.accelerate || self.status.ramp_required;
        if let Some(facing) = request.facing {
            self.with_mover(env, |mover, cx| mover.face(cx, facing));
            self.turns_from = env.now + INPUT_EVERY;
        }
        self.sent.at = env.now;
        env.out.send(request);
    }

    /// Takes the attitude and the speed type of `gait`. A state is sent only with a move.
    fn take_resting_gait(&mut self, gait: Gait, env: &Env<'_>) -> GaitParts {
        let parts = GaitParts { state: None, ..gait.into() };
        self.with_mover(env, |mover, cx| mover.set_gait(cx, parts, true));
        parts
    }

    /// At rest or led: sends only what has changed.
    fn stay(&mut self, env: &mut Env<'_>) {
        (self.needs_plan, self.needs_resend) = (false, false);
        let (had, is_led) = (self.mover.gait(), self.imposed.is_some());
        let gait = Gait { state: had.state, ..self.gait_at(self.position(env.now).round().into(), env) };
        let is_gait_due = gait != had && !is_led;
        if is_gait_due || self.are_extras_due(env.now) {
            let mut request = self.request_at(self.claim(env));
            if !is_led {
                request.gait = self.take_resting_gait(self.gait_at(request.position.into(), env), env);
                request.near_block = self.sent.near_block;
            }
            // Without a state, a request from rest must report or acknowledge.
            request.progress = true;
            self.send(request, env);
        }
    }

    /// Stops, or with `near_block` runs on the spot.
    pub(super) fn halt(&mut self, near_block: bool, env: &mut Env<'_>) {
        let mut request = self.request_at(self.claim(env));
        self.rest_at(self.position(env.now), env);
        let gait = self.gait_at(request.position.into(), env);
        let state = if near_block { gait.state } else { State::Stop };
        request.gait = GaitParts { state: Some(state), ..self.take_resting_gait(gait, env) };
        request.near_block = near_block;
        request.facing =
            self.facing_for_move().or(self.sent.heading.map(|(heading, _)| heading).filter(|_| near_block));
        // The server may have the unit at rest already, and would refuse a stop that changes nothing.
        request.progress = true;
        self.route.clear();
        self.sent = Sent { near_block, heading: self.sent.heading, ..Sent::default() };
        (self.has_moved, self.needs_plan, self.needs_resend, self.resume_speed) = (true, false, false, None);
        self.send(request, env);
    }

    /// Sends the next piece of the route, and walks it.
    fn send_path(&mut self, env: &mut Env<'_>) {
        let Some(&first) = self.route.front() else { return };
        if self.imposed.is_some() {
            self.rest_at(self.position(env.now), env);
        }
        let (terrain, passage) = (env.terrain, self.passage(env));
        let mut request = self.request_at(round_towards(terrain, self.position(env.now), first.into(), passage));
        // The unit can be a little off its route, as at the rounded end of a piece, and so behind a corner.
        if !terrain.is_clear(request.position.into(), first.into(), passage) {
            self.needs_plan = true;
            return;
        }
        let gait = self.gait_at(request.position.into(), env);
        request.path = self.route.iter().copied().take(Request::POINTS_MAX).collect();
        let shallows = self.shallows_at(request.position, env);
        if !shallows.allows(request.position, request.path.iter().copied()) {
            self.needs_plan = true;
            return;
        }
        request.facing = self.facing_for_move();
        let (mut route_points, mut renew_within) = self.cut_piece(&mut request, gait, env);
        if let Some(within) = self.cut_before_slower_leg(&mut request) {
            route_points = request.path.len();
            renew_within = Some(within);
        }
        self.take_hindrance_of(&request, env);
        request.gait = gait.into();
        request.brake = env.settings.brake && renew_within.is_none() && self.goal().is_some() && self.link.is_none();
        request.resume_speed = self.resume_speed.take().filter(|_| !self.mover.is_moving());

        let mut order = Move::along(request.path.iter().copied()).with_gait(gait).through_walls();
        (order.accelerate, order.brake) = (env.settings.accelerate || self.status.ramp_required, request.brake);
        (order.resume_speed, order.follow_ground) = (request.resume_speed, true);
        self.events.clear();
        if self.with_mover(env, |mover, cx| mover.walk(cx, &order)).is_err() {
            // Only a terrain that routes out of range does this.
            self.intent = Intent::Stop;
            return;
        }
        self.sent = Sent { route_points, renew_within, near_block: false, facing: None, ..self.sent };
        self.take_shallows(&shallows);
        (self.has_moved, self.needs_plan, self.needs_resend) = (true, false, false);
        self.send(request, env);
    }

    /// Ends the path a little past the first waterline. Returns how many of the route's points are left in it, and at
    /// what distance from its end the next piece is due, if there is one.
    fn cut_piece(&self, request: &mut Request, gait: Gait, env: &Env<'_>) -> (usize, Option<Fixed>) {
        let (terrain, mut from) = (env.terrain, Point::from(request.position));
        let is_stranded = self.status.water_only && self.passage(env) != Passage::Water;
        let own_ground = if gait.attitude == Attitude::Swim && !is_stranded { Passage::Water } else { Passage::Land };
        let is_amphibious =
            !self.status.water_only && self.may_swim() && matches!(gait.attitude, Attitude::Stand | Attitude::Swim);
        let minds_water = is_amphibious || is_stranded;
        let (shore, mut room) = (Fixed::from(env.settings.shore).max(2 * WATERLINE_GAP), None);
        for leg in (0..request.path.len()).take_while(|_| minds_water) {
            let to = Point::from(request.path[leg]);
            room =
                room.or_else(|| terrain.obstacle(from, to, own_ground).map(|contact| from.distance(contact) + shore));
            if let Some(room) = room.filter(|&room| room < from.distance(to)) {
                request.path.truncate(leg);
                request.path.push(round_towards(
                    terrain,
                    from.toward(to, room).on_floor_from(terrain, from),
                    from,
                    Passage::LandAndWater,
                ));
                return (leg, Some(shore - WATERLINE_GAP));
            }
            (room, from) = (room.map(|room| room - from.distance(to)), to);
        }
        let path = &request.path;
        let second_half =
            || path[path.len() / 2..].windows(2).map(|leg| Point::from(leg[0]).distance(leg[1].into())).sum();
        (path.len(), (path.len() < self.route.len()).then(second_half))
    }
}
