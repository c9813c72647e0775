//! What a server sends one client after a tick.

use alloc::vec::Vec;

use crate::{Gait, GroundNews, Hold, Instant, Movement, Notice, Role, UnitId};

/// How to show a unit, besides where it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Look {
    /// Its gait, which it keeps at rest.
    pub gait: Gait,
    /// The mount or vehicle to show.
    pub mount: Option<u32>,
    /// It runs on the spot against a wall.
    pub near_block: bool,
    /// It is in wander mode.
    pub wandering: bool,
    /// Why it cannot move.
    pub hold: Option<Hold>,
    /// The slot of the unit that carries it, whose position it has.
    pub carrier: Option<u32>,
    /// The last `pass_through_param` that its client sent.
    pub pass_through: Option<i32>,
    /// The unit that it keeps facing. An observer that does not see that one goes by its movement.
    #[cfg_attr(feature = "serde", serde(default))]
    pub faces: Option<UnitId>,
}

/// All that an observer knows of a unit. Each replaces the one before.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sighting {
    /// The unit. The wire carries the generation only when it enters.
    pub unit: UnitId,
    /// A number of the host's own, such as which model to draw. The wire carries it only when the unit enters.
    pub tag: u32,
    /// How to show it.
    pub look: Look,
    /// Its motion.
    pub movement: Movement,
}

/// One client's news. Apply the parts in the order listed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Update {
    /// The server's clock.
    pub now: Instant,
    /// For the client's own units.
    pub notices: Vec<(Role, Notice)>,
    /// The slots of units that are out of view.
    pub left: Vec<u32>,
    /// Units that came into view.
    pub entered: Vec<Sighting>,
    /// Units in view that changed.
    pub changed: Vec<Sighting>,
    /// Changes to the ground. Apply these before all else.
    #[cfg_attr(feature = "serde", serde(default))]
    pub ground: Option<GroundNews>,
    /// The client's echo is too old, so it hears nothing of other units for now.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_withheld: bool,
}

/// An [`Update`] that borrows from a table shared by all observers, so that a sighting need be encoded only once.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct UpdateView<'a> {
    /// The server's clock.
    pub now: Instant,
    /// For the client's own units.
    pub notices: &'a [(Role, Notice)],
    /// The slots of units that are out of view.
    pub left: &'a [u32],
    /// The slots of units that came into view.
    pub entered: &'a [u32],
    /// The slots of units in view that changed.
    pub changed: &'a [u32],
    /// The sightings by slot. It is the same for all the views of one tick.
    pub sightings: &'a [Sighting],
    /// Changes to the ground.
    pub ground: Option<&'a GroundNews>,
    /// The client's echo is too old, so it hears nothing of other units for now.
    pub is_withheld: bool,
}

impl UpdateView<'_> {
    /// An owned copy. Slots that the table lacks are left out.
    pub fn to_update(&self) -> Update {
        let copy =
            |slots: &[u32]| slots.iter().filter_map(|&slot| self.sightings.get(slot as usize)).cloned().collect();
        let (entered, changed) = (copy(self.entered), copy(self.changed));
        let ground = self.ground.cloned();
        Update {
            now: self.now,
            notices: self.notices.to_vec(),
            left: self.left.to_vec(),
            entered,
            changed,
            ground,
            is_withheld: self.is_withheld,
        }
    }
}
