//! Players as entities.

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use move_core::{Role, Terrain};
use move_scene::ClientId;
use move_server::PlayerId;

use super::host::Coming;
use super::{ControlledBy, Host};

/// The plugin spawns an entity with this for each player. It outlasts a lost connection, for as long as that may resume.
#[derive(Component, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Player {
    /// The hub's name for it.
    pub id: PlayerId,
    /// The scene's.
    pub client: ClientId,
    /// From its login, if it has one.
    pub account: Option<String>,
    /// Likewise.
    pub luggage: Option<Vec<u8>>,
}

/// A player's session has ended. At the end of this frame its entity is despawned, with its hero and its pet.
/// To keep one of those, remove its [`ControlledBy`] before then.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlayerLeft {
    /// The entity with the [`Player`].
    pub player: Entity,
}

/// A client's bytes for the game. They are unchecked.
#[derive(Message, Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GameMessage {
    /// The entity with the [`Player`].
    pub player: Entity,
    /// What it sent.
    pub bytes: Vec<u8>,
}

pub(super) fn follow<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    mut commands: Commands,
    mut messages: MessageWriter<GameMessage>,
    mut departures: MessageWriter<PlayerLeft>,
) {
    let Host { stage, players, .. } = &mut *host;
    for coming in stage.world_mut().comings.drain(..) {
        match coming {
            Coming::Joined(player) => _ = players.insert(player.id, commands.spawn(player).id()),
            Coming::Said(id, bytes) => {
                _ = messages.write_batch(players.get(&id).map(|&player| GameMessage { player, bytes }))
            }
            Coming::Left(id) => _ = departures.write_batch(players.remove(&id).map(|player| PlayerLeft { player })),
        }
    }
}

pub(super) fn see_off(
    mut departures: MessageReader<PlayerLeft>,
    units: Query<(Entity, &ControlledBy)>,
    mut commands: Commands,
) {
    let gone: EntityHashSet = departures.read().map(|left| left.player).collect();
    if gone.is_empty() {
        return;
    }
    for (entity, control) in units.iter().filter(|(_, control)| gone.contains(&control.player)) {
        match control.role {
            Role::Hero | Role::Pet => commands.entity(entity).try_despawn(),
            _ => _ = commands.entity(entity).try_remove::<ControlledBy>(),
        }
    }
    for &player in &gone {
        commands.entity(player).try_despawn();
    }
}
