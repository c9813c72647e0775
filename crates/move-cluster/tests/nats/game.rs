//! A game with pets and passengers, which knows nothing of clusters.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use move_core::save::Format;
use move_core::{Follow, Instant, Mount, OpenGround, Request, Role, Rules};
use move_net::{Goodbye, Join};
use move_scene::{ClientId, Command, Party, Scene, Unit};
use move_server::{Checkpoint, Game, Login, Opening, PlayerId, Post, World};

const FORMAT: Format = Format { name: "a part of the test", magic: *b"TEST" };

/// A saved party, and the player whom it rides on.
type Luggage = (Vec<u8>, Option<u64>);
type Saved = (Vec<u8>, BTreeMap<u64, ClientId>);

/// Its database is shared by all its clones.
#[derive(Clone, Default)]
pub(crate) struct Realm(pub(crate) Arc<Mutex<BTreeMap<String, Vec<u8>>>>);

impl Game for Realm {
    fn first_scenes(&self) -> u32 {
        2
    }

    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
        let (scene, clients) = match opening.checkpoint {
            Some(bytes) => {
                let (scene, clients) = FORMAT.open::<Saved, Saved>(bytes)?;
                (Scene::restore_on(OpenGround, &scene)?, clients)
            }
            None => (Scene::starting_at(opening.now, OpenGround, Rules::default()), BTreeMap::new()),
        };
        Ok(Box::new(Field { scene, clients, orders: Vec::new(), moving_arrivals: 0 }))
    }

    fn log_in(&self, join: &Join, _: IpAddr) -> Result<Login, Goodbye> {
        let mut login = Login::new(&join.token, 0);
        login.luggage = self.0.lock().unwrap().get(&join.token).cloned();
        Ok(login)
    }

    fn log_out(&self, account: &str, luggage: Option<&[u8]>) {
        self.0.lock().unwrap().insert(account.to_owned(), luggage.unwrap().to_vec());
    }
}

struct Field {
    scene: Scene<OpenGround>,
    clients: BTreeMap<u64, ClientId>,
    orders: Vec<(u64, String)>,
    moving_arrivals: usize,
}

impl Field {
    fn hero(&self, player: u64) -> move_core::UnitId {
        self.scene.controlled(self.clients[&player], Role::Hero).unwrap()
    }

    fn pack(&mut self, player: u64, carrier: Option<u64>) -> Vec<u8> {
        let party = self.scene.extract_party(self.clients.remove(&player).unwrap()).unwrap();
        FORMAT.seal(&(party.save(), carrier))
    }

    fn obey(&mut self, player: u64, order: &str, post: &mut Post<'_>) -> anyhow::Result<()> {
        let other = self.clients.keys().copied().find(|&other| other != player);
        if order == "board" {
            self.scene.board(self.hero(player), self.hero(other.unwrap()))?;
        } else if order == "arrivals" {
            post.game_message(PlayerId(player), format!("{} in mid-move", self.moving_arrivals).into());
            return Ok(());
        } else if let Some(scene) = order.strip_prefix("go ") {
            let rider = other.filter(|&other| self.scene.unit(self.hero(other)).unwrap().carrier().is_some());
            post.try_hand_over(PlayerId(player), scene.parse()?, || self.pack(player, None))?;
            if let Some(rider) = rider {
                post.try_hand_over(PlayerId(rider), scene.parse()?, || self.pack(rider, Some(player)))?;
            }
            return Ok(());
        }
        let hero = self.scene.unit(self.hero(player)).unwrap();
        let [x, _, _] = hero.position().round();
        let report = format!("{x} with {} riding among {}", hero.passengers().count(), self.scene.unit_count());
        post.game_message(PlayerId(player), report.into());
        Ok(())
    }
}

impl World for Field {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let client = self.scene.connect()?;
        self.clients.insert(player.0, client);
        let Some(luggage) = luggage else {
            let hero = self.scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?;
            let pet = self.scene.spawn(Unit::at([50, 0, 0]).with_speed(700))?;
            let mut cart = Mount::ride(1);
            cart.speeds = None;
            cart.seats = 1;
            self.scene.command(hero, Command::Mount(cart))?;
            self.scene.command(pet, Follow::behind(hero, 100))?;
            return Ok(self.scene.give_control(client, Role::Hero, hero)?);
        };
        let (party, carrier) = FORMAT.open::<Luggage, Luggage>(luggage)?;
        let units = self.scene.adopt_party(client, Party::restore(&party)?)?;
        self.moving_arrivals += usize::from(self.scene.unit(units[0]).unwrap().is_moving());
        carrier.into_iter().try_for_each(|carrier| Ok(self.scene.board(self.hero(player.0), self.hero(carrier))?))
    }

    fn rejoin(&mut self, player: PlayerId) {
        self.scene.reconnect(self.clients[&player.0]).unwrap();
    }

    fn leave(&mut self, player: PlayerId) {
        self.pack(player.0, None);
    }

    fn depart(&mut self, player: PlayerId) -> Option<Vec<u8>> {
        Some(self.pack(player.0, None))
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        _ = self.scene.handle_request(self.clients[&player.0], request);
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.orders.push((player.0, String::from_utf8_lossy(bytes).into()));
    }

    fn forgive(&mut self, pause: Duration) {
        self.scene.forgive(pause);
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        self.scene.advance_to(now);
        self.scene.drain_events().for_each(drop);
        for (player, order) in std::mem::take(&mut self.orders) {
            if let Err(error) = self.obey(player, &order, post) {
                post.game_message(PlayerId(player), error.to_string().into());
            }
        }
        for (client, view) in self.scene.publish() {
            let (&player, _) = self.clients.iter().find(|(_, known)| **known == client).unwrap();
            post.update(PlayerId(player), &view);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Option<Checkpoint> {
        let (scene, clients) = (self.scene.clone(), self.clients.clone());
        Some(Box::new(move || FORMAT.seal(&(scene.save_without_terrain(), clients))))
    }

    fn unit_count(&self) -> usize {
        self.scene.unit_count()
    }
}
