//! Playing a recording back, and checking it against what happened.

use std::time::Duration;

use move_core::{Event, Instant, Mover, Request, RestoreError, Terrain};
use serde::de::DeserializeOwned;

use super::format::{Entry, Input, skip_header};
use crate::save::read_terrain;
use crate::{ClientId, Digest, Scene};

/// The most scene time that one step covers, which bounds its work and its events.
const STEP_MAX: Duration = Duration::from_secs(10);

/// Why a replay cannot go on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    /// The bytes cannot be read.
    #[error("entry {entry} of the recording: {cause}")]
    Unreadable {
        /// Counted from 0.
        entry: u64,
        /// What is wrong.
        cause: RestoreError,
    },
    /// This run differs from the recorded one.
    #[error("the {what} first differ at {at}, entry {entry}; all was the same at {last_same}")]
    Diverged {
        /// The first entry that shows it, counted from 0.
        entry: u64,
        /// That entry's instant.
        at: Instant,
        /// The instant of the entry before.
        last_same: Instant,
        /// The events, or the units' states.
        what: &'static str,
    },
}

/// One step of a replay: time passing, and then at most one input.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReplayStep {
    /// The request that was judged, if the input was one.
    pub request: Option<(ClientId, Request)>,
    /// What happened.
    pub events: Vec<Event>,
}

/// Plays a recording back on a scene of its own, one step at a time. It ends after the first error.
#[derive(Debug)]
pub struct Replay<'a, T> {
    scene: Scene<T>,
    rest: &'a [u8],
    next: Option<Entry>,
    entries: u64,
    last_same: Instant,
    events: Digest,
    has_failed: bool,
}

impl<'a, T: Terrain + DeserializeOwned> Replay<'a, T> {
    /// Opens a recording at its start.
    ///
    /// # Errors
    /// If the bytes are no recording, come from a later release, or do not hold the whole first save.
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReplayError> {
        let open = || {
            let mut rest = skip_header(bytes)?;
            let Input::Start(save) = Entry::read(&mut rest).ok_or(RestoreError::Damaged)??.input else {
                return Err(RestoreError::Invalid { what: "the first entry" });
            };
            let scene = Scene::restore(&save)?;
            Ok(Self {
                last_same: scene.now(),
                scene,
                rest,
                next: None,
                entries: 1,
                events: Digest::default(),
                has_failed: false,
            })
        };
        open().map_err(|cause| ReplayError::Unreadable { entry: 0, cause })
    }

    /// The scene as of the last step.
    pub fn scene(&self) -> &Scene<T> {
        &self.scene
    }

    /// How many entries have been played.
    pub fn entries(&self) -> u64 {
        self.entries
    }

    /// The bytes that are not played yet. After the last step, any are the start of an entry that was cut off.
    pub fn bytes_left(&self) -> usize {
        self.rest.len()
    }

    fn collect(&mut self, step: &mut ReplayStep) {
        for event in self.scene.drain_events() {
            self.events.add_event(&event);
            step.events.push(event);
        }
    }

    fn play(&mut self, entry: Entry) -> Result<ReplayStep, ReplayError> {
        let mut step = ReplayStep::default();
        self.scene.advance_to(entry.at.min(self.scene.now() + STEP_MAX));
        self.collect(&mut step);
        if self.scene.now() < entry.at {
            self.next = Some(entry);
            return Ok(step);
        }
        let (number, last_same) = (self.entries, self.last_same);
        let diverged = |what| ReplayError::Diverged { entry: number, at: entry.at, last_same, what };
        if entry.events != self.events.value() as u32 {
            return Err(diverged("events"));
        }
        if let Input::Check(recorded) = entry.input {
            let mut digest = Digest::default();
            digest.add_scene(&self.scene);
            if digest.value() != recorded {
                return Err(diverged("units' states"));
            }
        }
        self.apply(entry.input, &mut step).map_err(|cause| ReplayError::Unreadable { entry: number, cause })?;
        self.collect(&mut step);
        (self.entries, self.last_same) = (number + 1, entry.at);
        Ok(step)
    }

    fn apply(&mut self, input: Input, step: &mut ReplayStep) -> Result<(), RestoreError> {
        let scene = &mut self.scene;
        // Refused inputs were recorded too, and are refused again.
        let _ = match input {
            Input::Start(_) => {
                self.events = Digest::default();
                Ok(())
            }
            Input::Check(_) => Ok(()),
            Input::Request(client, request) => {
                scene.handle_request(client, &step.request.insert((client, *request)).1).map(drop)
            }
            Input::Command(unit, command) => scene.command(unit, command),
            Input::Spawn(unit) => scene.spawn(unit).map(drop),
            Input::Despawn(unit) => scene.despawn(unit),
            Input::Extract(unit) => scene.extract(unit).map(drop),
            Input::Adopt(mover, tag) => scene.adopt(Mover::restore(&mover)?, tag).map(drop),
            Input::Connect => scene.connect().map(drop),
            Input::Disconnect(client) => scene.disconnect(client),
            Input::Reconnect(client) => scene.reconnect(client),
            Input::GiveControl(client, role, unit) => scene.give_control(client, role, unit),
            Input::TakeControl(unit) => scene.take_control(unit),
            Input::Board { passenger, carrier } => scene.board(passenger, carrier),
            Input::SetSpeedTable(table) => scene.set_speed_table(table),
            Input::SetTerrain(bytes) => {
                let terrain = read_terrain(&bytes)?;
                scene.edit_terrain(|old| *old = terrain);
                Ok(())
            }
        };
        Ok(())
    }
}

impl<T: Terrain + DeserializeOwned> Iterator for Replay<'_, T> {
    type Item = Result<ReplayStep, ReplayError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        let entry = self.next.take().map(Ok).or_else(|| Entry::read(&mut self.rest))?;
        let step = entry
            .map_err(|cause| ReplayError::Unreadable { entry: self.entries, cause })
            .and_then(|entry| self.play(entry));
        self.has_failed = step.is_err();
        Some(step)
    }
}
