//! Putting a client's requests before the judge in their turn, and carrying out its decisions.

use alloc::boxed::Box;

use super::gait::{take_clients_gait, update_pace};
use crate::behaviour::{Behaviour, Habits};
use crate::body::OpenMove;
use crate::judge::{Acceptance, Approach, Decision, Judge, Launch, Style, TakeOff, Turn};
use crate::moment::Moment;
use crate::unit::Unit;
use crate::{Cause, EventKind, Fixed, MoveError, PullBack, Request, StopReason, Verdict};

/// The parts of a unit that has a client.
pub(super) struct Controlled<'a> {
    pub(super) unit: &'a mut Unit,
    pub(super) behaviour: &'a mut Behaviour,
    pub(super) judge: &'a mut Judge,
}

pub(super) fn reset_client(judge: &mut Judge, unit: &mut Unit, cause: Cause) {
    // Observers must see it stop running on the spot.
    if judge.near_block() {
        unit.body.mark_changed();
    }
    judge.reset(unit, cause);
}

/// Taking turns.
impl Controlled<'_> {
    /// Judges a request now if nothing is ahead of it, and otherwise puts it in line.
    pub(super) fn receive(&mut self, cx: &mut Moment<'_>, request: &Request) -> Result<Verdict, MoveError> {
        if self.judge.queue().is_empty() {
            match self.hear(cx, request, Turn::Own) {
                Ok(Verdict::Waiting) => {}
                outcome => return outcome,
            }
        }
        if let Err(error) = self.judge.enqueue(request) {
            self.refuse(cx, request, error);
            return Err(error);
        }
        let last = self.drain_queue(cx);
        if self.judge.queue().request_count() == 0 { last } else { Ok(Verdict::Waiting) }
    }

    pub(super) fn run_timers(&mut self, cx: &mut Moment<'_>) {
        if self.judge.speed_held_until().is_some_and(|deadline| deadline <= cx.now) {
            self.update_pace(cx);
        }
        if !self.judge.queue().is_empty() {
            // Refusals have been raised as events, and nobody waits for the verdict.
            let _ = self.drain_queue(cx);
        }
    }

    /// Judges the requests whose turn has come. Returns the outcome for the newest, if it was judged.
    fn drain_queue(&mut self, cx: &mut Moment<'_>) -> Result<Verdict, MoveError> {
        if !self.unit.body.is_moving() && self.judge.queue().has_jump() {
            // The facing that came with the jump has been on the walk to its take-off point.
            let facing = self.unit.body.fixed_facing();
            self.take_off(cx);
            facing.into_iter().for_each(|facing| self.unit.body.turn(cx.now, facing));
        }
        let mut outcome = Ok(Verdict::Waiting);
        if let Some(count) = self.judge.queue().count_through_last_stop() {
            outcome = self.hurry_through(cx, count);
        }
        if self.judge.queue().has_gait() {
            if !self.judge.may_change_gait(cx.now) {
                return outcome;
            }
            self.take_waiting_gait(cx, Turn::Own);
        }
        match self.judge.queue().request_count() {
            0 => outcome,
            count => self.hear_waiting(cx, count, Turn::Own),
        }
    }

    /// Everything up to a stop happens in this one instant, so only the last of its gaits need ever show.
    fn hurry_through(&mut self, cx: &mut Moment<'_>, count: usize) -> Result<Verdict, MoveError> {
        let shown = self.unit.pacing.gait();
        self.take_waiting_gait(cx, Turn::Hurried);
        let outcome = self.hear_waiting(cx, count, Turn::Hurried);
        let last = self.unit.pacing.gait();
        if last != shown {
            self.unit.pacing.set_gait(shown);
            self.judge.queue_mut().defer_gait(last);
            if self.judge.may_change_gait(cx.now) {
                self.take_waiting_gait(cx, Turn::Own);
            }
            if self.unit.pacing.gait() == shown {
                self.update_pace(cx);
            }
        }
        outcome
    }

    fn take_waiting_gait(&mut self, cx: &mut Moment<'_>, turn: Turn) {
        let Some(gait) = self.judge.queue_mut().take_gait() else { return };
        let gait = self.unit.pacing.allowance().nearest(gait);
        self.unit.change_pace(|unit| take_clients_gait(cx, unit, self.judge, gait, turn));
    }

    fn hear_waiting(&mut self, cx: &mut Moment<'_>, count: usize, turn: Turn) -> Result<Verdict, MoveError> {
        let mut outcome = Ok(Verdict::Waiting);
        for _ in 0..count {
            if self.judge.queue().has_jump() {
                return Ok(Verdict::Waiting);
            }
            // The rest went with a pull-back.
            let Some(request) = self.judge.queue_mut().pop() else { return Ok(Verdict::Dropped) };
            outcome = self.hear(cx, &request, turn);
            if outcome == Ok(Verdict::Waiting) {
                self.judge.queue_mut().put_back(request);
                break;
            }
            self.judge.observe(cx.terrain, self.unit);
        }
        outcome
    }
}

