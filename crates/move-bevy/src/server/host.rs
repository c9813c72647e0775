//! The scene, behind a hub that enforces the limits on each client.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use move_core::{Event, Instant, Request, Terrain, UnitId};
use move_scene::{ClientId, Scene};
use move_server::move_net::Goodbye;
use move_server::{Hub, PlayerId, Post, Settings, Stage, anyhow};

use super::Player;

/// The server. It dereferences to its [`Scene`], for queries, zones and commands that need an answer at once.
#[derive(Resource)]
pub struct Host<T: Terrain + Send + Sync + 'static> {
    hub: Hub,
    pub(super) stage: Stage<Game<T>>,
    pub(super) now: Instant,
    pub(super) entities: BTreeMap<UnitId, Entity>,
    pub(super) units: EntityHashMap<UnitId>,
    pub(super) players: BTreeMap<PlayerId, Entity>,
}

impl<T: Terrain + Send + Sync + 'static> Host<T> {
    /// Of the settings it uses `token`, `logins`, `tick_ms` and `limits`. Units that the scene has already get entities.
    ///
    /// # Errors
    /// If a setting is wrong.
    pub fn new(scene: Scene<T>, settings: Settings) -> anyhow::Result<Self> {
        let hub = Hub::new(settings)?;
        let (clients, players, comings, events) = Default::default();
        let stage = hub.add_scene(Box::new(Game { origin: scene.now(), scene, clients, players, comings, events }))?;
        let (entities, units, players) = Default::default();
        Ok(Self { hub, stage, now: Instant::ZERO, entities, units, players })
    }

    /// The hub, for its metrics and for the departures of players with logins.
    pub fn hub(&self) -> &Hub {
        &self.hub
    }

    /// The hub's clock, which the calls of a connection take. It starts at zero.
    pub fn hub_now(&self) -> Instant {
        self.now
    }

    /// The entity of a unit.
    pub fn entity(&self, unit: UnitId) -> Option<Entity> {
        self.entities.get(&unit).copied()
    }

    /// Sends a player the game's own bytes.
    pub fn send(&mut self, player: &Player, bytes: Vec<u8>) {
        self.stage.post(|_, post| post.game_message(player.id, bytes));
    }

    /// Ends a player's session.
    pub fn kick(&mut self, player: &Player, goodbye: Goodbye) {
        self.stage.post(|_, post| post.kick(player.id, goodbye));
    }
}

impl<T: Terrain + Send + Sync + 'static> Deref for Host<T> {
    type Target = Scene<T>;

    fn deref(&self) -> &Scene<T> {
        &self.stage.world().scene
    }
}

impl<T: Terrain + Send + Sync + 'static> DerefMut for Host<T> {
    fn deref_mut(&mut self) -> &mut Scene<T> {
        &mut self.stage.world_mut().scene
    }
}

/// What a player did in a tick, for the systems to pass on.
pub(super) enum Coming {
    Joined(Player),
    Said(PlayerId, Vec<u8>),
    Left(PlayerId),
}

pub(super) struct Game<T> {
    scene: Scene<T>,
    /// The scene's time when the hub's was zero.
    origin: Instant,
    clients: BTreeMap<PlayerId, ClientId>,
    players: BTreeMap<ClientId, PlayerId>,
    pub(super) comings: Vec<Coming>,
    pub(super) events: Vec<Event>,
}

impl<T: Terrain + Send> move_server::World for Game<T> {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        self.enter(player, None, luggage)
    }

    fn enter(&mut self, id: PlayerId, account: Option<&str>, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let client = self.scene.connect()?;
        self.clients.insert(id, client);
        self.players.insert(client, id);
        let (account, luggage) = (account.map(String::from), luggage.map(Vec::from));
        self.comings.push(Coming::Joined(Player { id, client, account, luggage }));
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        if let Some(&client) = self.clients.get(&player) {
            let _ = self.scene.reconnect(client);
        }
    }

    fn leave(&mut self, player: PlayerId) {
        let Some(client) = self.clients.remove(&player) else { return };
        self.players.remove(&client);
        let _ = self.scene.disconnect(client);
        self.comings.push(Coming::Left(player));
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        if let Some(&client) = self.clients.get(&player) {
            // A refusal reaches the client, and the game, as an event.
            let _ = self.scene.handle_request(client, request);
        }
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.comings.push(Coming::Said(player, bytes.into()));
    }

    fn forgive(&mut self, pause: Duration) {
        self.scene.forgive(pause);
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.scene.advance_to(self.origin + now.since(Instant::ZERO));
        for event in self.scene.drain_events() {
            post.count_event(&event.kind);
            self.events.push(event);
        }
        for (client, view) in self.scene.publish() {
            if let Some(&player) = self.players.get(&client) {
                post.update(player, &view);
            }
        }
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}
