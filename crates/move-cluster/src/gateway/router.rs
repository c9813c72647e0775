//! The gateway's one task: it sends each scene its clients' input, and each client its scene's news.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::{BoxStream, FuturesUnordered};
use futures_util::{FutureExt, StreamExt};
use move_net::{Goodbye, Reason};
use move_server::remote::Visitor;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::{Instant as Moment, sleep_until, timeout};

use super::admission::{self, Admission, Applicant};
use super::call::Call;
use crate::atlas::SILENCE_MAX;
use crate::clock::round_down;
use crate::letters::{Item, Letter, News, Note, Traffic};
use crate::process::Process;
use crate::register::Line;
use crate::settings::millis;
use crate::traveller::Link;

/// When input is sent, in tenths of the tick. The second is just in time for the scenes' tick. Should that come too
/// late, the first has kept the wait under two ticks.
const SENDING_TENTHS: [u32; 2] = [4, 9];
/// With nothing to tell it still writes this often, so that the scene knows its players to be there.
const QUIET_MAX: Duration = Duration::from_millis(500);
/// Beyond `log_ms`, before input is sent again.
const LOGGING_TIME: Duration = Duration::from_millis(300);
/// So long is news from an old owner known for what it is, after the last client has left the scene.
const CHANNEL_MEMORY: Duration = Duration::from_secs(60);
/// How many leases a connection waits for a scene that cannot be reached.
const PATIENCE_LEASES: u32 = 4;
const LOGINS_AT_ONCE: usize = 64;

/// What is known of the news from one scene.
struct Channel {
    connections: BTreeSet<u64>,
    epoch: u64,
    /// That of its last news.
    number: u64,
    heard_at: Moment,
    sent_at: Moment,
    strangers: Vec<u64>,
}

enum Outcome {
    Admitted(Visitor, Link, Result<Admission, Goodbye>),
    LookedUp { connection: u64, line: Option<Line> },
}

struct Router {
    desk: Arc<Desk>,
    process: Arc<Process>,
    logins: Arc<Semaphore>,
    calls: BTreeMap<u64, Call>,
    channels: BTreeMap<u32, Channel>,
    errands: FuturesUnordered<BoxFuture<'static, Outcome>>,
    admitting_count: usize,
    connections_seen: u64,
}

/// Where the sockets leave their clients.
pub(crate) struct Desk {
    pub(crate) process: Arc<Process>,
    visitors: mpsc::Sender<Visitor>,
    call_count: AtomicUsize,
}

impl Desk {
    pub(crate) fn take_in(&self, visitor: Visitor) {
        if let Err(refused) = self.visitors.try_send(visitor) {
            refused.into_inner().close(full());
        }
    }

    /// Whether the scenes have heard of every connection's end.
    pub(crate) fn is_idle(&self) -> bool {
        self.call_count.load(Ordering::Relaxed) == 0
    }

    pub(crate) fn check_readiness(&self) -> Result<(), String> {
        let has_nodes = self.process.atlas.lock().coordinator().is_some();
        let no_nodes = || (!has_nodes).then(|| "no node with a lease is heard".to_owned());
        self.process.store.trouble().or_else(no_nodes).map_or(Ok(()), Err)
    }
}

fn full() -> Goodbye {
    Goodbye::new(Reason::Full, "too many players are waiting for their scenes")
}

pub(crate) fn start(process: Arc<Process>, messages: BoxStream<'static, Bytes>) -> Arc<Desk> {
    let (sender, visitors) = mpsc::channel(process.server.limits.connections as usize);
    let desk = Arc::new(Desk { process: process.clone(), visitors: sender, call_count: AtomicUsize::new(0) });
    let router = Router {
        desk: desk.clone(),
        process: process.clone(),
        logins: Arc::new(Semaphore::new(LOGINS_AT_ONCE)),
        calls: BTreeMap::new(),
        channels: BTreeMap::new(),
        errands: FuturesUnordered::new(),
        admitting_count: 0,
        connections_seen: 0,
    };
    process.spawn(router.run(visitors, messages));
    desk
}

