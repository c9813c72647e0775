//! Walks an action's tree from step to step, in either direction. It knows nothing of values.
//!
//! Times are on the clock of the nearest enclosing scope or warp, or else on the run's. A part is `open` when a curve
//! may overshoot past the edge that it is heading for; it then extrapolates instead of ending.

use super::direction::Direction::{self, Backward, Forward};
use super::placement::TrackId;
use crate::build::tree::{Child, Kind, Length, Tree};
use crate::build::warp::{Ending, Knot, Warp};
use crate::easing::Stage;
use crate::time::{NEVER, Nanos, Rate};

impl Direction {
    /// Whether moving this way as far as `limit` gets to `time`.
    pub(super) fn reaches(self, limit: Nanos, time: Nanos) -> bool {
        time != NEVER && if self == Forward { time <= limit } else { time >= limit }
    }

    /// The phase of a part that is still ahead.
    fn ahead(self) -> Phase {
        if self == Forward { Phase::Before } else { Phase::After }
    }

    /// The phase of a part that has been passed.
    pub(super) fn behind(self) -> Phase {
        if self == Forward { Phase::After } else { Phase::Before }
    }
}

/// Where the cursor is, seen from a part.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub(super) enum Phase {
    #[default]
    Before,
    Inside,
    After,
}

/// What a run knows about one part of its tree.
#[derive(Debug, Clone, Default)]
pub(super) struct State {
    pub(super) start: Nanos,
    /// `NEVER` until it is known.
    pub(super) end: Nanos,
    /// How long the part took the last time, for coming back into it.
    length: Nanos,
    /// The current child, round or piece.
    index: u64,
    /// Ordinals below this have been played before. A sampled action keeps the epoch in which it last ended here.
    pub(super) seen: u64,
    next: Nanos,
    /// The question that `next` answers.
    asked: Option<(Direction, bool)>,
    pub(super) track: Option<TrackId>,
    pub(super) phase: Phase,
    /// Whether the runner has this sampled action on its list.
    pub(super) is_listed: bool,
}

impl State {
    fn near_edge(&self, direction: Direction) -> Nanos {
        if direction == Forward { self.start } else { self.end }
    }

    fn far_edge(&self, direction: Direction) -> Nanos {
        if direction == Forward { self.end } else { self.start }
    }

    fn go_inside(&mut self, length: Length, direction: Direction) {
        self.phase = Phase::Inside;
        if direction == Forward && length.known().is_none() {
            self.end = NEVER;
        }
    }

    /// Gives a tween by speed the length that it turns out to have.
    pub(super) fn set_length(&mut self, direction: Direction, length: Nanos) {
        match direction {
            Forward => self.end = self.start.saturating_add(length),
            Backward => self.start = self.end.saturating_sub(length),
        }
    }

    pub(super) fn forget_next(&mut self) {
        self.asked = None;
    }
}

/// A step's way down from the root, with what it has learnt from the parts above.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    /// Where it has got to, as an index into the run's states.
    pub(super) part: usize,
    /// Which pass through this part it is, counted over all enclosing repeats.
    pub(super) ordinal: u64,
    /// The run itself is going backwards, whatever its curves are doing.
    is_rewinding: bool,
    /// It is going back through the very pass that reached this point first.
    undoes_first: bool,
    in_repeat: bool,
    in_curve: bool,
    in_yoyo: bool,
}

impl Walk {
    pub(super) fn root(direction: Direction) -> Self {
        let is_rewinding = direction == Backward;
        Self {
            part: 0,
            ordinal: 0,
            is_rewinding,
            undoes_first: is_rewinding,
            in_repeat: false,
            in_curve: false,
            in_yoyo: false,
        }
    }
}

/// What a step asks of the runner, for the part at which the [`Walk`] ended.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    None,
    Enter {
        direction: Direction,
        is_fresh: bool,
    },
    Leave {
        direction: Direction,
    },
    /// Enter and leave a tween that takes no time.
    Pass {
        direction: Direction,
        is_fresh: bool,
    },
    Call,
    Sample,
    /// The walk's ordinal is the count of rounds that are over.
    Looped,
    /// A curve ended midway through this warp's child.
    Halt,
}

impl Effect {
    /// Whether the parts above may end in the same step, which saves a walk from the root.
    /// A callback must still find its action unfinished.
    fn is_silent(&self) -> bool {
        matches!(self, Self::None | Self::Leave { .. })
    }
}

enum WarpStep {
    None,
    Child { near: Knot, far: Knot, direction: Direction, open: bool, time: Nanos },
    Turn(Nanos),
    End(Nanos),
}

/// A sequence or a repeat, seen at its current child.
struct Series<'t, T> {
    child: &'t Tree<T>,
    part: usize,
    is_last: bool,
}

