//! Starting and controlling runs.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;

use super::agenda::Agenda;
use super::cursor::{Cursor, Phase, State};
use super::direction::Direction;
use super::handle::{Handle, Select};
use super::run::{Jump, Run};
use super::slab::{Slab, make_room};
use super::stores::Stores;
use crate::build::tree::{Kind, Length};
use crate::time::{self, NEVER, Nanos, Rate};
use crate::{Action, AdvanceError, BuildError, Event, EventKind, Node, PlaybackSpeedError, TargetId, Targets};

/// Bounds on a runner's work, in steps. A step is a part of an action starting or ending, or a curve turning.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// For one action and all that its callbacks start, without time passing. Seeking counts. The default is 10⁶.
    pub steps_per_instant: u64,
    /// For one call of [`Runner::advance`]. It is checked between instants. The default is 10⁷.
    pub steps_per_advance: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps_per_instant: 1_000_000, steps_per_advance: 10_000_000 }
    }
}

/// Plays actions on targets of type `T`, on a clock that only [`advance`](Self::advance) moves.
///
/// No time is lost where one action hands over to the next, so values and events are the same at any frame rate.
///
/// Commands take effect at [`now`](Self::now), and return how many runs they applied to. Only `advance` touches
/// targets, so advance by zero to see a command's result at once.
///
/// ```
/// use action_system::{Node, Runner, move_by, secs};
/// use std::time::Duration;
///
/// for frame_ms in [1, 30, 1500] {
///     let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
///     runner.run(0, move_by(secs(1), [100., 0.]).then(move_by(secs(1), [0., 100.])))?;
///     for _ in 0..1500 / frame_ms {
///         runner.advance(Duration::from_millis(frame_ms), &mut nodes)?;
///     }
///     assert_eq!(nodes[0].position, [100., 50.]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Runner<T = Node> {
    pub(super) runs: Slab<Run<T>>,
    /// The handle of the latest run in each slot, and whether it is live. Packed, since every frame reads it.
    pub(super) slots: Vec<(Handle, bool)>,
    pub(super) by_target: BTreeSet<(TargetId, Handle)>,
    pub(super) stores: Stores<T>,
    pub(super) agenda: Agenda,
    /// Sampled actions that may be waiting, each as its run and part.
    pub(super) sampled: Vec<(Handle, usize)>,
    pub(super) events: Vec<Event>,
    /// How many of `events` belong to the last advance.
    pub(super) delivered: usize,
    pub(super) now: Nanos,
    /// See [`Moment::tick`](super::placement::Moment::tick).
    pub(super) tick: u64,
    /// Changes with each instant and each advance.
    pub(super) epoch: u64,
    /// The steps taken in this epoch by each action together with those that it started.
    pub(super) budgets: Vec<u64>,
    pub(super) steps: u64,
    pub(super) fault: Option<AdvanceError>,
    pub(super) limits: Limits,
    pub(super) gone: Vec<TargetId>,
    selected: Vec<Handle>,
    started: u64,
    takes_over: bool,
}

impl<T: 'static> Default for Runner<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for Runner<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = time::duration(self.now);
        f.debug_struct("Runner").field("now", &now).field("runs", &self.runs.len()).finish_non_exhaustive()
    }
}

