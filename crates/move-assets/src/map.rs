//! Maps in any format.

use std::io;
use std::path::Path;

use move_nav::Grid;

use crate::file::Open;
use crate::{AssetError, FILE_BYTES_MAX, Level, MapSettings, file, moving_ai};

/// Reads a map file, as [`parse_map`] does. It opens a tileset or a template that the map names only if the walls or
/// the water depend on it.
///
/// # Errors
/// If a file cannot be read, or as [`parse_map`].
pub fn read_map(path: impl AsRef<Path>, options: &MapSettings) -> Result<Grid, AssetError> {
    Ok(read(path.as_ref(), options, false)?.grid)
}

/// Parses a Moving AI `.map`, or a Tiled map in XML or JSON, telling them apart by their contents. The grid is level.
///
/// It opens no file. For a map whose walls depend on one, use [`read_map`] or [`parse_level`].
///
/// # Errors
/// If the map is malformed, lacks a layer that `options` names, or is past [`FILE_BYTES_MAX`] or [`Grid::check_size`].
pub fn parse_map(bytes: &[u8], options: &MapSettings) -> Result<Grid, AssetError> {
    parse_map_with(bytes, options, |_| Err(io::ErrorKind::NotFound.into()))
}

/// The same, where `open` gives a tileset or a template by its path from the map's folder.
///
/// # Errors
/// As for [`parse_map`], or if `open` fails for a file that is needed.
pub fn parse_map_with(
    bytes: &[u8],
    options: &MapSettings,
    mut open: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Grid, AssetError> {
    Ok(parse(bytes, options, &mut open, false)?.grid)
}

/// Reads a map file with its marks, as [`parse_level`] does.
///
/// # Errors
/// If a file cannot be read, or as [`parse_level`].
pub fn read_level(path: impl AsRef<Path>, options: &MapSettings) -> Result<Level, AssetError> {
    read(path.as_ref(), options, true)
}

/// Parses a map with its marks. `open` is as for [`parse_map_with`], and is also asked for every object's template.
///
/// ```
/// # #[cfg(feature = "tiled")] {
/// use move_assets::move_core::Point;
/// use move_assets::{MapSettings, parse_level};
///
/// let map = br#"<map width="8" height="8" tilewidth="32" tileheight="32">
///   <objectgroup name="collision"><object x="0" y="0" width="64" height="32"/></objectgroup>
///   <objectgroup name="spawns"><object name="hero" x="48" y="80"><point/></object></objectgroup>
/// </map>"#;
/// let level = parse_level(map, &MapSettings::default(), |path| std::fs::read(path))?;
/// assert_eq!((level.marks[0].name.as_str(), level.marks[0].centre), ("hero", Point::new(150, 0, 250)));
/// # }
/// # Ok::<(), move_assets::AssetError>(())
/// ```
///
/// # Errors
/// As for [`parse_map_with`].
pub fn parse_level(
    bytes: &[u8],
    options: &MapSettings,
    mut open: impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Level, AssetError> {
    parse(bytes, options, &mut open, true)
}

/// As [`parse_map`], for a map that is text already. A program that uses only this has no tables of encodings in it.
///
/// # Errors
/// As for [`parse_map`].
pub fn parse_map_text(text: &str, options: &MapSettings) -> Result<Grid, AssetError> {
    file::check_length(text.len(), FILE_BYTES_MAX)?;
    Ok(parse_text(&file::tidy(text.into())?, options, &mut |_| Err(io::ErrorKind::NotFound.into()), false)?.grid)
}

fn read(path: &Path, options: &MapSettings, wants_marks: bool) -> Result<Level, AssetError> {
    let mut open = |named: &str| file::read_named(&path.with_file_name(named));
    file::read(path, FILE_BYTES_MAX, |bytes| parse(bytes, options, &mut open, wants_marks))
}

fn parse(bytes: &[u8], options: &MapSettings, open: Open<'_>, wants_marks: bool) -> Result<Level, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    parse_text(&file::text(bytes)?, options, open, wants_marks)
}

fn parse_text(text: &str, options: &MapSettings, open: Open<'_>, wants_marks: bool) -> Result<Level, AssetError> {
    match text.trim_start().chars().next() {
        None => Err(AssetError::invalid("the file is empty")),
        Some('<' | '{') => parse_tiled(text, options, open, wants_marks),
        Some(_) => {
            let grid = moving_ai::parse(text)?.with_cell_size(options.cell_size).map_err(AssetError::from_grid)?;
            Ok(Level { grid, marks: Vec::new() })
        }
    }
}

#[cfg(feature = "tiled")]
use crate::tiled::parse as parse_tiled;

#[cfg(not(feature = "tiled"))]
fn parse_tiled(_: &str, _: &MapSettings, _: Open<'_>, _: bool) -> Result<Level, AssetError> {
    Err(AssetError::invalid("reading a Tiled map needs the `tiled` feature of move-assets"))
}
