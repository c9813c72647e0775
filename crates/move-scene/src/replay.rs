//! Playing a recording back, and checking it against what happened.

use std::mem;
use std::time::Duration;

use move_core::{Event, Instant, Mover, Request, RestoreError, Terrain, WatchId, ZoneId};
use serde::de::DeserializeOwned;

use crate::client_id::ClientId;
use crate::digest::Digest;
use crate::scene::Scene;
use crate::stored::entries::Reader;
use crate::stored::terrain;
use crate::stored::v2::{Entry, Input};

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

/// Plays a recording back on a scene of its own, one step at a time. It ends after the first error, unless it is
/// told to [`keep_going`](Self::keep_going).
///
/// It gives the recorded run to the bit, or an error that names the first entry that differs.
///
/// ```
/// # use std::time::Duration;
/// # use move_scene::{move_core::*, *};
/// # let mut scene = Scene::new(OpenGround, Rules::default());
/// scene.start_recording(Keep::All)?;
/// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
/// scene.travel(wolf, [9000, 0, 0])?;
/// scene.advance(Duration::from_secs(2));
/// let recording = scene.stop_recording();
///
/// let mut replay = Replay::<OpenGround>::open(&recording)?;
/// for step in &mut replay {
///     step?;
/// }
/// assert_eq!(replay.scene().unit(wolf).unwrap().position(), Point::new(1000, 0, 0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Replay<'a, T> {
    scene: Scene<T>,
    reader: Reader<'a>,
    next: Option<Entry>,
    entries: u64,
    last_same: Instant,
    events: Digest,
    /// The events of a step that diverged.
    unreported: Vec<Event>,
    is_checked: bool,
    failure: Option<ReplayError>,
}

impl<'a, T: Terrain + DeserializeOwned> Replay<'a, T> {
    /// Opens a recording at its start.
    ///
    /// # Errors
    /// If the bytes are no recording, come from a later release, or do not hold the whole first save.
    pub fn open(bytes: &'a [u8]) -> Result<Self, ReplayError> {
        let open = || {
            let mut reader = Reader::open(bytes)?;
            let Input::Start { save } = reader.read().ok_or(RestoreError::Damaged)??.input else {
                return Err(RestoreError::Invalid { what: "the first entry" });
            };
            let scene = Scene::restore(&save)?;
            Ok(Self {
                last_same: scene.now(),
                scene,
                reader,
                next: None,
                entries: 1,
                events: Digest::default(),
                unreported: Vec::new(),
                is_checked: true,
                failure: None,
            })
        };
        open().map_err(|cause| ReplayError::Unreadable { entry: 0, cause })
    }

