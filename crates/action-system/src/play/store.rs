//! All channels and tracks of one property, and the reading and writing of their targets.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hint::black_box;
use core::marker::PhantomData;

use super::channel::{Blend, Channel, Exit};
use super::direction::Entry;
use super::lanes::{Lanes, Line, Occupant};
use super::placement::{Moment, Placement};
use super::slab::{Slab, make_room};
use super::stores::{Entered, Store};
use super::track::{Pace, Track};
use crate::build::shape::Shape;
use crate::easing::Easing;
use crate::{Property, TargetId, Targets};

pub(super) struct PropertyStore<T, P: Property<T>> {
    tracks: Slab<Track<P::Value>>,
    channels: Slab<Channel<P::Value>>,
    by_target: BTreeMap<TargetId, u32>,
    lanes: Lanes<P::Value>,
    /// Channels to seat anew, by the end of the frame. A hand-over from one tween to the next keeps its seat.
    stale: Vec<u32>,
    /// Stale channels that must wait a frame for a packed lane, which knows nothing of a tween that has just ended.
    overruled: Vec<u32>,
    skipped: Vec<u32>,
    starts: u64,
    property: PhantomData<fn(T, P)>,
}

impl<T: 'static, P: Property<T>> PropertyStore<T, P> {
    pub(super) fn new() -> Self {
        Self {
            tracks: Slab::new(),
            channels: Slab::new(),
            by_target: BTreeMap::new(),
            lanes: Lanes::new(),
            stale: Vec::new(),
            overruled: Vec::new(),
            skipped: Vec::new(),
            starts: 0,
            property: PhantomData,
        }
    }

    pub(super) fn attach(&mut self, shape: Arc<Shape<P::Value>>, placement: &Placement<'_>) -> u32 {
        let unused = Channel { target: placement.target, users: 0, seat: None, is_stale: false, blend: None };
        let channel = *self.by_target.entry(placement.target).or_insert_with(|| self.channels.insert(unused));
        self.channels[channel].users += 1;
        self.lanes.make_room(self.channels.len());
        for list in [&mut self.stale, &mut self.overruled, &mut self.skipped] {
            make_room(list, self.channels.len());
        }
        self.tracks.insert(Track::new(shape, channel, placement))
    }

    /// Must come before any change to a channel: from here on the channel is the truth, not its copy in a lane.
    #[inline]
    fn touch(&mut self, index: u32) -> &mut Channel<P::Value> {
        let channel = &mut self.channels[index];
        if !channel.is_stale {
            channel.is_stale = true;
            self.stale.push(index);
            if let (Some(blend), Some(written)) = (&mut channel.blend, channel.seat.and_then(|s| self.lanes.written(s)))
            {
                blend.written = written;
            }
        }
        channel
    }

    fn write(&mut self, index: u32, target: &mut T, moment: &Moment<'_>) {
        let Some(blend) = &mut self.channels[index].blend else { return };
        blend.observe(&self.tracks, P::get(target));
        P::set(target, blend.value(&self.tracks, moment));
        blend.written = P::get(target);
        if blend.running == 0 {
            // Until the next tween the value is the user's alone.
            self.channels[index].blend = None;
        }
    }

    /// Returns the target's id if it is gone.
    fn write_if_there(&mut self, index: u32, targets: &mut dyn Targets<T>, moment: &Moment<'_>) -> Option<TargetId> {
        let id = self.channels[index].target;
        targets.target_mut(id).map(|target| self.write(index, target, moment)).is_none().then_some(id)
    }

    fn occupant(&self, channel: &Channel<P::Value>) -> Option<Occupant<P::Value>> {
        let blend = channel.blend.as_ref()?;
        let Some((track @ &Track { pace: Some(pace), .. }, ends)) = blend.line(&self.tracks) else {
            return Some(Occupant::General);
        };
        let line = Line { target: channel.target, pace, ends, written: blend.written };
        Some(match &track.easing {
            Easing::Linear => Occupant::Linear(line),
            easing => Occupant::Eased(line, easing.clone()),
        })
    }

    fn seat(&mut self, index: u32, occupant: Option<Occupant<P::Value>>) {
        match (self.channels[index].seat, occupant) {
            (Some(seat), Some(occupant)) if seat.lane == occupant.lane() => self.lanes.replace(seat.index, occupant),
            (seat, occupant) => {
                if let Some(moved) = seat.and_then(|seat| self.lanes.vacate(seat)) {
                    self.channels[moved].seat = seat;
                }
                self.channels[index].seat = occupant.map(|occupant| self.lanes.push(index, occupant));
            }
        }
    }

    /// Seats the stale channels. A lane writes the busy ones later; the idle ones get their last write here.
    fn settle(&mut self, targets: &mut dyn Targets<T>, moment: &Moment<'_>) {
        while let Some(index) = self.stale.pop() {
            if self.channels[index].blend.as_ref().is_some_and(|blend| blend.running == 0) {
                self.write_if_there(index, targets, moment);
                self.channels[index].blend = None;
            }
            let channel = &self.channels[index];
            if channel.blend.as_ref().is_some_and(|blend| blend.is_overruled(&self.tracks, moment)) {
                self.overruled.push(index);
                self.seat(index, Some(Occupant::General));
                continue;
            }
            self.seat(index, self.occupant(channel));
            self.channels[index].is_stale = false;
            if self.channels[index].users == 0 {
                self.by_target.remove(&self.channels.remove(index).target);
            }
        }
    }
}

