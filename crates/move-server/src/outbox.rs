//! The bytes that wait for one connection. Writing to it never blocks, so no client can hold a tick up.

use std::mem;
#[cfg(feature = "sockets")]
use std::task::Poll;
use std::task::Waker;

use move_net::{Goodbye, Reason, ServerMessage};
use parking_lot::Mutex;
#[cfg(feature = "sockets")]
use prometheus_client::metrics::counter::Counter;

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
    /// It is woken only for the goodbye.
    goodbye_waker: Option<Waker>,
}

impl State {
    fn close(&mut self, goodbye: Goodbye) {
        if self.goodbye.is_none() {
            ServerMessage::Goodbye(goodbye.clone()).write_frame(&mut self.waiting);
            self.goodbye = Some(goodbye);
            self.wake();
            self.goodbye_waker.take().into_iter().for_each(Waker::wake);
        }
    }

    fn take(&mut self, bytes: &mut Vec<u8>) -> usize {
        bytes.clear();
        mem::swap(bytes, &mut self.waiting);
        mem::replace(&mut self.sending_bytes, bytes.len())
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
        self.state.lock().take(bytes)
    }

    pub(crate) fn set_waker(&self, waker: &Waker) {
        keep(&mut self.state.lock().waker, waker);
    }

    /// A waker can keep a whole task's memory alive, and an outbox outlives its connection until the next tick.
    pub(crate) fn clear_waker(&self) {
        let mut state = self.state.lock();
        state.waker = None;
        state.goodbye_waker = None;
    }
}

#[cfg(feature = "sockets")]
impl Outbox {
    /// Replaces `bytes` with the next to write, and counts the last as sent. False means that there will be no more.
    pub(crate) fn poll_take(&self, bytes: &mut Vec<u8>, waker: &Waker, sent_bytes: &Counter) -> Poll<bool> {
        let mut state = self.state.lock();
        if let count @ 1.. = state.take(bytes) {
            sent_bytes.inc_by(count as u64);
        }
        if bytes.is_empty() && state.goodbye.is_none() {
            keep(&mut state.waker, waker);
            return Poll::Pending;
        }
        Poll::Ready(!bytes.is_empty())
    }

    pub(crate) fn poll_goodbye(&self, waker: &Waker) -> Poll<()> {
        let mut state = self.state.lock();
        if state.goodbye.is_some() {
            return Poll::Ready(());
        }
        keep(&mut state.goodbye_waker, waker);
        Poll::Pending
    }
}

fn keep(slot: &mut Option<Waker>, waker: &Waker) {
    if !slot.as_ref().is_some_and(|old| old.will_wake(waker)) {
        *slot = Some(waker.clone());
    }
}
