//! A unit to ask about.

use std::time::Duration;

use move_core::{
    Attributes, Breakdown, Context, Effect, Facing, Fixed, Flee, Follow, Gait, Grants, Heading, Hold, Instant, Look,
    Mode, Mount, MoveError, Mover, OpenGround, Pace, Point, Role, Rules, State, UnitId,
};

use crate::client_id::ClientId;
use crate::units::{Units, set_down};
use crate::visibility::Visibility;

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

    fn body_at(&self, at: Instant) -> &'a Mover {
        self.units.body_at(self.slot(), at).unwrap_or(self.mover)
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
        self.body_at(at).position_at(at)
    }

    /// The same without the height of any flight. See [`Mover::footing_at`].
    pub fn footing_at(&self, at: Instant) -> Point {
        self.body_at(at).footing_at(at)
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
        self.facing_at(self.now)
    }

    /// Its velocity at an instant.
    pub fn velocity_at(&self, at: Instant) -> Point {
        self.body_at(at).velocity_at(at)
    }

    /// Its speed at an instant.
    pub fn speed_at(&self, at: Instant) -> Fixed {
        self.body_at(at).speed_at(at)
    }

    /// The way that it faces at an instant.
    pub fn facing_at(&self, at: Instant) -> Heading {
        self.heading_to_faced_unit(at).unwrap_or_else(|| self.body_at(at).facing_at(at))
    }

    /// `None` if it keeps facing no unit, that one is gone, or the two are on one spot.
    pub(crate) fn heading_to_faced_unit(&self, at: Instant) -> Option<Heading> {
        let Facing::Unit(other) = self.body_at(at).kept_facing_at(at)? else { return None };
        let other = UnitRef { mover: self.units.get(other).ok()?, ..*self };
        Heading::of(other.position_at(at) - self.position_at(at))
    }

    /// The distance to the end of its path.
    pub fn distance_left(&self) -> Fixed {
        self.mover.distance_left_at(self.now)
    }

    /// See [`Mover::legal_speed`].
    pub fn legal_speed(&self) -> Fixed {
        self.mover.legal_speed_at(self.now)
    }

    /// See [`Mover::lateness`].
    pub fn lateness(&self) -> Option<std::time::Duration> {
        self.mover.lateness_at(self.now)
    }

    /// A copy of the whole unit, to save or to try commands on. A passenger's has got off where it is.
    pub fn to_mover(&self) -> Mover {
        let mut mover = self.mover.clone();
        let mut events = Vec::new();
        // Nothing is due, so the ground is never asked.
        let cx = &mut Context::new(&OpenGround, &mut events);
        mover.advance_to(cx, self.now);
        if let Some(since) = self.units.boarded_at(self.slot()) {
            mover.remember_ride(self.body(), since);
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

    /// Its [groups](crate::Unit::groups).
    pub fn groups(&self) -> u32 {
        self.units.groups(self.slot())
    }

    /// Who may see it.
    pub fn visibility(&self) -> Visibility {
        *self.units.visibilities.of(self.slot())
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
    following -> Option<Follow>;
    fleeing -> Option<Flee>;
    is_going_home -> bool;
    kept_facing -> Option<Facing>;
    radius -> u32;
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
