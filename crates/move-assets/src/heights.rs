//! Height maps from images.

use std::io::Cursor;
use std::path::Path;

use move_nav::{GridError, HeightMap};
use png::{BitDepth, Decoder, Transformations};

use crate::raw_heights::height_of;
use crate::{AssetError, FILE_BYTES_MAX, file};

/// Reads a PNG file, as [`parse_heights`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_heights`].
pub fn read_heights(path: impl AsRef<Path>, black: i32, white: i32) -> Result<HeightMap, AssetError> {
    file::read(path.as_ref(), FILE_BYTES_MAX, |bytes| parse_heights(bytes, black, white))
}

/// Parses a grey PNG image of any bit depth, with one sample for each pixel. `black` and `white` are the heights of
/// those shades in world units; shades between are linear, rounded to the nearest unit. Alpha is ignored.
///
/// # Errors
/// If the image is malformed, has a pixel that is not grey, or is past [`FILE_BYTES_MAX`] or the limits of [`HeightMap`].
pub fn parse_heights(bytes: &[u8], black: i32, white: i32) -> Result<HeightMap, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    let malformed = |error| AssetError::invalid(format!("not a readable PNG image: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (columns, rows) = decoder.read_header_info().map_err(malformed)?.size();
    if u64::from(columns) * u64::from(rows) > u64::from(HeightMap::SAMPLES_MAX) {
        return Err(AssetError::from_grid(GridError::HeightMapSize { columns, rows }));
    }
    let mut reader = decoder.read_info().map_err(malformed)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(malformed)?;

    let (channels, channel_bytes) =
        (frame.color_type.samples(), if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 });
    let samples =
        (0..).zip(pixels[..frame.buffer_size()].chunks_exact(channels * channel_bytes)).map(|(index, pixel)| {
            // Repeating an 8-bit shade scales it exactly to 16 bits.
            let shade = |channel: usize| [0, channel_bytes - 1].map(|byte| pixel[channel * channel_bytes + byte]);
            if channels >= 3 && (shade(0) != shade(1) || shade(0) != shade(2)) {
                let (column, row) = (index % columns, index / columns);
                return Err(AssetError::invalid(format!(
                    "pixel ({column}, {row}) is not grey; save the image as greyscale"
                )));
            }
            Ok(height_of(u16::from_be_bytes(shade(0)), black, white))
        });
    HeightMap::new(columns, rows, samples.collect::<Result<Vec<_>, _>>()?).map_err(AssetError::from_grid)
}
