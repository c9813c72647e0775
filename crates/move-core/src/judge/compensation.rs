//! What the classic rule remembers of the host's speed changes.

use crate::{Fixed, Instant};

#[derive(Debug, Clone, Copy)]
pub(super) struct Compensation {
    /// The extra tolerance for recent changes.
    pub(super) distance: Fixed,
    pub(super) lasts: Instant,
    /// The deadline of a change that is held back.
    pub(super) speed_held_until: Option<Instant>,
}

impl Compensation {
    pub(super) fn new(now: Instant) -> Self {
        Self { distance: Fixed::ZERO, lasts: now, speed_held_until: None }
    }

    pub(super) fn distance_at(&self, now: Instant) -> Fixed {
        if now < self.lasts { self.distance } else { Fixed::ZERO }
    }
}
