//! The rival: bevy_replicon sends positions ten times a second, with our scene's visibility.
//!
//! Only its server's work is timed. It is spared moving the units and working out who sees whom, which ours pays for.
//! Real client apps take its messages and acknowledge them.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;
use bevy_replicon::test_app::{ServerTestAppExt, TestClientEntity};
use serde::{Deserialize, Serialize};

use crate::town::{Town, WARM_UP_TICKS};

const TICKS: usize = WARM_UP_TICKS + 60;

#[derive(Component, PartialEq, Serialize, Deserialize)]
struct Position([i32; 3]);

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, RepliconPlugins.set(ServerPlugin::new(PostUpdate))))
        .replicate::<Position>()
        .finish();
    app
}

pub fn mean_tick(town: &Town) -> Duration {
    let mut server = app();
    let bit = server.world_mut().resource_scope(|world, mut filters: Mut<FilterRegistry>| {
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
        })
    });
    let mut clients: Vec<_> = (0..town.players).map(|_| app()).collect();
    clients.iter_mut().for_each(|client| server.connect_client(client));
    let peers: Vec<Entity> = clients.iter().map(|client| **client.world().resource::<TestClientEntity>()).collect();
    let units: Vec<_> = town
        .scene
        .units()
        .map(|unit| server.world_mut().spawn((Replicated, Position(unit.position().round()))).id())
        .collect();
    for &peer in &peers {
        let mut visibility = server.world_mut().get_mut::<ClientVisibility>(peer).unwrap();
        units.iter().for_each(|&unit| visibility.set(unit, bit, false));
    }

    let (mut scene, mut positions, mut sightings, mut total) =
        (town.scene.clone(), Vec::new(), Vec::new(), Duration::ZERO);
    for tick in 0..TICKS {
        town.play(&mut scene, tick);
        for (client, view) in scene.publish() {
            let changes =
                view.left.iter().map(|&slot| (slot, false)).chain(view.entered.iter().map(|&slot| (slot, true)));
            sightings
                .extend(changes.map(|(slot, is_seen)| (peers[client.slot as usize], units[slot as usize], is_seen)));
        }
        if tick % 2 == 0 || tick + 10 < WARM_UP_TICKS {
            continue;
        }
        scene.positions(&mut positions);
        let start = Instant::now();
        for (peer, unit, is_seen) in sightings.drain(..) {
            server.world_mut().get_mut::<ClientVisibility>(peer).unwrap().set(unit, bit, is_seen);
        }
        for (&unit, position) in units.iter().zip(&positions) {
            server.world_mut().get_mut::<Position>(unit).unwrap().set_if_neq(Position(position.round()));
        }
        server.update();
        total += if tick >= WARM_UP_TICKS { start.elapsed() } else { Duration::ZERO };
        for client in &mut clients {
            server.exchange_with_client(client);
            client.update();
            server.exchange_with_client(client);
        }
    }
    for (id, client) in scene.clients().zip(&mut clients) {
        let seen = client.world_mut().query::<&Position>().iter(client.world()).count();
        assert_eq!(seen, scene.visible(id).len(), "both sides must show the same units");
    }
    total / (TICKS - WARM_UP_TICKS) as u32
}