pub(super) struct Cursor<'s>(pub(super) &'s mut [State]);

impl Cursor<'_> {
    /// Puts a part just ahead of the cursor, with its near edge at `time`.
    pub(super) fn arm<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, time: Nanos) {
        let length = self.length(tree, part);
        let state = &mut self.0[part];
        state.phase = direction.ahead();
        (state.start, state.end) = match direction {
            Forward => (time, tree.length.known().map_or(NEVER, |length| time.saturating_add(length))),
            Backward => (time.saturating_sub(length), time),
        };
    }

    fn length<T>(&self, tree: &Tree<T>, part: usize) -> Nanos {
        tree.length.known().unwrap_or(self.0[part].length)
    }

    /// The time of the part's next step, or `NEVER`.
    #[inline(always)]
    pub(super) fn next<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, open: bool) -> Nanos {
        let state = &self.0[part];
        if state.phase != Phase::Inside {
            return if state.phase == direction.ahead() { state.near_edge(direction) } else { NEVER };
        }
        if tree.size == 1 {
            return if open { NEVER } else { state.far_edge(direction) };
        }
        if state.asked != Some((direction, open)) {
            self.0[part].next = self.find_next(tree, part, direction, open);
            self.0[part].asked = Some((direction, open));
        }
        self.0[part].next
    }

    fn find_next<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, open: bool) -> Nanos {
        let start = self.0[part].start;
        match &tree.kind {
            Kind::Spawn(children) => match self.first_due(children, part, direction, open) {
                Some((time, ..)) => time,
                None if open => NEVER,
                None => self.spawn_edge(children, part, direction),
            },
            Kind::Scope(rate, _, child) => match self.next_or_edge(child, part + 1, direction, open) {
                NEVER => NEVER,
                time => scope_time(start, *rate, time),
            },
            Kind::Warp(warp, child) => match self.warp_step(warp, child, part, direction, open) {
                WarpStep::None => NEVER,
                WarpStep::Child { near, far, time, .. } => start.saturating_add(warp.crossing(near, far, time)),
                WarpStep::Turn(time) | WarpStep::End(time) => start.saturating_add(time),
            },
            _ => {
                let series = self.series(tree, part, direction);
                self.next_or_edge(series.child, series.part, direction, open && series.is_last)
            }
        }
    }

    /// A child that has been passed leaves its parent a step to take at its far edge.
    fn next_or_edge<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, open: bool) -> Nanos {
        if !open && self.is_behind(part, direction) {
            return self.0[part].far_edge(direction);
        }
        self.next(tree, part, direction, open)
    }

    fn is_behind(&self, part: usize, direction: Direction) -> bool {
        self.0[part].phase == direction.behind()
    }

    #[inline]
    fn series<'t, T>(&self, tree: &'t Tree<T>, part: usize, direction: Direction) -> Series<'t, T> {
        let index = self.0[part].index;
        let (child, offset, count) = match &tree.kind {
            Kind::Sequence(children) => {
                let child = &children[index as usize];
                (&child.tree, child.offset, children.len() as u64)
            }
            Kind::Repeat(times, child) => (child, 1, *times),
            _ => unreachable!("only sequences and repeats are series"),
        };
        Series { child, part: part + offset, is_last: index == if direction == Forward { count - 1 } else { 0 } }
    }

    /// The child of a spawn that steps first, with its time and whether it is open. Ties go by the children's order.
    fn first_due<'t, T>(
        &mut self,
        children: &'t [Child<T>],
        part: usize,
        direction: Direction,
        open: bool,
    ) -> Option<(Nanos, &'t Child<T>, bool)> {
        let mut first = None;
        for child in children {
            let open = open && (direction == Backward || self.0[part + child.offset].end >= self.0[part].end);
            let time = self.next(&child.tree, part + child.offset, direction, open);
            let is_sooner = |(best, ..): (Nanos, _, _)| if direction == Forward { time < best } else { time >= best };
            if time != NEVER && first.is_none_or(is_sooner) {
                first = Some((time, child, open));
            }
        }
        first
    }

    /// Where a spawn ends, once all its children have been passed.
    fn spawn_edge<T>(&self, children: &[Child<T>], part: usize, direction: Direction) -> Nanos {
        let edges = children.iter().map(|child| match self.is_behind(part + child.offset, direction) {
            true => self.0[part + child.offset].far_edge(direction),
            false => NEVER,
        });
        if direction == Forward { edges.max() } else { edges.min() }.unwrap_or(NEVER)
    }

    fn warp_step<T>(
        &mut self,
        warp: &Warp,
        child: &Tree<T>,
        part: usize,
        direction: Direction,
        open: bool,
    ) -> WarpStep {
        let piece = self.0[part].index as usize;
        let (near, far, pieces_left) = match direction {
            Forward => (warp.knots[piece], warp.knots[piece + 1], warp.last_piece() - piece),
            Backward => (warp.knots[piece + 1], warp.knots[piece], piece),
        };
        let is_closing = pieces_left == 0;
        if is_closing && open {
            return WarpStep::None;
        }
        if is_closing && direction == Forward && warp.ending == Ending::Midway {
            return WarpStep::End(far.outer);
        }
        let inner = match far.inner.cmp(&near.inner) {
            core::cmp::Ordering::Greater => Forward,
            core::cmp::Ordering::Less => Backward,
            core::cmp::Ordering::Equal => direction,
        };
        let time = self.next(child, part + 1, inner, !is_closing);
        match pieces_left {
            _ if inner.reaches(far.inner, time) => {
                WarpStep::Child { near, far, direction: inner, open: !is_closing, time }
            }
            0 => WarpStep::End(far.outer),
            1 if open => WarpStep::None,
            _ => WarpStep::Turn(far.outer),
        }
    }

    /// Takes the step that [`next`](Self::next) announced, and those after it at the same time up to the first effect.
    #[inline(always)]
    pub(super) fn step<T>(
        &mut self,
        tree: &Tree<T>,
        part: usize,
        direction: Direction,
        open: bool,
        walk: &mut Walk,
    ) -> Effect {
        self.0[part].forget_next();
        walk.part = part;
        if tree.size == 1 {
            return self.step_leaf(tree, part, direction, walk);
        }
        if self.0[part].phase != Phase::Inside {
            self.enter(tree, part, direction);
        }
        match tree.kind {
            Kind::Sequence(_) | Kind::Repeat(..) => self.step_series(tree, part, direction, open, walk),
            _ => self.step_other(tree, part, direction, open, walk),
        }
    }

    fn step_other<T>(
        &mut self,
        tree: &Tree<T>,
        part: usize,
        direction: Direction,
        open: bool,
        walk: &mut Walk,
    ) -> Effect {
        match &tree.kind {
            Kind::Spawn(children) => match self.first_due(children, part, direction, open) {
                Some((_, child, is_child_open)) => {
                    let effect = self.step(&child.tree, part + child.offset, direction, is_child_open, walk);
                    let is_behind = |child: &Child<T>| self.is_behind(part + child.offset, direction);
                    if !open && effect.is_silent() && children.iter().all(is_behind) {
                        self.leave(tree, part, direction, self.spawn_edge(children, part, direction));
                    }
                    effect
                }
                None => self.leave(tree, part, direction, self.spawn_edge(children, part, direction)),
            },
            Kind::Scope(rate, ..) if self.is_behind(part + 1, direction) => {
                let time = scope_time(self.0[part].start, *rate, self.0[part + 1].far_edge(direction));
                self.leave(tree, part, direction, time)
            }
            Kind::Scope(_, _, child) => self.step(child, part + 1, direction, open, walk),
            Kind::Warp(warp, child) => match self.warp_step(warp, child, part, direction, open) {
                WarpStep::Child { direction, open, far, time, .. } => {
                    walk.undoes_first &= direction == Backward && time > far.visited;
                    *(if matches!(warp.stage, Stage::Yoyo) { &mut walk.in_yoyo } else { &mut walk.in_curve }) = true;
                    self.step(child, part + 1, direction, open, walk)
                }
                WarpStep::Turn(_) => self.move_index(part, direction),
                WarpStep::End(_) => {
                    self.0[part].phase = direction.behind();
                    let is_midway = direction == Forward && warp.ending == Ending::Midway;
                    if is_midway { Effect::Halt } else { Effect::None }
                }
                WarpStep::None => Effect::None,
            },
            _ => unreachable!("leaves and series have steps of their own"),
        }
    }

    fn step_series<T>(
        &mut self,
        tree: &Tree<T>,
        part: usize,
        direction: Direction,
        open: bool,
        walk: &mut Walk,
    ) -> Effect {
        let mut series = self.series(tree, part, direction);
        if self.is_behind(series.part, direction) {
            let time = self.0[series.part].far_edge(direction);
            if series.is_last {
                return self.leave(tree, part, direction, time);
            }
            self.move_index(part, direction);
            series = self.series(tree, part, direction);
            self.arm(series.child, series.part, direction, time);
            if matches!(tree.kind, Kind::Repeat(..)) && !walk.in_repeat {
                let rounds = self.0[part].index;
                let boundary = if direction == Forward { rounds - 1 } else { rounds };
                if self.is_first_crossing(part, direction, &Walk { ordinal: boundary, ..*walk }) {
                    walk.ordinal = rounds;
                    return Effect::Looped;
                }
            }
        }
        if let Kind::Repeat(times, _) = tree.kind {
            walk.ordinal = walk.ordinal.saturating_mul(times).saturating_add(self.0[part].index);
            walk.in_repeat = true;
        }
        let effect = self.step(series.child, series.part, direction, open && series.is_last, walk);
        if series.is_last && !open && effect.is_silent() && self.is_behind(series.part, direction) {
            self.leave(tree, part, direction, self.0[series.part].far_edge(direction));
        }
        effect
    }

    fn move_index(&mut self, part: usize, direction: Direction) -> Effect {
        let index = &mut self.0[part].index;
        *index = if direction == Forward { *index + 1 } else { *index - 1 };
        Effect::None
    }

    fn step_leaf<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, walk: &Walk) -> Effect {
        if self.0[part].phase == Phase::Inside {
            self.leave(tree, part, direction, self.0[part].far_edge(direction));
            if !matches!(tree.kind, Kind::Tween(_)) {
                return Effect::None;
            }
            if direction == Backward {
                self.is_first_crossing(part, Backward, walk);
            }
            return Effect::Leave { direction };
        }
        self.0[part].go_inside(tree.length, direction);
        let is_instant = tree.length == Length::ZERO;
        if is_instant {
            self.0[part].phase = direction.behind();
        }
        match &tree.kind {
            Kind::Tween(_) if !is_instant => {
                let is_fresh = direction == Forward && self.is_first_crossing(part, Forward, walk);
                Effect::Enter { direction, is_fresh }
            }
            Kind::Tween(_) => {
                let was_played = walk.ordinal < self.0[part].seen;
                let is_fresh = self.is_first_crossing(part, direction, walk);
                // An instant acts once under a curve. Only a yoyo or rewinding undoes it.
                let acts = !walk.in_curve
                    || walk.in_yoyo
                    || if direction == Forward { !was_played } else { was_played && walk.undoes_first };
                if acts { Effect::Pass { direction, is_fresh } } else { Effect::None }
            }
            Kind::Call(_) if self.is_first_crossing(part, direction, walk) => Effect::Call,
            Kind::Sampled(_) if direction == Forward => Effect::Sample,
            _ => Effect::None,
        }
    }

    /// Notes that the cursor crosses a part's start. Rewinding forgets the crossing, so that playing on repeats it.
    fn is_first_crossing(&mut self, part: usize, direction: Direction, walk: &Walk) -> bool {
        let seen = &mut self.0[part].seen;
        let is_first = direction == Forward && !walk.is_rewinding && walk.ordinal >= *seen;
        match direction {
            Forward => *seen = walk.ordinal.saturating_add(1).max(*seen),
            Backward if walk.undoes_first => *seen = walk.ordinal.min(*seen),
            Backward => {}
        }
        is_first
    }

    fn enter<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction) {
        let state = &mut self.0[part];
        state.go_inside(tree.length, direction);
        let (start, edge) = (state.start, state.near_edge(direction));
        let first_of = |count: u64| if direction == Forward { 0 } else { count - 1 };
        match &tree.kind {
            Kind::Sequence(children) => {
                state.index = first_of(children.len() as u64);
                let child = &children[state.index as usize];
                self.arm(&child.tree, part + child.offset, direction, edge);
            }
            Kind::Repeat(times, child) => {
                state.index = first_of(*times);
                self.arm(child, part + 1, direction, edge);
            }
            Kind::Spawn(children) => {
                for child in children {
                    self.arm_from(&child.tree, part + child.offset, direction, start);
                }
            }
            Kind::Scope(_, _, child) => self.arm_from(child, part + 1, direction, 0),
            Kind::Warp(warp, child) => {
                state.index = first_of(warp.last_piece() as u64 + 1);
                self.arm_from(child, part + 1, if warp.ending == Ending::AtStart { Forward } else { direction }, 0);
            }
            Kind::Delay | Kind::Tween(_) | Kind::Call(_) | Kind::Sampled(_) => {}
        }
    }

    /// As [`arm`](Self::arm), given where the part starts.
    fn arm_from<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, start: Nanos) {
        let near_edge = if direction == Forward { start } else { start.saturating_add(self.length(tree, part)) };
        self.arm(tree, part, direction, near_edge);
    }

    fn leave<T>(&mut self, tree: &Tree<T>, part: usize, direction: Direction, time: Nanos) -> Effect {
        let state = &mut self.0[part];
        state.phase = direction.behind();
        if tree.length.known().is_none() {
            match direction {
                Forward => (state.end, state.length) = (time, time.saturating_sub(state.start)),
                Backward => state.start = time,
            }
        }
        Effect::None
    }
}

/// From a scope's own clock to the clock around it.
fn scope_time(start: Nanos, rate: Rate, time: Nanos) -> Nanos {
    start.saturating_add(rate.outer(time.max(0)))
}
