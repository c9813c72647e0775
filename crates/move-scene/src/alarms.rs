//! One instant for each slot, and which comes first. Unlike the wheel, it can be asked without moving on.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use move_core::Instant;

#[derive(Debug, Clone, Copy)]
struct Alarm {
    at: Instant,
    /// The instant under which it is in the queue: no later than `at`. Putting an alarm off then costs nothing.
    queued: Instant,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Alarms {
    by_slot: Vec<Alarm>,
    queue: BinaryHeap<Reverse<(Instant, u32)>>,
}

impl Alarms {
    /// Replaces the slot's alarm. [`Instant::MAX`] is never.
    pub(crate) fn set(&mut self, slot: usize, at: Instant) {
        if slot >= self.by_slot.len() {
            self.by_slot.resize(slot + 1, Alarm { at: Instant::MAX, queued: Instant::MAX });
        }
        let alarm = &mut self.by_slot[slot];
        alarm.at = at;
        if at < alarm.queued {
            alarm.queued = at;
            self.queue.push(Reverse((at, slot as u32)));
            if self.queue.len() > 2 * self.by_slot.len() + 64 {
                self.drop_stale_entries();
            }
        }
    }

    fn drop_stale_entries(&mut self) {
        let live = self.by_slot.iter().zip(0..).filter(|(alarm, _)| alarm.queued < Instant::MAX);
        self.queue.clear();
        self.queue.extend(live.map(|(alarm, slot)| Reverse((alarm.queued, slot))));
    }

    /// No alarm is earlier than this.
    pub(crate) fn earliest(&self) -> Instant {
        self.queue.peek().map_or(Instant::MAX, |&Reverse((at, _))| at)
    }

    /// Takes an alarm that is due.
    pub(crate) fn pop(&mut self, now: Instant) -> Option<usize> {
        while self.earliest() <= now {
            let Reverse((queued, slot)) = self.queue.pop()?;
            let alarm = &mut self.by_slot[slot as usize];
            if alarm.queued != queued {
                continue;
            }
            let at = alarm.at;
            *alarm = Alarm { at: Instant::MAX, queued: Instant::MAX };
            if at <= now && at < Instant::MAX {
                return Some(slot as usize);
            }
            self.set(slot as usize, at);
        }
        None
    }
}
