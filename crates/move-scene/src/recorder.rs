//! A recording that is being made: its bytes so far, and the digest of the events.

use std::mem;
use std::time::Duration;

use move_core::{Event, Instant};
use serde::Serialize;

use crate::digest::Digest;
use crate::stored::v2::{self, Entry, Input};
use crate::stored::{entries, terrain};

/// How often the state of every unit is fingerprinted.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// How much of a scene's past a recording keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Everything. It grows until [`Scene::take_recording`](crate::Scene::take_recording) takes it, so write it out each tick.
    All,
    /// At least the last `span`, and at most twice that. If the inputs of one span pass `bytes_max`, it is cut short.
    Recent {
        /// The time to keep.
        span: Duration,
        /// The bound on the inputs of one span. Two spans and two saves are held.
        bytes_max: usize,
    },
}

/// Where a method takes `waiting`, that is the scene's events that have not been drained.
#[derive(Debug, Clone)]
pub(crate) struct Recorder<T> {
    keep: Keep,
    /// Chosen at the start, so that the scene's other methods need not ask for `T: Serialize`.
    store_terrain: fn(&T) -> v2::Terrain,
    bytes: Vec<u8>,
    /// For a window: the span before this one.
    older: Vec<u8>,
    /// When this span began, and how many bytes its first save ends at.
    span_start: Instant,
    span_start_bytes: usize,
    events: Digest,
    /// How many of the waiting events are in that digest.
    events_hashed: usize,
    next_check: Instant,
}

impl<T> Recorder<T> {
    /// [`begin_span`](Self::begin_span) must come next.
    pub(crate) fn new(keep: Keep, now: Instant, waiting: &[Event]) -> Self
    where
        T: Serialize,
    {
        Self {
            keep,
            // If only a later terrain fails, the game goes on, and the replay stops there with an error.
            store_terrain: |terrain| terrain::store(terrain).unwrap_or(v2::Terrain::Unwritten),
            bytes: if keep == Keep::All { entries::header() } else { Vec::new() },
            older: Vec::new(),
            span_start: now,
            span_start_bytes: 0,
            events: Digest::default(),
            events_hashed: waiting.len(),
            next_check: now + CHECK_EVERY,
        }
    }

    pub(crate) fn store_terrain(&self, terrain: &T) -> v2::Terrain {
        (self.store_terrain)(terrain)
    }

    pub(crate) fn is_window(&self) -> bool {
        self.keep != Keep::All
    }

    pub(crate) fn write(&mut self, now: Instant, waiting: &[Event], input: Input) {
        self.hash_events(waiting);
        entries::write(&Entry { at: now, events: self.events.value() as u32, input }, &mut self.bytes);
    }

    /// Starts a span with a save of the scene. A window drops the span before last.
    pub(crate) fn begin_span(&mut self, now: Instant, waiting: &[Event], save: Vec<u8>) {
        if self.is_window() {
            self.older = mem::take(&mut self.bytes);
        }
        self.write(now, waiting, Input::Start { save: save.into() });
        self.events = Digest::default();
        self.span_start = now;
        self.span_start_bytes = self.bytes.len();
    }

    pub(crate) fn is_span_full(&self, now: Instant) -> bool {
        let Keep::Recent { span, bytes_max } = self.keep else { return false };
        now.since(self.span_start) > span || self.bytes.len() - self.span_start_bytes > bytes_max
    }

    /// Whether a check of the state is due. If so, the next is counted from now.
    pub(crate) fn take_due_check(&mut self, now: Instant) -> bool {
        let is_due = self.next_check <= now;
        if is_due {
            self.next_check = now + CHECK_EVERY;
        }
        is_due
    }

    pub(crate) fn before_drain(&mut self, waiting: &[Event]) {
        self.hash_events(waiting);
        self.events_hashed = 0;
    }

    pub(crate) fn take_bytes(&mut self) -> Vec<u8> {
        if self.is_window() {
            [&entries::header(), &self.older, &self.bytes].map(Vec::as_slice).concat()
        } else {
            mem::take(&mut self.bytes)
        }
    }

    fn hash_events(&mut self, waiting: &[Event]) {
        waiting[self.events_hashed..].iter().for_each(|event| self.events.add_event(event));
        self.events_hashed = waiting.len();
    }
}
