//! When each run takes its next step.
//!
//! Most runs are not due in a given frame. So the times sit in a plain array, which is scanned only in frames where
//! one is due, and only those that are due get sorted.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::handle::Handle;
use super::slab::make_room;
use crate::time::{NEVER, Nanos};

const CLOSED: Nanos = -1;

pub(super) struct Agenda {
    /// By slot.
    due: Vec<Nanos>,
    /// No run outside `frame` and `added` is due before this.
    earliest: Nanos,
    /// The end of the frame that is being played.
    horizon: Nanos,
    /// What was due when the frame began, latest first. An entry that disagrees with `due` is out of date.
    frame: Vec<(Nanos, Handle)>,
    /// How much of `frame` has not been in a batch.
    unbatched: usize,
    /// What has become due since.
    added: BinaryHeap<Reverse<(Nanos, Handle)>>,
}

impl Agenda {
    pub(super) const fn new() -> Self {
        Self {
            due: Vec::new(),
            earliest: NEVER,
            horizon: CLOSED,
            frame: Vec::new(),
            unbatched: 0,
            added: BinaryHeap::new(),
        }
    }

    pub(super) fn admit(&mut self, handle: Handle, at: Nanos) {
        if self.due.len() <= handle.slot as usize {
            self.due.push(NEVER);
            make_room(&mut self.frame, self.due.len());
            self.added.reserve(self.due.len().saturating_sub(self.added.len()));
        }
        self.schedule(handle, at);
    }

    pub(super) fn schedule(&mut self, handle: Handle, at: Nanos) {
        let before = core::mem::replace(&mut self.due[handle.slot as usize], at);
        if at > self.horizon {
            self.earliest = self.earliest.min(at);
        } else if at != before {
            self.added.push(Reverse((at, handle)));
        }
    }

    pub(super) fn open(&mut self, horizon: Nanos, handle_in: impl Fn(u32) -> Handle) {
        self.close();
        self.horizon = horizon;
        if self.earliest > horizon {
            return;
        }
        self.earliest = NEVER;
        for (slot, &at) in (0..).zip(&self.due) {
            if at <= horizon {
                self.frame.push((at, handle_in(slot)));
            } else {
                self.earliest = self.earliest.min(at);
            }
        }
        self.frame.sort_unstable_by(|a, b| b.cmp(a));
        self.unbatched = self.frame.len();
    }

    /// The next entry in this frame: by time, and then by the order in which the runs were started.
    pub(super) fn pop(&mut self, is_live: impl Fn(Handle) -> bool) -> Option<(Nanos, Handle)> {
        loop {
            let (at, handle) = match (self.frame.last(), self.added.peek()) {
                (Some(listed), Some(Reverse(added))) if listed < added => self.frame.pop()?,
                (_, Some(_)) => self.added.pop()?.0,
                (_, None) => self.frame.pop()?,
            };
            let due = &mut self.due[handle.slot as usize];
            if *due == at && is_live(handle) {
                *due = NEVER;
                return Some((at, handle));
            }
        }
    }

    /// The next `count` runs of this frame, once for every `count` that are popped.
    pub(super) fn next_batch(&mut self, count: usize) -> &[(Nanos, Handle)] {
        if self.frame.len() > self.unbatched {
            return &[];
        }
        self.unbatched = self.frame.len().saturating_sub(count);
        &self.frame[self.unbatched..]
    }

    pub(super) fn close(&mut self) {
        if !self.frame.is_empty() || !self.added.is_empty() {
            self.earliest = 0;
        }
        self.horizon = CLOSED;
        self.frame.clear();
        self.added.clear();
    }
}
