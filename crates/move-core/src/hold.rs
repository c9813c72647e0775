//! Reasons why a unit may not move.

use core::fmt;

/// The most holds of different kinds that one unit may have.
pub const HOLDS_MAX: usize = 32;

/// A reason why a unit may not walk or jump. Where several hold, the refusal names the one listed first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Hold {
    /// Ends every motion at once. A unit in the air is put on the ground below it.
    Death,
    /// It is a passenger. Ends every motion at once.
    Carried,
    /// Like a root, but the unit's client cannot turn it either.
    Stun,
    /// Drops the path. A jump or special move still finishes.
    Root,
    /// Like a root, for a reason of the host's own, such as casting or dialogue.
    Custom(u16),
    /// Like a stun, but a [`Panic`](crate::Panic) runs the unit away meanwhile, unless another hold keeps it.
    Fear,
    /// The same, where the panic runs it to and fro.
    Confusion,
}

impl Hold {
    /// The number on the wire: 1 death, 2 carried, 3 stun, 4 root, 5 fear, 6 confusion, and 256 plus a custom code.
    pub const fn number(self) -> u32 {
        match self {
            Self::Death => 1,
            Self::Carried => 2,
            Self::Stun => 3,
            Self::Root => 4,
            Self::Fear => 5,
            Self::Confusion => 6,
            Self::Custom(code) => 256 + code as u32,
        }
    }

    /// The hold with this number on the wire.
    pub fn from_number(number: u32) -> Option<Self> {
        match number {
            1 => Some(Self::Death),
            2 => Some(Self::Carried),
            3 => Some(Self::Stun),
            4 => Some(Self::Root),
            5 => Some(Self::Fear),
            6 => Some(Self::Confusion),
            _ => u16::try_from(number.checked_sub(256)?).ok().map(Self::Custom),
        }
    }

    pub(crate) fn is_panic(self) -> bool {
        matches!(self, Self::Fear | Self::Confusion)
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Death => write!(f, "death"),
            Self::Carried => write!(f, "being carried"),
            Self::Stun => write!(f, "a stun"),
            Self::Root => write!(f, "a root"),
            Self::Fear => write!(f, "fear"),
            Self::Confusion => write!(f, "confusion"),
            Self::Custom(code) => write!(f, "the host's hold {code}"),
        }
    }
}

/// The holds during which a special move still works. By default, all but death. It never works on a passenger.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SpecialsDuring {
    /// [`Hold::Root`].
    pub root: bool,
    /// [`Hold::Stun`], and fear and confusion.
    pub stun: bool,
    /// [`Hold::Death`].
    pub death: bool,
    /// Every [`Hold::Custom`].
    pub custom: bool,
}

impl SpecialsDuring {
    /// Every hold refuses special moves.
    pub const NONE: Self = Self { root: false, stun: false, death: false, custom: false };

    pub(crate) fn allows(self, hold: Hold) -> bool {
        match hold {
            Hold::Death => self.death,
            Hold::Carried => false,
            Hold::Stun | Hold::Fear | Hold::Confusion => self.stun,
            Hold::Root => self.root,
            Hold::Custom(_) => self.custom,
        }
    }
}

impl Default for SpecialsDuring {
    fn default() -> Self {
        Self { root: true, stun: true, death: false, custom: true }
    }
}
