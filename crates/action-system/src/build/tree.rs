//! The few kinds of part that every action is made of.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::warp::Warp;
use crate::easing::Stage;
use crate::play::tween::Tween;
use crate::time::{LENGTH_MAX, Nanos, Rate};
use crate::{BuildErrorKind, NESTING_MAX, SIZE_MAX, TargetId};

/// Finding a spawn's next step looks at each child, so wide spawns are built as trees of narrow ones.
const SPAWN_WIDTH_MAX: usize = 16;
pub(crate) const FOREVER: u64 = u64::MAX;

/// Leaves the type of a callback to the player. A tree only stores callbacks, and what they are given starts trees.
pub(crate) trait Called {
    type Function: ?Sized + Send + Sync;
}

pub(crate) type Callback<T> = Arc<<T as Called>::Function>;
pub(crate) type Built<T> = Result<Arc<Tree<T>>, BuildErrorKind>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Length {
    Known(Nanos),
    /// Found out while it plays.
    Unknown,
    Endless,
}

impl Length {
    pub(crate) const ZERO: Self = Self::Known(0);

    pub(crate) fn known(self) -> Option<Nanos> {
        if let Self::Known(nanos) = self { Some(nanos) } else { None }
    }

    fn map(self, change: impl FnOnce(Nanos) -> Nanos) -> Self {
        self.known().map_or(self, |nanos| Self::Known(change(nanos)))
    }

    fn join(self, other: Self, join: fn(Nanos, Nanos) -> Nanos) -> Self {
        match (self, other) {
            (Self::Known(a), Self::Known(b)) => Self::Known(join(a, b)),
            (Self::Endless, _) | (_, Self::Endless) => Self::Endless,
            _ => Self::Unknown,
        }
    }
}

/// A run keeps one state per part, in pre-order, so a part's first child has the next index.
pub(crate) struct Tree<T> {
    pub(crate) kind: Kind<T>,
    pub(crate) length: Length,
    pub(crate) size: usize,
    depth: usize,
}

pub(crate) enum Kind<T> {
    Delay,
    Tween(Leaf<T>),
    Call(Callback<T>),
    Sampled(Callback<T>),
    Sequence(Box<[Child<T>]>),
    Spawn(Box<[Child<T>]>),
    Repeat(u64, Arc<Tree<T>>),
    /// Gives the child a clock of its own, and perhaps another target.
    Scope(Rate, Option<TargetId>, Arc<Tree<T>>),
    Warp(Warp, Arc<Tree<T>>),
}

pub(crate) struct Leaf<T> {
    pub(crate) name: &'static str,
    pub(crate) tween: Arc<dyn Tween<T>>,
    /// From the outermost in.
    pub(crate) stages: Vec<Stage>,
    pub(crate) takes_over: bool,
}

pub(crate) struct Child<T> {
    /// From the parent's index to this child's.
    pub(crate) offset: usize,
    pub(crate) tree: Arc<Tree<T>>,
}

impl<T> Tree<T> {
    pub(crate) fn build(kind: Kind<T>, length: Length) -> Built<T> {
        let (size, depth) = match &kind {
            Kind::Tween(leaf) => (0, leaf.stages.len()),
            Kind::Delay | Kind::Call(_) | Kind::Sampled(_) => (0, 0),
            Kind::Sequence(children) | Kind::Spawn(children) => children
                .iter()
                .fold((0, 0), |(size, depth), child| (size + child.tree.size, child.tree.depth.max(depth))),
            Kind::Repeat(_, child) | Kind::Scope(_, _, child) | Kind::Warp(_, child) => (child.size, child.depth),
        };
        match length {
            Length::Known(nanos) if nanos > LENGTH_MAX => Err(BuildErrorKind::Duration { seconds: nanos as f64 / 1e9 }),
            _ if depth >= NESTING_MAX => Err(BuildErrorKind::TooDeep),
            _ if size >= SIZE_MAX => Err(BuildErrorKind::TooLarge),
            _ => Ok(Arc::new(Self { kind, length, size: size + 1, depth: depth + 1 })),
        }
    }

    pub(crate) fn delay(nanos: Nanos) -> Built<T> {
        Self::build(Kind::Delay, Length::Known(nanos))
    }

    pub(crate) fn sequence(trees: Vec<Arc<Self>>) -> Built<T> {
        Self::group(trees, Kind::Sequence, Nanos::saturating_add)
    }

