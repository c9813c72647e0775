//! The units that something has happened to, for a part of the scene that is not always in use.

use crate::bits::Bits;

/// It holds each slot once, and nothing until it is opened.
#[derive(Debug, Clone, Default)]
pub(crate) struct Journal {
    is_open: bool,
    noted: Bits,
    slots: Vec<u32>,
}

impl Journal {
    pub(crate) fn open(&mut self) {
        self.is_open = true;
    }

    #[inline]
    pub(crate) fn note(&mut self, slot: usize) {
        if self.is_open {
            self.add(slot);
        }
    }

    #[inline(never)]
    fn add(&mut self, slot: usize) {
        self.noted.grow(slot + 1);
        if !self.noted.has(slot) {
            self.noted.set(slot, true);
            self.slots.push(slot as u32);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(crate) fn pop(&mut self) -> Option<usize> {
        let slot = self.slots.pop()? as usize;
        self.noted.set(slot, false);
        Some(slot)
    }
}
