//! Clients, and the units that they control.

use std::fmt;

use move_core::{MoveError, Mover, Request, Role, Terrain, UnitId, Verdict};

use crate::interest::Observer;
#[cfg(feature = "save")]
use crate::record::Input;
use crate::scene::record;
use crate::{Scene, SceneError};

/// The most clients in one scene.
pub const CLIENTS_MAX: usize = 1 << 20;
pub(crate) const ROLES: usize = Role::ALL.len();

/// Names a client of a scene. One for a client that is gone never names another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClientId {
    /// Unique among the clients that exist now. Free slots are reused, so it is a good index for the host's own table.
    pub slot: u32,
    /// Tells apart the clients that have had the slot.
    pub generation: u32,
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}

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

    fn get_mut(&mut self, id: ClientId) -> Result<&mut Client, SceneError> {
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

impl<T: Terrain> Scene<T> {
    /// Adds a client. It sees nothing until it controls a unit.
    ///
    /// # Errors
    /// If the scene is full.
    pub fn connect(&mut self) -> Result<ClientId, SceneError> {
        record!(self, Input::Connect);
        let slot = match self.clients.free.pop() {
            Some(slot) => slot,
            None if self.clients.slots.len() >= CLIENTS_MAX => {
                return Err(SceneError::Full { what: "clients", limit: CLIENTS_MAX });
            }
            None => {
                self.clients.slots.push(Client::default());
                self.clients.slots.len() as u32 - 1
            }
        };
        let client = &mut self.clients.slots[slot as usize];
        client.is_connected = true;
        Ok(ClientId { slot, generation: client.generation })
    }

    /// Removes a client. Its units stay, and stop if they were walking for it.
    ///
    /// # Errors
    /// If the client is unknown.
    pub fn disconnect(&mut self, client: ClientId) -> Result<(), SceneError> {
        record!(self, Input::Disconnect(client));
        for unit in self.clients.get_mut(client)?.units.into_iter().flatten() {
            self.free_unit(unit)?;
        }
        self.interest.forget_client(client.slot, &mut self.clients);
        let generation = client.generation.checked_add(1);
        self.clients.slots[client.slot as usize] =
            Client { generation: generation.unwrap_or(u32::MAX), ..Client::default() };
        self.clients.free.extend(generation.map(|_| client.slot));
        Ok(())
    }

    /// Tells a client everything afresh at the next publication: its units, and all that it sees. Call it when the
    /// client comes back on a new connection, or after the scene was restored.
    ///
    /// # Errors
    /// If the client is unknown.
    pub fn reconnect(&mut self, client: ClientId) -> Result<(), SceneError> {
        record!(self, Input::Reconnect(client));
        let units = self.clients.get_mut(client)?.units;
        self.interest.forget_client(client.slot, &mut self.clients);
        for (&role, unit) in Role::ALL.iter().zip(units) {
            unit.map(|unit| self.bind(client, role, unit)).transpose()?;
        }
        Ok(())
    }

    /// Lets a client control a unit in a role. Whoever had the unit loses it, and the unit that had the role is freed.
    /// The unit keeps any rules that it has, and otherwise gets the scene's.
    ///
    /// # Errors
    /// If the client or the unit is unknown, or the scene's rules are out of range.
    pub fn give_control(&mut self, client: ClientId, role: Role, unit: UnitId) -> Result<(), SceneError> {
        record!(self, Input::GiveControl(client, role, unit));
        self.units.get(unit)?;
        self.rules.validate()?;
        if let Some(other) = self.clients.get_mut(client)?.units[role as usize].filter(|&other| other != unit) {
            self.free_unit(other)?;
        }
        self.disown(unit.slot as usize);
        self.bind(client, role, unit)
    }

    fn bind(&mut self, id: ClientId, role: Role, unit: UnitId) -> Result<(), SceneError> {
        let rules = self.rules;
        self.change(unit, |mover, cx| mover.give_control(cx, mover.rules().copied().unwrap_or(rules)))??;
        let client = self.clients.get_mut(id)?;
        client.units[role as usize] = Some(unit);
        client.observer.role_changed(role);
        self.units.owners.insert(unit.slot, (id, role));
        Ok(())
    }

    /// Takes a unit back from its client, if it has one. A walk that the client asked for stops.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn take_control(&mut self, unit: UnitId) -> Result<(), SceneError> {
        record!(self, Input::TakeControl(unit));
        self.free_unit(unit)
    }

    fn free_unit(&mut self, unit: UnitId) -> Result<(), SceneError> {
        self.change(unit, Mover::take_control)?;
        self.disown(unit.slot as usize);
        Ok(())
    }

    pub(crate) fn disown(&mut self, slot: usize) {
        if let Some((id, role)) = self.units.owners.remove(&(slot as u32)) {
            let client = &mut self.clients.slots[id.slot as usize];
            client.units[role as usize] = None;
            client.observer.role_changed(role);
        }
    }

    /// The unit that a client controls in a role.
    pub fn controlled(&self, client: ClientId, role: Role) -> Option<UnitId> {
        self.clients.get(client)?.units[role as usize]
    }

    /// Every client, by slot.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.clients.iter().map(|(id, _)| id)
    }

    /// Judges a client's request, as of the scene's clock. See [`Mover::handle_request`].
    ///
    /// # Errors
    /// If the client is unknown, controls no unit in that role, or is refused. The client is told at the next
    /// publication, so a server may ignore these.
    pub fn handle_request(&mut self, client: ClientId, request: &Request) -> Result<Verdict, SceneError> {
        record!(self, Input::Request(client, Box::new(request.clone())));
        let found = self.clients.get_mut(client)?;
        let Some(unit) = found.units[request.role as usize] else {
            found.observer.role_refused(request.role);
            return Err(MoveError::NotControlled { role: request.role }.into());
        };
        Ok(self.change(unit, |mover, cx| mover.handle_request(cx, request))??)
    }
}
