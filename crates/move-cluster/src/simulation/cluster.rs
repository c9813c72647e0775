//! The processes and clients of one run, and what must hold at its end.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use bytes::Bytes;
use futures_util::stream::BoxStream;
use parking_lot::Mutex;
use tokio::time::{Instant as Moment, sleep};

use super::chance::Chance;
use super::client::Client;
use super::game::{Counting, FIRST_SCENES, Truth, Wish};
use super::hall::{Hall, Weather};
use super::life::{Life, Mock};
use crate::broker::Shelf;
use crate::gateway::{self, Desk};
use crate::house::House;
use crate::node;
use crate::process::{Parts, Process};
use crate::settings::Settings;

pub(super) const FRAME: Duration = Duration::from_millis(100);
pub(super) const LEASE: Duration = Duration::from_secs(5);
const SETTLING_TIME_MAX: Duration = Duration::from_secs(60);

pub(super) struct Cluster {
    pub(super) chance: Chance,
    pub(super) hall: Hall,
    pub(super) truth: Arc<Mutex<Truth>>,
    pub(super) server: move_server::Settings,
    pub(super) nodes: Vec<(Arc<House>, Life)>,
    pub(super) gateways: Vec<(Arc<Desk>, Life)>,
    pub(super) clients: Vec<Client>,
    pub(super) connections_seen: u64,
}

/// Runs a trial on a clock that jumps to whatever is due next.
pub(super) fn run<R>(seed: u64, trial: impl AsyncFnOnce(Cluster) -> R) -> R {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let chance = Chance::new(seed);
    let mut server = move_server::Settings::default();
    server.tick_ms = 100;
    // So that a double does not go away by itself.
    server.limits.resume_ms = 3_600_000;
    server.limits.joins_per_minute = 1000;
    let hall = Hall::new(chance.clone(), LEASE);
    runtime.block_on(trial(Cluster {
        chance,
        hall,
        truth: Arc::default(),
        server,
        nodes: Vec::new(),
        gateways: Vec::new(),
        clients: Vec::new(),
        connections_seen: 0,
    }))
}

impl Cluster {
    /// Returns once every client plays, and the logs have them.
    pub(super) async fn start(&mut self, nodes: usize, clients: u32) {
        (0..nodes).for_each(|_| self.add_node());
        (0..2).for_each(|_| self.add_gateway());
        for number in 0..clients {
            let mut client = Client::default();
            client.account = format!("account {number}");
            client.first_scene = number % FIRST_SCENES;
            self.clients.push(client);
        }
        self.until(|cluster| cluster.clients.iter().all(Client::is_playing)).await.unwrap();
        self.pass(Duration::from_millis(500)).await;
    }

    pub(super) fn add_node(&mut self) {
        let (process, messages, life) = self.process();
        let house = Arc::new(House::new(process, 2));
        node::start(&house, messages);
        self.nodes.push((house, life));
    }

    pub(super) fn add_gateway(&mut self) {
        let (process, messages, life) = self.process();
        self.gateways.push((gateway::start(process, messages), life));
    }

    fn process(&self) -> (Arc<Process>, BoxStream<'static, Bytes>, Life) {
        let life = Life::default();
        let id = self.chance.number();
        let (broker, messages) = self.hall.connect(id, life.clone());
        let parts = Parts {
            id,
            machine: Box::new(Mock { life: life.clone(), chance: self.chance.clone() }),
            broker,
            game: Arc::new(Counting { truth: self.truth.clone(), life: life.clone(), chance: self.chance.clone() }),
            server: self.server.clone(),
            cluster: Settings { lease_ms: LEASE.as_millis() as u32, checkpoint_ms: 1000, ..Settings::default() },
        };
        let process = Process::start(parts).unwrap();
        // No two clocks agree.
        process.clock.reach(move_core::Instant::ZERO + self.chance.millis(0..3000));
        (process, messages, life)
    }

