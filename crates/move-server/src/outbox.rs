//! The bytes that wait for one connection. Writing to it never blocks, so no client can hold a tick up.

use std::mem;
use std::task::Waker;

use move_net::{Goodbye, Reason, ServerMessage};
use parking_lot::Mutex;

#[derive(Debug)]
pub(crate) struct Outbox {
    limit_bytes: usize,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    /// Whole frames.
    waiting: Vec<u8>,
    /// What the transport has taken and not yet finished.
    sending_bytes: usize,
    goodbye: Option<Goodbye>,
    waker: Option<Waker>,
}

impl State {
    fn close(&mut self, goodbye: Goodbye) {
        if self.goodbye.is_none() {
            ServerMessage::Goodbye(goodbye.clone()).write_frame(&mut self.waiting);
            self.goodbye = Some(goodbye);
            self.wake();
        }
    }

    fn wake(&self) {
        if let Some(waker) = &self.waker {
            waker.wake_by_ref();
        }
    }
}

impl Outbox {
    pub(crate) fn new(limit_bytes: usize) -> Self {
        Self { limit_bytes, state: Mutex::default() }
    }

    /// Queues whole frames. If the queue is already over its limit, it closes instead.
    pub(crate) fn write(&self, frames: impl FnOnce(&mut Vec<u8>)) {
        let mut state = self.state.lock();
        if state.goodbye.is_some() {
            return;
        }
        if state.waiting.len() + state.sending_bytes > self.limit_bytes {
            state.waiting = Vec::new();
            state.close(Goodbye::new(Reason::NotReading, format!("over {} bytes are unread", self.limit_bytes)));
            return;
        }
        let was_empty = state.waiting.is_empty();
        frames(&mut state.waiting);
        if was_empty {
            state.wake();
        }
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.write(|out| message.write_frame(out));
    }

    /// Queues the last message. Only the first call counts.
    pub(crate) fn close(&self, goodbye: Goodbye) {
        self.state.lock().close(goodbye);
    }

    pub(crate) fn goodbye(&self) -> Option<Goodbye> {
        self.state.lock().goodbye.clone()
    }

    /// Replaces `bytes` with what waits. Returns how many were taken the time before, which have now been sent.
    pub(crate) fn take(&self, bytes: &mut Vec<u8>) -> usize {
        bytes.clear();
        let mut state = self.state.lock();
        mem::swap(bytes, &mut state.waiting);
        mem::replace(&mut state.sending_bytes, bytes.len())
    }

    pub(crate) fn set_waker(&self, waker: &Waker) {
        let mut state = self.state.lock();
        if !state.waker.as_ref().is_some_and(|old| old.will_wake(waker)) {
            state.waker = Some(waker.clone());
        }
    }

    /// A waker can keep a whole task's memory alive, and an outbox outlives its connection until the next tick.
    pub(crate) fn clear_waker(&self) {
        self.state.lock().waker = None;
    }
}
