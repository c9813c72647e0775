//! The units of a scene, by slot, with what is read most in arrays of its own.

use std::collections::{BTreeMap, BTreeSet};

use move_core::{Context, Instant, Line, Look, Mover, Point, Role, UnitId, prefetch};

use crate::bits::{Batch, Bits};
use crate::wheel::Wheel;
use crate::{ClientId, SceneError};

/// The most units in one scene.
pub const UNITS_MAX: usize = 1 << 22;

/// The part of a mover that passing a waypoint touches.
const WALKING_BYTES: usize = 192;

/// What the scene knows of a slot, and its mover does not.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Links {
    pub(crate) generation: u32,
    pub(crate) tag: u32,
    pub(crate) carrier: Option<u32>,
}

#[derive(Debug, Clone)]
pub(crate) struct Units {
    /// A mover's clock lags the scene's until something happens to it.
    pub(crate) movers: Vec<Option<Mover>>,
    pub(crate) links: Vec<Links>,
    pub(crate) free: Vec<u32>,
    pub(crate) count: usize,
    /// By slot, for the units that clients control.
    pub(crate) owners: BTreeMap<u32, (ClientId, Role)>,
    /// Carrier and passenger.
    pub(crate) seats: BTreeSet<(u32, u32)>,
    lines: Vec<Line>,
    /// Units that their line does not describe. It is drawn again only when a position is wanted.
    off_line: Bits,
    /// All positions were read since the last advance, so the next draws each line while its unit is in the cache.
    draws_lines: bool,
    /// Units whose motion or look was replaced, or that have a notice, since the last publication.
    pub(crate) changed: Bits,
    /// Units that may have left the spot at which they were last indexed.
    pub(crate) restless: Bits,
    wheel: Wheel,
}

#[inline]
fn wake_of(mover: &Mover) -> Instant {
    mover.next_replan().map_or(Instant::MAX, |(_, at)| at).min(mover.next_wake()).max(mover.now())
}

impl Units {
    pub(crate) fn new(now: Instant) -> Self {
        let (movers, links, free, owners, seats, lines, off_line, changed, restless) = Default::default();
        Self {
            movers,
            links,
            free,
            count: 0,
            owners,
            seats,
            lines,
            off_line,
            draws_lines: false,
            changed,
            restless,
            wheel: Wheel::new(now),
        }
    }

    pub(crate) fn id(&self, slot: usize) -> UnitId {
        UnitId { slot: slot as u32, generation: self.links[slot].generation }
    }

    pub(crate) fn get(&self, unit: UnitId) -> Result<&Mover, SceneError> {
        let mover = self.movers.get(unit.slot as usize).and_then(Option::as_ref);
        mover.filter(|mover| mover.id() == unit).ok_or(SceneError::UnknownUnit(unit))
    }

    /// The id that the next unit gets.
    pub(crate) fn next_id(&self) -> Result<UnitId, SceneError> {
        match self.free.last() {
            Some(&slot) => Ok(self.id(slot as usize)),
            None if self.movers.len() < UNITS_MAX => Ok(UnitId::new(self.movers.len() as u32)),
            None => Err(SceneError::Full { what: "units", limit: UNITS_MAX }),
        }
    }

    /// The mover's id must be [`next_id`](Self::next_id).
    pub(crate) fn insert(&mut self, mover: Mover, tag: u32) {
        let id = mover.id();
        if self.free.pop().is_none() {
            self.push_slot(0);
        }
        self.fill(id.slot as usize, mover, tag);
    }

    pub(crate) fn push_slot(&mut self, generation: u32) {
        self.movers.push(None);
        self.links.push(Links { generation, ..Links::default() });
        self.lines.push(Line::default());
        let slots = self.movers.len();
        [&mut self.off_line, &mut self.changed, &mut self.restless].into_iter().for_each(|bits| bits.grow(slots));
        self.wheel.grow(slots);
    }

    pub(crate) fn fill(&mut self, slot: usize, mover: Mover, tag: u32) {
        (self.movers[slot], self.links[slot].tag) = (Some(mover), tag);
        self.count += 1;
        self.refresh(slot);
    }

    pub(crate) fn remove(&mut self, slot: usize) -> Option<Mover> {
        let mover = self.movers[slot].take()?;
        // A slot whose generations are used up is retired, so that no handle ever names another unit.
        if let Some(generation) = self.links[slot].generation.checked_add(1) {
            self.links[slot] = Links { generation, ..Links::default() };
            self.free.push(slot as u32);
        }
        (self.lines[slot], self.count) = (Line::default(), self.count - 1);
        [&mut self.off_line, &mut self.changed, &mut self.restless].into_iter().for_each(|bits| bits.set(slot, false));
        Some(mover)
    }

