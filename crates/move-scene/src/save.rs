//! Saving and restoring a whole scene.

use move_core::{Context, Instant, Mover, RestoreError, Role, Rules, SaveFormat, SpeedTable, Terrain, UnitId};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::client::{Client, ROLES};
use crate::{CLIENTS_MAX, ClientId, Scene, SceneError, Sight, UNITS_MAX};

const FORMAT: SaveFormat = SaveFormat { name: "a saved scene", magic: *b"SFSC", version: 1 };

#[derive(Serialize, Deserialize)]
struct Saved {
    now: Instant,
    terrain: Option<Vec<u8>>,
    table: SpeedTable,
    rules: Rules,
    sight: Sight,
    units: Vec<(u32, Option<SavedUnit>)>,
    free_units: Vec<u32>,
    clients: Vec<(u32, Option<[Option<UnitId>; ROLES]>)>,
    free_clients: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct SavedUnit {
    mover: Vec<u8>,
    tag: u32,
    carrier: Option<u32>,
}

fn require(holds: bool, what: &'static str) -> Result<(), RestoreError> {
    if holds { Ok(()) } else { Err(RestoreError::Invalid { what }) }
}

fn is_free_list(list: &[u32], is_free: impl Fn(usize) -> bool) -> bool {
    let mut sorted = list.to_vec();
    sorted.sort_unstable();
    sorted.is_sorted_by(|a, b| a < b) && sorted.iter().all(|&slot| is_free(slot as usize))
}

pub(crate) fn write_terrain(terrain: &impl Serialize) -> Result<Vec<u8>, SceneError> {
    postcard::to_allocvec(terrain).map_err(|_| SceneError::TerrainNotWritten)
}

pub(crate) fn read_terrain<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RestoreError> {
    postcard::from_bytes(bytes).map_err(|_| RestoreError::Invalid { what: "the terrain" })
}

impl<T: Terrain> Scene<T> {
    /// The whole scene: clock, terrain, table, units in mid-motion, and who controls what. Every later release opens it.
    ///
    /// Events that are not drained, what clients see, and any recording are not part of it.
    ///
    /// # Errors
    /// If the terrain cannot be written.
    pub fn save(&self) -> Result<Vec<u8>, SceneError>
    where
        T: Serialize,
    {
        Ok(self.save_with(Some(write_terrain(&self.terrain)?)))
    }

    /// Like [`save`](Self::save), for a terrain that the host keeps itself.
    pub fn save_without_terrain(&self) -> Vec<u8> {
        self.save_with(None)
    }

    pub(crate) fn save_with(&self, terrain: Option<Vec<u8>>) -> Vec<u8> {
        let units = self.units.movers.iter().zip(&self.units.links).map(|(mover, links)| {
            let unit = mover.clone().map(|mut mover| {
                // Nothing is due, so this only sets the clock, which makes the bytes independent of the ticks.
                mover.advance_to(&mut Context::new(&self.terrain, &mut Vec::new()), self.now);
                SavedUnit { mover: mover.save(), tag: links.tag, carrier: links.carrier }
            });
            (links.generation, unit)
        });
        FORMAT.seal(&Saved {
            now: self.now,
            terrain,
            table: self.table.clone(),
            rules: self.rules,
            sight: self.sight(),
            units: units.collect(),
            free_units: self.units.free.clone(),
            clients: self
                .clients
                .slots
                .iter()
                .map(|client| (client.generation, client.is_connected.then_some(client.units)))
                .collect(),
            free_clients: self.clients.free.clone(),
        })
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
        let saved: Saved = FORMAT.open(bytes)?;
        let terrain =
            saved.terrain.as_ref().ok_or(RestoreError::WrongKind { expected: "a scene saved with its terrain" })?;
        Self::rebuild(read_terrain(terrain)?, saved)
    }

    /// Like [`restore`](Self::restore), on the terrain given.
    ///
    /// # Errors
    /// If the bytes are no saved scene, are damaged, or come from a later release.
    pub fn restore_on(terrain: T, bytes: &[u8]) -> Result<Self, RestoreError> {
        Self::rebuild(terrain, FORMAT.open(bytes)?)
    }

    fn rebuild(terrain: T, saved: Saved) -> Result<Self, RestoreError> {
        require(saved.units.len() <= UNITS_MAX && saved.clients.len() <= CLIENTS_MAX, "the number of slots")?;
        let mut scene = Self::starting_at(saved.now, terrain, saved.rules);
        require(scene.set_sight(saved.sight).is_ok(), "the sight")?;
        scene.table = saved.table;

        for (slot, (generation, unit)) in saved.units.iter().enumerate() {
            scene.units.push_slot(*generation);
            let Some(unit) = unit else { continue };
            let mover = Mover::restore(&unit.mover)?;
            require(mover.id() == scene.units.id(slot) && mover.now() == saved.now, "a unit's id or clock")?;
            if let Some(carrier) = unit.carrier {
                let found = saved.units.get(carrier as usize).and_then(|(_, carrier)| carrier.as_ref());
                require(found.is_some_and(|carrier| carrier.carrier.is_none()) && !mover.is_moving(), "a passenger")?;
                scene.units.seats.insert((carrier, slot as u32));
            }
            scene.units.links[slot].carrier = unit.carrier;
            scene.units.fill(slot, mover, unit.tag);
        }
        require(
            is_free_list(&saved.free_units, |slot| matches!(saved.units.get(slot), Some((_, None)))),
            "the free unit slots",
        )?;
        require(
            is_free_list(&saved.free_clients, |slot| matches!(saved.clients.get(slot), Some((_, None)))),
            "the free client slots",
        )?;
        (scene.units.free, scene.clients.free) = (saved.free_units, saved.free_clients);

        for (&(generation, units), slot) in saved.clients.iter().zip(0..) {
            for (&role, unit) in Role::ALL.iter().zip(units.unwrap_or_default()) {
                let Some(unit) = unit else { continue };
                require(scene.units.get(unit).is_ok_and(|mover| mover.rules().is_some()), "a client's unit")?;
                let earlier = scene.units.owners.insert(unit.slot, (ClientId { slot, generation }, role));
                require(earlier.is_none(), "a unit with two clients")?;
            }
            let client = Client {
                generation,
                is_connected: units.is_some(),
                units: units.unwrap_or_default(),
                ..Client::default()
            };
            scene.clients.slots.push(client);
        }
        // Nothing is due in a real save. In a doctored one, the wheel must be what wakes the unit.
        scene.advance_to(saved.now);
        Ok(scene)
    }
}
