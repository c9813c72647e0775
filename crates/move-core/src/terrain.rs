//! What movement needs to know about the ground.

use alloc::vec::Vec;

use crate::{Fixed, Point};

/// The kinds of ground that a leg may touch. Walls are closed to all of them.
///
/// There will never be more, so that a [`Terrain`] can match them all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
pub enum Passage {
    /// Dry ground only.
    #[default]
    Land,
    /// Water only.
    Water,
    /// Both.
    LandAndWater,
}

/// Why there is no route.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// The start touches closed ground.
    #[error("the start is on blocked ground")]
    StartBlocked,
    /// The goal touches closed ground.
    #[error("the goal is on blocked ground")]
    GoalBlocked,
    /// Nothing joins the two.
    #[error("the goal cannot be reached")]
    Unreachable,
    /// The search used up its allowance.
    #[error("the search for a route reached its limit")]
    SearchLimit,
}

/// The ground. Only [`obstacle`](Self::obstacle) is required.
///
/// The server and its clients must get the same answers, and the same answers on every platform.
pub trait Terrain {
    /// The first point at which the straight leg touches ground closed to `passage`, edges and corners included.
    /// A leg from a point to itself asks about that point.
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point>;

    /// Whether the leg has no [`obstacle`](Self::obstacle). Override it if that can be answered faster.
    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        self.obstacle(from, to, passage).is_none()
    }

    /// Whether a unit here is in water.
    fn is_water(&self, _at: Point) -> bool {
        false
    }

    /// The y of the ground at this point. Without one, a client's y is believed.
    fn ground_height(&self, _at: Point) -> Option<Fixed> {
        None
    }

    /// How far apart to sample [`ground_height`](Self::ground_height) along a leg. `None` if the ground is level.
    fn ground_detail(&self) -> Option<Fixed> {
        None
    }

    /// The points of a route after `from`, ending at `to`. Every leg is clear. By default only a straight one is found.
    ///
    /// # Errors
    /// If there is no route, or the search reaches its bound.
    fn route(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        if self.is_clear(from, to, passage) {
            Ok(alloc::vec![to])
        } else if !self.is_clear(from, from, passage) {
            Err(RouteError::StartBlocked)
        } else if !self.is_clear(to, to, passage) {
            Err(RouteError::GoalBlocked)
        } else {
            Err(RouteError::Unreachable)
        }
    }
}

/// Dry ground everywhere, with no walls and no known height.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct OpenGround;

impl Terrain for OpenGround {
    fn obstacle(&self, from: Point, _to: Point, passage: Passage) -> Option<Point> {
        (passage == Passage::Water).then_some(from)
    }
}