    /// Brings a unit's clock up to `now`, lets `change` at it, and takes note of the result.
    pub(crate) fn change<R>(
        &mut self,
        cx: &mut Context<'_>,
        now: Instant,
        unit: UnitId,
        change: impl FnOnce(&mut Mover, &mut Context<'_>) -> R,
    ) -> Result<R, SceneError> {
        let mover = self.movers.get_mut(unit.slot as usize).and_then(Option::as_mut);
        let mover = mover.filter(|mover| mover.id() == unit).ok_or(SceneError::UnknownUnit(unit))?;
        let scheduled = wake_of(mover);
        mover.advance_to(cx, now);
        let result = change(mover, cx);
        // A flood of refused requests must not fill the wheel.
        if wake_of(mover) != scheduled {
            self.wheel.schedule(unit.slot as usize, wake_of(mover));
        }
        self.mark_changed(unit.slot as usize);
        Ok(result)
    }

    fn refresh(&mut self, slot: usize) {
        self.wheel.schedule(slot, self.movers[slot].as_ref().map_or(Instant::MAX, wake_of));
        self.mark_changed(slot);
    }

    pub(crate) fn mark_changed(&mut self, slot: usize) {
        [&mut self.off_line, &mut self.changed, &mut self.restless].into_iter().for_each(|bits| bits.set(slot, true));
    }

    /// Wakes every unit that is due by `to`, in order of instant, then slot.
    pub(crate) fn advance_to(&mut self, cx: &mut Context<'_>, to: Instant) {
        while let Some((slot, at)) =
            self.wheel.pop(to, &|slot| self.movers[slot].as_ref().map_or(Instant::MAX, wake_of))
        {
            self.wheel.look_ahead(
                |slot| prefetch(&self.movers[slot], WALKING_BYTES),
                |slot| {
                    self.movers[slot].iter().for_each(Mover::prefetch_legs);
                    if self.draws_lines {
                        prefetch(&self.lines[slot], usize::MAX);
                    }
                },
            );
            let Some(mover) = self.movers[slot].as_mut().filter(|mover| wake_of(mover) == at) else { continue };
            let edition = mover.edition();
            mover.advance_to(cx, at);
            if mover.edition() != edition || mover.next_replan().is_some() || mover.has_notice() {
                self.replan_if_due(cx, slot, at);
                continue;
            }
            // Only a waypoint or a phase went by, which observers foresee. A passenger has neither.
            self.wheel.schedule(slot, mover.next_wake());
            let line = self.draws_lines.then(|| mover.line().filter(|_| mover.is_moving())).flatten();
            line.into_iter().for_each(|line| self.lines[slot] = line);
            self.off_line.set(slot, line.is_none());
        }
        self.draws_lines = false;
    }

    /// See [`prefetch`].
    pub(crate) fn prefetch(&self, slots: &[usize]) {
        slots.iter().for_each(|&slot| prefetch(&self.movers[slot], usize::MAX));
        slots.iter().filter_map(|&slot| self.movers[slot].as_ref()).for_each(Mover::prefetch_legs);
    }

    #[inline(never)]
    fn replan_if_due(&mut self, cx: &mut Context<'_>, slot: usize, now: Instant) {
        let due = self.movers[slot].as_ref().and_then(Mover::next_replan).filter(|&(_, at)| at <= now);
        if let Some((leader, _)) = due {
            let leader =
                self.get(leader).ok().and_then(|_| self.body(leader.slot as usize)).map(|body| body.id().slot as usize);
            match leader.map(|leader| self.movers.get_disjoint_mut([slot, leader])) {
                Some(Ok([Some(follower), leader])) => follower.replan(cx, leader.as_ref()),
                // The leader is gone, or rides on the follower.
                _ => self.movers[slot].iter_mut().for_each(|follower| follower.replan(cx, None)),
            }
        }
        self.refresh(slot);
    }

    /// The mover that gives this slot its position: its carrier's, or its own.
    pub(crate) fn body(&self, slot: usize) -> Option<&Mover> {
        self.movers[self.links[slot].carrier.map_or(slot, |carrier| carrier as usize)].as_ref()
    }

    #[inline]
    pub(crate) fn position(&self, slot: usize, now: Instant) -> Point {
        if self.off_line.has(slot) {
            return self.body(slot).map_or(Point::ZERO, |body| body.position_at(now));
        }
        self.lines[slot].position_at(now)
    }

    /// Draws the lines of those of these units that have one now.
    pub(crate) fn draw_lines(&mut self, slots: &Batch) {
        let slots: Batch = slots.iter().copied().filter(|&slot| self.off_line.has(slot)).collect();
        self.prefetch(&slots);
        for slot in slots {
            let mover = self.movers[slot].as_ref().filter(|_| self.links[slot].carrier.is_none());
            if let Some(line) = mover.and_then(Mover::line) {
                self.lines[slot] = line;
                self.off_line.set(slot, false);
            }
        }
    }

    pub(crate) fn is_at_rest(&self, slot: usize) -> bool {
        !self.off_line.has(slot) && self.lines[slot].is_at_rest()
    }

    pub(crate) fn positions(&mut self, now: Instant, out: &mut Vec<Point>) {
        let mut from = 0;
        while let Some(batch) = self.off_line.batch(&mut from) {
            self.draw_lines(&batch);
        }
        self.draws_lines = true;
        out.clear();
        out.extend(self.lines.iter().map(|line| line.position_at(now)));
        for slot in self.off_line.iter() {
            out[slot] = self.position(slot, now);
        }
    }

    pub(crate) fn look(&self, mover: &Mover) -> Look {
        let mut look = mover.look();
        look.carrier = self.links[mover.id().slot as usize].carrier;
        look
    }

    pub(crate) fn passengers_of(&self, slot: usize) -> impl Iterator<Item = usize> {
        self.seats.range((slot as u32, 0)..=(slot as u32, u32::MAX)).map(|&(_, passenger)| passenger as usize)
    }
}
