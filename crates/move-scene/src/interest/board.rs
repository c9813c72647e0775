//! What observers were last told of each unit, and when that is too far from the truth.

use std::time::Duration;

use move_core::{Course, Facing, Fixed, Instant, Look, Mode, Mover, Sighting, State, Trajectory, UnitId, prefetch};

use super::sight::Sight;
use crate::bits::Bits;
use crate::units::Units;

/// A resting unit is told again if it is further than this from where observers have it.
const REST_TOLERANCE: Fixed = Fixed::lit("2");
/// A 32nd of a circle. It is for units that rest, or do not face the way that they go.
const FACING_TOLERANCE: u16 = 2048;
/// The next piece of a long path is told this long before the last one runs out.
const PIECE_OVERLAP: Duration = Duration::from_millis(500);
/// A walk that goes on past the told one is told this much sooner than the lookahead asks. More costs bytes, as a stick
/// often turns meanwhile.
const RENEWAL_OVERLAP: Duration = Duration::from_millis(100);
const MILLISECOND: Duration = Duration::from_millis(1);

#[derive(Debug, Clone, Default)]
struct Told {
    edition: u32,
    is_whole: bool,
    /// A walk that faces one way throughout.
    is_strafe: bool,
    /// When the movement that was told begins, and is over.
    start: Instant,
    end: Instant,
    /// Kept for units whose plan may stray from it: those of clients, and those on long paths.
    trajectory: Option<Box<Trajectory>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Board {
    pub(super) sightings: Vec<Sighting>,
    told: Vec<Told>,
    /// Units whose sighting is kept up. The others have no observer, and cost nothing.
    posted: Bits,
    /// Units whose plan is not the one that was told.
    pub(super) straying: Bits,
    /// Posted units that keep facing another, which their sighting may not be free to name.
    pub(super) facing: Bits,
    /// The walks of units that now rest or fly, for their buffers.
    spare_walks: Vec<Course>,
}

/// All observers share one sighting, so it names the unit that it faces only if they may all know of that one.
fn public_look(units: &Units, mover: &Mover) -> Look {
    let mut look = units.look(mover);
    let visibility = |unit: UnitId| units.visibilities.of(unit.slot as usize);
    let is_public = |faced: UnitId| visibility(faced).covers(visibility(mover.id()));
    // One that is gone may have been hidden.
    look.faces =
        look.faces.filter(|&faced| units.visibilities.are_plain() || (units.get(faced).is_ok() && is_public(faced)));
    look
}

impl Board {
    pub(super) fn grow(&mut self, slots: usize) {
        self.sightings.resize_with(slots, Sighting::default);
        self.told.resize_with(slots, Told::default);
        self.posted.grow(slots);
        self.straying.grow(slots);
        self.facing.grow(slots);
    }

    pub(super) fn unpost(&mut self, slot: usize) {
        self.posted.set(slot, false);
        self.facing.set(slot, false);
        self.straying.set(slot, false);
    }

    /// Asks for what comparing these units with their sightings will read. See [`prefetch`].
    pub(super) fn prefetch(&self, units: &Units, slots: &[usize]) {
        let told = slots.iter().filter_map(|&slot| self.told[slot].trajectory.as_deref());
        told.clone().for_each(|trajectory| prefetch(trajectory, usize::MAX));
        units.prefetch(slots);
        told.for_each(Trajectory::prefetch_legs);
    }

    /// Asks for the sightings in `early`, and for the paths of those in `soon`, which an encoder is about to read.
    pub(super) fn prefetch_sightings(&self, early: &[u32], soon: &[u32]) {
        early.iter().for_each(|&slot| prefetch(&self.sightings[slot as usize], usize::MAX));
        for &slot in soon {
            if let Course::Walk(walk) = &self.sightings[slot as usize].movement.course {
                prefetch(&walk.path[..], 64);
            }
        }
    }

    /// Whether the sighting is fit for a new observer. A walk that is over is told more briefly as a rest.
    #[inline]
    pub(super) fn is_fit_to_enter(&self, slot: usize, now: Instant) -> bool {
        self.posted.has(slot) && (now < self.told[slot].end || self.straying.has(slot))
    }

