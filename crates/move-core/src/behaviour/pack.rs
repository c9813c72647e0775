//! Places round a resting leader, in rings, so that its followers do not stand on one another.
//!
//! A place is claimed once and then walked to like any goal. Nothing pushes, so bodies may overlap on the way.

use alloc::vec::Vec;
use core::time::Duration;

use super::course::{Course, Stage};
use super::pair::Pair;
use super::plan::{Plan, corners, go_along, go_on, one_point, route_to};
use crate::math::{MICROS_PER_SECOND, narrow, wide};
use crate::time::micros;
use crate::{Fixed, Heading, Point};

/// The most other followers that one looks at when it picks its place.
pub const PACK_MAX: usize = 1024;
const RINGS_MAX: u8 = 16;
const PLACES_IN_RING_MAX: u32 = 256;
/// A unit with a smaller body, or none, takes up this much room.
const RADIUS_MIN: u32 = 20;
/// A follower picks its place when it is this much running away from the first ring.
const NOTICE: Duration = Duration::from_secs(1);
/// An eighth of a circle: the most that one leg goes round the leader.
const ARC_STEP: i32 = 8192;

#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    /// Where the leader rested when it was picked.
    pub(super) centre: Point,
    pub(super) at: Point,
    /// Counted from 0.
    pub(super) ring: u8,
}

/// Another follower's place.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Neighbour {
    pub(super) place: Place,
    pub(super) radius: u32,
}

impl Place {
    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        self.at.clamp_to_range().is_within(Fixed::ZERO, self.at) && self.ring < RINGS_MAX
    }

    /// A place is on the leader's side of every wall.
    pub(super) fn holds(&self, pair: &Pair<'_>) -> bool {
        self.centre == pair.there && is_open(pair, self.at)
    }
}

fn is_open(pair: &Pair<'_>, at: Point) -> bool {
    at.is_in_range() && pair.terrain.is_clear(at, at, pair.passage) && pair.can_reach_across(pair.there, at)
}

pub(super) fn is_near_enough_to_pick(pair: &Pair<'_>) -> bool {
    let notice = micros(NOTICE.max(2 * pair.period()));
    pair.excess() <= narrow(wide(pair.unit().pacing.pace().speed.into()) * i128::from(notice) / MICROS_PER_SECOND)
}

/// The free place that is nearest to the follower's own bearing, in the innermost ring that has one. With `held`, only
/// rings inside that place's are tried.
pub(super) fn pick(pair: &Pair<'_>, held: Option<Place>, others: &mut dyn Iterator<Item = Neighbour>) -> Option<Place> {
    let radius = Fixed::from(pair.unit().body.radius().max(RADIUS_MIN));
    // One unit more covers the rounding of a heading.
    let width = 2 * radius + Fixed::ONE;
    let others: Vec<(Point, Fixed)> = others
        .take(PACK_MAX)
        .filter(|other| other.place.centre == pair.there)
        .map(|other| (other.place.at, radius + Fixed::from(other.radius.max(RADIUS_MIN))))
        .collect();
    let bearing = Heading::of(pair.here - pair.there).unwrap_or_default();
    (0..held.map_or(RINGS_MAX, |held| held.ring)).find_map(|ring| {
        let distance = pair.gap + width * i64::from(ring);
        let is_in_ring = |&&(at, room): &&(Point, Fixed)| pair.there.distance(at).dist(distance) <= room;
        let in_ring: Vec<_> = others.iter().filter(is_in_ring).collect();
        let is_free = |at: Point| in_ring.iter().all(|&&(other, room)| !at.is_within(room - Fixed::DELTA, other));
        bearings_outward_from(bearing, places_in_ring(distance, width))
            .map(|heading| pair.there + heading.step(distance))
            .filter(|&at| at.is_in_range() && is_free(at))
            .map(|at| at.on_floor_from(pair.terrain, pair.there))
            .find(|&at| is_open(pair, at))
            .map(|at| Place { centre: pair.there, at, ring })
    })
}

/// As many as leave `width` in a straight line from each to the next.
fn places_in_ring(distance: Fixed, width: Fixed) -> u32 {
    // 44/7 is just over 2π.
    let most = (wide(distance) * 44 / 7 / wide(width)).min(PLACES_IN_RING_MAX.into()) as u32;
    let chord = |count: u32| Heading(0).step(distance).distance(Heading(((1 << 16) / count) as u16).step(distance));
    (2..=most).rev().find(|&count| chord(count) >= width).unwrap_or(1)
}

/// The bearings of a ring, which are fixed in the world, nearest to `own` first.
fn bearings_outward_from(own: Heading, count: u32) -> impl Iterator<Item = Heading> {
    let nearest = (u32::from(own.0) * count + (1 << 15)) >> 16;
    let bearing = move |index: u32| Heading((((index % count) << 16) / count) as u16);
    let is_clockwise_next = bearing(nearest).turn_to(own) >= 0;
    (0..count).map(move |turn| {
        let steps = turn.div_ceil(2);
        bearing(if (turn % 2 == 1) == is_clockwise_next { nearest + steps } else { nearest + count - steps })
    })
}

/// `None` if there is no way there.
pub(super) fn go_to(pair: &Pair<'_>, course: &mut Course, place: Place) -> Option<Plan> {
    let unit = pair.unit();
    let is_on_its_way = course.stage == Stage::Spreading && course.goal == place.at && unit.body.is_walking();
    if is_on_its_way {
        return Some(Plan::Keep);
    }
    let plan = if pair.here.is_within(Fixed::ZERO, place.at) {
        Plan::arrive(unit)
    } else if let Some(arc) = way_round(pair, place) {
        Plan::Walk(go_on(unit, corners(arc)))
    } else if pair.terrain.is_clear(pair.here, place.at, pair.passage) {
        Plan::Walk(go_on(unit, one_point((place.at, None))))
    } else {
        Plan::Walk(go_along(unit, route_to(pair.terrain, unit, place.at)?))
    };
    course.set(Stage::Spreading, place.at);
    Some(plan)
}

/// To a place on the far side, the way is round the leader and not through it. `None` if there is no need, or no room.
fn way_round(pair: &Pair<'_>, place: Place) -> Option<Vec<Point>> {
    let from = Heading::of(pair.here - pair.there)?;
    let turn = i32::from(from.turn_to(Heading::of(place.at - pair.there)?));
    let legs = turn.abs() / ARC_STEP + 1;
    if legs == 1 {
        return None;
    }
    let distance = pair.there.distance(place.at);
    let corner = |leg| pair.there + Heading(from.0.wrapping_add_signed((turn * leg / legs) as i16)).step(distance);
    let points: Vec<Point> = (1..legs).map(corner).chain([place.at]).collect();
    let is_clear = |(&from, &to): (&Point, &Point)| to.is_in_range() && pair.terrain.is_clear(from, to, pair.passage);
    let has_room = [&pair.here].into_iter().chain(&points).zip(&points).all(is_clear);
    has_room.then_some(points)
}
