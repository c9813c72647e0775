//! A scene's state across a restart. The names are the layout: add to them with a default, and never change one.

use move_core::Instant;
use move_core::save::Format;
use move_scene::{ClientId, Scene};
use rand_pcg::Pcg64Mcg;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Guest, Town};
use crate::game::plugin::Map;
use crate::server::{Checkpoint, PlayerId};

const FORMAT: Format = Format { name: "a scene of the built-in game", magic: *b"SFTW" };

#[derive(Serialize, Deserialize)]
struct Stored {
    scene: ByteBuf,
    map: Option<u64>,
    npcs: u32,
    /// Each player with its client and its `rested_at`.
    guests: Vec<(u64, ClientId, Instant)>,
    #[serde(default)]
    random: Option<Pcg64Mcg>,
}

impl<T: Map, P> Town<T, P> {
    pub(super) fn take_checkpoint(&self) -> Checkpoint {
        let scene = self.scene.clone();
        let guests = self.guests.iter().map(|(player, guest)| (player.0, guest.client, guest.rested_at)).collect();
        let random = Some(self.director.random.clone());
        let mut stored =
            Stored { scene: ByteBuf::new(), map: self.map_checksum, npcs: self.settings.npcs, guests, random };
        Box::new(move || {
            stored.guests.sort_unstable();
            stored.scene = scene.save_without_terrain().into();
            FORMAT.seal(&stored)
        })
    }

    /// If the map or the settings have changed since, only the players' parties are kept.
    pub(in crate::game) fn restore(&mut self, checkpoint: &[u8]) -> anyhow::Result<()> {
        let stored = FORMAT.open::<Stored, Stored>(checkpoint)?;
        let mut old = Scene::restore_on(self.scene.terrain().clone(), &stored.scene)?;
        let is_same = stored.map == self.map_checksum
            && stored.npcs == self.settings.npcs
            && old.rules() == self.scene.rules()
            && old.sight() == self.scene.sight();
        if is_same {
            std::mem::swap(&mut self.scene, &mut old);
        } else {
            tracing::info!(scene = self.number, "the map or the settings have changed, so only the players are kept");
            self.scene.advance_to(old.now());
        }
        match stored.random {
            Some(random) => self.director.random = random,
            // Or newcomers would start just where the first players did.
            None => self.director.reseed(self.scene.now().as_micros() as u64),
        }
        for (player, client, rested_at) in stored.guests {
            let client = if is_same { client } else { self.move_in(&mut old, client)? };
            self.add_guest(PlayerId(player), Guest { client, rested_at });
        }
        Ok(())
    }

    fn move_in(&mut self, old: &mut Scene<T>, client: ClientId) -> anyhow::Result<ClientId> {
        let party = old.extract_party(client)?;
        let client = self.scene.connect()?;
        let units = self.scene.adopt_party(client, party)?;
        if units.iter().filter_map(|&unit| self.scene.unit(unit)).any(|unit| !self.is_standing_room(unit.position())) {
            self.land(&units);
        }
        Ok(client)
    }
}
