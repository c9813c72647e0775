//! The orders that a fight needs besides following: charging, fleeing and panic.

use core::time::Duration;

use crate::{Hold, Point, UnitId};

/// The greatest radius of a unit's body.
pub const RADIUS_MAX: u32 = 65_535;

/// A dash at another unit, which ends at the gap from where that unit then is. It is aimed again whenever the target
/// changes its plan, but never goes over twice its first pace plus the target's speed. Walls end it as they end any
/// special move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Charge {
    /// The other unit.
    pub target: UnitId,
    /// How far short of it the charge ends, from edge to edge. A unit that is nearer already stays where it is.
    pub gap: u32,
    /// The time that it takes: at most an hour.
    pub duration: Duration,
}

impl Charge {
    /// A charge at a unit.
    pub fn at(target: UnitId, gap: u32, duration: Duration) -> Self {
        Self { target, gap, duration }
    }
}

/// What a unit flees from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Threat {
    /// A unit, wherever it goes. The fleeing goes on until another order ends it, or that unit is gone.
    Unit(UnitId),
    /// A point. The fleeing ends once the unit is far enough away.
    Point(Point),
}

impl From<UnitId> for Threat {
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

impl From<Point> for Threat {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl From<[i32; 3]> for Threat {
    fn from(point: [i32; 3]) -> Self {
        Self::Point(point.into())
    }
}

/// Running from a threat at full speed, along walls where they are in the way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Flee {
    /// What from.
    pub threat: Threat,
    /// How far away is safe, from centre to centre.
    pub distance: u32,
}

impl Flee {
    /// Flees until it is `distance` away.
    pub fn from(threat: impl Into<Threat>, distance: u32) -> Self {
        Self { threat: threat.into(), distance }
    }
}

/// Which way a unit in a [`Panic`] runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PanicKind {
    /// In a zigzag away from a point, under [`Hold::Fear`].
    Fear {
        /// That point.
        source: Point,
    },
    /// To and fro round where it began, under [`Hold::Confusion`].
    Confusion {
        /// How far it may stray.
        radius: u32,
    },
}

/// A hold under which the unit runs by itself. Neither its client nor the host's walks can steer it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Panic {
    /// Which way it runs.
    pub kind: PanicKind,
    /// How long it lasts, unless its hold is released sooner.
    pub lasting: Duration,
    /// The same seed gives the same legs. Default 0.
    pub seed: u64,
}

impl Panic {
    /// Runs away from `source`.
    pub fn fear(source: impl Into<Point>, lasting: Duration) -> Self {
        Self { kind: PanicKind::Fear { source: source.into() }, lasting, seed: 0 }
    }

    /// Runs about within `radius`.
    pub fn confusion(radius: u32, lasting: Duration) -> Self {
        Self { kind: PanicKind::Confusion { radius }, lasting, seed: 0 }
    }

    /// Sets the seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }
}

impl PanicKind {
    pub(crate) fn hold(self) -> Hold {
        match self {
            Self::Fear { .. } => Hold::Fear,
            Self::Confusion { .. } => Hold::Confusion,
        }
    }
}
