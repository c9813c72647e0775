//! Fitting points and paths to a terrain.

use crate::math::{div_round, wide};
use crate::motion::Path;
use crate::{Fixed, Passage, Point, Terrain};

/// How far short of a wall a cut move ends.
const WALL_GAP: Fixed = Fixed::ONE;
/// Heights that differ by no more than this are of one floor, as on the two sides of a step.
const FLOOR_GAP_MIN: Fixed = Fixed::lit("100");
/// The most samples of ground height for one path. Each can add a point.
pub(crate) const HEIGHT_SAMPLES_MAX: usize = 4096;

impl Point {
    /// The whole-unit point to tell others for this one: the nearest that can be walked to in a straight line.
    ///
    /// Plain rounding could land on the edge of a wall, from where every path is blocked.
    pub fn round_on(self, terrain: &dyn Terrain, passage: Passage) -> [i32; 3] {
        let nearest = Self::from(self.round());
        if terrain.is_clear(self, nearest, passage) {
            return self.round();
        }
        let (xs, zs) = ([self.x.floor(), self.x.saturating_ceil()], [self.z.floor(), self.z.saturating_ceil()]);
        let corners = xs.into_iter().flat_map(|x| zs.map(|z| Self { x, y: nearest.y, z }));
        let free = corners.filter(|&corner| terrain.is_clear(corner, corner, passage));
        let best = free.min_by_key(|&corner| (!terrain.is_clear(self, corner, passage), self.distance_squared(corner)));
        best.unwrap_or(nearest).round()
    }

    /// This point with y on the ground, if the terrain knows its height.
    #[must_use]
    pub fn on_ground(self, terrain: &dyn Terrain) -> Self {
        Self { y: terrain.ground_height(self).unwrap_or(self.y), ..self }
    }

    /// The same on the floor that is nearest to `height`, whatever its own y is.
    pub(crate) fn on_floor_near(self, terrain: &dyn Terrain, height: Fixed) -> Self {
        Self { y: terrain.ground_height(Self { y: height, ..self }).unwrap_or(self.y), ..self }
    }

    /// This point on the floor that a straight line from `from` keeps to. Past a wall, it is the floor at that wall.
    #[must_use]
    pub fn on_floor_from(self, terrain: &dyn Terrain, from: Self) -> Self {
        let end = terrain.follow_floor(from, self, Passage::LandAndWater);
        end.unwrap_or_else(|contact| self.on_floor_near(terrain, contact.y))
    }

    /// Whether a point here at another height would be on the same floor.
    pub(crate) fn shares_floor(self, terrain: &dyn Terrain, height: Fixed) -> bool {
        if self.y.dist(height) <= FLOOR_GAP_MIN {
            return true;
        }
        let floors = terrain.ground_height(self).zip(terrain.ground_height(Self { y: height, ..self }));
        floors.is_none_or(|(own, other)| own.dist(other) <= FLOOR_GAP_MIN)
    }
}

/// Where a path first touches closed ground.
pub(crate) struct Contact {
    pub(crate) distance: Fixed,
    pub(crate) point: Point,
}

impl Contact {
    /// The distance at which to stop short of it.
    pub(crate) fn short(&self) -> Fixed {
        (self.distance - WALL_GAP).max(Fixed::ZERO)
    }
}

/// Looks along `path` from the distance `from` on.
pub(crate) fn first_contact(terrain: &dyn Terrain, path: &Path, from: Fixed, passage: Passage) -> Option<Contact> {
    let (mut start, mut distance) = (path.point_at(from), from);
    for node in path.between(from, Fixed::MAX) {
        if !terrain.is_clear(start, node.point(), passage) {
            let point = terrain.obstacle(start, node.point(), passage).unwrap_or(start);
            return Some(Contact {
                distance: distance.saturating_add(start.distance(point)).min(node.distance),
                point,
            });
        }
        (start, distance) = (node.point(), node.distance);
    }
    None
}

/// Lays legs on the ground, adding points where a straight one would fly or sink.
pub(crate) struct Draper<'a> {
    terrain: &'a dyn Terrain,
    tolerance: Fixed,
    samples_left: usize,
    /// The distance from which the path is no longer checked, because the samples ran out.
    pub(crate) gave_up_at: Option<Fixed>,
}

impl<'a> Draper<'a> {
    pub(crate) fn new(terrain: &'a dyn Terrain, tolerance: u32) -> Self {
        Self { terrain, tolerance: tolerance.into(), samples_left: HEIGHT_SAMPLES_MAX, gave_up_at: None }
    }

    /// Extends the path to the ground at `to`. Each sample is on the floor that is nearest to the one before.
    pub(crate) fn push(&mut self, path: &mut Path, to: Point, waypoint: Option<u16>) {
        let to = to.on_ground(self.terrain).clamp_to_range();
        let end = self.terrain.ground_detail().and_then(|detail| self.bend(path, to, detail.max(Fixed::ONE)));
        path.push(end.unwrap_or(to), waypoint);
    }

    /// Keeps the range of slopes from the last point that pass near every sample since, and bends when it closes.
    /// Returns the last sample, which is at `to`, unless the samples ran out.
    fn bend(&mut self, path: &mut Path, to: Point, detail: Fixed) -> Option<Point> {
        let from = path.end();
        let steps = wide(from.distance(to)) / wide(detail) + 1;
        let (mut base_step, mut previous, mut slopes) = (0, from, (i128::MIN, i128::MAX));
        for step in 1..=steps {
            let Some(samples_left) = self.samples_left.checked_sub(1) else {
                self.gave_up_at.get_or_insert(path.length() + path.end().distance(previous));
                return None;
            };
            self.samples_left = samples_left;
            let sample = from.lerp(to, step, steps).on_floor_near(self.terrain, previous.y).clamp_to_range();
            let slope = |path: &Path, base_step: i128, lift: Fixed| {
                div_round(wide(sample.y + lift - path.end().y), step - base_step)
            };
            if !(slopes.0..=slopes.1).contains(&slope(path, base_step, Fixed::ZERO)) {
                path.push(previous, None);
                (base_step, slopes) = (step - 1, (i128::MIN, i128::MAX));
            }
            slopes.0 = slopes.0.max(slope(path, base_step, -self.tolerance));
            slopes.1 = slopes.1.min(slope(path, base_step, self.tolerance));
            previous = sample;
        }
        Some(previous)
    }
}
