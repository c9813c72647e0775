//! Messages that wait to be sent, and the bytes that they will take.

use std::collections::VecDeque;

use move_net::ClientMessage;

#[derive(Debug, Clone, Default)]
pub(super) struct Queue {
    /// Each with the length of its frame.
    messages: VecDeque<(ClientMessage, usize)>,
    bytes: usize,
}

impl Queue {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn push(&mut self, message: ClientMessage) {
        let mut frame = Vec::new();
        message.write_frame(&mut frame);
        self.bytes += frame.len();
        self.messages.push_back((message, frame.len()));
    }

    pub(super) fn pop(&mut self) -> Option<ClientMessage> {
        let (message, length) = self.messages.pop_front()?;
        self.bytes -= length;
        Some(message)
    }
}
