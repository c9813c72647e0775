//! The bots, on a thread of their own.

use std::collections::BTreeMap;
use std::mem;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use move_nav::AnyMap;
use parking_lot::Mutex;

use super::bot::{Bot, Mood, Tally};
use super::fleet::wait_until;
use crate::play::Director;

const FRAME: Duration = Duration::from_millis(10);

struct State {
    bots: Vec<Bot>,
    mood: Mood,
    tally: Tally,
    failure: Option<anyhow::Error>,
}

/// Dropping it ends its thread.
pub(super) struct Crowd(Arc<Mutex<State>>);

impl Crowd {
    /// Returns once they all play.
    pub(super) fn start(map: &AnyMap, count: u32, gateways: Vec<SocketAddr>) -> anyhow::Result<Self> {
        let bots = (0..count).map(|number| Bot::new(map.clone(), number)).collect();
        let crowd =
            Self(Arc::new(Mutex::new(State { bots, mood: Mood::Stays, tally: Tally::default(), failure: None })));
        let state = Arc::downgrade(&crowd.0);
        let mut spots = Director::new(map, 1)?;
        thread::spawn(move || {
            while let Some(state) = state.upgrade() {
                let started = Instant::now();
                let mut state = state.lock();
                let State { bots, mood, tally, failure } = &mut *state;
                let outcome = bots.iter_mut().try_for_each(|bot| bot.frame(&gateways, *mood, &mut spots, tally));
                *failure = failure.take().or(outcome.err());
                parking_lot::MutexGuard::unlock_fair(state);
                thread::sleep(FRAME.saturating_sub(started.elapsed()));
            }
        });
        crowd.wait_until_heard()?;
        Ok(crowd)
    }

    pub(super) fn set_mood(&self, mood: Mood) {
        self.0.lock().mood = mood;
    }

    /// All since the last call.
    pub(super) fn take_tally(&self) -> Tally {
        mem::take(&mut self.0.lock().tally)
    }

    /// Until each has had an answer to a question that it asks from now on.
    pub(super) fn wait_until_heard(&self) -> anyhow::Result<()> {
        let since = Instant::now();
        self.wait_for_all("every bot to be answered", |bot| bot.answered_to > Some(since))
    }

    /// How many have had no answer to any question asked since then.
    pub(super) fn unheard_count(&self, since: Instant) -> u64 {
        self.0.lock().bots.iter().filter(|bot| bot.answered_to < Some(since)).count() as u64
    }

    /// Has all go to the first scenes, and stay there.
    pub(super) fn gather(&self) -> anyhow::Result<()> {
        self.set_mood(Mood::Stays);
        self.wait_until_heard()?;
        self.wait_for_all("every bot to leave its dungeon", Bot::is_in_first_scene)?;
        self.wait_until_heard()
    }

    /// For each scene with bots: how many are in it, and how many heroes one of them sees there, with its own.
    pub(super) fn census(&self) -> anyhow::Result<BTreeMap<u32, (usize, usize)>> {
        self.0.lock().bots.iter_mut().for_each(Bot::look_again);
        self.wait_for_all("every bot to see its scene", |bot| bot.heroes_seen.is_some())?;
        let mut census: BTreeMap<u32, (usize, usize)> = BTreeMap::new();
        for (welcome, seen) in self.0.lock().bots.iter().filter_map(|bot| bot.welcome.zip(bot.heroes_seen)) {
            let (bots, heroes) = census.entry(welcome.scene).or_default();
            *bots += 1;
            *heroes = seen.max(*heroes);
        }
        Ok(census)
    }

    fn wait_for_all(&self, what: &str, is_done: impl Fn(&Bot) -> bool) -> anyhow::Result<()> {
        wait_until(what, || {
            let mut state = self.0.lock();
            state.failure.take().map_or_else(|| Ok(state.bots.iter().all(&is_done)), Err)
        })
    }
}
