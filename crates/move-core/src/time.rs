//! Instants of scene time.

use core::fmt;
use core::ops::{Add, AddAssign, Sub};
use core::time::Duration;

/// An instant on the caller's clock, in whole microseconds. Zero is wherever the caller likes.
///
/// Arithmetic saturates at about 73,000 years either side of zero, and drops parts of a microsecond.
///
/// ```
/// use core::time::Duration;
/// use move_core::Instant;
///
/// let later = Instant::from_millis(50) + Duration::from_nanos(1_999);
/// assert_eq!(later.as_micros(), 50_001);
/// assert_eq!(later + Duration::MAX, Instant::MAX);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Instant(i64);

impl Instant {
    /// The origin of the clock.
    pub const ZERO: Self = Self(0);
    /// The earliest instant.
    pub const MIN: Self = Self(-(1 << 61));
    /// The latest instant. Nothing ever happens at it, so it also means "never".
    pub const MAX: Self = Self(1 << 61);

    /// The instant this many microseconds after zero.
    #[inline]
    pub const fn from_micros(micros: i64) -> Self {
        if micros < Self::MIN.0 {
            Self::MIN
        } else if micros > Self::MAX.0 {
            Self::MAX
        } else {
            Self(micros)
        }
    }

    /// The instant this many milliseconds after zero.
    pub const fn from_millis(millis: i64) -> Self {
        Self::from_micros(millis.saturating_mul(1000))
    }

    /// Microseconds since zero.
    #[inline]
    pub const fn as_micros(self) -> i64 {
        self.0
    }

    /// The time since `earlier`, or zero if that is later.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.micros_since(earlier) as u64)
    }

    /// The end of something that lasts this long from now, or for good.
    pub(crate) fn after(self, lasting: Option<Duration>) -> Self {
        lasting.map_or(Self::MAX, |lasting| self + lasting)
    }

    #[inline]
    pub(crate) fn micros_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).max(0)
    }

    #[inline]
    pub(crate) fn plus_micros(self, micros: i64) -> Self {
        Self::from_micros(self.0.saturating_add(micros))
    }
}

pub(crate) fn micros(span: Duration) -> i64 {
    span.as_micros().min(1 << 62) as i64
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Instant {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        i64::deserialize(deserializer).map(Self::from_micros)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        self.plus_micros(micros(span))
    }
}

impl AddAssign<Duration> for Instant {
    fn add_assign(&mut self, span: Duration) {
        *self = *self + span;
    }
}

impl Sub<Duration> for Instant {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        self.plus_micros(-micros(span))
    }
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, micros) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        write!(f, "{sign}{}.{:06} s", micros / 1_000_000, micros % 1_000_000)
    }
}