    /// Drains a node and ends it, while all else goes on.
    pub(super) fn drain(&self, index: usize) {
        let (house, life) = self.nodes[index].clone();
        house.process.clone().spawn(async move {
            node::drain(&house).await;
            life.kill();
        });
    }

    pub(super) fn owner_of(&self, scene: u32) -> usize {
        let runs = |house: &House| house.cards.lock().get(&scene).is_some_and(|card| card.holding.is_some());
        self.nodes.iter().position(|(house, life)| !life.is_dead() && runs(house)).unwrap()
    }

    /// Dead processes are replaced, and clients with no connection make one.
    pub(super) async fn frame(&mut self) {
        for _ in 0..self.nodes.extract_if(.., |(_, life)| life.is_dead()).count() {
            self.add_node();
        }
        for _ in 0..self.gateways.extract_if(.., |(_, life)| life.is_dead()).count() {
            self.add_gateway();
        }
        for client in &mut self.clients {
            client.read();
            if !client.is_connected() {
                self.connections_seen += 1;
                let (desk, life) = self.gateways[self.chance.below(self.gateways.len())].clone();
                client.connect(self.connections_seen, desk, life);
            }
        }
        sleep(FRAME).await;
    }

    pub(super) async fn pass(&mut self, span: Duration) {
        let end = Moment::now() + span;
        while Moment::now() < end {
            self.frame().await;
        }
    }

    pub(super) async fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) -> anyhow::Result<()> {
        let end = Moment::now() + SETTLING_TIME_MAX;
        while !is_done(self) {
            ensure!(Moment::now() < end, "it did not settle");
            self.frame().await;
        }
        Ok(())
    }

    /// Mends everything and sends everyone home. Then each client must have one player, and nothing else be left.
    pub(super) async fn settle(&mut self) -> anyhow::Result<()> {
        self.hall.state.lock().weather = Weather::default();
        self.hall.state.lock().trap = None;
        self.truth.lock().is_whimsical = false;
        self.nodes.iter().map(|it| &it.1).chain(self.gateways.iter().map(|it| &it.1)).for_each(Life::thaw);
        // Until nothing that was delayed is on its way, and a double would have arrived.
        let quiet_time = Duration::from_secs(4);
        let mut sound_since = Moment::now();
        let mut verdict = Ok(());
        let mut frame_count = 0;
        let settled = self.until(|cluster| {
            verdict = cluster.check();
            frame_count += 1;
            if verdict.is_err() {
                sound_since = Moment::now();
            }
            let is_astray = |client: &&mut Client| !client.is_answered() || client.scene >= FIRST_SCENES;
            for client in cluster.clients.iter_mut().filter(is_astray).filter(|_| frame_count % 10 == 1) {
                client.say(if client.scene < FIRST_SCENES { Wish::Stay } else { Wish::Go(0) });
            }
            sound_since.elapsed() >= quiet_time
        });
        let settled = settled.await;
        let faults = &self.truth.lock().faults;
        ensure!(faults.is_empty(), "{faults:?}");
        verdict.and(settled)
    }

    fn check(&self) -> anyhow::Result<()> {
        let census = self.truth.lock().census();
        ensure!(census.len() <= self.clients.len(), "a player is doubled: {census:?}");
        ensure!(census.len() == self.clients.len(), "a player is lost: {census:?}");
        for client in &self.clients {
            let places: Vec<_> = census.iter().filter(|(_, purse)| purse.connection == client.connection).collect();
            let is_there = matches!(places[..], [(scene, _)] if *scene == client.scene);
            ensure!(
                client.is_answered() && is_there,
                "{} does not play in scene {}: {places:?}",
                client.account,
                client.scene
            );
        }
        let logs = self.hall.names(Shelf::Logs);
        ensure!(logs.iter().copied().eq(0..FIRST_SCENES.into()), "there are logs of {logs:?}");
        let running: usize = self.nodes.iter().map(|(house, _)| house.cards.lock().len()).sum();
        ensure!(running == FIRST_SCENES as usize, "{running} scenes run");
        Ok(())
    }
}
