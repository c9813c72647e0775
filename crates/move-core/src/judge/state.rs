//! All that a judge knows of its client.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;

use super::budget::{Budget, BudgetSpeeds};
use super::compensation::Compensation;
use super::echo::Echo;
use super::enforcement::Enforcement;
use super::grace::Grace;
use super::hindrance::Hindrance;
use super::outbox::Outbox;
use super::pardon::Pardon;
use super::queue::Queue;
use super::track::{Kind, Track};
use super::work::Workload;
use crate::body::{Body, PathPoint};
use crate::motion::{Path, Ramp};
use crate::unit::Unit;
use crate::{Fixed, Instant, MoveError, Point, Request, Rules, SPEED_MAX, Wading, prefetch};

#[derive(Debug, Clone)]
pub(crate) struct Judge {
    pub(super) rules: Rules,
    /// The rules are those of the unit's scene, and the host has set none for the unit itself.
    pub(super) borrows_rules: bool,
    pub(super) revision: u32,
    /// How often the host has ended the player's route.
    pub(super) route_epoch: u32,
    /// How many of the last resets in a row only gave the client control.
    pub(super) reconnections: u32,
    /// It outlasts resets, or provoking them would be a way across.
    pub(super) wading: Option<Wading>,
    pub(super) track: Track,
    /// The host has changed the speed since the track was laid, so the body no longer keeps the track's time.
    pub(super) is_track_stale: bool,
    pub(super) budget: Budget,
    /// Just if the rules are adaptive. It outlasts resets and reconnections.
    pub(super) echo: Option<Box<Echo>>,
    /// The legal speed: the target, or the ramp down to it from an earlier one.
    pub(super) legal: Ramp,
    pub(super) legal_since: Instant,
    pub(super) queue: Queue,
    /// It outlasts resets and reconnections, or provoking them would buy more work.
    pub(super) workload: Workload,
    pub(super) grace: Grace,
    /// Where the last reset put the client.
    pub(super) reset_point: Point,
    /// Until then, a client that sends no revision may not have heard of that reset.
    pub(super) reset_lasts: Instant,
    pub(super) compensation: Compensation,
    pub(super) near_block: bool,
    pub(super) pass_through: Option<i32>,
    pub(super) outbox: Outbox,
    pub(super) draft: Draft,
}

/// The geometry of the last decision. The buffers are kept, so that judging a request allocates nothing.
#[derive(Debug, Clone, Default)]
pub(super) struct Draft {
    /// The new track's.
    pub(super) path: Path,
    /// The body's way to it.
    pub(super) corners: Vec<PathPoint>,
}

impl Judge {
    pub(crate) fn new(unit: &Unit, rules: Rules) -> Self {
        let now = unit.now;
        let path = &unit.body.motion().path;
        Self {
            rules,
            borrows_rules: false,
            revision: 0,
            route_epoch: 0,
            reconnections: 0,
            wading: None,
            track: Track::rest(now, Path::default(), path.end(), path.length(), Kind::Rest),
            is_track_stale: false,
            budget: Budget::new(now, &rules),
            echo: rules.adaptive.map(|adaptive| Box::new(Echo::new(now, &rules, &adaptive))),
            legal: Ramp::new(Fixed::ZERO, unit.pacing.pace().speed, 0),
            legal_since: now,
            queue: Queue::default(),
            workload: Workload::default(),
            grace: Grace::default(),
            reset_point: path.end(),
            reset_lasts: now,
            compensation: Compensation::new(now),
            near_block: false,
            pass_through: None,
            outbox: Outbox::default(),
            draft: Draft::default(),
        }
    }

    pub(crate) fn borrows_rules(&self) -> bool {
        self.borrows_rules
    }

