//! Clients, and the units that they control.

use std::time::Duration;

use move_core::{Context, MoveError, Mover, Request, Role, Terrain, UnitId, Verdict};

use super::{Scene, record};
use crate::client_id::ClientId;
use crate::clients::{CLIENTS_MAX, Client};
use crate::error::SceneError;
#[cfg(feature = "save")]
use crate::stored::v2::Input;

impl<T: Terrain> Scene<T> {
    /// Adds a client. It sees nothing until it controls a unit, or has an [eye](crate::Viewer::eye).
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let player = scene.connect()?;
    /// assert_eq!(scene.controlled(player, Role::Hero), None);
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the scene is full.
    pub fn connect(&mut self) -> Result<ClientId, SceneError> {
        record!(self, Input::Connect {});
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
        self.ground.ask_for_checksum(&self.terrain);
        let client = &mut self.clients.slots[slot as usize];
        client.is_connected = true;
        Ok(ClientId { slot, generation: client.generation })
    }

    /// Removes a client. Its units stay, and stop if they were walking for it.
    ///
    /// # Errors
    /// If the client is unknown.
    pub fn disconnect(&mut self, client: ClientId) -> Result<(), SceneError> {
        record!(self, Input::Disconnect { client: client.into() });
        for unit in self.clients.get_mut(client)?.units.into_iter().flatten() {
            self.free_unit(unit)?;
        }
        self.clients.untie(client.slot);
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
        record!(self, Input::Reconnect { client: client.into() });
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
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let (player, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
    /// scene.give_control(player, Role::Hero, hero)?;
    /// assert_eq!(scene.controlled(player, Role::Hero), Some(hero));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the client or the unit is unknown, or the scene's rules are out of range.
    pub fn give_control(&mut self, client: ClientId, role: Role, unit: UnitId) -> Result<(), SceneError> {
        record!(self, Input::GiveControl { client: client.into(), role, unit: unit.into() });
        self.units.get(unit)?;
        self.rules.validate()?;
        if let Some(other) = self.clients.get_mut(client)?.units[role as usize].filter(|&other| other != unit) {
            self.free_unit(other)?;
        }
        self.clear_owner(unit.slot as usize);
        self.bind(client, role, unit)
    }

    fn bind(&mut self, id: ClientId, role: Role, unit: UnitId) -> Result<(), SceneError> {
        let rules = self.rules;
        self.change(unit, |mover, cx| mover.give_control_in(cx, rules))??;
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
        record!(self, Input::TakeControl { unit: unit.into() });
        self.free_unit(unit)
    }

    fn free_unit(&mut self, unit: UnitId) -> Result<(), SceneError> {
        self.change(unit, Mover::take_control)?;
        self.clear_owner(unit.slot as usize);
        Ok(())
    }

    /// Forgets which client has the unit in this slot, and tells that client.
    pub(super) fn clear_owner(&mut self, slot: usize) {
        if let Some((id, role)) = self.units.owners.remove(&(slot as u32)) {
            let client = &mut self.clients.slots[id.slot as usize];
            client.units[role as usize] = None;
            client.observer.role_changed(role);
        }
    }

    /// Says that the server itself stood still for this long, so that no client is pulled back for it. Call it before
    /// you advance over that time. See [`Mover::forgive`].
    pub fn forgive(&mut self, pause: Duration) {
        record!(self, Input::Forgive { pause });
        let units: Vec<_> = self.clients.iter().flat_map(|(_, client)| client.units).flatten().collect();
        for unit in units {
            // A client's units are all there.
            _ = self.change(unit, |mover, _| mover.forgive(pause));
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
    /// No request moves a unit through a wall or faster than its [`Rules`](move_core::Rules) allow, bar under `classic` or
    /// `observe_only`.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// # let (player, hero) = (scene.connect()?, scene.spawn(Unit::at([0, 0, 0]).with_speed(600))?);
    /// # scene.give_control(player, Role::Hero, hero)?;
    /// scene.handle_request(player, &Request::run([0, 0, 0], &[[9000, 0, 0]]))?;
    /// scene.advance(Duration::from_secs(1));
    ///
    /// // It cannot have got this far in a second.
    /// assert!(scene.handle_request(player, &Request::run([5000, 0, 0], &[[9000, 0, 0]])).is_err());
    /// assert_eq!(scene.unit(hero).unwrap().position(), Point::new(600, 0, 0));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the client is unknown, controls no unit in that role, or is refused. The client is told at the next
    /// publication, so a server may ignore these.
    pub fn handle_request(&mut self, client: ClientId, request: &Request) -> Result<Verdict, SceneError> {
        record!(self, Input::Request { client: client.into(), request: Box::new(request.into()) });
        if let Some(seen) = request.seen {
            // A client's units share one link.
            let units = self.clients.get_mut(client)?.units.into_iter().zip(Role::ALL);
            for unit in units.filter_map(|(unit, &role)| unit.filter(|_| request.is_echo || role != request.role)) {
                self.units.hear_echo(&mut Context::new(&self.terrain, &mut self.events), self.now, unit, seen)?;
                self.settle();
            }
        }
        let found = self.clients.get_mut(client)?;
        if request.is_echo {
            return Ok(Verdict::Ignored);
        }
        let Some(unit) = found.units[request.role as usize] else {
            found.observer.role_refused(request.role);
            return Err(MoveError::NotControlled { role: request.role }.into());
        };
        Ok(self.change(unit, |mover, cx| mover.handle_request(cx, request))??)
    }
}
