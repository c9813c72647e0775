//! What a server tells the client that controls a unit.

use alloc::vec::Vec;
use core::time::Duration;

use crate::gait::wire_enum;
use crate::{Gait, Hold, Movement, RefusalCode, Strafe, UnitId, Wading};

/// News for a unit's own client.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Notice {
    /// The client now controls this unit. A status and a correction follow in the same update.
    Spawned(UnitId),
    /// The client no longer controls it.
    Released,
    /// What the unit may do has changed. The client acknowledges it.
    Status(Status),
    /// The unit is not doing what the client asked for.
    Correction(Correction),
    /// A request was refused.
    Refused(Refusal),
}

/// All that a client needs to predict its unit. Each replaces the one before.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Status {
    /// The gaits that are granted, each with its speed: at most 32.
    pub gaits: Vec<GaitPace>,
    /// The gait to take, if the host has changed it.
    pub gait: Option<Gait>,
    /// Why the unit may not move. Another status says when it may again.
    pub hold: Option<Hold>,
    /// How it may jump, if at all.
    pub jump: Option<JumpLimits>,
    /// Requests must ramp.
    pub ramp_required: bool,
    /// Once it is in water, it may not leave it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub water_only: bool,
    /// How much slower it goes sideways and backwards, if at all.
    #[cfg_attr(feature = "serde", serde(default))]
    pub strafe: Option<Strafe>,
    /// For a rider, the highest speed on a path that touches water.
    #[cfg_attr(feature = "serde", serde(default))]
    pub wading_speed: Option<u32>,
    /// Each request must give [`seen`](crate::Request::seen), and an echo is due when that would be this much newer.
    #[cfg_attr(feature = "serde", serde(default))]
    pub echo_every: Option<core::time::Duration>,
}

/// The speed of one gait.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct GaitPace {
    /// The gait.
    pub gait: Gait,
    /// Its target speed. `None` keeps the speed that the unit has.
    pub speed: Option<u32>,
    /// The rate of speeding up. 0 means at once.
    pub acc: u32,
    /// The rate of slowing down, likewise.
    pub dec: u32,
}

impl GaitPace {
    /// A gait with its speed and its rates.
    pub const fn new(gait: Gait, speed: Option<u32>, acc: u32, dec: u32) -> Self {
        Self { gait, speed, acc, dec }
    }
}

/// The largest jump that a client may ask for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct JumpLimits {
    /// Over the ground. Default 600.
    pub distance: u32,
    /// Of the arc. Default 200.
    pub height: u32,
    /// In the air. Default 1 s. The wire carries whole milliseconds.
    pub duration: Duration,
}

impl Default for JumpLimits {
    fn default() -> Self {
        Self { distance: 600, height: 200, duration: Duration::from_secs(1) }
    }
}

/// Puts a client's unit where the server has it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Correction {
    /// Goes into every later request. Those that carry another are dropped quietly. It wraps.
    ///
    /// While the host leads a unit, each new leg comes with the same revision. A client that has sent a move since
    /// ignores those.
    pub revision: u32,
    /// Why.
    pub cause: Cause,
    /// What the unit does now.
    pub movement: Movement,
    /// Its gait.
    pub gait: Gait,
    /// It changes whenever the host ends the player's route: by a teleport, another map, or a walk or a stop of its
    /// own. A client that missed that correction can tell from any later one. Older servers send none.
    #[cfg_attr(feature = "serde", serde(default))]
    pub route_epoch: Option<u32>,
    /// After a reconnection, what the client may still claim of the moves that were lost.
    #[cfg_attr(feature = "serde", serde(default))]
    pub resume: Option<Resume>,
    /// The water that is open to a unit which has begun to wade out.
    #[cfg_attr(feature = "serde", serde(default))]
    pub wading: Option<Wading>,
}

/// How far a client that comes back may be from where the server has its unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Resume {
    /// Only reconnections have raised the revision since this one. A client with an older one has missed something.
    pub revision: u32,
    /// The distance that its credit pays for.
    pub reach: u32,
}

impl Resume {
    /// A reach for a client that has this revision.
    pub const fn new(revision: u32, reach: u32) -> Self {
        Self { revision, reach }
    }
}

wire_enum! {
    /// Why a correction was sent.
    Cause {
        /// The client was given control.
        #[default]
        Spawn = 0, "spawn";
        /// A request was not believed. Its refusal comes first.
        PullBack = 1, "pull_back";
        /// A root or another hold.
        Hold = 2, "hold";
        /// The host made the unit jump or make a special move.
        Forced = 3, "forced";
        /// A teleport.
        Teleport = 4, "teleport";
        /// The host walks or has stopped the unit. The client may take over again.
        Led = 5, "led";
        /// The ground closed across the path.
        Terrain = 6, "terrain";
    }
}

/// A refusal, as its client sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Refusal {
    /// The reason.
    pub code: RefusalCode,
    /// With [`RefusalCode::CANNOT_MOVE`], what holds the unit.
    pub hold: Option<Hold>,
}

impl From<RefusalCode> for Refusal {
    fn from(code: RefusalCode) -> Self {
        Self { code, hold: None }
    }
}

impl From<crate::MoveError> for Refusal {
    fn from(error: crate::MoveError) -> Self {
        let hold = if let crate::MoveError::CannotMove { hold } = error { Some(hold) } else { None };
        Self { code: error.code(), hold }
    }
}
