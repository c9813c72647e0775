//! Time is whole nanoseconds, so any `Duration` is taken without rounding.

use core::time::Duration;

use crate::BuildErrorKind;

pub(crate) type Nanos = i64;

/// Stands for "no such time", in either direction of play.
pub(crate) const NEVER: Nanos = Nanos::MAX;
/// About 36 years.
pub(crate) const LENGTH_MAX: Nanos = 1 << 60;
/// About 146 years. Leaves room to add a length.
pub(crate) const CLOCK_MAX: Nanos = 1 << 62;

/// How long an action takes: a [`Duration`], or the result of [`secs`] or [`millis`].
///
/// A span that is negative, not finite or over 36 years makes the action invalid instead of panicking.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span(Result<Nanos, f64>);

/// A span in seconds, rounded to the nearest microsecond.
pub fn secs(seconds: impl Into<f64>) -> Span {
    let seconds = seconds.into();
    let nanos = (libm::round(seconds * 1e6) as Nanos).saturating_mul(1000);
    Span(if seconds >= 0.0 && nanos <= LENGTH_MAX { Ok(nanos) } else { Err(seconds) })
}

/// A span in milliseconds, rounded to the nearest microsecond.
pub fn millis(milliseconds: impl Into<f64>) -> Span {
    secs(milliseconds.into() / 1e3)
}

impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        let nanos = nanos(duration);
        Self(if nanos <= LENGTH_MAX { Ok(nanos) } else { Err(duration.as_secs_f64()) })
    }
}

impl Span {
    pub(crate) fn nanos(self) -> Result<Nanos, BuildErrorKind> {
        self.0.map_err(|seconds| BuildErrorKind::Duration { seconds })
    }

    pub(crate) fn times(self, count: usize) -> Self {
        Self(self.0.and_then(|nanos| {
            let total = Nanos::try_from(count).ok().and_then(|count| nanos.checked_mul(count));
            total.filter(|total| *total <= LENGTH_MAX).ok_or(nanos as f64 * count as f64 / 1e9)
        }))
    }
}

pub(crate) fn nanos(duration: Duration) -> Nanos {
    duration.as_nanos().min(CLOCK_MAX as u128) as Nanos
}

pub(crate) fn duration(nanos: Nanos) -> Duration {
    Duration::from_nanos(nanos.max(0).unsigned_abs())
}

/// How fast one clock runs against another, in billionths, so that decimal factors are exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rate(i64);

impl Rate {
    pub(crate) const ONE: Self = Self(1_000_000_000);
    pub(crate) const ZERO: Self = Self(0);

    /// `None` unless the factor is within ±10⁶.
    pub(crate) fn new(factor: f64) -> Option<Self> {
        (factor.abs() <= 1e6).then(|| Self(libm::round(factor * 1e9) as i64))
    }

    pub(crate) fn factor(self) -> f64 {
        self.0 as f64 / 1e9
    }

    pub(crate) fn is_negative(self) -> bool {
        self.0 < 0
    }

    /// What the inner clock gains while the outer one gains `outer`, rounded towards zero.
    pub(crate) fn inner(self, outer: Nanos) -> Nanos {
        if self == Self::ONE {
            return outer;
        }
        saturate(i128::from(outer) * i128::from(self.0) / i128::from(Self::ONE.0))
    }

    /// The least that the outer clock must gain for the inner one to move by `inner`, which is not negative.
    pub(crate) fn outer(self, inner: Nanos) -> Nanos {
        match self {
            Self::ONE => inner,
            Self::ZERO => NEVER,
            _ => {
                let scaled = u128::from(inner.unsigned_abs()) * Self::ONE.0 as u128;
                saturate(scaled.div_ceil(self.0.unsigned_abs().into()) as i128)
            }
        }
    }
}

fn saturate(wide: i128) -> Nanos {
    wide.clamp(-i128::from(NEVER), NEVER.into()) as Nanos
}
