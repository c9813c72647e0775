//! Keeping the client's terrain as the server has it.

use std::collections::BTreeMap;
use std::mem;

use move_core::{GroundChange, GroundNews, Terrain};

#[derive(Debug, Clone, Default)]
pub(crate) struct Ground {
    /// The states in the map of the parts that the server has changed.
    in_map: BTreeMap<u32, u32>,
    /// The map's, once it has been asked for.
    checksum: Option<Option<u64>>,
    /// Its terrain has been changed by the game, so it can no longer be compared.
    is_edited: bool,
    /// The next update is the first of a connection.
    awaits_whole: bool,
}

/// What came of an update.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) has_changed: bool,
    pub(crate) is_wrong_map: bool,
}

impl Ground {
    pub(crate) fn reconnect(&mut self) {
        self.awaits_whole = true;
    }

    /// The game has changed the terrain, or put another map in its place.
    pub(crate) fn note_edit(&mut self) {
        self.checksum = None;
        self.is_edited = !self.in_map.is_empty();
    }

    pub(crate) fn hear(&mut self, terrain: &mut impl Terrain, news: Option<&GroundNews>) -> Outcome {
        let mut outcome = Outcome::default();
        if mem::take(&mut self.awaits_whole) || news.is_some_and(|news| news.is_whole) {
            for (part, state) in mem::take(&mut self.in_map) {
                outcome.has_changed |= terrain.change(GroundChange { part, state }).is_some();
            }
        }
        let Some(news) = news else { return outcome };
        if let Some(servers) = news.checksum.filter(|_| self.in_map.is_empty() && !self.is_edited) {
            let own = *self.checksum.get_or_insert_with(|| terrain.checksum());
            outcome.is_wrong_map = own.is_some_and(|own| own != servers);
        }
        for &change in &news.changes {
            outcome.is_wrong_map |= !self.make(terrain, change);
            outcome.has_changed = true;
        }
        outcome
    }

    /// Returns false if the terrain has no such part or state.
    fn make(&mut self, terrain: &mut impl Terrain, change: GroundChange) -> bool {
        let Some(before) = terrain.change(change) else { return false };
        let in_map = self.in_map.remove(&change.part).unwrap_or(before);
        // A server has no more differences than this, but one update can pass through as many again.
        if in_map != change.state && self.in_map.len() < 2 * GroundChange::COUNT_MAX {
            self.in_map.insert(change.part, in_map);
        }
        true
    }
}
