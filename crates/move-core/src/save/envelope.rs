//! What every stored thing starts with, and the checksum that a save ends with.

use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::cbor;
use super::error::RestoreError;

const NEWEST: u16 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Version {
    /// postcard, which knows fields and variants by their place.
    One,
    /// CBOR, which knows them by name.
    Two,
}

impl Version {
    /// Reads contents of this version as the newest. `Old` is read from version 1, and writes itself as a `New`.
    pub fn read<Old, New>(self, contents: &[u8], what: &'static str) -> Result<New, RestoreError>
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned,
    {
        match self {
            Self::One => {
                let old: Old = postcard::from_bytes(contents).map_err(|_| RestoreError::Invalid { what })?;
                cbor::read(&cbor::append(Vec::new(), &old), what)
            }
            Self::Two => cbor::read(contents, what),
        }
    }
}

/// A kind of stored thing.
#[derive(Debug, Clone, Copy)]
pub struct Format {
    /// For errors.
    pub name: &'static str,
    pub magic: [u8; 4],
}

impl Format {
    /// The four bytes of the kind, and the version in 16 bits, little-endian.
    pub fn header(self) -> Vec<u8> {
        self.magic.into_iter().chain(NEWEST.to_le_bytes()).collect()
    }

    /// Returns the version, and the bytes after the header.
    pub fn read_header(self, bytes: &[u8]) -> Result<(Version, &[u8]), RestoreError> {
        let rest = bytes.strip_prefix(&self.magic).ok_or(RestoreError::WrongKind { expected: self.name })?;
        let (version, rest) = rest.split_first_chunk().ok_or(RestoreError::Damaged)?;
        match u16::from_le_bytes(*version) {
            0 => Err(RestoreError::Damaged),
            1 => Ok((Version::One, rest)),
            NEWEST => Ok((Version::Two, rest)),
            found => Err(RestoreError::UnknownVersion { found, newest: NEWEST }),
        }
    }

    /// A save: the header, the contents, and a little-endian CRC-32 of both.
    pub fn seal(self, contents: &impl Serialize) -> Vec<u8> {
        let mut bytes = cbor::append(self.header(), contents);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Opens a save of any version. See [`Version::read`].
    pub fn open<Old, New>(self, bytes: &[u8]) -> Result<New, RestoreError>
    where
        Old: DeserializeOwned + Serialize,
        New: DeserializeOwned,
    {
        let (version, rest) = self.read_header(bytes)?;
        let (contents, checksum) = rest.split_last_chunk().ok_or(RestoreError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(RestoreError::Damaged);
        }
        version.read::<Old, New>(contents, "the layout")
    }
}
