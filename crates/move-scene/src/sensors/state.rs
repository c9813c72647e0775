//! What is kept for the sensors. Only they and their members are saved: the rest changes no result.

use std::collections::BTreeMap;

use move_core::Instant;

use super::sensor::{Name, Sensor};
use super::stretch::Stretch;
use crate::alarms::Alarms;
use crate::digest::Digest;
use crate::error::SceneError;
use crate::space::{Filter, Grid, Tally};

/// A unit against a sensor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair {
    /// Its place in [`Sensors::placed`].
    pub(super) sensor: u32,
    pub(super) slot: u32,
}

/// A unit entering or leaving. The order of the fields is that of the events of one instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Flip {
    pub(super) enters: bool,
    pub(super) name: Name,
    pub(super) pair: Pair,
}

/// What the sensors know of a unit.
#[derive(Debug, Clone, Default)]
pub(super) struct Track {
    /// `None` while no sensor concerns it.
    pub(super) stretch: Option<Stretch>,
    /// The slot and edition of the body that the stretch is from.
    pub(super) source: (u32, u32),
    /// How far the stretch was allowed to go.
    pub(super) reach: u32,
    /// How many pairs its last look found.
    pub(super) company: u32,
    pub(super) radius: i64,
    pub(super) filter: Filter,
    /// Its pairs must be looked at, even if it moves as before.
    pub(super) is_stale: bool,
    /// The sensors that it is in, in order of place.
    pub(super) within: Vec<u32>,
    /// The watches that it owns.
    pub(super) watches: Vec<u32>,
    /// The watches that are for it alone.
    pub(super) watchers: Vec<u32>,
    /// The crossings that it foresaw, last first. Some may no longer come.
    pub(super) crossings: Vec<(Instant, Pair)>,
}

/// For each pair that may cross while both stretches last, whichever unit looked last has the crossing in its track.
#[derive(Debug, Clone, Default)]
pub(crate) struct Sensors {
    /// The instant up to which every event is raised.
    pub(super) now: Instant,
    /// How many sensors there have ever been.
    pub(super) issued: u64,
    pub(super) places: BTreeMap<Name, u32>,
    pub(super) placed: Vec<Option<Sensor>>,
    pub(super) free: Vec<u32>,
    pub(super) zone_count: usize,
    /// By slot.
    pub(super) tracks: Vec<Track>,
    pub(super) alarms: Alarms,
    /// Zones by place, watches for groups by place, and stretches by slot.
    pub(super) zones: Grid,
    pub(super) ranges: Grid,
    pub(super) bodies: Grid,
    /// The groups that zones are for, and those that watches are for.
    pub(super) zoned: Tally,
    pub(super) watched: Tally,
    /// Scratch.
    pub(super) due: Vec<u32>,
    pub(super) pairs: Vec<Pair>,
    pub(super) flips: Vec<Flip>,
}

impl Sensors {
    pub(crate) fn new(now: Instant) -> Self {
        Self { now, ..Self::default() }
    }

    /// The number in the next sensor's id.
    pub(crate) fn next_id(&self) -> u64 {
        self.issued
    }

    #[inline]
    pub(super) fn sensor(&self, place: u32) -> &Sensor {
        self.placed[place as usize].as_ref().expect("only sensors that exist are listed")
    }

    pub(super) fn place_of(&self, name: Name) -> Result<u32, SceneError> {
        self.places.get(&name).copied().ok_or(name.unknown())
    }

    /// By slot.
    pub(crate) fn members(&self, name: Name) -> Option<impl Iterator<Item = usize>> {
        Some(self.sensor(*self.places.get(&name)?).members.iter().map(|&slot| slot as usize))
    }

    pub(crate) fn add_to(&self, digest: &mut Digest) {
        for (&name, &place) in &self.places {
            let (Name::Zone(move_core::ZoneId(id)) | Name::Watch(move_core::WatchId(id))) = name;
            let members = &self.sensor(place).members;
            digest.add(id as i64);
            digest.add(members.len() as i64);
            members.iter().for_each(|&slot| digest.add(slot.into()));
        }
    }
}
