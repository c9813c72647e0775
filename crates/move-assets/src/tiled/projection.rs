//! Tiled's three spaces: the pixels that objects are placed in, the screen that they are turned on, and our cells.

use move_nav::Grid;

use super::element::Element;
use crate::AssetError;
use crate::error::quoted;

pub(super) type Pair = [f64; 2];

pub(super) fn add(a: Pair, b: Pair) -> Pair {
    [a[0] + b[0], a[1] + b[1]]
}

/// Clockwise. `libm` gives the same bits everywhere, and so the same cells.
pub(super) fn turned([x, y]: Pair, degrees: f64) -> Pair {
    let (sine, cosine) = libm::sincos(degrees.to_radians());
    [x * cosine - y * sine, x * sine + y * cosine]
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Projection {
    /// The stated size, in tiles.
    pub(super) size: [u32; 2],
    pub(super) is_infinite: bool,
    pub(super) is_isometric: bool,
    /// Zero if the map does not say, which only objects and offsets mind.
    pub(super) tile: Pair,
    /// Where a step of one tile leads on the screen: to the next column, and to the next row.
    axes: [Pair; 2],
    pub(super) cells_per_tile: u32,
    line: usize,
}

impl Projection {
    pub(super) fn of(map: &Element, cells_per_tile: u32) -> Result<Self, AssetError> {
        let tile @ [width, height] = map.pair(["tilewidth", "tileheight"])?;
        let axes = match map.get("orientation") {
            "" | "orthogonal" => [[width, 0.0], [0.0, height]],
            "isometric" => [[width / 2.0, height / 2.0], [-width / 2.0, height / 2.0]],
            "oblique" => [[width, map.number("skewy")?], [map.number("skewx")?, height]],
            other => {
                return Err(
                    map.invalid(format!("the orientation is {}, whose tiles do not form a square grid", quoted(other)))
                );
            }
        };
        let size = [map.whole("width")?, map.whole("height")?];
        let is_infinite = matches!(map.get("infinite"), "1" | "true");
        if !is_infinite {
            Grid::check_size(size[0], size[1]).map_err(|error| AssetError::from_grid(error).on_line(map.line))?;
        }
        let is_isometric = map.get("orientation") == "isometric";
        Ok(Self { size, is_infinite, is_isometric, tile, axes, cells_per_tile, line: map.line })
    }

    /// Call it before any of the methods below.
    pub(super) fn check_tile_size(&self) -> Result<(), AssetError> {
        if self.tile.iter().all(|&side| side >= 1.0) && self.tile_area().abs() >= 0.5 {
            return Ok(());
        }
        Err(AssetError::invalid("the map needs a tilewidth and a tileheight, to place what is given in pixels")
            .on_line(self.line))
    }

    pub(super) fn screen_of_tiles(&self, [column, row]: Pair) -> Pair {
        let [across, down] = self.axes;
        [0, 1].map(|axis| column * across[axis] + row * down[axis])
    }

    /// On an isometric map, both sides of a tile count as its height.
    pub(super) fn screen_of_pixels(&self, [x, y]: Pair) -> Pair {
        let [width, height] = self.tile;
        self.screen_of_tiles([x / if self.is_isometric { height } else { width }, y / height])
    }

    pub(super) fn cells_of_screen(&self, [x, y]: Pair) -> Pair {
        let [across, down] = self.axes;
        let scale = f64::from(self.cells_per_tile) / self.tile_area();
        [(x * down[1] - y * down[0]) * scale, (y * across[0] - x * across[1]) * scale]
    }

    /// A tile layer's offset, to the nearest cell.
    pub(super) fn shift(&self, offset: Pair) -> Result<[i64; 2], AssetError> {
        if offset == [0.0; 2] {
            return Ok([0; 2]);
        }
        self.check_tile_size()?;
        // Half a cell is no reason to move.
        Ok(self.cells_of_screen(offset).map(|cells| ((cells.abs() - 0.5).ceil().min(1e12).copysign(cells)) as i64))
    }

    fn tile_area(&self) -> f64 {
        let [across, down] = self.axes;
        across[0] * down[1] - across[1] * down[0]
    }
}
