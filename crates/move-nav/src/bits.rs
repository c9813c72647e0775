//! Closed cells as lines of bits, so that 64 cells are tested at a time.
//!
//! A closed border surrounds the map, which ends every scan. Indices here count it: cell 0 is index 1.

use alloc::vec;
use alloc::vec::Vec;

use crate::Cell;

/// The rows of a map, or its columns. A set bit is a closed cell.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Lines {
    words: Vec<u64>,
    words_per_line: usize,
}

impl Lines {
    fn closed(lines: u32, length: u32) -> Self {
        let words_per_line = (length as usize + 2).div_ceil(64);
        Self { words: vec![!0; words_per_line * (lines as usize + 2)], words_per_line }
    }

    #[inline]
    fn line(&self, line: usize) -> &[u64] {
        &self.words[line * self.words_per_line..][..self.words_per_line]
    }

    #[inline]
    pub(crate) fn is_open(&self, line: usize, at: usize) -> bool {
        self.words[line * self.words_per_line + at / 64] >> (at % 64) & 1 == 0
    }

    #[inline]
    fn set_open(&mut self, line: usize, at: usize, open: bool) {
        let word = &mut self.words[line * self.words_per_line + at / 64];
        *word = *word & !(1 << (at % 64)) | u64::from(!open) << (at % 64);
    }

    /// Whether all of `first..=last` is open.
    #[inline]
    pub(crate) fn is_span_open(&self, line: usize, first: usize, last: usize) -> bool {
        let start = line * self.words_per_line;
        let (first_word, last_word) = (start + first / 64, start + last / 64);
        let (from_first, to_last) = (!0 << (first % 64), !0 >> (63 - last % 64));
        if first_word == last_word {
            return self.words[first_word] & from_first & to_last == 0;
        }
        self.words[first_word] & from_first == 0
            && self.words[last_word] & to_last == 0
            && self.words[first_word + 1..last_word].iter().all(|&word| word == 0)
    }

    /// The first and last index of each stretch of open cells, in order.
    pub(crate) fn open_spans(&self, line: usize) -> impl Iterator<Item = (usize, usize)> {
        let words = self.line(line);
        let find = move |from: usize, flip: u64| {
            (from / 64..words.len()).find_map(|index| {
                let found = (words[index] ^ flip) & if index == from / 64 { !0 << (from % 64) } else { !0 };
                (found != 0).then(|| index * 64 + found.trailing_zeros() as usize)
            })
        };
        let mut end = 0;
        core::iter::from_fn(move || {
            let first = find(end, !0)?;
            end = find(first, 0)?;
            Some((first, end - 1))
        })
    }

    /// Leaves a cell open only if the square of `side` cells that starts there is. Each pass doubles the square.
    fn erode(&mut self, side: usize) {
        let mut done = 1;
        while done < side {
            let step = done.min(side - done);
            for line in self.words.chunks_exact_mut(self.words_per_line) {
                for index in 0..line.len() {
                    let word = |index: usize| u128::from(line.get(index + step / 64).copied().unwrap_or(!0));
                    line[index] |= ((word(index + 1) << 64 | word(index)) >> (step % 64)) as u64;
                }
            }
            for index in 0..self.words.len() {
                self.words[index] |= self.words.get(index + step * self.words_per_line).copied().unwrap_or(!0);
            }
            done += step;
        }
    }

    /// The first index after `from` that is closed, or at which a neighbouring line opens.
    #[inline]
    pub(crate) fn next_stop(&self, line: usize, from: usize) -> usize {
        let (left, own, right) = (self.line(line - 1), self.line(line), self.line(line + 1));
        let (mut index, mut ahead) = (from / 64, !1 << (from % 64));
        let (mut left_carry, mut right_carry) = (0, 0);
        loop {
            let (left, right) = (left[index], right[index]);
            let stops = (own[index] | (left << 1 | left_carry) & !left | (right << 1 | right_carry) & !right) & ahead;
            if stops != 0 {
                return index * 64 + stops.trailing_zeros() as usize;
            }
            (index, ahead, left_carry, right_carry) = (index + 1, !0, left >> 63, right >> 63);
        }
    }

    /// The mirror image of [`next_stop`](Self::next_stop).
    #[inline]
    pub(crate) fn previous_stop(&self, line: usize, from: usize) -> usize {
        let (left, own, right) = (self.line(line - 1), self.line(line), self.line(line + 1));
        let (mut index, mut ahead) = (from / 64, !(!0 << (from % 64)));
        let (mut left_carry, mut right_carry) = (0, 0);
        loop {
            let (left, right) = (left[index], right[index]);
            let stops = (own[index] | (left >> 1 | left_carry) & !left | (right >> 1 | right_carry) & !right) & ahead;
            if stops != 0 {
                return index * 64 + 63 - stops.leading_zeros() as usize;
            }
            (index, ahead, left_carry, right_carry) = (index - 1, !0, left << 63, right << 63);
        }
    }
}

/// The cells closed to one passage, held both ways so that a scan in any direction runs along a line.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Bits {
    pub(crate) rows: Lines,
    pub(crate) columns: Lines,
}

impl Bits {
    pub(crate) fn closed(columns: u32, rows: u32) -> Self {
        Self { rows: Lines::closed(rows, columns), columns: Lines::closed(columns, rows) }
    }

    #[inline]
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.rows.is_open(cell.row as usize + 1, cell.column as usize + 1)
    }

    #[inline]
    pub(crate) fn set_open(&mut self, cell: Cell, open: bool) {
        let (x, z) = (cell.column as usize + 1, cell.row as usize + 1);
        self.rows.set_open(z, x, open);
        self.columns.set_open(x, z, open);
    }

    /// Open at the first cell of each open square of `side` cells.
    pub(crate) fn squares(&self, side: u32) -> Self {
        let mut squares = self.clone();
        squares.rows.erode(side as usize);
        squares.columns.erode(side as usize);
        squares
    }

    /// Open wherever either is.
    pub(crate) fn union(&self, other: &Self) -> Self {
        let union = |own: &Lines, other: &Lines| Lines {
            words: own.words.iter().zip(&other.words).map(|(own, other)| own & other).collect(),
            words_per_line: own.words_per_line,
        };
        Self { rows: union(&self.rows, &other.rows), columns: union(&self.columns, &other.columns) }
    }
}
