//! A unit to spawn, and a unit to ask about.

use std::ops::Deref;

use move_core::{Attributes, Fixed, Grants, Heading, Instant, Look, Mover, Point, Role, Terms, UnitId};

use crate::ClientId;
use crate::units::Units;

/// What to [spawn](crate::Scene::spawn).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Unit {
    /// Where.
    pub position: Point,
    /// Which way it faces.
    pub facing: Heading,
    /// Its own speed.
    pub attributes: Attributes,
    /// The id of its gaits in the scene's speed table.
    pub gaits: Option<u32>,
    /// What a client that controls it may ask for.
    pub grants: Grants,
    /// A number of the host's own that observers get, such as which model to draw.
    pub tag: u32,
}

impl Unit {
    /// A unit at a point, with no speed yet.
    pub fn at(position: impl Into<Point>) -> Self {
        let (facing, attributes, grants) = Default::default();
        Self { position: position.into(), facing, attributes, gaits: None, grants, tag: 0 }
    }

    /// Sets its base speed, in units per second.
    #[must_use]
    pub fn with_speed(mut self, speed: i32) -> Self {
        self.attributes.base = Terms::speed(speed);
        self
    }

    /// Sets all its attributes.
    #[must_use]
    pub fn with_attributes(self, attributes: Attributes) -> Self {
        Self { attributes, ..self }
    }

    /// Sets its gaits.
    #[must_use]
    pub fn with_gaits(self, id: u32) -> Self {
        Self { gaits: Some(id), ..self }
    }

    /// Sets its grants.
    #[must_use]
    pub fn with_grants(self, grants: Grants) -> Self {
        Self { grants, ..self }
    }

    /// Sets its tag.
    #[must_use]
    pub fn with_tag(self, tag: u32) -> Self {
        Self { tag, ..self }
    }
}

/// A unit of a scene, as of the scene's clock. A passenger is where its carrier is.
///
/// It dereferences to its [`Mover`] for everything else: gait, mode, pace, breakdown, arrival and so on.
#[derive(Debug, Clone, Copy)]
pub struct UnitRef<'a> {
    pub(crate) units: &'a Units,
    pub(crate) mover: &'a Mover,
    pub(crate) now: Instant,
}

impl<'a> UnitRef<'a> {
    fn slot(&self) -> usize {
        self.mover.id().slot as usize
    }

    fn body(&self) -> &'a Mover {
        self.units.body(self.slot()).unwrap_or(self.mover)
    }

    /// The scene's clock.
    pub fn now(&self) -> Instant {
        self.now
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.units.position(self.slot(), self.now)
    }

    /// Where it was, up to a second ago, or will be. See [`Mover::position_at`].
    pub fn position_at(&self, at: Instant) -> Point {
        self.body().position_at(at)
    }

    /// Its velocity, in units per second.
    pub fn velocity(&self) -> Point {
        self.body().velocity_at(self.now)
    }

    /// Its speed over the ground.
    pub fn speed(&self) -> Fixed {
        self.body().speed_at(self.now)
    }

    /// The way that it faces.
    pub fn facing(&self) -> Heading {
        self.body().facing_at(self.now)
    }

    /// Its velocity at an instant.
    pub fn velocity_at(&self, at: Instant) -> Point {
        self.body().velocity_at(at)
    }

    /// Its speed at an instant.
    pub fn speed_at(&self, at: Instant) -> Fixed {
        self.body().speed_at(at)
    }

    /// The way that it faces at an instant.
    pub fn facing_at(&self, at: Instant) -> Heading {
        self.body().facing_at(at)
    }

    /// The distance to the end of its path.
    pub fn distance_left(&self) -> Fixed {
        self.mover.distance_left_at(self.now)
    }

    /// How observers should show it.
    pub fn look(&self) -> Look {
        self.units.look(self.mover)
    }

    /// The host's number for it.
    pub fn tag(&self) -> u32 {
        self.units.links[self.slot()].tag
    }

    /// The client that controls it, and as what.
    pub fn owner(&self) -> Option<(ClientId, Role)> {
        self.units.owners.get(&self.mover.id().slot).copied()
    }

    /// The unit that carries it.
    pub fn carrier(&self) -> Option<UnitId> {
        Some(self.body().id()).filter(|&body| body != self.mover.id())
    }

    /// The units that it carries.
    pub fn passengers(&self) -> impl Iterator<Item = UnitId> + use<'a> {
        let units = self.units;
        units.passengers_of(self.slot()).map(move |slot| units.id(slot))
    }
}

impl Deref for UnitRef<'_> {
    type Target = Mover;

    fn deref(&self) -> &Mover {
        self.mover
    }
}