    pub(crate) fn set_borrows_rules(&mut self, borrows_rules: bool) {
        self.borrows_rules = borrows_rules;
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    pub(crate) fn forgive(&mut self, now: Instant, pause: Duration) {
        self.budget.pardon = Some(Pardon::add(self.budget.pardon, now, pause, &self.rules));
    }

    pub(crate) fn legal_speed(&self, at: Instant) -> Fixed {
        self.legal.speed(at.micros_since(self.legal_since))
    }

    pub(crate) fn speed_held_until(&self) -> Option<Instant> {
        self.compensation.speed_held_until
    }

    /// Whether the last walk was the host's, and not the client's.
    pub(crate) fn is_led(&self) -> bool {
        self.track.kind == Kind::Led
    }

    /// Whether the client sent it before it heard of the last reset.
    pub(crate) fn is_outdated(&self, request: &Request) -> bool {
        request.revision.is_some_and(|revision| revision != self.revision)
    }

    pub(crate) fn near_block(&self) -> bool {
        self.near_block
    }

    pub(crate) fn pass_through(&self) -> Option<i32> {
        self.pass_through
    }

    pub(crate) fn queue(&self) -> &Queue {
        &self.queue
    }

    pub(crate) fn queue_mut(&mut self) -> &mut Queue {
        &mut self.queue
    }

    pub(crate) fn enqueue(&mut self, request: &Request) -> Result<(), MoveError> {
        self.queue.push(request, &self.rules)
    }

    pub(crate) fn may_change_gait(&self, now: Instant) -> bool {
        self.queue.gait_change_from(&self.rules) <= now
    }

    /// The body meets the track only at the end of the path that it has now.
    pub(crate) fn join_at_end_of(&mut self, body: &Body) {
        self.track.body_join = body.motion().path.length();
    }

    /// The target speed on the client's track.
    pub(super) fn speed(&self, unit: &Unit) -> u32 {
        self.track.hindrance.slow(unit, unit.pacing.pace().speed)
    }

    /// What the body must keep to on the client's track, besides its pace.
    pub(crate) fn speed_limit(&self, unit: &Unit) -> u32 {
        Some(self.speed(unit)).filter(|&speed| speed < unit.pacing.pace().speed).unwrap_or(SPEED_MAX)
    }

    /// The same after a turn that left the body on its way, if it now goes sideways or backwards.
    pub(crate) fn speed_limit_after_turn(&self, unit: &Unit) -> Option<u32> {
        let facing = unit.body.fixed_facing().filter(|_| unit.body.is_walking() && !self.is_led())?;
        let way = [unit.position(), unit.body.motion().path.end()];
        let hindrance = Hindrance::of_body(unit, facing, way.into_iter());
        let limit = hindrance.slow(unit, unit.pacing.pace().speed);
        Enforcement::of(&self.rules).forbids(|| limit < self.speed(unit)).then_some(limit)
    }

    /// Whether the body walks a track that may be slower than its pace.
    pub(crate) fn is_hindered(&self) -> bool {
        self.track.hindrance != Hindrance::NONE && self.outbox.cause.is_none()
    }

    pub(super) fn budget_speeds(&self, unit: &Unit) -> BudgetSpeeds {
        let speed = self.speed(unit);
        let plain = unit.pacing.speeds().plain_speed(unit.pacing.gait()).filter(|&plain| plain > 0);
        BudgetSpeeds { plain: plain.unwrap_or(speed.max(1)), fastest: speed.max(self.track.profile.ramp.to) }
    }

    /// Moves it to another map, and every instant to another clock.
    pub(crate) fn transfer(&mut self, shift: impl Fn(Instant) -> Instant) {
        self.route_epoch = self.route_epoch.wrapping_add(1);
        let instants = [
            &mut self.track.start,
            &mut self.budget.since,
            &mut self.budget.boost_lasts,
            &mut self.legal_since,
            &mut self.grace.until,
            &mut self.reset_lasts,
            &mut self.compensation.lasts,
        ];
        let instants = instants
            .into_iter()
            .chain(&mut self.compensation.speed_held_until)
            .chain(&mut self.queue.gait_changes)
            .chain(&mut self.workload.paid_at)
            .chain(self.echo.iter_mut().flat_map(|echo| echo.instants()))
            .chain(self.budget.pardon.as_mut().map(|pardon| &mut pardon.until))
            .chain(self.outbox.correction.as_mut().map(|correction| &mut correction.movement.start));
        for at in instants {
            *at = shift(*at);
        }
    }

    pub(crate) fn prefetch(&self) {
        prefetch(self, usize::MAX);
        self.prefetch_echo();
        prefetch(self.track.path.nodes(), 256);
        prefetch(self.draft.path.nodes(), 256);
    }

    /// An echo needs only a few of the judge's own lines.
    pub(crate) fn prefetch_echo(&self) {
        prefetch(&self.rules.adaptive, usize::MAX);
        prefetch(&self.rules.credit, usize::MAX);
        prefetch(&self.budget.credit_micros, usize::MAX);
        prefetch(&self.queue.requests, usize::MAX);
        prefetch(&self.grace.until, usize::MAX);
        self.echo.iter().for_each(|echo| prefetch(&**echo, usize::MAX));
    }
}
