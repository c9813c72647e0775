//! Reads the files that commands are given, within bounds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};

const LINE_MIB_MAX: u64 = 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Calls `each` with every line of a file, or of standard input for `-`, and its number.
pub(crate) fn for_each_line(path: &Path, mut each: impl FnMut(u64, &[u8]) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let cannot_read = || format!("cannot read {}", path.display());
    let mut input: Box<dyn BufRead> = match path.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(path).with_context(cannot_read)?)),
    };
    let bytes_max = LINE_MIB_MAX << 20;
    let mut buffer = Vec::new();
    for number in 1.. {
        buffer.clear();
        if input.by_ref().take(bytes_max + 1).read_until(b'\n', &mut buffer).with_context(cannot_read)? == 0 {
            break;
        }
        let line = buffer.strip_suffix(b"\n").unwrap_or(&buffer);
        ensure!(line.len() as u64 <= bytes_max, "line {number} of {} is over {LINE_MIB_MAX} MiB", path.display());
        each(number, line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line))?;
    }
    Ok(())
}

/// A whole file, which may also be a pipe or a device.
pub(crate) fn read_text(path: &Path, mib_max: u64) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take((mib_max << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= mib_max << 20, "it is over {mib_max} MiB");
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!has_errors, "it is not UTF-8; save it as that");
    Ok(text.into_owned())
}
