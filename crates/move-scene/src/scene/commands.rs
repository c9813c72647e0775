//! The host's commands: to one unit, and to the speed table that all of them share.

use move_core::{Aim, Context, Hold, Move, Mover, Point, SpeedTable, Terrain, UnitId};

use super::{Scene, record};
use crate::command::Command;
use crate::error::SceneError;
#[cfg(feature = "save")]
use crate::stored::v2::Input;

impl<T: Terrain> Scene<T> {
    /// Tells a unit what to do, as of the scene's clock. A command that is refused changes nothing.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
    /// scene.command(wolf, Command::Hold(Hold::Root, Some(Duration::from_secs(1))))?;
    /// assert!(scene.command(wolf, Move::to([500, 0, 0])).is_err());
    ///
    /// scene.advance(Duration::from_secs(1));
    /// assert!(scene.command(wolf, Move::to([500, 0, 0])).is_ok());
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the unit, or another that the command names, is unknown, or the unit refuses.
    pub fn command(&mut self, unit: UnitId, command: impl Into<Command>) -> Result<(), SceneError> {
        let mut command = command.into();
        let slot = unit.slot as usize;
        record!(self, Input::Command { unit: unit.into(), command: command.clone() });
        self.units.get(unit)?;
        command.other_unit().map(|other| self.units.get(other)).transpose()?;
        let mut target = None;
        let faced = self.unit(unit).and_then(|unit| unit.heading_to_faced_unit(self.now));
        match command {
            Command::Charge(charge) => target = self.units.body(charge.target.slot as usize).cloned(),
            Command::Teleport(to) if to.is_in_range() => self.set_down(slot),
            Command::Release(Hold::Carried) => self.set_down(slot),
            Command::SetRules(_) => {
                if let Some((client, _)) = self.units.owners.get(&unit.slot) {
                    self.clients.slots[client.slot as usize].observer.rules_changed();
                }
            }
            // The mover does not know where the unit that it faces is.
            Command::Special(ref mut special) => {
                if let (Aim::Ahead(distance), Some(heading)) = (special.aim, faced) {
                    let to = self.units.get(unit)?.footing_at(self.now) + heading.step(distance.into());
                    special.aim = Aim::To(to.on_ground(&self.terrain));
                }
            }
            _ => {}
        }
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        self.units.change(cx, self.now, unit, |mover, cx| {
            command.apply(mover, cx, &self.table, target.as_ref())?;
            // A unit that no longer faces another must not snap back to how it stood before.
            if let Some(heading) = faced.filter(|_| mover.kept_facing().is_none() && !mover.is_moving()) {
                mover.face(cx, heading);
            }
            Ok::<(), SceneError>(())
        })??;
        match command {
            Command::Mount(mount) => self.unseat_beyond(slot, mount.seats.into()),
            Command::Dismount | Command::Hold(Hold::Death, _) => self.unseat_beyond(slot, 0),
            // The first plan is due at once.
            Command::Follow(_) | Command::Flee(_) => self.advance_to(self.now),
            _ => {}
        }
        self.settle();
        Ok(())
    }

    /// Sends a unit to a goal by whatever route the terrain finds. It sets off at once, and its arrival is known from then.
    ///
    /// ```
    /// # use move_scene::{move_core::*, *};
    /// # let mut scene = Scene::new(OpenGround, Rules::default());
    /// let wolf = scene.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
    /// scene.travel(wolf, [3000, 0, 4000])?;
    /// assert_eq!(scene.unit(wolf).unwrap().arrival(), Some(Instant::from_millis(10_000)));
    /// # Ok::<(), move_scene::SceneError>(())
    /// ```
    ///
    /// # Errors
    /// If the unit is unknown or may not move, or there is no route.
    pub fn travel(&mut self, unit: UnitId, goal: impl Into<Point>) -> Result<(), SceneError> {
        self.command(unit, Move::route_to(goal))
    }

    /// Sets a passenger down where its carrier is. A unit that is no passenger stays as it is.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn alight(&mut self, passenger: UnitId) -> Result<(), SceneError> {
        self.command(passenger, Command::Release(Hold::Carried))
    }

    /// Replaces the speed table. Units that have rows of the old one take the new ones at once.
    ///
    /// # Errors
    /// If it lacks an id that some unit has.
    pub fn set_speed_table(&mut self, table: SpeedTable) -> Result<(), SceneError> {
        record!(self, Input::SetSpeedTable { table: table.clone() });
        let ids = self.units.movers.iter().flatten().flat_map(Mover::effects).filter_map(|effect| effect.id());
        ids.into_iter().try_for_each(|id| table.rows(id).map(drop))?;
        self.change_all(|mover, cx| {
            if mover.effects().iter().any(|effect| effect.id().is_some()) {
                mover.reload_table(cx, &table).expect("every id is in the table");
            }
        });
        self.table = table;
        Ok(())
    }

    fn change_all(&mut self, mut change: impl FnMut(&mut Mover, &mut Context<'_>)) {
        for slot in 0..self.units.movers.len() {
            // An empty slot is no fault.
            let _ = self.change(self.units.id(slot), &mut change);
        }
    }
}
