//! A client's units, on their way to another scene together.

use std::collections::BTreeSet;

use move_core::save::Format;
use move_core::save::v2::is_default;
use move_core::{Follow, Mover, RestoreError, Role, Terrain, UnitId};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Scene;
use crate::client_id::ClientId;
use crate::error::SceneError;
use crate::visibility::Visibility;

const FORMAT: Format = Format { name: "a saved party", magic: *b"SFPT" };

/// A client's units with their pets and passengers, from [`Scene::extract_party`].
#[derive(Debug, Clone)]
pub struct Party {
    members: Vec<(Mover, Ties)>,
}

/// What a scene knows of a member. Other members are named by their place in the party.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Ties {
    tag: u32,
    groups: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    visibility: Visibility,
    role: Option<Role>,
    carrier: Option<u32>,
    follows: Option<(u32, Follow)>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    members: Vec<StoredMember>,
}

#[derive(Serialize, Deserialize)]
struct StoredMember {
    save: ByteBuf,
    ties: Ties,
}

impl Party {
    /// Its bytes. Every later release opens them.
    pub fn save(&self) -> Vec<u8> {
        let store = |(mover, ties): &(Mover, Ties)| StoredMember { save: mover.save().into(), ties: *ties };
        FORMAT.seal(&Stored { members: self.members.iter().map(store).collect() })
    }

    /// Opens what [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// If the bytes are no saved party, are damaged, or come from a later release.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        let Stored { members } = FORMAT.open::<Stored, Stored>(bytes)?;
        let named =
            members.iter().flat_map(|member| [member.ties.carrier, member.ties.follows.map(|(place, _)| place)]);
        if named.flatten().any(|place| place as usize >= members.len()) {
            return Err(RestoreError::Invalid { what: "a member of the party" });
        }
        let load = |member: &StoredMember| Ok((Mover::restore(&member.save)?, member.ties));
        Ok(Self { members: members.iter().map(load).collect::<Result<_, _>>()? })
    }

    /// The unit that had a role, as it was when it left.
    pub fn unit(&self, role: Role) -> Option<&Mover> {
        self.members.iter().find(|(_, ties)| ties.role == Some(role)).map(|(mover, _)| mover)
    }
}

impl<T: Terrain> Scene<T> {
    /// Removes a client with its units, the pets that [follow](move_core::Follow::behind) them, and their passengers.
    /// Those that chase them stay, and so do other clients' units: a passenger of that kind is set down.
    ///
    /// ```
    /// use move_scene::move_core::{Follow, OpenGround, Role, Rules};
    /// use move_scene::{Party, Scene, Unit};
    ///
    /// let [mut town, mut cave] = [(); 2].map(|()| Scene::new(OpenGround, Rules::default()));
    /// let player = town.connect()?;
    /// let hero = town.spawn(Unit::at([0, 0, 0]).with_speed(600))?;
    /// let dog = town.spawn(Unit::at([90, 0, 0]).with_speed(700))?;
    /// town.give_control(player, Role::Hero, hero)?;
    /// town.command(dog, Follow::behind(hero, 100))?;
    ///
    /// let luggage = town.extract_party(player)?.save();
    /// let player = cave.connect()?;
    /// let units = cave.adopt_party(player, Party::restore(&luggage)?)?;
    /// assert_eq!(town.unit_count(), 0);
    /// assert_eq!(cave.unit(units[1]).unwrap().following().unwrap().leader, units[0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the client is unknown.
    pub fn extract_party(&mut self, client: ClientId) -> Result<Party, SceneError> {
        let units = self.party_of(client)?;
        let place_of = |unit: UnitId| units.iter().position(|&member| member == unit).map(|place| place as u32);
        let ties = units.iter().filter_map(|&unit| self.unit(unit)).map(|unit| Ties {
            tag: unit.tag(),
            groups: unit.groups(),
            visibility: unit.visibility(),
            role: unit.owner().map(|(_, role)| role),
            carrier: unit.carrier().and_then(place_of),
            follows: unit.following().and_then(|follow| Some((place_of(follow.leader)?, follow))),
        });
        let ties: Vec<_> = ties.collect();
        // Followers and passengers first, so that none loses its leader on the way out.
        let mut movers = units.iter().rev().map(|&unit| self.extract(unit)).collect::<Result<Vec<_>, _>>()?;
        movers.reverse();
        self.disconnect(client)?;
        Ok(Party { members: movers.into_iter().zip(ties).collect() })
    }

    /// Takes a party in as [`adopt`](Self::adopt) does each unit, with its groups, visibility, leaders and seats, and gives the
    /// client its roles. Returns the units, those with roles first.
    ///
    /// # Errors
    /// If the client is unknown, the scene is full, or its rules are out of range. No unit has come in then.
    pub fn adopt_party(&mut self, client: ClientId, party: Party) -> Result<Vec<UnitId>, SceneError> {
        self.clients.get_mut(client)?;
        self.rules.validate()?;
        let (movers, ties): (Vec<_>, Vec<Ties>) = party.members.into_iter().unzip();
        let mut units = Vec::new();
        for (mover, ties) in movers.into_iter().zip(&ties) {
            let adopted = self.adopt(mover, ties.tag).inspect(|&unit| units.push(unit));
            let is_plain = ties.visibility == Visibility::PLAIN;
            if let Err(error) =
                adopted.and_then(|unit| if is_plain { Ok(()) } else { self.set_visibility(unit, ties.visibility) })
            {
                units.into_iter().try_for_each(|unit| self.despawn(unit))?;
                return Err(error);
            }
        }
        for (&unit, ties) in units.iter().zip(ties) {
            self.set_groups(unit, ties.groups)?;
            ties.role.map(|role| self.give_control(client, role, unit)).transpose()?;
            // A unit that cannot follow or board here is still of the party.
            if let Some((leader, mut follow)) = ties.follows {
                follow.leader = units[leader as usize];
                follow.leash = None;
                _ = self.command(unit, follow);
            }
            _ = ties.carrier.map(|carrier| self.board(unit, units[carrier as usize]));
        }
        Ok(units)
    }

    /// Each comes after the one that it follows or rides on, unless it has a role.
    fn party_of(&mut self, client: ClientId) -> Result<Vec<UnitId>, SceneError> {
        let mut units: Vec<_> = self.clients.get_mut(client)?.units.into_iter().flatten().collect();
        let mut known: BTreeSet<_> = units.iter().copied().collect();
        let mut next = 0;
        while let Some(member) = units.get(next).and_then(|&member| self.unit(member)) {
            next += 1;
            let followers = self.units.followers.of(member.id().slot as usize).map(|slot| self.units.id(slot));
            let is_pet = |&unit: &UnitId| self.unit(unit).and_then(|it| it.following()).is_some_and(|it| !it.chase);
            let is_free = |&unit: &UnitId| self.unit(unit).is_some_and(|unit| unit.owner().is_none());
            let company = followers.filter(is_pet).chain(member.passengers()).filter(is_free);
            units.extend(company.filter(|&unit| known.insert(unit)));
        }
        Ok(units)
    }
}