    /// Goes on with more of the recording, so that a long one need not be in memory at once. `bytes` must begin with the
    /// [bytes that were left](Self::bytes_left). To let go of the old ones first, go on with none in between.
    pub fn continue_with<'b>(self, bytes: &'b [u8]) -> Replay<'b, T> {
        let Self { scene, reader, next, entries, last_same, events, unreported, is_checked, failure } = self;
        Replay {
            scene,
            reader: reader.continued(bytes),
            next,
            entries,
            last_same,
            events,
            unreported,
            is_checked,
            failure,
        }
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
    /// Damage is an error instead.
    pub fn bytes_left(&self) -> usize {
        self.reader.bytes_left()
    }

    /// After [`ReplayError::Diverged`], plays the rest of the inputs and compares no more. That is the way through a
    /// recording from a release whose results have since been corrected. Returns false in any other state.
    pub fn keep_going(&mut self) -> bool {
        let has_diverged = self.failure.take_if(|error| matches!(error, ReplayError::Diverged { .. })).is_some();
        self.is_checked &= !has_diverged;
        has_diverged
    }

    /// What differs from the recorded run, as of an entry.
    fn difference(&self, entry: &Entry) -> Option<&'static str> {
        if entry.events != self.events.value() as u32 {
            return Some("events");
        }
        let Input::Check { states } = entry.input else { return None };
        let mut digest = Digest::default();
        digest.add_scene(&self.scene);
        (digest.value() != states).then_some("units' states")
    }

    fn collect(&mut self, step: &mut ReplayStep) {
        for event in self.scene.drain_events() {
            self.events.add_event(&event);
            step.events.push(event);
        }
    }

    fn play(&mut self, entry: Entry) -> Result<ReplayStep, ReplayError> {
        let mut step = ReplayStep { request: None, events: mem::take(&mut self.unreported) };
        self.scene.advance_to(entry.at.min(self.scene.now() + STEP_MAX));
        self.collect(&mut step);
        if self.scene.now() < entry.at {
            self.next = Some(entry);
            return Ok(step);
        }
        let number = self.entries;
        if let Some(what) = self.is_checked.then(|| self.difference(&entry)).flatten() {
            let error = ReplayError::Diverged { entry: number, at: entry.at, last_same: self.last_same, what };
            self.next = Some(entry);
            self.unreported = step.events;
            return Err(error);
        }
        self.apply(entry.input, &mut step).map_err(|cause| ReplayError::Unreadable { entry: number, cause })?;
        self.collect(&mut step);
        self.entries += 1;
        self.last_same = entry.at;
        Ok(step)
    }

    fn apply(&mut self, input: Input, step: &mut ReplayStep) -> Result<(), RestoreError> {
        let scene = &mut self.scene;
        // Refused inputs were recorded too, and are refused again.
        let _ = match input {
            Input::Start { .. } => {
                self.events = Digest::default();
                Ok(())
            }
            Input::Check { .. } => Ok(()),
            Input::Request { client, request } => {
                let (client, request) = step.request.insert((client.into(), (*request).into()));
                scene.handle_request(*client, request).map(drop)
            }
            Input::Command { unit, command } => scene.command(unit.into(), command),
            Input::Spawn { unit } => scene.spawn(unit).map(drop),
            Input::Despawn { unit } => scene.despawn(unit.into()),
            Input::Extract { unit } => scene.extract(unit.into()).map(drop),
            Input::Adopt { save, tag } => scene.adopt(Mover::restore(&save)?, tag).map(drop),
            Input::Connect {} => scene.connect().map(drop),
            Input::Disconnect { client } => scene.disconnect(client.into()),
            Input::Reconnect { client } => scene.reconnect(client.into()),
            Input::GiveControl { client, role, unit } => scene.give_control(client.into(), role, unit.into()),
            Input::TakeControl { unit } => scene.take_control(unit.into()),
            Input::Board { passenger, carrier } => scene.board(passenger.into(), carrier.into()),
            Input::SetSpeedTable { table } => scene.set_speed_table(table),
            Input::SetGroups { unit, groups } => scene.set_groups(unit.into(), groups),
            Input::SetVisibility { unit, visibility } => scene.set_visibility(unit.into(), visibility),
            Input::SetViewer { client, viewer } => scene.set_viewer(client.into(), viewer),
            Input::SetTie { client, unit, tie } => scene.set_tie(client.into(), unit.into(), tie),
            Input::SetTag { unit, tag } => scene.set_tag(unit.into(), tag),
            Input::AddZone { zone } => scene.add_zone(*zone).map(drop),
            Input::RemoveZone { zone } => scene.remove_zone(ZoneId(zone)),
            Input::AddWatch { owner, watch } => scene.add_watch(owner.into(), watch).map(drop),
            Input::RemoveWatch { watch } => scene.remove_watch(WatchId(watch)),
            Input::Forgive { pause } => {
                scene.forgive(pause);
                Ok(())
            }
            Input::ChangeGround { changes } => scene.change_ground(changes),
            Input::SetTerrain { terrain } => {
                let terrain = terrain::load(&terrain)?;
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
        if self.failure.is_some() {
            return None;
        }
        let entry = self.next.take().map(Ok).or_else(|| self.reader.read())?;
        let step = entry
            .map_err(|cause| ReplayError::Unreadable { entry: self.entries, cause })
            .and_then(|entry| self.play(entry));
        self.failure = step.as_ref().err().copied();
        Some(step)
    }
}
