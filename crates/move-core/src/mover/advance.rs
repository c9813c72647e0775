//! Time passing, and the beginnings and ends of moves.

use super::OpenMove;
use crate::motion::{Motion, Node, Timing};
use crate::{Context, EventKind, Instant, Mode, Mover, Passage, Point, StopReason, prefetch};

impl Mover {
    /// Moves the unit's clock on to `to`, and appends what happened on the way, in order. An earlier instant does nothing.
    ///
    /// The work is in proportion to the events, not to the time.
    #[inline]
    pub fn advance_to(&mut self, cx: &mut Context<'_>, to: Instant) {
        while self.next_wake() <= to && self.next_wake() < Instant::MAX {
            self.now = self.now.max(self.next_wake());
            let has_ended = self.motion_wake <= self.now && self.pass_nodes(cx);
            if has_ended || self.timer <= self.now {
                self.run_timers(cx);
            }
        }
        self.now = self.now.max(to);
    }

    /// The first instant at which [`advance_to`](Self::advance_to) has anything to do, or [`Instant::MAX`].
    /// Until then a host need not touch the unit.
    #[inline]
    pub fn next_wake(&self) -> Instant {
        self.motion_wake.min(self.timer)
    }

    /// Asks for the legs on either side of the next node. See [`prefetch`].
    #[doc(hidden)]
    #[inline]
    pub fn prefetch_legs(&self) {
        prefetch(
            self.motion.path.nodes().get(self.next_node as usize - 1..).unwrap_or_default(),
            3 * size_of::<Node>(),
        );
    }

    /// Returns whether the move ended.
    #[inline]
    fn pass_nodes(&mut self, cx: &mut Context<'_>) -> bool {
        while self.node_wake <= self.now {
            let passed = self.motion.path.nodes().get(self.next_node as usize);
            if let Some((point, index)) = passed.and_then(|node| Some((node.point(), node.waypoint()?))) {
                self.emit(cx, EventKind::WaypointReached { index, point });
                self.announce_leg(cx, self.next_node as usize + 1);
            }
            if self.next_node as usize >= self.motion.path.last_index() {
                self.arrive(cx);
                return true;
            }
            self.next_node += 1;
            self.node_wake = self.motion.reach(self.next_node as usize);
        }
        self.motion_wake = self.node_wake.min(self.motion.next_phase(self.now));
        false
    }

    #[inline]
    fn announce_leg(&self, cx: &mut Context<'_>, from_node: usize) {
        if let Some(node) = self.motion.path.nodes().iter().skip(from_node).find(|node| node.waypoint().is_some()) {
            self.emit(cx, EventKind::LegStarted { target: node.point() });
        }
    }

    fn arrive(&mut self, cx: &mut Context<'_>) {
        let (open, point) = (self.open.take(), self.motion.path.end());
        self.next_node = self.motion.path.nodes().len() as u32;
        self.rearm_motion();
        match open {
            Some(OpenMove { ends_as: Some(reason), .. }) => self.emit(cx, EventKind::Stopped { reason, point }),
            Some(OpenMove { mode, .. }) => self.emit(cx, EventKind::Arrived { mode, point }),
            None => {}
        }
        self.end_routine_leg(self.next_node as usize, open.is_some_and(|open| open.ends_as.is_none()));
    }

    pub(super) fn rearm_motion(&mut self) {
        let next_node = (self.next_node as usize).min(self.motion.path.last_index());
        (self.node_wake, self.motion_wake) = match self.open {
            Some(_) => {
                let reach = self.motion.reach(next_node);
                (reach, reach.min(self.motion.next_phase(self.now)))
            }
            None => (Instant::MAX, Instant::MAX),
        };
    }

    #[inline(never)]
    fn run_timers(&mut self, cx: &mut Context<'_>) {
        self.expire_effects(cx);
        self.expire_holds();
        self.run_control(cx);
        self.schedule(cx);
        if self.run_routine(cx) {
            self.schedule(cx);
        }
    }

    fn schedule(&mut self, cx: &mut Context<'_>) {
        let routine = self.schedule_routine();
        self.announce_mode(cx);
        let control = self.sync_control(cx);
        let holds = self.holds.iter().map(|&(_, until)| until);
        let effects = self.speeds.effects.iter().map(|effect| effect.expires);
        self.timer = holds.chain(effects).fold(routine.min(control), Instant::min);
    }

    /// Ends every command: sets the timers, and runs what is due at once.
    pub(crate) fn settle(&mut self, cx: &mut Context<'_>) {
        self.schedule(cx);
        self.advance_to(cx, self.now);
    }

    pub(super) fn announce_mode(&mut self, cx: &mut Context<'_>) {
        let idle = if self.is_wandering() { Mode::Wander } else { Mode::Normal };
        let (old, new) = (self.mode, self.open.map_or(idle, |open| open.mode));
        if old != new {
            self.mode = new;
            self.touch();
            self.emit(cx, EventKind::ModeChanged { old, new });
        }
    }

    /// Starts `motion`, whose path came from [`retire`](Self::retire). With `continues`, a walk under way stays the
    /// same move.
    pub(crate) fn begin(&mut self, cx: &mut Context<'_>, motion: Motion, open: OpenMove, continues: bool) {
        let before = self.open;
        let is_new = !continues || before.is_none_or(|before| before.mode != open.mode);
        if is_new {
            self.end_move(cx, StopReason::Replaced, motion.path.start());
        }
        (self.motion, self.open, self.next_node) = (motion, Some(open), 1);
        if is_new {
            self.announce_mode(cx);
            self.emit(cx, EventKind::MoveAccepted { mode: open.mode });
        }
        if before.is_none() {
            self.emit(cx, EventKind::Started);
        }
        self.announce_leg(cx, 1);
        self.rearm_motion();
        self.touch();
    }

    fn end_move(&mut self, cx: &mut Context<'_>, reason: StopReason, point: Point) {
        if self.open.take().is_some() {
            self.emit(cx, EventKind::Stopped { reason, point });
        }
    }

    /// Ends the move under way, if any, and rests on the ground at that spot.
    pub(crate) fn halt(&mut self, cx: &mut Context<'_>, reason: StopReason) {
        let Some(open) = self.open else { return };
        let mut point = match self.motion.timing {
            Timing::Flight(arc) => arc
                .base(self.now.micros_since(self.motion.start).min(arc.micros), &self.motion.path)
                .on_ground(cx.terrain),
            _ => self.motion.position(self.now),
        };
        // A leg may pass a corner by less than a position's rounding. Resting on that corner would trap the unit.
        if open.checks_terrain && !cx.terrain.is_clear(point, point, Passage::LandAndWater) {
            point = point.round_on(cx.terrain, Passage::LandAndWater).into();
        }
        self.end_move(cx, reason, point);
        self.place(cx, point, reason);
    }

    /// Ends the move under way, if any, and rests at `point`.
    pub(crate) fn place(&mut self, cx: &mut Context<'_>, point: Point, reason: StopReason) {
        let (from, facing) = (self.motion.position(self.now), self.motion.facing(self.now));
        self.end_move(cx, reason, from);
        let path = self.retire(point != from).restart(point, 0);
        (self.motion, self.next_node) = (Motion::new(self.now, path, Timing::Rest, facing), 1);
        self.rearm_motion();
        self.touch();
    }
}