impl<T: 'static> Runner<T> {
    /// A runner at time zero, with the default [`Limits`].
    pub fn new() -> Self {
        Self::with_limits(Limits::default())
    }

    /// A runner at time zero.
    pub fn with_limits(limits: Limits) -> Self {
        Self {
            runs: Slab::new(),
            slots: Vec::new(),
            by_target: BTreeSet::new(),
            stores: Stores::new(),
            agenda: Agenda::new(),
            sampled: Vec::new(),
            events: Vec::new(),
            delivered: 0,
            now: 0,
            tick: 0,
            epoch: 1,
            budgets: Vec::new(),
            steps: 0,
            fault: None,
            limits,
            gone: Vec::new(),
            selected: Vec::new(),
            started: 0,
            takes_over: false,
        }
    }

    /// Whether every action that is run from now on [takes over](Action::take_over), as in most tween libraries.
    /// By default, only those that ask for it do.
    pub fn set_take_over(&mut self, takes_over: bool) {
        self.takes_over = takes_over;
    }

    /// All the time that the runner has been advanced by. The clock stops after 146 years.
    pub fn now(&self) -> Duration {
        time::duration(self.now)
    }

    /// The events of the last [`advance`](Self::advance), in time order, after those of the commands that came before
    /// it. Each event is in this list after exactly one advance.
    pub fn events(&self) -> &[Event] {
        &self.events[..self.delivered]
    }

    /// Starts an action now. The next advance gives it the whole frame.
    ///
    /// ```
    /// # use action_system::{Node, Runner, move_by, secs};
    /// # use std::time::Duration;
    /// let (mut runner, mut nodes) = (Runner::new(), [Node::default(), Node::default()]);
    /// // A target is named by its place among the nodes.
    /// runner.run(1, move_by(secs(1), [100., 0.]))?;
    /// runner.advance(Duration::from_millis(250), &mut nodes)?;
    /// assert_eq!(nodes.map(|node| node.position), [[0., 0.], [25., 0.]]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The action's first fault, with its place. Nothing is started then.
    pub fn run(&mut self, target: TargetId, action: Action<T>) -> Result<Handle, BuildError> {
        let tree = action.tree?;
        let mut states: Vec<_> = (0..tree.size).map(|_| State::default()).collect();
        Cursor(&mut states).arm(&tree, 0, Direction::Forward, 0);
        self.started += 1;
        let slot = self.runs.insert(Run {
            tree,
            states: states.into(),
            handle: Handle { serial: self.started, slot: 0 },
            target,
            tag: action.tag,
            anchor_position: 0,
            anchor_instant: self.now,
            speed: Rate::ONE,
            jump: None,
            budget: (0, 0),
            is_paused: false,
            is_kept: action.kept,
            has_reported: false,
        });
        let run = &mut self.runs[slot];
        run.handle.slot = slot;
        let handle = run.handle;
        self.stores.attach(&run.tree, &mut run.states, slot, target, self.takes_over);
        self.slots.resize(self.slots.len().max(slot as usize + 1), (handle, true));
        self.slots[slot as usize] = (handle, true);
        self.by_target.insert((target, handle));
        self.agenda.admit(handle, self.now);
        make_room(&mut self.events, self.runs.len());
        make_room(&mut self.sampled, self.runs.len());
        make_room(&mut self.budgets, self.runs.len());
        Ok(handle)
    }

    /// Whether the run has not ended. It may be paused.
    pub fn is_running(&self, handle: Handle) -> bool {
        self.slots.get(handle.slot as usize) == Some(&(handle, true))
    }

    /// Whether the run is paused. A dead handle's is not.
    pub fn is_paused(&self, handle: Handle) -> bool {
        self.is_running(handle) && self.runs[handle.slot].is_paused
    }

    /// Where the run is on its own clock, which [`seek`](Self::seek) sets. `None` for a dead handle.
    pub fn elapsed(&self, handle: Handle) -> Option<Duration> {
        let run = self.runs.get(handle.slot).filter(|run| run.handle == handle)?;
        let goal = run.jump.filter(|jump| !jump.completes).map(|jump| jump.goal.min(run.states[0].end));
        Some(time::duration(goal.unwrap_or_else(|| run.position(self.now))))
    }

    /// How many runs match.
    pub fn count(&self, which: impl Into<Select>) -> usize {
        match which.into() {
            Select::All => self.runs.len(),
            which => {
                let mut count = 0;
                self.visit(which, |_| count += 1);
                count
            }
        }
    }

    /// Ends runs where they are, with [`EventKind::Cancelled`]. A run that was told to complete still does.
    pub fn stop(&mut self, which: impl Into<Select>) -> usize {
        self.stop_with(which.into(), None)
    }

    /// Holds runs where they are. A paused run can be sought, and does not end until it is resumed.
    pub fn pause(&mut self, which: impl Into<Select>) -> usize {
        self.retime_each(which.into(), |run| !core::mem::replace(&mut run.is_paused, true))
    }

    /// Lets paused runs go on.
    pub fn resume(&mut self, which: impl Into<Select>) -> usize {
        self.retime_each(which.into(), |run| core::mem::replace(&mut run.is_paused, false))
    }

    /// Sets how fast runs play, to nine decimals. Below zero they retrace their way, and fire no calls.
    ///
    /// # Errors
    /// The speed is not a number within ±10⁶. Nothing changes then.
    pub fn set_speed(&mut self, which: impl Into<Select>, speed: f64) -> Result<usize, PlaybackSpeedError> {
        let speed = Rate::new(speed).ok_or(PlaybackSpeedError(speed))?;
        Ok(self.retime_each(which.into(), |run| {
            run.speed = speed;
            true
        }))
    }

    /// Plays runs to `elapsed` on their own clocks, or to their end, in no time.
    ///
    /// Calls that are passed going forwards fire. Going backwards none do, and they fire again when they are next
    /// reached. A seek does not get past an unfinished wait. A seek to zero plays a kept run again, even one of no duration.
    pub fn seek(&mut self, which: impl Into<Select>, elapsed: Duration) -> usize {
        let goal = time::nanos(elapsed);
        self.retime_each(which.into(), |run| {
            // An action of no duration ends where it starts, so only its phase tells that this is a way back.
            let restarts = goal == 0 && run.states[0].phase == Phase::After;
            let direction =
                if goal < run.anchor_position || restarts { Direction::Backward } else { Direction::Forward };
            run.jump = Some(Jump { goal, direction, completes: false, has_begun: false });
            true
        })
    }

    /// Plays runs to their end in no time, with all their calls, and ends any wait. Endless runs are left alone.
    pub fn complete(&mut self, which: impl Into<Select>) -> usize {
        let now = self.now;
        self.retime_each(which.into(), |run| {
            if run.tree.length == Length::Endless {
                return false;
            }
            run.jump = Some(Jump { goal: NEVER, direction: Direction::Forward, completes: true, has_begun: false });
            for part in 0..run.states.len() {
                if run.is_waiting(part) && matches!(run.locate(part, now).tree.kind, Kind::Sampled(_)) {
                    run.end_wait(part, now);
                }
            }
            true
        })
    }

    pub(super) fn stop_with(&mut self, which: Select, mut targets: Option<&mut dyn Targets<T>>) -> usize {
        self.command(which, |runner, handle| {
            let is_spared = runner.runs[handle.slot].jump.is_some_and(|jump| jump.completes && !jump.has_begun);
            if !is_spared {
                runner.end(handle, EventKind::Cancelled, targets.as_deref_mut().map(|targets| targets as _));
            }
            !is_spared
        })
    }

    /// Changes the clocks of runs from this instant on. `change` says whether it did anything.
    fn retime_each(&mut self, which: Select, change: impl Fn(&mut Run<T>) -> bool) -> usize {
        self.command(which, |runner, handle| {
            let run = &mut runner.runs[handle.slot];
            let before = (run.anchor_position, run.anchor_instant, run.rate());
            run.anchor(runner.now);
            let applies = change(run);
            // Anchoring anew rounds, so a command that is repeated every frame must not do it.
            if run.jump.is_none() && run.rate() == before.2 {
                (run.anchor_position, run.anchor_instant) = (before.0, before.1);
            } else {
                runner.set_paces(handle);
                runner.agenda.schedule(handle, runner.now);
            }
            applies
        })
    }

    pub(super) fn command(&mut self, which: Select, mut apply: impl FnMut(&mut Self, Handle) -> bool) -> usize {
        let mut selected = core::mem::take(&mut self.selected);
        self.visit(which, |handle| selected.push(handle));
        selected.sort_unstable();
        let count = selected.drain(..).map(|handle| usize::from(apply(self, handle))).sum();
        self.selected = selected;
        count
    }

    fn visit(&self, which: Select, visit: impl FnMut(Handle)) {
        let on = |target| {
            let first = (target, Handle { serial: 0, slot: 0 });
            self.by_target.range(first..).take_while(move |entry| entry.0 == target).map(|entry| entry.1)
        };
        match which {
            Select::Handle(handle) => self.is_running(handle).then_some(handle).into_iter().for_each(visit),
            Select::Target(target) => on(target).for_each(visit),
            Select::Tag(tag) => {
                self.runs.iter().filter(|run| run.tag == Some(tag)).map(|run| run.handle).for_each(visit)
            }
            Select::TargetAndTag(target, tag) => {
                on(target).filter(|handle| self.runs[handle.slot].tag == Some(tag)).for_each(visit);
            }
            Select::All => self.runs.iter().map(|run| run.handle).for_each(visit),
        }
    }
}
