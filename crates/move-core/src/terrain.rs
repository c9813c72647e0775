//! What movement needs to know about the ground.

use alloc::vec::Vec;

use crate::math::wide;
use crate::{Fixed, GroundChange, Link, Point};

const PROBES_MAX: i128 = 4096;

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

/// What a route is wanted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trip {
    /// The start.
    pub from: Point,
    /// The goal.
    pub to: Point,
    /// The ground that it may use.
    pub passage: Passage,
    /// How far to keep from closed ground, except to leave the start or reach the goal. Default 0. A navigation mesh
    /// ignores it, as it was baked for one size of body.
    pub radius: u32,
    /// Where the goal is out of reach, end as near to it as can be. Default false.
    pub goes_near: bool,
    /// It may cross links. Default true.
    pub takes_links: bool,
}

impl Trip {
    /// A trip for a body with no width, which must get all the way.
    pub fn new(from: impl Into<Point>, to: impl Into<Point>, passage: Passage) -> Self {
        Self { from: from.into(), to: to.into(), passage, radius: 0, goes_near: false, takes_links: true }
    }
}

/// One step of a planned route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// A clear, straight leg to this point.
    Walk(Point),
    /// A link, which begins where the step before ends.
    Cross(Link),
}

impl Step {
    /// Where it ends.
    pub fn end(self) -> Point {
        match self {
            Self::Walk(to) | Self::Cross(Link { to, .. }) => to,
        }
    }
}

/// The ground. Only [`obstacle`](Self::obstacle) is required.
///
/// The server and its clients must get the same answers, and the same answers on every platform.
///
/// A terrain may have several floors at one x and z. A point is then on the floor that is nearest to its y.
///
/// A unit whose walks are checked then never crosses closed ground. In the repository, `docs/terrain.md` builds one with walls.
///
/// ```
/// use move_core::{Passage, Point, RouteError, Terrain};
///
/// /// A sea with no shore.
/// struct Ocean;
///
/// impl Terrain for Ocean {
///     fn obstacle(&self, from: Point, _to: Point, passage: Passage) -> Option<Point> {
///         (passage == Passage::Land).then_some(from)
///     }
///
///     fn is_water(&self, _at: Point) -> bool {
///         true
///     }
/// }
///
/// let goal = Point::new(500, 0, 0);
/// assert_eq!(Ocean.route(Point::ZERO, goal, Passage::Water), Ok(vec![goal]));
/// assert_eq!(Ocean.route(Point::ZERO, goal, Passage::Land), Err(RouteError::StartBlocked));
/// ```
pub trait Terrain {
    /// The first point at which the straight leg touches ground closed to `passage`, edges and corners included.
    /// A leg from a point to itself asks about that point.
    ///
    /// The leg follows the floor of `from`. If it ends above or below the floor of `to`, that end is the obstacle.
    fn obstacle(&self, from: Point, to: Point, passage: Passage) -> Option<Point>;

    /// Whether the leg has no [`obstacle`](Self::obstacle). Override it if that can be answered faster.
    fn is_clear(&self, from: Point, to: Point, passage: Passage) -> bool {
        self.obstacle(from, to, passage).is_none()
    }

    /// Follows the floor of `from` straight towards the x and z of `to`, whose y is ignored.
    /// Gives the end, with y on the floor that it has come to.
    ///
    /// By default it probes [`ground_height`](Self::ground_height) at most 4,096 times, each from the height before.
    ///
    /// # Errors
    /// The first obstacle.
    fn follow_floor(&self, from: Point, to: Point, passage: Passage) -> Result<Point, Point> {
        let probes =
            self.ground_detail().map_or(1, |detail| wide(from.distance(to)) / wide(detail.max(Fixed::ONE)) + 1);
        let probes = probes.min(PROBES_MAX);
        let probe = |last: Point, number| {
            let ahead = from.lerp(to, number, probes);
            Point { y: self.ground_height(Point { y: last.y, ..ahead }).unwrap_or(ahead.y), ..ahead }
        };
        let end = (1..=probes).fold(from, probe);
        self.obstacle(from, end, passage).map_or(Ok(end), Err)
    }

    /// About what it costs to check this leg, where 1 is a cell of a grid, or some 10 ns. It must itself be quick.
    /// It counts against a client's [budget of work](crate::Rules::work_per_second). Default 1.
    fn leg_work(&self, _from: Point, _to: Point) -> u32 {
        1
    }

    /// Whether one floor can be above another. Every walk that is checked then keeps to the ground, a leash also counts
    /// height, and the stick looks for the slant of a wall first. Default false.
    fn has_floors(&self) -> bool {
        false
    }

    /// A number that two terrains share only if they give the same answers. With one, a client that has the wrong map
    /// is told so. A scene and a client each ask once.
    fn checksum(&self) -> Option<u64> {
        None
    }

    /// Gives a part a new state, and returns the one that it had. `None`, with nothing changed, if there is no such part
    /// or state. By default there is none.
    fn change(&mut self, _change: GroundChange) -> Option<u32> {
        None
    }

    /// The highest floor at this x and z that is no higher than `at`, if it is open. A unit that is thrown off a ledge
    /// lands there. By default there is none, so every edge is a wall.
    fn floor_below(&self, _at: Point, _passage: Passage) -> Option<Point> {
        None
    }

    /// An open link that leads from within a unit of `from` to within a unit of `to`, on their floors.
    fn link(&self, _from: Point, _to: Point, _passage: Passage) -> Option<Link> {
        None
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

    /// Like [`route`](Self::route), but where `to` cannot be reached it ends as near as can be, which may be at `from`.
    /// By default that is a unit short of the first obstacle on the straight line.
    ///
    /// # Errors
    /// If the start is blocked, or the search reaches its bound.
    fn route_near(&self, from: Point, to: Point, passage: Passage) -> Result<Vec<Point>, RouteError> {
        match self.route(from, to, passage) {
            Err(RouteError::GoalBlocked | RouteError::Unreachable) => {
                let open = from.distance(self.obstacle(from, to, passage).unwrap_or(from)) - Fixed::ONE;
                let end = from.toward(to, open.max(Fixed::ZERO));
                Ok(alloc::vec![if self.is_clear(from, end, passage) { end } else { from }])
            }
            outcome => outcome,
        }
    }

    /// The route that units take, which may cross links and allow for a body's width. It has at least one step.
    /// By default it is that of [`route`](Self::route) or [`route_near`](Self::route_near).
    ///
    /// # Errors
    /// As for those.
    fn plan(&self, trip: &Trip) -> Result<Vec<Step>, RouteError> {
        let Trip { from, to, passage, .. } = *trip;
        let points = if trip.goes_near { self.route_near(from, to, passage) } else { self.route(from, to, passage) };
        Ok(points?.into_iter().map(Step::Walk).collect())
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

    fn follow_floor(&self, from: Point, to: Point, passage: Passage) -> Result<Point, Point> {
        self.obstacle(from, to, passage).map_or(Ok(to), Err)
    }
}
