//! From a path to bytes, and from bytes to lines of text.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{AssetError, AssetErrorKind};

/// The largest map, mesh, height map or list of problems, in bytes: 128 MiB.
pub const FILE_BYTES_MAX: usize = 128 << 20;

/// Parses a file, and names it in any error.
pub(crate) fn read<T>(
    path: &Path,
    bytes_max: usize,
    parse: impl FnOnce(&[u8]) -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    read_bytes(path, bytes_max).and_then(|bytes| parse(&bytes)).map_err(|error| error.in_file(path))
}

fn read_bytes(path: &Path, bytes_max: usize) -> Result<Vec<u8>, AssetError> {
    let failed = |error: std::io::Error| AssetError::new(AssetErrorKind::Io(error.kind()), error);
    let file = File::open(path).map_err(failed)?;
    check_length(file.metadata().map_err(failed)?.len().try_into().unwrap_or(usize::MAX), bytes_max)?;
    // A pipe has no length, so the read is bounded too. The parser refuses the extra byte.
    let mut bytes = Vec::new();
    file.take(bytes_max as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

pub(crate) fn check_length(length: usize, bytes_max: usize) -> Result<(), AssetError> {
    if length > bytes_max {
        return Err(AssetError::limit(format!("the file is larger than the limit of {} MiB", bytes_max >> 20)));
    }
    Ok(())
}

/// Decodes UTF-8, or UTF-16 of either byte order, and leaves anything else to `other`.
/// The result has no byte order mark, and its lines end in `\n`.
pub(crate) fn decode<'a>(bytes: &'a [u8], other: impl FnOnce(&'a [u8]) -> Cow<'a, str>) -> Cow<'a, str> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd_byte) = bytes.as_chunks();
        let units = pairs.iter().copied().map(unit).chain(odd_byte.iter().map(|_| 0xfffd));
        char::decode_utf16(units).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    // With no mark, UTF-16 shows in the zero byte of each ASCII letter.
    let zeros = |offset| bytes.iter().take(1024).skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
    let is_wide = |offset| zeros(offset) > zeros(1 - offset) + bytes.len().min(1024) / 16;
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, ..] => String::from_utf8_lossy(bytes),
        _ if is_wide(1) => utf16(u16::from_le_bytes),
        _ if is_wide(0) => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes).map_or_else(|_| other(bytes), Cow::Borrowed),
    };
    if !text.starts_with('\u{feff}') && !text.contains(['\r', '\u{1a}']) {
        return text;
    }
    // Ctrl-Z is the end-of-file mark of old Windows tools, and a CRLF file converted again has CR CR LF.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into()
}

/// The trimmed lines that are not blank, each with its number.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
