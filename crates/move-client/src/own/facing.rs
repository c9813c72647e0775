//! Which way the player faces: until the next move, or whichever way it goes.

use move_core::{Facing, Heading};

use super::{Env, Own};

/// About 5°. A unit that is faced moves all the time, so smaller turns are not sent for their own sake.
const TRACKING_TURN_MIN: u16 = 1024;

impl Own {
    pub(crate) fn face(&mut self, facing: Heading, env: &Env<'_>) {
        if self.aim.is_some() {
            return;
        }
        self.extras.facing = Some(facing);
        if self.is_free(env.now) {
            self.with_mover(env, |mover, cx| mover.face(cx, facing));
        }
    }

    pub(crate) fn kept_facing(&self) -> Option<Facing> {
        self.kept_facing
    }

    /// `heading` is what `facing` comes to now, if that is known.
    pub(crate) fn keep_facing(&mut self, facing: Option<Facing>, heading: Option<Heading>) {
        if facing.is_none() && self.aim.take().is_some() {
            self.extras.facing = None;
            self.needs_resend = true;
        }
        self.kept_facing = facing;
        self.aim = heading.or(self.aim);
    }

    /// Makes a turn due if the server's idea of the kept facing is too old.
    pub(super) fn review_aim(&mut self, env: &Env<'_>) {
        let Some(aim) = self.aim else { return };
        let is_stale = |told: Heading| match self.kept_facing {
            Some(Facing::Unit(_)) => {
                told.angle_to(aim) >= TRACKING_TURN_MIN && env.now.since(self.sent.at) >= env.settings.steer_every
            }
            _ => told != aim,
        };
        let is_due = self.imposed.is_none() && self.sent.facing.is_none_or(is_stale);
        self.extras.facing = is_due.then_some(aim);
    }

    /// The facing that goes with a new move.
    pub(super) fn facing_for_move(&self) -> Option<Heading> {
        self.aim.or(self.extras.facing)
    }
}
