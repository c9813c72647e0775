//! One whole unit: the public methods, over its parts.

mod change;
mod client;
mod controlled;
mod gait;
mod habits;
mod holds;
mod moves;
mod query;
mod shape;
mod speed;
#[cfg(feature = "save")]
mod stored;

use alloc::boxed::Box;

use crate::behaviour::Behaviour;
use crate::body::Body;
use crate::checks::check_range;
use crate::holds::Holds;
use crate::judge::Judge;
use crate::moment::Moment;
use crate::pacing::Pacing;
use crate::unit::Unit;
use crate::{Attributes, Context, Instant, MoveError, Point, StopReason, UnitId};

/// A unit that obeys its host's commands and judges its client's requests.
///
/// It has a clock of its own, which only [`advance_to`](Self::advance_to) moves. Commands take effect at that clock's
/// instant. Given the same commands at the same instants, its state and events are the same to the bit, however time
/// is cut into ticks. A refused command changes nothing.
///
/// ```
/// use move_core::{Attributes, Context, Instant, Move, Mover, OpenGround, Point, UnitId};
///
/// let mut events = Vec::new();
/// let cx = &mut Context::new(&OpenGround, &mut events);
/// let mut wolf = Mover::new(UnitId::new(0), Instant::ZERO, [0, 0, 0], Attributes::from_speed(500))?;
/// wolf.walk(cx, &Move::to([3000, 0, 4000]))?;
/// assert_eq!(wolf.arrival(), Some(Instant::from_millis(10_000)));
///
/// wolf.advance_to(cx, Instant::from_millis(2000));
/// assert_eq!(wolf.position(), Point::new(600, 0, 800));
/// # Ok::<(), move_core::MoveError>(())
/// ```
#[derive(Debug, Clone)]
// Five cache lines. In this order, passing a waypoint touches only the first three.
#[repr(C, align(64))]
pub struct Mover {
    /// The next expiry, leg of a routine, or turn of a waiting request.
    timer: Instant,
    behaviour: Behaviour,
    /// Only while a client controls the unit.
    judge: Option<Box<Judge>>,
    unit: Unit,
}

const _: () = assert!(size_of::<Mover>() <= 5 * 64);

impl Mover {
    /// A unit at rest at `at`, with its clock at `now`. `id` only labels its events.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn new(id: UnitId, now: Instant, at: impl Into<Point>, attributes: Attributes) -> Result<Self, MoveError> {
        let body = Body::at_rest(check_range(at.into())?);
        let unit = Unit { id, now, body, pacing: Pacing::new(attributes, now), holds: Holds::default() };
        Ok(Self { timer: Instant::MAX, behaviour: Behaviour::default(), judge: None, unit })
    }

    /// Moves the unit to another clock, under another id. Every pending instant keeps its distance from now, so it
    /// goes on as it would have. It stops following, as its leader stays behind.
    pub fn transfer(&mut self, id: UnitId, now: Instant) {
        let micros = now.as_micros() - self.unit.now.as_micros();
        let shift = |at: Instant| if at == Instant::MAX || at == Instant::MIN { at } else { at.plus_micros(micros) };
        self.unit.id = id;
        self.unit.now = now;
        self.unit.body.shift(now, shift);
        self.unit.pacing.shift(shift);
        self.unit.holds.shift(shift);
        self.behaviour.transfer(shift);
        self.judge.iter_mut().for_each(|judge| judge.transfer(shift));
        self.unit.body.forget_faced_unit(now);
        // The next advance looks at everything again, which also wakes a routine that the pursuit had put aside.
        self.timer = now;
    }

    /// Drops the unit, and ends its move with [`StopReason::Removed`].
    pub fn remove(mut self, cx: &mut Context<'_>) {
        self.unit.body.halt(&mut self.moment(cx), StopReason::Removed);
    }

    #[inline]
    fn moment<'a>(&self, cx: &'a mut Context<'_>) -> Moment<'a> {
        Moment::new(cx, self.unit.id, self.unit.now)
    }
}
