//! The scene's state. Each file beside this one adds a group of operations, and this file uses none of them.

mod commands;
mod control;
mod ground;
mod hits;
#[cfg(feature = "save")]
mod party;
mod passengers;
mod population;
mod query;
mod ranges;
#[cfg(feature = "save")]
mod recording;
#[cfg(feature = "save")]
mod save;
mod time;
mod view;
mod visibility;

use move_core::{Context, Event, Instant, Mover, Rules, SpeedTable, Terrain, UnitId};

use crate::clients::Clients;
use crate::error::SceneError;
use crate::ground::Ground;
use crate::hits::Trails;
use crate::interest::Interest;
#[cfg(feature = "save")]
use crate::recorder::Recorder;
use crate::sensors::{Sensors, World};
use crate::units::Units;
#[cfg(feature = "save")]
pub use party::Party;

/// Records an input, if the scene is being recorded. Otherwise the input is not even made.
macro_rules! record {
    ($scene:ident, $input:expr) => {
        #[cfg(feature = "save")]
        if let Some(recorder) = &mut $scene.recorder {
            recorder.write($scene.now, &$scene.events, $input);
        }
    };
}
use record;

/// Many units on one terrain, and the clients that control and watch them. It does no I/O and owns no clock.
///
/// The same calls at the same instants give the same state and events, to the bit, on every platform and however time is
/// cut into ticks. No request can make it panic, and a client is told only of the units that it sees.
///
/// Each tick, a server hands it the [requests](Self::handle_request) that have come, [advances](Self::advance) it,
/// [drains its events](Self::drain_events) and [publishes](Self::publish). A unit costs nothing between its events.
///
/// ```
/// use move_scene::move_core::{OpenGround, Point, Rules};
/// use move_scene::{Scene, Unit};
/// use std::time::Duration;
///
/// let mut smooth = Scene::new(OpenGround, Rules::default());
/// let wolf = smooth.spawn(Unit::at([0, 0, 0]).with_speed(500))?;
/// smooth.travel(wolf, [3000, 0, 4000])?;
/// let mut coarse = smooth.clone();
///
/// (0..2000).for_each(|_| smooth.advance(Duration::from_millis(1)));
/// coarse.advance(Duration::from_secs(2));
/// for scene in [smooth, coarse] {
///     assert_eq!(scene.unit(wolf).unwrap().position(), Point::new(600, 0, 800));
/// }
/// # Ok::<(), move_scene::SceneError>(())
/// ```
#[derive(Debug, Clone)]
pub struct Scene<T> {
    terrain: T,
    ground: Ground,
    table: SpeedTable,
    rules: Rules,
    now: Instant,
    units: Units,
    clients: Clients,
    interest: Interest,
    /// From the first zone or watch on.
    sensors: Option<Box<Sensors>>,
    /// From the first hit check on.
    trails: Option<Box<Trails>>,
    events: Vec<Event>,
    #[cfg(feature = "save")]
    recorder: Option<Box<Recorder<T>>>,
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
            ground: Ground::default(),
            table: SpeedTable::new(),
            rules,
            now,
            units: Units::new(now),
            clients: Clients::default(),
            interest: Interest::default(),
            sensors: None,
            trails: None,
            events: Vec::new(),
            #[cfg(feature = "save")]
            recorder: None,
        }
    }

    /// The scene's clock.
    pub fn now(&self) -> Instant {
        self.now
    }

    /// The ground.
    pub fn terrain(&self) -> &T {
        &self.terrain
    }

    /// The speed table.
    pub fn speed_table(&self) -> &SpeedTable {
        &self.table
    }

    /// The rules for units that clients get control of. [`SetRules`](crate::Command::SetRules) changes one unit's.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Lets `change` at a unit, as of the scene's clock.
    fn change<R>(
        &mut self,
        unit: UnitId,
        change: impl FnOnce(&mut Mover, &mut Context<'_>) -> R,
    ) -> Result<R, SceneError> {
        let result = self.change_in_part(unit, change);
        self.settle();
        result
    }

    /// The same for one step of several. Zones and watches see only the outcome, when the caller settles.
    fn change_in_part<R>(
        &mut self,
        unit: UnitId,
        change: impl FnOnce(&mut Mover, &mut Context<'_>) -> R,
    ) -> Result<R, SceneError> {
        self.units.change(&mut Context::new(&self.terrain, &mut self.events), self.now, unit, change)
    }

    /// Raises the events of zones and watches that a change has caused.
    #[inline]
    fn settle(&mut self) {
        self.with_sensors(Sensors::settle);
    }

    /// `None` if the scene has never had a zone or a watch.
    #[inline]
    fn with_sensors<R>(&mut self, act: impl FnOnce(&mut Sensors, &mut World<'_>) -> R) -> Option<R> {
        let sensors = self.sensors.as_mut()?;
        Some(act(sensors, &mut World { terrain: &self.terrain, units: &mut self.units, events: &mut self.events }))
    }

    /// Runs every unit that is due by the scene's clock.
    fn wake_units(&mut self) {
        let now = self.now;
        if self.with_sensors(|sensors, world| sensors.advance_to(world, now)).is_none() {
            self.units.advance_to(&mut Context::new(&self.terrain, &mut self.events), now);
        }
    }
}