impl Router {
    async fn run(mut self, mut visitors: mpsc::Receiver<Visitor>, messages: BoxStream<'static, Bytes>) {
        let mut letters = self.process.clone().letters(messages);
        let mut timer = Box::pin(sleep_until(self.next_sending()));
        let mut next_tidying = Moment::now();
        loop {
            tokio::select! {
                biased;
                () = &mut timer => {
                    self.send();
                    timer.as_mut().reset(self.next_sending());
                    if next_tidying <= Moment::now() {
                        next_tidying = Moment::now() + SILENCE_MAX;
                        self.process.atlas.lock().forget_the_silent();
                    }
                }
                Some(outcome) = self.errands.next() => self.take_outcome(outcome),
                Some(visitor) = visitors.recv() => self.take_in(visitor),
                Some((_, letter)) = letters.next() => {
                    if let Letter::News(news) = letter {
                        self.take_news(news);
                    }
                }
            }
        }
    }

    fn next_sending(&self) -> Moment {
        let tick = self.process.tick();
        let now = self.process.clock.now();
        let times = SENDING_TENTHS.map(|tenths| round_down(now - tick * tenths / 10, tick) + tick * (10 + tenths) / 10);
        self.process.clock.moment_of(times[0].min(times[1]))
    }

    fn patience(&self) -> Duration {
        millis(self.process.cluster.lease_ms) * PATIENCE_LEASES
    }

    fn take_in(&mut self, visitor: Visitor) {
        // Those whose sockets have closed are still here, so the limit on sockets does not bound them.
        if self.calls.len() + self.admitting_count >= 2 * self.process.server.limits.connections as usize {
            return visitor.close(full());
        }
        self.connections_seen += 1;
        self.admitting_count += 1;
        let process = self.process.clone();
        let connection = self.connections_seen;
        let applicant = Applicant {
            process: process.clone(),
            logins: self.logins.clone(),
            join: visitor.join.clone(),
            peer: visitor.peer,
        };
        let patience = self.patience();
        let errand = async move {
            // The clock is the cluster's only once a node is heard.
            let joined_at = Moment::now();
            let admission = timeout(patience, applicant.admit()).await.unwrap_or_else(|_| Err(unreachable()));
            let link = Link { joined_at: process.clock.now() - joined_at.elapsed(), gateway: process.id, connection };
            Outcome::Admitted(visitor, link, admission)
        };
        self.errands.push(errand.boxed());
    }

