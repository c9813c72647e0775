//! Recording a scene's inputs with their times.

mod format;
mod replay;

use std::mem;
use std::time::Duration;

use format::Entry;
pub(crate) use format::Input;
use move_core::{Instant, Terrain};
pub use replay::{Replay, ReplayError, ReplayStep};
use serde::Serialize;

use crate::save::write_terrain;
use crate::{Digest, Scene, SceneError};

/// How often the state of every unit is fingerprinted.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// How much of a scene's past a recording keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Everything. It grows until [`Scene::take_recording`] takes it, so write it out each tick.
    All,
    /// At least the last `span`, and at most twice that. If the inputs of one span pass `bytes_max`, it is cut short.
    Recent {
        /// The time to keep.
        span: Duration,
        /// The bound on the inputs of one span. Two spans and two saves are held.
        bytes_max: usize,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Recorder<T> {
    keep: Keep,
    write_terrain: fn(&T) -> Vec<u8>,
    bytes: Vec<u8>,
    /// For a window: the span before this one, and when and at how many bytes this one began.
    older: Vec<u8>,
    span_start: (Instant, usize),
    events: Digest,
    /// How many of the scene's waiting events are in that digest.
    events_hashed: usize,
    next_check: Instant,
}

impl<T: Terrain> Scene<T> {
    /// Starts to record, from a save of the scene as it is. [`Replay`] then reproduces the run to the bit.
    ///
    /// Each change to the terrain is recorded as the whole terrain.
    ///
    /// # Errors
    /// If the terrain cannot be written.
    pub fn start_recording(&mut self, keep: Keep) -> Result<(), SceneError>
    where
        T: Serialize,
    {
        write_terrain(&self.terrain)?;
        self.recorder = Some(Box::new(Recorder {
            keep,
            // If only a later terrain fails, the game goes on, and the replay stops there with an error.
            write_terrain: |terrain| write_terrain(terrain).unwrap_or_default(),
            bytes: if keep == Keep::All { format::header() } else { Vec::new() },
            older: Vec::new(),
            span_start: (self.now, 0),
            events: Digest::default(),
            events_hashed: self.events.len(),
            next_check: self.now + CHECK_EVERY,
        }));
        self.begin_span();
        Ok(())
    }

    /// With [`Keep::All`], the bytes since the last call: append them to one file, which replays however it is cut off.
    /// With [`Keep::Recent`], a whole recording of the window up to now, which goes on. Empty if nothing is recorded.
    pub fn take_recording(&mut self) -> Vec<u8> {
        if self.recorder.as_ref().is_some_and(|recorder| recorder.keep != Keep::All) {
            self.record_check();
        }
        match self.recorder.as_deref_mut() {
            None => Vec::new(),
            Some(Recorder { keep: Keep::All, bytes, .. }) => mem::take(bytes),
            Some(Recorder { older, bytes, .. }) => [&format::header(), &*older, &*bytes].map(Vec::as_slice).concat(),
        }
    }

    /// Stops recording. Returns what [`take_recording`](Self::take_recording) would, ending with a check of the state.
    pub fn stop_recording(&mut self) -> Vec<u8> {
        self.record_check();
        let bytes = self.take_recording();
        self.recorder = None;
        bytes
    }

    fn begin_span(&mut self) {
        let Some(recorder) = &self.recorder else { return };
        self.record(Input::Start(self.save_with(Some((recorder.write_terrain)(&self.terrain)))));
        if let Some(recorder) = &mut self.recorder {
            (recorder.events, recorder.span_start) = (Digest::default(), (self.now, recorder.bytes.len()));
        }
    }

    fn hash_events(&mut self) {
        if let Some(recorder) = &mut self.recorder {
            let from = mem::replace(&mut recorder.events_hashed, self.events.len());
            self.events[from..].iter().for_each(|event| recorder.events.add_event(event));
        }
    }

    pub(crate) fn record(&mut self, input: Input) {
        self.hash_events();
        if let Some(recorder) = &mut self.recorder {
            Entry { at: self.now, events: recorder.events.value() as u32, input }.write(&mut recorder.bytes);
        }
    }

    pub(crate) fn terrain_input(&self) -> Input {
        Input::SetTerrain(
            self.recorder.as_ref().map_or_else(Vec::new, |recorder| (recorder.write_terrain)(&self.terrain)),
        )
    }

    fn record_check(&mut self) {
        if self.recorder.is_some() {
            let mut digest = Digest::default();
            digest.add_scene(self);
            self.record(Input::Check(digest.value()));
        }
    }

    /// After time has passed.
    pub(crate) fn record_time(&mut self) {
        let Some(recorder) = &mut self.recorder else { return };
        if recorder.next_check <= self.now {
            recorder.next_check = self.now + CHECK_EVERY;
            self.record_check();
        }
        let Some(recorder) = &mut self.recorder else { return };
        if let Keep::Recent { span, bytes_max } = recorder.keep
            && (self.now.since(recorder.span_start.0) > span
                || recorder.bytes.len() - recorder.span_start.1 > bytes_max)
        {
            recorder.older = mem::take(&mut recorder.bytes);
            self.begin_span();
        }
    }

    /// Before the events are drained.
    pub(crate) fn record_drain(&mut self) {
        self.hash_events();
        if let Some(recorder) = &mut self.recorder {
            recorder.events_hashed = 0;
        }
    }
}
