//! Requests and events on their way out of the client.

use std::collections::VecDeque;

use move_core::{Instant, Request};

use crate::ClientEvent;

/// A game that polls each frame never comes near these. Past them the oldest are dropped.
const REQUESTS_MAX: usize = 1024;
const EVENTS_MAX: usize = 1 << 18;

#[derive(Debug, Clone, Default)]
pub(crate) struct Outbox {
    pub(crate) requests: VecDeque<Request>,
    pub(crate) events: VecDeque<ClientEvent>,
    /// What each request echoes, if the server asks for that, and what the last one did.
    pub(crate) seen: Option<Instant>,
    pub(crate) echoed: Option<Instant>,
}

impl Outbox {
    pub(crate) fn send(&mut self, mut request: Request) {
        request.seen = self.seen;
        self.echoed = self.seen;
        if self.requests.len() >= REQUESTS_MAX {
            self.requests.pop_front();
        }
        self.requests.push_back(request);
    }

    pub(crate) fn tell(&mut self, event: ClientEvent) {
        if self.events.len() >= EVENTS_MAX {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}
