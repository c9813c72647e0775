//! What the tests of fights share.

use std::ops::RangeInclusive;
use std::time::Duration;

use move_core::*;
use move_nav::{Cell, Grid, Surface};
use move_scene::*;

use crate::xz;

pub(crate) fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A scene that keeps all its events.
pub(crate) struct Arena {
    pub scene: Scene<Grid>,
    pub events: Vec<Event>,
}

impl Arena {
    /// Open ground of 20,000 by 20,000.
    pub(crate) fn new() -> Self {
        Self::on(Grid::new(200, 200).unwrap())
    }

    pub(crate) fn on(grid: Grid) -> Self {
        Self { scene: Scene::new(grid, Rules::default()), events: Vec::new() }
    }

    pub(crate) fn paint(&mut self, columns: RangeInclusive<u32>, rows: RangeInclusive<u32>, surface: Surface) {
        self.scene.edit_terrain(|grid| {
            for (column, row) in columns.flat_map(|column| rows.clone().map(move |row| (column, row))) {
                grid.set_surface(Cell::new(column, row), surface).unwrap();
            }
        });
    }

    pub(crate) fn unit(&mut self, x: i32, z: i32, speed: i32) -> UnitId {
        self.spawn(Unit::at(xz(x, z)).with_speed(speed))
    }

    pub(crate) fn spawn(&mut self, unit: Unit) -> UnitId {
        self.scene.spawn(unit).unwrap()
    }

    #[track_caller]
    pub(crate) fn order(&mut self, unit: UnitId, command: impl Into<Command>) {
        self.scene.command(unit, command).unwrap();
    }

    pub(crate) fn wait(&mut self, millis: u64) {
        self.scene.advance(ms(millis));
        self.events.extend(self.scene.drain_events());
    }

    /// Waits, and looks every 10 ms.
    pub(crate) fn watch(&mut self, millis: u64, mut look: impl FnMut(&Self)) {
        for _ in 0..millis / 10 {
            self.wait(10);
            look(self);
        }
    }

    pub(crate) fn get(&self, unit: UnitId) -> UnitRef<'_> {
        self.scene.unit(unit).unwrap()
    }

    pub(crate) fn at(&self, unit: UnitId) -> [i32; 3] {
        self.get(unit).position().round()
    }

    pub(crate) fn apart(&self, a: UnitId, b: UnitId) -> f64 {
        self.get(a).position().distance(self.get(b).position()).to_num()
    }

    /// The microseconds of a unit's events of this kind.
    pub(crate) fn times(&self, unit: UnitId, kind: EventKind) -> Vec<i64> {
        let events = self.events.iter().filter(|event| event.unit == unit && event.kind == kind);
        events.map(|event| event.at.as_micros()).collect()
    }

    pub(crate) fn faces(&self, unit: UnitId, other: UnitId) -> bool {
        let towards = Heading::of(self.get(other).position() - self.get(unit).position()).unwrap();
        towards.angle_to(self.get(unit).facing()) <= 2048
    }
}

#[track_caller]
pub(crate) fn assert_near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "got {got}, want {want} ± {tolerance}");
}
