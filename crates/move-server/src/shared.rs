//! What every connection and scene of a hub can reach, and how a player moves between them.

use std::sync::{Arc, OnceLock};
use std::task::Waker;

use anyhow::Context;
use move_core::Instant;
use move_net::{Goodbye, Reason};
use parking_lot::Mutex;

use crate::doors::{Arrival, Doors, Plan};
use crate::lobby::Lobby;
use crate::metrics::{Failure, Metrics};
use crate::pauses::Pauses;
use crate::seat::Seat;
use crate::settings::Settings;

pub(crate) struct Shared {
    pub(crate) settings: Settings,
    pub(crate) lobby: Mutex<Lobby>,
    pub(crate) doors: Doors,
    pub(crate) metrics: Metrics,
    pub(crate) pauses: Pauses,
    /// The scenes whose worlds are yet to be made, with their plans. It is set only where something makes them.
    pub(crate) openings: OnceLock<Mutex<Vec<(u32, Plan)>>>,
    /// It is woken for each opening and each departure.
    pub(crate) waker: OnceLock<Waker>,
    /// For a hub whose scenes are on other machines: their clock.
    pub(crate) remote_clock: Option<Box<dyn Fn() -> Instant + Send + Sync>>,
}

impl Shared {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            settings,
            lobby: Mutex::default(),
            doors: Doors::default(),
            metrics: Metrics::default(),
            pauses: Pauses::default(),
            openings: OnceLock::new(),
            waker: OnceLock::new(),
            remote_clock: None,
        }
    }

    pub(crate) fn note_pause(&self, from: Instant, to: Instant) {
        self.metrics.paused_seconds.inc_by(self.pauses.note(from, to).as_secs_f64());
    }

    pub(crate) fn open_scene(&self, plan: Vec<u8>) -> anyhow::Result<u32> {
        let openings = self.openings.get().context("only a server that runs a `Game` opens scenes from plans")?;
        let plan: Plan = plan.into();
        let scene = self.doors.open(Some(plan.clone()), self.settings.limits.scenes)?;
        openings.lock().push((scene, plan));
        self.wake();
        Ok(scene)
    }

    /// Ends a scene's door. Those who wait there go back.
    pub(crate) fn remove_door(&self, scene: u32) {
        self.doors.remove(scene).into_iter().for_each(|arrival| self.turn_back(scene, arrival));
    }

    /// Queues an arrival at a scene, or failing that at the one that it came from.
    pub(crate) fn send(&self, scene: u32, arrival: Arrival) {
        if let Err(arrival) = self.doors.push(scene, arrival) {
            self.turn_back(scene, arrival);
        }
    }

    fn turn_back(&self, closed: u32, Arrival { seat, due, from }: Arrival) {
        self.metrics.count_failure(Failure::HandOver);
        let luggage = seat.whereabouts().luggage;
        if let Some(scene) = from {
            seat.send_to(scene, luggage);
            return self.send(scene, Arrival { seat, due, from: None });
        }
        seat.end(Goodbye::new(Reason::SceneClosed, format!("scene {closed} is closed")));
        self.remove_player(&seat, luggage);
    }

    /// A player's session has ended, and no scene has it any more.
    pub(crate) fn remove_player(&self, seat: &Seat, luggage: Option<Arc<[u8]>>) {
        self.lobby.lock().remove(seat, luggage);
        if seat.account.is_some() {
            self.wake();
        }
    }

    fn wake(&self) {
        self.waker.get().into_iter().for_each(Waker::wake_by_ref);
    }
}
