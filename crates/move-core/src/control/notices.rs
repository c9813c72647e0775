//! What is waiting to be told to a unit's client.

use alloc::collections::VecDeque;
use core::mem;

use super::Kind;
use crate::{
    Cause, Correction, Course, Gait, GaitPace, Movement, Mover, Notice, Passage, Point, Refusal, Status, Terrain,
};

/// Older refusals give way to newer ones. A client that earns more between two polls is not listening.
const REFUSALS_MAX: usize = 16;

/// Only the latest status and the latest correction matter, so each is kept once.
#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Outbox {
    refusals: VecDeque<Refusal>,
    pub(super) is_status_due: bool,
    is_gait_due: bool,
    /// A correction is to be written once the command under way has changed the motion.
    pub(super) cause: Option<Cause>,
    pub(super) correction: Option<Correction>,
}

impl Outbox {
    pub(super) fn refuse(&mut self, refusal: Refusal) {
        if self.refusals.len() >= REFUSALS_MAX {
            self.refusals.pop_front();
        }
        self.refusals.push_back(refusal);
    }
}

impl Mover {
    /// The next thing to tell the unit's client: refusals first, then a status, then a correction.
    /// Drain it after each tick. What is not drained is bounded, as later notices replace earlier ones.
    pub fn poll_notice(&mut self) -> Option<Notice> {
        let outbox = &mut self.control.as_mut()?.outbox;
        if let Some(refusal) = outbox.refusals.pop_front() {
            return Some(Notice::Refused(refusal));
        }
        if mem::take(&mut outbox.is_status_due) {
            let gait = mem::take(&mut outbox.is_gait_due).then_some(self.gait);
            return Some(Notice::Status(self.status(gait)));
        }
        outbox.correction.take().map(Notice::Correction)
    }

    /// Whether [`poll_notice`](Self::poll_notice) has anything. Time passing can raise one, as when a slow expires.
    #[inline]
    pub fn has_notice(&self) -> bool {
        self.control.as_ref().is_some_and(|control| {
            let outbox = &control.outbox;
            outbox.is_status_due || outbox.correction.is_some() || !outbox.refusals.is_empty()
        })
    }

    fn status(&self, gait: Option<Gait>) -> Status {
        let grants = self.grants();
        let gaits = Gait::all().filter(|&gait| self.is_granted(gait)).map(|gait| {
            let (pace, is_usable) = self.speeds.pace(gait, self.now, self.pace.speed);
            GaitPace {
                gait,
                speed: (is_usable || gait == self.gait).then_some(pace.speed),
                acc: pace.acc,
                dec: pace.dec,
            }
        });
        Status {
            gaits: gaits.collect(),
            gait,
            hold: self.held_by(),
            jump: grants.jump,
            ramp_required: grants.ramp_required,
        }
    }

    pub(crate) fn tell_status(&mut self) {
        if let Some(control) = &mut self.control {
            control.outbox.is_status_due = true;
        }
    }

    pub(crate) fn tell_gait(&mut self) {
        if let Some(control) = &mut self.control {
            (control.outbox.is_status_due, control.outbox.is_gait_due) = (true, true);
        }
    }

    /// The host turned the unit. A client that is moving it turns it again anyway, and is not stopped for this.
    pub(crate) fn tell_facing(&mut self) {
        if self.control.as_ref().is_some_and(|control| self.open.is_none() || control.track.kind == Kind::Led) {
            self.take_over(Cause::Led);
        }
    }

    pub(super) fn write_correction(&mut self, terrain: &dyn Terrain, cause: Cause) {
        let mut movement = Movement::default();
        self.motion.tell(self.now, &mut movement);
        // The client goes on from the last point, so that must not be rounded onto a wall or into water.
        let end = self.motion.path.end();
        let passage = if terrain.is_clear(end, end, Passage::Land) { Passage::Land } else { Passage::LandAndWater };
        let last = match &mut movement.course {
            Course::Rest => Some(&mut movement.from),
            Course::Flight(flight) => Some(&mut flight.to),
            Course::Walk(walk) => walk.path.last_mut().filter(|last| **last == end.round()),
        };
        if let Some(last) = last.filter(|last| Point::from(**last) != end) {
            *last = end.round_on(terrain, passage);
        }
        let (gait, control) = (self.gait, self.ctl_mut());
        control.outbox.correction = Some(Correction { revision: control.revision, cause, movement, gait });
    }
}
