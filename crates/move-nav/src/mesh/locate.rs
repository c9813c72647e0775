//! Which floor a point is on.

use move_core::Point;

use super::geometry::Geometry;
use super::ground::Ground;
use super::plane::{FRACTION_BITS, HAIR, UNIT, Xz, turn};
use super::tree::Bounds;

/// A point this far outside a floor still belongs to it, since positions on the wire are rounded.
const FRINGE: i32 = 2;
/// To hold a point from outside against a floor right under or over it, a floor must be within this of its height...
const FRINGE_HEIGHT: u64 = 100 * UNIT as u64;
/// ...and nearer than the other by more than this.
const FRINGE_LEAD: u64 = 16 * UNIT as u64;

#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) face: u32,
    /// In the bits of a `Fixed`.
    pub(super) height: i64,
    /// False if the point is in the fringe.
    pub(super) is_inside: bool,
}

/// A fine place in an open face.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub(super) face: u32,
    pub(super) at: Xz,
}

#[inline]
fn rounded_down(bits: i64) -> i32 {
    (bits >> FRACTION_BITS).clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// The box of all heights at a fine place, rounded down. A face's box has whole sides, so that loses no face.
#[inline]
fn column(at: Xz) -> Bounds {
    let [x, z] = [at.x, at.z].map(rounded_down);
    Bounds { low: [x, i32::MIN, z], high: [x, i32::MAX, z] }
}

impl Geometry {
    /// Calls `visit` with each face that holds a fine place.
    #[inline]
    pub(super) fn each_floor(&self, at: Xz, visit: impl FnMut(Floor)) {
        self.each_floor_in(&column(at), at, visit);
    }

    #[inline]
    fn each_floor_in(&self, within: &Bounds, at: Xz, mut visit: impl FnMut(Floor)) {
        self.tree.each_touching(within, |face| {
            if self.parts.contains(face, at) {
                visit(Floor { face, height: self.height(face, at), is_inside: true });
            }
        });
    }

    /// The floor that is nearest to the point's y, whatever its area. Of two as near, it is the lower.
    pub(super) fn floor_at(&self, point: Point) -> Option<Floor> {
        let (at, y) = (Xz::of_point(point), point.y.to_bits());
        let rank = |floor: &Floor| (floor.height.abs_diff(y), floor.height, floor.face);
        let nearest_in = |within: &Bounds| {
            let mut best: Option<Floor> = None;
            self.each_floor_in(within, at, |floor| {
                if best.is_none_or(|best| rank(&floor) < rank(&best)) {
                    best = Some(floor);
                }
            });
            best
        };
        // Most points are on their floor, which spares a look at the other storeys.
        let storey =
            Bounds::of([[at.x, y, at.z].map(rounded_down)]).grown([0, (FRINGE_LEAD >> FRACTION_BITS) as i32 + 1, 0]);
        let is_right_there = |floor: &Floor| floor.height.abs_diff(y) <= FRINGE_LEAD;
        let best = nearest_in(&storey).filter(is_right_there).or_else(|| nearest_in(&column(at)));
        match best.map(|floor| floor.height.abs_diff(y)) {
            Some(..=FRINGE_LEAD) => best,
            Some(gap) => self.fringe_at(at, y, (gap - FRINGE_LEAD - 1).min(FRINGE_HEIGHT)).or(best),
            None => self.fringe_at(at, y, u64::MAX),
        }
    }

    /// The nearest floor within `gap_max` of `y` that ends just short of a fine place.
    fn fringe_at(&self, at: Xz, y: i64, gap_max: u64) -> Option<Floor> {
        let mut best = None;
        self.tree.each_touching(&column(at).grown([FRINGE + 1; 3]), |face| {
            let [low, high] = self.spans[face as usize].map(|height| i64::from(height) * UNIT);
            if y.abs_diff(y.clamp(low, high)) > gap_max {
                return;
            }
            let edge = self.parts.clamp_to(face, at);
            let distance = (edge - at).squared();
            if distance > i128::from(i64::from(FRINGE) * UNIT + 1).pow(2) || self.parts.contains(face, at) {
                return;
            }
            let height = self.height(face, edge);
            let rank = (height.abs_diff(y), distance, height, face);
            if rank.0 <= gap_max && best.is_none_or(|best| rank < best) && !self.goes_on(face, edge, at) {
                best = Some(rank);
            }
        });
        best.map(|(_, _, height, face)| Floor { face, height, is_inside: false })
    }

    /// Whether the floor goes on from the edge of a face to `at`, as it does over a step.
    fn goes_on(&self, face: u32, edge: Xz, at: Xz) -> bool {
        self.step_into(face, edge).is_some_and(|start| Ground::bare(self).walk(face, start, at, |_| {}).is_ok())
    }

    /// A fine place in the face that is within a hair of `at`.
    fn step_into(&self, face: u32, at: Xz) -> Option<Xz> {
        const WAYS: [[i64; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
        let steps = [0, 2, 16, HAIR].into_iter().flat_map(|size| WAYS.map(|[x, z]| at + Xz::new(x * size, z * size)));
        let corner = Some(at.whole().fine()).filter(|&corner| (corner - at).reach() <= HAIR);
        steps.chain(corner).find(|&place| self.parts.contains(face, place))
    }
}

impl Ground<'_> {
    /// Where a point stands, if that is on open ground.
    #[inline]
    pub(super) fn footing(self, point: Point) -> Option<Footing> {
        self.footing_on(self.geometry.floor_at(point)?, Xz::of_point(point))
    }

    /// The same, for a fine place whose floor is known.
    #[inline]
    pub(super) fn footing_on(self, floor: Floor, at: Xz) -> Option<Footing> {
        let mut edges = self.geometry.parts.edges(floor.face);
        let mut is_on_rim = || edges.any(|(start, end)| turn(start.place().fine(), end.fine(), at) == 0);
        match self.open_face(floor, at) {
            Some(face) => Some(Footing { face, at }),
            None if at.has_fraction() => self.footing_beside(floor, at, HAIR),
            // Closed ground may meet open ground at this point alone.
            None if is_on_rim() => self.footing_beside(floor, at, 0),
            None => None,
        }
    }

    /// The floor's own face, or on its edge an open one that it is joined to.
    #[inline]
    fn open_face(self, floor: Floor, at: Xz) -> Option<u32> {
        floor.is_inside.then(|| Ground::bare(self.geometry).joined_at(floor.face, at, |face| self.is_open(face)))?
    }

    /// On the nearest open face within `reach` of `at`, at about the height of its floor.
    #[cold]
    fn footing_beside(self, floor: Floor, at: Xz, reach: i64) -> Option<Footing> {
        let geometry = self.geometry;
        let mut best = None;
        geometry.tree.each_touching(&column(at).grown([1; 3]), |face| {
            let offset = geometry.parts.clamp_to(face, at) - at;
            if self.is_open(face)
                && offset.reach() <= reach
                && let Some(place) = geometry.step_into(face, at)
                && geometry.height(face, place).abs_diff(floor.height) <= FRINGE_LEAD
            {
                let rank = (offset.squared(), face, place);
                best = Some(best.map_or(rank, |best| rank.min(best)));
            }
        });
        best.map(|(_, face, at)| Footing { face, at })
    }
}
