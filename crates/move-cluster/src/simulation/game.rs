//! A game that only counts, and notices any message or player that comes twice, too early or not at all.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};

use anyhow::ensure;
use move_core::save::Format;
use move_core::{Instant, Request};
use move_net::{Goodbye, Join};
use move_server::{Checkpoint, Game, Login, Opening, PlayerId, Post, World};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::chance::Chance;
use super::life::Life;

pub(super) const FORMAT: Format = Format { name: "a part of the simulation", magic: *b"TEST" };
pub(super) const FIRST_SCENES: u32 = 3;

/// What a client says: its connection, the message's number on that, and what it wants.
#[derive(Serialize, Deserialize)]
pub(super) struct Word(pub(super) u64, pub(super) u64, pub(super) Wish);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) enum Wish {
    Stay,
    /// Without looking whether the scene is there.
    Go(u32),
    /// The same, with everyone here behind it.
    Lead(u32),
    Open(Plan),
    Close(u32),
    Panic,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Plan {
    Dungeon,
    /// Its world has no checkpoint.
    Forgetful,
    Broken,
}

/// A player's state.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Purse {
    pub(super) connection: u64,
    /// That of the last word on that connection.
    pub(super) number: u64,
    pub(super) hops: u64,
    /// Who must be in its next scene before it.
    leader: Option<(u64, u32)>,
    sessions: u64,
    /// Who ended the last of those.
    last_player: u64,
    /// It has come through a world that may have forgotten some words.
    may_have_lost: bool,
    /// To make it large.
    #[serde(with = "serde_bytes")]
    ballast: Vec<u8>,
}

type Purses = Mutex<BTreeMap<u64, Purse>>;

/// What outlives every process.
#[derive(Default)]
pub(super) struct Truth {
    pub(super) faults: Vec<String>,
    pub(super) accounts: BTreeMap<String, Purse>,
    worlds: Vec<(Life, u32, Weak<Purses>)>,
    /// Worlds hand players over on a whim, which no replay repeats.
    pub(super) is_whimsical: bool,
    pub(super) ballast_bytes: usize,
}

impl Truth {
    /// Each player of each world on a living machine, with its scene.
    pub(super) fn census(&self) -> Vec<(u32, Purse)> {
        let living = self.worlds.iter().filter(|(life, ..)| !life.is_dead());
        let purses = |purses: &Weak<Purses>| purses.upgrade().map(|it| it.lock().clone()).unwrap_or_default();
        living.flat_map(|(_, scene, it)| purses(it).into_values().map(|purse| (*scene, purse))).collect()
    }
}

pub(super) struct Counting {
    pub(super) truth: Arc<Mutex<Truth>>,
    pub(super) life: Life,
    pub(super) chance: Chance,
}

impl Game for Counting {
    fn first_scenes(&self) -> u32 {
        FIRST_SCENES
    }

    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
        let plan = opening.plan.map(|bytes| FORMAT.open::<Plan, Plan>(bytes)).transpose()?;
        ensure!(plan != Some(Plan::Broken), "it is broken");
        let (purses, closes_at) = match opening.checkpoint {
            Some(bytes) => FORMAT.open::<(BTreeMap<u64, Purse>, Instant), _>(bytes)?,
            None => (BTreeMap::new(), opening.now + std::time::Duration::from_secs(3)),
        };
        let purses = Arc::new(Mutex::new(purses));
        self.truth.lock().worlds.push((self.life.clone(), opening.scene, Arc::downgrade(&purses)));
        let (truth, chance) = (self.truth.clone(), self.chance.clone());
        Ok(Box::new(Room { truth, chance, scene: opening.scene, plan, purses, closes_at, wishes: Vec::new() }))
    }

    fn log_in(&self, join: &Join, _: IpAddr) -> Result<Login, Goodbye> {
        let purse = self.truth.lock().accounts.get(&join.token).cloned().unwrap_or_default();
        Ok(Login::new(&join.token, join.scene).with_luggage(FORMAT.seal(&purse)))
    }

    fn log_out(&self, account: &str, luggage: Option<&[u8]>) {
        let Some(purse) = luggage.map(unpack) else { return };
        let mut truth = self.truth.lock();
        let stored = truth.accounts.insert(account.to_owned(), purse.clone()).unwrap_or_default();
        let is_again = (purse.sessions, purse.last_player) == (stored.sessions, stored.last_player);
        if !is_again && purse.sessions != stored.sessions + 1 {
            truth.faults.push(format!("{account} was logged in with stale state: {purse:?} over {stored:?}"));
        }
    }
}

fn unpack(bytes: &[u8]) -> Purse {
    FORMAT.open::<Purse, Purse>(bytes).unwrap()
}

