//! How other code adds to the built-in game.

use move_core::{Event, Terrain};
use move_nav::{AnyMap, Grid};
use move_scene::{ClientId, Scene};
use serde::Serialize;

/// Adds to the game of one scene. It runs in that scene's tick, and what it does to the scene is recorded.
pub trait Plugin: Send {
    /// A player's game message, whose bytes are unchecked. What it returns is sent back.
    fn game_message(&mut self, _scene: &mut Scene<Grid>, _from: ClientId, _bytes: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// After the scene has advanced and before its news goes out. What it adds to `outgoing` is sent as game messages.
    fn tick(&mut self, _scene: &mut Scene<Grid>, _events: &[Event], _outgoing: &mut Vec<(ClientId, Vec<u8>)>) {}
}

/// Adds nothing.
impl Plugin for () {}

/// A [`Plugin`] for any terrain.
pub(crate) trait Addon<T>: Send + 'static {
    fn game_message(&mut self, _scene: &mut Scene<T>, _from: ClientId, _bytes: &[u8]) -> Option<Vec<u8>> {
        None
    }

    fn tick(&mut self, _scene: &mut Scene<T>, _events: &[Event], _outgoing: &mut Vec<(ClientId, Vec<u8>)>) {}
}

impl<P: Plugin + 'static> Addon<Grid> for P {
    fn game_message(&mut self, scene: &mut Scene<Grid>, from: ClientId, bytes: &[u8]) -> Option<Vec<u8>> {
        Plugin::game_message(self, scene, from, bytes)
    }

    fn tick(&mut self, scene: &mut Scene<Grid>, events: &[Event], outgoing: &mut Vec<(ClientId, Vec<u8>)>) {
        Plugin::tick(self, scene, events, outgoing);
    }
}

/// What the game can be played on.
pub(crate) trait Map: Terrain + Clone + Into<AnyMap> + Serialize + Send + 'static {}

impl Map for Grid {}
impl Map for AnyMap {}
