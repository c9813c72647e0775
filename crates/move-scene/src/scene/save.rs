//! Saving and restoring a whole scene.

use move_core::save::Format;
use move_core::{Context, GroundChange, Instant, Mover, RestoreError, Role, Terrain, UnitId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Scene;
use crate::client_id::ClientId;
use crate::clients::{CLIENTS_MAX, Client, Clients};
use crate::error::SceneError;
use crate::ground::{Checksum, Difference};
use crate::sensors::Sensors;
use crate::stored::{terrain, v1, v2};
use crate::units::UNITS_MAX;

const FORMAT: Format = Format { name: "a saved scene", magic: *b"SFSC" };

fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    if holds { Ok(()) } else { Err(RestoreError::Invalid { what }) }
}

fn is_free_list(list: &[u32], is_free: impl Fn(usize) -> bool) -> bool {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|&slot| is_free(slot as usize))
}

fn store_difference((&part, &Difference { in_map, now }): (&u32, &Difference)) -> v2::Difference {
    v2::Difference { part, in_map, now }
}

fn store_client(clients: &Clients, slot: u32) -> v2::ClientSlot {
    let client = &clients.slots[slot as usize];
    let units = client.units.iter().map(|unit| unit.map(Into::into)).collect();
    let stored = v2::Client { units, viewer: *client.viewer(), ties: clients.ties.of_client(slot).collect() };
    v2::ClientSlot { generation: client.generation, client: client.is_connected.then_some(stored) }
}

impl<T: Terrain> Scene<T> {
    /// The whole scene: clock, terrain, table, units in mid-motion, who controls what, and who may see whom. Every later release opens it.
    ///
    /// Events that are not drained, what clients see, and any recording are not part of it.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
    /// scene.travel(wolf, [9000, 0, 0])?;
    /// let mut restored = Scene::<OpenGround>::restore(&scene.save()?)?;
    /// restored.advance(Duration::from_secs(2));
    /// assert_eq!(restored.unit(wolf).unwrap().position(), Point::new(1000, 0, 0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the terrain cannot be written.
    pub fn save(&self) -> Result<Vec<u8>, SceneError>
    where
        T: Serialize,
    {
        Ok(self.save_with(Some(terrain::store(&self.terrain)?)))
    }

    /// Like [`save`](Self::save), for a terrain that the host keeps itself.
    pub fn save_without_terrain(&self) -> Vec<u8> {
        self.save_with(None)
    }

    pub(super) fn save_with(&self, terrain: Option<v2::Terrain>) -> Vec<u8> {
        FORMAT.seal(&v2::Scene {
            now: self.now,
            terrain,
            table: self.table.clone(),
            rules: self.rules,
            sight: self.sight(),
            units: (0..self.units.movers.len()).map(|slot| self.store_unit(slot)).collect(),
            free_units: self.units.free.clone(),
            clients: (0..self.clients.slots.len() as u32).map(|slot| store_client(&self.clients, slot)).collect(),
            free_clients: self.clients.free.clone(),
            sensors: self.sensors.as_deref().map(Sensors::store),
            checksum: match self.ground.checksum {
                Checksum::NotAsked => v2::Checksum::NotAsked,
                Checksum::Known(checksum) => v2::Checksum::Known(checksum),
                Checksum::Unknown => v2::Checksum::Unknown,
            },
            ground: self.ground.differences.iter().map(store_difference).collect(),
        })
    }

    fn store_unit(&self, slot: usize) -> v2::UnitSlot {
        let links = self.units.links[slot];
        let unit = self.units.movers[slot].clone().map(|mut mover| {
            // Nothing is due, so this only sets the clock, which makes the bytes independent of the ticks.
            mover.advance_to(&mut Context::new(&self.terrain, &mut Vec::new()), self.now);
            v2::Occupant {
                save: mover.save().into(),
                tag: links.tag,
                carrier: links.carrier,
                boarded_at: self.units.boarded_at(slot),
                groups: self.units.groups(slot),
                visibility: *self.units.visibilities.of(slot),
            }
        });
        v2::UnitSlot { generation: links.generation, unit }
    }

    /// A scene that goes on to the same bits as the one that was saved. Handles to its units and clients still hold.
    /// [`reconnect`](Self::reconnect) each client that comes back.
    ///
    /// # Errors
    /// If the bytes are no saved scene, are damaged, have no terrain, or come from a later release.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError>
    where
        T: DeserializeOwned,
    {
        let saved = FORMAT.open::<v1::Scene, v2::Scene>(bytes)?;
        let stored =
            saved.terrain.as_ref().ok_or(RestoreError::WrongKind { expected: "a scene saved with its terrain" })?;
        Self::load(terrain::load(stored)?, saved)
    }

    /// Like [`restore`](Self::restore), on the terrain given.
    ///
    /// # Errors
    /// If the bytes are no saved scene, are damaged, or come from a later release.
    pub fn restore_on(terrain: T, bytes: &[u8]) -> Result<Self, RestoreError> {
        Self::load(terrain, FORMAT.open::<v1::Scene, v2::Scene>(bytes)?)
    }

