//! Requests that wait their turn: behind the limit on gait changes, or for a landing.

use alloc::collections::VecDeque;

use super::body::PendingJump;
use super::{Kind, Verdict};
use crate::{Context, Fixed, Gait, Instant, MoveError, Mover, Request, Rules, State};

#[derive(Debug, Clone, Default)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Queue {
    requests: VecDeque<Request>,
    /// A jump that starts when the body gets to its take-off point.
    pub(super) jump: Option<PendingJump>,
    /// The gait that came with a stop while the limit was reached.
    gait: Option<Gait>,
    /// The instants of the client's last few gait changes, oldest first.
    pub(super) gait_changes: VecDeque<Instant>,
}

impl Queue {
    pub(super) fn clear(&mut self) {
        self.requests.clear();
        (self.jump, self.gait) = (None, None);
    }

    fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.jump.is_none() && self.gait.is_none()
    }

    /// From when another gait change may apply.
    pub(super) fn gait_change_from(&self, rules: &Rules) -> Instant {
        let oldest = self.gait_changes.len().checked_sub(rules.gait_changes_max as usize);
        oldest.map_or(Instant::MIN, |oldest| self.gait_changes[oldest] + rules.gait_window)
    }

    pub(super) fn count_gait_change(&mut self, now: Instant, rules: &Rules) {
        self.gait_changes.drain(..(self.gait_changes.len() + 1).saturating_sub(rules.gait_changes_max as usize));
        self.gait_changes.push_back(now);
    }

    /// A landing needs no timer, as the end of every move looks at the queue.
    pub(super) fn wake(&self, now: Instant, rules: &Rules) -> Instant {
        Some(self.gait_change_from(rules)).filter(|&from| from > now && !self.is_empty()).unwrap_or(Instant::MAX)
    }

    #[cfg(feature = "save")]
    pub(super) fn is_sound(&self) -> bool {
        self.requests.len() <= 4097
            && self.requests.iter().all(|request| request.validate().is_ok())
            && self.jump.is_none_or(|jump| jump.is_sound())
    }
}

fn is_stop(request: &Request) -> bool {
    request.gait.state == Some(State::Stop)
}

impl Mover {
    pub(crate) fn has_waiting_requests(&self) -> bool {
        self.control.as_ref().is_some_and(|control| !control.queue.is_empty())
    }

    /// Judges a request now if nothing is ahead of it, and otherwise puts it in line.
    pub(super) fn receive(&mut self, cx: &mut Context<'_>, request: &Request) -> Result<Verdict, MoveError> {
        if !self.has_waiting_requests() {
            match self.judge_and_report(cx, request, false) {
                Ok(Verdict::Waiting) => {}
                outcome => return outcome,
            }
        }
        let (count, limit) = (self.ctl().queue.requests.len(), self.ctl().rules.waiting_max as usize);
        // A stop empties the queue, so it may be one over.
        let has_room = count < limit || (is_stop(request) && count == limit);
        let error = request.validate().err().or((!has_room).then_some(MoveError::Backlog { limit }));
        if let Some(error) = error {
            self.refuse(cx, request, error);
            return Err(error);
        }
        self.ctl_mut().queue.requests.push_back(request.clone());
        let last = self.drain_queue(cx);
        if self.ctl().queue.requests.is_empty() { last } else { Ok(Verdict::Waiting) }
    }

    /// Judges the requests whose turn has come. Returns the outcome for the newest, if it was judged.
    pub(super) fn drain_queue(&mut self, cx: &mut Context<'_>) -> Result<Verdict, MoveError> {
        self.start_pending_jump(cx);
        let mut outcome = Ok(Verdict::Waiting);
        if let Some(stop) = self.ctl().queue.requests.iter().rposition(is_stop) {
            // Everything up to a stop happens in this one instant, so only the last of its gaits need ever show.
            let shown = self.gait;
            self.take_waiting_gait(cx, true);
            outcome = self.judge_waiting(cx, stop + 1, true);
            if self.gait != shown {
                let old = self.drive(self.pace);
                self.ctl_mut().queue.gait = Some(core::mem::replace(&mut self.gait, shown));
                if self.may_change_gait() {
                    self.take_waiting_gait(cx, false);
                }
                if self.gait == shown {
                    self.repace(cx);
                    self.redrive_from(old);
                }
            }
        }
        if self.ctl().queue.gait.is_some() {
            if !self.may_change_gait() {
                return outcome;
            }
            self.take_waiting_gait(cx, false);
        }
        match self.ctl().queue.requests.len() {
            0 => outcome,
            count => self.judge_waiting(cx, count, false),
        }
    }

    fn take_waiting_gait(&mut self, cx: &mut Context<'_>, is_hurried: bool) {
        let Some(gait) = self.ctl_mut().queue.gait.take() else { return };
        let old = self.drive(self.pace);
        self.take_clients_gait(cx, self.grants().nearest(gait, self.mount), is_hurried);
        self.redrive_from(old);
    }

    fn judge_waiting(&mut self, cx: &mut Context<'_>, count: usize, is_hurried: bool) -> Result<Verdict, MoveError> {
        let mut outcome = Ok(Verdict::Waiting);
        for _ in 0..count {
            if self.ctl().queue.jump.is_some() {
                return Ok(Verdict::Waiting);
            }
            // The rest went with a pull-back.
            let Some(request) = self.ctl_mut().queue.requests.pop_front() else { return Ok(Verdict::Dropped) };
            outcome = self.judge_and_report(cx, &request, is_hurried);
            if outcome == Ok(Verdict::Waiting) {
                self.ctl_mut().queue.requests.push_front(request);
                break;
            }
            self.sync_control(cx);
        }
        outcome
    }

    pub(super) fn may_change_gait(&self) -> bool {
        self.ctl().queue.gait_change_from(&self.ctl().rules) <= self.now
    }

    /// A hurried change is neither announced nor counted: the queue does that for the last one.
    pub(super) fn take_clients_gait(&mut self, cx: &mut Context<'_>, gait: Gait, is_hurried: bool) {
        if gait == self.gait {
            return;
        }
        self.leave_gait();
        // A rest is banked in the gait that it was earned in. Counted at a slower one, it would be worth more time.
        if self.ctl().track.kind != Kind::Walk {
            let (now, control) = (self.now, self.ctl());
            let credit = control.budget.credit_after(now, control.track.debt, self.budget_speeds(), &control.rules);
            // A jump that cannot be paid for yet stays owed.
            if credit >= 0 {
                let control = self.ctl_mut();
                control.budget.restart(now, credit);
                control.track.debt = Fixed::ZERO;
            }
        }
        if is_hurried {
            self.gait = gait;
        } else {
            let (now, control) = (self.now, self.ctl_mut());
            control.queue.count_gait_change(now, &control.rules);
            self.announce_gait(cx, gait);
        }
        self.repace(cx);
    }
}
