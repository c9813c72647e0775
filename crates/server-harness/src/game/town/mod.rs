//! One scene of the built-in game.

mod checkpoint;
mod destination;
mod travel;

use std::collections::HashMap;
use std::mem;
use std::time::Duration;

use move_core::{Event, EventKind, Instant, MoveError, RefusalCode, Request};
use move_scene::{ClientId, Scene, SceneError, Sight};

use super::plugin::{Addon, Map};
use super::recorder::Recorder;
use super::settings::Settings;
use crate::play::Director;
use crate::server::{Checkpoint, PlayerId, Post, World};
use destination::Destination;

/// How long a dungeon waits for its first player.
const DUNGEON_WAIT: Duration = Duration::from_secs(60);

/// A map, and what is known of its land. All its scenes share both.
pub(super) struct Site<T> {
    pub(super) map: T,
    pub(super) director: Director,
}

#[derive(Debug, Clone, Copy)]
struct Guest {
    client: ClientId,
    /// When its allowance of changes of scene is full again.
    rested_at: Instant,
}

pub(super) struct Town<T: Map, P> {
    scene: Scene<T>,
    plugin: P,
    number: u32,
    settings: Settings,
    director: Director,
    map_checksum: Option<u64>,
    pub(super) has_dungeons: bool,
    /// For a dungeon: from when it closes if nobody is in it.
    closes_from: Option<Instant>,
    guests: HashMap<PlayerId, Guest>,
    players: HashMap<ClientId, PlayerId>,
    /// Those who asked for another scene during this tick.
    wishes: Vec<(PlayerId, Destination)>,
    outgoing: Vec<(ClientId, Vec<u8>)>,
    events: Vec<Event>,
    not_controlled_count: usize,
    recorder: Option<Recorder>,
}

impl<T: Map, P> Town<T, P> {
    /// A number beyond the settings' scenes is a dungeon's.
    pub(super) fn new(
        site: &Site<T>,
        settings: &Settings,
        number: u32,
        now: Instant,
        plugin: P,
    ) -> anyhow::Result<Self> {
        let is_dungeon = number >= settings.scenes;
        let mut director = site.director.clone();
        if number > 0 {
            director.reseed(settings.seed.wrapping_add(number.into()));
        }
        let mut scene = Scene::starting_at(now, site.map.clone(), settings.rules()?);
        scene.set_speed_table(Director::speed_table())?;
        let mut sight = Sight::default();
        (sight.radius, sight.cap) = (settings.view_radius, settings.view_cap);
        scene.set_sight(sight)?;
        director.add_npcs(&mut scene, if is_dungeon { 0 } else { settings.npcs as usize })?;
        Ok(Self {
            scene,
            plugin,
            number,
            settings: settings.clone(),
            director,
            map_checksum: site.map.checksum(),
            has_dungeons: false,
            closes_from: is_dungeon.then_some(now + DUNGEON_WAIT),
            guests: HashMap::new(),
            players: HashMap::new(),
            wishes: Vec::new(),
            outgoing: Vec::new(),
            events: Vec::new(),
            not_controlled_count: 0,
            recorder: None,
        })
    }

    fn add_guest(&mut self, player: PlayerId, guest: Guest) {
        self.guests.insert(player, guest);
        self.players.insert(guest.client, player);
        self.closes_from = self.closes_from.map(|_| Instant::MIN);
        if self.recorder.is_some() {
            tracing::info!(
                player = player.0,
                "joined scene {}, whose recording calls it {}",
                self.number,
                guest.client
            );
        }
    }

    fn count_refusals(&mut self, post: &mut Post<'_>) {
        for event in &self.events {
            post.count_event(&event.kind);
            match &event.kind {
                EventKind::StaysLate { lateness } => {
                    let owner = self.scene.unit(event.unit).and_then(|unit| self.players.get(&unit.owner()?.0));
                    tracing::warn!(
                        player = owner.map(|player| player.0),
                        "keeps sending while it is {lateness:?} late"
                    );
                }
                EventKind::PulledBack(pull_back) => {
                    tracing::debug!(unit = %event.unit, "pulled back to {}: {}", pull_back.to, pull_back.cause);
                }
                _ => {}
            }
        }
        (0..mem::take(&mut self.not_controlled_count)).for_each(|_| post.count_refusal(RefusalCode::NOT_CONTROLLED));
    }

    fn publish(&mut self, post: &mut Post<'_>) {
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
    }
}

impl<T: Map, P: Addon<T>> World for Town<T, P> {
    fn start(&mut self) -> anyhow::Result<()> {
        if self.closes_from.is_none()
            && let Some(recordings) = self.settings.recordings_of(self.number)
        {
            self.recorder = Some(Recorder::start(recordings, &self.settings, &mut self.scene)?);
        }
        Ok(())
    }

    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        self.take_in(player, luggage)
    }

    fn rejoin(&mut self, player: PlayerId) {
        if let Some(guest) = self.guests.get(&player) {
            _ = self.scene.reconnect(guest.client);
        }
    }

    fn leave(&mut self, player: PlayerId) {
        self.take_out(player);
    }

    fn depart(&mut self, player: PlayerId) -> Option<Vec<u8>> {
        Some(self.take_out(player)?.pack())
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        let Some(guest) = self.guests.get(&player) else { return };
        // The scene tells the client of a refusal, and every other kind raises an event.
        if let Err(SceneError::Move(MoveError::NotControlled { .. })) = self.scene.handle_request(guest.client, request)
        {
            self.not_controlled_count += 1;
        }
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        let Some(&Guest { client, .. }) = self.guests.get(&player) else { return };
        match Destination::parse(bytes, self.has_dungeons) {
            Some(destination) => self.wishes.push((player, destination)),
            None => {
                self.outgoing.extend(self.plugin.game_message(&mut self.scene, client, bytes).map(|it| (client, it)))
            }
        }
    }

    fn forgive(&mut self, pause: Duration) {
        self.scene.forgive(pause);
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.scene.advance_to(now);
        self.events.clear();
        self.events.extend(self.scene.drain_events());
        self.plugin.tick(&mut self.scene, &self.events, &mut self.outgoing);
        self.count_refusals(post);
        // Before the wishes, so that one whose hand-over fails has a tick in which to come back.
        if self.guests.is_empty() && self.closes_from.is_some_and(|from| now >= from) {
            post.close_scene(self.number);
        }
        self.grant_wishes(post);
        self.publish(post);
        if self.recorder.as_mut().is_some_and(|recorder| !recorder.tick(&mut self.scene)) {
            post.count_lost_recording();
        }
        Ok(())
    }

    fn rest(&self) -> Duration {
        self.closes_from.map_or(Duration::ZERO, |from| from.since(self.scene.now()))
    }

    fn checkpoint(&mut self) -> Option<Checkpoint> {
        Some(self.take_checkpoint())
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}

impl<T: Map, P> Drop for Town<T, P> {
    fn drop(&mut self) {
        if let Some(recorder) = self.recorder.take() {
            recorder.finish(self.scene.stop_recording());
        }
    }
}