    fn take_outcome(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Admitted(visitor, link, admission) => {
                self.admitting_count -= 1;
                match admission {
                    Ok(Admission { line, is_resumed }) => {
                        self.channel(line.scene).connections.insert(link.connection);
                        self.calls.insert(link.connection, Call::new(visitor, link, line, is_resumed));
                    }
                    Err(goodbye) => visitor.close(goodbye),
                }
            }
            Outcome::LookedUp { connection, line: Some(line) } => self.edit(connection, |call| call.take_line(&line)),
            Outcome::LookedUp { connection, line: None } => match self.remove(connection) {
                // It came as its last session was ending, and gets a new one.
                Some(call) if call.is_resumed && !call.has_had_welcome && !call.has_ended => self.take_in(call.visitor),
                Some(call) => call.visitor.close(Goodbye::new(Reason::SceneClosed, "the session has ended")),
                None => {}
            },
        }
    }

    fn take_news(&mut self, News { scene, epoch, number, previous, items }: News) {
        let Some(channel) = self.channels.get_mut(&scene) else { return };
        if (epoch, number) <= (channel.epoch, channel.number) {
            return;
        }
        // The first news of an owner follows no other.
        let has_gap = if epoch == channel.epoch { previous != channel.number } else { previous != 0 };
        if has_gap || epoch != channel.epoch {
            channel.start_afresh(scene, &mut self.calls, has_gap);
        }
        channel.epoch = epoch;
        channel.number = number;
        channel.heard_at = Moment::now();
        for (connection, item) in items {
            let Some(call) = self.calls.get_mut(&connection) else {
                let is_written_to = matches!(item, Item::Welcome(_) | Item::Frames(_));
                self.channel(scene).strangers.extend(is_written_to.then_some(connection));
                continue;
            };
            match item {
                Item::Logged(offset) => call.take_logged(offset),
                _ if call.scene != scene => {}
                Item::Welcome(tick) => call.welcome(tick, self.process.clock.now()),
                Item::Frames(frames) if call.is_welcomed() => call.visitor.send(&frames),
                Item::Frames(_) => {}
                Item::Moved(next) => self.edit(connection, |call| call.search_in(next)),
                Item::Ended(goodbye) => {
                    self.remove(connection).into_iter().for_each(|call| call.visitor.close(goodbye.clone().into()));
                }
            }
        }
    }

    fn send(&mut self) {
        let process = self.process.clone();
        let log_time = millis(process.cluster.log_ms) + LOGGING_TIME;
        let patience = self.patience();
        let now = Moment::now();
        let mut finished = Vec::new();
        self.channels.retain(|_, it| !it.connections.is_empty() || now < it.sent_at + CHANNEL_MEMORY);
        for (&scene, channel) in self.channels.iter_mut().filter(|(_, it)| !it.connections.is_empty()) {
            let place = process.atlas.lock().place(scene);
            let is_silent = now >= channel.heard_at + SILENCE_MAX;
            // Epochs start again if NATS has lost its data.
            if let Some(place) = place.filter(|it| it.epoch > channel.epoch || (is_silent && it.epoch < channel.epoch))
            {
                channel.epoch = place.epoch;
                channel.number = 0;
                channel.start_afresh(scene, &mut self.calls, false);
            } else if is_silent {
                channel.start_afresh(scene, &mut self.calls, false);
            }

            let mut traffic = Traffic { strangers: std::mem::take(&mut channel.strangers), ..Traffic::default() };
            for &connection in &channel.connections {
                let Some(call) = self.calls.get_mut(&connection) else { continue };
                call.listen(&process.server.limits);
                if call.is_over() || call.searched_for() > patience {
                    finished.push(connection);
                    continue;
                }
                if place.is_some() {
                    call.speak(&mut traffic, log_time);
                }
                if call.take_look_up() {
                    let (process, passport) = (process.clone(), call.passport.clone());
                    let errand = async move { admission::look_up(&process, &passport).await };
                    self.errands.push(errand.map(move |line| Outcome::LookedUp { connection, line }).boxed());
                }
            }
            if !traffic.knocks.is_empty() || !traffic.inputs.is_empty() || now >= channel.sent_at + QUIET_MAX {
                channel.sent_at = now;
                process.tell_scene(scene, Note::Traffic(traffic));
            }
        }
        finished.into_iter().filter_map(|it| self.remove(it)).for_each(|call| call.visitor.close(unreachable()));
        self.desk.call_count.store(self.calls.len() + self.admitting_count, Ordering::Relaxed);
    }

    /// For a change that may give a call another scene.
    fn edit(&mut self, connection: u64, edit: impl FnOnce(&mut Call)) {
        if let Some(mut call) = self.remove(connection) {
            edit(&mut call);
            self.channel(call.scene).connections.insert(connection);
            self.calls.insert(connection, call);
        }
    }

    fn remove(&mut self, connection: u64) -> Option<Call> {
        self.calls.remove(&connection).inspect(|call| _ = self.channel(call.scene).connections.remove(&connection))
    }

    fn channel(&mut self, scene: u32) -> &mut Channel {
        let now = Moment::now();
        self.channels.entry(scene).or_insert_with(|| Channel {
            connections: BTreeSet::new(),
            epoch: 0,
            number: 0,
            heard_at: now,
            sent_at: now,
            strangers: Vec::new(),
        })
    }
}

fn unreachable() -> Goodbye {
    Goodbye::new(Reason::Shutdown, "the scene cannot be reached")
}

impl Channel {
    /// Has its clients knock again. One that is knocking already need only do so if its welcome may have been lost.
    fn start_afresh(&mut self, scene: u32, calls: &mut BTreeMap<u64, Call>, has_gap: bool) {
        self.heard_at = Moment::now();
        for connection in &self.connections {
            if let Some(call) = calls.get_mut(connection).filter(|call| has_gap || call.is_welcomed()) {
                call.search_in(scene);
            }
        }
    }
}
