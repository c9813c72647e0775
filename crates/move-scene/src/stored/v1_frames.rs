//! How version 1 frames a recording's entries: a length and the body's CRC-32, little-endian in 32 bits, then the body.
//!
//! Nothing guards the length. So when one runs past the end, what is there has to tell a cut from damage.

use move_core::RestoreError;

use super::v1::Entry;

/// Only entries this short are searched for, which keeps the search linear. There is one every second: the check.
const SOUGHT_BYTES_MAX: usize = 64;

struct Frame<'a> {
    length: usize,
    checksum: u32,
    /// The body, and all that follows it.
    rest: &'a [u8],
}

impl<'a> Frame<'a> {
    fn at(bytes: &'a [u8]) -> Option<Self> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        Some(Self { length: u32::from_le_bytes(*length) as usize, checksum: u32::from_le_bytes(*checksum), rest })
    }

    /// No body is empty, though eight zeros have the checksum of one.
    fn sound_body(&self) -> Option<&'a [u8]> {
        self.rest.get(..self.length).filter(|body| !body.is_empty() && crc32fast::hash(body) == self.checksum)
    }
}

/// Takes the next body off the front. `None` if the bytes end before it does.
pub(super) fn take_body<'a>(bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>, RestoreError> {
    let Some(frame) = Frame::at(bytes) else { return Ok(None) };
    let Some(after) = frame.rest.get(frame.length..) else {
        return if is_cut_body(frame.rest) { Ok(None) } else { Err(RestoreError::Damaged) };
    };
    *bytes = after;
    frame.sound_body().map(Some).ok_or(RestoreError::Damaged)
}

/// The start of a real body reads well until it runs out, and no entry comes after it.
fn is_cut_body(bytes: &[u8]) -> bool {
    let runs_out = matches!(postcard::from_bytes::<Entry>(bytes), Err(postcard::Error::DeserializeUnexpectedEnd));
    runs_out && !(0..bytes.len()).any(|start| starts_with_short_entry(&bytes[start..]))
}

fn starts_with_short_entry(bytes: &[u8]) -> bool {
    let frame = Frame::at(bytes).filter(|frame| frame.length <= SOUGHT_BYTES_MAX);
    frame.and_then(|frame| frame.sound_body()).is_some_and(|body| postcard::from_bytes::<Entry>(body).is_ok())
}
