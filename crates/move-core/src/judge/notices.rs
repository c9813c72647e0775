//! What the judge tells its client.

use core::mem;

use super::state::Judge;
use crate::unit::Unit;
use crate::{Gait, GaitPace, MoveError, Notice, Rules, Status};

impl Judge {
    pub(crate) fn poll_notice(&mut self, unit: &Unit) -> Option<Notice> {
        let outbox = &mut self.outbox;
        if let Some(refusal) = outbox.refusals.pop_front() {
            return Some(Notice::Refused(refusal));
        }
        if mem::take(&mut outbox.is_status_due) {
            let gait = mem::take(&mut outbox.is_gait_due).then_some(unit.pacing.gait());
            return Some(Notice::Status(status(unit, gait, &self.rules)));
        }
        outbox.correction.take().map(Notice::Correction)
    }

    #[inline]
    pub(crate) fn has_notice(&self) -> bool {
        self.outbox.is_status_due || self.outbox.correction.is_some() || !self.outbox.refusals.is_empty()
    }

    pub(crate) fn tell_status(&mut self) {
        self.outbox.is_status_due = true;
    }

    /// A status that also says which gait to take.
    pub(crate) fn tell_gait(&mut self) {
        self.outbox.is_status_due = true;
        self.outbox.is_gait_due = true;
    }

    pub(crate) fn tell_refusal(&mut self, error: MoveError) {
        self.outbox.push_refusal(error.into());
    }
}

fn status(unit: &Unit, gait_to_take: Option<Gait>, rules: &Rules) -> Status {
    let allowance = unit.pacing.allowance();
    let gaits = Gait::all().filter(|&gait| allowance.allows(gait)).map(|gait| {
        let (pace, is_usable) = unit.pacing.speeds().pace(gait, unit.now, unit.pacing.pace().speed);
        let speed = (is_usable || gait == allowance.gait).then_some(pace.speed);
        GaitPace { gait, speed, acc: pace.acc, dec: pace.dec }
    });
    Status {
        gaits: gaits.collect(),
        gait: gait_to_take,
        hold: unit.holds.first(),
        jump: allowance.grants.jump,
        ramp_required: allowance.grants.ramp_required,
        water_only: allowance.grants.water_only,
        strafe: allowance.grants.strafe,
        wading_speed: unit.pacing.wading_speed(),
        echo_every: rules.adaptive.map(|adaptive| super::echo::span(adaptive.echo_ms)),
    }
}
