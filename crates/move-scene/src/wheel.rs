//! Which unit wakes next: a timing wheel that gives wake-ups in order of instant, then slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use move_core::Instant;

use crate::bits::Bits;

/// A bucket spans about 65 ms, and the wheel about 8 s.
const BUCKET_BITS: u32 = 16;
const BUCKETS: i64 = 128;
/// About as many wake-ups as take the time of one read from memory.
const LEAD: usize = 6;
const CHUNK_KEYS: usize = 15;
const NO_CHUNK: u32 = u32::MAX;

/// The time within a bucket, then the slot, so that keys sort as wake-ups do.
type Key = u64;

/// Buckets are chains of these from one pool, so a steady scene allocates nothing however its wake-ups bunch.
#[derive(Debug, Clone, Copy)]
struct Chunk {
    keys: [Key; CHUNK_KEYS],
    count: u32,
    next: u32,
}

/// It keeps no instant by slot, so a key is not removed when its unit is rescheduled: the caller skips it when it comes
/// up, within one turn.
#[derive(Debug, Clone)]
pub(crate) struct Wheel {
    /// The bucket that is being served.
    current: i64,
    /// Its keys, sorted, and how many of them are served.
    due: Vec<Key>,
    served: usize,
    /// How many of them each stage of [`look_ahead`](Self::look_ahead) has shown.
    shown: [usize; 2],
    /// Keys that came for it after it was sorted.
    late: BinaryHeap<Reverse<Key>>,
    heads: Vec<u32>,
    chunks: Vec<Chunk>,
    free_chunk: u32,
    filled_buckets: Bits,
    /// Slots that wake beyond the wheel, and a bucket no later than the first of those.
    far: Bits,
    first_far: i64,
}

fn bucket_of(at: Instant) -> i64 {
    at.as_micros() >> BUCKET_BITS
}

fn place_of(bucket: i64) -> usize {
    (bucket & (BUCKETS - 1)) as usize
}

impl Wheel {
    pub(crate) fn new(now: Instant) -> Self {
        let mut filled_buckets = Bits::default();
        filled_buckets.grow(BUCKETS as usize);
        Self {
            current: bucket_of(now),
            due: Vec::new(),
            served: 0,
            shown: [0; 2],
            late: BinaryHeap::new(),
            heads: vec![NO_CHUNK; BUCKETS as usize],
            chunks: Vec::new(),
            free_chunk: NO_CHUNK,
            filled_buckets,
            far: Bits::default(),
            first_far: i64::MAX,
        }
    }

    pub(crate) fn grow(&mut self, slots: usize) {
        self.far.grow(slots);
    }

    /// Adds a wake-up, unless it is never. `at` must not be before the last limit given to [`pop`](Self::pop), unless that
    /// call is still being followed up.
    #[inline(always)]
    pub(crate) fn schedule(&mut self, slot: usize, at: Instant) {
        if at == Instant::MAX {
            return;
        }
        let bucket = bucket_of(at);
        let key = ((at.as_micros() & ((1 << BUCKET_BITS) - 1)) as Key) << 32 | slot as Key;
        if bucket == self.current {
            self.late.push(Reverse(key));
        } else if bucket < self.current + BUCKETS {
            self.push(place_of(bucket), key);
        } else {
            self.far.set(slot, true);
            self.first_far = self.first_far.min(bucket);
        }
    }

    #[inline]
    fn push(&mut self, place: usize, key: Key) {
        let head = self.heads[place];
        match self.chunks.get_mut(head as usize) {
            Some(chunk) if (chunk.count as usize) < CHUNK_KEYS => {
                chunk.keys[chunk.count as usize] = key;
                chunk.count += 1;
            }
            _ => {
                let chunk = Chunk { keys: [key; CHUNK_KEYS], count: 1, next: head };
                if let Some(free) = self.chunks.get_mut(self.free_chunk as usize) {
                    self.heads[place] = std::mem::replace(&mut self.free_chunk, free.next);
                    *free = chunk;
                } else {
                    self.heads[place] = self.chunks.len() as u32;
                    self.chunks.push(chunk);
                }
                self.filled_buckets.set(place, true);
            }
        }
    }

