//! Tiled's `.tmx` maps.
//!
//! The `tiled` crate trusts its input: it opens the files that a map names, inflates without a bound and indexes by the
//! stated size. So [`outline`] picks out the layers that matter, and [`block`] checks each before `tiled` decodes it.

mod block;
mod outline;

use move_nav::{Grid, Surface};

use self::outline::{Outline, Position};
use crate::error::quoted;
use crate::{AssetError, MapSettings};

/// Enough for a collision layer and a water layer of the largest size.
const TILES_MAX: u64 = 2 * Grid::CELLS_MAX as u64;

pub(crate) fn parse(text: &str, options: &MapSettings) -> Result<Grid, AssetError> {
    let Outline { mut columns, mut rows, blocks } = Outline::of(text, options)?;
    let mut tiles_left = TILES_MAX;
    let mut filled = Vec::new();
    for block in &blocks {
        let place = |error: AssetError| error.on_line(Position(block.offset).line_in(text));
        let too_many = || AssetError::limit(format!("the layers to read have more than {TILES_MAX} tiles"));
        tiles_left = tiles_left.checked_sub(block.tile_count()).ok_or_else(too_many).map_err(place)?;
        for (x, y) in block.filled_tiles().map_err(place)? {
            // Shifting the map would silently part it from the game's other coordinates.
            let (Ok(column), Ok(row)) = (u32::try_from(x), u32::try_from(y)) else {
                let (layer, fix) = (quoted(&block.layer), "move the map's contents so that none is negative");
                return Err(place(AssetError::invalid(format!("layer {layer} has a tile at ({x}, {y}); {fix}"))));
            };
            // An infinite map can have tiles beyond its stated size.
            (columns, rows) = (columns.max(column + 1), rows.max(row + 1));
            Grid::check_size(columns, rows).map_err(AssetError::from_grid).map_err(place)?;
            filled.push((column as u16, row as u16, block.surface));
        }
    }

    let mut surfaces = vec![Surface::Ground; (columns * rows) as usize];
    for (column, row, surface) in filled {
        let old = &mut surfaces[usize::from(row) * columns as usize + usize::from(column)];
        if *old != Surface::Wall {
            *old = surface;
        }
    }
    Grid::from_fn(columns, rows, |cell| surfaces[(cell.row * columns + cell.column) as usize])
        .map_err(AssetError::from_grid)
}
