//! The border rule, in exact integers: open ground includes its edges and corners.
//!
//! A line goes from face to face over the edges that join them. At a corner it may go on in any face that can be
//! reached by going round that corner over open ground, so it does not slip between two walls that meet at a point.

use super::geometry::Corner;
use super::ground::Ground;
use super::plane::{HAIR, Xz};

/// How many corners one line may be bent round.
const GRAZES_MAX: usize = 64;

/// Where a line leaves a face: at a corner, or over the edge that starts at one.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) face: u32,
    corner: u32,
    pub(super) is_at_corner: bool,
    /// The fine places that the line runs between.
    line: [Xz; 2],
}

impl Ground<'_> {
    /// Follows the line between two fine places from `face`, which holds `from`, and gives the face that holds `to`.
    /// `passed` is told of each face that is left behind.
    ///
    /// A line with an end between whole units is bent round any corner that it cuts by a hair. So what is left of a leg
    /// that touches a corner is clear from anywhere on it.
    #[inline]
    pub(super) fn walk(self, face: u32, from: Xz, to: Xz, mut passed: impl FnMut(Exit)) -> Result<u32, Exit> {
        let mut outcome = self.walk_straight(face, from, to, &mut passed);
        if from.has_fraction() || to.has_fraction() {
            for _ in 0..GRAZES_MAX {
                let Some((face, corner)) = outcome.err().and_then(|exit| self.grazed_corner(exit, from)) else { break };
                outcome = self.walk_straight(face, corner, to, &mut passed);
            }
        }
        outcome
    }

    /// The furthest corner that is within a hair of the line from `origin` and still ahead, with its face. That is the
    /// exit's own face, or one round the corner at which the line stopped.
    #[cold]
    fn grazed_corner(self, exit: Exit, origin: Xz) -> Option<(u32, Xz)> {
        let [from, to] = exit.line;
        let heading = to - origin;
        let is_grazed = |&corner: &Xz| {
            heading.cross(corner - origin).abs() <= i128::from(HAIR) * i128::from(heading.reach())
                && heading.dot(corner - from) > 0
                && heading.dot(to - corner) >= 0
        };
        let furthest = |face: u32| {
            let corners = self.geometry.parts.corners_of(face).iter().map(|corner| corner.place().fine());
            corners.filter(is_grazed).max_by_key(|&corner| heading.dot(corner - origin)).map(|corner| (face, corner))
        };
        let round_corner = || self.round_corner(exit.face, exit.corner, |face, _| furthest(face).is_some());
        furthest(exit.face).or_else(|| furthest(exit.is_at_corner.then(round_corner)??))
    }

    /// Each step but the first gains ground along the line, so no face comes twice.
    #[inline]
    fn walk_straight(self, mut face: u32, from: Xz, to: Xz, passed: &mut impl FnMut(Exit)) -> Result<u32, Exit> {
        if from == to {
            return Ok(face);
        }
        let parts = &self.geometry.parts;
        let heading = to - from;
        let side = |corner: &Corner| heading.cross(corner.place().fine() - from);
        loop {
            let first = parts.faces[face as usize].first_corner;
            let corners = parts.corners_of(face);
            let mut start = corners.len() - 1;
            let mut start_side = side(&corners[start]);
            let mut end = 0;
            let mut end_side = side(&corners[0]);
            // The edge by which the line leaves runs from its right to its left.
            while !(start_side <= 0 && end_side >= 0 && start_side != end_side) && end + 1 < corners.len() {
                start = end;
                start_side = end_side;
                end += 1;
                end_side = side(&corners[end]);
            }
            let corner = if end_side == 0 { end } else { start };
            let exit = Exit {
                face,
                corner: first + corner as u32,
                is_at_corner: start_side == 0 || end_side == 0,
                line: [from, to],
            };
            let place = corners[corner].place();
            if exit.is_at_corner {
                if heading.dot(to - place.fine()) <= 0 {
                    return Ok(face);
                }
                face = self.past_corner(exit, heading).ok_or(exit)?;
            } else {
                if (corners[end].place() - place).cross(to - place.fine()) >= 0 {
                    return Ok(face);
                }
                face = corners[start].across;
                if !self.is_open(face) {
                    return Err(exit);
                }
            }
            passed(exit);
        }
    }

    #[cold]
    fn past_corner(self, exit: Exit, heading: Xz) -> Option<u32> {
        let parts = &self.geometry.parts;
        let place = |corner: u32| parts.corners[corner as usize].place();
        self.round_corner(exit.face, exit.corner, |face, corner| {
            let ahead = place(parts.next_corner(face, corner)) - place(corner);
            let behind = place(parts.previous_corner(face, corner)) - place(corner);
            ahead.cross(heading) >= 0 && heading.cross(behind) >= 0
        })
    }

    /// The fine place of an exit.
    pub(super) fn place_of(self, exit: Exit) -> Xz {
        let [from, to] = exit.line;
        let parts = &self.geometry.parts;
        let start = parts.corners[exit.corner as usize].place();
        if exit.is_at_corner {
            return start.fine();
        }
        let edge = parts.corners[parts.next_corner(exit.face, exit.corner) as usize].place() - start;
        from + (to - from).scaled((start.fine() - from).cross(edge), (to - from).cross(edge))
    }
}
