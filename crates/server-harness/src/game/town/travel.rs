//! How players come and go, with their pets and passengers.

use std::mem;
use std::time::Duration;

use anyhow::{Context, ensure};
use move_core::{Grants, Instant, Mover, Passage, Point, Role, UnitId};
use move_scene::{ClientId, Command, Party};

use super::destination::Destination;
use super::{Guest, Town};
use crate::game::luggage::Luggage;
use crate::game::plugin::Map;
use crate::play::Tag;
use crate::server::{PlayerId, Post};

/// How many changes of scene a player may save up.
const HOPS_AT_ONCE: u32 = 3;

impl<T: Map, P> Town<T, P> {
    pub(super) fn take_in(&mut self, player: PlayerId, bytes: Option<&[u8]>) -> anyhow::Result<()> {
        let client = self.scene.connect()?;
        let rested_at = self.give_units(client, bytes).inspect_err(|_| _ = self.scene.disconnect(client))?;
        self.add_guest(player, Guest { client, rested_at });
        Ok(())
    }

    /// Returns the luggage's `rested_at`.
    fn give_units(&mut self, client: ClientId, bytes: Option<&[u8]>) -> anyhow::Result<Instant> {
        let luggage = match bytes.map(|bytes| Luggage::unpack(bytes).ok_or(bytes)) {
            None => Luggage::default(),
            Some(Ok(luggage)) => luggage?,
            // A world of the host's own may hand over a bare unit.
            Some(Err(unit)) => {
                let hero = self.scene.adopt(Mover::restore(unit)?, Tag::Player as u32)?;
                self.scene.give_control(client, Role::Hero, hero)?;
                return Ok(Instant::ZERO);
            }
        };
        if let Some(party) = &luggage.party {
            let units = self.scene.adopt_party(client, Party::restore(party)?)?;
            if luggage.map != self.map_checksum {
                self.land(&units);
            }
        } else {
            let spot = luggage.at.map_or_else(|| self.director.spot(), Point::from);
            ensure!(self.is_standing_room(spot), "nobody can stand at {spot}");
            self.director.add_hero(&mut self.scene, client, spot, Grants::athlete())?;
        }
        let carrier = (luggage.carrier)
            .and_then(|(player, role)| self.scene.controlled(self.guests.get(&PlayerId(player))?.client, role));
        if let Some((hero, carrier)) = self.scene.controlled(client, Role::Hero).zip(carrier) {
            // If the seat is gone, it goes on foot.
            _ = self.scene.board(hero, carrier);
        }
        Ok(luggage.rested_at)
    }

    pub(super) fn is_standing_room(&self, at: Point) -> bool {
        self.scene.terrain().is_clear(at, at, Passage::LandAndWater)
    }

    /// Puts units from another map on one spot of this one.
    pub(super) fn land(&mut self, units: &[UnitId]) {
        let spot = self.director.spot();
        for &unit in units {
            // A passenger refuses, and goes with its carrier.
            _ = self.scene.command(unit, Command::Teleport(spot));
        }
    }

    /// Takes a player out, with its party as it was, in mid-move or not.
    pub(super) fn take_out(&mut self, player: PlayerId) -> Option<Luggage> {
        let Guest { client, rested_at } = self.guests.remove(&player)?;
        self.players.remove(&client);
        let party = self.scene.extract_party(client).ok()?;
        Some(Luggage { party: Some(party.save().into()), map: self.map_checksum, rested_at, ..Luggage::default() })
    }

    pub(super) fn grant_wishes(&mut self, post: &mut Post<'_>) {
        // Of a player's wishes in one tick, the last counts.
        for (player, destination) in mem::take(&mut self.wishes).into_iter().rev() {
            let Some(&Guest { client, .. }) = self.guests.get(&player) else { continue };
            if destination != Destination::Scene(self.number)
                && let Err(error) = self.send(player, destination, post)
            {
                self.outgoing.push((client, format!("refused: {error}").into()));
            }
        }
    }

    fn send(&mut self, player: PlayerId, destination: Destination, post: &mut Post<'_>) -> anyhow::Result<()> {
        let now = self.scene.now();
        let cost = Duration::from_millis(self.settings.hop_ms.into());
        let guest = self.guests.get_mut(&player).context("the player has gone")?;
        self.scene.controlled(guest.client, Role::Hero).context("the player has no hero")?;
        let rested_at = guest.rested_at.max(now) + cost;
        let wait = rested_at.since(now).saturating_sub(cost * HOPS_AT_ONCE);
        ensure!(wait.is_zero(), "the next change of scene can be in {} ms", wait.as_millis());
        let scene = match destination {
            Destination::NewDungeon => post.open_scene(b"dungeon".into())?,
            Destination::Scene(scene) if scene < self.settings.scenes => scene,
            Destination::Scene(scene) => anyhow::bail!("there is no scene {scene}"),
        };
        guest.rested_at = rested_at;

        // Carriers first, so that each is there when its passengers come.
        for (player, carrier) in self.company_of(player) {
            let client = self.guests[&player].client;
            for (_, bytes) in self.outgoing.extract_if(.., |&mut (to, _)| to == client) {
                post.game_message(player, bytes);
            }
            post.try_hand_over(player, scene, || {
                Luggage { carrier, ..self.take_out(player).unwrap_or_default() }.pack()
            })?;
        }
        Ok(())
    }

    /// A player, and those whose heroes ride on its units, each with its carrier.
    fn company_of(&self, leader: PlayerId) -> Vec<(PlayerId, Option<(u64, Role)>)> {
        let mut company = vec![(leader, None)];
        let mut next = 0;
        while let Some(&(player, _)) = company.get(next) {
            next += 1;
            for &role in Role::ALL {
                let unit = self.scene.controlled(self.guests[&player].client, role).and_then(|it| self.scene.unit(it));
                for passenger in unit.iter().flat_map(|unit| unit.passengers()) {
                    let owner = self.scene.unit(passenger).and_then(|passenger| passenger.owner());
                    if let Some((client, Role::Hero)) = owner
                        && let Some(&rider) = self.players.get(&client)
                        && company.iter().all(|&(known, _)| known != rider)
                    {
                        company.push((rider, Some((player.0, role))));
                    }
                }
            }
        }
        company
    }
}
