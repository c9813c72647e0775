//! The scene: its clock, its units and the host's commands.

use std::time::Duration;

use move_core::{
    Context, Event, Fixed, Grants, Heading, Hold, Instant, Move, Mover, Point, Rules, SpeedTable, Terrain, UnitId,
};

use crate::client::Clients;
use crate::interest::Interest;
#[cfg(feature = "save")]
use crate::record::{Input, Recorder};
use crate::units::Units;
use crate::{Command, SceneError, Unit, UnitRef};

/// Records an input, if the scene is being recorded.
macro_rules! record {
    ($scene:ident, $input:expr) => {
        #[cfg(feature = "save")]
        if $scene.recorder.is_some() {
            $scene.record($input);
        }
    };
}
pub(crate) use record;

/// Many units on one terrain, and the clients that control and watch them. It does no I/O and owns no clock.
///
/// Each tick, a server hands it the [requests](Self::handle_request) that have come, [advances](Self::advance) it,
/// [drains its events](Self::drain_events) and [publishes](Self::publish). A unit costs nothing between its events.
#[derive(Debug, Clone)]
pub struct Scene<T> {
    pub(crate) terrain: T,
    pub(crate) table: SpeedTable,
    pub(crate) rules: Rules,
    pub(crate) now: Instant,
    pub(crate) units: Units,
    pub(crate) clients: Clients,
    pub(crate) interest: Interest,
    pub(crate) events: Vec<Event>,
    #[cfg(feature = "save")]
    pub(crate) recorder: Option<Box<Recorder<T>>>,
}

impl<T: Terrain> Scene<T> {
    /// An empty scene with its clock at zero. `rules` are for the units that clients get control of.
    pub fn new(terrain: T, rules: Rules) -> Self {
        Self::starting_at(Instant::ZERO, terrain, rules)
    }

    /// An empty scene with its clock at `now`.
    pub fn starting_at(now: Instant, terrain: T, rules: Rules) -> Self {
        Self {
            terrain,
            table: SpeedTable::new(),
            rules,
            now,
            units: Units::new(now),
            clients: Clients::default(),
            interest: Interest::default(),
            events: Vec::new(),
            #[cfg(feature = "save")]
            recorder: None,
        }
    }

    /// The scene's clock.
    pub fn now(&self) -> Instant {
        self.now
    }

    /// Lets time pass. Units' state and events are the same to the bit however it is cut up.
    pub fn advance(&mut self, span: Duration) {
        self.advance_to(self.now + span);
    }

    /// Lets time pass until `to`. An earlier instant does nothing.
    pub fn advance_to(&mut self, to: Instant) {
        self.now = self.now.max(to);
        self.units.advance_to(&mut Context::new(&self.terrain, &mut self.events), self.now);
        #[cfg(feature = "save")]
        self.record_time();
    }

