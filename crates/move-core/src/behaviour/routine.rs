//! When a unit that wanders or patrols takes its next leg.

use core::time::Duration;

use super::patrol::Patrolling;
use super::plan::Plan;
use super::wander::Wandering;
use crate::body::Ending;
use crate::moment::Moment;
use crate::time::micros;
use crate::unit::Unit;
use crate::{EventKind, Instant, MoveError, Patrol, Wander};

/// After this many attempts in a row with no leg, the unit rests until the terrain changes.
const FAILURES_MAX: u8 = 8;
const RETRY_MICROS: i64 = 1_000_000;
/// Legs and rounds are at least this far apart, which bounds the work for any span of time.
const PAUSE_MICROS_MIN: i64 = 1000;

#[derive(Debug, Clone)]
pub(crate) struct Routine {
    pub(super) kind: Kind,
    pub(super) phase: Phase,
    /// Negative if a normal move ends the routine.
    pub(super) resume_micros: i64,
    pub(super) failures: u8,
    /// The end of a rest that the host asked for. An interruption does not cut that short.
    pub(super) rests_until: Instant,
}

#[derive(Debug, Clone)]
pub(super) enum Kind {
    Wander(Wandering),
    Patrol(Patrolling),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// Its next leg starts at this instant.
    Due(Instant),
    /// The same, keeping the speed of the leg that just ended.
    Rolling(Instant),
    /// The move under way is its own.
    Walking,
    /// Something else has the unit. Once that is over, it waits this long.
    Aside(i64),
}

impl Routine {
    pub(crate) fn wander(wander: Wander) -> Result<Self, MoveError> {
        Ok(Self::new(Kind::Wander(Wandering::new(wander)?), wander.resume_after))
    }

    pub(crate) fn patrol(patrol: &Patrol) -> Result<Self, MoveError> {
        Ok(Self::new(Kind::Patrol(Patrolling::new(patrol)?), patrol.resume_after))
    }

    fn new(kind: Kind, resume_after: Option<Duration>) -> Self {
        let resume_micros = resume_after.map_or(-1, micros);
        Self { kind, phase: Phase::Aside(0), resume_micros, failures: 0, rests_until: Instant::MIN }
    }

    pub(super) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        if let Phase::Due(at) | Phase::Rolling(at) = &mut self.phase {
            *at = shift(*at);
        }
        self.rests_until = shift(self.rests_until);
    }

    pub(super) fn is_wandering(&self) -> bool {
        matches!(self.kind, Kind::Wander(_)) && !matches!(self.phase, Phase::Aside(_))
    }

    fn draw_pause_micros(&mut self) -> i64 {
        match &mut self.kind {
            Kind::Wander(wandering) => wandering.draw_pause_micros().max(PAUSE_MICROS_MIN),
            Kind::Patrol(patrolling) => patrolling.pause_micros,
        }
    }

    /// Puts it aside until the unit is free.
    pub(super) fn pause(&mut self, unit: &Unit) {
        if let (Kind::Patrol(_), Phase::Due(at), 0) = (&self.kind, self.phase, self.failures) {
            self.rests_until = at;
        }
        self.end_leg(unit, Ending::StoppedShort);
        if !matches!(self.phase, Phase::Aside(_)) {
            self.phase = Phase::Aside(0);
        }
    }

    /// A normal move takes the unit. Returns whether the routine goes on after it.
    pub(super) fn give_way(&mut self, unit: &Unit) -> bool {
        self.pause(unit);
        self.phase = Phase::Aside(self.resume_micros);
        self.rests_until = Instant::MIN;
        self.resume_micros >= 0
    }

    /// If it had given up, it tries again.
    pub(super) fn retry(&mut self, now: Instant) {
        if self.phase == Phase::Due(Instant::MAX) {
            self.failures = 0;
            self.phase = Phase::Due(now.plus_micros(RETRY_MICROS));
        }
    }

    /// Notes how far the routine's own move got, and when the next is due.
    pub(super) fn end_leg(&mut self, unit: &Unit, ending: Ending) {
        if self.phase != Phase::Walking {
            return;
        }
        if let Kind::Patrol(patrolling) = &mut self.kind {
            patrolling.note_progress(unit);
        }
        let earliest = unit.body.motion().start.plus_micros(PAUSE_MICROS_MIN);
        if ending == Ending::AtLink {
            self.phase = Phase::Due(unit.now.max(earliest));
            return;
        }
        self.phase = match self.draw_pause_micros() {
            0 if ending == Ending::Arrived && earliest <= unit.now => Phase::Rolling(unit.now),
            pause => Phase::Due(unit.now.plus_micros(pause).max(earliest)),
        };
    }

    /// The unit is free. Returns when the next leg is due.
    pub(super) fn schedule(&mut self, now: Instant) -> Instant {
        if let Phase::Aside(wait) = self.phase {
            let pause = if matches!(self.kind, Kind::Wander(_)) { self.draw_pause_micros() } else { 0 };
            self.rests_until = self.rests_until.max(now.plus_micros(wait));
            self.phase = Phase::Due(now.plus_micros(pause).max(self.rests_until));
        }
        match self.phase {
            Phase::Due(at) | Phase::Rolling(at) => at,
            Phase::Walking | Phase::Aside(_) => Instant::MAX,
        }
    }

    /// The leg that is due.
    pub(super) fn next_leg(&mut self, cx: &mut Moment<'_>, unit: &Unit) -> Plan {
        let leg = match &mut self.kind {
            Kind::Wander(wandering) => wandering.next_leg(cx.terrain, unit),
            Kind::Patrol(patrolling) => patrolling.next_leg(cx.terrain, unit, matches!(self.phase, Phase::Rolling(_))),
        };
        if let Some(leg) = leg {
            self.failures = 0;
            self.phase = Phase::Walking;
            return Plan::Walk(leg);
        }
        if self.failures == 0 && matches!(self.kind, Kind::Patrol(_)) {
            cx.emit(EventKind::RouteLost);
        }
        self.failures = self.failures.saturating_add(1);
        self.phase = match self.failures {
            FAILURES_MAX.. => Phase::Due(Instant::MAX),
            _ => Phase::Due(cx.now.plus_micros(self.draw_pause_micros().max(RETRY_MICROS))),
        };
        Plan::Keep
    }
}
