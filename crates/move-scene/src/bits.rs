//! A set of slots.

use move_core::arrayvec::ArrayVec;

/// As many units as stay in the nearest cache.
const BATCH_MAX: usize = 32;
pub(crate) type Batch = ArrayVec<usize, BATCH_MAX>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Bits(Vec<u64>);

impl Bits {
    pub(crate) fn grow(&mut self, slots: usize) {
        self.0.resize(self.0.len().max(slots.div_ceil(64)), 0);
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, is_in: bool) {
        let word = &mut self.0[slot / 64];
        *word = (*word & !(1 << (slot % 64))) | (u64::from(is_in) << (slot % 64));
    }

    #[inline]
    pub(crate) fn has(&self, slot: usize) -> bool {
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    /// The lowest slot from `from` on. Looping with this lets the set change on the way.
    #[inline]
    pub(crate) fn next(&self, from: usize) -> Option<usize> {
        let first = self.0.get(from / 64)? >> (from % 64);
        if first != 0 {
            return Some(from + first.trailing_zeros() as usize);
        }
        let word = from / 64 + 1 + self.0[from / 64 + 1..].iter().position(|&word| word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// The next slots from `from` on, which is moved past them. `None` if there are none.
    pub(crate) fn batch(&self, from: &mut usize) -> Option<Batch> {
        let batch: Batch =
            std::iter::successors(self.next(*from), |&slot| self.next(slot + 1)).take(BATCH_MAX).collect();
        *from = batch.last()? + 1;
        Some(batch)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(self.next(0), |&slot| self.next(slot + 1))
    }
}
