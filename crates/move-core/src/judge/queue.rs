//! Requests that wait their turn: behind the limits on gait changes and on work, or for a landing.

use alloc::collections::VecDeque;

use crate::{Fixed, Gait, Instant, Link, MoveError, Point, Request, Rules, State};

#[derive(Debug, Clone, Default)]
pub(crate) struct Queue {
    pub(super) requests: VecDeque<Request>,
    pub(super) jump: Option<PendingJump>,
    /// The gait that came with a stop while the limit was reached.
    pub(super) gait: Option<Gait>,
    /// The instants of the client's last few gait changes, oldest first.
    pub(super) gait_changes: VecDeque<Instant>,
}

/// A jump that starts when the body gets to its take-off point.
#[derive(Debug, Clone, Copy)]
pub(super) struct PendingJump {
    pub(super) to: Point,
    pub(super) micros: i64,
    pub(super) height: i32,
    pub(super) take_off_speed: Fixed,
    pub(super) link: Option<Link>,
}

/// When a request is judged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Own,
    /// Early, because a stop waits behind it. Its gait is neither limited, counted nor announced.
    Hurried,
}

fn is_stop(request: &Request) -> bool {
    request.gait.state == Some(State::Stop)
}

impl Queue {
    pub(crate) fn is_empty(&self) -> bool {
        self.requests.is_empty() && self.jump.is_none() && self.gait.is_none()
    }

    pub(crate) fn request_count(&self) -> usize {
        self.requests.len()
    }

    /// How many requests there are up to the last stop, and with it.
    pub(crate) fn count_through_last_stop(&self) -> Option<usize> {
        self.requests.iter().rposition(is_stop).map(|stop| stop + 1)
    }

    pub(crate) fn has_jump(&self) -> bool {
        self.jump.is_some()
    }

    pub(crate) fn has_gait(&self) -> bool {
        self.gait.is_some()
    }

    pub(crate) fn defer_gait(&mut self, gait: Gait) {
        self.gait = Some(gait);
    }

    pub(crate) fn take_gait(&mut self) -> Option<Gait> {
        self.gait.take()
    }

    pub(super) fn push(&mut self, request: &Request, rules: &Rules) -> Result<(), MoveError> {
        request.validate()?;
        let limit = rules.waiting_max as usize;
        // A stop empties the queue, so it may be one over.
        if self.requests.len() >= limit + usize::from(is_stop(request)) {
            return Err(MoveError::Backlog { limit });
        }
        self.requests.push_back(request.clone());
        Ok(())
    }

    pub(crate) fn pop(&mut self) -> Option<Request> {
        self.requests.pop_front()
    }

    /// The request that was just popped must wait longer.
    pub(crate) fn put_back(&mut self, request: Request) {
        self.requests.push_front(request);
    }

    pub(super) fn clear(&mut self) {
        self.requests.clear();
        self.jump = None;
        self.gait = None;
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
}
