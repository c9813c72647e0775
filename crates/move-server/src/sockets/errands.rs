//! The calls to the game that may block: logins, logouts, and the making of worlds.

use std::mem;
use std::net::IpAddr;
use std::sync::Arc;

use move_net::{Goodbye, Join, Reason};
use tokio::sync::Semaphore;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::clock::PULSE;
use super::context::Context;
use super::game::Opening;
use super::{pool, startup};
use crate::login::Login;
use crate::metrics::Failure;

/// Waits for its turn, and then runs on a thread of its own. `None` means that it panicked.
async fn in_turn<R: Send + 'static>(turns: &Arc<Semaphore>, errand: impl FnOnce() -> R + Send + 'static) -> Option<R> {
    // The turn goes along, so that it is held even if nobody waits for the answer any more.
    let turn = turns.clone().acquire_owned().await.ok()?;
    let errand = move || {
        let _turn = turn;
        errand()
    };
    spawn_blocking(errand).await.ok()
}

pub(super) async fn log_in(context: &Context, join: Join, peer: IpAddr) -> Result<Login, Goodbye> {
    let game = context.game.clone();
    in_turn(&context.turns.logins, move || game.log_in(&join, peer)).await.unwrap_or_else(|| {
        context.shared().metrics.count_failure(Failure::Login);
        Err(Goodbye::new(Reason::Other, "the login failed on the server"))
    })
}

/// Hands out the logouts and the openings as they come, until the server stops. It also keeps the clock's pulse.
pub(super) async fn hand_out(context: Arc<Context>) {
    while context.stopping.run_until_cancelled(timeout(PULSE, context.bell.0.notified())).await.is_some() {
        context.now();
        log_out_all(&context, false);
        let openings = context.shared().openings.get().map(|openings| mem::take(&mut *openings.lock()));
        for (scene, plan) in openings.unwrap_or_default() {
            context.errands.spawn(open(context.clone(), scene, plan));
        }
    }
}

/// Unless the server is stopping, those that have no turn yet stay in the lobby's queue, which is bounded.
pub(super) fn log_out_all(context: &Arc<Context>, is_stopping: bool) {
    let count = if is_stopping { usize::MAX } else { context.turns.logouts.available_permits() };
    for departure in std::iter::from_fn(|| context.hub.poll_departure()).take(count) {
        let (context, game) = (context.clone(), context.game.clone());
        context.errands.clone().spawn(async move {
            let log_out = move || game.log_out(departure.account(), departure.luggage());
            if in_turn(&context.turns.logouts, log_out).await.is_none() {
                context.shared().metrics.count_failure(Failure::Login);
            }
            context.bell.0.notify_one();
        });
    }
}

async fn open(context: Arc<Context>, scene: u32, plan: Arc<[u8]>) {
    let inner = context.clone();
    let make = move || {
        // After a restart it is made from its plan.
        if inner.stopping.is_cancelled() {
            return Ok(());
        }
        let opening = Opening { scene, plan: Some(&plan), checkpoint: None, now: inner.now() };
        startup::open_stage(&inner.hub.shared, &*inner.game, &opening).map(|stage| pool::add(&inner, stage, false))
    };
    let outcome = in_turn(&context.turns.openings, make).await;
    if let Err(error) = outcome.unwrap_or_else(|| Err(anyhow::anyhow!("the game panicked"))) {
        tracing::error!(scene, "cannot open the scene: {error:#}");
        context.shared().metrics.count_failure(Failure::Scene);
        context.shared().remove_door(scene);
    }
}
