//! Shortest paths on the 8-way grid, by jump point search over lines of bits.
//!
//! A shortest path can always take its diagonal steps first, and then turns only just past the corner of a wall. So
//! only such corners are queued, and the cells between them are scanned 64 at a time. See Harabor and Grastien,
//! "Improving Jump Point Search", ICAPS 2014.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use move_core::RouteError;

use crate::Cell;
use crate::bits::Bits;

/// Lengths are in cells, with this many fractional bits.
pub(crate) const LENGTH_BITS: u32 = 32;
const STRAIGHT: u64 = 1 << LENGTH_BITS;
const DIAGONAL: u64 = 6_074_001_000;
/// Enough for a route across a town without growing.
const NODES_AT_FIRST: usize = 256;

/// A cell, by indices that count the border.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Spot {
    x: i32,
    z: i32,
}

impl Spot {
    fn of(cell: Cell) -> Self {
        Self { x: cell.column as i32 + 1, z: cell.row as i32 + 1 }
    }

    fn cell(self) -> Cell {
        Cell::new(self.x as u32 - 1, self.z as u32 - 1)
    }

    fn offset(self, dx: i32, dz: i32) -> Self {
        Self { x: self.x + dx, z: self.z + dz }
    }

    /// The length of the shortest path if nothing is in the way.
    fn octile(self, other: Self) -> u64 {
        let (dx, dz) = (u64::from(self.x.abs_diff(other.x)), u64::from(self.z.abs_diff(other.z)));
        dx.max(dz) * STRAIGHT + dx.min(dz) * (DIAGONAL - STRAIGHT)
    }

    /// Where a path to `other` that goes diagonally first turns straight.
    fn elbow(self, other: Self) -> Self {
        let (dx, dz) = (other.x - self.x, other.z - self.z);
        let steps = dx.abs().min(dz.abs());
        self.offset(steps * dx.signum(), steps * dz.signum())
    }

    fn hash(self) -> u64 {
        let mixed = ((self.z as u64) << 16 | self.x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 32
    }
}

#[derive(Clone, Copy)]
struct Node {
    at: Spot,
    length: u64,
    parent: u32,
    is_expanded: bool,
}

/// A shortest path. Each cell is straight or diagonal from the one before.
pub(crate) struct GridPath {
    pub(crate) turns: Vec<Cell>,
    pub(crate) length: u64,
}

struct Search<'a> {
    bits: &'a Bits,
    goal: Spot,
    nodes: Vec<Node>,
    /// Only looked up, never iterated, so no result depends on its order.
    node_at: HashTable<(Spot, u32)>,
    /// By estimated length and then newest first, which favours nodes near the goal.
    queue: BinaryHeap<(Reverse<u64>, u32)>,
    scans_left: u32,
}

/// Both cells must be open.
pub(crate) fn shortest_path(bits: &Bits, start: Cell, goal: Cell, scans_max: u32) -> Result<GridPath, RouteError> {
    let mut search = Search {
        bits,
        goal: Spot::of(goal),
        nodes: Vec::with_capacity(NODES_AT_FIRST),
        node_at: HashTable::with_capacity(NODES_AT_FIRST),
        queue: BinaryHeap::with_capacity(NODES_AT_FIRST),
        scans_left: scans_max,
    };
    search.offer(Spot::of(start), 0, 0);
    while let Some((_, index)) = search.queue.pop() {
        let node = &mut search.nodes[index as usize];
        if node.at == search.goal {
            return Ok(search.path_to(index));
        }
        if !core::mem::replace(&mut node.is_expanded, true) {
            search.expand(index)?;
        }
    }
    Err(RouteError::Unreachable)
}

