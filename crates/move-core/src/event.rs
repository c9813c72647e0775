//! What a unit tells its host.

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::{Breakdown, Gait, Hold, Instant, MoveError, Point, Terrain, UnitId, WatchId, ZoneId};

/// What a unit needs from its host for one call: the ground, and a list to append its events to.
pub struct Context<'a> {
    pub(crate) terrain: &'a dyn Terrain,
    pub(crate) events: &'a mut Vec<Event>,
}

impl<'a> Context<'a> {
    /// Many units may share one.
    #[inline]
    pub fn new(terrain: &'a dyn Terrain, events: &'a mut Vec<Event>) -> Self {
        Self { terrain, events }
    }
}

/// Something that happened to a unit.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// When, to the nearest microsecond. It does not depend on the tick.
    pub at: Instant,
    /// To whom.
    pub unit: UnitId,
    /// What.
    pub kind: EventKind,
}

impl Event {
    /// For the events that a scene raises.
    #[doc(hidden)]
    pub fn new(at: Instant, unit: UnitId, kind: EventKind) -> Self {
        Self { at, unit, kind }
    }
}

/// What happened. Each [`MoveAccepted`](Self::MoveAccepted) is followed by exactly one [`Arrived`](Self::Arrived) or
/// [`Stopped`](Self::Stopped) before the next.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A walk, a jump, a special move or a leg of wandering begins.
    MoveAccepted {
        /// Which of those.
        mode: Mode,
    },
    /// The unit was at rest, and moves now.
    Started,
    /// It heads for a point of its path.
    LegStarted {
        /// That point.
        target: Point,
    },
    /// It is at a point of its path. A client's unit that cuts a corner to catch up skips the point.
    WaypointReached {
        /// The place in the path, from 0.
        index: u16,
        /// The point.
        point: Point,
    },
    /// The move ran to its end.
    Arrived {
        /// What kind of move it was.
        mode: Mode,
        /// Where it ended.
        point: Point,
    },
    /// The move ended early.
    Stopped {
        /// Why.
        reason: StopReason,
        /// Where the unit was.
        point: Point,
    },
    /// The mode changed.
    ModeChanged {
        /// The one before.
        old: Mode,
        /// The one now.
        new: Mode,
    },
    /// The gait changed.
    GaitChanged {
        /// The one before.
        old: Gait,
        /// The one now.
        new: Gait,
    },
    /// The speed came to less than zero, or to a zero that is not allowed. The previous target stays.
    SpeedRejected(Box<Breakdown>),
    /// The ground closed where the unit stands. It cannot walk until the ground opens or the host teleports it.
    Trapped,
    /// A follower came within its gap.
    CaughtUp,
    /// A unit that follows, patrols or goes home found no route, or one that flees is cornered. It tries again later.
    RouteLost,
    /// A follower passed its leash and is on its way home.
    LeashBroken,
    /// The unit that it follows or flees from is gone, so that has ended.
    LeaderLost,
    /// A client's request was refused, and nothing changed.
    Refused(Box<MoveError>),
    /// A client's request was not believed, and the client was sent back. Honest stalls cause these too: never ban on
    /// them alone.
    PulledBack(Box<PullBack>),
    /// Under [`Rules::observe_only`](crate::Rules::observe_only), a request was obeyed in spite of this.
    WouldRefuse(Box<MoveError>),
    /// Under [`Adaptive`](crate::Adaptive) rules, its client has kept sending while it was too late to be sent sightings,
    /// as a cheater does who plays blind. It is raised again only after the client has long been on time.
    StaysLate {
        /// How late it is now.
        lateness: core::time::Duration,
    },
    /// A unit that flees got to its safe distance.
    Escaped,
    /// The unit is now in a zone of its scene.
    EnteredZone {
        /// Which.
        zone: ZoneId,
        /// The host's number for the zone.
        key: u64,
    },
    /// It is no longer in the zone, or one of the two is gone. One follows each [`EnteredZone`](Self::EnteredZone).
    LeftZone {
        /// Which.
        zone: ZoneId,
        /// The host's number for the zone.
        key: u64,
    },
    /// Another unit is now within the range of one of this unit's watches.
    EnteredRange {
        /// Which watch.
        watch: WatchId,
        /// The host's number for the watch.
        key: u64,
        /// The other unit.
        other: UnitId,
    },
    /// It is no longer within that range, or the watch or either unit is gone. One follows each
    /// [`EnteredRange`](Self::EnteredRange).
    LeftRange {
        /// Which watch.
        watch: WatchId,
        /// The host's number for the watch.
        key: u64,
        /// The other unit.
        other: UnitId,
    },
    /// It sets off across a [`Link`](crate::Link), in jump mode.
    LinkTaken {
        /// The link's id.
        id: u32,
    },
}

/// The facts of a pull-back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PullBack {
    /// Why, with the numbers.
    pub cause: MoveError,
    /// Where the client said that it was.
    pub claimed: Point,
    /// Where it was sent.
    pub to: Point,
}

/// What kind of motion has the unit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mode {
    /// Walking or at rest. Patrolling and following are in this mode.
    #[default]
    Normal,
    /// In a jump.
    Jump,
    /// In a special move.
    Special,
    /// Wandering, pauses included.
    Wander,
}

/// Why a move ended early.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum StopReason {
    /// The host or the client asked for a stop.
    Asked,
    /// Another move took its place.
    Replaced,
    /// A hold began.
    Held(Hold),
    /// The unit was teleported.
    Teleported,
    /// It ended short of a wall.
    Blocked,
    /// Its client was pulled back.
    PulledBack,
    /// The unit was removed from the game.
    Removed,
    /// It is at either end of a link, and its route goes on.
    Link,
}
