//! How a unit carries itself, which decides its speed.

use core::fmt;

/// Defines an enum whose variants have wire numbers and lower-case names.
macro_rules! wire_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $number:literal, $text:literal;)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant = $number,)+
        }

        impl $name {
            /// Every value, by wire number.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The number on the wire.
            pub const fn number(self) -> i32 {
                self as i32
            }

            /// The value with this number on the wire.
            pub const fn from_number(number: i32) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)+
                    _ => None,
                }
            }

            /// The lower-case name.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}
pub(crate) use wire_enum;

wire_enum! {
    /// What carries the unit.
    Attitude {
        /// Its feet.
        #[default]
        Stand = 0, "stand";
        /// Water.
        Swim = 1, "swim";
        /// A mount.
        Ride = 2, "ride";
        /// A vehicle.
        Vehicle = 3, "vehicle";
    }
}

wire_enum! {
    /// How hard the unit goes.
    State {
        /// Not at all. A unit's [`Gait`] never has it: a stop keeps the last moving state for the next move.
        Stop = 0, "stop";
        /// Walking.
        Walk = 1, "walk";
        /// Running.
        #[default]
        Run = 2, "run";
        /// Galloping.
        Gallop = 3, "gallop";
        /// Sprinting.
        Sprint = 4, "sprint";
    }
}

wire_enum! {
    /// Which set of speeds applies.
    SpeedType {
        /// Out of combat.
        #[default]
        General = 0, "general";
        /// In combat.
        Combat = 1, "combat";
    }
}

/// An attitude, a moving state and a speed type. The default is stand, run, general.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gait {
    /// What carries the unit.
    pub attitude: Attitude,
    /// How hard it goes when it moves.
    pub state: State,
    /// Which set of speeds applies.
    pub speed_type: SpeedType,
}

impl Gait {
    /// Every gait in which a unit can move.
    pub fn all() -> impl Iterator<Item = Self> {
        Attitude::ALL.iter().flat_map(|&attitude| {
            State::ALL[1..].iter().flat_map(move |&state| {
                SpeedType::ALL.iter().map(move |&speed_type| Self { attitude, state, speed_type })
            })
        })
    }

    /// This gait with the parts that are given replaced. [`State::Stop`] replaces nothing.
    #[must_use]
    pub fn with(self, parts: impl Into<GaitParts>) -> Self {
        let parts = parts.into();
        Self {
            attitude: parts.attitude.unwrap_or(self.attitude),
            state: parts.state.filter(|&state| state != State::Stop).unwrap_or(self.state),
            speed_type: parts.speed_type.unwrap_or(self.speed_type),
        }
    }

    /// Swimming if it was not, and otherwise standing.
    pub(crate) fn across_waterline(self) -> Self {
        self.with(if self.attitude == Attitude::Swim { Attitude::Stand } else { Attitude::Swim })
    }
}

impl fmt::Display for Gait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.attitude, self.state, self.speed_type)
    }
}

/// Some parts of a gait: the ones to change, or the ones that must match. A single part converts into it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct GaitParts {
    /// The attitude, if given.
    pub attitude: Option<Attitude>,
    /// The state, if given.
    pub state: Option<State>,
    /// The speed type, if given.
    pub speed_type: Option<SpeedType>,
}

impl GaitParts {
    /// Whether `gait` has every part that is given.
    pub fn matches(self, gait: Gait) -> bool {
        self.attitude.is_none_or(|attitude| attitude == gait.attitude)
            && self.state.is_none_or(|state| state == gait.state)
            && self.speed_type.is_none_or(|speed_type| speed_type == gait.speed_type)
    }
}

impl From<Gait> for GaitParts {
    fn from(gait: Gait) -> Self {
        Self { attitude: Some(gait.attitude), state: Some(gait.state), speed_type: Some(gait.speed_type) }
    }
}

impl From<Attitude> for GaitParts {
    fn from(attitude: Attitude) -> Self {
        Self { attitude: Some(attitude), ..Self::default() }
    }
}

impl From<State> for GaitParts {
    fn from(state: State) -> Self {
        Self { state: Some(state), ..Self::default() }
    }
}

impl From<SpeedType> for GaitParts {
    fn from(speed_type: SpeedType) -> Self {
        Self { speed_type: Some(speed_type), ..Self::default() }
    }
}
