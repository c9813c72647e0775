//! One whole unit.

mod advance;
mod flight;
mod history;
mod holds;
mod pursuit;
mod query;
mod routine;
#[cfg(feature = "save")]
mod save;
mod speed;
mod walk;

use alloc::boxed::Box;

use thin_vec::ThinVec;

pub use history::HISTORY;
use pursuit::Pursuit;
use routine::Routine;
#[cfg(feature = "save")]
pub use save::{RestoreError, SaveFormat};
pub(crate) use walk::check_leg;

use crate::control::Control;
use crate::motion::{Drive, Motion, Path, Timing};
use crate::speed::Speeds;
use crate::{
    Attributes, Context, Event, EventKind, Fixed, Gait, Grants, Heading, Hold, Instant, Mode, Mount, MoveError, Pace,
    Point, SPEED_MAX, SpecialsDuring, StopReason, UnitId,
};

/// A unit that obeys its host's commands and judges its client's requests.
///
/// It has a clock of its own, which only [`advance_to`](Self::advance_to) moves. Commands take effect at that clock's
/// instant. Given the same commands at the same instants, its state and events are the same to the bit, however time
/// is cut into ticks. A refused command changes nothing.
#[derive(Debug, Clone)]
// Five cache lines. In this order, passing a waypoint touches only the first three.
#[repr(C, align(64))]
pub struct Mover {
    pub(crate) id: UnitId,
    pub(crate) now: Instant,
    /// When `next_node` is reached.
    node_wake: Instant,
    /// The earlier of that and the motion's next phase.
    motion_wake: Instant,
    /// The next expiry, leg of a routine, or turn of a waiting request.
    timer: Instant,
    next_node: u32,
    pub(crate) edition: u32,
    pursuit: Option<Box<Pursuit>>,
    pub(crate) control: Option<Box<Control>>,
    pub(crate) motion: Motion,
    pub(crate) open: Option<OpenMove>,
    mode: Mode,
    pub(crate) gait: Gait,
    pub(crate) is_ramped: bool,
    specials_during: SpecialsDuring,
    pub(crate) pace: Pace,
    /// The speed at the last take-off, while the next move may still resume it.
    pub(crate) take_off_speed: Fixed,
    pub(crate) speeds: Speeds,
    /// Sorted, each with its end.
    holds: ThinVec<(Hold, Instant)>,
    /// Earlier motions, oldest first.
    past: ThinVec<Motion>,
    pub(crate) mount: Option<Mount>,
    pub(crate) grants: Option<Box<Grants>>,
    routine: Option<Box<Routine>>,
}

/// A move that was accepted and has not ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct OpenMove {
    pub(crate) mode: Mode,
    /// Reaching the last point is a stop for this reason, and no arrival.
    pub(crate) ends_as: Option<StopReason>,
    pub(crate) checks_terrain: bool,
    pub(crate) brakes: bool,
    pub(crate) speed_limit: u32,
}

impl OpenMove {
    pub(crate) fn new(mode: Mode) -> Self {
        Self { mode, ends_as: None, checks_terrain: true, brakes: false, speed_limit: SPEED_MAX }
    }

    /// What it aims for at this pace.
    pub(crate) fn drive(self, pace: Pace, is_ramped: bool) -> Drive {
        let drive = Drive::new(pace, is_ramped, self.brakes);
        Drive { target: drive.target.min(self.speed_limit), ..drive }
    }

    pub(crate) fn is_flight(self) -> bool {
        matches!(self.mode, Mode::Jump | Mode::Special)
    }
}

pub(crate) fn check_range(point: Point) -> Result<Point, MoveError> {
    if point.is_in_range() { Ok(point) } else { Err(MoveError::OutOfRange { what: "a coordinate" }) }
}

impl Mover {
    /// A unit at rest at `at`, with its clock at `now`. `id` only labels its events.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn new(id: UnitId, now: Instant, at: impl Into<Point>, attributes: Attributes) -> Result<Self, MoveError> {
        let path = Path::default().restart(check_range(at.into())?, 1);
        let speeds = Speeds::new(attributes);
        Ok(Self {
            id,
            now,
            node_wake: Instant::MAX,
            motion_wake: Instant::MAX,
            timer: Instant::MAX,
            next_node: 1,
            edition: 0,
            pursuit: None,
            motion: Motion::new(Instant::MIN, path, Timing::Rest, Heading::default()),
            open: None,
            mode: Mode::Normal,
            gait: Gait::default(),
            is_ramped: true,
            specials_during: SpecialsDuring::default(),
            pace: speeds.pace(Gait::default(), now, 0).0,
            take_off_speed: Fixed::ZERO,
            speeds,
            holds: ThinVec::new(),
            past: ThinVec::new(),
            mount: None,
            grants: None,
            routine: None,
            control: None,
        })
    }

    /// Moves the unit to another clock, under another id. Every pending instant keeps its distance from now, so it
    /// goes on as it would have. It stops following, as its leader stays behind.
    pub fn transfer(&mut self, id: UnitId, now: Instant) {
        let micros = now.as_micros() - self.now.as_micros();
        let shift = |at: Instant| if at == Instant::MAX || at == Instant::MIN { at } else { at.plus_micros(micros) };
        (self.id, self.now, self.pursuit) = (id, now, None);
        self.past.iter_mut().chain([&mut self.motion]).for_each(|motion| motion.shift(shift));
        self.speeds.effects.iter_mut().for_each(|effect| effect.expires = shift(effect.expires));
        self.holds.iter_mut().for_each(|(_, until)| *until = shift(*until));
        self.routine.iter_mut().for_each(|routine| routine.shift(shift));
        self.control.iter_mut().for_each(|control| control.shift(shift));
        self.rearm_motion();
        // The next advance looks at everything again, which also wakes a routine that the pursuit had put aside.
        self.timer = now;
    }

    /// Drops the unit, and ends its move with [`StopReason::Removed`].
    pub fn remove(mut self, cx: &mut Context<'_>) {
        self.halt(cx, StopReason::Removed);
    }

    #[inline]
    pub(crate) fn emit(&self, cx: &mut Context<'_>, kind: EventKind) {
        cx.events.push(Event { at: self.now, unit: self.id, kind });
    }

    pub(crate) fn touch(&mut self) {
        self.edition = self.edition.wrapping_add(1);
    }
}
