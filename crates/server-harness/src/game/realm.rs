//! The built-in game as a whole: its scenes, its dungeons and its logins.

use std::net::IpAddr;

use anyhow::Context;
use move_core::Role;
use move_nav::AnyMap;
use move_net::{Goodbye, Join, Reason};
use move_scene::Party;

use super::luggage::Luggage;
use super::settings::Settings;
use super::tokens::{Claims, Signer};
use super::town::{Site, Town};
use crate::play::Director;
use crate::server::{Game, Login, Opening, World};

pub(crate) struct Realm {
    settings: Settings,
    town: Site<AnyMap>,
    dungeon: Option<Site<AnyMap>>,
    signer: Option<Signer>,
}

impl Realm {
    pub(crate) fn new(
        settings: Settings,
        town: AnyMap,
        dungeon: Option<AnyMap>,
        signer: Option<Signer>,
    ) -> anyhow::Result<Self> {
        settings.validate()?;
        let site = |map| Director::new(&map, settings.seed).map(|director| Site { map, director });
        let town = site(town)?;
        let dungeon = dungeon.map(site).transpose().context("cannot use `game.dungeon`")?;
        Ok(Self { settings, town, dungeon, signer })
    }
}

impl Game for Realm {
    fn first_scenes(&self) -> u32 {
        self.settings.scenes
    }

    fn open(&self, opening: &Opening<'_>) -> anyhow::Result<Box<dyn World>> {
        // A dungeon of a checkpoint still opens if the settings have lost theirs.
        let site = opening.plan.and(self.dungeon.as_ref()).unwrap_or(&self.town);
        let mut town = Town::new(site, &self.settings, opening.scene, opening.now, ())?;
        town.has_dungeons = self.dungeon.is_some();
        if let Some(checkpoint) = opening.checkpoint {
            town.restore(checkpoint)?;
        }
        Ok(Box::new(town))
    }

    fn log_in(&self, join: &Join, _: IpAddr) -> Result<Login, Goodbye> {
        let claims = self.signer.as_ref().map_or(Err("the server has no login secret"), |it| it.check(&join.token));
        let Claims { sub, scene, at } = claims.map_err(|why| Goodbye::new(Reason::WrongToken, why))?;
        if scene >= self.settings.scenes {
            let text = format!("the token is for scene {scene}; the last is {}", self.settings.scenes - 1);
            return Err(Goodbye::new(Reason::WrongToken, text));
        }
        Ok(Login::new(sub, scene).with_luggage(Luggage { at, ..Luggage::default() }.pack()))
    }

    /// A real game would store the luggage here.
    fn log_out(&self, account: &str, luggage: Option<&[u8]>) {
        let party = luggage.and_then(|bytes| Party::restore(&Luggage::unpack(bytes)?.ok()?.party?).ok());
        let at = party.as_ref().and_then(|party| party.unit(Role::Hero)).map(|hero| hero.position().to_string());
        tracing::info!(account, at, "logged out");
    }
}
