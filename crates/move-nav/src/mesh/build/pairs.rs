//! Joining edges that have the same x and z at both ends.

use alloc::vec;
use alloc::vec::Vec;

use super::input::EdgeRule;
use super::piece::{Allowance, Piece};
use crate::mesh::error::MeshError;
use crate::mesh::geometry::NONE;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) ends: [[i32; 3]; 2],
    pub(super) rule: EdgeRule,
    pub(super) piece: u32,
    /// Counted through all the pieces.
    pub(super) corner: u32,
}

/// The edges that are not walls.
pub(super) fn edges(pieces: &[Piece]) -> impl Iterator<Item = Edge> {
    let all = pieces.iter().zip(0..).flat_map(|(Piece { rim, .. }, piece)| {
        rim.iter().zip(rim.iter().cycle().skip(1)).map(move |(start, end)| (piece, start, end))
    });
    all.zip(0..)
        .map(|((piece, start, end), corner)| Edge { ends: [start.vertex, end.vertex], rule: start.rule, piece, corner })
        .filter(|edge| edge.rule != EdgeRule::Wall)
}

/// Whether two edges may be joined, given how much higher one is at each end of what they share.
pub(super) fn are_level(rules: [EdgeRule; 2], rises: [i64; 2], step: u32) -> bool {
    let [first, second] = rises.map(|rise| rise.unsigned_abs() <= u64::from(step));
    if rules == [EdgeRule::Seam; 2] { first || second || (rises[0] < 0) != (rises[1] < 0) } else { first && second }
}

/// An edge with its ends in order, so that it sorts beside its twin.
#[derive(Clone, Copy)]
struct Sorted {
    places: [[i32; 2]; 2],
    heights: [i32; 2],
    is_reversed: bool,
    corner: u32,
    rule: EdgeRule,
}

impl Sorted {
    fn new(edge: Edge) -> Self {
        let [start, end] = edge.ends;
        let is_reversed = [start[0], start[2]] > [end[0], end[2]];
        let ends = if is_reversed { [end, start] } else { [start, end] };
        let (places, heights) = (ends.map(|[x, _, z]| [x, z]), ends.map(|[_, y, _]| y));
        Self { places, heights, is_reversed, corner: edge.corner, rule: edge.rule }
    }
}

/// For each corner, the one at which its edge starts in the piece across, or `NONE`. The nearest in height join first.
pub(super) fn twins(pieces: &[Piece], step: u32, allowance: &mut Allowance) -> Result<Vec<u32>, MeshError> {
    let mut twins = vec![NONE; pieces.iter().map(|piece| piece.rim.len()).sum()];
    let mut sorted: Vec<Sorted> = edges(pieces).map(Sorted::new).collect();
    sorted.sort_unstable_by_key(|edge| (edge.places, edge.heights, edge.is_reversed, edge.corner));
    let mut left_over: Vec<Sorted> = Vec::new();
    let mut offers = Vec::new();
    for stack in sorted.chunk_by(|a, b| a.places == b.places) {
        left_over.clear();
        for same in stack.chunk_by(|a, b| a.heights == b.heights) {
            let (forward, backward) = same.split_at(same.partition_point(|edge| !edge.is_reversed));
            for (a, b) in forward.iter().zip(backward) {
                join(&mut twins, a.corner, b.corner);
            }
            left_over.extend(same.iter().filter(|edge| twins[edge.corner as usize] == NONE));
        }
        for a in left_over.iter().filter(|edge| !edge.is_reversed) {
            allowance.spend(left_over.len())?;
            for b in left_over.iter().filter(|edge| edge.is_reversed) {
                let rises = [0, 1].map(|end| i64::from(a.heights[end]) - i64::from(b.heights[end]));
                if are_level([a.rule, b.rule], rises, step) {
                    // An offer takes memory, so it counts for more than a look.
                    allowance.spend(64)?;
                    offers.push((rises[0].abs() + rises[1].abs(), a.corner, b.corner));
                }
            }
        }
        offers.sort_unstable();
        for (_, a, b) in offers.drain(..) {
            join(&mut twins, a, b);
        }
    }
    Ok(twins)
}

fn join(twins: &mut [u32], a: u32, b: u32) {
    if twins[a as usize] == NONE && twins[b as usize] == NONE {
        twins[a as usize] = b;
        twins[b as usize] = a;
    }
}
