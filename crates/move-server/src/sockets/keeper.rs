//! Writes the checkpoints, on a thread of its own.
//!
//! Scenes are caught at different instants, so a player who is handed over may be in two of them or in none. The
//! sessions are read last, and say where each belongs. Scenes that rest have no players, and go in a file of their own,
//! which is seldom written.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;
use std::time::{self, Duration, SystemTime};

use move_core::Instant;
use serde_bytes::ByteBuf;

use super::context::Context;
use super::folder::Folder;
use super::pool::guard;
use super::snapshots::{Snapshot, Snapshots};
use super::stored::{self, RESTING, ROSTER, Roster, Worlds};
use crate::lobby::Standing;
use crate::metrics::Failure;
use crate::seat::{Presence, Seat};
use crate::settings::millis;

pub(super) const ROSTER_FILE: &str = "checkpoint";
pub(super) const RESTING_FILE: &str = "resting";
const RESTING_WRITE_EVERY: Duration = Duration::from_secs(10);

pub(super) fn unix_micros() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |span| span.as_micros() as u64)
}

pub(super) struct Keeper {
    folder: Folder,
    /// The newest of each scene.
    worlds: Worlds,
    /// The scenes whose newest is in the file of those that rest.
    put_away: BTreeSet<u32>,
    next_resting_write: Instant,
    has_failed: bool,
}

impl Keeper {
    pub(super) fn new(folder: Folder, worlds: Worlds) -> Self {
        Self { folder, worlds, put_away: BTreeSet::new(), next_resting_write: Instant::MIN, has_failed: false }
    }

    /// Writes until the server stops.
    pub(super) fn run(mut self, context: &Context, snapshots: &Snapshots) -> Self {
        let settings = context.settings();
        let mut pause = Duration::ZERO;
        while snapshots.wait(pause) {
            let started = time::Instant::now();
            let outcome = self.write(context, snapshots);
            context.process_metrics.count_checkpoint(started.elapsed());
            match &outcome {
                Err(error) if !self.has_failed => tracing::error!("{error:#}; it is tried again each time"),
                Ok(()) if self.has_failed => tracing::info!("checkpoints are written again"),
                _ => {}
            }
            self.has_failed = outcome.is_err();
            if self.has_failed {
                context.shared().metrics.count_failure(Failure::Checkpoint);
                snapshots.ask_for_write();
            }
            // Until the scenes have had the tick in which they are next caught.
            let every = millis(settings.checkpoint_ms);
            let into_period = context.now().as_micros().rem_euclid(every.as_micros() as i64);
            pause = every - Duration::from_micros(into_period as u64) + millis(settings.tick_ms).min(every / 2);
        }
        self
    }

    pub(super) fn write(&mut self, context: &Context, snapshots: &Snapshots) -> anyhow::Result<()> {
        for (scene, Snapshot { at, is_resting, players, world }) in snapshots.take() {
            let Some(bytes) = guard(context, scene, || world.map(|to_bytes| ByteBuf::from(to_bytes()))) else {
                context.shared().doors.close(scene);
                continue;
            };
            // A world that starts afresh has none of them.
            let players = if bytes.is_some() { players } else { Vec::new() };
            self.worlds.insert(scene, Arc::new(stored::World { at, is_resting, players, bytes }));
            self.put_away.remove(&scene);
        }
        let mut roster = self.roster(context);
        self.worlds.retain(|scene, _| roster.scenes.contains_key(scene));
        self.put_away.retain(|scene| roster.scenes.contains_key(scene));

        let resting = self.worlds.iter().filter(|(_, world)| world.is_resting);
        if roster.now >= self.next_resting_write && resting.clone().any(|(scene, _)| !self.put_away.contains(scene)) {
            let resting: Worlds = resting.map(|(&scene, world)| (scene, world.clone())).collect();
            self.folder.write(RESTING_FILE, RESTING, &resting)?;
            self.put_away = resting.into_keys().collect();
            self.next_resting_write = roster.now + RESTING_WRITE_EVERY;
        }
        let others = self.worlds.iter().filter(|(scene, _)| !self.put_away.contains(scene));
        roster.worlds = others.map(|(&scene, world)| (scene, world.clone())).collect();
        self.folder.write(ROSTER_FILE, ROSTER, &roster)
    }

    /// With no worlds yet.
    fn roster(&self, context: &Context) -> Roster {
        let shared = context.shared();
        let lobby = shared.lobby.lock();
        let players_seen = lobby.players_seen;
        let mut seats: Vec<_> = lobby.seats.values().cloned().collect();
        let mut departures = Vec::new();
        for (account, known) in &lobby.accounts {
            match &known.standing {
                Standing::Leaving(luggage) => {
                    departures
                        .push(stored::Departure { account: account.clone(), luggage: luggage.as_deref().map(copy) });
                }
                // It has lost its seat to a newcomer, and has yet to leave.
                Standing::Playing(seat) if !lobby.seats.contains_key(&seat.key) => seats.push(seat.clone()),
                _ => {}
            }
        }
        drop(lobby);

        let settled: HashSet<_> = self.worlds.values().flat_map(|world| world.players.iter().copied()).collect();
        let sessions = seats.iter().map(|seat| session(seat, &settled)).collect();
        // After the sessions, so that no session names a scene that is too new to be listed.
        let (next_scene, scenes) = shared.doors.list();
        Roster {
            now: context.now(),
            unix_micros: unix_micros(),
            next_scene,
            players_seen,
            scenes: scenes.into_iter().map(|(scene, plan)| (scene, plan.as_deref().map(copy))).collect(),
            worlds: Worlds::new(),
            sessions,
            departures,
        }
    }
}

fn copy(bytes: &[u8]) -> ByteBuf {
    bytes.to_vec().into()
}

/// `settled` has the players that the worlds hold, each with the number of its hand-overs.
fn session(seat: &Seat, settled: &HashSet<(u64, u64)>) -> stored::Session {
    let whereabouts = seat.whereabouts();
    let is_settled = settled.contains(&(seat.player.0, whereabouts.hops));
    stored::Session {
        player: seat.player.0,
        key: seat.key.0,
        account: seat.account.clone(),
        has_ended: matches!(seat.presence(), Presence::Gone),
        scene: whereabouts.scene,
        hops: whereabouts.hops,
        luggage: whereabouts.luggage.as_deref().filter(|_| !is_settled).map(copy),
    }
}
