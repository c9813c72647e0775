//! The work: real clients are played once, and their requests are then fed to each side as bytes.

use std::time::Duration;

use move_core::{EventKind, Grants, Rules, UnitId, Update};
use move_nav::{Grid, Surface};
use move_net::{ClientMessage, RequestDecoder, ServerMessage, encode_request};
use move_scene::{ClientId, Digest, Scene};
use server_harness::play::{Bot, Director};

pub const TICK: Duration = Duration::from_millis(50);
pub const WARM_UP_TICKS: usize = 100;
const TICKS: usize = WARM_UP_TICKS + 300;

/// What a side sends after a tick.
pub trait Sender {
    /// Returns the bytes sent.
    fn send(&mut self, scene: &mut Scene<Grid>) -> usize;
}

pub struct Town {
    /// Before the first tick.
    pub scene: Scene<Grid>,
    pub players: usize,
    pub heroes: Vec<UnitId>,
    pub requests: Vec<Vec<(ClientId, Vec<u8>)>>,
    pub end: Digest,
}

fn digest(scene: &Scene<Grid>) -> Digest {
    let mut digest = Digest::default();
    digest.add_scene(scene);
    digest
}

impl Town {
    /// A square of `side` cells with a building of 6 by 6 in every 16 by 16.
    pub fn record(side: u32, players: usize, npcs: usize) -> Self {
        Self::record_under(Rules::default(), side, players, npcs)
    }

    pub fn record_under(rules: Rules, side: u32, players: usize, npcs: usize) -> Self {
        let surface = |cell: move_nav::Cell| {
            if cell.column % 16 >= 10 && cell.row % 16 >= 10 { Surface::Wall } else { Surface::Ground }
        };
        let grid = Grid::from_fn(side, side, surface).unwrap();
        let (mut scene, mut director) = (Director::scene(grid.clone(), rules), Director::new(&grid, 1).unwrap());
        let (mut bots, mut heroes) = (Vec::new(), Vec::new());
        for index in 0..players as u64 {
            let (client, at) = (scene.connect().unwrap(), director.spot());
            heroes.push(director.add_hero(&mut scene, client, at, Grants::default()).unwrap());
            bots.push((client, Bot::new(grid.clone(), 1, index, false)));
        }
        director.add_npcs(&mut scene, npcs).unwrap();

        let mut town = Self { scene: scene.clone(), players, heroes, requests: Vec::new(), end: Digest::default() };
        for tick in 0..TICKS {
            let mut requests = Vec::new();
            for (client, bot) in &mut bots {
                bot.frame(scene.now());
                while let Some(ClientMessage::Request(wire)) = bot.poll_message() {
                    let mut bytes = Vec::new();
                    encode_request(&wire.request, &mut bytes);
                    requests.push((*client, bytes));
                }
            }
            town.requests.push(requests);
            town.play(&mut scene, tick);
            // The bots need to hear only of their own units, and the time if they echo it.
            for (client, view) in
                scene.publish().filter(|(_, view)| rules.adaptive.is_some() || !view.notices.is_empty())
            {
                assert!(!view.is_withheld);
                let mut update = Update::default();
                (update.now, update.notices) = (view.now, view.notices.to_vec());
                bots[client.slot as usize].1.receive(view.now, &ServerMessage::Update(update));
            }
        }
        town.end = digest(&scene);
        town
    }

    pub fn tick_count(&self) -> usize {
        self.requests.len()
    }

    /// What both sides do: decode and judge the requests, advance, and look at the events.
    pub fn play(&self, scene: &mut Scene<Grid>, tick: usize) {
        let mut decoder = RequestDecoder::default();
        decoder.extensions = true;
        for (client, bytes) in &self.requests[tick] {
            scene.handle_request(*client, &decoder.decode(bytes).unwrap().request).unwrap();
        }
        scene.advance(TICK);
        assert!(scene.drain_events().all(|event| !matches!(event.kind, EventKind::PulledBack(_))));
    }

    pub fn assert_same_end(&self, scene: &Scene<Grid>) {
        assert_eq!(digest(scene), self.end, "both sides must do the same work");
    }
}