impl Search<'_> {
    #[inline]
    fn is_open(&self, at: Spot) -> bool {
        self.bits.rows.is_open(at.z as usize, at.x as usize)
    }

    fn expand(&mut self, index: u32) -> Result<(), RouteError> {
        let Node { at, parent, .. } = self.nodes[index as usize];
        if index == parent {
            for (dx, dz) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
                self.scan_straight(index, at, dx, dz)?;
                self.scan_diagonal(index, at, dx - dz, dz + dx)?;
            }
            return Ok(());
        }
        let elbow = self.nodes[parent as usize].at.elbow(at);
        let (dx, dz) = ((at.x - elbow.x).signum(), (at.z - elbow.z).signum());
        self.scan_straight(index, at, dx, dz)?;
        for (side_x, side_z) in [(dz, dx), (-dz, -dx)] {
            if self.is_open(at.offset(side_x, side_z)) && !self.is_open(at.offset(side_x - dx, side_z - dz)) {
                self.scan_straight(index, at, side_x, side_z)?;
                self.scan_diagonal(index, at, dx + side_x, dz + side_z)?;
            }
        }
        Ok(())
    }

    fn scan_diagonal(&mut self, parent: u32, mut at: Spot, dx: i32, dz: i32) -> Result<(), RouteError> {
        while self.is_open(at.offset(dx, 0)) && self.is_open(at.offset(0, dz)) && self.is_open(at.offset(dx, dz)) {
            at = at.offset(dx, dz);
            if at == self.goal {
                self.reach(parent, at);
                break;
            }
            self.scan_straight(parent, at, dx, 0)?;
            self.scan_straight(parent, at, 0, dz)?;
        }
        Ok(())
    }

    /// Queues the goal or the first corner in this direction, unless a wall comes first.
    #[inline(always)]
    fn scan_straight(&mut self, parent: u32, from: Spot, dx: i32, dz: i32) -> Result<(), RouteError> {
        self.scans_left = self.scans_left.checked_sub(1).ok_or(RouteError::SearchLimit)?;
        let (lines, line, start, goal_line, goal) = if dz == 0 {
            (&self.bits.rows, from.z, from.x, self.goal.z, self.goal.x)
        } else {
            (&self.bits.columns, from.x, from.z, self.goal.x, self.goal.z)
        };
        let stop = if dx + dz > 0 {
            lines.next_stop(line as usize, start as usize)
        } else {
            lines.previous_stop(line as usize, start as usize)
        };
        let steps = (stop as i32 - start).abs();
        if line == goal_line && (1..=steps).contains(&((goal - start) * (dx + dz))) {
            self.reach(parent, self.goal);
        } else if lines.is_open(line as usize, stop) {
            self.reach(parent, from.offset(dx * steps, dz * steps));
        }
        Ok(())
    }

    fn reach(&mut self, parent: u32, at: Spot) {
        let from = &self.nodes[parent as usize];
        self.offer(at, from.length + from.at.octile(at), parent);
    }

    fn offer(&mut self, at: Spot, length: u64, parent: u32) {
        let node = Node { at, length, parent, is_expanded: false };
        let index = match self.node_at.entry(at.hash(), |&(spot, _)| spot == at, |&(spot, _)| spot.hash()) {
            Entry::Occupied(entry) => {
                let index = entry.get().1;
                if self.nodes[index as usize].length <= length {
                    return;
                }
                self.nodes[index as usize] = node;
                index
            }
            Entry::Vacant(entry) => {
                let index = self.nodes.len() as u32;
                entry.insert((at, index));
                self.nodes.push(node);
                index
            }
        };
        self.queue.push((Reverse(length + at.octile(self.goal)), index));
    }

    fn path_to(&self, mut index: u32) -> GridPath {
        let Node { at, length, .. } = self.nodes[index as usize];
        let mut turns = alloc::vec![at.cell()];
        while index != 0 {
            let Node { at, parent, .. } = self.nodes[index as usize];
            let from = self.nodes[parent as usize].at;
            turns.extend([from.elbow(at).cell(), from.cell()]);
            index = parent;
        }
        turns.dedup();
        turns.reverse();
        GridPath { turns, length }
    }
}
