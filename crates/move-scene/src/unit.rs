//! A unit to spawn, and a unit to ask about.

use std::time::Duration;

use move_core::{
    Attributes, Breakdown, Context, Effect, Fixed, Gait, Grants, Heading, Hold, Instant, Look, Mode, Mount, MoveError,
    Mover, OpenGround, Pace, Point, Role, Rules, State, Terms, UnitId,
};

use crate::ClientId;
use crate::passengers::set_down;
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
    pub gait_speeds: Option<u32>,
    /// What a client that controls it may ask for.
    pub grants: Grants,
    /// A number of the host's own that observers get, such as which model to draw.
    pub tag: u32,
}

impl Unit {
    /// A unit at a point, with no speed yet.
    pub fn at(position: impl Into<Point>) -> Self {
        let (facing, attributes, grants) = Default::default();
        Self { position: position.into(), facing, attributes, gait_speeds: None, grants, tag: 0 }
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

    /// Sets the id of its gaits.
    #[must_use]
    pub fn with_gait_speeds(self, id: u32) -> Self {
        Self { gait_speeds: Some(id), ..self }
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

    /// See [`Mover::legal_speed`].
    pub fn legal_speed(&self) -> Fixed {
        self.mover.legal_speed_at(self.now)
    }

    /// A copy of the whole unit, to save or to try commands on. A passenger's has got off where it is.
    pub fn to_mover(&self) -> Mover {
        let (mut mover, mut events) = (self.mover.clone(), Vec::new());
        // Nothing is due, so the ground is never asked.
        let cx = &mut Context::new(&OpenGround, &mut events);
        mover.advance_to(cx, self.now);
        if self.carrier().is_some() {
            set_down(&mut mover, cx, self.body().footing_at(self.now));
        }
        mover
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

macro_rules! as_the_mover_says {
    ($($name:ident -> $answer:ty;)+) => {
        impl<'a> UnitRef<'a> {$(
            #[doc = concat!("See [`Mover::", stringify!($name), "`].")]
            pub fn $name(&self) -> $answer {
                self.mover.$name()
            }
        )+}
    };
}

// A mover's clock lags the scene's, so only what does not depend on it is passed on.
as_the_mover_says! {
    id -> UnitId;
    mode -> Mode;
    gait -> Gait;
    state -> State;
    is_moving -> bool;
    path -> impl Iterator<Item = Point> + use<'a>;
    arrival -> Option<Instant>;
    next_wake -> Instant;
    next_replan -> Option<(UnitId, Instant)>;
    pace -> Pace;
    attributes -> Attributes;
    effects -> &'a [Effect];
    breakdown -> Breakdown;
    current_mount -> Option<Mount>;
    held_by -> Option<Hold>;
    may_move -> Result<(), MoveError>;
    grants -> Grants;
    rules -> Option<&'a Rules>;
    credit -> Option<Duration>;
}