/// Carrying out decisions.
impl Controlled<'_> {
    fn hear(&mut self, cx: &mut Moment<'_>, request: &Request, turn: Turn) -> Result<Verdict, MoveError> {
        self.judge.hear_echo(cx, request.seen);
        let mut verdict = Verdict::Applied;
        match self.judge.decide(cx, self.unit, request, turn) {
            Decision::Pass(passed) => verdict = passed,
            Decision::Turn(facing) => self.unit.body.turn(cx.now, facing),
            Decision::Restyle(style) => {
                self.unit.change_pace(|unit| take_style(cx, unit, self.judge, style, turn));
                style.facing.into_iter().for_each(|facing| self.unit.body.turn(cx.now, facing));
                if let Some(limit) = self.judge.speed_limit_after_turn(self.unit) {
                    self.unit.change_pace(|unit| unit.body.limit_speed(limit));
                }
            }
            Decision::Follow(accepted) => self.follow(cx, &accepted, turn),
            Decision::Refuse(error) => {
                self.refuse(cx, request, error);
                self.judge.end_turn(cx, self.unit);
                return Err(error);
            }
        }
        if verdict != Verdict::Waiting {
            self.judge.end_turn(cx, self.unit);
        }
        let acknowledges = request.acknowledge && matches!(verdict, Verdict::Applied | Verdict::Ignored);
        if acknowledges && self.judge.speed_held_until().is_some() {
            self.update_pace(cx);
        }
        Ok(verdict)
    }

    fn refuse(&mut self, cx: &mut Moment<'_>, request: &Request, error: MoveError) {
        self.judge.tell_refusal(error);
        if !error.pulls_back() {
            return cx.emit(EventKind::Refused(Box::new(error)));
        }
        reset_client(self.judge, self.unit, Cause::PullBack);
        if !self.unit.body.is_in_flight() {
            self.behaviour.interrupt(Habits::Pause, self.unit);
            self.unit.body.halt(cx, StopReason::PulledBack);
        }
        let to = self.unit.body.motion().path.end();
        cx.emit(EventKind::PulledBack(Box::new(PullBack { cause: error, claimed: request.position.into(), to })));
    }

    fn follow(&mut self, cx: &mut Moment<'_>, accepted: &Acceptance, turn: Turn) {
        if let Some(point) = accepted.placed_at() {
            self.unit.body.place(cx, point, StopReason::Replaced);
        }
        self.behaviour.interrupt(Habits::GiveWay, self.unit);
        take_style(cx, self.unit, self.judge, accepted.style, turn);
        self.judge.take_track(cx.now, accepted);
        match accepted.approach {
            Approach::Stay => {}
            Approach::Halt => {
                self.unit.body.halt(cx, StopReason::Asked);
                self.judge.join_at_end_of(&self.unit.body);
            }
            Approach::Walk { open, continues, join_micros } => {
                let open = OpenMove { speed_limit: self.judge.speed_limit(self.unit), ..open };
                let joining = self.judge.joining(self.unit, accepted, open, join_micros);
                let terrain = cx.terrain;
                self.unit.body.walk_as_laid(cx, open, continues, 0, |path| joining.lay(terrain, path));
            }
        }
        if accepted.is_new_walk {
            self.unit.body.set_take_off_speed(Fixed::ZERO);
        }
        if let Some((jump, take_off)) = accepted.jump {
            self.judge.take_jump(self.unit, jump, accepted);
            match take_off {
                TakeOff::Now => self.take_off(cx),
                TakeOff::AtAnchor => {}
                TakeOff::Never => self.skip_jump(),
            }
        }
        if let Some(facing) = accepted.style.facing {
            self.unit.body.turn(cx.now, facing);
        }
    }

    /// Starts the pending jump, if there is one.
    fn take_off(&mut self, cx: &mut Moment<'_>) {
        match self.judge.launch_jump(cx.terrain, self.unit) {
            None => {}
            Some(Launch::Fly(flight)) => {
                self.unit.body.fly(cx, flight);
                self.judge.join_at_end_of(&self.unit.body);
            }
            Some(Launch::Blocked) => {
                reset_client(self.judge, self.unit, Cause::Terrain);
                self.unit.body.halt(cx, StopReason::Blocked);
                self.judge.observe(cx.terrain, self.unit);
            }
        }
    }

    /// The body is on its way to the landing point on foot.
    fn skip_jump(&mut self) {
        if let Some(speed) = self.judge.skip_jump() {
            self.unit.body.set_take_off_speed(speed);
            self.judge.join_at_end_of(&self.unit.body);
        }
    }

    fn update_pace(&mut self, cx: &mut Moment<'_>) {
        self.unit.change_pace(|unit| update_pace(cx, unit, Some(self.judge)));
    }
}

/// All of it but the facing, which comes after the motion.
fn take_style(cx: &mut Moment<'_>, unit: &mut Unit, judge: &mut Judge, style: Style, turn: Turn) {
    unit.pacing.set_ramped(style.is_ramped);
    take_clients_gait(cx, unit, judge, style.gait, turn);
    judge.take_style(style);
    unit.body.mark_changed();
}
