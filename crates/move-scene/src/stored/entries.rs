//! The bytes of a recording: a header, then entries, of which the first is a saved scene.
//!
//! In version 2 an entry is a length, a check on that length, and then that many bytes: the body and its CRC-32.
//! The numbers are little-endian in 32 bits. A length can be trusted, so only a real cut leaves one unmet.

use std::mem;

use move_core::RestoreError;
use move_core::save::{Format, Version, cbor};

use super::v2::Entry;
use super::{v1, v1_frames};

const FORMAT: Format = Format { name: "a recording", magic: *b"SFRC" };

/// The CRC-32 is inverted, as eight bytes of `0xff` would otherwise pass.
fn check_of(length: [u8; 4]) -> [u8; 4] {
    (!crc32fast::hash(&length)).to_le_bytes()
}

pub(crate) fn header() -> Vec<u8> {
    FORMAT.header()
}

pub(crate) fn write(entry: &Entry, out: &mut Vec<u8>) {
    out.extend([0; 8]);
    let body_start = out.len();
    *out = cbor::append(mem::take(out), entry);
    out.extend(crc32fast::hash(&out[body_start..]).to_le_bytes());
    // An entry of 4 GiB or more is read back as damage.
    let length = u32::try_from(out.len() - body_start).unwrap_or(0).to_le_bytes();
    out[body_start - 8..body_start].copy_from_slice([length, check_of(length)].as_flattened());
}

/// Takes the next body off the front. `None` if the bytes end before it does.
fn take_body<'a>(bytes: &mut &'a [u8]) -> Result<Option<&'a [u8]>, RestoreError> {
    let Some((&length, rest)) = bytes.split_first_chunk() else { return Ok(None) };
    let Some((&check, rest)) = rest.split_first_chunk() else { return Ok(None) };
    if check != check_of(length) {
        return Err(RestoreError::Damaged);
    }
    let Some((sealed, after)) = rest.split_at_checked(u32::from_le_bytes(length) as usize) else { return Ok(None) };
    *bytes = after;
    match sealed.split_last_chunk() {
        Some((body, &checksum)) if crc32fast::hash(body) == u32::from_le_bytes(checksum) => Ok(Some(body)),
        _ => Err(RestoreError::Damaged),
    }
}

/// Reads the entries of a recording of any version.
#[derive(Debug)]
pub(crate) struct Reader<'a> {
    version: Version,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub(crate) fn open(bytes: &'a [u8]) -> Result<Self, RestoreError> {
        let (version, rest) = FORMAT.read_header(bytes)?;
        Ok(Self { version, rest })
    }

    pub(crate) fn continued<'b>(&self, rest: &'b [u8]) -> Reader<'b> {
        Reader { version: self.version, rest }
    }

    pub(crate) fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    /// `None` if the bytes end before another entry does.
    pub(crate) fn read(&mut self) -> Option<Result<Entry, RestoreError>> {
        let body = match self.version {
            Version::One => v1_frames::take_body(&mut self.rest),
            Version::Two => take_body(&mut self.rest),
        };
        Some(body.transpose()?.and_then(|body| self.version.read::<v1::Entry, Entry>(body, "an entry")))
    }
}
