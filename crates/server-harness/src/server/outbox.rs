//! The bytes that wait for one connection. Writing to it never blocks, so no client can hold a tick up.

use std::mem;

use move_net::{Goodbye, Reason, ServerMessage};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

#[derive(Debug)]
pub(super) struct Outbox {
    limit_bytes: usize,
    state: Mutex<State>,
    filled: Notify,
    closed: CancellationToken,
}

#[derive(Debug, Default)]
struct State {
    /// Whole frames.
    waiting: Vec<u8>,
    /// What the writer has taken and not yet finished.
    writing_bytes: usize,
    goodbye: Option<Goodbye>,
}

impl Outbox {
    pub(super) fn new(limit_bytes: usize) -> Self {
        Self { limit_bytes, state: Mutex::default(), filled: Notify::new(), closed: CancellationToken::new() }
    }

    /// Queues whole frames. If the queue is already over its limit, it closes instead.
    pub(super) fn write(&self, frames: impl FnOnce(&mut Vec<u8>)) {
        let mut state = self.state.lock();
        if state.waiting.len() + state.writing_bytes > self.limit_bytes {
            state.waiting = Vec::new();
            drop(state);
            self.close(Goodbye::new(Reason::NotReading, format!("over {} bytes are unread", self.limit_bytes)));
        } else if state.goodbye.is_none() {
            frames(&mut state.waiting);
            self.filled.notify_one();
        }
    }

    pub(super) fn send(&self, message: &ServerMessage) {
        self.write(|out| message.write_frame(out));
    }

    /// Queues the last message. Only the first call counts.
    pub(super) fn close(&self, goodbye: Goodbye) {
        let mut state = self.state.lock();
        if state.goodbye.is_none() {
            ServerMessage::Goodbye(goodbye.clone()).write_frame(&mut state.waiting);
            state.goodbye = Some(goodbye);
            self.filled.notify_one();
            self.closed.cancel();
        }
    }

    /// Waits until it is closed.
    pub(super) async fn goodbye(&self) -> Goodbye {
        self.closed.cancelled().await;
        self.state.lock().goodbye.clone().expect("it is set before closing")
    }

    /// Replaces `written` with the next bytes to write. False means that there will be no more.
    pub(super) async fn take(&self, written: &mut Vec<u8>) -> bool {
        written.clear();
        loop {
            {
                let mut state = self.state.lock();
                mem::swap(written, &mut state.waiting);
                state.writing_bytes = written.len();
                if !written.is_empty() || state.goodbye.is_some() {
                    return !written.is_empty();
                }
            }
            self.filled.notified().await;
        }
    }
}