    /// Nested spawns are merged, so that adding to a spawn again and again does not deepen it.
    pub(crate) fn spawn(trees: Vec<Arc<Self>>) -> Built<T> {
        let mut members = Vec::new();
        for tree in &trees {
            tree.collect_members(&mut members);
            if members.len() > SIZE_MAX {
                return Err(BuildErrorKind::TooLarge);
            }
        }
        let group = |members: &[Arc<Self>]| Self::group(members.to_vec(), Kind::Spawn, Nanos::max);
        while members.len() > SPAWN_WIDTH_MAX {
            members = members.chunks(SPAWN_WIDTH_MAX).map(group).collect::<Result<_, _>>()?;
        }
        group(&members)
    }

    pub(crate) fn collect_members(self: &Arc<Self>, members: &mut Vec<Arc<Self>>) {
        match &self.kind {
            Kind::Spawn(children) => children.iter().for_each(|child| child.tree.collect_members(members)),
            _ => members.push(self.clone()),
        }
    }

    fn group(trees: Vec<Arc<Self>>, kind: fn(Box<[Child<T>]>) -> Kind<T>, join: fn(Nanos, Nanos) -> Nanos) -> Built<T> {
        match trees.as_slice() {
            [] => return Self::delay(0),
            [only] => return Ok(only.clone()),
            _ => {}
        }
        let (mut children, mut offset, mut length) = (Vec::with_capacity(trees.len()), 1, Length::ZERO);
        for tree in trees {
            if offset > SIZE_MAX {
                return Err(BuildErrorKind::TooLarge);
            }
            length = length.join(tree.length, join);
            let size = tree.size;
            children.push(Child { offset, tree });
            offset += size;
        }
        Self::build(kind(children.into()), length)
    }

    pub(crate) fn repeat(self: Arc<Self>, times: u64) -> Built<T> {
        let length = match (times, self.length) {
            (0, _) => return Self::delay(0),
            (FOREVER, Length::ZERO) => return Err(BuildErrorKind::EndlessInstant),
            (FOREVER, _) => Length::Endless,
            (_, length) => length.map(|nanos| nanos.saturating_mul(times as Nanos)),
        };
        Self::build(Kind::Repeat(times, self), length)
    }

    pub(crate) fn scope(self: Arc<Self>, rate: Rate, target: Option<TargetId>) -> Built<T> {
        let length = self.length.map(|nanos| rate.outer(nanos));
        Self::build(Kind::Scope(rate, target, self), length)
    }

    /// The same tree, in which every tween takes over.
    pub(crate) fn taking_over(self: &Arc<Self>) -> Arc<Self> {
        let each = |children: &[Child<T>]| {
            children.iter().map(|child| Child { offset: child.offset, tree: child.tree.taking_over() }).collect()
        };
        let kind = match &self.kind {
            Kind::Delay | Kind::Call(_) | Kind::Sampled(_) => return self.clone(),
            Kind::Tween(Leaf { name, tween, stages, .. }) => {
                Kind::Tween(Leaf { name, tween: tween.clone(), stages: stages.clone(), takes_over: true })
            }
            Kind::Sequence(children) => Kind::Sequence(each(children)),
            Kind::Spawn(children) => Kind::Spawn(each(children)),
            Kind::Repeat(times, child) => Kind::Repeat(*times, child.taking_over()),
            Kind::Scope(rate, target, child) => Kind::Scope(*rate, *target, child.taking_over()),
            Kind::Warp(warp, child) => Kind::Warp(warp.clone(), child.taking_over()),
        };
        Arc::new(Self { kind, ..**self })
    }

    /// A single tween takes the stage itself, which needs neither turning points nor a known length.
    pub(crate) fn warp(self: Arc<Self>, stage: Stage) -> Built<T> {
        let is_yoyo = matches!(stage, Stage::Yoyo);
        let length = self.length.map(|nanos| if is_yoyo { nanos * 2 } else { nanos });
        match (&self.kind, self.length) {
            (Kind::Tween(leaf), Length::Known(1..) | Length::Unknown) => {
                let stages = [stage].into_iter().chain(leaf.stages.iter().cloned()).collect();
                Self::build(Kind::Tween(Leaf { tween: leaf.tween.clone(), stages, ..*leaf }), length)
            }
            (Kind::Scope(rate, target, child), _) if matches!(child.kind, Kind::Tween(_)) => {
                child.clone().warp(stage)?.scope(*rate, *target)
            }
            (_, Length::ZERO) if !is_yoyo => Ok(self),
            (_, Length::Known(inner)) => Self::build(Kind::Warp(Warp::new(stage, inner)?, self), length),
            _ => Err(BuildErrorKind::UnknownDuration),
        }
    }
}
