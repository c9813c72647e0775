//! A game around a real scene.

use std::collections::BTreeMap;

use anyhow::ensure;
use move_core::{Instant, OpenGround, Point, Request, Role, Rules};
use move_scene::{ClientId, Scene, Unit};
use move_server::{PlayerId, Post, World};

/// Gives each player a hero, echoes game messages, and hands a player who says `travel` to scene 1.
pub(crate) struct Town {
    scene: Scene<OpenGround>,
    clients: BTreeMap<PlayerId, ClientId>,
    messages: Vec<(PlayerId, Vec<u8>)>,
    /// What the server has asked of it, bar ticks and requests.
    pub(crate) calls: Vec<String>,
    pub(crate) ticks: Vec<Instant>,
    pub(crate) is_closed: bool,
}

impl Town {
    pub(crate) fn new() -> Self {
        Self {
            scene: Scene::new(OpenGround, Rules::default()),
            clients: BTreeMap::new(),
            messages: Vec::new(),
            calls: Vec::new(),
            ticks: Vec::new(),
            is_closed: false,
        }
    }

    pub(crate) fn position(&self, player: PlayerId) -> Option<Point> {
        let hero = self.scene.controlled(*self.clients.get(&player)?, Role::Hero)?;
        Some(self.scene.unit(hero)?.position())
    }

    pub(crate) fn take_out(&mut self, player: PlayerId) {
        let client = self.clients.remove(&player).unwrap();
        let hero = self.scene.controlled(client, Role::Hero).unwrap();
        self.scene.extract(hero).unwrap();
        self.scene.disconnect(client).unwrap();
    }
}

impl World for Town {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        ensure!(!self.is_closed, "the town is closed");
        self.calls.push(match luggage {
            Some(bytes) => format!("join {player} with {}", bytes.escape_ascii()),
            None => format!("join {player}"),
        });
        let client = self.scene.connect()?;
        let hero = self.scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?;
        self.scene.give_control(client, Role::Hero, hero)?;
        self.clients.insert(player, client);
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        self.calls.push(format!("rejoin {player}"));
        self.scene.reconnect(self.clients[&player]).unwrap();
    }

    fn leave(&mut self, player: PlayerId) {
        self.calls.push(format!("leave {player}"));
        self.take_out(player);
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        self.scene.handle_request(self.clients[&player], request).expect("the clients are honest");
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.calls.push(format!("{player} says {}", bytes.escape_ascii()));
        self.messages.push((player, bytes.to_vec()));
    }

    fn forgive(&mut self, pause: std::time::Duration) {
        self.scene.forgive(pause);
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.ticks.push(now);
        self.scene.advance_to(now);
        self.scene.drain_events().for_each(drop);
        for (player, bytes) in std::mem::take(&mut self.messages) {
            ensure!(bytes != b"fail", "told to fail");
            if bytes == b"travel" {
                self.take_out(player);
                post.hand_over(player, 1, b"a trunk".into());
            } else {
                post.game_message(player, bytes);
            }
        }
        for (client, view) in self.scene.publish() {
            let (&player, _) = self.clients.iter().find(|(_, known)| **known == client).unwrap();
            post.update(player, &view);
        }
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}
