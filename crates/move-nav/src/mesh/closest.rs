//! The point of a mesh that is nearest to another, in three dimensions and whole units.

use move_core::{COORDINATE_MAX, Point, RouteError};

use super::geometry::NONE;
use super::ground::Ground;
use super::plane::{Xz, divide, turn};
use super::tree::Bounds;

/// How far the point may be moved along x and z to get it off an edge.
const SHIFT_MAX: i64 = 4;

type Vector = [i128; 3];

fn offset(from: [i32; 3], to: [i32; 3]) -> Vector {
    core::array::from_fn(|axis| i128::from(to[axis]) - i128::from(from[axis]))
}

fn dot(a: Vector, b: Vector) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn distance_squared(from: [i32; 3], to: [i32; 3]) -> u128 {
    dot(offset(from, to), offset(from, to)) as u128
}

fn moved(from: [i32; 3], way: Vector, times: i128, over: i128) -> [i32; 3] {
    let along = |axis: usize| i64::from(from[axis]) + divide(way[axis] * times, over.max(1));
    core::array::from_fn(|axis| along(axis).clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

fn on_edge(a: [i32; 3], b: [i32; 3], goal: [i32; 3]) -> [i32; 3] {
    let edge = offset(a, b);
    moved(a, edge, dot(edge, offset(a, goal)).clamp(0, dot(edge, edge)), dot(edge, edge))
}

/// The foot of the perpendicular from `goal`, if that is in the triangle.
fn in_triangle(triangle @ [a, b, c]: [[i32; 3]; 3], goal: [i32; 3]) -> Option<[i32; 3]> {
    let (u, v) = (offset(a, b), offset(a, c));
    let normal = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
    // Forty bits of it leave room for the products.
    let excess =
        (i128::BITS - (normal[0].abs() | normal[1].abs() | normal[2].abs()).leading_zeros()).saturating_sub(40);
    let normal = normal.map(|part| part >> excess);
    let foot = moved(goal, normal, dot(normal, offset(goal, a)), dot(normal, normal));
    let [a, b, c] = triangle.map(Xz::of_vertex);
    let way_round = turn(a, b, c).signum();
    let is_inside = [[a, b], [b, c], [c, a]].iter().all(|&[p, q]| turn(p, q, Xz::of_vertex(foot)) * way_round >= 0);
    (way_round != 0 && is_inside).then_some(foot)
}

impl Ground<'_> {
    /// The nearest whole point on the `wanted` faces that touch `within`. It looks at `limit` faces at most.
    pub(super) fn closest(
        self,
        goal: Point,
        within: Bounds,
        limit: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Result<Option<Point>, RouteError> {
        let goal = goal.round().map(|value| value.clamp(-COORDINATE_MAX, COORDINATE_MAX));
        let mut best = None;
        let mut least = u128::MAX;
        for (count, (to_box, face)) in self.geometry.tree.outwards(goal, within).enumerate() {
            if to_box >= least {
                break;
            } else if count >= limit as usize {
                return Err(RouteError::SearchLimit);
            } else if !wanted(face) {
                continue;
            }
            let exact = self.closest_in(face, goal);
            if distance_squared(exact, goal) >= least {
                continue;
            }
            // Where two floors touch, a point may belong to the other.
            let found = self.inwards(face, Xz::of_vertex(exact)).find_map(|place| {
                let point = self.geometry.whole_point(face, self.settle(face, place));
                self.footing(point).is_some_and(|footing| wanted(footing.face)).then_some(point)
            });
            if let Some(point) = found.filter(|point| distance_squared(point.round(), goal) < least) {
                least = distance_squared(point.round(), goal);
                best = Some(point);
            }
        }
        Ok(best)
    }

    /// A whole place, and then others at doubling distances from it, up to the middle of the face.
    fn inwards(self, face: u32, from: Xz) -> impl Iterator<Item = Xz> {
        let corners = self.geometry.parts.corners_of(face);
        let sum = corners.iter().fold(Xz::ZERO, |sum, corner| sum + corner.place());
        let way = sum.scaled(1, corners.len() as i128) - from;
        let halvings = (0..=(way.reach() / SHIFT_MAX).max(1).ilog2()).rev();
        core::iter::once(from).chain(halvings.map(move |halvings| from + way.scaled(1, 1 << halvings)))
    }

    fn closest_in(self, face: u32, goal: [i32; 3]) -> [i32; 3] {
        let candidates = self.geometry.parts.surface(face).flat_map(|triangle @ [a, b, c]| {
            [on_edge(a, b, goal), on_edge(b, c, goal), on_edge(c, a, goal), in_triangle(triangle, goal).unwrap_or(a)]
        });
        candidates.min_by_key(|&candidate| distance_squared(candidate, goal)).unwrap_or(goal)
    }

    /// A whole place in the face near `at`. If there is room, it is over a unit from borders and from other areas.
    pub(super) fn settle(self, face: u32, at: Xz) -> Xz {
        let parts = &self.geometry.parts;
        let at = parts.clamp_to(face, at.fine()).whole();
        let area = parts.faces[face as usize].area;
        let has_room = |place: Xz| {
            parts.edges(face).all(|(corner, end)| {
                let is_border = corner.across == NONE || parts.faces[corner.across as usize].area != area;
                // Another face's border may end at any corner.
                (end - place).reach() > 1
                    && (!is_border || turn(corner.place(), end, place).pow(2) > (end - corner.place()).squared())
            })
        };
        if parts.contains(face, at.fine()) && has_room(at) {
            return at;
        }
        let around = (-SHIFT_MAX..=SHIFT_MAX).flat_map(|x| (-SHIFT_MAX..=SHIFT_MAX).map(move |z| at + Xz::new(x, z)));
        let inside = around.filter(|place| parts.contains(face, place.fine()));
        let nearest_corner =
            || parts.corners_of(face).iter().map(|corner| corner.place()).min_by_key(|&place| (place - at).squared());
        inside.min_by_key(|&place| (!has_room(place), (place - at).squared())).or_else(nearest_corner).unwrap_or(at)
    }
}
