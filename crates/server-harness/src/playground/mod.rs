//! The game behind the playground's page: a crowd to walk among, and effects that a player asks for.

mod crowd;
mod wish;

use std::collections::BTreeMap;

use move_core::{EventKind, Grants, Instant, Point, Request, Role, Rules, UnitId};
use move_nav::Grid;
use move_scene::{ClientId, Scene, Sight};

use crate::play::Director;
use crate::server::{PlayerId, Post, World};
use crowd::Crowd;
use wish::Wish;

/// Enough to fill a wide window.
const SIGHT_RADIUS: u32 = 4000;
const SEED: u64 = 1;
/// Players start side by side, in a row of this many places.
const START_PLACES: u64 = 3;

/// One scene. A player's game messages are [`Wish`]es, and it is sent texts that explain what was refused.
pub(crate) struct Playground {
    scene: Scene<Grid>,
    director: Director,
    crowd: Crowd,
    start: Option<Point>,
    clients: BTreeMap<PlayerId, ClientId>,
    /// The answers to this tick's wishes, which the server's limit on messages bounds.
    answers: Vec<(PlayerId, String)>,
}

impl Playground {
    /// Players appear at `start`, or else anywhere.
    pub(crate) fn new(grid: Grid, start: Option<Point>, npcs: u16, bots: u16) -> anyhow::Result<Self> {
        let mut director = Director::new(&grid, SEED)?;
        let mut scene = Director::scene(grid, Rules::default());
        let mut sight = Sight::default();
        sight.radius = SIGHT_RADIUS;
        scene.set_sight(sight)?;
        director.add_npcs(&mut scene, npcs.into())?;
        let crowd = Crowd::new(&mut scene, &mut director, bots)?;
        Ok(Self { scene, director, crowd, start, clients: BTreeMap::new(), answers: Vec::new() })
    }

    fn hero(&self, player: PlayerId) -> Option<UnitId> {
        self.scene.controlled(*self.clients.get(&player)?, Role::Hero)
    }

    fn player_of(&self, client: ClientId) -> Option<PlayerId> {
        self.clients.iter().find_map(|(&player, &known)| (known == client).then_some(player))
    }

    /// A client hears only a refusal's code. The page also shows the server's numbers.
    fn explain_refusals(&mut self, post: &mut Post<'_>) {
        for event in self.scene.drain_events().collect::<Vec<_>>() {
            let error = match &event.kind {
                EventKind::Refused(error) => error,
                EventKind::PulledBack(pull_back) => {
                    post.count_pull_back();
                    &pull_back.cause
                }
                _ => continue,
            };
            post.count_refusal(error.code());
            let owner = self.scene.unit(event.unit).and_then(|unit| unit.owner());
            if let Some(player) = owner.and_then(|(client, _)| self.player_of(client)) {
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
        hero.inspect_err(|_| _ = self.scene.disconnect(client))?;
        self.clients.insert(player, client);
        Ok(())
    }

    fn rejoin(&mut self, player: PlayerId) {
        if let Some(&client) = self.clients.get(&player) {
            _ = self.scene.reconnect(client);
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
            Some(Wish::Effect(effect)) => {
                self.director.apply(&mut self.scene, hero, effect).err().map(|e| e.to_string())
            }
            Some(Wish::Preset(rules)) => self.scene.command(hero, rules).err().map(|error| error.to_string()),
            None => Some("the server knows no such wish".to_owned()),
        };
        self.answers.extend(answer.map(|text| (player, format!("wish: {text}"))));
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.director.tick(&mut self.scene);
        self.scene.advance_to(now);
        self.crowd.play(&mut self.scene);
        self.explain_refusals(post);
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
