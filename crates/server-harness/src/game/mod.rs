//! The game that `serve` runs: a hero for each player and some wandering units.

mod recorder;
mod settings;

use std::collections::HashMap;
use std::path::PathBuf;
use std::{mem, str};

use anyhow::Context;
use move_core::{Event, EventKind, Grants, Instant, MoveError, Mover, RefusalCode, Request, Role, Terrain};
use move_nav::{AnyMap, Grid};
use move_scene::{ClientId, Keep, Scene, SceneError, Sight};
use serde::Serialize;

use crate::play::{Director, Tag};
use crate::server::{PlayerId, Post, World};
use recorder::Recorder;
pub use settings::Settings;

/// Adds to the game of one scene. It runs on that scene's thread, and what it does to the scene is recorded.
pub trait Plugin: Send {
    /// A player's game message, whose bytes are unchecked. What it returns is sent back.
    fn game_message(&mut self, _scene: &mut Scene<Grid>, _from: ClientId, _bytes: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// After the scene has advanced and before its news goes out. What it adds to `outgoing` is sent as game messages.
    fn tick(&mut self, _scene: &mut Scene<Grid>, _events: &[Event], _outgoing: &mut Vec<(ClientId, Vec<u8>)>) {}
}

/// Adds nothing.
impl Plugin for () {}

/// A [`Plugin`] for any terrain.
pub(crate) trait Addon<T>: Send + 'static {
    fn game_message(&mut self, _scene: &mut Scene<T>, _from: ClientId, _bytes: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn tick(&mut self, _scene: &mut Scene<T>, _events: &[Event], _outgoing: &mut Vec<(ClientId, Vec<u8>)>) {}
}

impl Addon<AnyMap> for () {}

impl<P: Plugin + 'static> Addon<Grid> for P {
    fn game_message(&mut self, scene: &mut Scene<Grid>, from: ClientId, bytes: &[u8]) -> Option<Vec<u8>> {
        Plugin::game_message(self, scene, from, bytes)
    }

    fn tick(&mut self, scene: &mut Scene<Grid>, events: &[Event], outgoing: &mut Vec<(ClientId, Vec<u8>)>) {
        Plugin::tick(self, scene, events, outgoing);
    }
}

/// What the game can be played on.
pub(crate) trait Map: Terrain + Clone + Into<AnyMap> + Serialize + Send + 'static {}

impl Map for Grid {}
impl Map for AnyMap {}

/// A world for each scene of `settings`, each with the plugin that `plugin` makes from its number.
///
/// A player who sends the game message `scene N` is handed to that scene in mid-move. Other game messages go to the plugin.
///
/// # Errors
/// If a setting is wrong, or the map has no ground.
pub fn worlds<P: Plugin + 'static>(
    grid: &Grid,
    settings: &Settings,
    plugin: impl FnMut(u32) -> P,
) -> anyhow::Result<Vec<Box<dyn World>>> {
    worlds_on(grid, settings, plugin)
}

pub(crate) fn worlds_on<T: Map, P: Addon<T>>(
    map: &T,
    settings: &Settings,
    mut plugin: impl FnMut(u32) -> P,
) -> anyhow::Result<Vec<Box<dyn World>>> {
    settings.validate()?;
    (0..settings.scenes).map(|number| Ok(Box::new(Game::new(map, settings, number, plugin(number))?) as _)).collect()
}

struct Game<T: Map, P> {
    scene: Scene<T>,
    plugin: P,
    number: u32,
    settings: Settings,
    director: Director,
    clients: HashMap<PlayerId, ClientId>,
    players: HashMap<ClientId, PlayerId>,
    /// Those who asked for another scene during this tick.
    departures: Vec<(PlayerId, u32)>,
    outgoing: Vec<(ClientId, Vec<u8>)>,
    events: Vec<Event>,
    not_controlled_count: usize,
    recorder: Option<Recorder>,
}

impl<T: Map, P> Game<T, P> {
    fn new(map: &T, settings: &Settings, number: u32, plugin: P) -> anyhow::Result<Self> {
        let mut game = Self {
            scene: Director::scene(map.clone(), settings.rules()?),
            plugin,
            number,
            settings: settings.clone(),
            director: Director::new(map, settings.seed.wrapping_add(number.into()))?,
            clients: HashMap::new(),
            players: HashMap::new(),
            departures: Vec::new(),
            outgoing: Vec::new(),
            events: Vec::new(),
            not_controlled_count: 0,
            recorder: None,
        };
        let mut sight = Sight::default();
        sight.radius = settings.view_radius;
        game.scene.set_sight(sight)?;
        game.director.add_npcs(&mut game.scene, settings.npcs as usize)?;
        Ok(game)
    }

