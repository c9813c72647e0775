//! Hides the type of each property from the runner: one [`Store`] per property, found by its type.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::Any;

use super::channel::Exit;
use super::direction::Entry;
use super::placement::{Moment, TrackId};
use super::track::Pace;
use crate::time::Nanos;
use crate::{TargetId, Targets};

pub(super) struct Entered {
    /// Of a tween by speed.
    pub(super) length: Option<Nanos>,
    /// How many tweens run on the same value, which is what the step cost.
    pub(super) crowd: u32,
}

pub(super) trait Store<T>: Any + Send + Sync {
    fn enter(&mut self, track: u32, entry: Entry, targets: &mut dyn Targets<T>, moment: &Moment<'_>) -> Entered;

    /// Without `targets`, they must be up to date, as they are between frames.
    fn leave(&mut self, track: u32, exit: Exit, targets: Option<&mut dyn Targets<T>>, moment: &Moment<'_>);

    fn set_pace(&mut self, track: u32, pace: Option<Pace>);

    /// Frees a track that is not running.
    fn release(&mut self, track: u32);

    /// See [`preload`](super::preload).
    fn preload(&mut self, tracks: &[u32], targets: &mut dyn Targets<T>, moment: &Moment<'_>);

    /// Brings one target up to date in the middle of a frame.
    fn write_one(&mut self, id: TargetId, target: &mut T, moment: &Moment<'_>);

    /// Brings all targets up to date, and lists those that are gone.
    fn write_all(&mut self, targets: &mut dyn Targets<T>, moment: &Moment<'_>, gone: &mut Vec<TargetId>);
}

pub(crate) struct Stores<T>(pub(super) Vec<Box<dyn Store<T>>>);

impl<T> Stores<T> {
    pub(super) const fn new() -> Self {
        Self(Vec::new())
    }
}

impl<T: 'static> Stores<T> {
    pub(super) fn of(&mut self, id: TrackId) -> &mut dyn Store<T> {
        &mut *self.0[usize::from(id.store)]
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Box<dyn Store<T>>> {
        self.0.iter_mut()
    }
}
