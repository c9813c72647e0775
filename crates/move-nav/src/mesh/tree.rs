//! An index of boxes, eight to a node. Unlike a grid, it stays small and quick however unevenly they are spread.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

const WIDTH: usize = 8;
/// Marks a child that is an item, not a node.
const ITEM: u32 = 1 << 31;

/// A box in whole units, with its faces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) low: [i32; 3],
    pub(super) high: [i32; 3],
}

impl Bounds {
    pub(super) const EMPTY: Self = Self { low: [i32::MAX; 3], high: [i32::MIN; 3] };

    pub(super) fn of(points: impl IntoIterator<Item = [i32; 3]>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, at| bounds.union(Self { low: at, high: at }))
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            low: core::array::from_fn(|axis| self.low[axis].min(other.low[axis])),
            high: core::array::from_fn(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    pub(super) fn grown(self, by: [i32; 3]) -> Self {
        Self {
            low: core::array::from_fn(|axis| self.low[axis].saturating_sub(by[axis])),
            high: core::array::from_fn(|axis| self.high[axis].saturating_add(by[axis])),
        }
    }

    fn distance_squared(self, at: [i32; 3]) -> u128 {
        let gap = |axis: usize| at[axis].abs_diff(at[axis].clamp(self.low[axis], self.high[axis]));
        (0..3).map(|axis| u128::from(gap(axis)).pow(2)).sum()
    }
}

/// The boxes are stored by axis, so that the compiler can test all eight at once.
struct Node {
    low: [[i32; WIDTH]; 3],
    high: [[i32; WIDTH]; 3],
    children: [u32; WIDTH],
    used: u32,
}

impl Node {
    /// A bit for each child that touches `query`.
    #[inline]
    fn touching(&self, query: &Bounds) -> u32 {
        let mut misses = [0_u32; WIDTH];
        for axis in 0..3 {
            for (slot, miss) in misses.iter_mut().enumerate() {
                let is_apart = (self.low[axis][slot] > query.high[axis]) | (self.high[axis][slot] < query.low[axis]);
                *miss |= if is_apart { 1 << slot } else { 0 };
            }
        }
        self.used & !misses.iter().fold(0, |all, miss| all | miss)
    }

    fn bounds(&self, slot: usize) -> Bounds {
        Bounds { low: self.low.map(|axis| axis[slot]), high: self.high.map(|axis| axis[slot]) }
    }
}

pub(super) struct Tree {
    /// The root is last.
    nodes: Vec<Node>,
}

impl Tree {
    /// Items are numbered in the order given.
    pub(super) fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<(Bounds, u32)> = boxes.zip(0..).collect();
        let mut tree = Self { nodes: Vec::with_capacity(items.len() / (WIDTH - 1) + WIDTH) };
        tree.add_node(&mut items);
        tree
    }

    fn add_node(&mut self, items: &mut [(Bounds, u32)]) -> (Bounds, u32) {
        let mut share = 1;
        while share * WIDTH < items.len() {
            share *= WIDTH;
        }
        arrange(items, share);
        let mut node = Node { low: [[0; WIDTH]; 3], high: [[0; WIDTH]; 3], children: [0; WIDTH], used: 0 };
        let mut all = Bounds::EMPTY;
        for (slot, group) in items.chunks_mut(share).enumerate() {
            let (bounds, child) =
                if let [(bounds, item)] = *group { (bounds, item | ITEM) } else { self.add_node(group) };
            for axis in 0..3 {
                node.low[axis][slot] = bounds.low[axis];
                node.high[axis][slot] = bounds.high[axis];
            }
            node.children[slot] = child;
            node.used |= 1 << slot;
            all = all.union(bounds);
        }
        self.nodes.push(node);
        (all, self.nodes.len() as u32 - 1)
    }

    /// Calls `visit` with each item whose box touches `query`.
    #[inline]
    pub(super) fn each_touching(&self, query: &Bounds, mut visit: impl FnMut(u32)) {
        // Eleven levels hold more items than can be numbered, and each leaves at most seven nodes waiting.
        let mut waiting = [0_u32; 11 * WIDTH];
        waiting[0] = self.nodes.len() as u32 - 1;
        let mut count = 1;
        while count > 0 {
            count -= 1;
            let node = &self.nodes[waiting[count] as usize];
            let mut slots = node.touching(query);
            while slots != 0 {
                let child = node.children[slots.trailing_zeros() as usize % WIDTH];
                slots &= slots - 1;
                if child & ITEM == 0 {
                    waiting[count] = child;
                    count += 1;
                } else {
                    visit(child & !ITEM);
                }
            }
        }
    }

    /// The items that touch `within`, each with the squared distance from `at` to its box, nearest first.
    pub(super) fn outwards(&self, at: [i32; 3], within: Bounds) -> impl Iterator<Item = (u128, u32)> {
        let mut queue = BinaryHeap::from([Reverse((0, self.nodes.len() as u32 - 1))]);
        core::iter::from_fn(move || {
            loop {
                let Reverse((distance, child)) = queue.pop()?;
                if child & ITEM != 0 {
                    return Some((distance, child & !ITEM));
                }
                let node = &self.nodes[child as usize];
                let touching = node.touching(&within);
                let slots = (0..WIDTH).filter(|slot| touching >> slot & 1 == 1);
                queue.extend(slots.map(|slot| Reverse((node.bounds(slot).distance_squared(at), node.children[slot]))));
            }
        })
    }
}

/// Orders the items so that each run of `share` lies close together. No two keys are equal, so which items make a run
/// does not depend on how the standard library selects.
fn arrange(items: &mut [(Bounds, u32)], share: usize) {
    if items.len() <= share {
        return;
    }
    let middle =
        |bounds: &Bounds| -> [i32; 3] { core::array::from_fn(|axis| bounds.low[axis].midpoint(bounds.high[axis])) };
    let spread = Bounds::of(items.iter().map(|(bounds, _)| middle(bounds)));
    let width = |axis: usize| spread.high[axis].abs_diff(spread.low[axis]);
    let axis = if width(0) >= width(2) { 0 } else { 2 };
    let half = items.len().div_ceil(share) / 2 * share;
    items.select_nth_unstable_by_key(half, |(bounds, item)| (bounds.low[axis].midpoint(bounds.high[axis]), *item));
    let (first, second) = items.split_at_mut(half);
    arrange(first, share);
    arrange(second, share);
}
