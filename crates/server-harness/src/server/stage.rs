//! One scene's thread: it takes in what players did, ticks the world, and posts the news.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread, time};

use move_core::{Instant, RefusalCode, UpdateView};
use move_net::{Goodbye, Reason, ServerMessage, TickEncoder, UpdateEncoder, Welcome};

use super::lobby::{Input, Presence, Seat};
use super::outbox::Outbox;
use super::{PlayerId, Shared, World, millis};

/// A player on its way into a scene.
#[derive(Debug)]
pub(super) struct Arrival {
    pub(super) seat: Arc<Seat>,
    /// What the scene before packed, and the instant at which it did.
    pub(super) luggage: Option<(Instant, Vec<u8>)>,
}

struct Player {
    seat: Arc<Seat>,
    /// The connection that this scene has welcomed.
    outbox: Option<Arc<Outbox>>,
    /// The world has yet to send it a first update, so it needs no `rejoin`.
    is_fresh: bool,
    is_handed_over: bool,
}

/// Where a [`World`] puts the results of a tick. What is for a player who is absent is dropped.
pub struct Post<'a> {
    shared: &'a Shared,
    players: &'a mut BTreeMap<PlayerId, Player>,
    encoder: TickEncoder<'a>,
    now: Instant,
}

impl Post<'_> {
    /// Sends a player its update. All the views of a tick share one table of sightings.
    pub fn update(&mut self, player: PlayerId, view: &UpdateView<'_>) {
        if let Some(Player { outbox: Some(outbox), .. }) = self.players.get(&player) {
            outbox.write(|out| self.encoder.write_frame(view, out));
        }
    }

    /// Sends a player a game message.
    pub fn game_message(&mut self, player: PlayerId, bytes: Vec<u8>) {
        if let Some(Player { outbox: Some(outbox), .. }) = self.players.get(&player) {
            outbox.send(&ServerMessage::Game(bytes));
        }
    }

    /// Passes a player, which the world has taken out, to another scene. Its connection stays, and it is welcomed there.
    ///
    /// That scene gets `luggage` when its own clock has reached this one's.
    ///
    /// # Panics
    /// If the server has no such scene.
    pub fn hand_over(&mut self, player: PlayerId, scene: u32, luggage: Vec<u8>) {
        if let Some(Player { seat, .. }) = self.players.remove(&player) {
            self.shared.doors[scene as usize].lock().push(Arrival { seat, luggage: Some((self.now, luggage)) });
            self.shared.metrics.hand_overs.inc();
        }
    }

    /// Counts a refusal in the metrics.
    pub fn count_refusal(&mut self, code: RefusalCode) {
        self.shared.metrics.count_refusal(code);
    }

    /// Counts a request that was obeyed only because the rules observe and do not enforce.
    pub fn count_would_refuse(&mut self, code: RefusalCode) {
        self.shared.metrics.count_would_refuse(code);
    }

    /// Counts a pull-back in the metrics.
    pub fn count_pull_back(&mut self) {
        self.shared.metrics.pull_backs.inc();
    }
}

pub(super) struct Stage {
    shared: Arc<Shared>,
    scene: u32,
    world: Box<dyn World>,
    players: BTreeMap<PlayerId, Player>,
    encoder: UpdateEncoder,
    inputs: Vec<Input>,
    /// Of the last tick.
    now: Instant,
}

impl Stage {
    pub(super) fn new(shared: Arc<Shared>, scene: u32, world: Box<dyn World>) -> Self {
        let (players, encoder, inputs) = Default::default();
        Self { shared, scene, world, players, encoder, inputs, now: Instant::ZERO }
    }

    /// Ticks until the server stops. Ticks fall on whole multiples of their length, so no lateness adds up.
    pub(super) fn run(mut self) -> anyhow::Result<()> {
        let tick = millis(self.shared.settings.tick_ms);
        let tick_us = tick.as_micros() as i64;
        while !self.shared.stopping.is_cancelled() {
            let wall = self.shared.now();
            let due_count = (wall.as_micros() - self.now.as_micros()) / tick_us;
            if due_count == 0 {
                thread::park_timeout((self.now + tick).since(wall));
                continue;
            }
            let started = time::Instant::now();
            if due_count > 1 {
                // Motion is a function of time, so one long step gives what the missed ticks would have. It comes
                // before the requests, which a clock that is behind would take for too fast.
                self.shared.metrics.ticks_late.inc_by(due_count as u64 - 1);
                self.advance(Duration::from_micros(((due_count - 1) * tick_us) as u64))?;
            }
            self.admit();
            let mut players = mem::take(&mut self.players);
            players.retain(|_, player| self.attend(player));
            self.players = players;
            self.advance(tick)?;
            self.shared.metrics.count_tick(self.scene, started.elapsed(), self.world.unit_count(), self.players.len());
        }
        Ok(())
    }

    fn advance(&mut self, span: Duration) -> anyhow::Result<()> {
        self.now += span;
        let now = self.now;
        let mut post = Post { shared: &self.shared, players: &mut self.players, encoder: self.encoder.tick(), now };
        self.world.tick(now, &mut post)
    }

    fn admit(&mut self) {
        let is_due = |arrival: &mut Arrival| arrival.luggage.as_ref().is_none_or(|(packed, _)| *packed <= self.now);
        let arrivals: Vec<_> = self.shared.doors[self.scene as usize].lock().extract_if(.., is_due).collect();
        for Arrival { seat, luggage } in arrivals {
            match self.world.join(seat.player, luggage.as_ref().map(|(_, bytes)| bytes.as_slice())) {
                Ok(()) => {
                    let player = Player { seat, outbox: None, is_fresh: true, is_handed_over: luggage.is_some() };
                    self.players.insert(player.seat.player, player);
                }
                Err(error) => {
                    seat.end(Goodbye::new(Reason::Full, format!("scene {} has no place: {error:#}", self.scene)));
                    self.shared.lobby.lock().remove(&seat);
                }
            }
        }
    }

    /// Follows a player's connection, and gives the world its input. False means that the player has gone.
    fn attend(&mut self, player: &mut Player) -> bool {
        let (id, settings) = (player.seat.player, &self.shared.settings);
        match player.seat.poll(&mut self.inputs, millis(settings.limits.resume_ms)) {
            Presence::Gone => {
                // What it said to the game just before it left still counts.
                for input in self.inputs.drain(..) {
                    if let Input::Game(bytes) = input {
                        self.world.game_message(id, &bytes);
                    }
                }
                self.world.leave(id);
                self.shared.lobby.lock().remove(&player.seat);
                return false;
            }
            Presence::Absent { .. } => player.outbox = None,
            Presence::Connected(outbox) if player.outbox.as_ref().is_some_and(|old| Arc::ptr_eq(old, &outbox)) => {}
            Presence::Connected(outbox) => {
                if !player.is_fresh {
                    self.world.rejoin(id);
                }
                let mut welcome = Welcome::new(player.seat.key, millis(settings.tick_ms), self.shared.now());
                (welcome.scene, welcome.resumed) = (self.scene, !player.is_fresh || player.is_handed_over);
                outbox.send(&ServerMessage::Welcome(welcome));
                player.outbox = Some(outbox);
            }
        }
        player.is_fresh = false;
        for input in self.inputs.drain(..) {
            match input {
                Input::Request(request) => {
                    self.shared.metrics.requests.inc();
                    self.world.request(id, &request);
                }
                Input::Game(bytes) => self.world.game_message(id, &bytes),
            }
        }
        true
    }
}
