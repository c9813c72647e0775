//! Where each busy channel is evaluated from at the end of a frame.
//!
//! A channel with one straight tween on an even clock is copied into a packed lane, and a frame touches nothing of it
//! but that copy. The rest are listed in the general lane.

use alloc::vec::Vec;

use super::slab::make_room;
use super::track::Pace;
use crate::build::shape::along;
use crate::easing::Easing;
use crate::time::Nanos;
use crate::{Property, TargetId, Targets, Value};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Linear,
    Eased,
    General,
}

#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub(super) lane: Lane,
    pub(super) index: u32,
}

pub(super) struct Line<V> {
    pub(super) target: TargetId,
    pub(super) pace: Pace,
    pub(super) ends: (V, V),
    pub(super) written: V,
}

pub(super) enum Occupant<V> {
    Linear(Line<V>),
    Eased(Line<V>, Easing),
    General,
}

impl<V> Occupant<V> {
    pub(super) fn lane(&self) -> Lane {
        match self {
            Self::Linear(_) => Lane::Linear,
            Self::Eased(..) => Lane::Eased,
            Self::General => Lane::General,
        }
    }
}

pub(super) struct Lanes<V> {
    linear: Vec<Line<V>>,
    eased: Vec<(Line<V>, Easing)>,
    /// For each lane, the channel in each seat.
    channels: [Vec<u32>; 3],
}

impl<V: Value> Lanes<V> {
    pub(super) const fn new() -> Self {
        Self { linear: Vec::new(), eased: Vec::new(), channels: [const { Vec::new() }; 3] }
    }

    pub(super) fn make_room(&mut self, channels: usize) {
        make_room(&mut self.linear, channels);
        make_room(&mut self.eased, channels);
        self.channels.iter_mut().for_each(|lane| make_room(lane, channels));
    }

    pub(super) fn general(&self) -> &[u32] {
        &self.channels[Lane::General as usize]
    }

    /// What a packed lane last wrote for this seat.
    pub(super) fn written(&self, seat: Seat) -> Option<V> {
        match seat.lane {
            Lane::Linear => Some(self.linear[seat.index as usize].written),
            Lane::Eased => Some(self.eased[seat.index as usize].0.written),
            Lane::General => None,
        }
    }

    pub(super) fn push(&mut self, channel: u32, occupant: Occupant<V>) -> Seat {
        let lane = occupant.lane();
        match occupant {
            Occupant::Linear(line) => self.linear.push(line),
            Occupant::Eased(line, easing) => self.eased.push((line, easing)),
            Occupant::General => {}
        }
        self.channels[lane as usize].push(channel);
        Seat { lane, index: self.channels[lane as usize].len() as u32 - 1 }
    }

    pub(super) fn replace(&mut self, index: u32, occupant: Occupant<V>) {
        match occupant {
            Occupant::Linear(line) => self.linear[index as usize] = line,
            Occupant::Eased(line, easing) => self.eased[index as usize] = (line, easing),
            Occupant::General => {}
        }
    }

    /// Returns the channel that moved into the seat.
    pub(super) fn vacate(&mut self, Seat { lane, index }: Seat) -> Option<u32> {
        let index = index as usize;
        match lane {
            Lane::Linear => drop(self.linear.swap_remove(index)),
            Lane::Eased => drop(self.eased.swap_remove(index)),
            Lane::General => {}
        }
        self.channels[lane as usize].swap_remove(index);
        self.channels[lane as usize].get(index).copied()
    }

    /// Writes every packed value. Channels whose target was edited or is gone are added to `skipped` instead.
    pub(super) fn write<T, P: Property<T, Value = V>>(
        &mut self,
        targets: &mut (impl Targets<T> + ?Sized),
        now: Nanos,
        skipped: &mut Vec<u32>,
    ) {
        let [linear, eased, _] = &self.channels;
        for (index, line) in self.linear.iter_mut().enumerate() {
            if !line.write::<T, P>(targets, line.pace.at(now)) {
                skip(skipped, linear, index);
            }
        }
        for (index, (line, easing)) in self.eased.iter_mut().enumerate() {
            if !line.write::<T, P>(targets, easing.at(line.pace.at(now))) {
                skip(skipped, eased, index);
            }
        }
    }
}

#[cold]
#[inline(never)]
fn skip(skipped: &mut Vec<u32>, channels: &[u32], index: usize) {
    skipped.push(channels[index]);
}

impl<V: Value> Line<V> {
    #[inline]
    fn write<T, P: Property<T, Value = V>>(&mut self, targets: &mut (impl Targets<T> + ?Sized), u: f64) -> bool {
        let Some(target) = targets.target_mut(self.target) else { return false };
        if P::get(target) != self.written {
            return false;
        }
        P::set(target, along(self.ends, u));
        self.written = P::get(target);
        true
    }
}
