//! A stage whose game is on the other side of the boundary.
//!
//! There are no callbacks, so its world only notes what the stage asks. That is then done to the scene, in order.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use move_core::{Instant, MoveError, RefusalCode, Request, Role};
use move_net::{Goodbye, Reason};
use move_scene::{ClientId, SceneError};
use move_server::{Hub, PlayerId, Post, Stage, World, anyhow};

use super::scene::{self, Host};
use crate::api::{self, player_event};
use crate::convert::IntoApi;
use crate::failure::{Outcome, SurefootStatus};
use crate::handles::{self, Handle, Object};

#[allow(clippy::large_enum_variant, reason = "nearly all are requests")]
enum Note {
    Join(PlayerId, Option<Vec<u8>>),
    Rejoin(PlayerId),
    Leave(PlayerId),
    Request(PlayerId, Request),
    Game(PlayerId, Vec<u8>),
    Forgive(Duration),
    Tick(Instant),
}

#[derive(Default)]
struct Notebook {
    notes: Vec<Note>,
    clients: BTreeMap<PlayerId, ClientId>,
    players: BTreeMap<ClientId, PlayerId>,
    accounts: BTreeMap<PlayerId, String>,
    unit_count: usize,
}

impl World for Notebook {
    fn join(&mut self, player: PlayerId, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        self.notes.push(Note::Join(player, luggage.map(<[u8]>::to_vec)));
        Ok(())
    }

    fn enter(&mut self, player: PlayerId, account: Option<&str>, luggage: Option<&[u8]>) -> anyhow::Result<()> {
        self.accounts.extend(account.map(|account| (player, account.to_owned())));
        self.join(player, luggage)
    }

    fn forgive(&mut self, pause: Duration) {
        self.notes.push(Note::Forgive(pause));
    }

    fn rejoin(&mut self, player: PlayerId) {
        self.notes.push(Note::Rejoin(player));
    }

    fn leave(&mut self, player: PlayerId) {
        self.notes.push(Note::Leave(player));
    }

    fn request(&mut self, player: PlayerId, request: &Request) {
        self.notes.push(Note::Request(player, request.clone()));
    }

    fn game_message(&mut self, player: PlayerId, bytes: &[u8]) {
        self.notes.push(Note::Game(player, bytes.to_vec()));
    }

    fn tick(&mut self, now: Instant, _: &mut Post<'_>) -> anyhow::Result<()> {
        self.notes.push(Note::Tick(now));
        Ok(())
    }

    fn unit_count(&self) -> usize {
        self.unit_count
    }
}

impl Notebook {
    /// Does what a note asks. Returns what the game must hear of it.
    fn carry_out(&mut self, note: Note, host: &mut Host, post: &mut Post<'_>) -> Option<player_event::Kind> {
        use player_event::{Game, Joined, Kind, Left};
        let scene = &mut host.scene;
        match note {
            Note::Join(player, luggage) => {
                let connected = scene.connect();
                let client =
                    connected.inspect_err(|error| post.kick(player, Goodbye::new(Reason::Full, error))).ok()?;
                self.clients.insert(player, client);
                self.players.insert(client, player);
                let account = self.accounts.get(&player).cloned();
                Some(Kind::Joined(Joined { player: player.0, client: client.into_api(), luggage, account }))
            }
            Note::Leave(player) => {
                let account = self.accounts.remove(&player);
                let client = self.forget(player)?;
                let units: Vec<_> = Role::ALL.iter().filter_map(|&role| scene.controlled(client, role)).collect();
                // The game may have disconnected it already.
                _ = scene.disconnect(client);
                Some(Kind::Left(Left { player: player.0, client: client.into_api(), units: units.into_api(), account }))
            }
            Note::Game(player, bytes) => {
                let client = *self.clients.get(&player)?;
                Some(Kind::Game(Game { player: player.0, client: client.into_api(), bytes }))
            }
            Note::Rejoin(player) => {
                _ = scene.reconnect(*self.clients.get(&player)?);
                None
            }
            Note::Request(player, request) => {
                // Every other refusal raises an event.
                let verdict = scene.handle_request(*self.clients.get(&player)?, &request);
                if let Err(SceneError::Move(MoveError::NotControlled { .. })) = verdict {
                    post.count_refusal(RefusalCode::NOT_CONTROLLED);
                }
                None
            }
            Note::Forgive(pause) => {
                scene.forgive(pause);
                None
            }
            Note::Tick(now) => {
                scene.advance_to(now);
                None
            }
        }
    }