    /// What has happened since the last call, in order of time. Events are kept until they are drained, so do it each tick.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        #[cfg(feature = "save")]
        self.record_drain();
        self.events.drain(..)
    }

    /// Adds a unit, at rest.
    ///
    /// # Errors
    /// If the position is out of range, the gaits' id is unknown, or the scene is full.
    pub fn spawn(&mut self, unit: Unit) -> Result<UnitId, SceneError> {
        record!(self, Input::Spawn(unit));
        let id = self.units.next_id()?;
        let mut mover = Mover::new(id, self.now, unit.position, unit.attributes)?;
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        if let Some(gaits) = unit.gait_speeds {
            mover.set_gait_speeds(cx, &self.table, gaits)?;
        }
        if unit.grants != Grants::default() {
            mover.set_grants(cx, unit.grants);
        }
        if unit.facing != Heading::default() {
            mover.face(cx, unit.facing);
        }
        self.units.insert(mover, unit.tag);
        Ok(id)
    }

    /// Removes a unit. Its move ends, its passengers get off, and its client and observers are told.
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn despawn(&mut self, unit: UnitId) -> Result<(), SceneError> {
        record!(self, Input::Despawn(unit));
        self.take_out(unit)?.remove(&mut Context::new(&self.terrain, &mut self.events));
        Ok(())
    }

    /// Like [`despawn`](Self::despawn), but hands the unit over in mid-move, for another scene to [`adopt`](Self::adopt).
    ///
    /// # Errors
    /// If the unit is unknown.
    pub fn extract(&mut self, unit: UnitId) -> Result<Mover, SceneError> {
        record!(self, Input::Extract(unit));
        self.take_out(unit)
    }

    fn take_out(&mut self, unit: UnitId) -> Result<Mover, SceneError> {
        self.change(unit, |_, _| ())?;
        let slot = unit.slot as usize;
        self.set_down(slot);
        self.unseat_beyond(slot, 0);
        self.disown(slot);
        self.interest.forget_unit(slot, &mut self.clients);
        self.units.remove(slot).ok_or(SceneError::UnknownUnit(unit))
    }

    /// Takes in a unit from another scene or a save. It goes on from this scene's instant as it would have from its own,
    /// as far as this terrain allows. To control it here, a client needs [`give_control`](Self::give_control).
    ///
    /// # Errors
    /// If the scene is full.
    pub fn adopt(&mut self, mut mover: Mover, tag: u32) -> Result<UnitId, SceneError> {
        record!(self, Input::Adopt(mover.save(), tag));
        let id = self.units.next_id()?;
        mover.transfer(id, self.now);
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        mover.advance_to(cx, self.now);
        mover.terrain_changed(cx);
        self.units.insert(mover, tag);
        Ok(id)
    }

    /// Tells a unit what to do, as of the scene's clock.
    ///
    /// # Errors
    /// If the unit, or a leader to follow, is unknown, or the unit refuses.
    pub fn command(&mut self, unit: UnitId, command: impl Into<Command>) -> Result<(), SceneError> {
        let (command, slot) = (command.into(), unit.slot as usize);
        record!(self, Input::Command(unit, command.clone()));
        self.units.get(unit)?;
        match command {
            Command::Follow(follow) => drop(self.units.get(follow.leader)?),
            Command::Teleport(to) if to.is_in_range() => self.set_down(slot),
            Command::Release(Hold::Carried) => self.set_down(slot),
            _ => {}
        }
        let cx = &mut Context::new(&self.terrain, &mut self.events);
        self.units.change(cx, self.now, unit, |mover, cx| command.apply(mover, cx, &self.table))??;
        match command {
            Command::Mount(mount) => self.unseat_beyond(slot, mount.seats.into()),
            Command::Dismount => self.unseat_beyond(slot, 0),
            // The first plan is due at once.
            Command::Follow(_) => self.advance_to(self.now),
            _ => {}
        }
        Ok(())
    }

    /// Sends a unit to a goal by whatever route the terrain finds.
    ///
    /// # Errors
    /// If the unit is unknown or may not move, or there is no route.
    pub fn travel(&mut self, unit: UnitId, goal: impl Into<Point>) -> Result<(), SceneError> {
        self.command(unit, Move::route_to(goal))
    }

    pub(crate) fn change<R>(
        &mut self,
        unit: UnitId,
        change: impl FnOnce(&mut Mover, &mut Context<'_>) -> R,
    ) -> Result<R, SceneError> {
        self.units.change(&mut Context::new(&self.terrain, &mut self.events), self.now, unit, change)
    }

    fn change_all(&mut self, mut change: impl FnMut(&mut Mover, &mut Context<'_>)) {
        for slot in 0..self.units.movers.len() {
            // An empty slot is no fault.
            let _ = self.change(self.units.id(slot), &mut change);
        }
    }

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
    pub fn near(&mut self, centre: Point, radius: impl Into<Fixed>) -> impl Iterator<Item = UnitId> {
        let slots = self.interest.near(&mut self.units, self.now, centre, radius.into());
        slots.iter().map(|&slot| self.units.id(slot as usize))
    }

    /// The ground.
    pub fn terrain(&self) -> &T {
        &self.terrain
    }

    /// Changes the ground, as when a door opens or shuts, and checks every unit against it: see
    /// [`Mover::terrain_changed`]. Make several changes in one call. The game tells its clients of them.
    pub fn edit_terrain<R>(&mut self, edit: impl FnOnce(&mut T) -> R) -> R {
        let result = edit(&mut self.terrain);
        record!(self, self.terrain_input());
        for slot in 0..self.units.movers.len() {
            // A passenger is not where it got on, and an empty slot is no fault.
            if self.units.links[slot].carrier.is_none() {
                let _ = self.change(self.units.id(slot), Mover::terrain_changed);
            }
        }
        result
    }

    /// The speed table.
    pub fn speed_table(&self) -> &SpeedTable {
        &self.table
    }

    /// Replaces the speed table. Units that have rows of the old one take the new ones at once.
    ///
    /// # Errors
    /// If it lacks an id that some unit has.
    pub fn set_speed_table(&mut self, table: SpeedTable) -> Result<(), SceneError> {
        record!(self, Input::SetSpeedTable(table.clone()));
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

    /// The rules for units that clients get control of. [`Command::SetRules`] changes one unit's.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }
}
