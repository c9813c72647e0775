//! Making edges that run along each other share their ends, as at a T-junction or between two tiles.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::convex;
use super::pairs::{self, Edge, are_level};
use super::piece::{Allowance, Piece, Rim};
use crate::mesh::error::MeshError;
use crate::mesh::geometry::NONE;
use crate::mesh::plane::{Xz, divide, turn};
use crate::mesh::tree::{Bounds, Tree};

/// Rounding moves a corner and the edge that it was on by half a diagonal each. This is the square of the sum.
const GAP_SQUARED: i128 = 2;
/// Edges that share less than the root of this, and are not exactly in line, only touch at a corner.
const SHARED_SQUARED_MIN: i128 = 9;

#[derive(Default)]
pub(super) struct Mends {
    /// New corners: the corner whose edge gets one, how far along, and where.
    cuts: Vec<(u32, i128, [i32; 3])>,
    /// Vertices that rounded apart from their like, and where to put them.
    welds: BTreeMap<[i32; 3], Xz>,
}

fn places(edge: &Edge) -> [Xz; 2] {
    edge.ends.map(Xz::of_vertex)
}

/// The height of an edge beside a place.
fn height_by(edge: &Edge, at: Xz) -> i64 {
    let [start, end] = places(edge);
    let [low, high] = edge.ends.map(|[_, y, _]| i64::from(y));
    let all = (end - start).squared();
    low + divide(i128::from(high - low) * (end - start).dot(at - start).clamp(0, all), all)
}

impl Mends {
    /// What would join the edges that have no twin.
    pub(super) fn find(
        pieces: &[Piece],
        twins: &[u32],
        step: u32,
        allowance: &mut Allowance,
    ) -> Result<Self, MeshError> {
        let loose: Vec<Edge> = pairs::edges(pieces).filter(|edge| twins[edge.corner as usize] == NONE).collect();
        let tree = Tree::new(loose.iter().map(|edge| Bounds::of(edge.ends)));
        let mut mends = Self::default();
        for edge in &loose {
            let (mut looks, cuts) = (0, mends.cuts.len());
            tree.each_touching(&Bounds::of(edge.ends).grown([2, step.try_into().unwrap_or(i32::MAX), 2]), |other| {
                looks += 1;
                let other = &loose[other as usize];
                if edge.piece < other.piece {
                    mends.compare(edge, other, step);
                }
            });
            // A cut takes memory, so it counts for more than a look.
            allowance.spend(looks + 64 * (mends.cuts.len() - cuts))?;
        }
        mends.cuts.sort_unstable();
        mends.cuts.dedup();
        Ok(mends)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.cuts.is_empty() && self.welds.is_empty()
    }

    fn compare(&mut self, a: &Edge, b: &Edge, step: u32) {
        let ([a_start, a_end], [b_start, b_end]) = (places(a), places(b));
        let way = a_end - a_start;
        // What they share runs between the inner ends.
        let first = if way.dot(b_end - a_start) > 0 { b_end } else { a_start };
        let last = if way.dot(b_start - a_end) < 0 { b_start } else { a_end };
        if way.dot(b_end - b_start) >= 0 || way.dot(last - first) <= 0 || (b_end - b_start).dot(last - first) >= 0 {
            return;
        }
        let is_by =
            |[start, end]: [Xz; 2], at: Xz| turn(start, end, at).pow(2) <= GAP_SQUARED * (end - start).squared();
        let is_in_line = turn(a_start, a_end, b_start) == 0 && turn(a_start, a_end, b_end) == 0;
        let runs_along = (last - first).squared() >= SHARED_SQUARED_MIN
            && [first, last].iter().all(|&at| is_by(places(a), at) && is_by(places(b), at));
        let rises = || [first, last].map(|at| height_by(a, at) - height_by(b, at));
        if !(is_in_line || runs_along) || !are_level([a.rule, b.rule], rises(), step) {
            return;
        }
        for (of_a, of_b, inner) in [(a.ends[0], b.ends[1], first), (a.ends[1], b.ends[0], last)] {
            let (on_a, on_b) = (Xz::of_vertex(of_a), Xz::of_vertex(of_b));
            if on_a == on_b {
            } else if !is_in_line && (on_a - on_b).reach() <= 1 {
                let target = on_a.min(on_b);
                let known = self.welds.entry(if target == on_a { of_b } else { of_a }).or_insert(target);
                *known = target.min(*known);
            } else {
                self.cut(if inner == on_a { b } else { a }, inner);
            }
        }
    }

    fn cut(&mut self, edge: &Edge, at: Xz) {
        let [start, end] = places(edge);
        let along = (end - start).dot(at - start);
        if 0 < along && along < (end - start).squared() {
            self.cuts.push((edge.corner, along, [at.x as i32, height_by(edge, at) as i32, at.z as i32]));
        }
    }

    pub(super) fn apply(self, pieces: Vec<Piece>, allowance: &mut Allowance) -> Result<Vec<Piece>, MeshError> {
        let mut mended = Vec::with_capacity(pieces.len());
        let mut cuts = self.cuts.iter().peekable();
        let mut corner = 0;
        for piece in pieces {
            let mut rim = Vec::with_capacity(piece.rim.len());
            for old in piece.rim {
                rim.push(old);
                while let Some(&(_, _, vertex)) = cuts.next_if(|cut| cut.0 == corner) {
                    rim.push(Rim { vertex, ..old });
                }
                corner += 1;
            }
            for Rim { vertex, .. } in &mut rim {
                if let Some(target) = self.welds.get(vertex) {
                    *vertex = [target.x as i32, vertex[1], target.z as i32];
                }
            }
            convex::cut(Piece { rim, ..piece }, &mut mended, allowance)?;
        }
        Ok(mended)
    }
}
