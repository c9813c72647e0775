//! Between wires and the hub.

use bevy_ecs::prelude::*;
use bevy_time::{Real, Time};
use move_core::Terrain;
use move_server::Connection;

use super::Host;
use crate::Wire;

/// Marks the [`Wire`] to a client. Spawn one for each connection that you accept.
#[derive(Component, Default)]
#[require(Wire)]
pub struct ToPlayer(Option<Connection>);

impl ToPlayer {
    /// The hub's side of it, from the frame after it was spawned: to answer a login, say.
    pub fn connection_mut(&mut self) -> Option<&mut Connection> {
        self.0.as_mut()
    }
}

pub(super) fn tick<T: Terrain + Send + Sync + 'static>(
    mut host: ResMut<Host<T>>,
    time: Res<Time<Real>>,
    mut wires: Query<(&mut ToPlayer, &mut Wire)>,
) -> Result {
    host.now += time.delta();
    let now = host.now;
    // First, so that a long frame is known for the server's pause before any client is taken for silent.
    host.stage.advance_to(now)?;
    for (mut end, mut wire) in &mut wires {
        let connection = end.0.get_or_insert_with(|| host.hub().connect(now));
        wire.read();
        if !wire.incoming.is_empty() {
            connection.handle_bytes(now, &wire.incoming);
            wire.incoming.clear();
        }
        connection.advance_to(now);
    }
    Ok(())
}

pub(super) fn send<T: Terrain + Send + Sync + 'static>(_: Res<Host<T>>, mut wires: Query<(&mut ToPlayer, &mut Wire)>) {
    for (mut end, mut wire) in &mut wires {
        let Some(connection) = &mut end.0 else { continue };
        let goodbye = connection.goodbye();
        wire.write();
        while wire.outgoing.is_empty() && connection.take_bytes(&mut wire.outgoing) {
            wire.write();
        }
        if let Some(goodbye) = goodbye {
            wire.fault = Some(goodbye.to_string());
        }
    }
}
