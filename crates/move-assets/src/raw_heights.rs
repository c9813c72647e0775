//! Height maps in the 16-bit RAW form of Unity and Unreal, which has no header.

use std::path::Path;

use move_nav::{GridError, HeightMap};

use crate::{AssetError, FILE_BYTES_MAX, file};

/// Ground is smooth. If it is this many times rougher than in the other byte order, the order is in doubt.
const ROUGHNESS_RATIO_MAX: u64 = 4;

/// What a RAW height map does not say of itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RawSettings {
    /// The samples in a row. By default the map is square.
    pub columns: Option<u32>,
    /// True for Unity's byte order "Mac". By default it is little-endian, and a file that looks otherwise is refused.
    pub is_big_endian: Option<bool>,
    /// The first row is at the greatest z, as after Unity's "Flip Vertically". Default false.
    pub is_flipped: bool,
}

/// Reads a RAW file, as [`parse_raw_heights`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_raw_heights`].
pub fn read_raw_heights(
    path: impl AsRef<Path>,
    black: i32,
    white: i32,
    settings: RawSettings,
) -> Result<HeightMap, AssetError> {
    file::read(path.as_ref(), FILE_BYTES_MAX, |bytes| parse_raw_heights(bytes, black, white, settings))
}

/// Parses unsigned 16-bit samples, row by row. `black` and `white` are the heights of 0 and 65,535 in world units.
///
/// # Errors
/// If the length does not fit, the byte order is in doubt, or it is past [`FILE_BYTES_MAX`] or the limits of [`HeightMap`].
pub fn parse_raw_heights(bytes: &[u8], black: i32, white: i32, settings: RawSettings) -> Result<HeightMap, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    let (samples, odd_byte) = bytes.as_chunks::<2>();
    let count = samples.len() as u32;
    let columns = settings.columns.unwrap_or(count.isqrt());
    let rows = count.checked_div(columns).unwrap_or(0);
    if !odd_byte.is_empty() || columns * rows != count || rows == 0 || (settings.columns.is_none() && rows != columns) {
        let shape = settings.columns.map_or("a square".to_owned(), |columns| format!("rows of {columns}"));
        let fix = "export it with a depth of 16 bits, and give its columns if it is not square";
        return Err(AssetError::invalid(format!("{} bytes do not make {shape} of 16-bit samples; {fix}", bytes.len())));
    }
    if count > HeightMap::SAMPLES_MAX {
        return Err(AssetError::from_grid(GridError::HeightMapSize { columns, rows }));
    }
    let roughness = |read: fn([u8; 2]) -> u16| -> u64 {
        samples.windows(2).map(|pair| u64::from(read(pair[0]).abs_diff(read(pair[1])))).sum()
    };
    let read = match settings.is_big_endian {
        Some(true) => u16::from_be_bytes,
        None if is_in_doubt(samples, roughness(u16::from_le_bytes), roughness(u16::from_be_bytes)) => {
            return Err(AssetError::invalid(
                "the ground is far smoother if it is read as big-endian; give its byte order",
            ));
        }
        _ => u16::from_le_bytes,
    };
    let mut lines: Vec<_> = samples.chunks(columns as usize).collect();
    if settings.is_flipped {
        lines.reverse();
    }
    let heights: Vec<_> = lines.into_iter().flatten().map(|&sample| height_of(read(sample), black, white)).collect();
    HeightMap::new(columns, rows, heights).map_err(AssetError::from_grid)
}

/// Heights that were scaled up from 8 bits have no low byte, and are not in doubt for that.
fn is_in_doubt(samples: &[[u8; 2]], little: u64, big: u64) -> bool {
    little > ROUGHNESS_RATIO_MAX * big && samples.iter().any(|&[low, _]| low != 0)
}

/// Linear, and rounded to the nearest unit.
pub(crate) fn height_of(shade: u16, black: i32, white: i32) -> i32 {
    let [shade, full] = [shade, u16::MAX].map(i64::from);
    (i64::from(black) * (full - shade) + i64::from(white) * shade + full / 2).div_euclid(full) as i32
}
