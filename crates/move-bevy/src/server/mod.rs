//! A server for one scene, with an entity for each connection, player and unit.

mod connections;
mod host;
mod players;
mod units;

use std::marker::PhantomData;

use bevy_app::{App, Plugin, PostUpdate, PreUpdate};
use bevy_ecs::prelude::*;
use move_core::Terrain;

pub use connections::ToPlayer;
pub use host::Host;
pub use players::{GameMessage, Player, PlayerLeft};
pub use units::{Body, ControlledBy, InScene, OrderFailed, Orders, UnitNews};

use crate::wire::close_failed;
use crate::{MoveSystems, Placement, WireClosed};

/// Runs the [`Host<T>`] while there is one. It needs Bevy's `TimePlugin`.
pub struct ServerPlugin<T>(PhantomData<fn(T)>);

impl<T> Default for ServerPlugin<T> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Terrain + Send + Sync + 'static> Plugin for ServerPlugin<T> {
    fn build(&self, app: &mut App) {
        let receiving = (
            close_failed::<ToPlayer>,
            units::adopt::<T>.run_if(resource_added::<Host<T>>),
            connections::tick::<T>,
            players::follow::<T>,
            units::follow::<T>,
        );
        let sending =
            (players::see_off, units::embody::<T>, units::control::<T>, units::obey::<T>, connections::send::<T>);
        let exists = resource_exists::<Host<T>>;
        app.init_resource::<Placement>()
            .init_resource::<units::Waiting>()
            .add_message::<GameMessage>()
            .add_message::<OrderFailed>()
            .add_message::<PlayerLeft>()
            .add_message::<UnitNews>()
            .add_message::<WireClosed>()
            .add_systems(PreUpdate, receiving.chain().run_if(exists).in_set(MoveSystems::Receive))
            .add_systems(PostUpdate, sending.chain().run_if(exists).in_set(MoveSystems::Send));
    }
}
