//! Facing one way while going another, and what that costs a client in speed.

use crate::{Heading, MoveError, Point, UnitId};

/// Within 50° of the way that a unit faces is forwards, so that a stick's diagonal is. From 130° on is backwards.
const FORWARDS_MAX: u16 = 9102;
const BACKWARDS_MIN: u16 = 23_666;

/// What a unit keeps facing, whichever way it goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Facing {
    /// One way.
    Heading(Heading),
    /// Another unit, wherever that goes.
    Unit(UnitId),
}

impl From<Heading> for Facing {
    fn from(heading: Heading) -> Self {
        Self::Heading(heading)
    }
}

impl From<UnitId> for Facing {
    fn from(unit: UnitId) -> Self {
        Self::Unit(unit)
    }
}

/// The shares of its speed that a client's unit keeps while it does not face the way that it goes.
///
/// Up to 50° from the way that it faces is forwards, from 130° on is backwards, and the rest is sideways.
///
/// ```
/// use move_core::{Heading, Point, Strafe};
///
/// let strafe = Strafe::new(80, 50)?;
/// let south = [Point::ZERO, Point::new(0, 0, -500)];
/// assert_eq!(strafe.percent_along(Heading(0), south), 50);
/// # Ok::<(), move_core::MoveError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "UncheckedStrafe"))]
pub struct Strafe {
    sideways_percent: u8,
    backwards_percent: u8,
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct UncheckedStrafe {
    sideways_percent: u8,
    backwards_percent: u8,
}

#[cfg(feature = "serde")]
impl TryFrom<UncheckedStrafe> for Strafe {
    type Error = MoveError;

    fn try_from(unchecked: UncheckedStrafe) -> Result<Self, MoveError> {
        Self::new(unchecked.sideways_percent.into(), unchecked.backwards_percent.into())
    }
}

impl Strafe {
    /// Both are percentages.
    ///
    /// # Errors
    /// If one is not from 1 to 100.
    pub fn new(sideways_percent: u32, backwards_percent: u32) -> Result<Self, MoveError> {
        let check = |percent: u32, what| match percent {
            1..=100 => Ok(percent as u8),
            _ => Err(MoveError::OutOfRange { what }),
        };
        Ok(Self {
            sideways_percent: check(sideways_percent, "sideways_percent")?,
            backwards_percent: check(backwards_percent, "backwards_percent")?,
        })
    }

    /// The share for going sideways.
    pub fn sideways_percent(self) -> u32 {
        self.sideways_percent.into()
    }

    /// The share for going backwards.
    pub fn backwards_percent(self) -> u32 {
        self.backwards_percent.into()
    }

    /// The share for a path through these points, which is that of its slowest leg.
    pub fn percent_along(self, facing: Heading, points: impl IntoIterator<Item = Point>) -> u32 {
        let mut points = points.into_iter();
        let Some(mut from) = points.next() else { return 100 };
        let ways = points.filter_map(|to| Heading::of(to - core::mem::replace(&mut from, to)));
        let shares = ways.map(|way| match way.angle_to(facing) {
            ..=FORWARDS_MAX => 100,
            BACKWARDS_MIN.. => self.backwards_percent(),
            _ => self.sideways_percent(),
        });
        shares.min().unwrap_or(100)
    }
}
