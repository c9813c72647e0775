//! Which boxes overlap a box, for boxes of any size.

use super::bounds::Bounds;
use super::filter::Filter;

/// The cells wrap round in both directions, so any world fits.
const SIDE: u32 = u128::BITS;
/// The finest cells are 1,024 units wide, and each level's are four times as wide as those before.
const FINEST_BITS: u32 = 10;
const LEVEL_BITS: u32 = 2;

#[derive(Debug, Clone, Copy)]
struct Entry {
    bounds: Bounds,
    filter: Filter,
    item: u32,
}

#[derive(Debug, Clone, Default)]
struct Row {
    /// A bit for each cell that holds anything.
    filled: u128,
    /// Empty until it is first used.
    cells: Vec<Vec<Entry>>,
}

/// It has the boxes that are no larger than its cells, each in the cell of its low corner.
#[derive(Debug, Clone, Default)]
struct Level {
    count: usize,
    /// No box that it has is larger.
    size_max: u32,
    /// Empty until it is first used.
    rows: Vec<Row>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Cell {
    level: u8,
    row: u8,
    column: u8,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Grid {
    levels: Vec<Level>,
    /// By item: its cell, and its place there.
    places: Vec<Option<(Cell, u32)>>,
}

fn cell_bits(level: usize) -> u32 {
    FINEST_BITS + LEVEL_BITS * level as u32
}

fn wrap(cell: i64) -> u32 {
    cell as u32 % SIDE
}

impl Cell {
    fn of(bounds: Bounds) -> Self {
        let size_bits = u32::BITS - bounds.size().leading_zeros();
        let level = size_bits.saturating_sub(FINEST_BITS).div_ceil(LEVEL_BITS) as usize;
        let [column, row] = bounds.low.map(|low| wrap(i64::from(low) >> cell_bits(level)) as u8);
        Self { level: level as u8, row, column }
    }
}

impl Grid {
    /// Adds an item, or moves it. Items are small numbers.
    pub(crate) fn put(&mut self, item: usize, bounds: Bounds, filter: Filter) {
        let cell = Cell::of(bounds);
        let entry = Entry { bounds, filter, item: item as u32 };
        if item >= self.places.len() {
            self.places.resize(item + 1, None);
        }
        let place = self.places[item].filter(|&(old, _)| old == cell).map(|(_, place)| place as usize);
        if place.is_none() {
            self.remove(item);
            self.make_room(cell);
        }
        let level = &mut self.levels[usize::from(cell.level)];
        level.size_max = level.size_max.max(bounds.size());
        let row = &mut level.rows[usize::from(cell.row)];
        let entries = &mut row.cells[usize::from(cell.column)];
        if let Some(place) = place {
            entries[place] = entry;
            return;
        }
        self.places[item] = Some((cell, entries.len() as u32));
        entries.push(entry);
        row.filled |= 1 << cell.column;
        level.count += 1;
    }

    fn make_room(&mut self, cell: Cell) {
        self.levels.resize_with(self.levels.len().max(usize::from(cell.level) + 1), Level::default);
        let rows = &mut self.levels[usize::from(cell.level)].rows;
        rows.resize_with(SIDE as usize, Row::default);
        rows[usize::from(cell.row)].cells.resize_with(SIDE as usize, Vec::new);
    }

    pub(crate) fn remove(&mut self, item: usize) {
        let Some((cell, place)) = self.places.get_mut(item).and_then(Option::take) else { return };
        let level = &mut self.levels[usize::from(cell.level)];
        let row = &mut level.rows[usize::from(cell.row)];
        let entries = &mut row.cells[usize::from(cell.column)];
        entries.swap_remove(place as usize);
        if let Some(moved) = entries.get(place as usize) {
            self.places[moved.item as usize] = Some((cell, place));
        }
        if entries.is_empty() {
            row.filled &= !(1 << cell.column);
        }
        level.count -= 1;
        if level.count == 0 {
            level.size_max = 0;
        }
    }

    /// Visits each item that overlaps `bounds` and meets `filter` once, in no set order.
    #[inline]
    pub(crate) fn search(&self, bounds: Bounds, filter: Filter, mut visit: impl FnMut(usize)) {
        for (depth, level) in self.levels.iter().enumerate().filter(|(_, level)| level.count > 0) {
            let cells = |axis: usize| {
                let first = (i64::from(bounds.low[axis]) - i64::from(level.size_max)) >> cell_bits(depth);
                let last = i64::from(bounds.high[axis]) >> cell_bits(depth);
                (wrap(first), (last - first + 1).min(SIDE.into()) as u32)
            };
            let (first_column, width) = cells(0);
            let (first_row, height) = cells(1);
            let columns = (u128::MAX >> (SIDE - width)).rotate_left(first_column);
            for row in (first_row..first_row + height).map(|row| &level.rows[(row % SIDE) as usize]) {
                let mut left = row.filled & columns;
                while left != 0 {
                    for entry in &row.cells[left.trailing_zeros() as usize] {
                        if entry.filter.meets(filter) & entry.bounds.overlaps(bounds) {
                            visit(entry.item as usize);
                        }
                    }
                    left &= left - 1;
                }
            }
        }
    }
}
