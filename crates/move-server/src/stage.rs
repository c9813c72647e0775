//! One scene's ticks: it takes in what players did, ticks the world, and posts the news.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, mem};

use move_core::Instant;
use move_net::{Goodbye, Reason, ServerMessage, UpdateEncoder, Welcome};

use crate::courier::{LocalCourier, Resident};
use crate::doors::Arrival;
use crate::metrics::Population;
use crate::outbox::Outbox;
use crate::pauses::PAUSE_MIN;
use crate::player::PlayerId;
use crate::post::Post;
use crate::seat::{Input, Presence, Seat, Whereabouts};
use crate::settings::millis;
use crate::shared::Shared;
use crate::world::World;

/// One scene of a hub, from [`Hub::add_scene`](crate::Hub::add_scene): a [`World`], and the players who are in it.
///
/// Ticks fall on whole multiples of `tick_ms`, so no lateness adds up. Dropping it ends the scene as
/// [`close`](Self::close) does, but without a call to the world.
pub struct Stage<W: ?Sized = dyn World> {
    shared: Arc<Shared>,
    scene: u32,
    world: Box<W>,
    pub(crate) residents: BTreeMap<PlayerId, Resident>,
    encoder: UpdateEncoder,
    /// One player's, kept only for its memory.
    inputs: Vec<Input>,
    population: Population,
    pub(crate) last_tick: Instant,
    /// Nobody waits for its next tick, so that cannot be late.
    pub(crate) is_resting: bool,
}

impl<W: World + ?Sized> Stage<W> {
    pub(crate) fn new(shared: Arc<Shared>, scene: u32, world: Box<W>) -> Self {
        Self {
            population: shared.metrics.population_of(scene),
            shared,
            scene,
            world,
            residents: BTreeMap::new(),
            encoder: UpdateEncoder::default(),
            inputs: Vec::new(),
            last_tick: Instant::ZERO,
            is_resting: true,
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
        let Self { shared, scene, world, residents, encoder, last_tick, .. } = self;
        let mut courier = LocalCourier { shared, scene: *scene, residents, now: *last_tick };
        act(world, &mut Post::through(&mut courier, &shared.metrics, encoder.tick()))
    }

    /// When the next tick is due.
    pub fn next_tick(&self) -> Instant {
        self.last_tick + self.tick_length()
    }

    /// Runs the last tick that is due by `now`, if any is. The ticks missed before it are made up in one step.
    /// If that is half a second or more, it is the server's pause, and is [forgiven](World::forgive).
    ///
    /// # Errors
    /// That of [`World::tick`].
    pub fn advance_to(&mut self, now: Instant) -> anyhow::Result<()> {
        let tick_micros = self.tick_length().as_micros() as u64;
        let due_count = now.since(self.last_tick).as_micros() as u64 / tick_micros;
        let Some(missed_count) = due_count.checked_sub(1) else { return Ok(()) };
        if missed_count > 0 {
            let missed = Duration::from_micros(missed_count * tick_micros);
            self.note_lateness(missed_count, missed);
            // Motion is a function of time, so one long step gives what the missed ticks would have. It comes
            // before the requests, which a clock that is behind would take for too fast.
            self.tick_world(missed)?;
        }
        self.admit_arrivals();
        self.serve_all(now);
        self.tick_world(self.tick_length())?;
        self.population.set(self.world.unit_count(), self.residents.len());
        self.is_resting = self.residents.is_empty() && self.world.rest() > Duration::ZERO;
        Ok(())
    }

    /// Whether [`Post::close_scene`] has asked for its end.
    pub fn is_closing(&self) -> bool {
        !self.shared.doors.is_open(self.scene)
    }

    /// Ends the scene. Its players leave, and are told so. Those on their way to it go back to where they came from.
    pub fn close(mut self) {
        self.shared.doors.close(self.scene);
        self.say_closed();
        self.serve_all(self.last_tick);
    }

    fn tick_length(&self) -> Duration {
        millis(self.shared.settings.tick_ms)
    }

    fn note_lateness(&mut self, missed_count: u64, missed: Duration) {
        if self.is_resting {
            return;
        }
        self.shared.metrics.ticks_late.inc_by(missed_count);
        self.forgive(missed);
    }

    /// For time that is about to be passed over.
    pub(crate) fn forgive(&mut self, missed: Duration) {
        if missed >= PAUSE_MIN {
            self.shared.note_pause(self.last_tick, self.last_tick + missed);
            self.world.forgive(missed);
        }
    }

    fn tick_world(&mut self, span: Duration) -> anyhow::Result<()> {
        self.last_tick += span;
        let now = self.last_tick;
        self.post(|world, post| world.tick(now, post))
    }

    fn admit_arrivals(&mut self) {
        let arrivals = self.shared.doors.take_due(self.scene, self.last_tick);
        let seats: Vec<_> = arrivals.into_iter().map(|Arrival { seat, .. }| seat).collect();
        // All are residents before the world is called, so that none is forgotten if that panics.
        for seat in &seats {
            let resident =
                Resident { seat: seat.clone(), outbox: None, is_new_here: true, hops: seat.whereabouts().hops };
            self.residents.insert(seat.player, resident);
        }
        for seat in seats {
            let Whereabouts { luggage, .. } = seat.whereabouts();
            if let Err(error) = self.world.enter(seat.player, seat.account.as_deref(), luggage.as_deref()) {
                self.residents.remove(&seat.player);
                seat.end(Goodbye::new(Reason::Full, format!("scene {} has no place: {error:#}", self.scene)));
                self.shared.remove_player(&seat, luggage);
            }
        }
    }

    fn serve_all(&mut self, now: Instant) {
        let mut service = Service {
            shared: &self.shared,
            scene: self.scene,
            world: &mut *self.world,
            inputs: &mut self.inputs,
            now,
            awake: self.shared.pauses.awake(now),
        };
        self.residents.retain(|_, resident| service.serve(resident));
    }
}

impl<W: ?Sized> Stage<W> {
    fn say_closed(&self) {
        for resident in self.residents.values() {
            resident.seat.end(Goodbye::new(Reason::SceneClosed, format!("scene {} is closed", self.scene)));
        }
    }
}

/// One round of the residents.
struct Service<'a, W: ?Sized> {
    shared: &'a Shared,
    scene: u32,
    world: &'a mut W,
    inputs: &'a mut Vec<Input>,
    now: Instant,
    awake: Instant,
}

