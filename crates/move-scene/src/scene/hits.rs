//! Hit checks, and the instant to make them at.

use std::time::Duration;

use move_core::{HISTORY, Instant, Terrain, UnitId};

use super::Scene;
use crate::error::SceneError;
use crate::hits::{Hit, Trails};
use crate::unit_ref::UnitRef;

impl<T: Terrain> Scene<T> {
    /// The units that a [`Hit`] finds, nearest to its origin first, and by slot where that is equal.
    ///
    /// It changes nothing that can be seen: `&mut` lets it keep an index. The first call looks at every unit. Later ones
    /// look at those near the shape, those that changed their plan since, and each moving unit every four seconds.
    ///
    /// # Errors
    /// If its shape is bad or out of range, it is for no group, or its instant is not within the last [`HISTORY`].
    pub fn hits(&mut self, hit: Hit) -> Result<Vec<UnitId>, SceneError> {
        let check = hit.check(self.now)?;
        let trails = self.trails.get_or_insert_with(|| Box::new(Trails::new(&mut self.units)));
        trails.update(&mut self.units, self.now);
        let mut found = Vec::new();
        trails.search(check.bounds(), check.filter, |slot| {
            let unit = self.units.id(slot);
            let Ok(mover) = self.units.get(unit) else { return };
            let seen = UnitRef { units: &self.units, mover, now: self.now };
            found.extend(check.rank(&self.terrain, seen).map(|rank| (rank, unit)));
        });
        found.sort_unstable();
        Ok(found.into_iter().map(|(_, unit)| unit).collect())
    }

    /// The instant at which a client was showing other units when it sent what has just arrived: half its `round_trip`
    /// ago, less its `delay_others` setting, which is 45 ms by default. Give it to [`Hit::at`].
    ///
    /// A scene owns no clock, so the host measures the round trip. Whatever the numbers, the answer is at most
    /// [`HISTORY`] ago.
    pub fn seen_at(&self, round_trip: Duration, delay_others: Duration) -> Instant {
        self.now - (round_trip / 2).saturating_add(delay_others).min(HISTORY)
    }
}
