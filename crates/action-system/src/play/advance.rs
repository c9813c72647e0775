//! Playing a frame: the steps of all runs in time order, then one write of every value.

use core::ops::Range;
use core::time::Duration;

use super::channel::Exit;
use super::cursor::{Effect, Phase, Walk};
use super::direction::{Direction, Entry};
use super::handle::Handle;
use super::placement::{Moment, Owner, TrackId};
use super::run::{Jump, Located};
use super::runner::Runner;
use super::stores::Stores;
use crate::build::tree::Kind;
use crate::time::{self, CLOCK_MAX, NEVER, Nanos, Rate};
use crate::{AdvanceError, Context, Event, EventKind, Select, TargetId, Targets};

/// Starting a tween reads every other on the same value. This many reads cost about as much as a step.
const READS_PER_STEP: u32 = 8;

impl<T: 'static> Runner<T> {
    /// Moves the clock on by `frame`, and brings the targets up to date.
    ///
    /// Everything that is due happens at its own instant, in time order; at one instant, in the order in which the runs
    /// were started. Values, calls and events do not depend on how time is cut into frames, unless a float overflows.
    ///
    /// ```
    /// # use action_system::{Node, Runner, move_by, secs};
    /// # use std::time::Duration;
    /// let (mut runner, mut nodes) = (Runner::new(), [Node::default()]);
    /// runner.run(0, move_by(secs(1), [100., 0.]))?;
    /// runner.advance(Duration::from_secs(60), &mut nodes)?;
    /// assert_eq!((nodes[0].position, runner.events()[0].at), ([100., 0.], Duration::from_secs(1)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// A bound of the runner's [`Limits`](crate::Limits) was reached. If both were, the error is `Unfinished`.
    pub fn advance(
        &mut self,
        frame: Duration,
        mut targets: &mut (impl Targets<T> + ?Sized),
    ) -> Result<(), AdvanceError> {
        self.play(time::nanos(frame), &mut targets)
    }

    fn play(&mut self, frame: Nanos, targets: &mut dyn Targets<T>) -> Result<(), AdvanceError> {
        self.events.drain(..core::mem::take(&mut self.delivered));
        self.steps = 0;
        self.begin_epoch();
        let end = self.now.saturating_add(frame).min(CLOCK_MAX);
        self.agenda.open(end, |slot| self.slots[slot as usize].0);
        let is_whole = self.take_steps(targets);
        if is_whole {
            self.move_to(end);
        }
        self.write_all(targets);
        if is_whole && !self.sampled.is_empty() && self.sample_all(targets) {
            self.take_steps(targets);
            self.write_all(targets);
        }
        self.agenda.close();
        self.delivered = self.events.len();
        if !is_whole {
            let (remaining, steps_max) = (time::duration(end - self.now), self.limits.steps_per_advance);
            self.fault = Some(AdvanceError::Unfinished { remaining, steps_max });
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    fn begin_epoch(&mut self) {
        self.epoch += 1;
        self.budgets.clear();
    }

    fn move_to(&mut self, instant: Nanos) {
        if instant > self.now {
            self.now = instant;
            self.tick += 1;
            self.begin_epoch();
        }
    }

    /// Returns whether the agenda was worked off.
    fn take_steps(&mut self, targets: &mut dyn Targets<T>) -> bool {
        while let Some((instant, handle)) = self.agenda.pop(|handle| self.slots[handle.slot as usize] == (handle, true))
        {
            if instant > self.now && self.steps > self.limits.steps_per_advance {
                self.agenda.schedule(handle, instant);
                return false;
            }
            self.move_to(instant);
            self.preload(targets);
            let mut may_go_on = self.is_fit(handle, targets);
            while may_go_on {
                may_go_on = self.take_step(handle, targets);
            }
        }
        true
    }

    /// Whether a run is live and has its target. It is cancelled if it has lost that.
    fn is_fit(&mut self, handle: Handle, targets: &mut dyn Targets<T>) -> bool {
        if self.is_running(handle) && targets.target_mut(self.runs[handle.slot].target).is_none() {
            self.end(handle, EventKind::Cancelled, Some(targets));
        }
        self.is_running(handle)
    }

    /// Takes a run's next step if that is due now, and returns whether to look for another.
    fn take_step(&mut self, handle: Handle, targets: &mut dyn Targets<T>) -> bool {
        let run = &mut self.runs[handle.slot];
        let position = run.next_position();
        if let Some(jump) = &mut run.jump {
            jump.has_begun = true;
            let jump = *jump;
            if !jump.direction.reaches(jump.goal, position) {
                return self.land(handle, jump, targets);
            }
            if !jump.direction.reaches(run.anchor_position, position) {
                run.anchor_position = position;
                self.tick += 1;
            }
        } else if run.is_at_far_end() && run.rate() != Rate::ZERO {
            let kind = if run.speed.is_negative() { EventKind::Rewound } else { EventKind::Completed };
            self.arrive(handle, kind, targets);
            return false;
        } else {
            let instant = run.instant_of(position);
            if instant > self.now {
                self.agenda.schedule(handle, instant);
                return false;
            }
        }
        if !self.spend(handle, 1, targets) {
            return false;
        }
        let (effect, walk) = self.runs[handle.slot].step();
        self.apply(handle, effect, walk, targets)
    }

    fn land(&mut self, handle: Handle, jump: Jump, targets: &mut dyn Targets<T>) -> bool {
        let run = &mut self.runs[handle.slot];
        if !jump.completes && run.anchor_position != jump.goal {
            run.anchor_position = jump.goal;
            self.tick += 1;
        }
        run.anchor(self.now);
        run.jump = None;
        if jump.completes {
            self.arrive(handle, EventKind::Completed, targets);
        } else {
            self.set_paces(handle);
        }
        self.is_running(handle)
    }

    fn arrive(&mut self, handle: Handle, kind: EventKind, targets: &mut dyn Targets<T>) {
        let run = &mut self.runs[handle.slot];
        if !run.is_kept {
            self.end(handle, kind, Some(targets));
        } else if !core::mem::replace(&mut run.has_reported, true) {
            self.report(self.event(handle, kind));
        }
    }

    /// Charges a run's budget for this epoch. A run that overdraws it is cancelled.
    fn spend(&mut self, handle: Handle, steps: u64, targets: &mut dyn Targets<T>) -> bool {
        let run = &mut self.runs[handle.slot];
        if run.budget.0 != self.epoch {
            run.budget = (self.epoch, self.budgets.len());
            self.budgets.push(0);
        }
        self.steps += steps;
        self.budgets[run.budget.1] += steps;
        let steps_max = self.limits.steps_per_instant;
        if self.budgets[run.budget.1] <= steps_max {
            return true;
        }
        let at = time::duration(self.now);
        self.fault.get_or_insert(AdvanceError::Runaway { handle, target: run.target, at, steps_max });
        self.end(handle, EventKind::Cancelled, Some(targets));
        false
    }

    /// Returns whether the run is still live.
    fn apply(&mut self, handle: Handle, effect: Effect, walk: Walk, targets: &mut dyn Targets<T>) -> bool {
        let Walk { part, ordinal, .. } = walk;
        match effect {
            Effect::None => {}
            Effect::Enter { direction, is_fresh } => {
                return self.enter(handle, part, Entry { direction, ordinal, is_fresh }, targets);
            }
            Effect::Leave { direction } => self.leave(handle, part, direction, targets),
            Effect::Pass { direction, is_fresh } => {
                let entry = Entry { direction, ordinal, is_fresh };
                let track = self.track(handle, part);
                let entered =
                    self.at_moment(|stores, moment| stores.of(track).enter(track.track, entry, targets, moment));
                self.leave(handle, part, entry.direction, targets);
                return self.spend(handle, (entered.crowd / READS_PER_STEP).into(), targets);
            }
            Effect::Call => {
                self.call_back(handle, part, targets);
                return self.is_fit(handle, targets);
            }
            Effect::Sample => return self.begin_wait(handle, part, targets),
            Effect::Looped => self.report(self.event(handle, EventKind::Looped { rounds: ordinal })),
            Effect::Halt => {
                let size = self.runs[handle.slot].locate(part, self.now).tree.size;
                self.halt(handle, part + 1..part + size, Some(targets));
            }
        }
        true
    }

    fn track(&self, handle: Handle, part: usize) -> TrackId {
        self.runs[handle.slot].states[part].track.expect("every tween was given a track")
    }

    fn enter(&mut self, handle: Handle, part: usize, entry: Entry, targets: &mut dyn Targets<T>) -> bool {
        let track = self.track(handle, part);
        let entered = self.at_moment(|stores, moment| stores.of(track).enter(track.track, entry, targets, moment));
        let run = &mut self.runs[handle.slot];
        if let Some(length) = entered.length {
            run.states[part].set_length(entry.direction, length);
        }
        self.stores.of(track).set_pace(track.track, run.pace(part));
        entered.crowd < READS_PER_STEP || self.spend(handle, (entered.crowd / READS_PER_STEP).into(), targets)
    }

    fn leave(&mut self, handle: Handle, part: usize, direction: Direction, targets: &mut dyn Targets<T>) {
        let track = self.track(handle, part);
        let exit = if direction == Direction::Forward { Exit::Finish } else { Exit::Undo };
        self.at_moment(|stores, moment| stores.of(track).leave(track.track, exit, Some(targets), moment));
    }

    /// Stops the running tweens among these parts where they are, latest first, which is the quickest order.
    fn halt(&mut self, handle: Handle, parts: Range<usize>, mut targets: Option<&mut dyn Targets<T>>) {
        for part in parts.rev() {
            let state = &mut self.runs[handle.slot].states[part];
            if let (Phase::Inside, Some(track)) = (state.phase, state.track) {
                let targets = targets.as_deref_mut().map(|targets| targets as _);
                self.at_moment(|stores, moment| stores.of(track).leave(track.track, Exit::Halt, targets, moment));
                self.runs[handle.slot].states[part].phase = Phase::After;
            }
        }
    }

    pub(super) fn end(&mut self, handle: Handle, kind: EventKind, targets: Option<&mut dyn Targets<T>>) {
        self.halt(handle, 0..self.runs[handle.slot].states.len(), targets);
        self.report(self.event(handle, kind));
        let run = self.runs.remove(handle.slot);
        for track in run.states.iter().filter_map(|state| state.track) {
            self.stores.of(track).release(track.track);
        }
        self.slots[handle.slot as usize].1 = false;
        self.by_target.remove(&(run.target, handle));
        self.agenda.schedule(handle, NEVER);
    }

    /// Cancels all runs of a target.
    pub(super) fn abandon(&mut self, target: TargetId, targets: &mut dyn Targets<T>) -> usize {
        self.command(Select::Target(target), |runner, handle| {
            runner.end(handle, EventKind::Cancelled, Some(targets));
            true
        })
    }

    pub(super) fn set_paces(&mut self, handle: Handle) {
        let run = &self.runs[handle.slot];
        for (part, state) in run.states.iter().enumerate() {
            if let (Phase::Inside, Some(track)) = (state.phase, state.track) {
                self.stores.of(track).set_pace(track.track, run.pace(part));
            }
        }
    }

    fn begin_wait(&mut self, handle: Handle, part: usize, targets: &mut dyn Targets<T>) -> bool {
        let run = &mut self.runs[handle.slot];
        if run.jump.is_some_and(|jump| jump.completes) {
            run.end_wait(part, self.now);
            return true;
        }
        if !core::mem::replace(&mut run.states[part].is_listed, true) {
            self.sampled.push((handle, part));
        }
        // A loop around a condition that stays true would never let time pass.
        if run.states[part].seen != self.epoch {
            self.sample(handle, part, targets);
        }
        self.is_fit(handle, targets)
    }

    fn call_back(&mut self, handle: Handle, part: usize, targets: &mut dyn Targets<T>) -> bool {
        let Located { tree, target, .. } = self.runs[handle.slot].locate(part, self.now);
        let (Kind::Call(callback) | Kind::Sampled(callback)) = &tree.kind else {
            unreachable!("the part has a callback")
        };
        // The callback may stop its own run, which drops the tree.
        callback.clone()(&mut Context::new(self, targets, handle, target))
    }

    fn sample(&mut self, handle: Handle, part: usize, targets: &mut dyn Targets<T>) {
        let is_done = self.call_back(handle, part, targets);
        if is_done && self.is_running(handle) && self.runs[handle.slot].is_waiting(part) {
            let run = &mut self.runs[handle.slot];
            run.end_wait(part, self.now);
            run.states[part].seen = self.epoch;
            self.agenda.schedule(handle, self.now);
        }
    }

    /// Samples each waiting action once, and returns whether there was any.
    fn sample_all(&mut self, targets: &mut dyn Targets<T>) -> bool {
        let Self { sampled, runs, slots, .. } = self;
        sampled.retain(|&(handle, part)| {
            slots[handle.slot as usize] == (handle, true) && {
                let run = &mut runs[handle.slot];
                run.states[part].is_listed = run.is_waiting(part);
                run.states[part].is_listed
            }
        });
        sampled.sort_unstable();
        for index in 0..self.sampled.len() {
            let (handle, part) = self.sampled[index];
            let is_due = self.is_fit(handle, targets) && {
                let run = &self.runs[handle.slot];
                run.is_waiting(part) && run.rate() != Rate::ZERO && !run.speed.is_negative()
            };
            if is_due && self.spend(handle, 1, targets) {
                self.sample(handle, part, targets);
            }
        }
        !self.sampled.is_empty()
    }

    fn write_all(&mut self, targets: &mut dyn Targets<T>) {
        let mut gone = core::mem::take(&mut self.gone);
        self.at_moment(|stores, moment| {
            stores.iter_mut().for_each(|store| store.write_all(targets, moment, &mut gone))
        });
        // The order of lanes is an accident, and must not show in the order of events.
        gone.sort_unstable();
        for target in gone.drain(..) {
            self.abandon(target, targets);
        }
        self.gone = gone;
    }

    pub(super) fn at_moment<R>(&mut self, work: impl FnOnce(&mut Stores<T>, &Moment<'_>) -> R) -> R {
        let Self { stores, runs, now, tick, .. } = self;
        let progress = |owner: Owner| runs[owner.slot].progress(owner.part as usize, *now);
        work(stores, &Moment { now: *now, tick: *tick, progress: &progress })
    }

    pub(super) fn event(&self, handle: Handle, kind: EventKind) -> Event {
        let run = &self.runs[handle.slot];
        Event { kind, at: self.now(), handle, target: run.target, tag: run.tag }
    }

    pub(super) fn report(&mut self, event: Event) {
        self.events.push(event);
    }
}
