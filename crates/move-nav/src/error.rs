//! Why a grid could not be made or changed.

use move_core::COORDINATE_MAX;

use crate::Cell;
use crate::limits::{CELLS_MAX, SAMPLES_MAX, SIDE_MAX};

/// Why a grid could not be made or changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The grid would be empty, or past [`SIDE_MAX`](crate::Grid::SIDE_MAX) or
    /// [`CELLS_MAX`](crate::Grid::CELLS_MAX).
    #[error(
        "a map of {columns} x {rows} cells is out of range: a side has 1 to {} cells, and a map at most {}",
        SIDE_MAX,
        CELLS_MAX
    )]
    Size {
        /// The width asked for.
        columns: u32,
        /// The height asked for.
        rows: u32,
    },
    /// A cell would have no whole point inside it, or the map would reach past [`COORDINATE_MAX`].
    #[error("a cell size of {size} is out of range: it must be 2 to {size_max} for a map of this size")]
    CellSize {
        /// The size asked for.
        size: u32,
        /// The largest that fits.
        size_max: u32,
    },
    /// The grid has no such cell.
    #[error("cell {cell} is outside the map of {columns} x {rows} cells")]
    Outside {
        /// The cell asked for.
        cell: Cell,
        /// The grid's width.
        columns: u32,
        /// The grid's height.
        rows: u32,
    },
    /// The height map has a side of under 2 samples, or is past [`SAMPLES_MAX`](crate::HeightMap::SAMPLES_MAX).
    #[error(
        "a height map of {columns} x {rows} samples is out of range: a side has at least 2, and a map at most {}",
        SAMPLES_MAX
    )]
    HeightMapSize {
        /// The width asked for.
        columns: u32,
        /// The height asked for.
        rows: u32,
    },
    /// The values do not fill the stated size.
    #[error("expected {expected} values, but found {found}")]
    Count {
        /// Columns times rows.
        expected: u64,
        /// How many were given.
        found: u64,
    },
    /// A height is past [`COORDINATE_MAX`].
    #[error("the height {height} of sample ({column}, {row}) is further than {COORDINATE_MAX} from zero")]
    Height {
        /// The sample's column.
        column: u32,
        /// The sample's row.
        row: u32,
        /// Its value.
        height: i32,
    },
    /// The map would reach past [`COORDINATE_MAX`].
    #[error("with its corner at ({x}, {z}), the map would reach further than {COORDINATE_MAX} from zero")]
    Origin {
        /// The x asked for.
        x: i32,
        /// The z asked for.
        z: i32,
    },
}
