//! One playing of an action: its clock, and where that puts each part.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::cursor::{Cursor, Effect, Phase, State, Walk};
use super::direction::Direction;
use super::handle::Handle;
use super::track::Pace;
use crate::TargetId;
use crate::build::tree::{Kind, Tree};
use crate::time::{LENGTH_MAX, NEVER, Nanos, Rate};

/// A seek that takes no time on the runner's clock.
#[derive(Clone, Copy)]
pub(super) struct Jump {
    pub(super) goal: Nanos,
    pub(super) direction: Direction,
    /// It ends every wait on the way, and then the run.
    pub(super) completes: bool,
    pub(super) has_begun: bool,
}

pub(super) struct Run<T> {
    pub(super) tree: Arc<Tree<T>>,
    pub(super) states: Box<[State]>,
    pub(super) handle: Handle,
    pub(super) target: TargetId,
    pub(super) tag: Option<u64>,
    /// The run's clock read `anchor_position` when the runner's read `anchor_instant`.
    pub(super) anchor_position: Nanos,
    pub(super) anchor_instant: Nanos,
    pub(super) speed: Rate,
    pub(super) jump: Option<Jump>,
    /// The epoch in which it last worked, and the budget that it drew on then.
    pub(super) budget: (u64, usize),
    pub(super) is_paused: bool,
    pub(super) is_kept: bool,
    /// A kept run has reported the end at which it rests.
    pub(super) has_reported: bool,
}

/// A part, seen at one instant.
pub(super) struct Located<'t, T> {
    pub(super) tree: &'t Tree<T>,
    pub(super) target: TargetId,
    /// On the part's clock.
    pub(super) time: Nanos,
}

impl<T> Run<T> {
    pub(super) fn rate(&self) -> Rate {
        if self.is_paused || self.jump.is_some() { Rate::ZERO } else { self.speed }
    }

    pub(super) fn direction(&self) -> Direction {
        let by_speed = if self.speed.is_negative() { Direction::Backward } else { Direction::Forward };
        self.jump.map_or(by_speed, |jump| jump.direction)
    }

    pub(super) fn position(&self, now: Nanos) -> Nanos {
        let position = self.anchor_position.saturating_add(self.rate().inner(now - self.anchor_instant));
        match &self.states[0] {
            State { phase: Phase::Before, start, .. } => position.max(*start),
            State { phase: Phase::After, end, .. } => position.min(*end),
            _ => position,
        }
    }

    pub(super) fn anchor(&mut self, now: Nanos) {
        (self.anchor_position, self.anchor_instant) = (self.position(now), now);
    }

    pub(super) fn is_at_far_end(&self) -> bool {
        self.states[0].phase == self.direction().behind()
    }

    /// The position of the next step, or `NEVER`.
    #[inline]
    pub(super) fn next_position(&mut self) -> Nanos {
        let direction = self.direction();
        Cursor(&mut self.states).next(&self.tree, 0, direction, false)
    }

    /// When the run's clock gets to `position`, on the runner's clock. One that is behind is due at once.
    pub(super) fn instant_of(&self, position: Nanos) -> Nanos {
        if position == NEVER {
            return NEVER;
        }
        let gap = position.saturating_sub(self.anchor_position);
        let gap = if self.speed.is_negative() { gap.saturating_neg() } else { gap };
        self.anchor_instant.saturating_add(self.rate().outer(gap.max(0)))
    }

    #[inline]
    pub(super) fn step(&mut self) -> (Effect, Walk) {
        let direction = self.direction();
        self.has_reported = false;
        let mut walk = Walk::root(direction);
        (Cursor(&mut self.states).step(&self.tree, 0, direction, false, &mut walk), walk)
    }

    pub(super) fn locate(&self, part: usize, now: Nanos) -> Located<'_, T> {
        let (mut target, mut time) = (self.target, self.position(now));
        let tree = descend(&self.tree, part, |tree, above| {
            let elapsed = time.saturating_sub(self.states[above].start);
            match &tree.kind {
                Kind::Scope(rate, other, _) => (target, time) = (other.unwrap_or(target), rate.inner(elapsed)),
                Kind::Warp(warp, _) => time = warp.inner(elapsed),
                _ => {}
            }
        });
        Located { tree, target, time }
    }

    /// How far a tween is, before its own curves.
    pub(super) fn progress(&self, part: usize, now: Nanos) -> f64 {
        let State { start, end, .. } = self.states[part];
        let elapsed = self.locate(part, now).time.saturating_sub(start);
        if start == end { 1.0 } else { elapsed as f64 / end.saturating_sub(start) as f64 }
    }

    /// A tween's progress as a straight line over the runner's clock, if it is one.
    pub(super) fn pace(&self, part: usize) -> Option<Pace> {
        if self.rate() == Rate::ZERO {
            return None;
        }
        // The clock in question reads `origin` at `instant`, and runs at `factor`.
        let (mut instant, mut origin, mut factor) =
            (Some(self.anchor_instant), self.anchor_position, self.speed.factor());
        let instant_of = |part: usize, instant: Option<Nanos>, origin: Nanos, factor: f64| {
            let gap = self.states[part].start.checked_sub(origin)?;
            let gap = if factor == 1.0 { gap } else { (gap as f64 / factor) as Nanos };
            instant?.checked_add(gap).filter(|instant| (-LENGTH_MAX..NEVER).contains(instant))
        };
        descend(&self.tree, part, |tree, above| match &tree.kind {
            Kind::Scope(rate, ..) => {
                (instant, origin, factor) = (instant_of(above, instant, origin, factor), 0, factor * rate.factor());
            }
            Kind::Warp(..) => instant = None,
            _ => {}
        });
        let length = self.states[part].end.checked_sub(self.states[part].start).filter(|length| *length > 0)?;
        Some(Pace { start: instant_of(part, instant, origin, factor)?, per_nano: factor / length as f64 })
    }

    pub(super) fn is_waiting(&self, part: usize) -> bool {
        self.states[part].phase == Phase::Inside && self.states[part].end == NEVER
    }

    /// Lets a sampled action end now.
    pub(super) fn end_wait(&mut self, part: usize, now: Nanos) {
        self.states[part].end = self.locate(part, now).time.max(self.states[part].start);
        descend(&self.tree, part, |_, above| self.states[above].forget_next());
    }
}

/// Finds a part, and shows `visit` each part above it, from the root down.
fn descend<T>(root: &Tree<T>, part: usize, mut visit: impl FnMut(&Tree<T>, usize)) -> &Tree<T> {
    let (mut tree, mut at) = (root, 0);
    while at != part {
        visit(tree, at);
        (tree, at) = match &tree.kind {
            Kind::Sequence(children) | Kind::Spawn(children) => {
                let child = &children[children.partition_point(|child| at + child.offset <= part) - 1];
                (&*child.tree, at + child.offset)
            }
            Kind::Repeat(_, child) | Kind::Scope(_, _, child) | Kind::Warp(_, child) => (&**child, at + 1),
            _ => unreachable!("a leaf has no parts"),
        };
    }
    tree
}
