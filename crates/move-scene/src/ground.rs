//! How a scene's ground differs from its map, which is what its clients are told.

use std::collections::BTreeMap;

use move_core::{GroundChange, GroundNews, Terrain};

use crate::error::SceneError;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Checksum {
    /// It takes a pass over the map, so it waits for a client or a change.
    #[default]
    NotAsked,
    Known(u64),
    /// The terrain has none, or the host has edited it in a way that clients are not told.
    Unknown,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Difference {
    pub(crate) in_map: u32,
    pub(crate) now: u32,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Ground {
    pub(crate) checksum: Checksum,
    /// By part.
    pub(crate) differences: BTreeMap<u32, Difference>,
    /// The states of the parts that have changed since the last publication.
    untold: BTreeMap<u32, u32>,
    /// What the last publication told a client that was new, and every other.
    whole: GroundNews,
    recent: GroundNews,
}

impl Ground {
    pub(crate) fn ask_for_checksum(&mut self, terrain: &impl Terrain) {
        if self.checksum == Checksum::NotAsked {
            self.checksum = terrain.checksum().map_or(Checksum::Unknown, Checksum::Known);
        }
    }

    /// Makes all of the changes, or none.
    pub(crate) fn change(&mut self, terrain: &mut impl Terrain, changes: &[GroundChange]) -> Result<(), SceneError> {
        let full = SceneError::Full { what: "changed parts of its ground", limit: GroundChange::COUNT_MAX };
        if changes.len() > GroundChange::COUNT_MAX {
            return Err(full);
        }
        self.ask_for_checksum(terrain);
        let mut undoing = Vec::new();
        let made = changes.iter().try_for_each(|&change| {
            undoing.push(self.make(terrain, change).ok_or(SceneError::UnknownGround(change))?);
            Ok(())
        });
        let outcome = made.and(if self.differences.len() > GroundChange::COUNT_MAX { Err(full) } else { Ok(()) });
        match outcome {
            Ok(()) => self.untold.extend(changes.iter().map(|change| (change.part, change.state))),
            Err(_) => undoing.into_iter().rev().for_each(|change| _ = self.make(terrain, change)),
        }
        outcome
    }

    /// Returns the change that undoes it.
    fn make(&mut self, terrain: &mut impl Terrain, change: GroundChange) -> Option<GroundChange> {
        let before = terrain.change(change)?;
        let in_map = self.differences.remove(&change.part).map_or(before, |difference| difference.in_map);
        if in_map != change.state {
            self.differences.insert(change.part, Difference { in_map, now: change.state });
        }
        Some(GroundChange { state: before, ..change })
    }

    /// With no client, nobody needs the news. A later one is told the whole.
    pub(crate) fn forget_untold(&mut self) {
        self.untold.clear();
    }

    pub(crate) fn publish(&mut self, has_new_client: bool) {
        let to_change = |(part, state)| GroundChange { part, state };
        let is_too_much = self.untold.len() > GroundChange::COUNT_MAX;
        if has_new_client || is_too_much {
            self.whole.is_whole = true;
            self.whole.checksum = if let Checksum::Known(checksum) = self.checksum { Some(checksum) } else { None };
            self.whole.changes.clear();
            let states = self.differences.iter().map(|(&part, difference)| (part, difference.now));
            self.whole.changes.extend(states.map(to_change));
        }
        self.recent = GroundNews::default();
        self.recent.changes.extend(std::mem::take(&mut self.untold).into_iter().map(to_change));
        if is_too_much {
            self.recent = self.whole.clone();
        }
    }

    /// For one client, as of the last publication.
    #[inline]
    pub(crate) fn news(&self, is_new_client: bool) -> Option<&GroundNews> {
        let news = if is_new_client { &self.whole } else { &self.recent };
        let is_empty = news.changes.is_empty() && news.checksum.is_none() && (is_new_client || !news.is_whole);
        (!is_empty).then_some(news)
    }
}
