//! The address of a cell, and what covers it.

use core::fmt;

use move_core::{Fixed, Passage, Point};

/// The address of a cell. Cell (0, 0) has its corner at the grid's [origin](crate::Grid::with_origin).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// Counts along x.
    pub column: u32,
    /// Counts along z.
    pub row: u32,
}

impl Cell {
    /// The cell at this column and row.
    pub const fn new(column: u32, row: u32) -> Self {
        Self { column, row }
    }

    /// The middle in whole units, rounded down, with y at 0.
    pub(crate) fn level_centre(self, cell_size: u32) -> Point {
        let size = u64::from(cell_size);
        let middle = |index: u32| Fixed::saturating_from_num(u64::from(index) * size + size / 2);
        Point { x: middle(self.column), y: Fixed::ZERO, z: middle(self.row) }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.column, self.row)
    }
}

/// What covers a cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Surface {
    /// Closed to everyone.
    Wall,
    /// Open to walkers.
    Ground,
    /// Open to swimmers.
    Water,
}

impl Surface {
    /// Whether a leg of this passage may touch it.
    pub const fn is_open_to(self, passage: Passage) -> bool {
        matches!(
            (self, passage),
            (Self::Ground, Passage::Land | Passage::LandAndWater)
                | (Self::Water, Passage::Water | Passage::LandAndWater)
        )
    }
}
