//! A unit's body: the motion under way, and its history. It knows nothing of why it moves.

mod facing;
mod flight;
mod history;
mod open_move;
mod shape;
#[cfg(feature = "save")]
mod stored;
mod walk;

pub(crate) use flight::FlightPlan;
pub use history::HISTORY;
use history::History;
pub(crate) use open_move::{Ground, OpenMove};
pub(crate) use walk::{PathPoint, WalkPlan, numbered};

use crate::moment::Moment;
use crate::motion::{Motion, Node, Path, Timing};
use crate::{EventKind, Fixed, Heading, Instant, Line, Mode, Point, StopReason, prefetch};

#[derive(Debug, Clone)]
// What passing a waypoint touches comes first.
#[repr(C)]
pub(crate) struct Body {
    /// When `next_node` is reached.
    node_wake: Instant,
    /// The earlier of that and the motion's next phase.
    motion_wake: Instant,
    next_node: u32,
    edition: u32,
    motion: Motion,
    history: History,
    /// The speed at the last take-off, while the next move may still resume it.
    take_off_speed: Fixed,
    open: Option<OpenMove>,
    mode: Mode,
    radius: u16,
}

/// How a move reached its last point.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Arrived,
    StoppedShort,
    AtLink,
}

impl Body {
    pub(crate) fn at_rest(at: Point) -> Self {
        Self {
            node_wake: Instant::MAX,
            motion_wake: Instant::MAX,
            next_node: 1,
            edition: 0,
            motion: Motion::new(Instant::MIN, Path::default().restart(at, 1), Timing::Rest, Heading::default()),
            history: History::default(),
            take_off_speed: Fixed::ZERO,
            open: None,
            mode: Mode::Normal,
            radius: 0,
        }
    }

    #[inline]
    pub(crate) fn motion(&self) -> &Motion {
        &self.motion
    }

    /// The earlier motion that held at `at`, if the one under way did not.
    #[inline]
    pub(crate) fn earlier_motion(&self, now: Instant, at: Instant) -> Option<&Motion> {
        self.history.motion_at(now, at)
    }

    #[inline]
    pub(crate) fn open_move(&self) -> Option<OpenMove> {
        self.open
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.open.is_some()
    }

    pub(crate) fn is_walking(&self) -> bool {
        self.open.is_some_and(|open| !open.is_flight())
    }

    pub(crate) fn is_in_flight(&self) -> bool {
        self.open.is_some_and(OpenMove::is_flight)
    }

    pub(crate) fn mode(&self) -> Mode {
        self.mode
    }

    pub(crate) fn radius(&self) -> u32 {
        self.radius.into()
    }

    pub(crate) fn set_radius(&mut self, radius: u16) {
        self.radius = radius;
        self.mark_changed();
    }

    #[inline]
    pub(crate) fn line(&self, now: Instant) -> Option<Line> {
        self.motion.line(now, self.next_node as usize)
    }

    pub(crate) fn position(&self, now: Instant) -> Point {
        self.line(now).map_or_else(|| self.motion.position(now), |line| line.position_at(now))
    }

    /// The way that it was turned to face, if it does not face the way that it goes.
    pub(crate) fn fixed_facing(&self) -> Option<Heading> {
        self.motion.fixed_facing()
    }

    pub(crate) fn nodes_passed(&self) -> &[Node] {
        let nodes = self.motion.path.nodes();
        &nodes[..nodes.len().min(self.next_node as usize)]
    }

    pub(crate) fn points_ahead(&self) -> impl Iterator<Item = Point> {
        self.motion.path.nodes().iter().skip(self.next_node as usize).map(Node::point)
    }

    pub(crate) fn take_off_speed(&self) -> Fixed {
        self.take_off_speed
    }

    pub(crate) fn set_take_off_speed(&mut self, speed: Fixed) {
        self.take_off_speed = speed;
    }

    #[inline]
    pub(crate) fn edition(&self) -> u32 {
        self.edition
    }

    /// What observers were told of the unit is out of date.
    pub(crate) fn mark_changed(&mut self) {
        self.edition = self.edition.wrapping_add(1);
    }

    #[inline]
    pub(crate) fn next_wake(&self) -> Instant {
        self.motion_wake
    }

    #[inline]
    pub(crate) fn prefetch_legs(&self) {
        let nodes = self.motion.path.nodes().get(self.next_node as usize - 1..);
        prefetch(nodes.unwrap_or_default(), 3 * size_of::<Node>());
    }

    /// Moves every instant to another clock, on which it is `now`.
    pub(crate) fn shift(&mut self, now: Instant, shift: impl Fn(Instant) -> Instant) {
        for earlier in &mut self.history.past {
            earlier.motion.shift(&shift);
            earlier.until = shift(earlier.until);
        }
        self.motion.shift(&shift);
        self.set_wakes(now);
    }

    /// Passes the nodes that are due.
    #[inline]
    pub(crate) fn pass_nodes(&mut self, cx: &mut Moment<'_>) -> Option<Ending> {
        while self.node_wake <= cx.now {
            let passed = self.motion.path.nodes().get(self.next_node as usize);
            if let Some((point, index)) = passed.and_then(|node| Some((node.point(), node.waypoint()?))) {
                cx.emit(EventKind::WaypointReached { index, point });
                self.announce_leg(cx, self.next_node as usize + 1);
            }
            if self.next_node as usize >= self.motion.path.last_index() {
                return Some(self.reach_end(cx));
            }
            self.next_node += 1;
            self.node_wake = self.motion.reach(self.next_node as usize);
        }
        self.motion_wake = self.node_wake.min(self.motion.next_phase(cx.now));
        None
    }

