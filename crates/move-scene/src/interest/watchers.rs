//! By unit, the clients that see it.

use std::mem;

use move_core::prefetch;

use super::retain::keep;

/// About as many crossings as take the time of one read from memory.
const LEAD: usize = 16;

/// Clients come and go far more often than a unit changes. So each coming or going is only appended, with no search,
/// and the pairs are cancelled when the list is read or full.
#[derive(Debug, Clone, Default)]
struct Log {
    /// Those that are here an odd number of times see the unit.
    clients: Vec<u32>,
    count: u32,
}

#[derive(Debug, Clone, Copy)]
struct Crossing {
    slot: u32,
    client: u32,
    is_entering: bool,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Watchers {
    crossings: Vec<Crossing>,
    logs: Vec<Log>,
    /// Scratch, by client. All false between calls.
    is_odd: Vec<bool>,
}

impl Log {
    #[inline(never)]
    fn cancel_pairs(&mut self, is_odd: &mut [bool]) {
        self.clients.iter().for_each(|&client| is_odd[client as usize] ^= true);
        keep(&mut self.clients, |client| mem::take(&mut is_odd[client as usize]));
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

    /// Notes that units came into a client's view, or left it. It counts from the next [`settle`](Self::settle).
    pub(super) fn cross(&mut self, client: u32, slots: &[u32], is_entering: bool) {
        self.crossings.extend(slots.iter().map(|&slot| Crossing { slot, client, is_entering }));
    }

    pub(super) fn settle(&mut self) {
        for (place, &Crossing { slot, client, is_entering }) in self.crossings.iter().enumerate() {
            let log_ahead =
                |lead| self.crossings.get(place + lead).map(|crossing: &Crossing| &self.logs[crossing.slot as usize]);
            log_ahead(2 * LEAD).into_iter().for_each(|log| prefetch(log, usize::MAX));
            log_ahead(LEAD).and_then(|log| log.clients.last()).into_iter().for_each(|last| prefetch(last, usize::MAX));
            let log = &mut self.logs[slot as usize];
            log.append(client, &mut self.is_odd);
            log.count = if is_entering { log.count + 1 } else { log.count - 1 };
        }
        self.crossings.clear();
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
