//! Maps in any format.

use std::path::Path;

use move_nav::Grid;

use crate::{AssetError, FILE_BYTES_MAX, MapSettings, file, moving_ai};

/// Reads a map file, as [`parse_map`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_map`].
pub fn read_map(path: impl AsRef<Path>, options: &MapSettings) -> Result<Grid, AssetError> {
    file::read(path.as_ref(), FILE_BYTES_MAX, |bytes| parse_map(bytes, options))
}

/// Parses a Moving AI `.map` or a Tiled `.tmx`, telling them apart by their contents. It opens no file, so tilesets and
/// images need not exist. The grid is level, and has the default cell size.
///
/// # Errors
/// If the map is malformed, lacks a layer that `options` names, or is past [`FILE_BYTES_MAX`] or [`Grid::check_size`].
pub fn parse_map(bytes: &[u8], options: &MapSettings) -> Result<Grid, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    let text = file::decode(bytes, String::from_utf8_lossy);
    match text.trim_start().chars().next() {
        None => Err(AssetError::invalid("the file is empty")),
        Some('<') => parse_tmx(&text, options),
        Some('{') => Err(AssetError::invalid("this is JSON; save the map from Tiled as a .tmx file")),
        Some(_) => moving_ai::parse(&text),
    }
}

#[cfg(feature = "tiled")]
use crate::tmx::parse as parse_tmx;

#[cfg(not(feature = "tiled"))]
fn parse_tmx(_: &str, _: &MapSettings) -> Result<Grid, AssetError> {
    Err(AssetError::invalid("reading a .tmx file needs the `tiled` feature of move-assets"))
}
