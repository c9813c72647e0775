//! Bots that live on the scene's thread. Each is a real client, with no link between it and the scene.

use std::collections::BTreeMap;

use move_core::{Grants, Role, UpdateView};
use move_nav::AnyMap;
use move_net::{ClientMessage, ServerMessage};
use move_scene::{ClientId, Scene, SceneError, Unit};

use crate::play::{Bot, Director};

/// After the tags of [`Tag`](crate::play::Tag), so that the page can tell bots from people.
const BOT_TAG: u32 = 3;
/// A character's gaits in the example speed table.
const GAITS: u32 = 1;
const BOTS_PER_PET: u64 = 4;

pub(super) struct Crowd {
    bots: BTreeMap<ClientId, Bot>,
}

impl Crowd {
    pub(super) fn new(
        scene: &mut Scene<AnyMap>,
        director: &mut Director,
        count: u16,
        seed: u64,
    ) -> Result<Self, SceneError> {
        let mut bots = BTreeMap::new();
        for index in 0..u64::from(count) {
            let unit = Unit::at(director.spot()).with_attributes(Director::RUNNER).with_gait_speeds(GAITS);
            let (client, hero) =
                (scene.connect()?, scene.spawn(unit.with_grants(Grants::athlete()).with_tag(BOT_TAG))?);
            scene.give_control(client, Role::Hero, hero)?;
            director.afflict(scene.now(), hero);
            if index.is_multiple_of(BOTS_PER_PET) {
                director.add_pet(scene, hero)?;
            }
            bots.insert(client, Bot::new(scene.terrain().clone(), seed, index, true));
        }
        Ok(Self { bots })
    }

    /// Gives each bot a frame, and the scene their requests.
    pub(super) fn play(&mut self, scene: &mut Scene<AnyMap>) {
        for (&client, bot) in &mut self.bots {
            bot.frame(scene.now());
            while let Some(message) = bot.poll_message() {
                if let ClientMessage::Request(wire) = message {
                    _ = scene.handle_request(client, &wire.request);
                }
            }
        }
    }

    pub(super) fn hear(&mut self, client: ClientId, view: &UpdateView<'_>) {
        if let Some(bot) = self.bots.get_mut(&client) {
            bot.receive(view.now, &ServerMessage::Update(view.to_update()));
        }
    }
}
