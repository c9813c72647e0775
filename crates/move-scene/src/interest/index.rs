//! Which units are near a spot.

use crate::spot::Spot;

/// The cells wrap round in both directions, so any world fits. Units that share a cell only by wrapping fail the
/// distance check.
const SIDE: i64 = 128;
/// A small dungeon has few units, and would not repay the 384 KiB of that many cells.
const SMALL_SIDE: i64 = 4;
const SMALL_SLOTS_MAX: usize = 64;

#[derive(Debug, Clone, Copy)]
pub(super) struct Entry {
    pub(super) spot: Spot,
    pub(super) slot: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    cell_bits: u32,
    side: i64,
    /// Empty until the first unit is indexed.
    cells: Vec<Vec<Entry>>,
    /// By slot: where it was last seen, and its place in that spot's cell.
    pub(super) spots: Vec<Spot>,
    places: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Index {
    /// Cells of about half the radius keep both the number of cells and the area that is searched small.
    pub(super) fn for_radius(radius: u32) -> Self {
        Self { cell_bits: (radius / 2).max(64).next_power_of_two().ilog2(), ..Self::default() }
    }

    #[inline]
    fn cell_of(&self, [x, z]: Spot) -> usize {
        self.wrap(i64::from(x) >> self.cell_bits, i64::from(z) >> self.cell_bits)
    }

    pub(super) fn grow(&mut self, slots: usize) {
        self.spots.resize(slots, [0; 2]);
        self.places.resize(slots, ABSENT);
        let side = if slots <= SMALL_SLOTS_MAX { SMALL_SIDE } else { SIDE };
        if side > self.side {
            self.side = side;
            let old = std::mem::replace(&mut self.cells, vec![Vec::new(); (side * side) as usize]);
            for Entry { spot, slot } in old.into_iter().flatten() {
                self.places[slot as usize] = ABSENT;
                self.put(slot as usize, spot);
            }
        }
    }

    #[inline]
    pub(super) fn put(&mut self, slot: usize, spot: Spot) {
        let cell = self.cell_of(spot);
        if self.places[slot] != ABSENT && self.cell_of(self.spots[slot]) == cell {
            self.cells[cell][self.places[slot] as usize].spot = spot;
        } else {
            self.remove(slot);
            self.places[slot] = self.cells[cell].len() as u32;
            self.cells[cell].push(Entry { spot, slot: slot as u32 });
        }
        self.spots[slot] = spot;
    }

    pub(super) fn remove(&mut self, slot: usize) {
        let Some(&place) = self.places.get(slot).filter(|&&place| place != ABSENT) else { return };
        let cell = self.cell_of(self.spots[slot]);
        let entries = &mut self.cells[cell];
        entries.swap_remove(place as usize);
        if let Some(moved) = entries.get(place as usize) {
            self.places[moved.slot as usize] = place;
        }
        self.places[slot] = ABSENT;
    }

    /// Calls `visit` with every cell that may hold a unit within `radius` of `centre`, each once.
    #[inline]
    pub(super) fn search(&self, centre: Spot, radius: u32, mut visit: impl FnMut(&[Entry])) {
        let cells = |middle: i32, reach: i64| {
            let first = (i64::from(middle) - reach) >> self.cell_bits;
            first..(((i64::from(middle) + reach) >> self.cell_bits) + 1).min(first + self.side)
        };
        let radius = i64::from(radius);
        let rows = cells(centre[1], radius);
        for row in rows.clone() {
            // The circle is narrower in the outer rows, unless it wraps round so that one row stands for many.
            let nearest = i64::from(centre[1]).clamp(row << self.cell_bits, (row + 1) << self.cell_bits);
            let rise = if rows.end - rows.start < self.side { nearest.abs_diff(centre[1].into()) } else { 0 };
            let reach = (radius as u64).pow(2).saturating_sub(rise.pow(2)).isqrt();
            cells(centre[0], reach as i64).for_each(|column| visit(&self.cells[self.wrap(column, row)]));
        }
    }

    /// The same for a box with these corners.
    #[inline]
    pub(super) fn search_box(&self, [low, high]: [Spot; 2], mut visit: impl FnMut(&[Entry])) {
        let cells = |axis: usize| {
            let first = i64::from(low[axis]) >> self.cell_bits;
            first..((i64::from(high[axis]) >> self.cell_bits) + 1).min(first + self.side)
        };
        for row in cells(1) {
            cells(0).for_each(|column| visit(&self.cells[self.wrap(column, row)]));
        }
    }

    #[inline]
    fn wrap(&self, column: i64, row: i64) -> usize {
        ((row & (self.side - 1)) * self.side + (column & (self.side - 1))) as usize
    }
}