impl<T: 'static, P: Property<T>> Store<T> for PropertyStore<T, P> {
    fn enter(&mut self, track: u32, entry: Entry, targets: &mut dyn Targets<T>, moment: &Moment<'_>) -> Entered {
        let index = self.tracks[track].channel;
        let Some(target) = targets.target_mut(self.touch(index).target) else {
            return Entered { length: self.tracks[track].shape.seconds.as_ref().map(|_| 0), crowd: 0 };
        };
        let found = P::get(target);
        let blend = self.channels[index].blend.get_or_insert_with(|| Blend::new(found));
        blend.observe(&self.tracks, found);
        self.starts += 1;
        blend.enter(&mut self.tracks, track, entry, self.starts, moment);
        Entered { length: self.tracks[track].length(), crowd: blend.running }
    }

    fn leave(&mut self, track: u32, exit: Exit, targets: Option<&mut dyn Targets<T>>, moment: &Moment<'_>) {
        let Track { channel: index, is_running: true, .. } = self.tracks[track] else { return };
        let id = self.touch(index).target;
        let target = targets.and_then(|targets| targets.target_mut(id));
        let blend = self.channels[index].blend.as_mut().expect("a running tween has read its target");
        if let Some(target) = &target {
            blend.observe(&self.tracks, P::get(target));
        }
        blend.leave(&mut self.tracks, track, exit, moment);
        if let (Some(target), 0) = (target, blend.running) {
            self.write(index, target, moment);
        }
    }

    fn set_pace(&mut self, track: u32, pace: Option<Pace>) {
        self.touch(self.tracks[track].channel);
        self.tracks[track].pace = pace;
    }

    fn release(&mut self, track: u32) {
        let channel = self.tracks.remove(track).channel;
        self.touch(channel).users -= 1;
    }

    fn preload(&mut self, tracks: &[u32], targets: &mut dyn Targets<T>, moment: &Moment<'_>) {
        // The last batch's channels are still in the cache, as they will not be at the end of the frame.
        self.settle(targets, moment);
        for &track in tracks {
            self.tracks[track].preload();
        }
        let channels = tracks.iter().map(|&track| &self.channels[self.tracks[track].channel]);
        for channel in channels.clone() {
            black_box((channel.target, channel.users, channel.blend.is_some()));
        }
        for channel in channels.clone() {
            black_box(channel.seat.and_then(|seat| self.lanes.written(seat)));
        }
        if let Some(slice) = targets.as_indexed() {
            for channel in channels {
                black_box(slice.target_mut(channel.target).map(|target| P::get(target)));
            }
        }
    }

    fn write_one(&mut self, id: TargetId, target: &mut T, moment: &Moment<'_>) {
        if let Some(&index) = self.by_target.get(&id) {
            self.touch(index);
            self.write(index, target, moment);
        }
    }

    fn write_all(&mut self, targets: &mut dyn Targets<T>, moment: &Moment<'_>, gone: &mut Vec<TargetId>) {
        self.stale.append(&mut self.overruled);
        self.settle(targets, moment);
        match targets.as_indexed() {
            Some(slice) => self.lanes.write::<T, P>(slice, moment.now, &mut self.skipped),
            None => self.lanes.write::<T, P>(targets, moment.now, &mut self.skipped),
        }
        for seat in 0..self.lanes.general().len() {
            gone.extend(self.write_if_there(self.lanes.general()[seat], targets, moment));
        }
        while let Some(index) = self.skipped.pop() {
            self.touch(index);
            gone.extend(self.write_if_there(index, targets, moment));
        }
    }
}
