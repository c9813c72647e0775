//! One property of one target, and how the tweens that run on it combine.
//!
//! If the tween that started last sets the value, it wins. If it adds, the value is `base` plus the change of every
//! adding tween. Nothing here writes to the target.

use super::direction::{Direction, Entry};
use super::lanes::Seat;
use super::placement::Moment;
use super::slab::Slab;
use super::track::Track;
use crate::build::shape::{Form, along};
use crate::{TargetId, Value};

type Tracks<V> = Slab<Track<V>>;

/// How a tween stops running.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Finish,
    /// Backwards, out through its start.
    Undo,
    /// Where it is.
    Halt,
}

pub(super) struct Channel<V> {
    pub(super) target: TargetId,
    /// How many tracks refer to it.
    pub(super) users: u32,
    pub(super) seat: Option<Seat>,
    /// It has changed since it was last seated, and is on the store's list of such.
    pub(super) is_stale: bool,
    /// `None` until the target has been read.
    pub(super) blend: Option<Blend<V>>,
}

pub(super) struct Blend<V> {
    base: V,
    /// What the target held when it was last looked at. A difference is the user's edit.
    pub(super) written: V,
    /// The running tween that started last.
    top: Option<u32>,
    pub(super) running: u32,
    winner: Option<Winner<V>>,
}

/// A tween that has just ended. For the rest of that tick it still wins over those that started before it.
#[derive(Clone, Copy)]
struct Winner<V> {
    tick: u64,
    order: u64,
    value: V,
}

impl<V: Value> Blend<V> {
    pub(super) fn new(value: V) -> Self {
        Self { base: value, written: value, top: None, running: 0, winner: None }
    }

    /// Takes in what the user may have done to the target. Adding tweens carry on from there.
    pub(super) fn observe(&mut self, tracks: &Tracks<V>, found: V) {
        if found == self.written {
            return;
        }
        match self.top.map(|top| tracks[top].shape.shift) {
            None => self.base = found,
            Some(Some(shift)) => self.base = shift(self.base, self.written, found),
            Some(None) => {}
        }
        (self.written, self.winner) = (found, None);
    }

    fn winner_over(&self, track: &Track<V>, moment: &Moment<'_>) -> Option<V> {
        self.winner.filter(|winner| winner.tick == moment.tick && winner.order > track.order).map(|winner| winner.value)
    }

    /// The one running tween and its ends, if the value is simply a point on its line.
    pub(super) fn line<'t>(&self, tracks: &'t Tracks<V>) -> Option<(&'t Track<V>, (V, V))> {
        let track = &tracks[self.top?];
        if self.running > 1 || !matches!(track.shape.form, Form::Line(_)) {
            return None;
        }
        let anchor = track.anchor();
        let moved = |end| track.shape.shift.map_or(end, |shift| shift(self.base, anchor.start, end));
        Some((track, (moved(anchor.ends.0), moved(anchor.ends.1))))
    }

    /// Whether a tween that has just ended hides the running one at this tick.
    pub(super) fn is_overruled(&self, tracks: &Tracks<V>, moment: &Moment<'_>) -> bool {
        self.top
            .is_some_and(|top| tracks[top].shape.shift.is_none() && self.winner_over(&tracks[top], moment).is_some())
    }

    pub(super) fn value(&self, tracks: &Tracks<V>, moment: &Moment<'_>) -> V {
        let Some(top) = self.top.map(|top| &tracks[top]) else { return self.base };
        if top.shape.shift.is_none() {
            return self.winner_over(top, moment).unwrap_or_else(|| top.at(top.progress(moment)));
        }
        match self.line(tracks) {
            // The same arithmetic as a lane's, to the bit.
            Some((track, ends)) => along(ends, track.easing.at(track.progress(moment))),
            None => self.add_changes(tracks, moment, self.base, Direction::Forward),
        }
    }

    /// Adds the change of every adding tween to `value`, or takes it off.
    fn add_changes(&self, tracks: &Tracks<V>, moment: &Moment<'_>, value: V, direction: Direction) -> V {
        let running = core::iter::successors(self.top, |&index| tracks[index].below).map(|index| &tracks[index]);
        running.fold(value, |value, track| {
            let Some(shift) = track.shape.shift else { return value };
            let (start, present) = (track.anchor().start, track.at(track.progress(moment)));
            if direction == Direction::Forward { shift(value, start, present) } else { shift(value, present, start) }
        })
    }

    /// Starts a tween. One that is retraced keeps its place in the order.
    pub(super) fn enter(&mut self, tracks: &mut Tracks<V>, index: u32, entry: Entry, order: u64, moment: &Moment<'_>) {
        if tracks[index].takes_over && entry.is_fresh {
            self.halt_other_runs(tracks, tracks[index].owner.slot, moment);
        }
        let present = self.value(tracks, moment);
        let track = &mut tracks[index];
        track.begin(entry, present, order);
        let (order, shift) = (track.order, track.shape.shift);
        let (mut above, mut below) = (None, self.top);
        while let Some(other) = below.filter(|&other| tracks[other].order > order) {
            (above, below) = (below, tracks[other].below);
        }
        if let Some(shift) = shift {
            if above.is_none() && below.is_some_and(|below| tracks[below].shape.shift.is_none()) {
                self.base = self.add_changes(tracks, moment, present, Direction::Backward);
            }
            if entry.direction == Direction::Backward {
                self.base = shift(self.base, tracks[index].at(1.0), tracks[index].anchor().start);
            }
        }
        (tracks[index].below, tracks[index].is_running) = (below, true);
        *above.map_or(&mut self.top, |above| &mut tracks[above].below) = Some(index);
        self.running += 1;
        self.winner = None;
    }

    fn halt_other_runs(&mut self, tracks: &mut Tracks<V>, own_slot: u32, moment: &Moment<'_>) {
        let mut next = self.top;
        while let Some(index) = next {
            next = tracks[index].below;
            if tracks[index].owner.slot != own_slot {
                self.leave(tracks, index, Exit::Halt, moment);
            }
        }
    }

    pub(super) fn leave(&mut self, tracks: &mut Tracks<V>, index: u32, exit: Exit, moment: &Moment<'_>) {
        let track = &tracks[index];
        let (start, shift, order, below) = (track.anchor().start, track.shape.shift, track.order, track.below);
        let last = match exit {
            Exit::Finish => track.at(1.0),
            Exit::Halt if !track.shape.restores => track.at(track.progress(moment)),
            Exit::Halt | Exit::Undo => start,
        };
        let wins = self.top == Some(index) && (exit == Exit::Undo || self.winner_over(track, moment).is_none());
        if let Some(shift) = shift {
            let stays_put = exit == Exit::Halt && self.running == 1;
            self.base = if stays_put { self.value(tracks, moment) } else { shift(self.base, start, last) };
        }

        let above = core::iter::successors(self.top, |&other| tracks[other].below).take_while(|&other| other != index);
        *above.last().map_or(&mut self.top, |above| &mut tracks[above].below) = below;
        tracks[index].is_running = false;
        self.running -= 1;

        if wins {
            if shift.is_none() {
                self.base = self.add_changes(tracks, moment, last, Direction::Backward);
            }
            self.winner = (exit != Exit::Undo && self.running > 0).then(|| {
                let value = shift.map_or(last, |_| self.add_changes(tracks, moment, self.base, Direction::Forward));
                Winner { tick: moment.tick, order, value }
            });
        }
    }
}
