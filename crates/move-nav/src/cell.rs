//! The address of a cell, and what covers it.

use core::fmt;

use move_core::Passage;

/// The address of a cell. Cell (0, 0) has its corner at the world's origin.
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
