//! The moves that a host can order.

use alloc::vec::Vec;
use core::time::Duration;

use crate::{Attitude, Easing, FlightKind, GaitParts, Point, UnitId};

/// A walk along a path. It replaces the path that the unit has, and keeps its present speed.
///
/// ```
/// use move_core::{Move, Point, State};
///
/// let stroll = Move::along([Point::new(500, 0, 0), Point::new(500, 0, 900)]).with_gait(State::Walk).brake();
/// assert!(stroll.accelerate && stroll.brake);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Move {
    /// The points after the unit's position: at most [`Move::POINTS_MAX`]. With none, it arrives at once.
    pub path: Vec<Point>,
    /// The parts of the gait to change. They outlast the move.
    pub gait: GaitParts,
    /// Ramp to each new speed. If false, speed changes are instant until the next move or change of gait.
    pub accelerate: bool,
    /// Slow down so as to stop exactly at the last point.
    pub brake: bool,
    /// The starting speed of the first move after a landing, capped at the speed at take-off. Otherwise ignored.
    pub resume_speed: Option<u32>,
    /// Refuse a path that touches a wall. Switch it off for cutscenes and flyers.
    pub check_terrain: bool,
    /// Ask the terrain for a route to each point. The waypoints are then those of the route.
    pub find_route: bool,
    /// Take y from the ground, where the terrain knows it, instead of going straight from point to point.
    /// A walk that is checked on a terrain with [floors](crate::Terrain::has_floors) always does.
    pub follow_ground: bool,
}

impl Move {
    /// The most points in a path, and in the route found for one.
    pub const POINTS_MAX: usize = 4096;

    /// Straight from point to point.
    pub fn along(path: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self {
            path: path.into_iter().map(Into::into).collect(),
            gait: GaitParts::default(),
            accelerate: true,
            brake: false,
            resume_speed: None,
            check_terrain: true,
            find_route: false,
            follow_ground: false,
        }
    }

    /// Straight to one point.
    pub fn to(point: impl Into<Point>) -> Self {
        Self::along([point])
    }

    /// To a goal by whatever route the terrain finds, on the ground.
    pub fn route_to(goal: impl Into<Point>) -> Self {
        Self { find_route: true, follow_ground: true, ..Self::to(goal) }
    }

    /// Changes these parts of the gait.
    #[must_use]
    pub fn with_gait(self, parts: impl Into<GaitParts>) -> Self {
        Self { gait: parts.into(), ..self }
    }

    /// Slows to a stop at the last point.
    #[must_use]
    pub fn brake(self) -> Self {
        Self { brake: true, ..self }
    }

    /// Skips the terrain check.
    #[must_use]
    pub fn through_walls(self) -> Self {
        Self { check_terrain: false, ..self }
    }
}

/// A straight line at an even pace, plus `4·height·u·(1−u)` on y. It lands at rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Jump {
    /// Where it lands.
    pub to: Point,
    /// The time in the air: at most an hour.
    pub duration: Duration,
    /// How far the top of the arc is above the straight line.
    pub height: i32,
}

impl Jump {
    /// A jump to a point.
    pub fn new(to: impl Into<Point>, duration: Duration, height: i32) -> Self {
        Self { to: to.into(), duration, height }
    }
}

/// Where a special move goes. All but [`To`](Self::To) end on the ground, where the terrain knows its height.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Aim {
    /// To a point.
    To(Point),
    /// Straight away from a point. From the very same spot, backwards.
    AwayFrom {
        /// That point.
        source: Point,
        /// How far the unit goes.
        distance: u32,
    },
    /// Towards a point.
    Near {
        /// That point.
        target: Point,
        /// How far short of it the unit ends.
        gap: u32,
    },
    /// This far the way that the unit faces.
    Ahead(u32),
}

/// A forced straight move. It interrupts anything and ends at rest. A wall ends it one unit short, at its own pace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Special {
    /// What observers show.
    pub kind: FlightKind,
    /// Where it goes.
    pub aim: Aim,
    /// The time that it takes if no wall is in the way: at most an hour.
    pub duration: Duration,
    /// How far the top of its arc is above the straight line.
    pub height: i32,
    /// How the distance is spread over the time.
    pub easing: Easing,
    /// At an edge, go on and land on the [floor below](crate::Terrain::floor_below) the aim, if there is one.
    #[cfg_attr(feature = "serde", serde(default))]
    pub falls: bool,
}

