//! The encoding of version 2.
//!
//! The decoder goes at most 256 levels deep, and a length that the bytes do not bear out reserves at most 1 MiB a level.

use alloc::vec::Vec;

use cbor4ii::serde::DecodeError;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::RestoreError;

/// For our own types, whose `Serialize` cannot fail.
pub fn append(bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    cbor4ii::serde::to_vec(bytes, value).expect("plain data can always be written to memory")
}

/// For a game's types, whose `Serialize` can.
pub fn write(value: &impl Serialize) -> Option<Vec<u8>> {
    cbor4ii::serde::to_vec(Vec::new(), value).ok()
}

/// The bytes have passed a checksum, so a name that is not known here is taken for a later release's.
pub fn read<T: DeserializeOwned>(bytes: &[u8], what: &'static str) -> Result<T, RestoreError> {
    cbor4ii::serde::from_slice(bytes).map_err(|error| match error {
        // serde hands these two over only as words.
        DecodeError::Custom(words) if words.starts_with("unknown variant") || words.starts_with("unknown field") => {
            RestoreError::UnknownContents { what }
        }
        _ => RestoreError::Invalid { what },
    })
}
