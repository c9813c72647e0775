//! By unit, the clients that see it.

use std::hint::black_box;
use std::mem;

/// Clients come and go far more often than a unit changes. So each coming or going is only appended, with no search,
/// and the pairs are cancelled when the list is read or full.
#[derive(Debug, Clone, Default)]
struct Log {
    /// Those that are here an odd number of times see the unit.
    clients: Vec<u32>,
    count: u32,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Watchers {
    logs: Vec<Log>,
    /// Scratch, by client. All false between calls.
    is_odd: Vec<bool>,
}

impl Log {
    #[inline(never)]
    fn cancel_pairs(&mut self, is_odd: &mut [bool]) {
        self.clients.iter().for_each(|&client| is_odd[client as usize] ^= true);
        super::sweep::keep(&mut self.clients, |client| mem::take(&mut is_odd[client as usize]));
    }

    #[inline]
    fn append(&mut self, client: u32, is_odd: &mut [bool]) {
        if self.clients.len() == self.clients.capacity() {
            self.cancel_pairs(is_odd);
            self.clients.reserve(self.clients.len() / 2);
        }
        self.clients.push(client);
    }
}

impl Watchers {
    pub(super) fn grow(&mut self, slots: usize, clients: usize) {
        self.logs.resize_with(slots, Log::default);
        self.is_odd.resize(clients, false);
    }

    /// See [`Units::read_ahead`](crate::units::Units::read_ahead).
    #[inline]
    pub(super) fn read_ahead<'a>(&self, slots: impl Iterator<Item = &'a u32>) {
        black_box(slots.filter_map(|&slot| self.logs[slot as usize].clients.last()).fold(0, |sum, last| sum ^ last));
    }

    #[inline]
    pub(super) fn enter(&mut self, slot: usize, client: u32) {
        self.logs[slot].append(client, &mut self.is_odd);
        self.logs[slot].count += 1;
    }

    #[inline]
    pub(super) fn leave(&mut self, slot: usize, client: u32) {
        self.logs[slot].append(client, &mut self.is_odd);
        self.logs[slot].count -= 1;
    }

    pub(super) fn is_unseen(&self, slot: usize) -> bool {
        self.logs[slot].count == 0
    }

    pub(super) fn of(&mut self, slot: usize) -> &[u32] {
        let log = &mut self.logs[slot];
        if log.clients.len() != log.count as usize {
            log.cancel_pairs(&mut self.is_odd);
        }
        &log.clients
    }

    /// Forgets a unit, and gives its watchers. `None` if its slot has never been published.
    pub(super) fn remove(&mut self, slot: usize) -> Option<Vec<u32>> {
        let mut log = mem::take(self.logs.get_mut(slot)?);
        log.cancel_pairs(&mut self.is_odd);
        Some(log.clients)
    }
}
