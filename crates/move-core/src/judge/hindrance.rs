//! What slows a client's track besides its pace: facing another way, and riding through water.

use crate::unit::Unit;
use crate::{Heading, Point};

/// About 25°. The body cuts corners to join its track, so it does not go quite the way that its client does.
const LEEWAY: u16 = 4551;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Hindrance {
    /// The share of its speed that the way it faces leaves it.
    pub(super) percent: u8,
    /// The path is a rider's, and touches water.
    pub(super) is_wet: bool,
}

impl Hindrance {
    pub(super) const NONE: Self = Self { percent: 100, is_wet: false };

    /// For the body itself, on its way through `points`.
    pub(super) fn of_body(unit: &Unit, facing: Heading, points: impl Iterator<Item = Point> + Clone) -> Self {
        let Some(strafe) = unit.pacing.grants().strafe else { return Self::NONE };
        let facings = [0, LEEWAY, LEEWAY.wrapping_neg()].map(|turn| Heading(facing.0.wrapping_add(turn)));
        let percent = facings.into_iter().map(|facing| strafe.percent_along(facing, points.clone())).max();
        Self { percent: percent.unwrap_or(100) as u8, is_wet: false }
    }

    /// What is left of `speed`. It never brings a unit to a halt.
    pub(super) fn slow(self, unit: &Unit, speed: u32) -> u32 {
        if self == Self::NONE {
            return speed;
        }
        let limit = self.is_wet.then(|| unit.pacing.wading_speed()).flatten().unwrap_or(speed);
        let slowed = u64::from(speed.min(limit)) * u64::from(self.percent) / 100;
        (slowed as u32).max(speed.min(1))
    }
}
