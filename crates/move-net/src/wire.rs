//! Protobuf's wire format, for the messages that are read or written by hand.
//!
//! Where parsers differ, this follows Google's: bits past the 64th of a varint are dropped, and a known field with the
//! wrong wire type is an unknown field.

use alloc::vec::Vec;
use core::time::Duration;

use move_core::Instant;
use prost::Message;

use crate::DecodeError;

pub(crate) const VARINT: u32 = 0;
const FIXED_64: u32 = 1;
pub(crate) const BYTES: u32 = 2;
const GROUP_START: u32 = 3;
const GROUP_END: u32 = 4;
const FIXED_32: u32 = 5;

const VARINT_BYTES_MAX: usize = 10;
/// For a tag or a length.
const PREFIX_BYTES_MAX: usize = 5;
/// As in Google's parsers.
const GROUP_DEPTH_MAX: usize = 100;

pub(crate) const fn tag(field: u32, wire_type: u32) -> u32 {
    field << 3 | wire_type
}

/// Bytes that are not protobuf. It is small, so that results stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct Malformed {
    at: usize,
    flaw: Flaw,
}

#[derive(Clone, Copy)]
enum Flaw {
    CutShort,
    LongVarint,
    LongPrefix,
    Tag,
    Length,
    GroupEnd,
    GroupDepth,
}

impl From<Malformed> for DecodeError {
    #[cold]
    fn from(Malformed { at, flaw }: Malformed) -> Self {
        let what = match flaw {
            Flaw::CutShort => "the bytes end inside a field",
            Flaw::LongVarint => "a varint has more than 10 bytes",
            Flaw::LongPrefix => "a tag or a length has more than 5 bytes",
            Flaw::Tag => "a tag has no valid field number or wire type",
            Flaw::Length => "a length reaches past the end",
            Flaw::GroupEnd => "a group ends that is not the open one",
            Flaw::GroupDepth => "groups are more than 100 deep",
        };
        Self::Malformed { what, at }
    }
}

/// Reads fields. Places count from the start of the outermost message.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.at >= self.bytes.len()
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Takes the next byte if it is this one.
    #[inline(always)]
    pub(crate) fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.bytes.get(self.at) == Some(&byte);
        self.at += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    pub(crate) fn varint(&mut self) -> Result<u64, Malformed> {
        let (at, mut value) = (self.at, 0);
        for index in 0..VARINT_BYTES_MAX {
            let Some(&byte) = self.bytes.get(at + index) else { return Err(Malformed { at, flaw: Flaw::CutShort }) };
            value |= u64::from(byte & 0x7f) << (7 * index);
            if byte < 0x80 {
                self.at = at + index + 1;
                return Ok(value);
            }
        }
        Err(Malformed { at, flaw: Flaw::LongVarint })
    }

    /// A tag or a length.
    #[inline(always)]
    fn prefix(&mut self) -> Result<u64, Malformed> {
        let at = self.at;
        let value = self.varint()?;
        if self.at - at <= PREFIX_BYTES_MAX { Ok(value) } else { Err(Malformed { at, flaw: Flaw::LongPrefix }) }
    }

    #[inline(always)]
    pub(crate) fn tag(&mut self) -> Result<u32, Malformed> {
        let at = self.at;
        match u32::try_from(self.prefix()?) {
            Ok(tag) if tag >> 3 != 0 => Ok(tag),
            _ => Err(Malformed { at, flaw: Flaw::Tag }),
        }
    }

    /// The contents of a length-delimited field.
    #[inline(always)]
    pub(crate) fn nested(&mut self) -> Result<Self, Malformed> {
        let at = self.at;
        let length = self.prefix()?;
        self.take(length).ok_or(Malformed { at, flaw: Flaw::Length })
    }

    #[inline(always)]
    fn take(&mut self, length: u64) -> Option<Self> {
        let end = self.at.checked_add(usize::try_from(length).ok()?)?;
        let part = Self { bytes: self.bytes.get(..end)?, at: self.at };
        self.at = end;
        Some(part)
    }

    /// Passes over the value of the field whose tag was just read.
    #[inline(always)]
    pub(crate) fn skip(&mut self, tag: u32) -> Result<(), Malformed> {
        // By value, so that the caller's reader can live in registers.
        self.at = self.end_of_value(tag, 0)?;
        Ok(())
    }

    #[cold]
    fn end_of_value(mut self, tag: u32, depth: usize) -> Result<usize, Malformed> {
        let at = self.at;
        let fail = |flaw| Malformed { at, flaw };
        match tag & 7 {
            VARINT => _ = self.varint()?,
            BYTES => _ = self.nested()?,
            FIXED_64 => _ = self.take(8).ok_or(fail(Flaw::CutShort))?,
            FIXED_32 => _ = self.take(4).ok_or(fail(Flaw::CutShort))?,
            GROUP_START if depth == GROUP_DEPTH_MAX => return Err(fail(Flaw::GroupDepth)),
            GROUP_START => loop {
                match self.tag()? {
                    end if end == tag - GROUP_START + GROUP_END => break,
                    inner => self.at = self.end_of_value(inner, depth + 1)?,
                }
            },
            GROUP_END => return Err(fail(Flaw::GroupEnd)),
            _ => return Err(fail(Flaw::Tag)),
        }
        Ok(self.at)
    }
}

#[inline]
pub(crate) fn put_varint(out: &mut Vec<u8>, mut value: u64) {
    while value >= 0x80 {
        out.push(value as u8 | 0x80);
        value >>= 7;
    }
    out.push(value as u8);
}

#[inline]
pub(crate) fn varint_bytes(value: u64) -> usize {
    ((value | 1).ilog2() / 7 + 1) as usize
}

pub(crate) fn put_number(out: &mut Vec<u8>, field: u32, value: u64) {
    put_varint(out, tag(field, VARINT).into());
    put_varint(out, value);
}

/// Starts a length-delimited field.
#[inline]
pub(crate) fn put_header(out: &mut Vec<u8>, field: u32, length: usize) {
    put_varint(out, tag(field, BYTES).into());
    put_varint(out, length as u64);
}

/// Appends what `write` does, behind its length.
pub(crate) fn put_delimited(out: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    write(out);
    let length = (out.len() - start) as u64;
    put_varint(out, length);
    out[start..].rotate_right(varint_bytes(length));
}

pub(crate) fn put_nested(out: &mut Vec<u8>, field: u32, write: impl FnOnce(&mut Vec<u8>)) {
    put_varint(out, tag(field, BYTES).into());
    put_delimited(out, write);
}

pub(crate) fn put_message(out: &mut Vec<u8>, field: u32, message: &impl Message) {
    put_header(out, field, message.encoded_len());
    message.encode(out).expect("a Vec has room");
}

#[inline]
pub(crate) fn zigzag(value: impl Into<i64>) -> u64 {
    let value = value.into();
    (value << 1 ^ value >> 63) as u64
}

#[inline]
pub(crate) fn unzigzag(value: u64) -> i64 {
    (value >> 1) as i64 ^ -((value & 1) as i64)
}

/// Rounds down, and saturates at 49 days.
pub(crate) fn millis(span: Duration) -> u32 {
    span.as_millis().try_into().unwrap_or(u32::MAX)
}

pub(crate) fn from_millis(millis: u32) -> Duration {
    Duration::from_millis(millis.into())
}

pub(crate) fn whole_millis(instant: Instant) -> i64 {
    instant.as_micros().div_euclid(1000)
}

pub(crate) fn from_whole_millis(millis: i64) -> Instant {
    Instant::from_micros(millis.saturating_mul(1000))
}
