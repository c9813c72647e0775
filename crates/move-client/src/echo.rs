//! Telling the server how late the client is, and the game when the link has stalled.

use std::time::Duration;

use move_core::{Instant, Request, Update};

use crate::ClientEvent;
use crate::outbox::Outbox;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Echo {
    /// While the server asks for echoes: how often.
    every: Option<Duration>,
    /// When the last update came that withheld nothing, or else the first, on the client's clock.
    heard_at: Instant,
    is_withheld: bool,
    pub(crate) is_stalled: bool,
}

impl Echo {
    /// After an update's notices. What those made the client send has the time before, so a stall that ends in a
    /// reconnection is still proved by the requests that make up for it.
    pub(crate) fn hear(&mut self, now: Instant, update: &Update, every: Option<Duration>, out: &mut Outbox) {
        let heard_at = if update.is_withheld && self.every.is_some() { self.heard_at } else { now };
        *self = Self { every, heard_at, is_withheld: update.is_withheld, ..*self };
        out.seen = every.map(|_| update.now);
    }

    /// If one is due. Time in which nothing came is not echoed, as that would look like a cheater's lateness.
    pub(crate) fn poll(&self, out: &mut Outbox) -> Option<Request> {
        let (seen, every) = out.seen.zip(self.every)?;
        // An earlier time is from another server's clock.
        let is_due = out
            .echoed
            .is_none_or(|echoed| seen < echoed || (seen > echoed && (self.is_withheld || seen.since(echoed) >= every)));
        is_due.then(|| Request::echo(*out.echoed.insert(seen)))
    }

    pub(crate) fn check_for_stall(&mut self, now: Instant, silence_max: Duration, out: &mut Outbox) {
        let is_stalled = self.every.is_some() && now.since(self.heard_at) > silence_max;
        if std::mem::replace(&mut self.is_stalled, is_stalled) != is_stalled {
            out.tell(if is_stalled { ClientEvent::Stalled } else { ClientEvent::Recovered });
        }
    }
}
