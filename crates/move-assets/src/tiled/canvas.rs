//! The cells of a map, while it is read.

use move_nav::{Grid, Surface};

use super::cover::{Run, Window};
use crate::AssetError;

/// The largest map, 32 times over.
const STROKES_MAX: u64 = 32 * Grid::CELLS_MAX as u64;

pub(super) struct Canvas {
    pub(super) window: Window,
    surfaces: Vec<Surface>,
    strokes: u64,
}

impl Canvas {
    /// From its first tile to its last.
    pub(super) fn new([first, last]: [[i64; 2]; 2], cells_per_tile: u32) -> Result<Self, AssetError> {
        let cells = |tiles: i64| tiles.saturating_mul(cells_per_tile.into());
        let [columns, rows] = [0, 1].map(|axis| u32::try_from(cells(last[axis] - first[axis] + 1)).unwrap_or(u32::MAX));
        Grid::check_size(columns, rows).map_err(AssetError::from_grid)?;
        // The box always reaches tile (0, 0), so its corners are small.
        let window = [0, 1].map(|axis| cells(first[axis]) as i32..cells(last[axis] + 1) as i32);
        Ok(Self { window, surfaces: vec![Surface::Ground; (columns * rows) as usize], strokes: 0 })
    }

    /// A wall stays a wall. What is outside the map is dropped.
    pub(super) fn paint(&mut self, runs: &[Run], shift: [i64; 2], surface: Surface) -> Result<(), AssetError> {
        let [columns, rows] = &self.window;
        for run in runs {
            let row = i64::from(run.row) + shift[1] - i64::from(rows.start);
            let [start, end] = [run.start, run.end]
                .map(|column| (i64::from(column) + shift[0] - i64::from(columns.start)).clamp(0, columns.len() as i64));
            self.strokes += 1 + (end - start) as u64;
            if self.strokes > STROKES_MAX {
                return Err(AssetError::limit(format!(
                    "the tiles and shapes cover more than {STROKES_MAX} cells in all"
                )));
            }
            if (0..rows.len() as i64).contains(&row) {
                let cells = &mut self.surfaces[row as usize * columns.len()..][start as usize..end as usize];
                cells.iter_mut().filter(|cell| **cell != Surface::Wall).for_each(|cell| *cell = surface);
            }
        }
        Ok(())
    }

    /// Tile (0, 0) stays at the world's origin, so that the game's other coordinates still fit.
    pub(super) fn into_grid(self, cell_size: u32) -> Result<Grid, AssetError> {
        let [columns, rows] = self.window.each_ref().map(|side| side.len() as u32);
        let [x, z] = self.window.map(|side| side.start.saturating_mul(cell_size.try_into().unwrap_or(i32::MAX)));
        Grid::from_fn(columns, rows, |cell| self.surfaces[(cell.row * columns + cell.column) as usize])
            .and_then(|grid| grid.with_cell_size(cell_size)?.with_origin(x, z))
            .map_err(AssetError::from_grid)
    }
}