    fn forget(&mut self, player: PlayerId) -> Option<ClientId> {
        let client = self.clients.remove(&player)?;
        self.players.remove(&client);
        Some(client)
    }

    fn player(&self, client: ClientId) -> Outcome<PlayerId> {
        let unknown = || SurefootStatus::NotFound.because(format!("client {client} is no player of this stage"));
        self.players.get(&client).copied().ok_or_else(unknown)
    }
}

fn count_refusals(host: &mut Host, post: &mut Post<'_>) {
    for event in host.scene.drain_events() {
        post.count_event(&event.kind);
        host.counted_events.push(event);
    }
}

pub(crate) struct Venue {
    stage: Stage<Notebook>,
    scene: Handle,
    /// Tells the scene that a stage has it.
    _claim: Arc<()>,
}

impl Object for Venue {
    const KIND: &'static str = "Stage";
}

pub(crate) fn with<R>(handle: Handle, act: impl FnOnce(&mut Venue) -> Outcome<R>) -> Outcome<R> {
    handles::with(handle, act)
}

pub(super) fn open(hub: &Hub, scene: Handle) -> Outcome<Handle> {
    scene::with(scene, |host| {
        if host.stage.strong_count() > 0 {
            return Err(SurefootStatus::WrongState.because("another stage has this scene"));
        }
        let stage = hub.add_scene(Box::<Notebook>::default()).map_err(|error| SurefootStatus::Full.because(error))?;
        let claim = Arc::new(());
        host.stage = Arc::downgrade(&claim);
        handles::open(Venue { stage, scene, _claim: claim })
    })
}

pub(crate) fn advance_to(venue: &mut Venue, now: Instant) -> Outcome<Vec<api::PlayerEvent>> {
    scene::with(venue.scene, |host| {
        let scene_now = host.scene.now();
        if scene_now > now && now >= venue.stage.next_tick() {
            let message = format!("the scene's clock is at {scene_now}, so the hub's must not be at {now}");
            return Err(SurefootStatus::BadArgument.because(message));
        }
        venue.stage.world_mut().unit_count = host.scene.unit_count();
        venue.stage.advance_to(now).map_err(|error| SurefootStatus::WrongState.because(error))?;
        Ok(venue.stage.post(|notebook, post| {
            let mut notes = mem::take(&mut notebook.notes);
            let kinds = notes.drain(..).filter_map(|note| notebook.carry_out(note, host, post));
            let events = kinds.map(|kind| api::PlayerEvent { kind: Some(kind) }).collect();
            notebook.notes = notes;
            count_refusals(host, post);
            events
        }))
    })
}

pub(crate) fn publish(venue: &mut Venue) -> Outcome<()> {
    scene::with(venue.scene, |host| {
        venue.stage.post(|notebook, post| {
            for (client, view) in host.scene.publish() {
                if let Some(&player) = notebook.players.get(&client) {
                    post.update(player, &view);
                }
            }
        });
        Ok(())
    })
}

pub(crate) fn next_tick(venue: &mut Venue) -> Outcome<Instant> {
    Ok(venue.stage.next_tick())
}

pub(crate) fn number(venue: &mut Venue) -> Outcome<u32> {
    Ok(venue.stage.scene())
}

pub(crate) fn send_game(venue: &mut Venue, client: ClientId, bytes: Vec<u8>) -> Outcome<()> {
    venue.stage.post(|notebook, post| {
        post.game_message(notebook.player(client)?, bytes);
        Ok(())
    })
}

pub(crate) fn kick(venue: &mut Venue, client: ClientId, goodbye: Goodbye) -> Outcome<()> {
    venue.stage.post(|notebook, post| {
        post.kick(notebook.player(client)?, goodbye);
        Ok(())
    })
}

pub(crate) fn hand_over(venue: &mut Venue, client: ClientId, to: u32, luggage: Vec<u8>) -> Outcome<()> {
    scene::with(venue.scene, |host| {
        venue.stage.post(|notebook, post| {
            let player = notebook.player(client)?;
            post.try_hand_over(player, to, || luggage).map_err(|error| SurefootStatus::NotFound.because(error))?;
            notebook.accounts.remove(&player);
            notebook.forget(player);
            // The game may have extracted its party already.
            _ = host.scene.disconnect(client);
            Ok(())
        })
    })
}