    /// Takes the next wake-up that is due by `limit`. `wake_of` gives the present wake-up of a slot.
    #[inline]
    pub(crate) fn pop(&mut self, limit: Instant, wake_of: &impl Fn(usize) -> Instant) -> Option<(usize, Instant)> {
        loop {
            let sorted = self.due.get(self.served).copied();
            let late = self.late.peek().map(|key| key.0);
            let Some(key) = sorted.filter(|&sorted| late.is_none_or(|late| sorted <= late)).or(late) else {
                self.turn(bucket_of(limit), wake_of)?;
                continue;
            };
            let slot = key as u32 as usize;
            let at = Instant::from_micros(self.current << BUCKET_BITS | (key >> 32) as i64);
            if at > limit {
                return None;
            }
            if sorted == Some(key) {
                self.served += 1;
            } else {
                self.late.pop();
            }
            return Some((slot, at));
        }
    }

    /// Shows each sorted slot to `early` some wake-ups before its turn, and then to `soon`.
    #[inline]
    pub(crate) fn look_ahead(&mut self, early: impl Fn(usize), soon: impl Fn(usize)) {
        let mut show = |stage: usize, lead: usize, visit: &dyn Fn(usize)| {
            while let Some(&key) = self.due.get(self.shown[stage]).filter(|_| self.shown[stage] < self.served + lead) {
                visit(key as u32 as usize);
                self.shown[stage] += 1;
            }
        };
        show(0, 2 * LEAD, &early);
        show(1, LEAD, &soon);
    }

    /// Moves on to the next bucket that may hold anything, but not past `last`. `None` if it is there already.
    #[inline(never)]
    fn turn(&mut self, last: i64, wake_of: &dyn Fn(usize) -> Instant) -> Option<()> {
        if self.current >= last {
            return None;
        }
        let from = place_of(self.current + 1);
        let filled = self.filled_buckets.next(from).or_else(|| self.filled_buckets.next(0));
        let filled = filled.map_or(i64::MAX, |place| self.current + 1 + place_of(place as i64 - from as i64) as i64);
        // Far slots are brought in half a turn ahead, so that they are looked through only twice a turn.
        let fetch = self.first_far.saturating_sub(BUCKETS / 2).max(self.current + 1);
        self.current = filled.min(fetch).min(last);

        let place = place_of(self.current);
        self.due.clear();
        self.served = 0;
        self.shown = [0; 2];
        let mut next = std::mem::replace(&mut self.heads[place], NO_CHUNK);
        while let Some(chunk) = self.chunks.get_mut(next as usize) {
            self.due.extend_from_slice(&chunk.keys[..chunk.count as usize]);
            let emptied = next;
            next = chunk.next;
            chunk.next = self.free_chunk;
            self.free_chunk = emptied;
        }
        self.filled_buckets.set(place, false);
        self.due.sort_unstable();
        if self.current >= fetch {
            self.fetch_far(wake_of);
        }
        Some(())
    }

    fn fetch_far(&mut self, wake_of: &dyn Fn(usize) -> Instant) {
        self.first_far = i64::MAX;
        let mut from = 0;
        while let Some(slot) = self.far.next(from) {
            self.far.set(slot, false);
            // A slot that has been rescheduled nearer gets a second key, which is skipped like any other.
            self.schedule(slot, wake_of(slot));
            from = slot + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_same_order_as_sorting() {
        let (mut wheel, mut model) = (Wheel::new(Instant::from_micros(-5000)), [Instant::MAX; 200]);
        wheel.grow(model.len());
        let (mut state, mut now, mut popped) = (1_u64, -5000, 0);
        let mut random = |bits: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 24) as i64 & ((1 << ((state >> 58) % bits)) - 1)
        };
        for round in 0..20_000 {
            let (slot, at) = (round * 7 % model.len(), Instant::from_micros(now + random(36)));
            model[slot] = at;
            wheel.schedule(slot, at);
            now += random(26);
            let limit = Instant::from_micros(now);
            loop {
                let first = model.iter().copied().zip(0..).min().filter(|&(at, _)| at <= limit);
                let live =
                    std::iter::from_fn(|| wheel.pop(limit, &|slot| model[slot])).find(|&(slot, at)| model[slot] == at);
                assert_eq!(live, first.map(|(at, slot)| (slot, at)));
                let Some((_, slot)) = first else { break };
                (model[slot], popped) = (Instant::MAX, popped + 1);
            }
        }
        assert!(popped > 10_000);
    }
}
