//! Questions about a unit. None of them changes it.

use super::Mover;
use crate::timeline::Timeline;
use crate::{Facing, Fixed, Gait, Heading, Instant, Line, Look, Mode, Mount, Movement, Point, State, Terrain, UnitId};

impl Mover {
    pub(super) fn speed_held_until(&self) -> Option<Instant> {
        self.judge.as_ref()?.speed_held_until()
    }

    pub(super) fn timeline(&self) -> Timeline<'_> {
        Timeline { unit: &self.unit, steady_until: self.timer, speed_held_until: self.speed_held_until() }
    }

    /// The same for questions about one instant. Before the timer, it spares the judge's cache lines.
    fn timeline_until(&self, at: Instant) -> Timeline<'_> {
        let speed_held_until = if at < self.timer { None } else { self.speed_held_until() };
        Timeline { unit: &self.unit, steady_until: self.timer, speed_held_until }
    }

    /// The label on its events.
    pub fn id(&self) -> UnitId {
        self.unit.id
    }

    /// The unit's clock.
    pub fn now(&self) -> Instant {
        self.unit.now
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.unit.position()
    }

    /// Where it was or will be, without stepping.
    ///
    /// This and the other questions about an instant look back [`HISTORY`](crate::HISTORY), and before that answer
    /// with the oldest that is known. Looking ahead, they allow for modifiers that expire, and end with the move under way.
    pub fn position_at(&self, at: Instant) -> Point {
        self.timeline_until(at).position_at(at)
    }

    /// The same without the height of any arc: where it would be put if a jump ended there.
    pub fn footing_at(&self, at: Instant) -> Point {
        self.timeline_until(at).footing_at(at)
    }

    /// The ground that it is on or over, at an instant from its clock to its next wake.
    #[doc(hidden)]
    pub fn ground_below(&self, terrain: &dyn Terrain, at: Instant) -> Point {
        if self.unit.body.is_in_flight() { self.unit.body.ground_below(terrain, at) } else { self.position_at(at) }
    }

    /// The way that it was turned to face, if it does not face the way that it goes.
    pub fn fixed_facing(&self) -> Option<Heading> {
        self.unit.body.fixed_facing()
    }

    /// What it was told to [keep facing](Self::keep_facing).
    pub fn kept_facing(&self) -> Option<Facing> {
        self.unit.body.kept_facing()
    }

    /// The same at an instant.
    pub fn kept_facing_at(&self, at: Instant) -> Option<Facing> {
        self.unit.body.earlier_motion(self.unit.now, at).unwrap_or(self.unit.body.motion()).kept_facing
    }

    /// Its velocity in units per second, y included.
    pub fn velocity_at(&self, at: Instant) -> Point {
        self.timeline_until(at).motion_at(at).velocity(at)
    }

    /// Its speed over the ground.
    pub fn speed_at(&self, at: Instant) -> Fixed {
        self.timeline_until(at).motion_at(at).speed(at)
    }

    /// The way that it faces.
    pub fn facing_at(&self, at: Instant) -> Heading {
        self.timeline_until(at).facing_at(at)
    }

    /// The distance over the ground to the end of its path.
    pub fn distance_left_at(&self, at: Instant) -> Fixed {
        let motion = self.timeline_until(at).motion_at(at);
        if at < motion.start { Fixed::ZERO } else { motion.path.length() - motion.distance(at) }
    }

    /// When the move under way will end. `None` at rest, and at a speed of zero that nothing is due to lift.
    pub fn arrival(&self) -> Option<Instant> {
        self.is_moving().then(|| self.timeline().motion_at(Instant::MAX).end).filter(|&end| end < Instant::MAX)
    }

    /// The points that it has yet to reach.
    pub fn path(&self) -> impl Iterator<Item = Point> {
        self.unit.body.points_ahead()
    }

    /// Whether a move is under way, even at a speed of zero.
    pub fn is_moving(&self) -> bool {
        self.unit.body.is_moving()
    }

    /// Its mode.
    pub fn mode(&self) -> Mode {
        self.unit.body.mode()
    }

    /// Its gait, which it keeps at rest.
    pub fn gait(&self) -> Gait {
        self.unit.pacing.gait()
    }

    /// The gait's state while it walks, and otherwise [`State::Stop`].
    pub fn state(&self) -> State {
        if self.unit.body.is_walking() { self.gait().state } else { State::Stop }
    }

    /// What it rides or drives.
    pub fn current_mount(&self) -> Option<Mount> {
        self.unit.pacing.mount()
    }

    /// The line that gives its position until [`next_wake`](Self::next_wake) or the next command.
    /// `None` while it ramps, brakes, catches up or flies.
    #[inline]
    pub fn line(&self) -> Option<Line> {
        self.unit.body.line(self.unit.now)
    }

    /// A number that changes whenever its [`movement`](Self::tell_movement) or [`look`](Self::look) is replaced. It wraps.
    #[inline]
    pub fn edition(&self) -> u32 {
        self.unit.body.edition()
    }

    /// Describes for observers what is left of its motion, reusing the buffer in `out`.
    ///
    /// Returns false if the path is too long for one message, so that more must be told later.
    pub fn tell_movement(&self, out: &mut Movement) -> bool {
        self.unit.body.motion().tell(self.unit.now, out)
    }

    /// How observers should show it. A unit does not know its carrier, so that is left for the host to fill in.
    pub fn look(&self) -> Look {
        let judge = self.judge.as_deref();
        Look {
            gait: self.gait(),
            mount: self.current_mount().map(|mount| mount.model),
            near_block: judge.is_some_and(|judge| judge.near_block()),
            wandering: self.mode() == Mode::Wander,
            hold: self.held_by(),
            carrier: None,
            pass_through: judge.and_then(|judge| judge.pass_through()),
            faces: if let Some(Facing::Unit(unit)) = self.kept_facing() { Some(unit) } else { None },
        }
    }
}
