//! The units of a scene, by slot, with what is read most in arrays of its own.

use std::collections::BTreeMap;

use move_core::{Context, Hold, Instant, Line, Look, Mover, Point, Request, Role, UnitId, prefetch};

use crate::bits::{Batch, Bits};
use crate::client_id::ClientId;
use crate::error::SceneError;
use crate::followers::{Followers, Standing};
use crate::journal::Journal;
use crate::visibilities::Visibilities;
use crate::visibility::Visibility;
use crate::wheel::Wheel;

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
    /// By carrier and passenger, when the passenger got on.
    pub(crate) seats: BTreeMap<(u32, u32), Instant>,
    pub(crate) followers: Followers,
    lines: Vec<Line>,
    /// Units that their line does not describe. It is drawn again only when a position is wanted.
    off_line: Bits,
    /// All positions were read since the last advance, so the next draws each line while its unit is in the cache.
    draws_lines: bool,
    /// Units whose motion or look was replaced, or that have a notice, since the last publication.
    pub(crate) changed: Bits,
    /// Units that may have left the spot at which they were last indexed.
    pub(crate) restless: Bits,
    /// Units that changed or left since zones and watches last looked, and since the last hit check.
    pub(crate) for_sensors: Journal,
    pub(crate) for_hits: Journal,
    /// By slot, as far as the last unit that has had any.
    groups: Vec<u32>,
    pub(crate) visibilities: Visibilities,
    wheel: Wheel,
}

#[inline]
fn wake_of(mover: &Mover) -> Instant {
    mover.next_replan().map_or(Instant::MAX, |(_, at)| at).min(mover.next_wake()).max(mover.now())
}

/// Lets a passenger off at a point.
pub(crate) fn set_down(mover: &mut Mover, cx: &mut Context<'_>, at: Point) {
    // Only a jump at the very top of the world is out of range, and then the passenger stays where it got on.
    mover.set_down(cx, at).unwrap_or_else(|_| mover.release(cx, Hold::Carried));
}

impl Units {
    pub(crate) fn new(now: Instant) -> Self {
        Self {
            movers: Vec::new(),
            links: Vec::new(),
            free: Vec::new(),
            count: 0,
            owners: BTreeMap::new(),
            seats: BTreeMap::new(),
            followers: Followers::default(),
            lines: Vec::new(),
            off_line: Bits::default(),
            draws_lines: false,
            changed: Bits::default(),
            restless: Bits::default(),
            for_sensors: Journal::default(),
            for_hits: Journal::default(),
            groups: Vec::new(),
            visibilities: Visibilities::default(),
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
        self.followers.change_leader(slot, None, Standing::of(&mover).leader);
        self.movers[slot] = Some(mover);
        self.links[slot].tag = tag;
        self.count += 1;
        self.refresh(slot);
    }

    pub(crate) fn remove(&mut self, slot: usize) -> Option<Mover> {
        let mover = self.movers[slot].take()?;
        self.followers.change_leader(slot, Standing::of(&mover).leader, None);
        self.tell_followers(slot, mover.now());
        // A slot whose generations are used up is retired, so that no handle ever names another unit.
        if let Some(generation) = self.links[slot].generation.checked_add(1) {
            self.links[slot] = Links { generation, ..Links::default() };
            self.free.push(slot as u32);
        }
        self.lines[slot] = Line::default();
        self.set_groups(slot, 0);
        self.visibilities.set(slot, Visibility::PLAIN);
        self.for_hits.note(slot);
        self.count -= 1;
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
        let before = Standing::of(mover);
        mover.advance_to(cx, now);
        let result = change(mover, cx);
        // A flood of refused requests must not fill the wheel.
        if wake_of(mover) != scheduled {
            self.wheel.schedule(unit.slot as usize, wake_of(mover));
        }
        let after = Standing::of(mover);
        self.note_standing(unit.slot as usize, before, after, now);
        self.mark_changed(unit.slot as usize);
        Ok(result)
    }

    /// An echo moves nothing, so nobody need look at the unit again. There are more of them than of other requests.
    pub(crate) fn hear_echo(
        &mut self,
        cx: &mut Context<'_>,
        now: Instant,
        unit: UnitId,
        seen: Instant,
    ) -> Result<(), SceneError> {
        let hear = |mover: &mut Mover, cx: &mut Context<'_>| mover.handle_request(cx, &Request::echo(seen)).map(drop);
        let mover = self.movers.get_mut(unit.slot as usize).and_then(Option::as_mut);
        mover.iter().for_each(|mover| prefetch(&**mover, usize::MAX));
        match mover.filter(|mover| mover.id() == unit && wake_of(mover) > now) {
            Some(mover) => {
                mover.advance_to(cx, now);
                Ok(hear(mover, cx)?)
            }
            None => Ok(self.change(cx, now, unit, hear)??),
        }
    }

    #[inline]
    fn note_standing(&mut self, slot: usize, before: Standing, after: Standing, now: Instant) {
        self.followers.change_leader(slot, before.leader, after.leader);
        if before.edition != after.edition && !self.followers.is_empty() {
            self.tell_followers(slot, now);
        }
    }

    /// The unit in `slot` has changed its plan, or is gone.
    fn tell_followers(&mut self, slot: usize, now: Instant) {
        for follower in self.followers.of(slot) {
            let Some(mover) = &mut self.movers[follower] else { continue };
            let scheduled = wake_of(mover);
            mover.leader_changed(now);
            if wake_of(mover) != scheduled {
                self.wheel.schedule(follower, wake_of(mover));
            }
        }
    }

    fn refresh(&mut self, slot: usize) {
        self.wheel.schedule(slot, self.movers[slot].as_ref().map_or(Instant::MAX, wake_of));
        self.mark_changed(slot);
    }

    pub(crate) fn mark_changed(&mut self, slot: usize) {
        [&mut self.off_line, &mut self.changed, &mut self.restless].into_iter().for_each(|bits| bits.set(slot, true));
        self.for_sensors.note(slot);
        self.for_hits.note(slot);
    }

    pub(crate) fn groups(&self, slot: usize) -> u32 {
        self.groups.get(slot).copied().unwrap_or(0)
    }

    pub(crate) fn set_groups(&mut self, slot: usize, groups: u32) {
        if groups != self.groups(slot) {
            self.groups.resize(self.groups.len().max(slot + 1), 0);
            self.groups[slot] = groups;
            self.for_sensors.note(slot);
            self.for_hits.note(slot);
        }
    }

    /// Wakes every unit that is due by `to`, in order of instant, then slot.
    pub(crate) fn advance_to(&mut self, cx: &mut Context<'_>, to: Instant) {
        self.wake_due::<false>(cx, to);
        self.end_advance();
    }

    /// The same, but it ends with the first instant at which a unit is noted for the sensors. Returns how far it got.
    pub(crate) fn advance_until_noted(&mut self, cx: &mut Context<'_>, to: Instant) -> Instant {
        self.wake_due::<true>(cx, to)
    }

    #[inline]
    fn wake_due<const UNTIL_NOTED: bool>(&mut self, cx: &mut Context<'_>, mut to: Instant) -> Instant {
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
            let before = Standing::of(mover);
            mover.advance_to(cx, at);
            if mover.edition() != before.edition || before.leader.is_some() || mover.has_notice() {
                self.finish_wake(cx, slot, before, at);
                if UNTIL_NOTED {
                    to = at;
                }
                continue;
            }
            // Only a waypoint or a phase went by, which observers foresee. A passenger has neither.
            self.wheel.schedule(slot, mover.next_wake());
            // Not `is_moving`, which reads a part of the unit that was not prefetched.
            let line = self.draws_lines.then(|| mover.line().filter(|line| !line.is_at_rest())).flatten();
            line.into_iter().for_each(|line| self.lines[slot] = line);
            self.off_line.set(slot, line.is_none());
        }
        to
    }

