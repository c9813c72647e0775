//! Whether a unit may move.

use core::time::Duration;

use crate::{Cause, Context, Fixed, HOLDS_MAX, Hold, Mode, MoveError, Mover, SpecialsDuring, StopReason};

impl Mover {
    /// What keeps it from moving, if anything.
    pub fn held_by(&self) -> Option<Hold> {
        self.holds.first().map(|&(hold, _)| hold)
    }

    /// Keeps the unit from walking and jumping, for a time or until [`release`](Self::release). Of two holds of one
    /// kind, the later end counts. Wandering, patrolling and following go on afterwards, except after death.
    ///
    /// # Errors
    /// If it has [`HOLDS_MAX`] other kinds of hold.
    pub fn hold(&mut self, cx: &mut Context<'_>, hold: Hold, lasting: Option<Duration>) -> Result<(), MoveError> {
        let until = self.end_of(lasting);
        match self.holds.binary_search_by_key(&hold, |&(hold, _)| hold) {
            Ok(place) => self.holds[place].1 = self.holds[place].1.max(until),
            Err(_) if self.holds.len() >= HOLDS_MAX => {
                return Err(MoveError::OutOfRange { what: "the number of holds" });
            }
            Err(place) => self.holds.insert(place, (hold, until)),
        }
        self.take_over(Cause::Hold);
        self.pause_routine();
        if hold == Hold::Death {
            (self.routine, self.pursuit) = (None, None);
        }
        if matches!(hold, Hold::Death | Hold::Carried) {
            self.take_off_speed = Fixed::ZERO;
            self.halt(cx, StopReason::Held(hold));
        } else if !self.is_in_flight() {
            self.halt(cx, StopReason::Held(hold));
        }
        self.holds_changed();
        self.settle(cx);
        Ok(())
    }

    /// Ends a hold. One that the unit does not have is ignored.
    pub fn release(&mut self, cx: &mut Context<'_>, hold: Hold) {
        if let Ok(place) = self.holds.binary_search_by_key(&hold, |&(hold, _)| hold) {
            self.holds.remove(place);
            self.holds_changed();
            self.settle(cx);
        }
    }

    /// Sets the holds during which special moves still work.
    pub fn set_specials_during(&mut self, rule: SpecialsDuring) {
        self.specials_during = rule;
    }

    pub(super) fn expire_holds(&mut self) {
        let (count, now) = (self.holds.len(), self.now);
        self.holds.retain(|&(_, until)| until > now);
        if self.holds.len() < count {
            self.holds_changed();
        }
    }

    fn holds_changed(&mut self) {
        self.tell_status();
        self.touch();
    }

    pub(crate) fn is_carried(&self) -> bool {
        self.holds.iter().any(|&(hold, _)| hold == Hold::Carried)
    }

    pub(crate) fn is_in_flight(&self) -> bool {
        self.open.is_some_and(|open| open.is_flight())
    }

    pub(super) fn check_landed(&self) -> Result<(), MoveError> {
        match self.open.map(|open| open.mode) {
            Some(Mode::Special) => Err(MoveError::SpecialInProgress),
            Some(Mode::Jump) => Err(MoveError::JumpInProgress),
            _ => Ok(()),
        }
    }

    /// Whether a walk or a jump would be allowed.
    ///
    /// # Errors
    /// During a special move, a jump or a hold, in that order.
    pub fn may_move(&self) -> Result<(), MoveError> {
        self.check_landed()?;
        self.held_by().map_or(Ok(()), |hold| Err(MoveError::CannotMove { hold }))
    }

    pub(super) fn may_be_forced(&self) -> Result<(), MoveError> {
        let refusing = self.holds.iter().find(|&&(hold, _)| !self.specials_during.allows(hold));
        refusing.map_or(Ok(()), |&(hold, _)| Err(MoveError::CannotMove { hold }))
    }
}
