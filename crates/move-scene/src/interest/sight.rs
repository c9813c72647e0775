//! How far and how exactly clients see.

use std::time::Duration;

use move_core::{Instant, MoveError};

/// What a client sees: the units near its hero, or near its first other unit if it has no hero.
///
/// Its own units are seen by the same rule. Their notices come at any distance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Sight {
    /// A unit this near comes into view. Default 3000. Like the other distances, at most a billion.
    pub radius: u32,
    /// It goes out of view only this much further away, so that one on the edge does not flicker. Default 300.
    pub margin: u32,
    /// How often each client's view is worked out again. A unit can enter or leave up to twice this late.
    /// Default 250 ms. At most a minute, like `lookahead`.
    pub period: Duration,
    /// Another client's unit is told again only when observers would have it this far off. Default 30.
    pub tolerance: u32,
    /// How far ahead that is judged. Default 150 ms: a tick, and the way to the observer.
    pub lookahead: Duration,
    /// A unit that is further than this above or below does not come into view, and goes out of it `margin` further on.
    /// By default, height hides nothing.
    #[cfg_attr(feature = "serde", serde(default))]
    pub height: Option<u32>,
}

impl Default for Sight {
    fn default() -> Self {
        Self {
            radius: 3000,
            margin: 300,
            period: Duration::from_millis(250),
            tolerance: 30,
            lookahead: Duration::from_millis(150),
            height: None,
        }
    }
}

impl Sight {
    pub(crate) fn validate(&self) -> Result<(), MoveError> {
        let is_near = |distance| distance <= 1_000_000_000;
        let is_short = |span| span <= Duration::from_secs(60);
        let checks = [
            ("radius", is_near(self.radius)),
            ("height", self.height.is_none_or(is_near)),
            ("margin", is_near(self.margin)),
            ("tolerance", is_near(self.tolerance)),
            ("period", is_short(self.period)),
            ("lookahead", is_short(self.lookahead)),
        ];
        checks.into_iter().find(|&(_, holds)| !holds).map_or(Ok(()), |(what, _)| Err(MoveError::OutOfRange { what }))
    }

    /// Clients take their turns at instants spread over the period, so that ticks cost about the same.
    pub(super) fn next_sweep(&self, now: Instant, client: u32) -> Instant {
        let period = (self.period.as_micros() as i64).max(1);
        let phase = (i64::from(client.wrapping_mul(0x9E37_79B9)) * period) >> 32;
        Instant::from_micros(now.as_micros() + period - (now.as_micros() - phase).rem_euclid(period))
    }
}
