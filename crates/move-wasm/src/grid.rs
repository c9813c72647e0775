//! The ground.

use move_assets::MapSettings;
use move_nav::{Cell, HeightMap, Heights, Surface};
use wasm_bindgen::prelude::*;

use crate::convert::{to_js, whole};

/// A map of square cells. It must be the same as the server's.
#[wasm_bindgen]
pub struct Grid(pub(crate) move_nav::Grid);

#[wasm_bindgen]
impl Grid {
    /// Reads a Moving AI map, which `server-harness map` prints for a Tiled map too. Cells are 100 wide by default.
    ///
    /// Throws if the text is not such a map, with the line.
    pub fn parse(text: &str, #[wasm_bindgen(js_name = cellSize)] cell_size: Option<f64>) -> Result<Grid, JsError> {
        Self::sized(move_assets::parse_map_text(text, &MapSettings::default())?, cell_size)
    }

    /// Takes one byte for each cell, row by row: 0 is ground, 1 a wall and 2 water.
    ///
    /// Throws if a size or a byte is wrong.
    #[wasm_bindgen(js_name = fromCells)]
    pub fn from_cells(
        columns: f64,
        rows: f64,
        cells: &[u8],
        #[wasm_bindgen(js_name = cellSize)] cell_size: Option<f64>,
    ) -> Result<Grid, JsError> {
        const SURFACES: [Surface; 3] = [Surface::Ground, Surface::Wall, Surface::Water];
        let (columns, rows) = (whole("columns", columns)?, whole("rows", rows)?);
        move_nav::Grid::check_size(columns, rows)?;
        if cells.len() != (columns * rows) as usize {
            return Err(JsError::new(&format!("`cells` has {} bytes for {columns} × {rows} cells", cells.len())));
        }
        if let Some(index) = cells.iter().position(|&byte| usize::from(byte) >= SURFACES.len()) {
            return Err(JsError::new(&format!("`cells[{index}]` is {}, and must be 0, 1 or 2", cells[index])));
        }
        let surface = |cell: Cell| SURFACES[usize::from(cells[(cell.row * columns + cell.column) as usize])];
        Self::sized(move_nav::Grid::from_fn(columns, rows, surface)?, cell_size)
    }

    fn sized(grid: move_nav::Grid, cell_size: Option<f64>) -> Result<Self, JsError> {
        let cell_size = cell_size.map_or(Ok(move_nav::Grid::CELL_SIZE_DEFAULT), |size| whole("cellSize", size))?;
        Ok(Self(grid.with_cell_size(cell_size)?))
    }

    /// Gives the ground heights, row by row, stretched over the whole map. Call it before making a client.
    ///
    /// Throws if a size or a height is wrong.
    #[wasm_bindgen(js_name = setHeights)]
    pub fn set_heights(&mut self, columns: f64, rows: f64, samples: Vec<i32>) -> Result<(), JsError> {
        let heights = HeightMap::new(whole("columns", columns)?, whole("rows", rows)?, samples)?;
        self.0 = self.0.clone().with_heights(Heights::Map(heights));
        Ok(())
    }

    /// Moves the corner of cell (0, 0). Call it before making a client. Throws if the map would be out of range.
    #[wasm_bindgen(js_name = setOrigin)]
    pub fn set_origin(&mut self, x: f64, z: f64) -> Result<(), JsError> {
        self.0 = self.0.clone().with_origin(whole("x", x)?, whole("z", z)?)?;
        Ok(())
    }

    /// Closes ground that rises by more than this many units in 100. Call it before making a client.
    #[wasm_bindgen(js_name = setSlopeLimit)]
    pub fn set_slope_limit(&mut self, percent: Option<f64>) -> Result<(), JsError> {
        self.0 = self.0.clone().with_slope_limit(percent.map(|percent| whole("percent", percent)).transpose()?);
        Ok(())
    }

    /// Cells along x.
    #[wasm_bindgen(getter)]
    pub fn columns(&self) -> u32 {
        self.0.columns()
    }

    /// Cells along z.
    #[wasm_bindgen(getter)]
    pub fn rows(&self) -> u32 {
        self.0.rows()
    }

    /// The side of a cell, in world units.
    #[wasm_bindgen(getter, js_name = cellSize)]
    pub fn cell_size(&self) -> u32 {
        self.0.cell_size()
    }

    /// What covers a cell. Everything outside the map is wall.
    #[wasm_bindgen(unchecked_return_type = "Surface")]
    pub fn surface(&self, column: f64, row: f64) -> JsValue {
        to_js(&cell(column, row).map_or(Surface::Wall, |cell| self.0.surface(cell)))
    }
}

pub(crate) fn cell(column: f64, row: f64) -> Result<Cell, JsError> {
    Ok(Cell::new(whole("column", column)?, whole("row", row)?))
}
