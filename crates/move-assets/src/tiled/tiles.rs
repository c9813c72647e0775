//! The tiles of a layer, in any of Tiled's encodings.

use std::fmt::Display;
use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use move_nav::Grid;

use super::element::Element;
use super::projection::Projection;
use crate::AssetError;
use crate::error::quoted;

/// Sixteen layers of the largest size.
const TILES_MAX: u64 = 16 * Grid::CELLS_MAX as u64;
const BYTES_PER_TILE: usize = 4;
/// The bits above these say how a tile is flipped.
pub(super) const ID_BITS: u32 = 0x0fff_ffff;

/// How many tiles have been decoded.
#[derive(Default)]
pub(super) struct Budget(u64);

/// A whole layer, or one chunk of an infinite one.
struct Block<'a> {
    layer: &'a Element,
    data: &'a Element,
    /// What holds the text.
    element: &'a Element,
    corner: [i64; 2],
    size: [u32; 2],
}

/// Calls `each` with the place and the id of every tile that is there.
pub(super) fn for_each(
    layer: &Element,
    projection: &Projection,
    budget: &mut Budget,
    mut each: impl FnMut([i64; 2], u32) -> Result<(), AssetError>,
) -> Result<(), AssetError> {
    for block in blocks_of(layer, projection)? {
        budget.0 += block.tile_count() as u64;
        if budget.0 > TILES_MAX {
            return Err(AssetError::limit(format!("the layers have more than {TILES_MAX} tiles")).on_line(layer.line));
        }
        for (index, id) in block.ids()?.into_iter().enumerate().filter(|(_, id)| id & ID_BITS != 0) {
            each(block.place_of(index), id)?;
        }
    }
    Ok(())
}

fn blocks_of<'a>(layer: &'a Element, projection: &Projection) -> Result<Vec<Block<'a>>, AssetError> {
    let name = quoted(layer.get("name"));
    let data = match layer.child("data") {
        None if projection.is_infinite => return Ok(Vec::new()),
        data => data.ok_or_else(|| layer.invalid(format!("layer {name} has no data")))?,
    };
    if !projection.is_infinite {
        for (side, tiles) in ["width", "height"].into_iter().zip(projection.size) {
            if !layer.get(side).is_empty() && layer.whole::<u32>(side)? != tiles {
                return Err(layer.invalid(format!("the {side} of layer {name} is not the map's {tiles}")));
            }
        }
        return Ok(vec![Block { layer, data, element: data, corner: [0; 2], size: projection.size }]);
    }
    if !data.text.trim().is_empty() {
        return Err(data.invalid("the map is infinite, but this layer has tiles outside any chunk"));
    }
    let block = |element: &'a Element| {
        let size = [element.whole("width")?, element.whole("height")?];
        Grid::check_size(size[0], size[1]).map_err(|error| AssetError::from_grid(error).on_line(element.line))?;
        let corner = [element.whole::<i32>("x")?, element.whole("y")?].map(i64::from);
        Ok(Block { layer, data, element, corner, size })
    };
    data.all("chunk").map(block).collect()
}

impl Block<'_> {
    fn tile_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    fn place_of(&self, index: usize) -> [i64; 2] {
        let width = self.size[0] as usize;
        [self.corner[0] + (index % width) as i64, self.corner[1] + (index / width) as i64]
    }

    fn ids(&self) -> Result<Vec<u32>, AssetError> {
        let ids = match (self.data.get("encoding"), self.data.get("compression")) {
            ("" | "csv", "") => self.listed_ids()?,
            ("base64", compression @ ("" | "zlib" | "gzip" | "zstd")) => self.packed_ids(compression)?,
            (encoding, compression) => {
                let [encoding, compression] = [encoding, compression].map(quoted);
                let cause = format!("encoding {encoding} with compression {compression} is not a tile layer format");
                return Err(self.data.invalid(cause));
            }
        };
        let [width, height] = self.size;
        if ids.len() != self.tile_count() {
            return Err(self.invalid(format!(
                "has {} tiles, but {width} x {height} needs {}",
                ids.len(),
                self.tile_count()
            )));
        }
        Ok(ids)
    }

    fn listed_ids(&self) -> Result<Vec<u32>, AssetError> {
        let parse = |(index, text): (usize, &str)| {
            text.trim().parse().map_err(|_| {
                let [x, y] = self.place_of(index);
                self.invalid(format!("has {} at ({x}, {y}), which is not a tile id", quoted(text.trim())))
            })
        };
        self.element.text.trim().split_terminator(',').enumerate().map(parse).collect()
    }

    /// Inflates no more than one byte past the stated size.
    fn packed_ids(&self, compression: &str) -> Result<Vec<u32>, AssetError> {
        let packed = BASE64_STANDARD.decode(self.element.text.split_whitespace().collect::<String>());
        let packed = &packed.map_err(|error| self.invalid(format!("is not valid base64: {error}")))?[..];
        let corrupt = |error: io::Error| self.invalid(format!("cannot be inflated: {error}"));
        let expected = self.tile_count() * BYTES_PER_TILE;
        let bounded = |reader: Box<dyn Read + '_>| {
            let mut bytes = Vec::new();
            reader.take(expected as u64 + 1).read_to_end(&mut bytes).map_err(corrupt)?;
            if bytes.len() > expected {
                let ([width, height], name) = (self.size, quoted(self.layer.get("name")));
                let cause = format!("layer {name} inflates to more than its {width} x {height} tiles");
                return Err(AssetError::limit(cause).on_line(self.element.line));
            }
            Ok(bytes)
        };
        let bytes = match compression {
            "zlib" => bounded(Box::new(ZlibDecoder::new(packed)))?,
            "gzip" => bounded(Box::new(GzDecoder::new(packed)))?,
            "zstd" => bounded(Box::new(zstd::Decoder::with_buffer(packed).map_err(corrupt)?))?,
            _ => packed.to_vec(),
        };
        match bytes.as_chunks() {
            (ids, []) => Ok(ids.iter().map(|&id| u32::from_le_bytes(id)).collect()),
            (ids, _) => Err(self.invalid(format!("has {} tiles and part of another", ids.len()))),
        }
    }

    fn invalid(&self, cause: impl Display) -> AssetError {
        self.element.invalid(format!("layer {} {cause}", quoted(self.layer.get("name"))))
    }
}
