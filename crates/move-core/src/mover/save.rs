//! Saving a unit, and the envelope that every saved thing goes in.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::Serialize;
use serde::de::DeserializeOwned;
use thin_vec::ThinVec;

use super::history::PAST_MAX;
use super::{OpenMove, Pursuit, Routine};
use crate::control::Control;
use crate::motion::{Motion, Timing};
use crate::speed::Speeds;
use crate::{
    EFFECTS_MAX, Fixed, Gait, Grants, HOLDS_MAX, Hold, Instant, Mode, Mount, Mover, Pace, RATE_MAX, SPEED_MAX,
    SpecialsDuring, SpeedTable, State, UnitId,
};

/// Why saved bytes could not be opened.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are something else.
    #[error("this is not {expected}")]
    WrongKind {
        /// What they should have been.
        expected: &'static str,
    },
    /// A later release wrote them.
    #[error("format version {found} is not known; this release reads up to version {newest}")]
    UnknownVersion {
        /// The version that they have.
        found: u16,
        /// The newest that this release reads.
        newest: u16,
    },
    /// They were cut short or changed.
    #[error("the checksum does not match: the data was cut short or changed")]
    Damaged,
    /// The checksum matches, but the contents break a rule that every real save keeps.
    #[error("{what} is not valid")]
    Invalid {
        /// The part at fault.
        what: &'static str,
    },
}

/// The envelope of a save: four bytes that name its kind, a little-endian 16-bit version, the contents in postcard's
/// encoding, and a little-endian CRC-32 of all that.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub struct SaveFormat {
    pub name: &'static str,
    pub magic: [u8; 4],
    pub version: u16,
}

impl SaveFormat {
    pub fn seal(self, contents: &impl Serialize) -> Vec<u8> {
        let head = self.magic.into_iter().chain(self.version.to_le_bytes()).collect();
        let mut bytes: Vec<u8> =
            postcard::to_extend(contents, head).expect("plain data can always be written to memory");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, RestoreError> {
        let rest = bytes.strip_prefix(&self.magic).ok_or(RestoreError::WrongKind { expected: self.name })?;
        let (version, rest) = rest.split_first_chunk().ok_or(RestoreError::Damaged)?;
        let found = u16::from_le_bytes(*version);
        if found != self.version {
            return Err(RestoreError::UnknownVersion { found, newest: self.version });
        }
        let (contents, checksum) = rest.split_last_chunk().ok_or(RestoreError::Damaged)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum) {
            return Err(RestoreError::Damaged);
        }
        postcard::from_bytes(contents).map_err(|_| RestoreError::Invalid { what: "the layout" })
    }
}

/// Version 1 is the field order of `Layout` and all that it holds. Any change to those needs a version and a migration.
const FORMAT: SaveFormat = SaveFormat { name: "a saved unit", magic: *b"SFUN", version: 1 };

impl Mover {
    /// The unit's whole state, in mid-motion or not. Every later release opens it.
    pub fn save(&self) -> Vec<u8> {
        FORMAT.seal(&Saved(self))
    }

    /// A unit that goes on to the same bits as the one that was saved. See also [`transfer`](Self::transfer).
    ///
    /// # Errors
    /// If the bytes are no saved unit, are damaged, or come from a later release.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        let mut mover = FORMAT.open::<Restored>(bytes)?.0;
        mover.check().map_err(|what| RestoreError::Invalid { what })?;
        mover.rearm_motion();
        Ok(mover)
    }

    fn check(&self) -> Result<(), &'static str> {
        let (effects, nodes) = (&self.speeds.effects, self.motion.path.nodes().len());
        let fits_motion = |is_flight: bool| match self.motion.timing {
            Timing::Rest => false,
            Timing::Walk(_) => !is_flight,
            Timing::Flight(_) => is_flight,
        };
        let is_move_sound = || match self.open {
            Some(open) => {
                fits_motion(open.is_flight())
                    && self.motion.start <= self.now
                    && self.motion.next_node(self.now) == self.next_node as usize
                    && (self.next_node as usize) < nodes
            }
            None => self.motion.end <= self.now && self.next_node as usize == nodes,
        };
        let checks = [
            ("the motion", self.motion.is_sound() && is_move_sound()),
            ("the history", self.past.len() <= PAST_MAX && self.past.iter().all(Motion::is_sound)),
            ("the gait", self.gait.state != State::Stop),
            ("the pace", self.pace.speed <= SPEED_MAX && self.pace.acc.max(self.pace.dec) <= RATE_MAX),
            ("the take-off speed", (Fixed::ZERO..=SPEED_MAX.into()).contains(&self.take_off_speed)),
            ("the number of effects", effects.len() <= EFFECTS_MAX + 2),
            ("an effect", effects.iter().all(|effect| effect.modifiers.len() <= SpeedTable::ROWS_PER_ID_MAX)),
            ("the holds", self.holds.len() <= HOLDS_MAX && self.holds.is_sorted()),
            ("the routine", self.routine.as_ref().is_none_or(|routine| routine.is_sound())),
            ("the pursuit", self.pursuit.as_ref().is_none_or(|pursuit| pursuit.is_sound())),
            ("the control", self.control.as_ref().is_none_or(|control| control.is_sound())),
        ];
        checks.into_iter().find(|&(_, holds)| !holds).map_or(Ok(()), |(what, _)| Err(what))
    }
}

/// Keeps serde off `Mover` itself, which would be a way round the checks.
#[derive(Serialize, serde::Deserialize)]
#[serde(remote = "Mover")]
struct Layout {
    id: UnitId,
    now: Instant,
    #[serde(skip)]
    node_wake: Instant,
    #[serde(skip)]
    motion_wake: Instant,
    timer: Instant,
    next_node: u32,
    edition: u32,
    pursuit: Option<Box<Pursuit>>,
    motion: Motion,
    open: Option<OpenMove>,
    mode: Mode,
    gait: Gait,
    is_ramped: bool,
    specials_during: SpecialsDuring,
    pace: Pace,
    take_off_speed: Fixed,
    speeds: Speeds,
    #[serde(with = "as_list")]
    holds: ThinVec<(Hold, Instant)>,
    #[serde(with = "as_list")]
    past: ThinVec<Motion>,
    mount: Option<Mount>,
    grants: Option<Box<Grants>>,
    routine: Option<Box<Routine>>,
    control: Option<Box<Control>>,
}

/// thin-vec's own support for serde needs `std`.
mod as_list {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{ThinVec, Vec};

    pub(super) fn serialize<T: Serialize, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        list.serialize(serializer)
    }

    pub(super) fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<ThinVec<T>, D::Error> {
        Vec::deserialize(from).map(ThinVec::from)
    }
}

#[derive(Serialize)]
struct Saved<'a>(#[serde(with = "Layout")] &'a Mover);

#[derive(serde::Deserialize)]
struct Restored(#[serde(with = "Layout")] Mover);
