//! Whether a unit may move.

use core::time::Duration;

use super::Mover;
use super::change::Interrupts;
use crate::behaviour::{Behaviour, Habits};
use crate::checks::check_range;
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{Cause, Context, Fixed, Hold, MoveError, Panic, PanicKind, SpecialsDuring, StopReason};

impl Mover {
    /// What keeps it from moving, if anything.
    pub fn held_by(&self) -> Option<Hold> {
        self.unit.holds.first()
    }

    /// Keeps the unit from walking and jumping, for a time or until [`release`](Self::release). Of two holds of one
    /// kind, the later end counts. Wandering, patrolling and following go on afterwards, except after death.
    ///
    /// # Errors
    /// If it has [`HOLDS_MAX`](crate::HOLDS_MAX) other kinds of hold.
    pub fn hold(&mut self, cx: &mut Context<'_>, hold: Hold, lasting: Option<Duration>) -> Result<(), MoveError> {
        self.hold_and(cx, hold, lasting, |_, _| {})
    }

    /// Holds the unit in fear or confusion, and runs it about meanwhile. Any other hold keeps it still. When the hold
    /// ends or is [released](Self::release), the unit stops, and its client or its earlier behaviour has it again.
    ///
    /// # Errors
    /// If the source is out of range, or the unit has [`HOLDS_MAX`](crate::HOLDS_MAX) other kinds of hold.
    pub fn panic(&mut self, cx: &mut Context<'_>, panic: Panic) -> Result<(), MoveError> {
        if let PanicKind::Fear { source } = panic.kind {
            check_range(source)?;
        }
        self.hold_and(cx, panic.kind.hold(), Some(panic.lasting), |behaviour, unit| behaviour.start_panic(panic, unit))
    }

    fn hold_and(
        &mut self,
        cx: &mut Context<'_>,
        hold: Hold,
        lasting: Option<Duration>,
        start: impl FnOnce(&mut Behaviour, &Unit),
    ) -> Result<(), MoveError> {
        self.unit.holds.check_room_for(hold)?;
        let habits = if hold == Hold::Death { Habits::End } else { Habits::Pause };
        self.change(cx, Interrupts::new(Cause::Hold, habits), |mover, cx| {
            mover.unit.holds.add(hold, cx.now.after(lasting));
            let body = &mut mover.unit.body;
            let ends_flight = matches!(hold, Hold::Death | Hold::Carried);
            if ends_flight {
                body.set_take_off_speed(Fixed::ZERO);
            }
            if ends_flight || !body.is_in_flight() {
                body.halt(cx, StopReason::Held(hold));
            }
            if hold == Hold::Death {
                body.keep_facing(cx.now, None);
            }
            start(&mut mover.behaviour, &mover.unit);
            mover.note_holds_changed(cx);
        });
        Ok(())
    }

    /// Ends a hold. One that the unit does not have is ignored.
    pub fn release(&mut self, cx: &mut Context<'_>, hold: Hold) {
        if self.unit.holds.has(hold) {
            self.change(cx, Interrupts::NOTHING, |mover, cx| mover.remove_hold(cx, hold));
        }
    }

    pub(super) fn remove_hold(&mut self, cx: &mut Moment<'_>, hold: Hold) {
        if self.unit.holds.has(hold) {
            self.unit.holds.remove(hold);
            self.note_holds_changed(cx);
        }
    }

    /// Sets the holds during which special moves still work.
    pub fn set_specials_during(&mut self, rule: SpecialsDuring) {
        self.unit.holds.set_specials_during(rule);
    }

    /// Whether a walk or a jump would be allowed.
    ///
    /// # Errors
    /// During a special move, a jump or a hold, in that order.
    pub fn may_move(&self) -> Result<(), MoveError> {
        self.unit.may_move()
    }
}