    fn load(terrain: T, saved: v2::Scene) -> Result<Self, RestoreError> {
        require(saved.units.len() <= UNITS_MAX && saved.clients.len() <= CLIENTS_MAX, "the number of slots")?;
        let mut scene = Self::starting_at(saved.now, terrain, saved.rules);
        require(scene.set_sight(saved.sight).is_ok(), "the sight")?;
        scene.table = saved.table;
        scene.load_ground(saved.checksum, saved.ground)?;
        scene.load_units(&saved.units)?;

        let has_no_unit = |slot: usize| saved.units.get(slot).is_some_and(|slot| slot.unit.is_none());
        require(is_free_list(&saved.free_units, has_no_unit), "the free unit slots")?;
        let has_no_client = |slot: usize| saved.clients.get(slot).is_some_and(|slot| slot.client.is_none());
        require(is_free_list(&saved.free_clients, has_no_client), "the free client slots")?;
        scene.units.free = saved.free_units;
        scene.clients.free = saved.free_clients;

        saved.clients.into_iter().try_for_each(|slot| scene.load_client(slot))?;
        if let Some(stored) = saved.sensors {
            scene.sensors = Some(Box::new(Sensors::load(stored, &mut scene.units, scene.now)?));
        }
        // Nothing is due in a real save. In a doctored one, the wheel must be what wakes the unit.
        scene.wake_units();
        Ok(scene)
    }

    /// The changes are made again, since a terrain that the host gives may be as it is in the map.
    fn load_ground(&mut self, checksum: v2::Checksum, differences: Vec<v2::Difference>) -> Result<(), RestoreError> {
        self.ground.checksum = match checksum {
            v2::Checksum::NotAsked => Checksum::NotAsked,
            v2::Checksum::Known(checksum) => Checksum::Known(checksum),
            v2::Checksum::Unknown => Checksum::Unknown,
        };
        require(differences.len() <= GroundChange::COUNT_MAX, "the number of changes to the ground")?;
        for v2::Difference { part, in_map, now } in differences {
            require(self.terrain.change(GroundChange { part, state: now }).is_some(), "a change to the ground")?;
            self.ground.differences.insert(part, Difference { in_map, now });
        }
        Ok(())
    }

    fn load_units(&mut self, slots: &[v2::UnitSlot]) -> Result<(), RestoreError> {
        for (slot, stored) in slots.iter().enumerate() {
            self.units.push_slot(stored.generation);
            let Some(unit) = &stored.unit else { continue };
            let mover = Mover::restore(&unit.save)?;
            require(mover.id() == self.units.id(slot) && mover.now() == self.now, "a unit's id or clock")?;
            if let Some(carrier) = unit.carrier {
                let found = slots.get(carrier as usize).and_then(|slot| slot.unit.as_ref());
                require(found.is_some_and(|carrier| carrier.carrier.is_none()) && !mover.is_moving(), "a passenger")?;
                let since = unit.boarded_at.unwrap_or(Instant::MIN);
                require(since <= self.now, "a passenger")?;
                self.units.seats.insert((carrier, slot as u32), since);
            }
            self.units.links[slot].carrier = unit.carrier;
            self.units.fill(slot, mover, unit.tag);
            self.units.set_groups(slot, unit.groups);
            require(self.units.visibilities.check(slot, &unit.visibility).is_ok(), "a unit's visibility")?;
            self.units.visibilities.set(slot, unit.visibility);
        }
        Ok(())
    }

    /// Fills the next slot. The units must be there already.
    fn load_client(&mut self, stored: v2::ClientSlot) -> Result<(), RestoreError> {
        let id = ClientId { slot: self.clients.slots.len() as u32, generation: stored.generation };
        let mut client =
            Client { generation: stored.generation, is_connected: stored.client.is_some(), ..Client::default() };
        for (place, unit) in stored.client.iter().flat_map(|client| &client.units).enumerate() {
            let Some(unit) = unit.map(UnitId::from) else { continue };
            let role = *Role::ALL.get(place).ok_or(RestoreError::UnknownContents { what: "a client" })?;
            require(self.units.get(unit).is_ok_and(|mover| mover.rules().is_some()), "a client's unit")?;
            let earlier = self.units.owners.insert(unit.slot, (id, role));
            require(earlier.is_none(), "a unit with two clients")?;
            client.units[place] = Some(unit);
        }
        self.clients.slots.push(client);
        let Some(v2::Client { viewer, ties, .. }) = stored.client else { return Ok(()) };
        require(self.set_viewer(id, viewer).is_ok(), "a client's viewer")?;
        for (slot, tie) in ties {
            let unit = self.units.movers.get(slot as usize).and_then(Option::as_ref).map(Mover::id);
            require(unit.is_some_and(|unit| self.set_tie(id, unit, Some(tie)).is_ok()), "a client's tie")?;
        }
        Ok(())
    }
}
