//! The clients of a scene, by slot.

use move_core::UnitId;

use crate::client_id::ClientId;
use crate::error::SceneError;
use crate::observer::{Observer, ROLES};

/// The most clients in one scene.
pub const CLIENTS_MAX: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Client {
    pub(crate) generation: u32,
    pub(crate) is_connected: bool,
    pub(crate) units: [Option<UnitId>; ROLES],
    pub(crate) observer: Observer,
}

impl Client {
    /// The unit that it sees from.
    pub(crate) fn viewpoint(&self) -> Option<UnitId> {
        self.units.iter().flatten().next().copied()
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Clients {
    pub(crate) slots: Vec<Client>,
    pub(crate) free: Vec<u32>,
}

impl Clients {
    pub(crate) fn get(&self, id: ClientId) -> Option<&Client> {
        self.slots.get(id.slot as usize).filter(|client| client.generation == id.generation)
    }

    pub(crate) fn get_mut(&mut self, id: ClientId) -> Result<&mut Client, SceneError> {
        let client = self.slots.get_mut(id.slot as usize);
        client
            .filter(|client| client.is_connected && client.generation == id.generation)
            .ok_or(SceneError::UnknownClient(id))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ClientId, &Client)> {
        let connected = self.slots.iter().zip(0..).filter(|(client, _)| client.is_connected);
        connected.map(|(client, slot)| (ClientId { slot, generation: client.generation }, client))
    }
}
