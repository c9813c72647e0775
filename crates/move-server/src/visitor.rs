//! A client that has joined a gateway, whose player is on another machine.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use move_core::Instant;
use move_net::{ClientMessage, Goodbye, Join};

use crate::outbox::Outbox;
use crate::seat::{Input, Presence, Seat};

/// The side of a connection that a scene would have.
#[doc(hidden)]
pub struct Visitor {
    pub join: Join,
    pub peer: IpAddr,
    pub(crate) seat: Arc<Seat>,
    pub(crate) outbox: Arc<Outbox>,
}

#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Visit {
    Connected,
    /// Its player may resume.
    Lost,
    /// Its player leaves the game.
    Ended,
}

impl Visitor {
    /// Appends the requests and game messages that have passed the limits, as frames.
    pub fn poll(&self, frames: &mut Vec<u8>) -> Visit {
        let mut inputs = Vec::new();
        let visit = match self.seat.poll(Instant::MIN, Duration::MAX, &mut inputs) {
            Presence::Connected(_) => Visit::Connected,
            Presence::Absent { .. } => Visit::Lost,
            Presence::Gone => Visit::Ended,
        };
        for input in inputs {
            match input {
                Input::Request(_) if visit == Visit::Ended => {}
                Input::Request(request) => ClientMessage::from(request).write_frame(frames),
                Input::Game(bytes) => ClientMessage::Game(bytes).write_frame(frames),
            }
        }
        visit
    }

    /// Queues whole frames.
    pub fn send(&self, frames: &[u8]) {
        self.outbox.write(|out| out.extend_from_slice(frames));
    }

    pub fn close(&self, goodbye: Goodbye) {
        self.outbox.close(goodbye);
    }
}
