//! Straight legs between points.

use move_core::{Fixed, Point};

use super::ground::Ground;
use super::locate::Footing;
use super::plane::{HAIR, Xz, divide};
use super::walk::Exit;

/// Longer than any mesh, and short enough for the products in a walk.
const HEADING_BITS: u32 = 48;

/// Why a leg is not clear.
pub(super) enum Stop {
    AtStart,
    AtBorder(Exit),
    OnOtherFloor(Footing),
}

/// The fine place of `to`, or if that is very far off, one in its direction that is still outside the mesh.
#[inline]
fn aim(from: Xz, to: Point) -> Xz {
    let to = Xz::of_point(to);
    let excess =
        (u64::BITS - (to.x.abs_diff(from.x) | to.z.abs_diff(from.z)).leading_zeros()).saturating_sub(HEADING_BITS);
    if excess == 0 {
        return to;
    }
    let shorten = |from: i64, to: i64| ((i128::from(to) - i128::from(from)) >> excess) as i64;
    from + Xz::new(shorten(from.x, to.x), shorten(from.z, to.z))
}

impl Ground<'_> {
    /// Follows the floor of `from` to the x and z of `to`.
    #[inline]
    pub(super) fn follow(self, from: Point, to: Point) -> Result<Footing, Stop> {
        let start = self.footing(from).ok_or(Stop::AtStart)?;
        if Xz::of_point(from) == Xz::of_point(to) {
            return Ok(start);
        }
        let at = aim(start.at, to);
        match self.walk(start.face, start.at, at, |_| {}) {
            Ok(face) => Ok(Footing { face, at }),
            Err(exit) => self.end_within_a_hair(start, exit, at).ok_or(Stop::AtBorder(exit)),
        }
    }

    /// The end of a leg that was stopped only because it ends a hair outside a border.
    #[inline]
    fn end_within_a_hair(self, start: Footing, exit: Exit, to: Xz) -> Option<Footing> {
        let is_by_an_edge = || {
            self.geometry.parts.edges(exit.face).any(|(corner, end)| {
                let edge = end - corner.place();
                edge.cross(to - end.fine()).abs() <= i128::from(2 * HAIR * edge.reach())
            })
        };
        if !to.has_fraction() || !(exit.is_at_corner || is_by_an_edge()) {
            return None;
        }
        let height = self.geometry.height(exit.face, self.place_of(exit));
        self.footing(to.at_height(height)).filter(|&end| self.joins(start, end))
    }

    /// The end of the leg, if it is clear.
    #[inline]
    pub(super) fn leg(self, from: Point, to: Point) -> Result<Footing, Stop> {
        let end = self.follow(from, to)?;
        let is_on_its_floor = from == to || self.footing(to).is_some_and(|goal| self.is_same(end, goal));
        if is_on_its_floor { Ok(end) } else { Err(Stop::OnOtherFloor(end)) }
    }

    /// Whether the leg between two footings is clear.
    #[inline]
    pub(super) fn joins(self, start: Footing, goal: Footing) -> bool {
        self.walk(start.face, start.at, goal.at, |_| {}).is_ok_and(|face| self.is_same(Footing { face, ..goal }, goal))
    }

    /// The two must be within a hair of each other in x and z.
    #[inline]
    fn is_same(self, one: Footing, other: Footing) -> bool {
        self.joined_at(one.face, one.at, |face| face == other.face).is_some()
    }

    pub(super) fn point_at(self, footing: Footing) -> Point {
        footing.at.at_height(self.geometry.height(footing.face, footing.at))
    }

    pub(super) fn obstacle(self, from: Point, stop: &Stop) -> Point {
        match *stop {
            Stop::AtStart => from,
            Stop::AtBorder(exit) => self.point_at(Footing { face: exit.face, at: self.place_of(exit) }),
            Stop::OnOtherFloor(end) => self.point_at(end),
        }
    }

    /// The length of a clear leg in each area, times that area's cost.
    pub(super) fn leg_cost(self, start: Footing, goal: Footing) -> Option<Fixed> {
        let mut last = start.at;
        let mut total = 0;
        let mut pay = |face: u32, up_to: Xz| {
            let length = last.at_height(0).distance(up_to.at_height(0));
            total += i128::from(length.to_bits()) * i128::from(self.area(face).cost_percent);
            last = up_to;
        };
        let passed = |exit: Exit| pay(exit.face, self.place_of(exit));
        let face = self.walk(start.face, start.at, goal.at, passed).ok()?;
        pay(face, goal.at);
        self.is_same(Footing { face, ..goal }, goal).then(|| Fixed::from_bits(divide(total, 100)))
    }
}