impl<W: World + ?Sized> Service<'_, W> {
    /// Follows a player's connection, and gives the world its input. False means that the player has gone.
    fn serve(&mut self, resident: &mut Resident) -> bool {
        let absence_max = millis(self.shared.settings.limits.resume_ms);
        match resident.seat.poll(self.awake, absence_max, self.inputs) {
            Presence::Gone => {
                self.see_off(&resident.seat);
                return false;
            }
            Presence::Absent { .. } => resident.outbox = None,
            Presence::Connected(outbox) => {
                let is_welcomed = resident.outbox.as_ref().is_some_and(|welcomed| Arc::ptr_eq(welcomed, &outbox));
                if !is_welcomed {
                    self.welcome(resident, outbox);
                }
            }
        }
        resident.is_new_here = false;
        self.deliver_inputs(resident.seat.player);
        true
    }

    fn see_off(&mut self, seat: &Seat) {
        // What it said to the game just before it left still counts.
        self.inputs.retain(|input| matches!(input, Input::Game(_)));
        self.deliver_inputs(seat.player);
        let mut luggage = None;
        match seat.account {
            Some(_) => luggage = self.world.depart(seat.player),
            None => self.world.leave(seat.player),
        }
        self.shared.remove_player(seat, luggage.map(Arc::from));
    }

    fn welcome(&mut self, resident: &mut Resident, outbox: Arc<Outbox>) {
        if !resident.is_new_here {
            self.world.rejoin(resident.seat.player);
        }
        let mut welcome = Welcome::new(resident.seat.key, millis(self.shared.settings.tick_ms), self.now);
        welcome.scene = self.scene;
        welcome.resumed = !resident.is_new_here || resident.hops > 0;
        outbox.send(&ServerMessage::Welcome(welcome));
        resident.outbox = Some(outbox);
    }

    fn deliver_inputs(&mut self, player: PlayerId) {
        for input in self.inputs.drain(..) {
            match input {
                Input::Request(request) => {
                    self.shared.metrics.requests.inc_by((!request.is_echo).into());
                    self.world.request(player, &request);
                }
                Input::Game(bytes) => self.world.game_message(player, &bytes),
            }
        }
    }
}

impl<W: ?Sized> Drop for Stage<W> {
    fn drop(&mut self) {
        self.shared.remove_door(self.scene);
        self.say_closed();
        for Resident { seat, is_new_here, .. } in mem::take(&mut self.residents).into_values() {
            // Only a newcomer's luggage is still its state.
            self.shared.remove_player(&seat, seat.whereabouts().luggage.filter(|_| is_new_here));
        }
    }
}

impl<W: ?Sized> fmt::Debug for Stage<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("scene", &self.scene).field("last_tick", &self.last_tick).finish_non_exhaustive()
    }
}
