//! The threads that tick the scenes.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::{self, Duration};

use move_core::Instant;

use super::agenda::Act;
use super::context::Context;
use super::snapshots::Snapshot;
use crate::metrics::Failure;
use crate::settings::{Settings, millis};
use crate::stage::Stage;

const REST_MAX: Duration = Duration::from_secs(3600);
/// How often a scene that rests is checkpointed, if it wakes that often.
const RESTING_CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

/// Gives the pool a scene.
pub(super) fn add(context: &Context, stage: Stage, is_first: bool) {
    let scene = stage.scene();
    let tick_seconds = context.process_metrics.add_scene(scene);
    context.shared().doors.set_waker(scene, context.agenda.waker(scene));
    let due = stage.next_tick();
    context.agenda.put(Box::new(Act { stage, is_first, next_checkpoint: Instant::MIN, tick_seconds }), due);
}

/// One thread's work, until the pool stops.
pub(super) fn work(context: &Context) {
    while let Some(act) = context.agenda.take(|| context.now()) {
        let scene = act.stage.scene();
        match guard(context, scene, || tick(context, act)).flatten() {
            Some((act, due)) => context.agenda.put(act, due),
            None => {
                context.agenda.forget(scene);
                context.process_metrics.remove_scene(scene);
                context.snapshots.iter().for_each(|snapshots| snapshots.forget(scene));
            }
        }
    }
}

/// Runs a scene's game code. `None` means that it panicked.
pub(super) fn guard<R>(context: &Context, scene: u32, run: impl FnOnce() -> R) -> Option<R> {
    let outcome = catch_unwind(AssertUnwindSafe(run)).ok();
    if outcome.is_none() {
        tracing::error!(scene, "the scene panicked, and has ended");
        context.shared().metrics.count_failure(Failure::Scene);
    }
    outcome
}

/// Returns the scene and when it is next due, unless it has ended.
fn tick(context: &Context, mut act: Box<Act>) -> Option<(Box<Act>, Instant)> {
    let scene = act.stage.scene();
    if act.is_first && context.failure.lock().is_some() {
        return Some((act, Instant::MAX));
    }
    let was_resting = act.stage.is_resting;
    let started = time::Instant::now();
    if let Err(error) = act.stage.advance_to(context.now()) {
        context.shared().metrics.count_failure(Failure::Scene);
        if act.is_first {
            context.fail(error.context(format!("scene {scene} failed")));
            // Its players hear that the server is stopping, as all others do.
            return Some((act, Instant::MAX));
        }
        tracing::error!(scene, "the scene failed, and is closed: {error:#}");
        context.shared().doors.close(scene);
    }
    let Some(waiting_count) = context.shared().doors.queue_length(scene, true) else {
        act.stage.close();
        return None;
    };
    if was_resting != act.stage.is_resting || act.stage.last_tick >= act.next_checkpoint {
        checkpoint(context, &mut act);
    }
    act.tick_seconds.observe(started.elapsed().as_secs_f64());
    let stage = &act.stage;
    let rest = if stage.is_resting && waiting_count == 0 { stage.world().rest().min(REST_MAX) } else { Duration::ZERO };
    let due = stage.next_tick().max(stage.last_tick + rest);
    Some((act, due))
}

/// The last tick of a server that stops, which judges the requests that still wait.
pub(super) fn finish(context: &Context, act: &mut Act) {
    if !act.stage.is_resting {
        let now = context.now().max(act.stage.next_tick());
        match act.stage.advance_to(now) {
            Ok(()) => checkpoint(context, act),
            Err(error) => tracing::error!(scene = act.stage.scene(), "the scene failed in its last tick: {error:#}"),
        }
    }
}

fn checkpoint(context: &Context, act: &mut Act) {
    let Some(snapshots) = &context.snapshots else { return };
    let stage = &mut act.stage;
    let every = millis(context.settings().checkpoint_ms).as_micros() as i64;
    act.next_checkpoint = match stage.is_resting {
        true => stage.last_tick + RESTING_CHECKPOINT_EVERY,
        // All scenes in the same tick, so that one write has them all.
        false => Instant::from_micros((stage.last_tick.as_micros() / every + 1) * every),
    };
    let snapshot = Snapshot {
        at: stage.last_tick,
        is_resting: stage.is_resting,
        players: stage.residents.iter().map(|(player, resident)| (player.0, resident.hops)).collect(),
        world: stage.world_mut().checkpoint(),
    };
    snapshots.put(stage.scene(), snapshot);
}

/// How many threads tick the scenes.
pub fn thread_count(settings: &Settings) -> u32 {
    // At least two, so that one scene that blocks does not hold all the others up.
    settings.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get).max(2) as u32)
}
