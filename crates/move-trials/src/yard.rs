//! A small map on which mishaps befall units.

use std::time::Duration;

use move_core::{Attributes, Charge, Easing, EventKind, Hold, Jump, Modifier, Panic, Point, Rules, Special, UnitId};
use move_nav::{Cell, Grid, Heights, Surface};
use move_scene::{Command, Scene, Unit, UnitRef};

use crate::dice::Dice;

const SIDE: u32 = 24;

/// Walls and doors stand only in every fourth column, and never in its first row, so all open ground is joined.
pub(crate) struct Yard<'a> {
    pub(crate) scene: Scene<Grid>,
    pub(crate) dice: Dice<'a>,
}

impl<'a> Yard<'a> {
    pub(crate) fn new(bytes: &'a [u8], heights: Heights) -> Self {
        let mut dice = Dice::new(bytes);
        let walls: u128 = dice.any();
        let is_wall = |Cell { column, row }| column % 4 == 2 && row > 0 && walls >> ((column * 5 + row) % 128) & 1 == 1;
        let grid = Grid::from_fn(SIDE, SIDE, |cell| if is_wall(cell) { Surface::Wall } else { Surface::Ground });
        Self { scene: Scene::new(grid.unwrap().with_heights(heights), Rules::default()), dice }
    }

    pub(crate) fn spot(&mut self) -> Point {
        let x = self.dice.below(SIDE / 4) * 400 + 1 + self.dice.below(198);
        let z = 1 + self.dice.below(SIDE * 100 - 2);
        Point::new(x as i32, 0, z as i32).on_ground(self.scene.terrain())
    }

    pub(crate) fn span(&mut self) -> Duration {
        Duration::from_millis(self.dice.below(1500).into())
    }

    pub(crate) fn spawn(&mut self, speed: u32) -> UnitId {
        let rate = self.dice.pick(&[0, 3000, 1000]);
        let unit = Unit::at(self.spot()).with_attributes(Attributes::from_speed(speed as i32).with_ramps(rate, rate));
        self.scene.spawn(unit.with_radius(self.dice.below(50))).unwrap()
    }

    pub(crate) fn unit(&self, unit: UnitId) -> UnitRef<'_> {
        self.scene.unit(unit).unwrap()
    }

    /// A refusal is as good a mishap as any.
    pub(crate) fn order(&mut self, unit: UnitId, command: impl Into<Command>) {
        let command = command.into();
        trace!("{}: {unit} {command:?}", self.scene.now());
        let _ = self.scene.command(unit, command);
    }

    pub(crate) fn wait(&mut self, span: Duration) -> Vec<EventKind> {
        self.scene.advance(span);
        let events = self.scene.drain_events().inspect(|event| trace!("  {event:?}"));
        events.map(|event| event.kind).collect()
    }

    /// Something that interrupts a unit without taking its orders away, and then some time.
    pub(crate) fn mishap(&mut self, unit: UnitId, other: UnitId) -> Vec<EventKind> {
        let spot = self.spot();
        let span = self.span();
        let distance = self.dice.below(900);
        match self.dice.below(9) {
            0 => self.order(unit, Command::Hold(Hold::Root, Some(span))),
            1 => self.order(unit, Special::knockback(spot, distance, span).ease(Easing::Out)),
            2 => self.order(unit, Jump::new(spot, span, 200)),
            3 => self.order(unit, Special::leap(spot, span, 300)),
            4 => self.order(unit, Panic::fear(spot, span)),
            5 => self.order(unit, Charge::at(other, distance / 8, span)),
            6 => self.order(unit, Special::blink(distance)),
            7 => {
                self.order(unit, Command::AddModifier { key: 1, modifier: Modifier::percent(-70), lasting: Some(span) })
            }
            _ => self.swing_door(),
        }
        let span = self.span() / self.dice.pick(&[1, 10]);
        self.wait(span)
    }

    /// Never onto a unit, which would be trapped.
    fn swing_door(&mut self) {
        let cell = Cell::new(self.dice.below(SIDE / 4) * 4 + 2, 1 + self.dice.below(SIDE - 1));
        let centre = self.scene.terrain().centre(cell);
        if self.scene.units().all(|unit| !unit.position().is_within(75.into(), centre)) {
            let surface = self.dice.pick(&[Surface::Wall, Surface::Wall, Surface::Ground]);
            trace!("{}: {cell:?} is {surface:?}", self.scene.now());
            self.scene.edit_terrain(|grid| grid.set_surface(cell, surface)).unwrap();
        }
    }
}
