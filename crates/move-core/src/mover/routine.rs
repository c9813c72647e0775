//! What a unit does when left alone: wandering and patrolling.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use super::{OpenMove, check_range};
use crate::motion::Timing;
use crate::random::Pcg32;
use crate::time::micros;
use crate::{
    Attitude, Cause, Context, EventKind, Fixed, Instant, Mode, Move, MoveError, Mover, Passage, Patrol, Point,
    StopReason, Terrain, Wander,
};

/// Points tried for one leg of wandering.
const TRIES_MAX: u32 = 16;
/// After this many attempts in a row with no leg, the unit rests until the terrain changes.
const FAILURES_MAX: u8 = 8;
const RETRY_MICROS: i64 = 1_000_000;
/// Legs and rounds are at least this far apart, which bounds the work for any span of time.
const PAUSE_MICROS_MIN: i64 = 1000;

#[derive(Debug, Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Routine {
    kind: Kind,
    phase: Phase,
    /// Negative if a normal move ends the routine.
    resume_micros: i64,
    failures: u8,
}

#[derive(Debug, Clone)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
enum Kind {
    Wander {
        centre: Point,
        radius: u32,
        pause_micros: [i64; 2],
        random: Pcg32,
    },
    /// `stops` is one whole round, each with its place in the host's list. `next` is the first not reached.
    Patrol {
        stops: Vec<(Point, u16)>,
        next: u16,
        pause_micros: i64,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
enum Phase {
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
    pub(super) fn shift(&mut self, shift: impl Fn(Instant) -> Instant) {
        if let Phase::Due(at) | Phase::Rolling(at) = &mut self.phase {
            *at = shift(*at);
        }
    }

    fn pause_micros(&mut self) -> i64 {
        match &mut self.kind {
            Kind::Wander { pause_micros: [least, most], random, .. } => {
                (*least + below(random, (*most - *least) as u64 + 1) as i64).max(PAUSE_MICROS_MIN)
            }
            Kind::Patrol { pause_micros, .. } => *pause_micros,
        }
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        match &self.kind {
            Kind::Wander { centre, pause_micros: [least, most], .. } => {
                centre.is_in_range() && (0..=*most).contains(least)
            }
            Kind::Patrol { stops, next, pause_micros } => {
                usize::from(*next) < stops.len()
                    && stops.len() <= 2 * Patrol::POINTS_MAX
                    && stops.iter().all(|(point, _)| point.is_in_range())
                    && *pause_micros >= 0
            }
        }
    }
}

fn below(random: &mut Pcg32, bound: u64) -> u64 {
    ((u128::from(random.next_u64()) * u128::from(bound)) >> 64) as u64
}

impl Mover {
    /// Stops walking and following, and wanders from the next pause on. During a flight or a hold, it starts afterwards.
    ///
    /// # Errors
    /// If the centre is out of range.
    pub fn wander(&mut self, cx: &mut Context<'_>, wander: Wander) -> Result<(), MoveError> {
        let centre = check_range(wander.centre)?;
        let pause_micros = [micros(wander.pause_min), micros(wander.pause_max.max(wander.pause_min))];
        let kind =
            Kind::Wander { centre, radius: wander.radius, pause_micros, random: Pcg32::seed_from_u64(wander.seed) };
        self.take_up(cx, kind, wander.resume_after);
        Ok(())
    }

    /// Stops walking and following, and patrols from the first point on. During a flight or a hold, it starts afterwards.
    ///
    /// # Errors
    /// If a point is out of range, or there are too few or too many.
    pub fn patrol(&mut self, cx: &mut Context<'_>, patrol: &Patrol) -> Result<(), MoveError> {
        if !(2..=Patrol::POINTS_MAX).contains(&patrol.points.len()) {
            return Err(MoveError::OutOfRange { what: "the number of points" });
        }
        let mut stops = patrol
            .points
            .iter()
            .zip(0..)
            .map(|(&point, index)| Ok((check_range(point)?, index)))
            .collect::<Result<Vec<_>, MoveError>>()?;
        if patrol.back_and_forth {
            let back: Vec<_> = stops[1..stops.len() - 1].iter().rev().copied().collect();
            stops.extend(back);
        }
        self.take_up(cx, Kind::Patrol { stops, next: 0, pause_micros: micros(patrol.pause) }, patrol.resume_after);
        Ok(())
    }

    fn take_up(&mut self, cx: &mut Context<'_>, kind: Kind, resume_after: Option<Duration>) {
        let routine =
            Routine { kind, phase: Phase::Aside(0), resume_micros: resume_after.map_or(-1, micros), failures: 0 };
        if !self.is_in_flight() {
            self.take_over(Cause::Led);
            self.halt(cx, StopReason::Replaced);
        }
        (self.routine, self.pursuit) = (Some(Box::new(routine)), None);
        self.settle(cx);
    }

    pub(super) fn is_wandering(&self) -> bool {
        self.routine.as_ref().is_some_and(|routine| {
            matches!(routine.kind, Kind::Wander { .. }) && !matches!(routine.phase, Phase::Aside(_))
        })
    }

    /// A flight, a hold or a pursuit puts the routine aside until it is over.
    pub(crate) fn pause_routine(&mut self) {
        self.end_routine_leg(self.next_node as usize, false);
        if let Some(routine) = self.routine.as_mut().filter(|routine| !matches!(routine.phase, Phase::Aside(_))) {
            routine.phase = Phase::Aside(0);
        }
    }

    /// A normal move ends following, and ends the routine unless that is set to resume.
    pub(crate) fn interrupt_habits(&mut self) {
        self.pause_routine();
        self.pursuit = None;
        self.routine = self.routine.take().filter(|routine| routine.resume_micros >= 0);
        if let Some(routine) = &mut self.routine {
            routine.phase = Phase::Aside(routine.resume_micros);
        }
    }

    pub(super) fn retry_routine(&mut self) {
        if let Some(routine) = self.routine.as_mut().filter(|routine| routine.phase == Phase::Due(Instant::MAX)) {
            (routine.failures, routine.phase) = (0, Phase::Due(self.now.plus_micros(RETRY_MICROS)));
        }
    }

    /// Notes how far the routine's own move got, and when the next is due.
    pub(super) fn end_routine_leg(&mut self, nodes_passed: usize, has_arrived: bool) {
        let Some(routine) = self.routine.as_mut().filter(|routine| routine.phase == Phase::Walking) else { return };
        if let Kind::Patrol { stops, next, .. } = &mut routine.kind {
            let passed =
                self.motion.path.nodes().iter().take(nodes_passed).filter(|node| node.waypoint().is_some()).count();
            *next = ((usize::from(*next) + passed) % stops.len()) as u16;
        }
        let earliest = self.motion.start.plus_micros(PAUSE_MICROS_MIN);
        routine.phase = match routine.pause_micros() {
            0 if has_arrived && earliest <= self.now => Phase::Rolling(self.now),
            pause => Phase::Due(self.now.plus_micros(pause).max(earliest)),
        };
    }

    /// Takes the routine up again if the unit is free. Returns when its next leg is due.
    pub(super) fn schedule_routine(&mut self) -> Instant {
        if self.routine.is_none() {
            return Instant::MAX;
        }
        let is_free =
            self.open.is_none() && self.holds.is_empty() && self.pursuit.is_none() && !self.has_waiting_requests();
        let Some(routine) = &mut self.routine else { return Instant::MAX };
        if let (Phase::Aside(wait), true) = (routine.phase, is_free) {
            let pause = if matches!(routine.kind, Kind::Wander { .. }) { routine.pause_micros() } else { 0 };
            routine.phase = Phase::Due(self.now.plus_micros(wait.max(pause)));
        }
        match routine.phase {
            Phase::Due(at) | Phase::Rolling(at) if is_free => at,
            _ => Instant::MAX,
        }
    }

    /// Starts the next leg if it is due, and returns whether it was.
    pub(super) fn run_routine(&mut self, cx: &mut Context<'_>) -> bool {
        if self.schedule_routine() > self.now {
            return false;
        }
        let Some(mut routine) = self.routine.take() else { return false };
        let is_walking = match &mut routine.kind {
            Kind::Wander { centre, radius, random, .. } => self.start_wander_leg(cx, *centre, *radius, random),
            Kind::Patrol { stops, next, pause_micros } => {
                let count = if *pause_micros > 0 { 1 } else { stops.len() };
                let round = stops.iter().cycle().skip((*next).into()).take(count).copied();
                let is_walking = self.start_round(cx, round, matches!(routine.phase, Phase::Rolling(_)));
                if !is_walking && routine.failures == 0 {
                    self.emit(cx, EventKind::RouteLost);
                }
                is_walking
            }
        };
        routine.failures = if is_walking { 0 } else { routine.failures.saturating_add(1) };
        routine.phase = match (is_walking, routine.failures) {
            (true, _) => Phase::Walking,
            (false, FAILURES_MAX..) => Phase::Due(Instant::MAX),
            (false, _) => Phase::Due(self.now.plus_micros(routine.pause_micros().max(RETRY_MICROS))),
        };
        self.routine = Some(routine);
        true
    }

    fn start_wander_leg(&mut self, cx: &mut Context<'_>, centre: Point, radius: u32, random: &mut Pcg32) -> bool {
        let (terrain, from) = (cx.terrain, self.position());
        let passage = if self.gait.attitude == Attitude::Swim { Passage::Water } else { Passage::Land };
        if !centre.is_within(radius.into(), from) || !terrain.is_clear(from, from, passage) {
            let Ok(route) = terrain.route(from, centre, self.passage(terrain, self.gait.attitude)) else {
                return false;
            };
            return route.len() <= Move::POINTS_MAX && from.distance(centre) > 0 && self.wander_along(cx, &route);
        }
        // Both ends are inside the circle, so the whole leg is.
        let mut offset = || Fixed::from_num(below(random, 2 * u64::from(radius) + 1) as i64 - i64::from(radius));
        let mut candidates = (0..TRIES_MAX).map(|_| centre + Point { x: offset(), y: Fixed::ZERO, z: offset() });
        let is_usable = |&to: &Point| {
            to.is_in_range()
                && centre.is_within(radius.into(), to)
                && !from.is_within(Fixed::ZERO, to)
                && terrain.is_clear(from, to, passage)
        };
        candidates.find(is_usable).is_some_and(|to| self.wander_along(cx, &[to]))
    }

    fn wander_along(&mut self, cx: &mut Context<'_>, points: &[Point]) -> bool {
        self.lead_on();
        let path = self.lay_path(cx.terrain, points.iter().zip(0..).map(|(&point, index)| (point, Some(index))), true);
        self.set_off(cx, path, Fixed::ZERO, OpenMove { brakes: true, ..OpenMove::new(Mode::Wander) }, false);
        true
    }

    fn start_round(
        &mut self,
        cx: &mut Context<'_>,
        stops: impl Iterator<Item = (Point, u16)>,
        is_rolling: bool,
    ) -> bool {
        let points = self.route_through(cx.terrain, stops);
        if points.is_empty() {
            return false;
        }
        // The arrival's instant was rounded. What the round before went past its end is carried over.
        let (mut speed, mut carry) = (Fixed::ZERO, Fixed::ZERO);
        if let (Timing::Walk(stride), true) = (self.motion.timing, is_rolling) {
            let (elapsed, profile) = (self.now.micros_since(self.motion.start), stride.profile);
            (speed, carry) =
                (profile.ramp.speed(elapsed), profile.ramp.distance(elapsed).saturating_sub(profile.length));
        }
        self.lead_on();
        let path = self.lay_path(cx.terrain, points.into_iter(), true);
        self.set_off_from(cx, path, carry.clamp(Fixed::ZERO, Fixed::ONE), speed, OpenMove::new(Mode::Normal), false);
        true
    }

    /// As many of the stops as can be reached in turn, with the corners between them.
    fn route_through(
        &self,
        terrain: &dyn Terrain,
        stops: impl Iterator<Item = (Point, u16)>,
    ) -> Vec<(Point, Option<u16>)> {
        let (mut points, mut from, passage) = (Vec::new(), self.position(), self.passage(terrain, self.gait.attitude));
        for (to, index) in stops {
            let Ok(route) = terrain.route(from, to, passage) else { break };
            if points.len() + route.len() > Move::POINTS_MAX {
                break;
            }
            points.extend(route.iter().take(route.len().saturating_sub(1)).map(|&corner| (corner, None)));
            points.push((to, Some(index)));
            from = to;
        }
        points
    }
}
