//! Ways between two places that cannot be walked, such as a drop or a portal.

use core::time::Duration;

use crate::math::wide;
use crate::{Jump, Point};

/// Were a long link slower, a slow that crossed a client's jump could cost it more than its credit.
const JUMP_MILLIS_MAX: u128 = 1000;

/// How a unit gets across a [`Link`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum LinkKind {
    /// In an arc, within a second.
    #[default]
    Jump,
    /// At once.
    Teleport,
}

/// An off-mesh link, in one direction. Both ends are on the ground, in whole units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Link {
    /// The designer's number for it, which its event carries.
    pub id: u32,
    /// Where it is taken.
    pub from: Point,
    /// Where it leads.
    pub to: Point,
    /// How it is crossed.
    pub kind: LinkKind,
}

impl Link {
    /// A link from one place to another.
    pub fn new(id: u32, from: impl Into<Point>, to: impl Into<Point>, kind: LinkKind) -> Self {
        Self { id, from: from.into(), to: to.into(), kind }
    }

    /// The flight across it for a unit of this speed, in whole milliseconds. A teleport takes no time.
    ///
    /// A jump takes as long as running its span or its rise would, and at most a second. Its arc clears the higher end.
    pub fn flight(self, speed: u32) -> Jump {
        let length = self.from.distance(self.to).max(self.from.y.dist(self.to.y));
        let millis = (wide(length) as u128 * 1000).div_ceil(wide(speed.max(1).into()) as u128).min(JUMP_MILLIS_MAX);
        let height = self.from.distance(self.to) / 8 + self.from.y.dist(self.to.y) / 2;
        match self.kind {
            LinkKind::Jump => Jump::new(self.to, Duration::from_millis(millis as u64), height.saturating_to_num()),
            LinkKind::Teleport => Jump::new(self.to, Duration::ZERO, 0),
        }
    }

    pub(crate) fn is_in_range(self) -> bool {
        self.from.is_in_range() && self.to.is_in_range()
    }
}
