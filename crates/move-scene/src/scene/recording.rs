//! Starting and stopping a recording, and the entries that no input causes.

use move_core::Terrain;
use serde::Serialize;

use super::{Scene, record};
use crate::digest::Digest;
use crate::error::SceneError;
use crate::recorder::{Keep, Recorder};
use crate::stored::terrain;
use crate::stored::v2::Input;

impl<T: Terrain> Scene<T> {
    /// Starts to record, from a save of the scene as it is. [`Replay`](crate::Replay) then reproduces the run to the bit.
    ///
    /// Each change to the terrain is recorded as the whole terrain.
    ///
    /// # Errors
    /// If the terrain cannot be written.
    pub fn start_recording(&mut self, keep: Keep) -> Result<(), SceneError>
    where
        T: Serialize,
    {
        let save = self.save_with(Some(terrain::store(&self.terrain)?));
        let mut recorder = Recorder::new(keep, self.now, &self.events);
        recorder.begin_span(self.now, &self.events, save);
        self.recorder = Some(Box::new(recorder));
        Ok(())
    }

    /// With [`Keep::All`], the bytes since the last call: append them to one file, which replays however it is cut off.
    /// With [`Keep::Recent`], a whole recording of the window up to now, which goes on. Empty if nothing is recorded.
    pub fn take_recording(&mut self) -> Vec<u8> {
        if self.recorder.as_ref().is_some_and(|recorder| recorder.is_window()) {
            self.record_check();
        }
        self.recorder.as_mut().map_or_else(Vec::new, |recorder| recorder.take_bytes())
    }

    /// Stops recording. Returns what [`take_recording`](Self::take_recording) would, ending with a check of the state.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        self.record_check();
        let bytes = self.take_recording();
        self.recorder = None;
        bytes
    }

    /// After time has passed.
    pub(super) fn record_time(&mut self) {
        if self.recorder.as_mut().is_some_and(|recorder| recorder.take_due_check(self.now)) {
            self.record_check();
        }
        if let Some(mut recorder) = self.recorder.take_if(|recorder| recorder.is_span_full(self.now)) {
            let save = self.save_with(Some(recorder.store_terrain(&self.terrain)));
            recorder.begin_span(self.now, &self.events, save);
            self.recorder = Some(recorder);
        }
    }

    fn record_check(&mut self) {
        if self.recorder.is_none() {
            return;
        }
        let mut digest = Digest::default();
        digest.add_scene(self);
        record!(self, Input::Check { states: digest.value() });
    }
}
