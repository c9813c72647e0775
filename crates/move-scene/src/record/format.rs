//! The bytes of a recording: `SFRC`, a little-endian 16-bit version, then entries.
//!
//! An entry is its length and its CRC-32, each little-endian in 32 bits, and then itself in postcard's encoding.
//! The first is a saved scene.

use move_core::{Instant, Request, RestoreError, Role, SpeedTable, UnitId};
use serde::{Deserialize, Serialize};

use crate::{ClientId, Command, Unit};

const MAGIC: [u8; 4] = *b"SFRC";
const VERSION: u16 = 1;

/// The format stores a variant's place, so new ones go at the end.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Input {
    Start(Vec<u8>),
    /// No input: the digest of every unit's state.
    Check(u64),
    Request(ClientId, Box<Request>),
    Command(UnitId, Command),
    Spawn(Unit),
    Despawn(UnitId),
    Extract(UnitId),
    Adopt(Vec<u8>, u32),
    Connect,
    Disconnect(ClientId),
    Reconnect(ClientId),
    GiveControl(ClientId, Role, UnitId),
    TakeControl(UnitId),
    Board {
        passenger: UnitId,
        carrier: UnitId,
    },
    SetSpeedTable(SpeedTable),
    SetTerrain(Vec<u8>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) at: Instant,
    /// The low half of the digest of all events since the start.
    pub(super) events: u32,
    pub(super) input: Input,
}

pub(super) fn header() -> Vec<u8> {
    MAGIC.into_iter().chain(VERSION.to_le_bytes()).collect()
}

pub(super) fn skip_header(bytes: &[u8]) -> Result<&[u8], RestoreError> {
    let rest = bytes.strip_prefix(&MAGIC).ok_or(RestoreError::WrongKind { expected: "a recording" })?;
    let (version, rest) = rest.split_first_chunk().ok_or(RestoreError::Damaged)?;
    match u16::from_le_bytes(*version) {
        VERSION => Ok(rest),
        found => Err(RestoreError::UnknownVersion { found, newest: VERSION }),
    }
}

impl Entry {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        out.extend([0; 8]);
        *out = postcard::to_extend(self, std::mem::take(out)).expect("plain data can always be written to memory");
        let (head, body) = out[start..].split_at_mut(8);
        head[..4].copy_from_slice(&(body.len() as u32).to_le_bytes());
        head[4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }

    /// `None` if the bytes end before the entry does.
    pub(super) fn read(bytes: &mut &[u8]) -> Option<Result<Self, RestoreError>> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (checksum, rest) = rest.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        *bytes = rest;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Some(Err(RestoreError::Damaged));
        }
        Some(postcard::from_bytes(body).map_err(|_| RestoreError::Invalid { what: "an entry" }))
    }
}