struct Room {
    truth: Arc<Mutex<Truth>>,
    chance: Chance,
    scene: u32,
    plan: Option<Plan>,
    purses: Arc<Purses>,
    /// For an instance with nobody in it.
    closes_at: Instant,
    wishes: Vec<(u64, Wish)>,
}

impl Room {
    fn fault(&self, text: String) {
        self.truth.lock().faults.push(format!("in scene {}, {text}", self.scene));
    }

    fn take(&self, player: PlayerId) -> Purse {
        let purse = self.purses.lock().remove(&player.0);
        purse.unwrap_or_else(|| {
            self.fault(format!("player {player} leaves, and is not there"));
            Purse::default()
        })
    }

    fn send(&self, player: u64, scene: u32, leader: Option<u64>, post: &mut Post<'_>) {
        let purse = self.take(PlayerId(player));
        let purse = Purse { hops: purse.hops + 1, leader: leader.map(|leader| (leader, scene)), ..purse };
        post.hand_over(PlayerId(player), scene, FORMAT.seal(&purse));
    }

    fn grant(&self, player: u64, wish: Wish, post: &mut Post<'_>) {
        match wish {
            // One who is turned back to an instance that has closed has nowhere to go, as on one server.
            Wish::Open(_) | Wish::Go(FIRST_SCENES..) if self.plan.is_some() => {}
            Wish::Stay => {}
            Wish::Go(scene) => self.send(player, scene, None, post),
            Wish::Lead(scene) => {
                self.send(player, scene, None, post);
                let others: Vec<_> = self.purses.lock().keys().copied().collect();
                others.into_iter().for_each(|other| self.send(other, scene, Some(player), post));
            }
            Wish::Open(plan) => {
                _ = post.open_scene(FORMAT.seal(&plan)).map(|scene| self.send(player, scene, None, post))
            }
            Wish::Close(scene) => _ = post.close_scene(scene),
            Wish::Panic => std::panic::resume_unwind(Box::new("on purpose")),
        }
    }
}

impl World for Room {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        let mut purse = luggage.map(unpack).unwrap_or_default();
        purse.may_have_lost |= self.plan == Some(Plan::Forgetful);
        purse.ballast = vec![7; self.truth.lock().ballast_bytes];
        let is_early = |&(leader, scene): &(u64, u32)| scene == self.scene && !self.purses.lock().contains_key(&leader);
        if purse.leader.take().filter(is_early).is_some() && !self.truth.lock().is_whimsical {
            self.fault(format!("player {player} came before its leader"));
        }
        if self.purses.lock().insert(player.0, purse).is_some() {
            self.fault(format!("player {player} came twice"));
        }
        Ok(())
    }

    fn rejoin(&mut self, _: PlayerId) {}

    fn leave(&mut self, player: PlayerId) {
        self.take(player);
    }

    fn depart(&mut self, player: PlayerId) -> Option<Vec<u8>> {
        let purse = self.take(player);
        Some(FORMAT.seal(&Purse { sessions: purse.sessions + 1, last_player: player.0, ..purse }))
    }

    fn request(&mut self, _: PlayerId, _: &Request) {}

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        let Word(connection, number, wish) = FORMAT.open::<Word, Word>(bytes).unwrap();
        let mut purses = self.purses.lock();
        let Some(purse) = purses.get_mut(&player.0) else { return self.fault(format!("player {player} is not there")) };
        let expected = if connection == purse.connection { purse.number + 1 } else { 1 };
        if number != expected && !(purse.may_have_lost && number > expected) {
            self.fault(format!("word {number} of connection {connection} came instead of {expected}"));
        }
        purse.connection = connection;
        purse.number = number;
        purse.may_have_lost = self.plan == Some(Plan::Forgetful);
        self.wishes.push((player.0, wish));
    }

    fn tick(&mut self, now: Instant, post: &mut Post<'_>) -> anyhow::Result<()> {
        let first = self.purses.lock().keys().next().copied();
        if let Some(player) = first.filter(|_| self.truth.lock().is_whimsical && self.chance.percent(3)) {
            self.wishes.push((player, Wish::Go(self.chance.below(FIRST_SCENES as usize) as u32)));
        }
        for (player, wish) in std::mem::take(&mut self.wishes) {
            let Some(purse) = self.purses.lock().get(&player).cloned() else { continue };
            post.game_message(PlayerId(player), FORMAT.seal(&purse));
            self.grant(player, wish, post);
        }
        if self.plan.is_some() && self.purses.lock().is_empty() && now >= self.closes_at {
            post.close_scene(self.scene);
        }
        Ok(())
    }

    fn checkpoint(&mut self) -> Option<Checkpoint> {
        let state = (self.purses.lock().clone(), self.closes_at);
        (self.plan != Some(Plan::Forgetful)).then(|| Box::new(move || FORMAT.seal(&state)) as _)
    }

    fn unit_count(&self) -> usize {
        0
    }
}
