//! A rectangle of tiles: a whole layer, or one chunk of an infinite one.

use std::io::{self, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::bufread::{GzDecoder, ZlibDecoder};
use move_nav::{Grid, Surface};

use crate::AssetError;
use crate::error::quoted;

const BYTES_PER_TILE: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    /// One `<tile>` for each cell. The `tiled` crate does not read it, so it is rewritten as CSV.
    Elements,
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Encoding {
    pub(super) fn named(encoding: &str, compression: &str) -> Result<Self, AssetError> {
        match (encoding, compression) {
            ("", "") => Ok(Self::Elements),
            ("csv", "") => Ok(Self::Csv),
            ("base64", "") => Ok(Self::Base64),
            ("base64", "zlib") => Ok(Self::Zlib),
            ("base64", "gzip") => Ok(Self::Gzip),
            ("base64", "zstd") => Ok(Self::Zstd),
            _ => Err(AssetError::invalid(format!(
                "encoding {} with compression {} is not a tile layer format",
                quoted(encoding),
                quoted(compression)
            ))),
        }
    }

    fn attributes(self) -> &'static str {
        match self {
            Self::Elements | Self::Csv => r#"encoding="csv""#,
            Self::Base64 => r#"encoding="base64""#,
            Self::Zlib => r#"encoding="base64" compression="zlib""#,
            Self::Gzip => r#"encoding="base64" compression="gzip""#,
            Self::Zstd => r#"encoding="base64" compression="zstd""#,
        }
    }
}

pub(super) struct Block {
    pub(super) layer: Rc<str>,
    pub(super) surface: Surface,
    /// Of its element, in the file's text.
    pub(super) offset: usize,
    encoding: Encoding,
    corner: (i32, i32),
    size: (u32, u32),
    data: String,
}

impl Block {
    pub(super) fn new(
        layer: &Rc<str>,
        surface: Surface,
        encoding: Encoding,
        corner: (i32, i32),
        size: (u32, u32),
        offset: usize,
    ) -> Result<Self, AssetError> {
        Grid::check_size(size.0, size.1).map_err(AssetError::from_grid)?;
        Ok(Self { layer: Rc::clone(layer), surface, offset, encoding, corner, size, data: String::new() })
    }

    pub(super) fn add_text(&mut self, text: &str) -> Result<(), AssetError> {
        match self.encoding {
            Encoding::Elements if text.trim().is_empty() => {}
            Encoding::Elements => return Err(self.invalid("has text for data, but states no encoding")),
            Encoding::Csv => self.data.push_str(text),
            _ => self.data.extend(text.split_whitespace()),
        }
        Ok(())
    }

    pub(super) fn add_tile(&mut self, id: u32) -> Result<(), AssetError> {
        if self.encoding != Encoding::Elements {
            return Err(self.invalid("has <tile> elements, but states an encoding"));
        }
        self.data.extend([id.to_string().as_str(), ","]);
        Ok(())
    }

    pub(super) fn tile_count(&self) -> u64 {
        u64::from(self.size.0) * u64::from(self.size.1)
    }

    /// Where on the map the block has a tile.
    pub(super) fn filled_tiles(&self) -> Result<impl Iterator<Item = (i64, i64)>, AssetError> {
        let data = self.data.trim().trim_end_matches(',');
        match self.encoding {
            Encoding::Elements | Encoding::Csv => self.check_csv(data)?,
            _ => self.check_base64(data)?,
        }
        // A map of this block alone, whose one tileset owns every id.
        let ((width, height), encoding) = (self.size, self.encoding.attributes());
        let (size, tile_size) = (format!(r#"width="{width}" height="{height}""#), r#"tilewidth="1" tileheight="1""#);
        let document = format!(
            r#"<map version="1.10" orientation="orthogonal" {size} {tile_size}>
            <tileset firstgid="1" name="all" tilecount="0" columns="0" {tile_size}/>
            <layer id="1" name="block" {size}><data {encoding}>{data}</data></layer></map>"#
        );
        let document: Rc<[u8]> = document.into_bytes().into();
        let map = tiled::Loader::with_reader(move |_: &Path| io::Result::Ok(Cursor::new(Rc::clone(&document))))
            .load_tmx_map("block.tmx")
            .map_err(|error| self.invalid(format!("cannot be decoded: {error}")))?;
        let layer = map.get_layer(0).and_then(|layer| layer.as_tile_layer());
        let layer = layer.ok_or_else(|| self.invalid("cannot be decoded"))?;

        let (left, top) = self.corner;
        let tiles = (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)));
        let is_filled: Vec<bool> = tiles.clone().map(|(x, y)| layer.get_tile(x, y).is_some()).collect();
        let filled = tiles.zip(is_filled).filter(|&(_, is_filled)| is_filled);
        Ok(filled.map(move |((x, y), _)| (i64::from(left) + i64::from(x), i64::from(top) + i64::from(y))))
    }

    fn check_csv(&self, data: &str) -> Result<(), AssetError> {
        let mut count = 0;
        for id in data.split_terminator(',').map(str::trim) {
            if id.parse::<u32>().is_err() {
                let x = i64::from(self.corner.0) + count % i64::from(self.size.0);
                let y = i64::from(self.corner.1) + count / i64::from(self.size.0);
                return Err(self.invalid(format!("has {} at ({x}, {y}), which is not a tile id", quoted(id))));
            }
            count += 1;
        }
        self.check_length(count as u64 * BYTES_PER_TILE)
    }

    /// Inflates no more than one byte past the stated size, and keeps none of it.
    fn check_base64(&self, data: &str) -> Result<(), AssetError> {
        let bytes =
            BASE64_STANDARD.decode(data).map_err(|error| self.invalid(format!("is not valid base64: {error}")))?;
        let corrupt = |error: io::Error| self.invalid(format!("cannot be inflated: {error}"));
        let reader: Box<dyn Read> = match self.encoding {
            Encoding::Zlib => Box::new(ZlibDecoder::new(&bytes[..])),
            Encoding::Gzip => Box::new(GzDecoder::new(&bytes[..])),
            Encoding::Zstd => Box::new(zstd::Decoder::with_buffer(&bytes[..]).map_err(corrupt)?),
            _ => return self.check_length(bytes.len() as u64),
        };
        let expected = self.tile_count() * BYTES_PER_TILE;
        let length = io::copy(&mut reader.take(expected + 1), &mut io::sink()).map_err(corrupt)?;
        if length > expected {
            let (layer, (width, height)) = (quoted(&self.layer), self.size);
            return Err(AssetError::limit(format!("layer {layer} inflates to more than its {width} x {height} tiles")));
        }
        self.check_length(length)
    }

    fn check_length(&self, bytes: u64) -> Result<(), AssetError> {
        let ((width, height), expected) = (self.size, self.tile_count());
        if bytes == expected * BYTES_PER_TILE {
            return Ok(());
        }
        let (found, part) =
            (bytes / BYTES_PER_TILE, if bytes.is_multiple_of(BYTES_PER_TILE) { "" } else { " and part of another" });
        Err(self.invalid(format!("has {found} tiles{part}, but {width} x {height} needs {expected}")))
    }

    fn invalid(&self, cause: impl std::fmt::Display) -> AssetError {
        AssetError::invalid(format!("layer {} {cause}", quoted(&self.layer)))
    }
}
