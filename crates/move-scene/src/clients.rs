//! The clients of a scene, by slot.

use move_core::{Fixed, Instant, UnitId};

use crate::client_id::ClientId;
use crate::error::SceneError;
use crate::observer::{Observer, ROLES};
use crate::spot::{Spot, spot_of};
use crate::ties::Ties;
use crate::units::Units;
use crate::visibility::{Eye, Tie, Viewer};

/// The most clients in one scene.
pub const CLIENTS_MAX: usize = 1 << 20;

#[derive(Debug, Clone, Default)]
pub(crate) struct Client {
    pub(crate) generation: u32,
    pub(crate) is_connected: bool,
    pub(crate) units: [Option<UnitId>; ROLES],
    /// Unless it is the plain one.
    pub(crate) viewer: Option<Box<Viewer>>,
    pub(crate) tie_count: u32,
    pub(crate) observer: Observer,
}

impl Client {
    #[inline]
    pub(crate) fn viewer(&self) -> &Viewer {
        self.viewer.as_deref().unwrap_or(&Viewer::PLAIN)
    }

    pub(crate) fn controls(&self, slot: u32) -> bool {
        self.units.iter().flatten().any(|unit| unit.slot == slot)
    }

    #[inline]
    fn eye(&self) -> Option<Eye> {
        self.viewer().eye.or_else(|| self.units.iter().flatten().next().copied().map(Eye::On))
    }

    /// `spots` are the units', by slot.
    #[inline]
    pub(crate) fn eye_spot(&self, spots: &[Spot]) -> Option<Spot> {
        self.eye().map(|eye| match eye {
            Eye::At(point) => spot_of(point),
            Eye::On(unit) => spots[unit.slot as usize],
        })
    }

    pub(crate) fn eye_height(&self, units: &Units, now: Instant) -> Option<Fixed> {
        self.eye().map(|eye| match eye {
            Eye::At(point) => point.y,
            Eye::On(unit) => units.position(unit.slot as usize, now).y,
        })
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Clients {
    pub(crate) slots: Vec<Client>,
    pub(crate) free: Vec<u32>,
    pub(crate) ties: Ties,
    /// How many have a viewer of their own.
    pub(crate) viewer_count: usize,
}

impl Clients {
    pub(crate) fn get(&self, id: ClientId) -> Option<&Client> {
        self.slots.get(id.slot as usize).filter(|client| client.generation == id.generation)
    }

    pub(crate) fn connected(&self, id: ClientId) -> Result<&Client, SceneError> {
        self.get(id).filter(|client| client.is_connected).ok_or(SceneError::UnknownClient(id))
    }

    pub(crate) fn id(&self, slot: u32) -> ClientId {
        ClientId { slot, generation: self.slots[slot as usize].generation }
    }

    pub(crate) fn set_viewer(&mut self, slot: u32, viewer: Viewer) {
        let client = &mut self.slots[slot as usize];
        let [from, to] = [client.viewer(), &viewer].map(|viewer| viewer.followed_unit().map(|unit| unit.slot));
        if viewer != *client.viewer() {
            self.ties.move_eye(slot, from, to);
            self.viewer_count -= usize::from(client.viewer.is_some());
            client.viewer = (viewer != Viewer::PLAIN).then(|| Box::new(viewer));
            self.viewer_count += usize::from(client.viewer.is_some());
            client.observer.is_stale = true;
        }
    }

    pub(crate) fn set_tie(&mut self, slot: u32, unit: u32, tie: Option<Tie>) -> Result<(), SceneError> {
        let client = &mut self.slots[slot as usize];
        client.observer.is_stale |= self.ties.get(slot, unit) != tie;
        self.ties.set(slot, unit, tie, &mut client.tie_count)
    }

    /// For a client that is about to leave the scene.
    pub(crate) fn untie(&mut self, slot: u32) {
        self.set_viewer(slot, Viewer::PLAIN);
        for (unit, _) in self.ties.of_client(slot).collect::<Vec<_>>() {
            let _ = self.set_tie(slot, unit, None);
        }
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
