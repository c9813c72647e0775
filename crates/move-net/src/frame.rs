//! Cuts a stream of bytes into messages, each behind its length as a varint.

use alloc::vec::Vec;

use crate::wire::put_varint;

/// As in Java, a length has 32 bits.
const LENGTH_BYTES_MAX: u32 = 5;

/// Why a stream cannot be framed. Nothing after it can be trusted, so the connection must end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// A frame is over the limit.
    #[error("a frame has {length} bytes, and at most {limit} are allowed")]
    TooLong {
        /// What its prefix says.
        length: u64,
        /// The framer's limit.
        limit: usize,
    },
    /// A length does not end.
    #[error("the length of a frame has more than {LENGTH_BYTES_MAX} bytes")]
    BadLength,
}

/// Finds the frames in bytes that arrive split anywhere.
///
/// It copies only frames that are split, and never holds more than one.
///
/// ```
/// use move_net::{Framer, write_frame};
///
/// let mut stream = Vec::new();
/// write_frame(b"hello", &mut stream);
/// let (mut first, mut second) = stream.split_at(3);
///
/// let mut framer = Framer::new(1024);
/// assert_eq!(framer.next_frame(&mut first)?, None);
/// assert_eq!(framer.next_frame(&mut second)?, Some(&b"hello"[..]));
/// # Ok::<(), move_net::FrameError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Framer {
    limit: usize,
    stage: Stage,
    partial: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Length { value: u64, bytes_read: u32 },
    Body { length: usize },
    Failed(FrameError),
}

const BETWEEN_FRAMES: Stage = Stage::Length { value: 0, bytes_read: 0 };

impl Framer {
    /// A framer for frames of at most `limit` bytes, not counting the length.
    pub fn new(limit: usize) -> Self {
        Self { limit, stage: BETWEEN_FRAMES, partial: Vec::new() }
    }

    /// Takes bytes off the front of `input` until a frame is whole. `None` means that all of `input` is taken.
    ///
    /// # Errors
    /// A [`FrameError`] as soon as the length is read, and the same one on every later call.
    pub fn next_frame<'frame, 'input: 'frame>(
        &'frame mut self,
        input: &mut &'input [u8],
    ) -> Result<Option<&'frame [u8]>, FrameError> {
        let length = loop {
            match self.stage {
                Stage::Failed(error) => return Err(error),
                Stage::Body { length } => break length,
                Stage::Length { value, bytes_read } => {
                    let Some(&byte) = input.split_off_first() else { return Ok(None) };
                    self.partial.clear();
                    self.stage = self.after_length_byte(value, bytes_read, byte);
                }
            }
        };
        let (taken, rest) = input.split_at(input.len().min(length - self.partial.len()));
        *input = rest;
        if taken.len() < length {
            self.partial.extend_from_slice(taken);
            if self.partial.len() < length {
                return Ok(None);
            }
        }
        self.stage = BETWEEN_FRAMES;
        Ok(Some(if taken.len() == length { taken } else { &self.partial }))
    }

    /// Whether the stream could end here without cutting a frame short.
    pub fn is_between_frames(&self) -> bool {
        self.stage == BETWEEN_FRAMES
    }

    fn after_length_byte(&self, value: u64, bytes_read: u32, byte: u8) -> Stage {
        let (value, bytes_read) = (value | u64::from(byte & 0x7f) << (7 * bytes_read), bytes_read + 1);
        match usize::try_from(value) {
            _ if byte >= 0x80 && bytes_read == LENGTH_BYTES_MAX => Stage::Failed(FrameError::BadLength),
            _ if byte >= 0x80 => Stage::Length { value, bytes_read },
            Ok(length) if length <= self.limit => Stage::Body { length },
            _ => Stage::Failed(FrameError::TooLong { length: value, limit: self.limit }),
        }
    }
}

/// Appends `payload` behind its length, as Java's `writeDelimitedTo` does.
pub fn write_frame(payload: &[u8], out: &mut Vec<u8>) {
    put_varint(out, payload.len() as u64);
    out.extend_from_slice(payload);
}
