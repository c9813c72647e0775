//! The game behind the playground's page: a crowd to walk among, wolves to fight, and effects that a player asks for.

mod crowd;
mod den;
mod wish;

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{bail, ensure};
use move_core::{Event, EventKind, Grants, Instant, Point, Request, Role, Rules, UnitId};
use move_nav::{AnyMap, NavMesh};
use move_scene::{ClientId, Command, Scene, Sight, UnitRef};
use serde_json::json;

use crate::play::{Director, Effect};
use crate::server::{PlayerId, Post, World};
use crowd::Crowd;
use den::{Den, VISITORS};
use wish::Wish;

/// Enough to fill a wide window.
const SIGHT_RADIUS: u32 = 4000;
const SEED: u64 = 1;
/// Players start side by side, in a row of this many places.
const START_PLACES: u64 = 3;
const HERO_RADIUS: u32 = 30;

/// Where players appear, and where the wolves live.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Places {
    pub(crate) start: Point,
    pub(crate) den: Point,
    /// The area of a mesh that players can open and shut.
    pub(crate) door: Option<u16>,
}

/// How many there are of each kind of unit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cast {
    pub(crate) npcs: u16,
    pub(crate) bots: u16,
    pub(crate) wolves: u16,
}

/// One scene. A player's game messages are [`Wish`]es. It is sent texts that explain what was refused, and JSON of the den and effects.
pub(crate) struct Playground {
    scene: Scene<AnyMap>,
    director: Director,
    crowd: Crowd,
    den: Option<Den>,
    start: Option<Point>,
    door: Option<u16>,
    clients: BTreeMap<PlayerId, ClientId>,
    /// The answers to this tick's wishes, which the server's limit on messages bounds.
    answers: Vec<(PlayerId, String)>,
}

impl Playground {
    /// Without `places`, players and the den may be anywhere.
    pub(crate) fn new(map: AnyMap, places: Option<Places>, cast: Cast) -> anyhow::Result<Self> {
        let mut director = Director::new(&map, SEED)?;
        let mut scene = Director::scene(map, Rules::default());
        let mut sight = Sight::default();
        sight.radius = SIGHT_RADIUS;
        scene.set_sight(sight)?;
        director.add_npcs(&mut scene, cast.npcs.into())?;
        let crowd = Crowd::new(&mut scene, &mut director, cast.bots, SEED)?;
        let centre = places.map_or_else(|| director.spot(), |places| places.den);
        let den = (cast.wolves > 0).then(|| Den::new(&mut scene, centre, cast.wolves)).transpose()?;
        let start = places.map(|places| places.start);
        let door = places.and_then(|places| places.door);
        Ok(Self { scene, director, crowd, den, start, door, clients: BTreeMap::new(), answers: Vec::new() })
    }

    fn hero(&self, player: PlayerId) -> Option<UnitId> {
        self.scene.controlled(*self.clients.get(&player)?, Role::Hero)
    }

    fn player_of(&self, client: ClientId) -> Option<PlayerId> {
        self.clients.iter().find_map(|(&player, &known)| (known == client).then_some(player))
    }

    fn player_with(&self, hero: UnitId) -> Option<PlayerId> {
        self.player_of(self.scene.unit(hero)?.owner()?.0)
    }

    fn swing_door(&mut self) -> anyhow::Result<()> {
        let (Some(door), AnyMap::Mesh(mesh)) = (self.door, self.scene.terrain()) else { bail!("this map has no door") };
        let is_open = mesh.area(door).is_some_and(|area| area.is_open);
        let is_in_doorway = |unit: UnitRef<'_>| mesh.area_at(unit.position()) == Some(door);
        ensure!(!is_open || !self.scene.units().any(is_in_doorway), "someone is in the doorway");
        Ok(self.scene.change_ground([NavMesh::door(door, !is_open)])?)
    }

