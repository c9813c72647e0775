//! Numbers from a binary file, in either byte order.

use crate::AssetError;

#[derive(Clone, Copy)]
pub(super) struct Bytes<'a> {
    pub(super) rest: &'a [u8],
    pub(super) is_big_endian: bool,
}

impl Bytes<'_> {
    /// Splits off `count` items of `size` bytes.
    pub(super) fn section(&mut self, count: usize, size: usize, what: &str) -> Result<Self, AssetError> {
        let taken = count.checked_mul(size).and_then(|length| self.rest.split_off(..length));
        let rest = taken.ok_or_else(|| AssetError::invalid(format!("it is cut short in {what}")))?;
        Ok(Self { rest, ..*self })
    }

    /// Most significant first. Sections are measured before they are read, so nothing reads the zeros past the end.
    fn next<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = self.rest.split_off(..N).and_then(|bytes| bytes.try_into().ok()).unwrap_or([0; N]);
        if !self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    pub(super) fn skip(&mut self, count: usize) {
        self.rest = self.rest.get(count..).unwrap_or_default();
    }

    pub(super) fn u8(&mut self) -> u8 {
        u8::from_be_bytes(self.next())
    }

    pub(super) fn u16(&mut self) -> u16 {
        u16::from_be_bytes(self.next())
    }

    pub(super) fn u32(&mut self) -> u32 {
        u32::from_be_bytes(self.next())
    }

    pub(super) fn count(&mut self) -> usize {
        self.u32() as usize
    }

    pub(super) fn float(&mut self) -> f64 {
        f32::from_be_bytes(self.next()).into()
    }

    pub(super) fn vertex(&mut self) -> [f64; 3] {
        [self.float(), self.float(), self.float()]
    }
}
