use core::fmt;
use core::time::Duration;

use crate::build::tree::Called;
use crate::{Action, BuildError, Event, EventKind, Handle, PlaybackSpeedError, Runner, Select, TargetId, Targets};

/// Starting an action allocates, which costs about this many steps on top of one per part.
const STEPS_PER_START: u64 = 16;

/// What a callback can see and do, at its own instant inside the frame. The commands are those of [`Runner`].
pub struct Context<'a, T = crate::Node> {
    runner: &'a mut Runner<T>,
    targets: &'a mut dyn Targets<T>,
    target: TargetId,
    /// Taken in advance, since the callback may stop its own run.
    event: Event,
    budget: (u64, usize),
}

impl<T> Called for T {
    /// Returns whether a sampled action is done. A call's answer is ignored.
    type Function = dyn Fn(&mut Context<'_, T>) -> bool + Send + Sync;
}

impl<T> fmt::Debug for Context<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("now", &self.event.at).field("target", &self.target).finish_non_exhaustive()
    }
}

impl<'a, T: 'static> Context<'a, T> {
    pub(super) fn new(
        runner: &'a mut Runner<T>,
        targets: &'a mut dyn Targets<T>,
        handle: Handle,
        target: TargetId,
    ) -> Self {
        let (event, budget) = (runner.event(handle, EventKind::Completed), runner.runs[handle.slot].budget);
        Self { runner, targets, target, event, budget }
    }

    /// The callback's exact instant, on the runner's clock.
    pub fn now(&self) -> Duration {
        self.event.at
    }

    /// The run that the callback is part of.
    pub fn handle(&self) -> Handle {
        self.event.handle
    }

    /// The target that the callback is aimed at.
    pub fn target_id(&self) -> TargetId {
        self.target
    }

    /// That target as it is at this instant, unless it is gone.
    pub fn target(&mut self) -> Option<&mut T> {
        self.other(self.target)
    }

    /// Any target as it is at this instant, unless it is gone.
    pub fn other(&mut self, id: TargetId) -> Option<&mut T> {
        let target = self.targets.target_mut(id)?;
        self.runner.at_moment(|stores, moment| stores.iter_mut().for_each(|store| store.write_one(id, target, moment)));
        Some(target)
    }

    /// The runner, for queries such as [`Runner::is_running`].
    pub fn runner(&self) -> &Runner<T> {
        self.runner
    }

    /// Starts an action at this instant. It gets the rest of the frame.
    ///
    /// # Errors
    /// As [`Runner::run`].
    pub fn run(&mut self, target: TargetId, action: Action<T>) -> Result<Handle, BuildError> {
        let handle = self.runner.run(target, action)?;
        let run = &mut self.runner.runs[handle.slot];
        run.budget = self.budget;
        let steps = STEPS_PER_START + run.states.len() as u64;
        self.runner.budgets[self.budget.1] += steps;
        self.runner.steps += steps;
        Ok(handle)
    }

    /// See [`Runner::stop`]. A run that stops itself takes no further step.
    pub fn stop(&mut self, which: impl Into<Select>) -> usize {
        self.runner.stop_with(which.into(), Some(self.targets))
    }

    /// See [`Runner::pause`].
    pub fn pause(&mut self, which: impl Into<Select>) -> usize {
        self.runner.pause(which)
    }

    /// See [`Runner::resume`].
    pub fn resume(&mut self, which: impl Into<Select>) -> usize {
        self.runner.resume(which)
    }

    /// See [`Runner::set_speed`].
    ///
    /// # Errors
    /// As there.
    pub fn set_speed(&mut self, which: impl Into<Select>, speed: f64) -> Result<usize, PlaybackSpeedError> {
        self.runner.set_speed(which, speed)
    }

    /// See [`Runner::seek`]. It is carried out at this instant, after the callback returns.
    pub fn seek(&mut self, which: impl Into<Select>, elapsed: Duration) -> usize {
        self.runner.seek(which, elapsed)
    }

    /// See [`Runner::complete`]. It is carried out at this instant, after the callback returns.
    pub fn complete(&mut self, which: impl Into<Select>) -> usize {
        self.runner.complete(which)
    }

    /// Reports [`EventKind::Signal`].
    pub fn signal(&mut self, id: u64) {
        self.runner.report(Event { kind: EventKind::Signal(id), ..self.event });
    }

    /// Reports [`EventKind::Removed`], cancels the target's actions, and calls [`Targets::remove_target`].
    /// A target that is already gone is left alone.
    pub fn remove(&mut self, id: TargetId) {
        if self.other(id).is_some() {
            self.runner.report(Event { kind: EventKind::Removed(id), ..self.event });
            self.runner.abandon(id, self.targets);
            self.targets.remove_target(id);
        }
    }
}
