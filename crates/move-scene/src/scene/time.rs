//! Time passing, and what happened in it.

use std::time::Duration;

use move_core::{Event, Instant, Terrain};

use super::Scene;

impl<T: Terrain> Scene<T> {
    /// Lets time pass. Units' state and events are the same to the bit however it is cut up.
    pub fn advance(&mut self, span: Duration) {
        self.advance_to(self.now + span);
    }

    /// Lets time pass until `to`. An earlier instant does nothing.
    pub fn advance_to(&mut self, to: Instant) {
        self.now = self.now.max(to);
        self.wake_units();
        #[cfg(feature = "save")]
        self.record_time();
    }

    /// What has happened since the last call, in order of time. Events are kept until they are drained, so do it each tick.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        #[cfg(feature = "save")]
        if let Some(recorder) = &mut self.recorder {
            recorder.before_drain(&self.events);
        }
        self.events.drain(..)
    }
}
