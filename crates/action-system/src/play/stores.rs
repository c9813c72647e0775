//! Hides the type of each property from the runner: one [`Store`] per property, found by its type.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;

use super::channel::Exit;
use super::cursor::{Entry, State};
use super::store::PropertyStore;
use super::track::Pace;
use crate::build::shape::Shape;
use crate::build::tree::{Kind, Tree};
use crate::easing::Stage;
use crate::time::Nanos;
use crate::{Property, TargetId, Targets};

/// How many start values a tween may remember, and a whole run (but each tween at least two).
const HISTORY_PER_TWEEN_MAX: usize = 1024;
const HISTORY_PER_RUN_MAX: usize = 65_536;

#[derive(Debug, Clone, Copy)]
pub(crate) struct TrackId {
    pub(super) store: u16,
    pub(super) track: u32,
}

/// The part of a run that a track plays.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub(super) slot: u32,
    pub(super) part: u32,
}

/// The instant at which channels are evaluated.
pub(super) struct Moment<'a> {
    pub(super) now: Nanos,
    /// Changes whenever any clock moves, which a seek does without changing `now`.
    pub(super) tick: u64,
    /// Asks the run, for tweens that have no [`Pace`].
    pub(super) progress: &'a dyn Fn(Owner) -> f64,
}

/// Where a tween stands in its run.
#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub(super) owner: Owner,
    pub(super) target: TargetId,
    pub(super) stages: &'a [Stage],
    /// How often the tween is played in all, and in one round of the outermost repeat.
    pub(super) passes: u64,
    pub(super) passes_per_round: u64,
    pub(super) history_max: u64,
}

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

pub(crate) struct Stores<T>(Vec<Box<dyn Store<T>>>);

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

    /// Gives each tween of a new run its track, so that playing it allocates nothing.
    pub(super) fn attach(&mut self, tree: &Tree<T>, states: &mut [State], slot: u32, target: TargetId) {
        let history_max = (HISTORY_PER_RUN_MAX / tree.size).clamp(2, HISTORY_PER_TWEEN_MAX) as u64;
        let owner = Owner { slot, part: 0 };
        let root = Placement { owner, target, stages: &[], passes: 1, passes_per_round: 1, history_max };
        self.attach_part(tree, states, 0, root);
    }

    fn attach_part(&mut self, tree: &Tree<T>, states: &mut [State], part: usize, mut placement: Placement<'_>) {
        match &tree.kind {
            Kind::Tween(leaf) => {
                placement.owner.part = part as u32;
                states[part].track = Some(leaf.tween.attach(self, &Placement { stages: &leaf.stages, ..placement }));
            }
            Kind::Sequence(children) | Kind::Spawn(children) => {
                children.iter().for_each(|child| self.attach_part(&child.tree, states, part + child.offset, placement));
            }
            Kind::Repeat(times, child) => {
                if placement.passes > 1 {
                    placement.passes_per_round = placement.passes_per_round.saturating_mul(*times);
                }
                placement.passes = placement.passes.saturating_mul(*times);
                self.attach_part(child, states, part + 1, placement);
            }
            Kind::Scope(_, target, child) => {
                placement.target = target.unwrap_or(placement.target);
                self.attach_part(child, states, part + 1, placement);
            }
            Kind::Warp(_, child) => self.attach_part(child, states, part + 1, placement),
            Kind::Delay | Kind::Call(_) | Kind::Sampled(_) => {}
        }
    }
}

/// A shape on a property, with the types of both hidden.
pub(crate) trait Tween<T>: Send + Sync {
    fn attach(&self, stores: &mut Stores<T>, placement: &Placement<'_>) -> TrackId;

    fn reversed(&self) -> Option<Arc<dyn Tween<T>>>;
}

pub(crate) struct PropertyTween<T, P: Property<T>> {
    shape: Arc<Shape<P::Value>>,
    property: PhantomData<fn(T, P)>,
}

impl<T: 'static, P: Property<T>> PropertyTween<T, P> {
    pub(crate) fn erased(shape: Shape<P::Value>) -> Arc<dyn Tween<T>> {
        Arc::new(Self { shape: Arc::new(shape), property: PhantomData })
    }
}

impl<T: 'static, P: Property<T>> Tween<T> for PropertyTween<T, P> {
    fn attach(&self, Stores(stores): &mut Stores<T>, placement: &Placement<'_>) -> TrackId {
        let found = stores.iter().position(|store| <dyn Any>::is::<PropertyStore<T, P>>(&**store));
        let index = found.unwrap_or_else(|| {
            stores.push(Box::new(PropertyStore::<T, P>::new()));
            stores.len() - 1
        });
        let store = <dyn Any>::downcast_mut::<PropertyStore<T, P>>(&mut *stores[index]).expect("it was found by type");
        let track = store.attach(self.shape.clone(), placement);
        TrackId { store: u16::try_from(index).expect("each property is a type of its own, so there are few"), track }
    }

    fn reversed(&self) -> Option<Arc<dyn Tween<T>>> {
        Some(Self::erased(self.shape.reverse.as_ref()?()))
    }
}
