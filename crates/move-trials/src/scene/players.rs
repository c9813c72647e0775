//! Real clients at the far end of the wire, whose requests arrive whenever the input says.

use move_client::{Client, Settings};
use move_core::{Instant, Jump, Notice, Request, Role, UnitId, UpdateView};
use move_nav::Grid;
use move_net::{decode_update, encode_update};
use move_scene::{ClientId, Scene};

use super::input::{self, Cheater};
use super::world;
use crate::dice::Dice;

#[derive(Debug)]
pub(super) struct Player {
    pub(super) id: ClientId,
    pub(super) client: Client<Grid>,
    pub(super) cheater: Cheater,
}

#[derive(Debug, Default)]
pub(super) struct Players(Vec<Player>);

impl Players {
    pub(super) fn get(&mut self, id: ClientId, grid: &Grid) -> &mut Player {
        let place = self.0.iter().position(|player| player.id == id).unwrap_or(self.0.len());
        if place == self.0.len() {
            self.0.push(Player {
                id,
                client: Client::new(grid.clone(), Settings::default()),
                cheater: Cheater::default(),
            });
        }
        &mut self.0[place]
    }

    pub(super) fn forget_view(&mut self, id: ClientId) {
        self.0.iter_mut().filter(|player| player.id == id).for_each(|player| player.client.reconnect());
    }

    pub(super) fn take_terrain(&mut self, grid: &Grid) {
        self.0.iter_mut().for_each(|player| player.client.edit_terrain(|old| old.clone_from(grid)));
    }

    /// Sends every client its news, and checks that it then sees the units that the scene says it does.
    pub(super) fn publish(&mut self, scene: &mut Scene<Grid>, client_now: Instant) {
        self.0.retain(|player| scene.clients().any(|id| id == player.id));
        self.0.iter_mut().for_each(|player| player.client.advance_to(client_now));
        let frames: Vec<_> = scene.publish().map(|(id, view)| (id, encode(&view))).collect();
        for (id, bytes) in frames {
            let update = decode_update(&bytes).expect("a client can decode what a scene publishes");
            trace!("  to {id}: {update:?}");
            let player = self.get(id, scene.terrain());
            for (role, notice) in &update.notices {
                if let (Role::Hero, Notice::Correction(correction)) = (role, notice) {
                    player.cheater.revision = correction.revision;
                }
            }
            player.client.advance_to(client_now);
            player.client.handle_update(&update);
        }
        for Player { id, client, .. } in &self.0 {
            for unit in scene.units() {
                let is_visible = scene.visible(*id).contains(&unit.id().slot);
                assert_eq!(client.observed_pose(unit.id()).is_some(), is_visible, "{id} and unit {}", unit.id());
            }
        }
    }
}

fn encode(view: &UpdateView<'_>) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_update(&view.to_update(), &mut bytes);
    bytes
}

/// Something that a player does with mouse or stick.
pub(crate) fn play(dice: &mut Dice, client: &mut Client<Grid>) {
    let (role, spot) = (input::role(dice), world::spot(dice, client.terrain()));
    let choice = dice.below(15);
    let result = match choice {
        0..=2 => client.travel(role, spot),
        3..=4 => client.steer(role, Some(dice.heading()).filter(|_| !dice.one_in(6))),
        5 => client.stop(role),
        6 => client.jump(role),
        7 => client.jump_to(role, Jump::new(spot, dice.span(), dice.signed(200))),
        8..=9 => client.set_gait(role, dice.gait_parts()),
        10 => client.face(role, dice.heading()),
        12 => client.keep_facing(role, dice.heading()),
        13 => client.keep_facing(role, UnitId::new(dice.below(3))),
        14 => client.stop_facing(role),
        _ => client.pass_through(role, dice.signed(2)),
    };
    trace!("play {choice} as {role} at {spot:?}: {result:?}");
}

/// A client never sends what the decoder would refuse.
pub(crate) fn poll_request(client: &mut Client<Grid>) -> Option<Request> {
    client.poll_request().inspect(|request| assert_eq!(request.validate(), Ok(()), "a client sent {request:?}"))
}