    #[inline]
    fn announce_leg(&self, cx: &mut Moment<'_>, from_node: usize) {
        if let Some(node) = self.motion.path.nodes().iter().skip(from_node).find(|node| node.waypoint().is_some()) {
            cx.emit(EventKind::LegStarted { target: node.point() });
        }
    }

    fn reach_end(&mut self, cx: &mut Moment<'_>) -> Ending {
        let open = self.open.take();
        let point = self.motion.path.end();
        self.next_node = self.motion.path.nodes().len() as u32;
        self.set_wakes(cx.now);
        match open {
            Some(OpenMove { ends_as: None, mode, .. }) => {
                cx.emit(EventKind::Arrived { mode, point });
                return Ending::Arrived;
            }
            Some(OpenMove { ends_as: Some(reason), .. }) => cx.emit(EventKind::Stopped { reason, point }),
            None => {}
        }
        if open.is_some_and(|open| open.ends_as == Some(StopReason::Link)) {
            Ending::AtLink
        } else {
            Ending::StoppedShort
        }
    }

    fn set_wakes(&mut self, now: Instant) {
        if self.open.is_some() {
            self.node_wake = self.motion.reach((self.next_node as usize).min(self.motion.path.last_index()));
            self.motion_wake = self.node_wake.min(self.motion.next_phase(now));
        } else {
            self.node_wake = Instant::MAX;
            self.motion_wake = Instant::MAX;
        }
    }

    /// Takes the mode of the move under way, or `idle` if there is none.
    pub(crate) fn update_mode(&mut self, cx: &mut Moment<'_>, idle: Mode) {
        let old = self.mode;
        let new = self.open.map_or(idle, |open| open.mode);
        if old != new {
            self.mode = new;
            self.mark_changed();
            cx.emit(EventKind::ModeChanged { old, new });
        }
    }

    /// Puts `motion` in the place of the one that was just filed. With `continues`, a walk under way stays the same move.
    fn begin(&mut self, cx: &mut Moment<'_>, motion: Motion, open: OpenMove, continues: bool) {
        let before = self.open;
        let is_new = !continues || before.is_none_or(|before| before.mode != open.mode);
        if is_new {
            self.end_move(cx, StopReason::Replaced, motion.path.start());
        }
        self.motion = motion.keeping(self.motion.kept_facing);
        self.open = Some(open);
        self.next_node = 1;
        if is_new {
            self.update_mode(cx, open.mode);
            cx.emit(EventKind::MoveAccepted { mode: open.mode });
        }
        if before.is_none() {
            cx.emit(EventKind::Started);
        }
        self.announce_leg(cx, 1);
        self.set_wakes(cx.now);
        self.mark_changed();
    }

    fn end_move(&mut self, cx: &mut Moment<'_>, reason: StopReason, point: Point) {
        if self.open.take().is_some() {
            cx.emit(EventKind::Stopped { reason, point });
        }
    }

    /// Ends the move under way, if any, and rests on the ground at that spot.
    pub(crate) fn halt(&mut self, cx: &mut Moment<'_>, reason: StopReason) {
        let Some(open) = self.open else { return };
        let mut point = self.ground_below(cx.terrain, cx.now);
        // A walk strays from the ground by its tolerance. With floors, that must not add up from one stop to the next.
        if cx.terrain.has_floors() && open.ground != Ground::Unchecked {
            point = point.on_ground(cx.terrain);
        }
        // A leg may pass a corner by less than a position's rounding. Resting on that corner would trap the unit.
        if let Some(passage) = open.ground.passage().filter(|&passage| !cx.terrain.is_clear(point, point, passage)) {
            point = point.round_on(cx.terrain, passage).into();
        }
        self.end_move(cx, reason, point);
        self.place(cx, point, reason);
    }

    /// Ends the move under way, if any, and rests at `point`.
    pub(crate) fn place(&mut self, cx: &mut Moment<'_>, point: Point, reason: StopReason) {
        let from = self.motion.position(cx.now);
        let facing = self.motion.facing(cx.now);
        self.end_move(cx, reason, from);
        let path = self.history.file(&mut self.motion, cx.now, point != from).restart(point, 0);
        self.motion = Motion::new(cx.now, path, Timing::Rest, facing).keeping(self.motion.kept_facing);
        self.next_node = 1;
        self.set_wakes(cx.now);
        self.mark_changed();
    }

    /// Faces this way until the next move.
    pub(crate) fn turn(&mut self, now: Instant, facing: Heading) {
        if self.fixed_facing() != Some(facing) {
            self.history.file_copy(&self.motion, now);
        }
        self.fix_facing(facing);
    }

    /// The same, as if it had faced this way since its motion began.
    pub(crate) fn fix_facing(&mut self, facing: Heading) {
        self.motion.facing = facing;
        self.motion.keeps_facing = true;
        self.mark_changed();
    }

    /// From `since` until now, it was wherever `carrier` was.
    pub(crate) fn remember_ride(&mut self, now: Instant, carrier: &Self, since: Instant) {
        self.history.splice(&self.motion, (&carrier.history, &carrier.motion), since, now);
    }
}
