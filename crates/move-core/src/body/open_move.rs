//! A move that was accepted and has not ended.

use crate::motion::Drive;
use crate::{Mode, Pace, Passage, SPEED_MAX, StopReason};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct OpenMove {
    pub(crate) mode: Mode,
    /// Reaching the last point is a stop for this reason, and no arrival.
    pub(crate) ends_as: Option<StopReason>,
    pub(crate) ground: Ground,
    pub(crate) brakes: bool,
    pub(crate) speed_limit: u32,
}

/// What a move makes of the terrain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ground {
    /// Nothing binds it.
    Unchecked,
    /// Only walls bind it.
    Open,
    /// The same, and the unit changes between swimming and standing at each waterline.
    Amphibious,
    /// The shore binds it as a wall would.
    Water,
}

impl Ground {
    pub(crate) fn passage(self) -> Option<Passage> {
        match self {
            Self::Unchecked => None,
            Self::Open | Self::Amphibious => Some(Passage::LandAndWater),
            Self::Water => Some(Passage::Water),
        }
    }
}

impl OpenMove {
    pub(crate) fn new(mode: Mode) -> Self {
        Self { mode, ends_as: None, ground: Ground::Open, brakes: false, speed_limit: SPEED_MAX }
    }

    /// What it aims for at this pace.
    pub(crate) fn drive(self, pace: Pace, is_ramped: bool) -> Drive {
        let drive = Drive::new(pace, is_ramped, self.brakes);
        Drive { target: drive.target.min(self.speed_limit), ..drive }
    }

    pub(crate) fn is_flight(self) -> bool {
        matches!(self.mode, Mode::Jump | Mode::Special)
    }
}
