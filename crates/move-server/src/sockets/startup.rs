//! Opens the scenes that a server starts with, and seats the players of its last checkpoint.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use move_core::{Instant, PAUSE_MAX};
use move_net::SessionKey;

use super::folder::Folder;
use super::game::{Game, Opening};
use super::keeper::{RESTING_FILE, ROSTER_FILE, unix_micros};
use super::stored::{self, RESTING, ROSTER, Roster, Worlds};
use crate::allowance::MessageAllowance;
use crate::courier::Resident;
use crate::doors::Arrival;
use crate::metrics::Failure;
use crate::player::PlayerId;
use crate::seat::{Presence, Seat, Whereabouts};
use crate::settings::millis;
use crate::shared::Shared;
use crate::stage::Stage;

/// The last checkpoint, with the newest world of each scene. It is empty if there is none.
pub(super) fn read(folder: &Folder, shared: &Shared) -> anyhow::Result<Roster> {
    let on_damage = || shared.metrics.count_failure(Failure::Checkpoint);
    let Some(mut roster) = folder.read::<Roster>(ROSTER_FILE, ROSTER, on_damage)? else { return Ok(Roster::default()) };
    // The roster's own world is the one that agrees with its sessions.
    for (scene, world) in folder.read::<Worlds>(RESTING_FILE, RESTING, on_damage)?.unwrap_or_default() {
        if roster.scenes.contains_key(&scene) {
            roster.worlds.entry(scene).or_insert(world);
        }
    }
    tracing::info!(
        "restoring {} scenes and {} players from {}",
        roster.scenes.len(),
        roster.sessions.len(),
        roster.now
    );
    Ok(roster)
}

/// Where the clock goes on: by the calendar, but surely past what any client was told after the checkpoint.
pub(super) fn clock_origin(roster: &Roster, shared: &Shared) -> Instant {
    if roster.scenes.is_empty() {
        return Instant::ZERO;
    }
    let elapsed = Duration::from_micros(unix_micros().saturating_sub(roster.unix_micros));
    let least = 2 * millis(shared.settings.checkpoint_ms) + Duration::from_secs(1);
    let newest = roster.worlds.values().map(|world| world.at).fold(roster.now, Instant::max);
    newest + elapsed.min(PAUSE_MAX).max(least)
}

/// Makes a scene's world, and starts it.
pub(super) fn open_stage(shared: &Arc<Shared>, game: &dyn Game, opening: &Opening<'_>) -> anyhow::Result<Stage> {
    let mut world = game.open(opening)?;
    world.start()?;
    let mut stage = Stage::new(shared.clone(), opening.scene, world);
    let tick_micros = millis(shared.settings.tick_ms).as_micros() as i64;
    stage.last_tick = Instant::from_micros(opening.now.as_micros().div_euclid(tick_micros) * tick_micros);
    Ok(stage)
}

/// The first scenes and those of the checkpoint, by number. `now` is about where the clock will start.
pub(super) fn open_stages(
    shared: &Arc<Shared>,
    game: &dyn Game,
    roster: &Roster,
    now: Instant,
) -> anyhow::Result<BTreeMap<u32, Stage>> {
    let first_count = game.first_scenes();
    let scenes_max = shared.settings.limits.scenes;
    ensure!(first_count > 0, "a server needs at least one scene");
    ensure!(first_count <= scenes_max, "the game has {first_count} scenes, and `server.limits.scenes` is {scenes_max}");
    let mut plans: BTreeMap<u32, Option<&[u8]>> = (0..first_count).map(|scene| (scene, None)).collect();
    for (&scene, plan) in &roster.scenes {
        let has_players = roster.sessions.iter().any(|session| session.scene == scene);
        match plan {
            Some(plan) => ensure!(
                plans.insert(scene, Some(plan)).is_none(),
                "scene {scene} of the checkpoint is an instance, so the game cannot have {first_count} first scenes yet"
            ),
            None => ensure!(
                scene < first_count || !has_players,
                "scene {scene} of the checkpoint has players, and the game now has only {first_count} first scenes"
            ),
        }
    }
    shared.doors.skip_numbers_below(roster.next_scene);
    let open = |(scene, plan): (u32, Option<&[u8]>)| {
        let saved = roster.worlds.get(&scene).and_then(|world| Some((world.bytes.as_ref()?, world.at)));
        let checkpoint = saved.map(|(bytes, _)| bytes.as_slice());
        let opening = Opening { scene, plan, checkpoint, now: saved.map_or(now, |(_, at)| at) };
        shared.doors.reopen(scene, plan.map(Arc::from));
        Ok((scene, open_stage(shared, game, &opening).with_context(|| format!("cannot open scene {scene}"))?))
    };
    plans.into_iter().map(open).collect()
}

/// Gives each session its seat again, absent from `now`, where the clock starts. The time since is forgiven.
pub(super) fn seat_players(shared: &Shared, roster: &Roster, stages: &mut BTreeMap<u32, Stage>, now: Instant) {
    let mut unclaimed: BTreeMap<_, _> = (roster.worlds.iter())
        .flat_map(|(&scene, world)| world.players.iter().map(move |&(player, hops)| ((scene, player), hops)))
        .collect();
    for (scene, stage) in stages.iter_mut() {
        if roster.worlds.get(scene).is_some_and(|world| !world.players.is_empty()) {
            stage.forgive(now.since(stage.last_tick));
        }
    }
    let mut arrivals = Vec::new();
    let mut lobby = shared.lobby.lock();
    lobby.players_seen = roster.players_seen;
    for stored::Departure { account, luggage } in &roster.departures {
        lobby.begin_departure(account.clone(), luggage.as_ref().map(|bytes| bytes.as_slice().into()));
    }
    for session in &roster.sessions {
        let seat = Arc::new(seat(shared, session, now));
        lobby.add(&seat);
        let place = (session.scene, session.player);
        match stages.get_mut(&session.scene).filter(|_| unclaimed.get(&place) == Some(&session.hops)) {
            Some(stage) => {
                unclaimed.remove(&place);
                stage
                    .residents
                    .insert(seat.player, Resident { seat, outbox: None, is_new_here: false, hops: session.hops });
            }
            None => arrivals.push((session.scene, Arrival { seat, due: Instant::MIN, from: None })),
        }
    }
    drop(lobby);
    // These had gone elsewhere by the time that the sessions were read.
    for (scene, player) in unclaimed.into_keys() {
        stages.entry(scene).and_modify(|stage| stage.world_mut().leave(PlayerId(player)));
    }
    arrivals.into_iter().for_each(|(scene, arrival)| shared.send(scene, arrival));
}

fn seat(shared: &Shared, session: &stored::Session, now: Instant) -> Seat {
    let presence =
        if session.has_ended { Presence::Gone } else { Presence::Absent { since: shared.pauses.awake(now) } };
    let luggage = session.luggage.as_ref().map(|bytes| bytes.as_slice().into());
    let whereabouts = Whereabouts { scene: session.scene, hops: session.hops, luggage };
    let messages = MessageAllowance::full(shared.pauses.total());
    Seat::new(
        PlayerId(session.player),
        SessionKey(session.key),
        session.account.clone(),
        presence,
        whereabouts,
        messages,
    )
}
