//! A game with no movement, whose players each carry a text, and which has a database.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use move_core::{Instant, Request};
use move_net::{Goodbye, Join, Reason, ServerMessage};
use parking_lot::Mutex;
use server_harness::peer::Peer;
use server_harness::server::{Checkpoint, Game, Login, Opening, PlayerId, Post, Server, Settings, World};

use crate::probe::{TICK_MS, order};

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub(crate) database: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
    /// While it is held, the account `slow` cannot be looked up.
    pub(crate) slow_disk: Arc<Mutex<()>>,
    pub(crate) instance_ticks: Arc<AtomicU32>,
}

impl Ledger {
    pub(crate) fn try_start(&self, change: impl FnOnce(&mut Settings)) -> anyhow::Result<Server> {
        let mut settings = Settings::on_any_port();
        settings.tick_ms = TICK_MS;
        settings.checkpoint_ms = 2 * TICK_MS;
        settings.metrics = Some(settings.listen);
        settings.logins = true;
        settings.limits.join_ms = 60_000;
        change(&mut settings);
        Server::start_game(settings, self.clone(), Vec::new())
    }
}

impl Game for Ledger {
    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
        anyhow::ensure!(opening.plan != Some(b"missing"), "no such map");
        let texts = opening.checkpoint.map(serde_json::from_slice).transpose()?.unwrap_or_default();
        let ticks = opening.plan.map(|_| self.instance_ticks.clone());
        Ok(Box::new(Room { texts, orders: Vec::new(), ticks }))
    }

    fn log_in(&self, join: &Join, peer: IpAddr) -> Result<Login, Goodbye> {
        match join.token.as_str() {
            "banned" => return Err(Goodbye::new(Reason::WrongToken, format!("banned at {peer}"))),
            "crash" => panic!("the database driver has a bug"),
            "slow" => drop(self.slow_disk.lock()),
            _ => {}
        }
        Ok(Login::new(&join.token, 0).with_luggage(self.database.lock().get(&join.token).cloned().unwrap_or_default()))
    }

    fn log_out(&self, account: &str, luggage: Option<&[u8]>) {
        self.database.lock().insert(account.to_owned(), luggage.unwrap_or(b"lost").to_vec());
    }
}

struct Room {
    texts: BTreeMap<u64, Vec<u8>>,
    orders: Vec<(PlayerId, Vec<u8>)>,
    ticks: Option<Arc<AtomicU32>>,
}

impl World for Room {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        assert_eq!(self.texts.insert(player.0, luggage.unwrap().to_vec()), None);
        Ok(())
    }

    fn rejoin(&mut self, _: PlayerId) {}

    fn leave(&mut self, player: PlayerId) {
        self.depart(player);
    }

    fn depart(&mut self, player: PlayerId) -> Option<Vec<u8>> {
        Some(self.texts.remove(&player.0).unwrap())
    }

    fn request(&mut self, _: PlayerId, _: &Request) {}

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.orders.push((player, bytes.to_vec()));
    }

    fn tick(&mut self, _: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.ticks.iter().for_each(|ticks| _ = ticks.fetch_add(1, Ordering::Relaxed));
        for (player, order) in self.orders.drain(..) {
            if let Some(plan) = order.strip_prefix(b"enter ") {
                let scene = post.open_scene(plan.to_vec())?;
                post.try_hand_over(player, scene, || self.texts.remove(&player.0).unwrap())?;
            } else {
                assert_ne!(order, b"panic");
                let text = self.texts.get_mut(&player.0).unwrap();
                text.extend(order);
                post.game_message(player, text.clone());
            }
        }
        Ok(())
    }

    fn rest(&self) -> Duration {
        Duration::MAX
    }

    fn checkpoint(&mut self) -> Option<Checkpoint> {
        let texts = self.texts.clone();
        Some(Box::new(move || serde_json::to_vec(&texts).unwrap()))
    }

    fn unit_count(&self) -> usize {
        self.texts.len()
    }
}

pub(crate) fn with_token(token: &str) -> Join {
    let mut join = Join::default();
    join.token = token.to_owned();
    join
}

pub(crate) fn log_in(server: &Server, account: &str) -> Peer {
    Peer::join(server.addresses().listen, with_token(account)).unwrap().0
}

/// Adds to the player's text, and returns all of it.
pub(crate) fn write(peer: &mut Peer, text: &str) -> String {
    order(peer, text);
    answer(peer)
}

pub(crate) fn answer(peer: &mut Peer) -> String {
    let game = |message: &_| if let ServerMessage::Game(bytes) = message { Some(bytes.clone()) } else { None };
    String::from_utf8(peer.wait_for(game).unwrap()).unwrap()
}
