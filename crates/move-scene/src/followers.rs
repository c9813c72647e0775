//! Who looks at whom: the units that follow, flee from or charge at each unit.

use std::collections::BTreeSet;

use move_core::Mover;

/// What a change to a mover may alter that others need to know of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Standing {
    pub(crate) edition: u32,
    /// The slot of the unit that it looks at.
    pub(crate) leader: Option<u32>,
}

impl Standing {
    #[inline]
    pub(crate) fn of(mover: &Mover) -> Self {
        Self { edition: mover.edition(), leader: mover.next_replan().map(|(leader, _)| leader.slot) }
    }
}

/// The slots of a leader and a follower. It is worked out from the movers, and so is not saved.
#[derive(Debug, Clone, Default)]
pub(crate) struct Followers(BTreeSet<(u32, u32)>);

impl Followers {
    #[inline]
    pub(crate) fn change_leader(&mut self, follower: usize, old: Option<u32>, new: Option<u32>) {
        if old != new {
            old.into_iter().for_each(|old| _ = self.0.remove(&(old, follower as u32)));
            self.0.extend(new.map(|new| (new, follower as u32)));
        }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// By slot.
    pub(crate) fn of(&self, leader: usize) -> impl Iterator<Item = usize> {
        self.0.range((leader as u32, 0)..=(leader as u32, u32::MAX)).map(|&(_, follower)| follower as usize)
    }
}
