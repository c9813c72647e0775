//! A* over faces, which gives the corridor that a route runs through.
//!
//! A face is entered at the place on its edge that is best for going on straight to the goal. That keeps lengths close
//! to the true ones, so the corridor is good and few faces are looked at, where the middles of edges would zigzag.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use move_core::RouteError;

use super::geometry::NONE;
use super::ground::Ground;
use super::limits::{COST_PERCENT_MIN, POLYGONS_MAX};
use super::locate::Footing;
use super::plane::Xz;

/// Enough for a route across a town without growing.
const NODES_AT_FIRST: usize = 512;
/// A face has one node at most.
const INDEX_BITS: u32 = POLYGONS_MAX.ilog2();
/// What the way that is left is taken to cost, in percent. It is a little over the least, as few ways are straight. That
/// spares the search many faces that are nearly as good as the best, for a few thousandths in length.
const RATE_AHEAD: u32 = COST_PERCENT_MIN + 3;

/// How a face is entered.
#[derive(Clone, Copy)]
pub(super) enum Gate {
    /// Over the edge that starts at this corner of the face before, and ends at that one.
    Edge([u32; 2]),
    /// By the crossing with this index.
    Link(u32),
}

#[derive(Clone, Copy)]
struct Node {
    at: Xz,
    cost: u64,
    estimate: u64,
    face: u32,
    parent: u32,
    gate: Gate,
    is_expanded: bool,
}

struct Search<'a> {
    ground: Ground<'a>,
    goal: Xz,
    goal_face: u32,
    nodes: Vec<Node>,
    /// Only looked up, never iterated, so no result depends on its order.
    node_of: HashTable<(u32, u32)>,
    /// Each is an estimate with a node's index in its low bits, so that one comparison orders two.
    queue: BinaryHeap<Reverse<u64>>,
}

/// The gates from one footing to another. It expands `limit` faces at most, and each only once.
pub(super) fn corridor(
    ground: Ground,
    [start, goal]: [Footing; 2],
    takes_links: bool,
    limit: u32,
) -> Result<Vec<Gate>, RouteError> {
    let mut search = Search {
        ground,
        goal: goal.at.whole(),
        goal_face: goal.face,
        nodes: Vec::with_capacity(NODES_AT_FIRST),
        node_of: HashTable::with_capacity(NODES_AT_FIRST),
        queue: BinaryHeap::with_capacity(NODES_AT_FIRST),
    };
    search.offer(start.face, start.at.whole(), 0, NONE, Gate::Link(NONE));
    let mut left = limit;
    while let Some(Reverse(key)) = search.queue.pop() {
        let index = (key % (1 << INDEX_BITS)) as u32;
        let node = &mut search.nodes[index as usize];
        if node.face == goal.face {
            return Ok(search.gates_to(index));
        }
        if !core::mem::replace(&mut node.is_expanded, true) {
            left = left.checked_sub(1).ok_or(RouteError::SearchLimit)?;
            search.expand(index, takes_links);
        }
    }
    Err(RouteError::Unreachable)
}

fn hash(face: u32) -> u64 {
    let mixed = u64::from(face).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

/// The place on an edge by which the way from `from`, which is on its left, to `goal` is shortest.
#[inline]
fn best_on_edge(start: Xz, end: Xz, from: Xz, goal: Xz) -> Xz {
    // Whole places are in range, so these products fit.
    let edge = end - start;
    let along = |at: Xz| edge.x * (at.x - start.x) + edge.z * (at.z - start.z);
    let off = |at: Xz| (edge.x * (at.z - start.z) - edge.z * (at.x - start.x)).unsigned_abs();
    // A goal on the near side counts as its mirror image, so only the distances from the edge matter.
    let toward_goal = share(off(from), off(from) + off(goal));
    let meets = (i128::from(along(from)) * i128::from(SHARES - toward_goal)
        + i128::from(along(goal)) * i128::from(toward_goal))
        >> SHARE_BITS;
    let length = along(end);
    let part = share((meets as i64).clamp(0, length) as u64, length as u64);
    start + Xz::new((edge.x * part + SHARES / 2) >> SHARE_BITS, (edge.z * part + SHARES / 2) >> SHARE_BITS)
}

const SHARE_BITS: u32 = 12;
const SHARES: i64 = 1 << SHARE_BITS;

/// `part` of `all`, in `SHARES`.
#[inline]
fn share(part: u64, all: u64) -> i64 {
    let excess = (u32::BITS + SHARE_BITS).saturating_sub(all.leading_zeros());
    ((((part >> excess) as u32) << SHARE_BITS) / ((all >> excess) as u32).max(1)).into()
}

impl Search<'_> {
    fn expand(&mut self, index: u32, takes_links: bool) {
        let Node { at, cost, face, parent, .. } = self.nodes[index as usize];
        let ground = self.ground;
        let parts = &ground.geometry.parts;
        let came_from = self.nodes.get(parent as usize).map_or(NONE, |node| node.face);
        let rate = u64::from(ground.area(face).cost_percent);
        let cost_to = |place: Xz| cost.saturating_add((place - at).rough_length() * rate);
        let corners = parts.faces[face as usize].corners();
        let mut next = corners.end - 1;
        for end in corners {
            let start = core::mem::replace(&mut next, end);
            let corner = &parts.corners[start];
            if corner.across != came_from && ground.is_open(corner.across) {
                let entry = best_on_edge(corner.place(), parts.corners[end].place(), at, self.goal);
                self.offer(corner.across, entry, cost_to(entry), index, Gate::Edge([start as u32, end as u32]));
            }
        }
        if takes_links && parts.faces[face as usize].has_links {
            for (number, crossing) in ground.geometry.crossings_from(face).filter(|(_, link)| ground.can_cross(link)) {
                let [from, to] = crossing.ends.map(Xz::of_vertex);
                let fare =
                    (to - from).rough_length() * u64::from(ground.areas[usize::from(crossing.area)].cost_percent);
                self.offer(crossing.faces[1], to, cost_to(from).saturating_add(fare), index, Gate::Link(number));
            }
        }
    }

    #[inline(always)]
    fn offer(&mut self, face: u32, at: Xz, cost: u64, parent: u32, gate: Gate) {
        let rate = if face == self.goal_face { self.ground.area(face).cost_percent } else { RATE_AHEAD };
        let estimate = cost.saturating_add((self.goal - at).rough_length() * u64::from(rate));
        let node = Node { at, cost, estimate, face, parent, gate, is_expanded: false };
        let index = match self.node_of.entry(hash(face), |&(other, _)| other == face, |&(other, _)| hash(other)) {
            Entry::Occupied(entry) => {
                let index = entry.get().1;
                let known = &mut self.nodes[index as usize];
                if known.is_expanded || known.estimate <= estimate {
                    return;
                }
                *known = node;
                index
            }
            Entry::Vacant(entry) => {
                let index = self.nodes.len() as u32;
                entry.insert((face, index));
                self.nodes.push(node);
                index
            }
        };
        let rank = (estimate >> 8).min(u64::MAX >> INDEX_BITS);
        self.queue.push(Reverse(rank << INDEX_BITS | u64::from(index)));
    }

    fn gates_to(&self, last: u32) -> Vec<Gate> {
        let back = core::iter::successors(self.nodes.get(last as usize), |node| self.nodes.get(node.parent as usize));
        let mut gates: Vec<Gate> = back.filter(|node| node.parent != NONE).map(|node| node.gate).collect();
        gates.reverse();
        gates
    }
}
