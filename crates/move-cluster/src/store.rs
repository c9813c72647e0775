//! The broker's storage, asked again and again until it answers.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use tokio::time::{Instant as Moment, sleep};

use crate::broker::{Answer, Broker, Key, Shelf, Stored};

const PAUSE_MIN: Duration = Duration::from_millis(100);
const PAUSE_MAX: Duration = Duration::from_millis(500);
/// A fault that has not come again for this long is over. It is also the time between warnings.
const TROUBLE_LASTS: Duration = Duration::from_secs(5);

struct Trouble {
    text: String,
    seen_at: Moment,
    logged_at: Moment,
}

/// Its methods wait for as long as NATS is away. Those who call them bound their number, and drop them.
pub(crate) struct Store {
    broker: Arc<dyn Broker>,
    troubles: Mutex<BTreeMap<Shelf, Trouble>>,
    failures: Counter,
}

impl Store {
    pub(crate) fn new(broker: Arc<dyn Broker>, failures: Counter) -> Self {
        Self { broker, troubles: Mutex::default(), failures }
    }

    /// `None` may be due to an earlier try of its own that was stored, so read to see whose the last message is.
    pub(crate) async fn write_after(&self, key: Key, after: u64, bytes: impl Into<Bytes>) -> Option<u64> {
        let bytes = bytes.into();
        self.insist(key.shelf, || self.broker.write(key, Some(after), bytes.clone())).await
    }

    /// It may be stored more than once.
    pub(crate) async fn write(&self, key: Key, bytes: impl Into<Bytes>) -> u64 {
        let bytes = bytes.into();
        self.insist(key.shelf, || self.broker.write(key, None, bytes.clone())).await.unwrap_or_default()
    }

    /// One try, for what would be out of date by the next.
    pub(crate) async fn try_write(&self, key: Key, bytes: Vec<u8>) -> Option<u64> {
        self.attempt(key.shelf, self.broker.write(key, None, bytes.into())).await.flatten()
    }

    pub(crate) async fn read_last(&self, key: Key) -> Option<Stored> {
        self.insist(key.shelf, || self.broker.read_last(key)).await
    }

    pub(crate) async fn read_from(&self, key: Key, sequence: u64) -> Option<Stored> {
        self.insist(key.shelf, || self.broker.read_from(key, sequence)).await
    }

    pub(crate) async fn erase_through(&self, key: Key, sequence: u64) {
        if sequence > 0 {
            self.insist(key.shelf, || self.broker.erase_through(key, sequence)).await;
        }
    }

    pub(crate) async fn list(&self, shelf: Shelf) -> Vec<u64> {
        self.insist(shelf, || self.broker.list(shelf)).await
    }

    /// What is wrong with NATS now, if anything is.
    pub(crate) fn trouble(&self) -> Option<String> {
        self.broker.trouble().or_else(|| {
            let troubles = self.troubles.lock();
            troubles.values().find(|it| it.seen_at.elapsed() < TROUBLE_LASTS).map(|it| it.text.clone())
        })
    }

    async fn insist<'a, T>(&self, shelf: Shelf, ask: impl Fn() -> Answer<'a, T>) -> T {
        let mut pause = PAUSE_MIN;
        loop {
            if let Some(answer) = self.attempt(shelf, ask()).await {
                return answer;
            }
            sleep(pause).await;
            pause = PAUSE_MAX.min(2 * pause);
        }
    }

    async fn attempt<T>(&self, shelf: Shelf, answer: Answer<'_, T>) -> Option<T> {
        let answer = answer.await;
        let mut troubles = self.troubles.lock();
        match &answer {
            Ok(_) if troubles.remove(&shelf).is_some() => tracing::info!("NATS serves the {} again", shelf.name()),
            Ok(_) => {}
            Err(error) => {
                self.failures.inc();
                let now = Moment::now();
                let text = format!("NATS does not serve the {}: {error}", shelf.name());
                let recent = troubles.get(&shelf).map(|it| it.logged_at).filter(|&at| now < at + TROUBLE_LASTS);
                if recent.is_none() {
                    tracing::warn!("{text}");
                }
                troubles.insert(shelf, Trouble { text, seen_at: now, logged_at: recent.unwrap_or(now) });
            }
        }
        answer.ok()
    }
}
