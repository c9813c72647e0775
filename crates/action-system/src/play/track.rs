//! One tween of one run, and what it remembers so that it can be retraced.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::num::NonZeroU64;

use super::direction::{Direction, Entry};
use super::placement::{Moment, Owner, Placement};
use crate::Value;
use crate::build::shape::{Form, Shape, along};
use crate::easing::{Easing, Stage};
use crate::time::{LENGTH_MAX, Nanos};

/// Progress as a straight line over the runner's clock.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub(super) start: Nanos,
    pub(super) per_nano: f64,
}

impl Pace {
    #[inline]
    pub(super) fn at(self, now: Nanos) -> f64 {
        (now - self.start) as f64 * self.per_nano
    }
}

/// The anchor of a tween's latest pass.
#[derive(Clone, Copy)]
pub(super) struct Anchor<V> {
    pub(super) start: V,
    pub(super) ends: (V, V),
    ordinal: u64,
}

pub(super) struct Track<V> {
    pub(super) shape: Arc<Shape<V>>,
    pub(super) easing: Easing,
    pub(super) anchor: Option<Anchor<V>>,
    pub(super) pace: Option<Pace>,
    /// Higher for a tween that started later.
    pub(super) order: u64,
    pub(super) channel: u32,
    /// The running tween of the same channel that started before this one.
    pub(super) below: Option<u32>,
    pub(super) is_running: bool,
    pub(super) takes_over: bool,
    pub(super) owner: Owner,
    yoyos: u8,
    history: History<V>,
}

impl<V: Value> Track<V> {
    pub(super) fn new(shape: Arc<Shape<V>>, channel: u32, placement: &Placement<'_>) -> Self {
        Self {
            shape,
            easing: Easing::new(placement.stages),
            anchor: None,
            pace: None,
            order: 0,
            channel,
            below: None,
            is_running: false,
            takes_over: placement.takes_over,
            yoyos: placement.stages.iter().filter(|stage| matches!(stage, Stage::Yoyo)).count() as u8,
            owner: placement.owner,
            history: History::new(placement),
        }
    }

    /// Reads from each cache line of the track.
    pub(super) fn preload(&self) {
        let spread = (self.anchor.is_some(), self.pace.is_some(), self.history.period, self.order, self.is_running);
        core::hint::black_box(spread);
    }

    pub(super) fn anchor(&self) -> Anchor<V> {
        self.anchor.expect("a tween is anchored before it is read")
    }

    /// Anchors a pass, given the value that the property has now and the order that a fresh pass gets.
    pub(super) fn begin(&mut self, entry: Entry, present: V, order: u64) {
        let slot = self.history.slot(entry.ordinal);
        if entry.is_fresh {
            *slot = None;
        }
        let pass = *slot.get_or_insert(Pass { start: present, order: NonZeroU64::MIN.saturating_add(order) });
        self.order = pass.order.get();
        let start = match self.anchor {
            _ if entry.is_fresh => present,
            Some(latest) if latest.ordinal == entry.ordinal => latest.start,
            _ => self.inferred_start(entry, present).unwrap_or(pass.start),
        };
        self.anchor = Some(Anchor { start, ends: self.shape.ends(start), ordinal: entry.ordinal });
    }

    /// Where a relative tween started, if the history no longer knows.
    fn inferred_start(&self, entry: Entry, present: V) -> Option<V> {
        let shape = &self.shape;
        let is_lost = shape.is_invertible && shape.shift.is_none() && !self.history.holds(entry.ordinal);
        let reverse = shape.reverse.as_ref().filter(|_| is_lost)?;
        Some(if entry.direction == Direction::Forward || self.yoyos > 0 { present } else { reverse().ends(present).1 })
    }

    /// How long this pass of a tween by speed takes.
    pub(super) fn length(&self) -> Option<Nanos> {
        let seconds = self.shape.seconds.as_ref()?;
        let (from, to) = self.anchor().ends;
        let nanos = libm::round(seconds(from, to) * 1e9) * (1_u64 << self.yoyos) as f64;
        Some((nanos as Nanos).min(LENGTH_MAX))
    }

    /// The value at a progress that the curves have not yet been applied to.
    pub(super) fn at(&self, progress: f64) -> V {
        let (anchor, u) = (self.anchor(), self.easing.at(progress));
        match &self.shape.form {
            Form::Line(_) => along(anchor.ends, u),
            Form::Free(sample) => sample(anchor.start, u),
        }
    }

    pub(super) fn progress(&self, moment: &Moment<'_>) -> f64 {
        let progress = self.pace.map_or_else(|| (moment.progress)(self.owner), |pace| pace.at(moment.now));
        // A tween that ends at this very instant reads as ended, although its pace was rounded.
        if (progress - 1.0).abs() <= f64::EPSILON { 1.0 } else { progress }
    }
}

#[derive(Clone, Copy)]
struct Pass<V> {
    start: V,
    /// Never zero, which lets an empty slot take no extra room.
    order: NonZeroU64,
}

/// How a tween's passes started, in bounded room.
///
/// When they do not all fit, the first round of the outermost repeat is kept, and later rounds share one set of slots.
/// That loses nothing for a loop that settles after its first round, as one with an absolute goal does.
struct History<V> {
    first: [Option<Pass<V>>; 2],
    rest: Box<[Option<Pass<V>>]>,
    /// Ordinals from this one on share slots, with this period. 0 if all fit.
    period: u32,
}

impl<V: Value> History<V> {
    fn new(placement: &Placement<'_>) -> Self {
        let room = placement.history_max;
        let period = if placement.passes <= room { 0 } else { placement.passes_per_round.min(room / 2) };
        let slots = if period == 0 { placement.passes } else { 2 * period };
        Self { first: [None; 2], rest: (2..slots).map(|_| None).collect(), period: period as u32 }
    }

    fn holds(&self, ordinal: u64) -> bool {
        self.period == 0 || ordinal < u64::from(self.period)
    }

    fn slot(&mut self, ordinal: u64) -> &mut Option<Pass<V>> {
        let period = u64::from(self.period);
        match if self.holds(ordinal) { ordinal } else { period + ordinal % period } as usize {
            index @ 0..2 => &mut self.first[index],
            index => &mut self.rest[index - 2],
        }
    }
}
