//! Every unit's visibility, by slot.

use std::collections::BTreeSet;

use crate::error::SceneError;
use crate::visibility::{GIANTS_MAX, Visibility};

#[derive(Debug, Clone, Default)]
pub(crate) struct Visibilities {
    /// As far as the last unit that has had one of its own.
    by_slot: Vec<Visibility>,
    giants: BTreeSet<u32>,
}

impl Visibilities {
    /// Whether no unit has ever had one of its own.
    pub(crate) fn are_plain(&self) -> bool {
        self.by_slot.is_empty()
    }

    #[inline]
    pub(crate) fn of(&self, slot: usize) -> &Visibility {
        self.by_slot.get(slot).unwrap_or(&Visibility::PLAIN)
    }

    /// The units that are seen from afar.
    pub(crate) fn giants(&self) -> impl Iterator<Item = u32> {
        self.giants.iter().copied()
    }

    pub(crate) fn check(&self, slot: usize, visibility: &Visibility) -> Result<(), SceneError> {
        visibility.validate()?;
        if visibility.seen_from > 0 && self.giants.len() >= GIANTS_MAX && !self.giants.contains(&(slot as u32)) {
            return Err(SceneError::Full { what: "units that are seen from afar", limit: GIANTS_MAX });
        }
        Ok(())
    }

    pub(crate) fn set(&mut self, slot: usize, visibility: Visibility) {
        if visibility == *self.of(slot) {
            return;
        }
        self.by_slot.resize(self.by_slot.len().max(slot + 1), Visibility::PLAIN);
        self.by_slot[slot] = visibility;
        if visibility.seen_from > 0 {
            self.giants.insert(slot as u32);
        } else {
            self.giants.remove(&(slot as u32));
        }
    }
}
