//! How far and how exactly clients see.

use std::time::Duration;

use move_core::MoveError;

use crate::visibility::{is_near, require_all};

/// What a client sees: the units near its hero, or near its first other unit if it has no hero.
///
/// Its own units are seen by the same rule. Their notices come at any distance. For one client or one unit, see
/// [`Viewer`](crate::Viewer) and [`Visibility`](crate::Visibility).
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
    /// The most units in one client's view. The nearest and most important stay, and one that is in view counts as
    /// twice `margin` nearer. Its own units, and those that it always sees, are never dropped. By default there is no cap.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cap: Option<u32>,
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
            cap: None,
        }
    }
}

impl Sight {
    pub(crate) fn validate(&self) -> Result<(), MoveError> {
        let is_short = |span| span <= Duration::from_secs(60);
        require_all([
            ("radius", is_near(self.radius)),
            ("height", self.height.is_none_or(is_near)),
            ("margin", is_near(self.margin)),
            ("tolerance", is_near(self.tolerance)),
            ("period", is_short(self.period)),
            ("lookahead", is_short(self.lookahead)),
        ])
    }
}