    /// Writes the unit's sighting afresh. The mover's clock must be the scene's.
    pub(super) fn post(&mut self, units: &Units, mover: &Mover) {
        let slot = mover.id().slot as usize;
        let sighting = &mut self.sightings[slot];
        let told = &mut self.told[slot];
        sighting.unit = mover.id();
        sighting.tag = units.links[slot].tag;
        sighting.look = public_look(units, mover);
        self.facing.set(slot, matches!(mover.kept_facing(), Some(Facing::Unit(_))));
        let course = &mut sighting.movement.course;
        match (matches!(course, Course::Walk(_)), mover.state() != State::Stop) {
            (true, false) => self.spare_walks.push(std::mem::take(course)),
            (false, true) => *course = self.spare_walks.pop().unwrap_or_default(),
            _ => {}
        }
        told.edition = mover.edition();
        told.is_whole = mover.tell_movement(&mut sighting.movement);
        told.is_strafe = matches!(sighting.movement.course, Course::Walk(_)) && sighting.movement.facing.is_some();
        told.start = sighting.movement.start;
        told.end = match sighting.movement.course {
            Course::Rest => Instant::MAX,
            _ => mover.arrival().unwrap_or(mover.now()),
        };
        match &mut told.trajectory {
            Some(trajectory) => trajectory.replace(&sighting.movement),
            None if !told.is_whole || mover.rules().is_some() => {
                told.trajectory = Some(Box::new(Trajectory::new(&sighting.movement)))
            }
            None => {}
        }
        self.posted.set(slot, true);
        self.straying.set(slot, !told.is_whole);
    }

    /// After a change to a posted unit: whether to tell it at once. A client's new walk waits until it matters.
    pub(super) fn is_news(&mut self, units: &Units, mover: &Mover) -> bool {
        let slot = mover.id().slot as usize;
        let sighting = &self.sightings[slot];
        let told = &self.told[slot];
        self.facing.set(slot, matches!(mover.kept_facing(), Some(Facing::Unit(_))));
        if sighting.look != public_look(units, mover) {
            return true;
        }
        if told.edition == mover.edition() {
            return false;
        }
        let was_flying = matches!(sighting.movement.course, Course::Flight(_)) && mover.now() < told.end;
        let can_wait =
            mover.rules().is_some() && told.trajectory.is_some() && mover.mode() == Mode::Normal && !was_flying;
        self.straying.set(slot, can_wait);
        !can_wait
    }

    /// Whether a straying unit is, or will soon be, too far from where observers have it.
    pub(super) fn has_strayed(&mut self, mover: &Mover, now: Instant, sight: &Sight) -> bool {
        let slot = mover.id().slot as usize;
        let told = &mut self.told[slot];
        // One that was told just now is on a long path, and would be told twice.
        if now < told.start + MILLISECOND {
            return false;
        }
        let Some(trajectory) = &told.trajectory else { return true };
        if !mover.is_moving() {
            let turn = mover.facing_at(now).angle_to(trajectory.facing_at(Instant::MAX));
            let at = mover.position_at(now);
            let end = trajectory.position_at(Instant::MAX);
            let is_true = at.is_within(REST_TOLERANCE, end)
                && at.y.dist(end.y) <= sight.tolerance
                && at.is_within(sight.tolerance.into(), trajectory.position_at(now))
                && turn <= FACING_TOLERANCE;
            self.straying.set(slot, false);
            return !is_true;
        }
        let is_turned = told.is_strafe || mover.fixed_facing().is_some();
        if is_turned && mover.facing_at(now).angle_to(trajectory.facing_at(now)) > FACING_TOLERANCE {
            return true;
        }
        let soon = now + sight.lookahead;
        let is_off_at = |at: Instant| {
            let (truth, shown) = (mover.position_at(at), trajectory.position_at(at));
            !truth.is_within(sight.tolerance.into(), shown) || truth.y.dist(shown.y) > sight.tolerance
        };
        let end = trajectory.end();
        let runs_out = !told.is_whole && end <= soon + PIECE_OVERLAP;
        // Left to the last moment, a late update would show the unit at rest where the told walk ends.
        let goes_on = || now < end && end <= soon + RENEWAL_OVERLAP && is_off_at(end + sight.lookahead);
        runs_out || is_off_at(soon) || goes_on()
    }
}