    /// After the last [`advance_until_noted`](Self::advance_until_noted) of a tick.
    pub(crate) fn end_advance(&mut self) {
        self.draws_lines = false;
    }

    /// See [`prefetch`].
    pub(crate) fn prefetch(&self, slots: &[usize]) {
        slots.iter().for_each(|&slot| prefetch(&self.movers[slot], usize::MAX));
        slots.iter().filter_map(|&slot| self.movers[slot].as_ref()).for_each(Mover::prefetch_legs);
    }

    /// For a unit that did more than pass a waypoint, or that may be due to look at another.
    #[inline(never)]
    fn finish_wake(&mut self, cx: &mut Context<'_>, slot: usize, before: Standing, now: Instant) {
        // It is out of its slot while it reads the others.
        let Some(mut mover) = self.movers[slot].take() else { return };
        if let Some((leader, _)) = mover.next_replan().filter(|&(_, at)| at <= now) {
            // There is no body if the leader is gone, or rides on the follower.
            let body = self.get(leader).ok().and_then(|_| self.body(leader.slot as usize));
            let others = self.followers.of(leader.slot as usize).filter_map(|other| self.movers[other].as_ref());
            mover.replan_among(cx, body, others);
        }
        let after = Standing::of(&mover);
        self.movers[slot] = Some(mover);
        self.note_standing(slot, before, after, now);
        self.refresh(slot);
    }

    /// The mover that gives this slot its position: its carrier's, or its own.
    pub(crate) fn body(&self, slot: usize) -> Option<&Mover> {
        self.movers[self.links[slot].carrier.map_or(slot, |carrier| carrier as usize)].as_ref()
    }

    /// When the unit in this slot got on its carrier, if it has one.
    pub(crate) fn boarded_at(&self, slot: usize) -> Option<Instant> {
        self.seats.get(&(self.links[slot].carrier?, slot as u32)).copied()
    }

    /// The mover that gave this slot its position at an instant. A passenger's own knows of its earlier rides.
    pub(crate) fn body_at(&self, slot: usize, at: Instant) -> Option<&Mover> {
        let is_before_boarding = self.boarded_at(slot).is_some_and(|since| at < since);
        if is_before_boarding { self.movers[slot].as_ref() } else { self.body(slot) }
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
        self.seats.range((slot as u32, 0)..=(slot as u32, u32::MAX)).map(|(&(_, passenger), _)| passenger as usize)
    }
}
