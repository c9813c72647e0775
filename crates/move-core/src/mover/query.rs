//! Questions about a unit. None of them changes it.

use crate::motion::Timing;
use crate::{Fixed, Gait, Heading, Instant, Line, Look, Mode, Mount, Movement, Mover, Point, State, UnitId};

impl Mover {
    /// The label on its events.
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// The unit's clock.
    pub fn now(&self) -> Instant {
        self.now
    }

    /// Where it is.
    pub fn position(&self) -> Point {
        self.line().map_or_else(|| self.motion.position(self.now), |line| line.position_at(self.now))
    }

    /// Where it was or will be, without stepping.
    ///
    /// This and the other questions about an instant look back [`HISTORY`](crate::HISTORY), and before that answer
    /// with the oldest that is known. Looking ahead, they allow for modifiers that expire, and end with the move under way.
    pub fn position_at(&self, at: Instant) -> Point {
        let motion = self.motion_at(at);
        match motion.timing {
            Timing::Flight(_) if at < motion.start => motion.path.start(),
            // A first leg that goes straight up takes no time, but was not taken before the start.
            _ if at < motion.start && motion.distance(motion.start) == 0 => motion.path.start(),
            _ => motion.position(at),
        }
    }

    /// The same without the height of any arc: where it would be put if a jump ended there.
    pub fn footing_at(&self, at: Instant) -> Point {
        let motion = self.motion_at(at);
        match motion.timing {
            Timing::Flight(arc) if motion.is_moving(at) => arc.base(at.micros_since(motion.start), &motion.path),
            _ => self.position_at(at),
        }
    }

    /// The way that it was turned to face, if it does not face the way that it goes.
    pub fn fixed_facing(&self) -> Option<Heading> {
        self.motion.keeps_facing.then_some(self.motion.facing)
    }

    /// Its velocity in units per second, y included.
    pub fn velocity_at(&self, at: Instant) -> Point {
        self.motion_at(at).velocity(at)
    }

    /// Its speed over the ground.
    pub fn speed_at(&self, at: Instant) -> Fixed {
        self.motion_at(at).speed(at)
    }

    /// The way that it faces.
    pub fn facing_at(&self, at: Instant) -> Heading {
        self.motion_at(at).facing(at)
    }

    /// The distance over the ground to the end of its path.
    pub fn distance_left_at(&self, at: Instant) -> Fixed {
        let motion = self.motion_at(at);
        motion.path.length() - motion.distance(at)
    }

    /// When the move under way will end. `None` at rest, and at a speed of zero that nothing is due to lift.
    pub fn arrival(&self) -> Option<Instant> {
        self.open.map(|_| self.motion_at(Instant::MAX).end).filter(|&end| end < Instant::MAX)
    }

    /// The points that it has yet to reach.
    pub fn path(&self) -> impl Iterator<Item = Point> {
        self.motion.path.nodes().iter().skip(self.next_node as usize).map(|node| node.point())
    }

    /// Whether a move is under way, even at a speed of zero.
    pub fn is_moving(&self) -> bool {
        self.open.is_some()
    }

    /// Its mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Its gait, which it keeps at rest.
    pub fn gait(&self) -> Gait {
        self.gait
    }

    /// The gait's state while it walks, and otherwise [`State::Stop`].
    pub fn state(&self) -> State {
        if self.open.is_some_and(|open| !open.is_flight()) { self.gait.state } else { State::Stop }
    }

    /// What it rides or drives.
    pub fn current_mount(&self) -> Option<Mount> {
        self.mount
    }

    /// The line that gives its position until [`next_wake`](Self::next_wake) or the next command.
    /// `None` while it ramps, brakes, catches up or flies.
    #[inline]
    pub fn line(&self) -> Option<Line> {
        self.motion.line(self.now, self.next_node as usize)
    }

    /// A number that changes whenever its [`movement`](Self::tell_movement) or [`look`](Self::look) is replaced. It wraps.
    #[inline]
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// Describes for observers what is left of its motion, reusing the buffer in `out`.
    ///
    /// Returns false if the path is too long for one message, so that more must be told later.
    pub fn tell_movement(&self, out: &mut Movement) -> bool {
        self.motion.tell(self.now, out)
    }

    /// How observers should show it. A unit does not know its carrier, so that is left for the host to fill in.
    pub fn look(&self) -> Look {
        let (near_block, pass_through) = self.control.as_ref().map_or((false, None), |control| control.shown());
        Look {
            gait: self.gait,
            mount: self.mount.map(|mount| mount.model),
            near_block,
            wandering: self.mode == Mode::Wander,
            hold: self.held_by(),
            carrier: None,
            pass_through,
        }
    }
}
