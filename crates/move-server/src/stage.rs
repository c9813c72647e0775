//! One scene's ticks: it takes in what players did, ticks the world, and posts the news.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

use move_core::Instant;
use move_net::{Goodbye, Reason, ServerMessage, UpdateEncoder, Welcome};

use crate::doors::Arrival;
use crate::outbox::Outbox;
use crate::player::PlayerId;
use crate::post::{Post, Resident};
use crate::seat::{Input, Presence};
use crate::settings::millis;
use crate::shared::Shared;
use crate::world::World;

/// One scene of a hub, from [`Hub::add_scene`](crate::Hub::add_scene): a [`World`], and the players who are in it.
///
/// Ticks fall on whole multiples of `tick_ms`, so no lateness adds up. The world is called only from
/// [`advance_to`](Self::advance_to).
pub struct Stage<W: ?Sized = dyn World> {
    shared: Arc<Shared>,
    scene: u32,
    world: Box<W>,
    residents: BTreeMap<PlayerId, Resident>,
    encoder: UpdateEncoder,
    /// One player's, kept only for its memory.
    inputs: Vec<Input>,
    last_tick: Instant,
}

impl<W: World + ?Sized> Stage<W> {
    pub(crate) fn new(shared: Arc<Shared>, scene: u32, world: Box<W>) -> Self {
        Self {
            shared,
            scene,
            world,
            residents: BTreeMap::new(),
            encoder: UpdateEncoder::default(),
            inputs: Vec::new(),
            last_tick: Instant::ZERO,
        }
    }

    /// The number by which joins and hand-overs name it.
    pub fn scene(&self) -> u32 {
        self.scene
    }

    /// The game.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The game, for the host's own commands between ticks.
    pub fn world_mut(&mut self) -> &mut W {
        &mut self.world
    }

    /// Posts to the players between ticks, for a host that acts on a tick's results before it publishes them.
    pub fn post<R>(&mut self, act: impl FnOnce(&mut W, &mut Post<'_>) -> R) -> R {
        let now = self.last_tick;
        let mut post = Post { shared: &self.shared, residents: &mut self.residents, encoder: self.encoder.tick(), now };
        act(&mut self.world, &mut post)
    }

    /// When the next tick is due.
    pub fn next_tick(&self) -> Instant {
        self.last_tick + self.tick_length()
    }

    /// Runs the last tick that is due by `now`, if any is. The ticks missed before it are made up in one step.
    ///
    /// # Errors
    /// That of [`World::tick`].
    pub fn advance_to(&mut self, now: Instant) -> anyhow::Result<()> {
        let tick_micros = self.tick_length().as_micros() as u64;
        let due_count = now.since(self.last_tick).as_micros() as u64 / tick_micros;
        let Some(missed_count) = due_count.checked_sub(1) else { return Ok(()) };
        if missed_count > 0 {
            // Motion is a function of time, so one long step gives what the missed ticks would have. It comes
            // before the requests, which a clock that is behind would take for too fast.
            self.shared.metrics.ticks_late.inc_by(missed_count);
            self.tick_world(Duration::from_micros(missed_count * tick_micros))?;
        }
        self.admit_arrivals();
        let mut residents = mem::take(&mut self.residents);
        residents.retain(|_, resident| self.serve(resident, now));
        self.residents = residents;
        self.tick_world(self.tick_length())?;
        self.shared.metrics.set_population(self.scene, self.world.unit_count(), self.residents.len());
        Ok(())
    }

    fn tick_length(&self) -> Duration {
        millis(self.shared.settings.tick_ms)
    }

    fn tick_world(&mut self, span: Duration) -> anyhow::Result<()> {
        self.last_tick += span;
        let now = self.last_tick;
        self.post(|world, post| world.tick(now, post))
    }

    fn admit_arrivals(&mut self) {
        for Arrival { seat, luggage } in self.shared.doors.take_due(self.scene, self.last_tick) {
            let player = seat.player;
            match self.world.join(player, luggage.as_ref().map(|luggage| luggage.bytes.as_slice())) {
                Ok(()) => {
                    let resident =
                        Resident { seat, outbox: None, is_new_here: true, was_handed_over: luggage.is_some() };
                    self.residents.insert(player, resident);
                }
                Err(error) => {
                    seat.end(Goodbye::new(Reason::Full, format!("scene {} has no place: {error:#}", self.scene)));
                    self.shared.lobby.lock().remove(&seat);
                }
            }
        }
    }

    /// Follows a player's connection, and gives the world its input. False means that the player has gone.
    fn serve(&mut self, resident: &mut Resident, now: Instant) -> bool {
        let absence_max = millis(self.shared.settings.limits.resume_ms);
        match resident.seat.poll(now, absence_max, &mut self.inputs) {
            Presence::Gone => {
                // What it said to the game just before it left still counts.
                self.inputs.retain(|input| matches!(input, Input::Game(_)));
                self.deliver_inputs(resident.seat.player);
                self.world.leave(resident.seat.player);
                self.shared.lobby.lock().remove(&resident.seat);
                return false;
            }
            Presence::Absent { .. } => resident.outbox = None,
            Presence::Connected(outbox) => {
                let is_welcomed = resident.outbox.as_ref().is_some_and(|welcomed| Arc::ptr_eq(welcomed, &outbox));
                if !is_welcomed {
                    self.welcome(resident, outbox, now);
                }
            }
        }
        resident.is_new_here = false;
        self.deliver_inputs(resident.seat.player);
        true
    }

    fn welcome(&mut self, resident: &mut Resident, outbox: Arc<Outbox>, now: Instant) {
        if !resident.is_new_here {
            self.world.rejoin(resident.seat.player);
        }
        let mut welcome = Welcome::new(resident.seat.key, self.tick_length(), now);
        welcome.scene = self.scene;
        welcome.resumed = !resident.is_new_here || resident.was_handed_over;
        outbox.send(&ServerMessage::Welcome(welcome));
        resident.outbox = Some(outbox);
    }

    fn deliver_inputs(&mut self, player: PlayerId) {
        for input in self.inputs.drain(..) {
            match input {
                Input::Request(request) => {
                    self.shared.metrics.requests.inc();
                    self.world.request(player, &request);
                }
                Input::Game(bytes) => self.world.game_message(player, &bytes),
            }
        }
    }
}

impl<W: ?Sized> fmt::Debug for Stage<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("scene", &self.scene).field("last_tick", &self.last_tick).finish_non_exhaustive()
    }
}
