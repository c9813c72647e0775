//! Changing the ground under the units.

use move_core::{GroundChange, Mover, Terrain};

use super::{Scene, record};
use crate::error::SceneError;
use crate::ground::Checksum;
#[cfg(feature = "save")]
use crate::stored::v2::Input;

impl<T: Terrain> Scene<T> {
    /// Changes parts of the ground, as when a door opens or shuts, and checks every unit against it: see
    /// [`Mover::terrain_changed`]. Make several changes in one call.
    ///
    /// Clients are told, also those that join later. A recording stores only the changes.
    ///
    /// # Errors
    /// If the terrain has no such part or state, or more than [`GroundChange::COUNT_MAX`] parts would differ from the map.
    pub fn change_ground(&mut self, changes: impl IntoIterator<Item = GroundChange>) -> Result<(), SceneError> {
        let changes: Vec<_> = changes.into_iter().take(GroundChange::COUNT_MAX + 1).collect();
        record!(self, Input::ChangeGround { changes: changes.clone() });
        self.ground.change(&mut self.terrain, &changes)?;
        if self.clients.slots.is_empty() {
            self.ground.forget_untold();
        }
        self.check_units_against_ground();
        Ok(())
    }

    /// Changes the ground in any way, and checks every unit against it. Unlike with
    /// [`change_ground`](Self::change_ground), the game tells its clients, a recording stores the whole terrain again,
    /// and clients that join from then on are not told if their map is wrong.
    pub fn edit_terrain<R>(&mut self, edit: impl FnOnce(&mut T) -> R) -> R {
        let result = edit(&mut self.terrain);
        self.ground.checksum = Checksum::Unknown;
        #[cfg(feature = "save")]
        if let Some(recorder) = &mut self.recorder {
            let terrain = recorder.store_terrain(&self.terrain);
            recorder.write(self.now, &self.events, Input::SetTerrain { terrain });
        }
        self.check_units_against_ground();
        result
    }

    fn check_units_against_ground(&mut self) {
        for slot in 0..self.units.movers.len() {
            // A passenger is not where it got on, and an empty slot is no fault.
            if self.units.links[slot].carrier.is_none() {
                let _ = self.change(self.units.id(slot), Mover::terrain_changed);
            }
        }
    }
}
