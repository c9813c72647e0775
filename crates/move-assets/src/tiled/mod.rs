//! Tiled's maps, in XML and in JSON.
//!
//! The `tiled` crate does not fit: it reads no JSON, needs every tileset to exist, and inflates without a bound. So both
//! forms become one tree of elements, which has the names of the XML.

mod canvas;
mod cover;
mod element;
mod json;
mod layers;
mod library;
mod objects;
mod painter;
mod projection;
mod tiles;
mod tileset;
mod xml;

use self::canvas::Canvas;
use self::layers::Layers;
use self::library::Library;
use self::painter::Painter;
use self::projection::Projection;
use crate::error::quoted;
use crate::file::Open;
use crate::{AssetError, Level, MapSettings};

const CELLS_PER_TILE_MAX: u32 = 64;

pub(crate) fn parse(
    text: &str,
    settings: &MapSettings,
    open: Open<'_>,
    wants_marks: bool,
) -> Result<Level, AssetError> {
    let cells = settings.cells_per_tile;
    if !(1..=CELLS_PER_TILE_MAX).contains(&cells) {
        return Err(AssetError::invalid(format!(
            "a tile has from 1 to {CELLS_PER_TILE_MAX} cells to a side, not {cells}"
        )));
    }
    let map = library::parse_tree(text, "map")?;
    if map.tag != "map" {
        return Err(map.invalid(format!("this is not a Tiled map, but a {}", quoted(&map.tag))));
    }
    let projection = Projection::of(&map, cells)?;
    let layers = Layers::of(&map, settings)?;
    let canvas = Canvas::new(layers.extent(&projection)?, cells).map_err(|error| error.on_line(map.line))?;
    let library = Library::new(&map, settings, open)?;
    let mut painter = Painter::new(canvas, library, projection, settings, wants_marks);
    layers.list.iter().try_for_each(|layer| painter.paint(layer))?;
    painter.finish()
}