impl Special {
    /// A special move at an even pace, with no arc.
    pub fn new(kind: FlightKind, aim: Aim, duration: Duration) -> Self {
        Self { kind, aim, duration, height: 0, easing: Easing::Linear, falls: false }
    }

    /// Lets it carry the unit off a ledge. A navigation mesh cannot tell a ledge from a parapet.
    #[must_use]
    pub fn off_ledges(self) -> Self {
        Self { falls: true, ..self }
    }

    /// Pushes the unit `distance` away from `source`.
    pub fn knockback(source: impl Into<Point>, distance: u32, duration: Duration) -> Self {
        Self::new(FlightKind::Knockback, Aim::AwayFrom { source: source.into(), distance }, duration)
    }

    /// Rushes `distance` ahead.
    pub fn dash(distance: u32, duration: Duration) -> Self {
        Self::new(FlightKind::Dash, Aim::Ahead(distance), duration)
    }

    /// Rushes to within `gap` of `target`.
    pub fn charge(target: impl Into<Point>, gap: u32, duration: Duration) -> Self {
        Self::new(FlightKind::Dash, Aim::Near { target: target.into(), gap }, duration)
    }

    /// Drags the unit to within `gap` of `source`.
    pub fn pull(source: impl Into<Point>, gap: u32, duration: Duration) -> Self {
        Self::new(FlightKind::Pull, Aim::Near { target: source.into(), gap }, duration)
    }

    /// Goes to a point in an arc.
    pub fn leap(to: impl Into<Point>, duration: Duration, height: i32) -> Self {
        Self { height, ..Self::new(FlightKind::Leap, Aim::To(to.into()), duration) }
    }

    /// Goes `distance` ahead at once. Unlike a teleport, it does not pass walls.
    pub fn blink(distance: u32) -> Self {
        Self::new(FlightKind::Blink, Aim::Ahead(distance), Duration::ZERO)
    }

    /// Sets the easing.
    #[must_use]
    pub fn ease(self, easing: Easing) -> Self {
        Self { easing, ..self }
    }
}

/// Seeded legs and pauses inside a circle, on ground that suits the unit's attitude.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Wander {
    /// The centre. A unit that is outside the circle walks back first.
    pub centre: Point,
    /// The radius.
    pub radius: u32,
    /// The same seed gives the same legs.
    pub seed: u64,
    /// The shortest pause before each leg. Default 1 s. It counts as at least 1 ms.
    pub pause_min: Duration,
    /// The longest. Default 4 s.
    pub pause_max: Duration,
    /// After a normal move interrupts it, how long the unit rests before it wanders again. By default it does not.
    pub resume_after: Option<Duration>,
}

impl Wander {
    /// Wandering with the default pauses.
    pub fn new(centre: impl Into<Point>, radius: u32, seed: u64) -> Self {
        let (pause_min, pause_max) = (Duration::from_secs(1), Duration::from_secs(4));
        Self { centre: centre.into(), radius, seed, pause_min, pause_max, resume_after: None }
    }

    /// Takes wandering up again once the unit has rested this long after an interruption.
    #[must_use]
    pub fn resume_after(self, rest: Duration) -> Self {
        Self { resume_after: Some(rest), ..self }
    }
}

/// Rounds through a list of points, by route where a wall is between them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Patrol {
    /// From 2 to [`Patrol::POINTS_MAX`] points. Waypoint events carry their places in this list.
    pub points: Vec<Point>,
    /// Turn round at each end, instead of going on from the last point to the first.
    pub back_and_forth: bool,
    /// The rest at each point. With none, the unit keeps its speed from round to round.
    pub pause: Duration,
    /// After a normal move interrupts it, how long the unit rests before it goes on. By default it does not.
    pub resume_after: Option<Duration>,
}

impl Patrol {
    /// The most points in a patrol.
    pub const POINTS_MAX: usize = 256;

    /// Round and round.
    pub fn around(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        let points = points.into_iter().map(Into::into).collect();
        Self { points, back_and_forth: false, pause: Duration::ZERO, resume_after: None }
    }

    /// There and back again.
    pub fn back_and_forth(points: impl IntoIterator<Item = impl Into<Point>>) -> Self {
        Self { back_and_forth: true, ..Self::around(points) }
    }

