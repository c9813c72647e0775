//! A world with no movement in it, which shows what the server asks of it.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use move_core::{Instant, Request, UpdateView};
use move_net::{ClientMessage, Join, ServerMessage, Welcome};
use server_harness::peer::Peer;
use server_harness::server::{Limits, Page, PlayerId, Post, Server, Settings, World, sum_of};

pub(crate) const TICK_MS: u32 = 10;

/// Sends every player an update each tick, and answers game messages with the player's history.
#[derive(Default)]
struct Probe {
    histories: BTreeMap<PlayerId, String>,
    orders: Vec<(PlayerId, Vec<u8>)>,
    noise_bytes: usize,
}

impl World for Probe {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let before = String::from_utf8(luggage.unwrap_or_default().to_vec())?;
        self.histories.insert(player, format!("{before}join;"));
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        self.histories.get_mut(&player).unwrap().push_str("rejoin;");
    }

    fn leave(&mut self, player: PlayerId) {
        self.histories.remove(&player).unwrap();
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        self.histories.get_mut(&player).unwrap().push_str(&format!("{} points;", request.path.len()));
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.orders.push((player, bytes.to_vec()));
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        for (player, order) in self.orders.drain(..) {
            match &order[..] {
                b"history" => post.game_message(player, self.histories[&player].clone().into()),
                b"next scene" => post.hand_over(player, 1, self.histories.remove(&player).unwrap().into()),
                b"stall" => thread::sleep(Duration::from_millis((30 * TICK_MS).into())),
                b"noise" => self.noise_bytes = 20_000,
                _ => anyhow::bail!("an unknown order"),
            }
        }
        let mut view = UpdateView::default();
        view.now = now;
        for &player in self.histories.keys() {
            post.update(player, &view);
            // The first player is the honest one.
            if self.noise_bytes > 0 && player.0 > 1 {
                post.game_message(player, vec![0; self.noise_bytes]);
            }
        }
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.histories.len()
    }
}

pub(crate) fn start_with(change: impl FnOnce(&mut Settings)) -> Server {
    let mut settings = Settings::on_any_port();
    (settings.tick_ms, settings.web, settings.metrics) = (TICK_MS, Some(settings.listen), Some(settings.listen));
    change(&mut settings);
    let worlds: Vec<Box<dyn World>> = vec![Box::<Probe>::default(), Box::<Probe>::default()];
    Server::start(settings, worlds, vec![Page::new("/index.html", "<p>hello")]).unwrap()
}

pub(crate) fn start(change: impl FnOnce(&mut Limits)) -> Server {
    start_with(|settings| change(&mut settings.limits))
}

pub(crate) fn join(server: &Server) -> (Peer, Welcome) {
    Peer::join(server.addresses().listen, Join::default()).unwrap()
}

pub(crate) fn order(peer: &mut Peer, order: &str) {
    peer.send(ClientMessage::Game(order.into())).unwrap();
}

pub(crate) fn history(peer: &mut Peer) -> String {
    order(peer, "history");
    let game = |message: &_| if let ServerMessage::Game(bytes) = message { Some(bytes.clone()) } else { None };
    String::from_utf8(peer.wait_for(game).unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let mut tries = (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| holds()), "it never came to hold");
}

/// Waits until a metric has this value.
pub(crate) fn expect_metric(server: &Server, series: &str, value: u32) {
    for _ in 0..3000 {
        if sum_of(&server.metrics(), series) == f64::from(value) {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("{series} did not become {value}:\n{}", server.metrics());
}
