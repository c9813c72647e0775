//! From a path to bytes, and from bytes to lines of text.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::AssetError;

/// The largest map, mesh, height map or list of problems, in bytes: 128 MiB.
pub const FILE_BYTES_MAX: usize = 128 << 20;

/// Gives the bytes of a tileset or a template, by its path from the map's folder.
pub(crate) type Open<'a> = &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>;

/// Parses a file, and names it in any error.
pub(crate) fn read<T>(
    path: &Path,
    bytes_max: usize,
    parse: impl FnOnce(&[u8]) -> Result<T, AssetError>,
) -> Result<T, AssetError> {
    read_bytes(path, bytes_max).and_then(|bytes| parse(&bytes)).map_err(|error| error.in_file(path))
}

fn read_bytes(path: &Path, bytes_max: usize) -> Result<Vec<u8>, AssetError> {
    let file = File::open(path).map_err(AssetError::from_io)?;
    check_length(file.metadata().map_err(AssetError::from_io)?.len().try_into().unwrap_or(usize::MAX), bytes_max)?;
    read_bounded(file, bytes_max).map_err(AssetError::from_io)
}

/// A pipe has no length, so the read is bounded too. The parser refuses the extra byte.
fn read_bounded(file: File, bytes_max: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.take(bytes_max as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn check_length(length: usize, bytes_max: usize) -> Result<(), AssetError> {
    if length > bytes_max {
        return Err(AssetError::limit(format!("the file is larger than the limit of {} MiB", bytes_max >> 20)));
    }
    Ok(())
}

/// A tileset or a template that a map names.
pub(crate) fn read_named(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for ever.
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    read_bounded(File::open(path)?, FILE_BYTES_MAX)
}

/// UTF-8, or what a byte order mark says.
pub(crate) fn text(bytes: &[u8]) -> Result<Cow<'_, str>, AssetError> {
    tidy(encoding_rs::UTF_8.decode(bytes).0)
}

/// Its lines end in `\n`, and it has no marks at its ends.
pub(crate) fn tidy(text: Cow<'_, str>) -> Result<Cow<'_, str>, AssetError> {
    // Further on, one may be a stray in a comment.
    if text.chars().take(16).any(|letter| letter == '\0') {
        return Err(AssetError::invalid("this is not text, or is UTF-16 with no byte order mark; save it as UTF-8"));
    }
    if !text.starts_with('\u{feff}') && !text.contains(['\r', '\u{1a}']) {
        return Ok(text);
    }
    // Ctrl-Z is the end-of-file mark of old Windows tools, and a CRLF file converted again has CR CR LF.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n").into())
}

/// The trimmed lines that are not blank, each with its number.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}