    /// Goes on once the unit has rested this long after an interruption.
    #[must_use]
    pub fn resume_after(self, rest: Duration) -> Self {
        Self { resume_after: Some(rest), ..self }
    }
}

/// Keeping near another unit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Follow {
    /// The other unit.
    pub leader: UnitId,
    /// The distance to keep.
    pub gap: u32,
    /// Go at full speed for where the leader will be, and keep pace at the gap. Otherwise take its path, as a pet does.
    pub chase: bool,
    /// How often the plan is looked at, besides when a chase has a reason to. Default 250 ms. It counts as 10 ms to 1 minute.
    pub replan_every: Duration,
    /// Where the unit gives up and goes back.
    pub leash: Option<Leash>,
    /// Count `gap` and `keep_away` between the two bodies' edges, and not between their centres.
    #[cfg_attr(feature = "serde", serde(default))]
    pub edge_to_edge: bool,
    /// Take a place of its own round a leader that rests, apart from the other followers that do.
    #[cfg_attr(feature = "serde", serde(default))]
    pub spreads: bool,
    /// Go as near as it can to a leader that is out of reach. Otherwise it stops.
    #[cfg_attr(feature = "serde", serde(default))]
    pub goes_near: bool,
    /// In a chase, back away from a leader that is nearer than this. It then needs only a line of sight, which water
    /// does not block. It must not be more than `gap`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub keep_away: Option<u32>,
}

/// How far a follower may stray from its home.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Leash {
    /// Where it goes back to.
    pub home: Point,
    /// Further from home than this, it gives up.
    pub radius: u32,
}

impl Leash {
    /// A circle round `home`.
    pub fn new(home: impl Into<Point>, radius: u32) -> Self {
        Self { home: home.into(), radius }
    }
}

impl Follow {
    /// Follows like a pet.
    pub fn behind(leader: UnitId, gap: u32) -> Self {
        Self {
            leader,
            gap,
            chase: false,
            replan_every: Duration::from_millis(250),
            leash: None,
            edge_to_edge: false,
            spreads: false,
            goes_near: false,
            keep_away: None,
        }
    }

    /// Chases like a monster.
    pub fn chase(leader: UnitId, gap: u32) -> Self {
        Self { chase: true, ..Self::behind(leader, gap) }
    }

    /// Chases to fight at close quarters: from edge to edge, in a place of its own, and as near as it can get.
    pub fn attack(target: UnitId, gap: u32) -> Self {
        Self { edge_to_edge: true, spreads: true, goes_near: true, ..Self::chase(target, gap) }
    }

    /// The same for a caster, which stays from `least` to `most` away with a line of sight.
    pub fn keep_range(target: UnitId, least: u32, most: u32) -> Self {
        Self { keep_away: Some(least), ..Self::attack(target, most) }
    }

    /// Takes a place of its own round a leader that rests.
    #[must_use]
    pub fn spread(self) -> Self {
        Self { spreads: true, ..self }
    }

    /// Gives up further than `radius` from `home`.
    #[must_use]
    pub fn with_leash(self, home: impl Into<Point>, radius: u32) -> Self {
        Self { leash: Some(Leash::new(home, radius)), ..self }
    }
}

/// A mount or a vehicle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Mount {
    /// Tells observers what to show.
    pub model: u32,
    /// The id of its rows in the speed table.
    pub speeds: Option<u32>,
    /// It gives the vehicle attitude instead of ride.
    pub is_vehicle: bool,
    /// How many passengers it takes.
    pub seats: u8,
}

impl Mount {
    /// A mount with the rows of `id`, which is also its model.
    pub fn ride(id: u32) -> Self {
        Self { model: id, speeds: Some(id), is_vehicle: false, seats: 0 }
    }

    /// A vehicle, likewise.
    pub fn vehicle(id: u32) -> Self {
        Self { is_vehicle: true, ..Self::ride(id) }
    }

    /// Sets the number of passengers.
    #[must_use]
    pub fn with_seats(self, seats: u8) -> Self {
        Self { seats, ..self }
    }

    pub(crate) fn attitude(self) -> Attitude {
        if self.is_vehicle { Attitude::Vehicle } else { Attitude::Ride }
    }
}
