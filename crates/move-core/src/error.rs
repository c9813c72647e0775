//! Why a command or a request was refused.

use core::fmt;
use core::time::Duration;

use crate::{Fixed, Gait, Hold, Point, Role, RouteError};

/// Why a command or a request was refused.
///
/// A refusal changes nothing, except that some of a client's end in a pull-back: see [`pulls_back`](Self::pulls_back).
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// A special move is under way.
    #[error("a special move is under way")]
    SpecialInProgress,
    /// A jump is under way.
    #[error("the unit has not landed yet")]
    JumpInProgress,
    /// The unit is held.
    #[error("the unit cannot move because of {hold}")]
    CannotMove {
        /// What holds it.
        hold: Hold,
    },
    /// A resume speed was given while the unit was moving.
    #[error("a resume speed is only for the first move from rest")]
    ResumeSpeedNotFromRest,
    /// A number or a size is past its stated limit.
    #[error("{what} is out of range")]
    OutOfRange {
        /// Which one.
        what: &'static str,
    },
    /// The path is not walkable.
    #[error("leg {leg} touches blocked ground at {at}")]
    Blocked {
        /// Counted from 0. Leg n ends at point n of the path.
        leg: usize,
        /// The first point of contact.
        at: Point,
    },
    /// The parts of a request disagree, as in a stop with a path.
    #[error("the state contradicts the rest of the request")]
    ContradictoryState,
    /// A request from rest gave no state.
    #[error("the state may be left out only while moving or acknowledging")]
    StateMissing,
    /// The request changes nothing, and neither acknowledges nor reports progress.
    #[error("the request changes nothing")]
    NoChange,
    /// The host has not granted this gait.
    #[error("the gait {gait} is not granted")]
    GaitNotGranted {
        /// The gait asked for.
        gait: Gait,
    },
    /// The host forbids skipping the ramp.
    #[error("this unit must ramp to a new speed")]
    RampRequired,
    /// The unit would swim on land, or walk in water.
    #[error("the attitude does not suit the ground at {at}")]
    WrongGround {
        /// The claimed position.
        at: Point,
    },
    /// The unit may not jump, or not so far, so high or for so long.
    #[error("the jump is beyond the unit's limits")]
    JumpBeyondLimits,
    /// The claimed position is not on the path that the client last asked for.
    #[error("the claimed position {claimed} is {distance} from the path, and {allowed} is allowed")]
    OffTrack {
        /// The claimed position.
        claimed: Point,
        /// How far off it is.
        distance: Fixed,
        /// How far off it may be.
        allowed: Fixed,
    },
    /// The unit cannot have got there yet.
    #[error("the claimed position {claimed} is reached {early:?} too early, after {credit:?} of credit")]
    TooFast {
        /// The claimed position.
        claimed: Point,
        /// The time that is missing.
        early: Duration,
        /// The credit that the client had at its last accepted request.
        credit: Duration,
    },
    /// Under the classic check, the claimed position is too far from the server's.
    #[error("the claimed position {claimed} is {distance} from the server's, and {allowed} is allowed")]
    TooFar {
        /// The claimed position.
        claimed: Point,
        /// `|dx| + |dz|`.
        distance: Fixed,
        /// The tolerance plus the compensation.
        allowed: Fixed,
    },
    /// Too many requests are waiting, or too many corners lie between the unit and its client's position.
    #[error("the client is more than {limit} requests or corners ahead of its unit")]
    Backlog {
        /// The bound that was passed.
        limit: usize,
    },
    /// The client does not control such a unit.
    #[error("the client controls no {role}")]
    NotControlled {
        /// The role asked for.
        role: Role,
    },
    /// The call is only for a unit that a client controls. It has the code of [`NotControlled`](Self::NotControlled).
    #[error("no client controls the unit")]
    NoClient,
    /// The terrain found no route.
    #[error(transparent)]
    NoRoute(#[from] RouteError),
    /// The rules [require](crate::Adaptive::requires_echo) an echo, and the client has never sent one.
    #[error("the client does not echo the server's time")]
    NoEcho,
}

impl MoveError {
    /// Whether a client that is refused for this is also pulled back.
    pub fn pulls_back(&self) -> bool {
        matches!(
            self,
            Self::Blocked { .. }
                | Self::OffTrack { .. }
                | Self::TooFast { .. }
                | Self::TooFar { .. }
                | Self::Backlog { .. }
        )
    }
}

/// The stable wire code of a [`MoveError`]. A later server may send codes that are not listed here.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RefusalCode(pub u16);

macro_rules! refusal_codes {
    ($($constant:ident = $number:literal, $name:literal, $variant:ident;)+) => {
        impl RefusalCode {
            $(
                #[doc = concat!("[`MoveError::", stringify!($variant), "`].")]
                pub const $constant: Self = Self($number);
            )+
            /// Every code of this version, lowest first.
            pub const ALL: &[Self] = &[$(Self::$constant),+];

            /// The stable name, such as `cannot_move`, or `unknown`.
            pub const fn name(self) -> &'static str {
                match self.0 {
                    $($number => $name,)+
                    _ => "unknown",
                }
            }
        }

        impl MoveError {
            /// The stable wire code.
            pub const fn code(&self) -> RefusalCode {
                match self {
                    $(Self::$variant { .. } => RefusalCode::$constant,)+
                    Self::NoClient => RefusalCode::NOT_CONTROLLED,
                }
            }
        }
    };
}

refusal_codes! {
    SPECIAL_IN_PROGRESS = 1, "special_in_progress", SpecialInProgress;
    JUMP_IN_PROGRESS = 2, "jump_in_progress", JumpInProgress;
    CANNOT_MOVE = 3, "cannot_move", CannotMove;
    RESUME_SPEED_NOT_FROM_REST = 4, "resume_speed_not_from_rest", ResumeSpeedNotFromRest;
    OUT_OF_RANGE = 5, "out_of_range", OutOfRange;
    BLOCKED = 6, "blocked", Blocked;
    CONTRADICTORY_STATE = 7, "contradictory_state", ContradictoryState;
    STATE_MISSING = 8, "state_missing", StateMissing;
    NO_CHANGE = 9, "no_change", NoChange;
    GAIT_NOT_GRANTED = 10, "gait_not_granted", GaitNotGranted;
    RAMP_REQUIRED = 11, "ramp_required", RampRequired;
    WRONG_GROUND = 12, "wrong_ground", WrongGround;
    JUMP_BEYOND_LIMITS = 13, "jump_beyond_limits", JumpBeyondLimits;
    OFF_TRACK = 14, "off_track", OffTrack;
    TOO_FAST = 15, "too_fast", TooFast;
    TOO_FAR = 16, "too_far", TooFar;
    BACKLOG = 17, "backlog", Backlog;
    NOT_CONTROLLED = 18, "not_controlled", NotControlled;
    NO_ROUTE = 19, "no_route", NoRoute;
    NO_ECHO = 20, "no_echo", NoEcho;
}

impl fmt::Display for RefusalCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