    fn give_hero(&mut self, client: ClientId, saved: Option<&[u8]>) -> anyhow::Result<()> {
        if let Some(saved) = saved {
            let hero = self.scene.adopt(Mover::restore(saved)?, Tag::Player as u32)?;
            self.scene.give_control(client, Role::Hero, hero)?;
        } else {
            let spot = self.director.spot();
            self.director.add_hero(&mut self.scene, client, spot, Grants::athlete())?;
        }
        Ok(())
    }

    /// Takes a player out. Returns its hero as it was, in mid-move or not.
    fn take_out(&mut self, player: PlayerId) -> Option<Mover> {
        let client = self.clients.remove(&player)?;
        self.players.remove(&client);
        let hero = self.scene.controlled(client, Role::Hero).and_then(|hero| self.scene.extract(hero).ok());
        self.scene.disconnect(client).ok()?;
        hero
    }

    fn record_path(&self) -> Option<PathBuf> {
        let path = self.settings.record.as_ref()?;
        Some(if self.number == 0 { path.clone() } else { path.with_added_extension(self.number.to_string()) })
    }
}

impl<T: Map, P: Addon<T>> World for Game<T, P> {
    fn start(&mut self) -> anyhow::Result<()> {
        if let Some(path) = self.record_path() {
            self.recorder = Some(Recorder::create(&path)?);
            self.scene.start_recording(Keep::All)?;
        }
        Ok(())
    }

    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let client = self.scene.connect()?;
        self.give_hero(client, luggage).inspect_err(|_| _ = self.scene.disconnect(client))?;
        self.clients.insert(player, client);
        self.players.insert(client, player);
        if self.recorder.is_some() {
            tracing::info!(player = player.0, "joined scene {}, whose recording calls it {client}", self.number);
        }
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        if let Some(&client) = self.clients.get(&player) {
            _ = self.scene.reconnect(client);
        }
    }

    fn leave(&mut self, player: PlayerId) {
        self.take_out(player);
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        let Some(&client) = self.clients.get(&player) else { return };
        // The scene tells the client of a refusal, and every other kind raises an event.
        if let Err(SceneError::Move(MoveError::NotControlled { .. })) = self.scene.handle_request(client, request) {
            self.not_controlled_count += 1;
        }
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        let Some(&client) = self.clients.get(&player) else { return };
        match bytes.strip_prefix(b"scene ").and_then(|number| str::from_utf8(number).ok()?.parse::<u32>().ok()) {
            Some(scene) if scene < self.settings.scenes && scene != self.number => {
                self.departures.push((player, scene))
            }
            Some(_) => {}
            None => {
                self.outgoing.extend(self.plugin.game_message(&mut self.scene, client, bytes).map(|it| (client, it)))
            }
        }
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.scene.advance_to(now);
        self.events.clear();
        self.events.extend(self.scene.drain_events());
        self.plugin.tick(&mut self.scene, &self.events, &mut self.outgoing);
        for event in &self.events {
            match &event.kind {
                EventKind::Refused(error) => post.count_refusal(error.code()),
                EventKind::WouldRefuse(error) => post.count_would_refuse(error.code()),
                EventKind::PulledBack(pull_back) => {
                    tracing::debug!(unit = %event.unit, "pulled back to {}: {}", pull_back.to, pull_back.cause);
                    post.count_refusal(pull_back.cause.code());
                    post.count_pull_back();
                }
                _ => {}
            }
        }
        (0..mem::take(&mut self.not_controlled_count)).for_each(|_| post.count_refusal(RefusalCode::NOT_CONTROLLED));
        while let Some((player, scene)) = self.departures.pop() {
            let Some(&client) = self.clients.get(&player) else { continue };
            if self.scene.controlled(client, Role::Hero).is_some() {
                for (_, bytes) in self.outgoing.extract_if(.., |&mut (to, _)| to == client) {
                    post.game_message(player, bytes);
                }
                post.hand_over(player, scene, self.take_out(player).context("the hero was just there")?.save());
            }
        }
        for (client, view) in self.scene.publish() {
            if let Some(&player) = self.players.get(&client) {
                post.update(player, &view);
            }
        }
        for (client, bytes) in self.outgoing.drain(..) {
            if let Some(&player) = self.players.get(&client) {
                post.game_message(player, bytes);
            }
        }
        if self.recorder.as_ref().is_some_and(|recorder| !recorder.write(self.scene.take_recording())) {
            tracing::error!("the recording of scene {} ends at {now}, because it could not be written", self.number);
            self.scene.stop_recording();
            self.recorder = None;
        }
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}

impl<T: Map, P> Drop for Game<T, P> {
    fn drop(&mut self) {
        if let Some(recorder) = self.recorder.take() {
            recorder.finish(self.scene.stop_recording());
        }
    }
}
