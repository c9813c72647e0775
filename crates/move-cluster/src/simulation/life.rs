//! A made-up machine, which can be killed and frozen.

use std::future::poll_fn;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Poll, Waker};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;

use super::chance::Chance;
use crate::process::Machine;

#[derive(Default)]
struct State {
    is_dead: bool,
    is_frozen: bool,
    sleepers: Vec<Waker>,
}

#[derive(Clone, Default)]
pub(super) struct Life(Arc<Mutex<State>>);

impl Life {
    pub(super) fn is_dead(&self) -> bool {
        self.0.lock().is_dead
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.0.lock().is_frozen
    }

    pub(super) fn kill(&self) {
        self.0.lock().is_dead = true;
    }

    pub(super) fn freeze(&self) {
        self.0.lock().is_frozen = true;
    }

    pub(super) fn thaw(&self) {
        let mut state = self.0.lock();
        state.is_frozen = false;
        mem::take(&mut state.sleepers).into_iter().for_each(Waker::wake);
    }
}

pub(super) struct Mock {
    pub(super) life: Life,
    pub(super) chance: Chance,
}

impl Machine for Mock {
    fn spawn(&self, mut task: BoxFuture<'static, ()>) {
        let life = self.life.clone();
        tokio::spawn(poll_fn(move |context| {
            let mut state = life.0.lock();
            if state.is_dead {
                return Poll::Ready(());
            }
            if state.is_frozen {
                state.sleepers.push(context.waker().clone());
                return Poll::Pending;
            }
            drop(state);
            task.as_mut().poll(context)
        }));
    }

    fn spawn_blocking(&self, job: Box<dyn FnOnce() + Send>) {
        self.spawn(Box::pin(async move { _ = catch_unwind(AssertUnwindSafe(job)) }));
    }

    fn random(&self) -> u64 {
        self.chance.number()
    }
}