    /// A change of speed comes with no correction, so the page is told of it in words.
    fn apply(&mut self, player: PlayerId, hero: UnitId, effect: Effect) -> anyhow::Result<()> {
        self.director.apply(&mut self.scene, hero, effect)?;
        let text = match effect {
            Effect::Slow => "Slowed",
            Effect::Haste => "Hastened",
            _ => return Ok(()),
        };
        self.answers.push((player, json!({ "type": "effect", "text": text }).to_string()));
        Ok(())
    }

    fn show_den(&mut self, player: PlayerId) {
        self.answers.extend(self.den.as_ref().map(|den| (player, den.layout().to_string())));
    }

    fn play_den(&mut self, events: &[Event]) -> anyhow::Result<()> {
        let Some(den) = &mut self.den else { return Ok(()) };
        for (visitor, news) in den.play(&mut self.scene, events)? {
            self.answers.extend(self.player_with(visitor).map(|player| (player, news.to_string())));
        }
        Ok(())
    }

    /// A client hears only a refusal's code. The page also shows the server's numbers.
    fn explain_refusals(&mut self, events: &[Event], post: &mut Post<'_>) {
        for event in events {
            post.count_event(&event.kind);
            let error = match &event.kind {
                EventKind::Refused(error) => error,
                EventKind::PulledBack(pull_back) => &pull_back.cause,
                _ => continue,
            };
            if let Some(player) = self.player_with(event.unit) {
                self.answers.push((player, format!("{}: {error}", error.code())));
            }
        }
    }
}

impl World for Playground {
    fn join(&mut self, player: PlayerId, _luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let place = Point::new(0, 0, (player.0 % START_PLACES) as i32 * 100);
        let at = self.start.map_or_else(|| self.director.spot(), |start| start + place);
        let client = self.scene.connect()?;
        let hero = self.director.add_hero(&mut self.scene, client, at, Grants::athlete());
        let hero = hero.inspect_err(|_| _ = self.scene.disconnect(client))?;
        self.clients.insert(player, client);
        self.scene.command(hero, Command::SetRadius(HERO_RADIUS))?;
        self.scene.set_groups(hero, VISITORS)?;
        self.show_den(player);
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        if let Some(&client) = self.clients.get(&player) {
            _ = self.scene.reconnect(client);
            self.show_den(player);
        }
    }

    fn leave(&mut self, player: PlayerId) {
        if let Some(hero) = self.hero(player) {
            _ = self.scene.despawn(hero);
        }
        if let Some(client) = self.clients.remove(&player) {
            _ = self.scene.disconnect(client);
        }
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        if let Some(&client) = self.clients.get(&player) {
            // The scene tells the client of a refusal.
            _ = self.scene.handle_request(client, request);
        }
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        let Some(hero) = self.hero(player) else { return };
        let answer = match Wish::parse(bytes) {
            Some(Wish::Effect(effect)) => self.apply(player, hero, effect).err().map(|error| error.to_string()),
            Some(Wish::Preset(rules)) => self.scene.command(hero, *rules).err().map(|error| error.to_string()),
            Some(Wish::Door) => self.swing_door().err().map(|error| error.to_string()),
            Some(Wish::Den) => match &self.den {
                Some(den) => self.scene.command(hero, Command::Teleport(den.centre())).err().map(|e| e.to_string()),
                None => Some("this server has no wolves".to_owned()),
            },
            None => Some("the server knows no such wish".to_owned()),
        };
        self.answers.extend(answer.map(|text| (player, format!("wish: {text}"))));
    }

    fn forgive(&mut self, pause: Duration) {
        self.scene.forgive(pause);
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.director.tick(&mut self.scene);
        self.scene.advance_to(now);
        self.crowd.play(&mut self.scene);
        let events: Vec<_> = self.scene.drain_events().collect();
        self.explain_refusals(&events, post);
        self.play_den(&events)?;
        let players: BTreeMap<_, _> = self.clients.iter().map(|(&player, &client)| (client, player)).collect();
        for (client, view) in self.scene.publish() {
            match players.get(&client) {
                Some(&player) => post.update(player, &view),
                None => self.crowd.hear(client, &view),
            }
        }
        for (player, text) in self.answers.drain(..) {
            post.game_message(player, text.into_bytes());
        }
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}
