//! What every task of a node or a gateway can reach. The logic touches the outside only through this.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use move_server::Game;
use move_server::remote::{Metrics, ProcessMetrics};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, oneshot};

use crate::atlas::Atlas;
use crate::broker::{Address, Broker, ProcessId};
use crate::clock::Clock;
use crate::letters::{Letter, Note};
use crate::mail::{Mail, Opener};
use crate::meters::Meters;
use crate::settings::{Settings, millis};
use crate::store::Store;

/// Threads and randomness. The simulation gives its own.
pub(crate) trait Machine: Send + Sync {
    fn spawn(&self, task: BoxFuture<'static, ()>);

    /// A panic ends only the job.
    fn spawn_blocking(&self, job: Box<dyn FnOnce() + Send>);

    /// Fit for secrets.
    fn random(&self) -> u64;
}

/// What a process is made from.
pub(crate) struct Parts {
    pub(crate) id: ProcessId,
    pub(crate) machine: Box<dyn Machine>,
    pub(crate) broker: Arc<dyn Broker>,
    pub(crate) game: Arc<dyn Game>,
    pub(crate) server: move_server::Settings,
    pub(crate) cluster: Settings,
}

pub(crate) struct Process {
    pub(crate) id: ProcessId,
    pub(crate) machine: Box<dyn Machine>,
    pub(crate) game: Arc<dyn Game>,
    pub(crate) server: move_server::Settings,
    pub(crate) cluster: Settings,
    pub(crate) store: Store,
    pub(crate) mail: Mail,
    pub(crate) clock: Arc<Clock>,
    pub(crate) atlas: Mutex<Atlas>,
    pub(crate) hub: move_server::Hub,
    pub(crate) meters: Meters,
    pub(crate) process_metrics: Arc<ProcessMetrics>,
}

impl Process {
    pub(crate) fn start(parts: Parts) -> anyhow::Result<Arc<Self>> {
        let Parts { id, machine, broker, game, server, cluster } = parts;
        let meters = Meters::default();
        let mut process_metrics = ProcessMetrics::default();
        meters.register(process_metrics.registry_mut());
        let clock = Arc::new(Clock::new());
        let hubs_clock = clock.clone();
        let process = Arc::new(Self {
            id,
            machine,
            game,
            hub: move_server::Hub::in_cluster(server.clone(), move || hubs_clock.now())?,
            server,
            cluster,
            store: Store::new(broker.clone(), meters.nats_failures.clone()),
            mail: Mail::new(meters.clone()),
            clock,
            atlas: Mutex::default(),
            meters,
            process_metrics: Arc::new(process_metrics),
        });
        let carrier = process.clone();
        process.spawn(async move { carrier.mail.carry(id, &*broker, &carrier.clock).await });
        Ok(process)
    }

    pub(crate) fn metrics(&self) -> &Metrics {
        self.hub.counters()
    }

    pub(crate) fn tick(&self) -> Duration {
        millis(self.server.tick_ms)
    }

    pub(crate) fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.machine.spawn(task.boxed());
    }

    /// Runs game code on a thread of its own, once it has one of the turns. `None` means that it panicked.
    pub(crate) async fn in_turn<R: Send + 'static>(
        &self,
        turns: &Arc<Semaphore>,
        job: impl FnOnce() -> R + Send + 'static,
    ) -> Option<R> {
        // The turn goes along, so that it is held even if nobody waits for the answer any more.
        let turn = turns.clone().acquire_owned().await.ok()?;
        let (answer, answered) = oneshot::channel();
        self.machine.spawn_blocking(Box::new(move || {
            let _turn = turn;
            _ = answer.send(job());
        }));
        answered.await.ok()
    }

    /// False means that the scene's owner is not known now.
    pub(crate) fn tell_scene(&self, scene: u32, note: Note) -> bool {
        let place = self.atlas.lock().place(scene);
        place.map(|place| self.mail.post(Address::Process(place.node), &Letter::ToScene { scene, note })).is_some()
    }

    /// Asks the node with the least load to take a scene.
    pub(crate) fn find_owner(&self, scene: u32, except: Option<ProcessId>) {
        let node = self.atlas.lock().choose_owner(scene, except);
        node.into_iter().for_each(|node| self.mail.post(Address::Process(node), &Letter::Take { scene }));
    }

    /// The letters in these messages, each with its sender. Those for the atlas go there instead.
    pub(crate) fn letters(
        self: Arc<Self>,
        messages: BoxStream<'static, Bytes>,
    ) -> BoxStream<'static, (ProcessId, Letter)> {
        let mut opener = Opener::default();
        let open = move |message: Bytes| {
            let mut others = Vec::new();
            for (sender, letter) in opener.open(&message, &self.clock) {
                match letter {
                    Letter::Roll(roll) => self.atlas.lock().hear_roll(sender, roll),
                    Letter::Owns(holding) => self.atlas.lock().hear_holding(sender, &holding),
                    Letter::Ended { scene } => self.atlas.lock().forget(scene),
                    other => others.push((sender, other)),
                }
            }
            futures_util::stream::iter(others)
        };
        messages.flat_map(open).boxed()
    }
}
