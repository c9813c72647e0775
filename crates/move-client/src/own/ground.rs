//! The ground that is open to a unit, and routes over it.

use std::collections::VecDeque;

use move_core::{Attitude, Fixed, Link, Passage, Point, RouteError, Step, Terrain, Trip, Wading};

use super::rounding::{free_point, round_towards};
use super::{Env, Own};

/// A route as far as its first link.
pub(super) struct Way {
    pub(super) points: VecDeque<[i32; 3]>,
    pub(super) link: Option<Link>,
}

/// A terrain on which the only open water is what a wading unit may use, if it is one.
pub(super) struct Shallows<'a> {
    terrain: &'a dyn Terrain,
    pub(super) wading: Option<Wading>,
}

impl Terrain for Shallows<'_> {
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point> {
        match self.wading {
            Some(wading) => wading.obstacle(self.terrain, from, to),
            None => self.terrain.obstacle(from, to, passage),
        }
    }

    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        match self.wading {
            Some(_) => self.obstacle(from, to, passage).is_none(),
            None => self.terrain.is_clear(from, to, passage),
        }
    }

    fn ground_height(&self, at: Point) -> Option<Fixed> {
        self.terrain.ground_height(at)
    }

    fn follow_floor(&self, from: Point, to: Point, passage: Passage) -> Result<Point, Point> {
        if self.wading.is_none() {
            return self.terrain.follow_floor(from, to, passage);
        }
        let end = to.on_floor_from(self.terrain, from);
        self.obstacle(from, end, passage).map_or(Ok(end), Err)
    }

    fn has_floors(&self) -> bool {
        self.terrain.has_floors()
    }
}

impl Shallows<'_> {
    pub(super) fn allows(&self, from: [i32; 3], path: impl IntoIterator<Item = [i32; 3]>) -> bool {
        let Some(wading) = self.wading else { return true };
        let mut from = Point::from(from);
        let mut legs = path.into_iter().map(Point::from).map(|to| (std::mem::replace(&mut from, to), to));
        legs.all(|(from, to)| wading.obstacle(self.terrain, from, to).is_none())
    }
}

impl Own {
    pub(super) fn claim(&self, env: &Env<'_>) -> [i32; 3] {
        free_point(env.terrain, self.position(env.now), self.passage(env))
    }

    pub(super) fn may_swim(&self) -> bool {
        self.status.water_only || self.status.gaits.iter().any(|pace| pace.gait.attitude == Attitude::Swim)
    }

    /// A unit that was put in water may wade out, and a creature of the water that was put on land may crawl back.
    pub(super) fn passage(&self, env: &Env<'_>) -> Passage {
        let at = self.position(env.now);
        // A walk that the server told is rounded, so it can end on the waterline from either side.
        let is_by = |ground: Passage| {
            let nearest = free_point(env.terrain, at, ground).into();
            env.terrain.is_clear(nearest, nearest, ground)
        };
        if self.status.water_only && is_by(Passage::Water) {
            return Passage::Water;
        }
        let is_wet = || env.terrain.is_water(at.round().into()) && !is_by(Passage::Land);
        if self.may_swim() || is_wet() { Passage::LandAndWater } else { Passage::Land }
    }

    /// The ground as the server will judge a path from `claim`.
    pub(super) fn shallows_at<'a>(&self, claim: [i32; 3], env: &Env<'a>) -> Shallows<'a> {
        let terrain = env.terrain;
        let at = Point::from(claim);
        let wading = if self.may_swim() || self.passage(env) == Passage::Land {
            None
        } else if terrain.is_clear(at, at, Passage::Land) {
            // Rounding has already put it ashore.
            Some(Wading::new(claim, 0))
        } else {
            Wading::at(terrain, at, self.wading)
        };
        Shallows { terrain, wading }
    }

    /// A move over `shallows` is being sent, so the server now holds the unit to them.
    pub(super) fn take_shallows(&mut self, shallows: &Shallows<'_>) {
        self.wading = shallows.wading.filter(|wading| wading.radius > 0);
    }

    pub(super) fn find_route(&self, goal: [i32; 3], env: &Env<'_>) -> Result<Way, RouteError> {
        let claim = self.claim(env);
        let direct = route_to(claim, goal, self.passage(env), env);
        let shallows = self.shallows_at(claim, env);
        let is_allowed = direct.as_ref().is_ok_and(|route| shallows.allows(claim, route.points.iter().copied()));
        let Some(wading) = shallows.wading.filter(|_| !is_allowed) else { return direct };
        let way_out = env.terrain.route(claim.into(), wading.shore.into(), Passage::LandAndWater)?;
        let onwards = route_to(wading.shore, goal, Passage::Land, env)?;
        Ok(Way { points: way_out.into_iter().map(Point::round).chain(onwards.points).collect(), ..onwards })
    }
}

fn route_to(from: [i32; 3], goal: [i32; 3], passage: Passage, env: &Env<'_>) -> Result<Way, RouteError> {
    let mut trip = Trip::new(from, goal, passage);
    trip.goes_near = env.settings.travel_near;
    let steps = env.terrain.plan(&trip)?;
    let link = steps.iter().find_map(|&step| if let Step::Cross(link) = step { Some(link) } else { None });
    let mut route: Vec<_> = steps.into_iter().take_while(|step| matches!(step, Step::Walk(_))).map(Step::end).collect();
    // It may end a hair from a wall.
    let end = route.pop_if(|_| trip.goes_near && link.is_none());
    let end = end.map(|end| round_towards(env.terrain, end, *route.last().unwrap_or(&trip.from), passage));
    let mut points: VecDeque<_> = route.into_iter().map(Point::round).chain(end).collect();
    // Even from the link's very start, a walk there tells the server that any lead of its own is over.
    points.extend(link.filter(|_| points.is_empty()).map(|link| link.from.round()));
    Ok(Way { points, link })
}
