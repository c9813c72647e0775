//! The game that `serve` runs: a hero for each player and some wandering units.

mod luggage;
mod plugin;
mod realm;
mod recorder;
pub(crate) mod recordings;
mod settings;
mod tokens;
mod town;

use move_nav::{AnyMap, Grid};

use crate::play::Director;
use crate::server::World;
pub use plugin::Plugin;
pub(crate) use plugin::{Addon, Map};
pub(crate) use realm::Realm;
pub use settings::Settings;
pub(crate) use tokens::{Claims, Signer};
use town::{Site, Town};

/// A world for each scene of `settings`, each with the plugin that `plugin` makes from its number.
///
/// A player who sends the game message `scene N` is handed to that scene in mid-move. Other game messages go to the plugin.
///
/// # Errors
/// If a setting is wrong, or the map has no ground.
pub fn worlds<P: Plugin + 'static>(
    grid: &Grid,
    settings: &Settings,
    plugin: impl FnMut(u32) -> P,
) -> anyhow::Result<Vec<Box<dyn World>>> {
    worlds_on(grid, settings, plugin)
}

pub(crate) fn worlds_on<T: Map, P: Addon<T>>(
    map: &T,
    settings: &Settings,
    mut plugin: impl FnMut(u32) -> P,
) -> anyhow::Result<Vec<Box<dyn World>>> {
    settings.validate()?;
    let site = Site { map: map.clone(), director: Director::new(map, settings.seed)? };
    let world =
        |number| Ok(Box::new(Town::new(&site, settings, number, move_core::Instant::ZERO, plugin(number))?) as _);
    (0..settings.scenes).map(world).collect()
}

impl Addon<AnyMap> for () {}
