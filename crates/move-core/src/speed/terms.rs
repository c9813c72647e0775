//! The numbers that make a speed.

use crate::GaitParts;

/// Higher speeds count as this one, in units per second.
pub const SPEED_MAX: u32 = 10_000_000;
/// Higher rates of speeding up or slowing down count as this one, in units per second squared.
pub const RATE_MAX: u32 = 1_000_000_000;

/// The terms of `(A·B/10000 + C)·D/10000 + E`. The default is all zeros, which adds nothing.
///
/// ```
/// use move_core::Terms;
///
/// let slowed = Terms::speed(601) + Terms { d: -5000, ..Terms::default() };
/// assert_eq!(slowed.evaluate(), 300); // rounded down, once
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Terms {
    /// The base speed.
    pub a: i32,
    /// Scales A, in ten-thousandths.
    pub b: i32,
    /// Added before D.
    pub c: i32,
    /// Scales all but E, in ten-thousandths.
    pub d: i32,
    /// Added last.
    pub e: i32,
}

impl Terms {
    /// Base terms that come to `speed`: B and D are 10000.
    pub const fn speed(speed: i32) -> Self {
        Self { a: speed, b: 10_000, c: 0, d: 10_000, e: 0 }
    }

    /// The formula's result in units per second, rounded down once. Saturates.
    pub fn evaluate(self) -> i64 {
        let [a, b, c, d, e] = [self.a, self.b, self.c, self.d, self.e].map(i128::from);
        let scaled = (a * b + c * 10_000) * d + e * 100_000_000;
        match i64::try_from(scaled) {
            Ok(scaled) => scaled.div_euclid(100_000_000),
            Err(_) => crate::math::saturate(scaled.div_euclid(100_000_000)),
        }
    }
}

impl core::ops::Add for Terms {
    type Output = Self;

    /// Term by term. Saturates.
    fn add(self, other: Self) -> Self {
        Self {
            a: self.a.saturating_add(other.a),
            b: self.b.saturating_add(other.b),
            c: self.c.saturating_add(other.c),
            d: self.d.saturating_add(other.d),
            e: self.e.saturating_add(other.e),
        }
    }
}

/// A unit's own speed, before any modifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Attributes {
    /// The terms that modifiers add to.
    pub base: Terms,
    /// Replaces `base` in the swim attitude.
    pub swim: Option<Terms>,
    /// The rate of speeding up, in units per second squared. 0 means at once.
    pub acc: u32,
    /// The rate of slowing down, likewise.
    pub dec: u32,
    /// Lower results of the formula, negative ones too, are raised to this. 0 means no floor. Locks ignore it.
    pub floor: u32,
    /// Higher results are cut to this. It wins over the floor. Locks ignore it.
    pub ceiling: u32,
    /// Whether a result of 0 halts the unit. Otherwise it keeps the previous target, as a negative result always does.
    pub allow_zero_speed: bool,
}

impl Attributes {
    /// A unit that goes at `speed` units per second, with no ramps, floor or ceiling.
    pub const fn from_speed(speed: i32) -> Self {
        Self {
            base: Terms::speed(speed),
            swim: None,
            acc: 0,
            dec: 0,
            floor: 0,
            ceiling: SPEED_MAX,
            allow_zero_speed: false,
        }
    }

    /// Sets the rates of speeding up and slowing down.
    #[must_use]
    pub const fn with_ramps(mut self, acc: u32, dec: u32) -> Self {
        (self.acc, self.dec) = (acc, dec);
        self
    }

    /// Sets the lowest speed that slows can bring it to. Without one, slows that add up to 100% are ignored.
    #[must_use]
    pub const fn with_floor(mut self, floor: u32) -> Self {
        self.floor = floor;
        self
    }
}

impl Default for Attributes {
    fn default() -> Self {
        Self::from_speed(0)
    }
}

/// One rule that changes a unit's speed: a row of a speed table. The default changes nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Modifier {
    /// It applies while the gait matches.
    pub when: GaitParts,
    /// Added to the unit's terms.
    pub terms: Terms,
    /// Replaces the formula's result. The lowest lock wins, and 0 is no lock.
    pub lock: u32,
    /// Replaces the rate of speeding up. The newest wins.
    pub acc: Option<u32>,
    /// Replaces the rate of slowing down. The newest wins.
    pub dec: Option<u32>,
}

impl Modifier {
    /// A modifier that adds these terms.
    pub fn adding(terms: Terms) -> Self {
        Self { terms, ..Self::default() }
    }

    /// A haste or, if negative, a slow, through D. Several add up: two of -30 make -60.
    pub fn percent(percent: i32) -> Self {
        Self::adding(Terms { d: percent.saturating_mul(100), ..Terms::default() })
    }

    /// A modifier that locks the speed.
    pub fn locking(speed: u32) -> Self {
        Self { lock: speed, ..Self::default() }
    }

    /// Limits it to gaits that match.
    #[must_use]
    pub fn only(self, when: impl Into<GaitParts>) -> Self {
        Self { when: when.into(), ..self }
    }
}

/// What attributes and modifiers come to: a target speed, and the rates at which it is approached.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pace {
    /// The target, in units per second.
    pub speed: u32,
    /// The rate of speeding up, in units per second squared. 0 means at once.
    pub acc: u32,
    /// The rate of slowing down, likewise.
    pub dec: u32,
}
