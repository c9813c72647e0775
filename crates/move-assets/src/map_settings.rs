//! How to read a map.

use move_nav::Grid;

/// How to read a map. All but `cell_size` is for Tiled's. Names match in any letter case.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapSettings {
    /// The layers and groups whose tiles and objects are walls. The default is `collision`.
    pub collision_layer: String,
    /// Those whose tiles and objects are water, unless there is a wall. By default there is no water.
    pub water_layer: Option<String>,
    /// The side of a cell in world units. Default 100. Set it here and not on the grid afterwards: marks, and the origin
    /// of a map with negative tiles, depend on it.
    pub cell_size: u32,
    /// How many cells lie along the side of a tile, from 1 to 64. Default 1.
    pub cells_per_tile: u32,
    /// The collision shapes that tilesets give to tiles are walls, on every layer. Default false.
    pub tile_shapes: bool,
    /// A tile for which this property is true is a wall, on every layer. Default none.
    pub wall_property: Option<String>,
    /// Likewise for water.
    pub water_property: Option<String>,
}

impl Default for MapSettings {
    fn default() -> Self {
        Self {
            collision_layer: "collision".to_owned(),
            water_layer: None,
            cell_size: Grid::CELL_SIZE_DEFAULT,
            cells_per_tile: 1,
            tile_shapes: false,
            wall_property: None,
            water_property: None,
        }
    }
}
