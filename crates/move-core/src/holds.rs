//! The holds that are on one unit.

#[cfg(feature = "save")]
mod stored;

use thin_vec::ThinVec;

use crate::{HOLDS_MAX, Hold, Instant, MoveError, SpecialsDuring};

#[derive(Debug, Clone, Default)]
pub(crate) struct Holds {
    /// Sorted, each with its end.
    list: ThinVec<(Hold, Instant)>,
    specials_during: SpecialsDuring,
}

impl Holds {
    /// The one that a refusal names.
    pub(crate) fn first(&self) -> Option<Hold> {
        self.list.first().map(|&(hold, _)| hold)
    }

    pub(crate) fn has(&self, hold: Hold) -> bool {
        self.list.iter().any(|&(other, _)| other == hold)
    }

    pub(crate) fn check_room_for(&self, hold: Hold) -> Result<(), MoveError> {
        let has_room = self.list.len() < HOLDS_MAX || self.has(hold);
        if has_room { Ok(()) } else { Err(MoveError::OutOfRange { what: "the number of holds" }) }
    }

    /// Of two holds of one kind, the later end counts.
    pub(crate) fn add(&mut self, hold: Hold, until: Instant) {
        match self.list.binary_search_by_key(&hold, |&(hold, _)| hold) {
            Ok(place) => self.list[place].1 = self.list[place].1.max(until),
            Err(place) => self.list.insert(place, (hold, until)),
        }
    }

    pub(crate) fn remove(&mut self, hold: Hold) {
        self.list.retain(|&(other, _)| other != hold);
    }

    pub(crate) fn next_expiry(&self) -> Instant {
        self.list.iter().map(|&(_, until)| until).min().unwrap_or(Instant::MAX)
    }

    pub(crate) fn remove_expired(&mut self, now: Instant) {
        self.list.retain(|&(_, until)| until > now);
    }

    pub(crate) fn set_specials_during(&mut self, rule: SpecialsDuring) {
        self.specials_during = rule;
    }

    pub(crate) fn check_allow_specials(&self) -> Result<(), MoveError> {
        let refusing = self.list.iter().find(|&&(hold, _)| !self.specials_during.allows(hold));
        refusing.map_or(Ok(()), |&(hold, _)| Err(MoveError::CannotMove { hold }))
    }

    pub(crate) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        for (_, until) in &mut self.list {
            *until = shift(*until);
        }
    }
}
