//! Asking about the units.

use move_core::{Fixed, Point, Terrain, UnitId};

use super::Scene;
use crate::digest::Digest;
use crate::unit_ref::UnitRef;

impl<T: Terrain> Scene<T> {
    /// A unit, to ask about. `None` if it is gone.
    pub fn unit(&self, unit: UnitId) -> Option<UnitRef<'_>> {
        self.units.get(unit).ok().map(|mover| UnitRef { units: &self.units, mover, now: self.now })
    }

    /// Every unit, by slot.
    pub fn units(&self) -> impl Iterator<Item = UnitRef<'_>> {
        self.units.movers.iter().flatten().map(|mover| UnitRef { units: &self.units, mover, now: self.now })
    }

    /// How many units there are.
    pub fn unit_count(&self) -> usize {
        self.units.count
    }

    /// Replaces the contents of `out` with every position, at the index of its unit's slot. Empty slots get the origin.
    ///
    /// It changes nothing that can be seen: `&mut` lets it keep what it works out for each unit's present leg.
    /// With only a shared reference, ask each of [`units`](Self::units).
    pub fn positions(&mut self, out: &mut Vec<Point>) {
        self.units.positions(self.now, out);
    }

    /// The units that are at most `radius` from `centre` over the ground, by slot.
    ///
    /// The first call after time has passed looks at every moving unit. Others cost only what they find.
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([300, 0, 400]))?;
    /// assert!(scene.near(Point::ZERO, 500).eq([wolf]));
    /// assert_eq!(scene.near(Point::ZERO, 499).count(), 0);
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    pub fn near(&mut self, centre: Point, radius: impl Into<Fixed>) -> impl Iterator<Item = UnitId> {
        let slots = self.interest.near(&mut self.units, self.now, centre, radius.into());
        slots.iter().map(|&slot| self.units.id(slot as usize))
    }

    /// The same, without those that are further than `height` above or below it, such as those on another floor.
    pub fn near_within_height(
        &mut self,
        centre: Point,
        radius: impl Into<Fixed>,
        height: u32,
    ) -> impl Iterator<Item = UnitId> {
        let slots = self.interest.near(&mut self.units, self.now, centre, radius.into());
        let (units, now) = (&self.units, self.now);
        let is_level = move |&slot: &usize| (units.position(slot, now) - centre).y.saturating_abs() <= height;
        slots.iter().map(|&slot| slot as usize).filter(is_level).map(|slot| units.id(slot))
    }
}

impl Digest {
    /// Adds a scene's clock, and each unit's position, velocity, facing, distance left, gait, mode, pace, hold and credit.
    /// Where they are in use, it also adds groups, and who is in each zone and range.
    pub fn add_scene<T: Terrain>(&mut self, scene: &Scene<T>) {
        self.add(scene.now().as_micros());
        scene.units().for_each(|unit| self.add_unit(unit));
        scene.sensors.iter().for_each(|sensors| sensors.add_to(self));
    }
}
