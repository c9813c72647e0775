//! An honest player on a client of the old kind. It never reports progress, and every other pair never acknowledges.

use std::time::Duration;

use move_core::{Heading, Instant, Passage, Point};
use move_nav::AnyMap;

use super::stepper::Stepper;
use crate::play::{Habits, Input, Style, random};

const TURN_EVERY: Duration = Duration::from_millis(100);
const RENEW_EVERY: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Legacy {
    pub(super) stepper: Stepper,
    style: Style,
    habits: Habits,
    acknowledges: bool,
    goal: Option<Point>,
    /// The stick as it was last sent.
    stick: Option<Heading>,
}

impl Legacy {
    pub(super) fn new(map: AnyMap, seed: u64, index: u64) -> Self {
        let (style, acknowledges) = (Style::of(index), index % 4 < 2);
        let habits = Habits::new(style, random(seed, index << 8));
        Self { stepper: Stepper::new(map, true), style, habits, acknowledges, goal: None, stick: None }
    }

    pub(super) fn frame(&mut self, now: Instant) {
        let stepper = &mut self.stepper;
        stepper.step(now, stepper.pace(), 1.0);
        stepper.owes_acknowledgement &= self.acknowledges;
        if !stepper.is_free() {
            return;
        }
        let at = Point::from(stepper.claim());
        self.goal = self.goal.filter(|&goal| !(stepper.path.is_empty() && goal.is_within(1.into(), at)));
        let is_busy = if self.style == Style::Click {
            self.goal.is_some()
        } else {
            self.stick.is_some() && stepper.path.is_empty()
        };
        match self.habits.input(now, &stepper.map, at, Passage::Land, is_busy) {
            Some(Input::Stick(stick)) => self.steer(now, stick),
            Some(Input::Click(goal)) => self.travel(goal),
            None => match self.goal {
                Some(goal) if stepper.must_resend || stepper.path.is_empty() => self.travel(goal),
                Some(_) if stepper.owes_acknowledgement => stepper.go(stepper.path.clone()),
                _ => {}
            },
        }
    }

    fn travel(&mut self, goal: Point) {
        let route = self.stepper.route_to(goal);
        if !route.is_empty() {
            self.goal = Some(goal);
            self.stepper.go(route);
        } else if self.stepper.path.is_empty() {
            self.goal = None;
        }
    }

    fn steer(&mut self, now: Instant, stick: Option<Heading>) {
        let (waited, stepper) = (now.since(self.stepper.sent_at), &mut self.stepper);
        let is_due = match (self.stick, stick) {
            (Some(sent), Some(held)) => (sent != held && waited >= TURN_EVERY) || waited >= RENEW_EVERY,
            (sent, held) => sent != held,
        };
        if is_due || (stick.is_some() && (stepper.must_resend || stepper.owes_acknowledgement)) {
            self.stick = stick;
            let end = stick.and_then(|heading| stepper.cast(heading, stepper.pace().speed.unwrap_or(0)));
            if end.is_some() || !stepper.path.is_empty() {
                stepper.go(end);
            }
        }
    }
}
