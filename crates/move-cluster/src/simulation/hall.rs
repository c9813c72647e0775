//! A made-up NATS. It keeps its promises about what it has stored, and is as bad about all else as it is told to be.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow};
use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::{Instant as Moment, sleep, timeout};

use super::chance::Chance;
use super::life::Life;
use crate::broker::{Address, Answer, Broker, Key, ProcessId, Shelf, Stored};

const ANSWER_TIME_MAX: Duration = Duration::from_secs(2);

/// Of each hundred messages or requests.
#[derive(Clone, Copy, Default)]
pub(super) struct Weather {
    pub(super) lost: usize,
    pub(super) repeated: usize,
    /// By up to 4 s, and so out of order.
    pub(super) delayed: usize,
    /// JetStream has no leader. Plain messages still go.
    pub(super) is_leaderless: bool,
}

/// Who dies at a step, which is any message or request of any process.
#[derive(Clone)]
pub(super) struct Trap {
    pub(super) step: u64,
    /// With none, it is whoever takes the step.
    pub(super) victims: Vec<Life>,
    pub(super) freezes: bool,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) weather: Weather,
    pub(super) step_count: u64,
    pub(super) trap: Option<Trap>,
    pub(super) shelves: BTreeMap<Key, VecDeque<(Stored, Moment)>>,
    pub(super) sequence: u64,
    mailboxes: BTreeMap<ProcessId, mpsc::UnboundedSender<Bytes>>,
}

#[derive(Clone)]
pub(super) struct Hall {
    pub(super) state: Arc<Mutex<State>>,
    chance: Chance,
    lease: Duration,
}

impl Hall {
    pub(super) fn new(chance: Chance, lease: Duration) -> Self {
        Self { state: Arc::default(), chance, lease }
    }

    pub(super) fn connect(&self, id: ProcessId, life: Life) -> (Arc<dyn Broker>, BoxStream<'static, Bytes>) {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        self.state.lock().mailboxes.insert(id, sender);
        let messages = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
        (Arc::new(Line { hall: self.clone(), life }), messages.boxed())
    }

    pub(super) fn names(&self, shelf: Shelf) -> Vec<u64> {
        self.names_in(&mut self.state.lock(), shelf)
    }

    fn names_in(&self, state: &mut State, shelf: Shelf) -> Vec<u64> {
        let keys: Vec<_> = state.shelves.keys().filter(|key| key.shelf == shelf).copied().collect();
        keys.into_iter().filter(|&key| !self.messages(state, key).is_empty()).map(|key| key.name).collect()
    }

    fn messages<'a>(&self, state: &'a mut State, key: Key) -> &'a mut VecDeque<(Stored, Moment)> {
        let messages = state.shelves.entry(key).or_default();
        if matches!(key.shelf, Shelf::Leases | Shelf::Departures) {
            messages.retain(|(_, stored_at)| stored_at.elapsed() < self.lease);
        }
        messages
    }

    /// How long something takes on its way. `None` means that it is lost.
    fn journey(&self, weather: Weather) -> Option<Duration> {
        let delay = if self.chance.percent(weather.delayed) { self.chance.millis(5..4000) } else { Duration::ZERO };
        (!self.chance.percent(weather.lost)).then_some(delay + Duration::from_millis(1))
    }
}

struct Line {
    hall: Hall,
    life: Life,
}

impl Line {
    /// `None` if the process is dead already. One that dies here has just taken this step.
    fn step(&self) -> Option<Weather> {
        let mut state = self.hall.state.lock();
        if self.life.is_dead() {
            return None;
        }
        state.step_count += 1;
        let step = state.step_count;
        if let Some(Trap { victims, freezes, .. }) = state.trap.take_if(|trap| trap.step == step) {
            let victims = if victims.is_empty() { vec![self.life.clone()] } else { victims };
            victims.iter().for_each(if freezes { Life::freeze } else { Life::kill });
        }
        Some(state.weather)
    }

    fn ask<T: Send + 'static>(&self, act: impl FnOnce(&Hall, &mut State) -> T + Send + 'static) -> Answer<'_, T> {
        let hall = self.hall.clone();
        let journeys = self.step().filter(|weather| !weather.is_leaderless).map(|weather| {
            // A request is retried, not repeated, and JetStream loses fewer than the mail.
            let weather = Weather { lost: weather.lost / 3, delayed: weather.delayed / 3, ..weather };
            (hall.journey(weather), hall.journey(weather))
        });
        // It goes on though the asker gives up or dies.
        let request = tokio::spawn(async move {
            let (there, back) = journeys?;
            sleep(there?).await;
            let answer = act(&hall, &mut hall.state.lock());
            sleep(back?).await;
            Some(answer)
        });
        async move { timeout(ANSWER_TIME_MAX, request).await.map_err(|_| anyhow!("no answer"))??.context("lost") }
            .boxed()
    }
}

impl Broker for Line {
    fn send(&self, to: Address, bytes: Bytes) -> BoxFuture<'_, ()> {
        let hall = &self.hall;
        let weather = self.step();
        for (&id, mailbox) in &hall.state.lock().mailboxes {
            let is_addressed = !mailbox.is_closed() && [Address::Everyone, Address::Process(id)].contains(&to);
            let Some(weather) = weather.filter(|_| is_addressed) else { continue };
            let copy = hall.chance.percent(weather.repeated).then(|| hall.chance.millis(1..4000));
            for delay in [hall.journey(weather), copy].into_iter().flatten() {
                let (mailbox, bytes) = (mailbox.clone(), bytes.clone());
                tokio::spawn(sleep(delay).map(move |()| mailbox.send(bytes)));
            }
        }
        std::future::ready(()).boxed()
    }

    fn write(&self, key: Key, after: Option<u64>, bytes: Bytes) -> Answer<'_, Option<u64>> {
        self.ask(move |hall, state| {
            state.sequence += 1;
            let sequence = state.sequence;
            let messages = hall.messages(state, key);
            if after.is_some_and(|after| after != messages.back().map_or(0, |(last, _)| last.sequence)) {
                return None;
            }
            messages.retain(|_| !key.shelf.keeps_only_the_last());
            messages.push_back((Stored { sequence, bytes }, Moment::now()));
            Some(sequence)
        })
    }

    fn read_last(&self, key: Key) -> Answer<'_, Option<Stored>> {
        self.ask(move |hall, state| hall.messages(state, key).back().map(|(stored, _)| stored.clone()))
    }

    fn read_from(&self, key: Key, sequence: u64) -> Answer<'_, Option<Stored>> {
        self.ask(move |hall, state| {
            hall.messages(state, key).iter().map(|it| &it.0).find(|it| it.sequence >= sequence).cloned()
        })
    }

    fn erase_through(&self, key: Key, sequence: u64) -> Answer<'_, ()> {
        self.ask(move |hall, state| hall.messages(state, key).retain(|(stored, _)| stored.sequence > sequence))
    }

    fn list(&self, shelf: Shelf) -> Answer<'_, Vec<u64>> {
        self.ask(move |hall, state| hall.names_in(state, shelf))
    }

    fn trouble(&self) -> Option<String> {
        None
    }
}
