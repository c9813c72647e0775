//! Time passing, and what happened in it.

use std::time::Duration;

use move_core::{Event, Instant, Terrain};

use super::Scene;

impl<T: Terrain> Scene<T> {
    /// Lets time pass. Units' state and events are the same to the bit however it is cut up.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
    /// scene.travel(wolf, [9000, 0, 0])?;
    /// scene.advance(Duration::from_millis(50));
    /// assert_eq!(scene.unit(wolf).unwrap().position(), Point::new(25, 0, 0));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    pub fn advance(&mut self, span: Duration) {
        self.advance_to(self.now + span);
    }

    /// Lets time pass until `to`. An earlier instant does nothing.
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// scene.advance_to(Instant::from_millis(100));
    /// scene.advance_to(Instant::from_millis(50));
    /// assert_eq!(scene.now(), Instant::from_millis(100));
    /// ```
    pub fn advance_to(&mut self, to: Instant) {
        self.now = self.now.max(to);
        self.wake_units();
        #[cfg(feature = "save")]
        self.record_time();
    }

    /// What has happened since the last call, in order of time. Events are kept until they are drained, so do it each tick.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
    /// scene.travel(wolf, [60, 0, 0])?;
    /// scene.advance(Duration::from_secs(1));
    /// // Each has its own instant, and not the tick's.
    /// let arrival = scene.drain_events().find(|event| matches!(event.kind, EventKind::Arrived { .. }));
    /// assert_eq!(arrival.unwrap().at, Instant::from_millis(120));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        #[cfg(feature = "save")]
        if let Some(recorder) = &mut self.recorder {
            recorder.before_drain(&self.events);
        }
        self.events.drain(..)
    }
}
