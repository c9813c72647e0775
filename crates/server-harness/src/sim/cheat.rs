//! Cheaters, and the honest twins that they are measured against. Both run the same endless course.

use std::collections::VecDeque;
use std::time::Duration;

use move_core::{GaitPace, Grants, Heading, Instant, JumpRequest, Passage, Point, Request, Rules, State, Update};
use move_nav::AnyMap;
use rand_pcg::Pcg64Mcg;

use super::liar::{Liar, Lie};
use super::stepper::Stepper;
use crate::play::{random, spot_near};

/// Both rest this long first, so that the cheater starts with all the credit that it can have.
pub(super) const START: Instant = Instant::from_millis(10_000);
/// 45°.
const SHARP_TURN: u16 = 8192;
/// How far up and down another floor is looked for.
const FLOOR_REACH: i32 = 600;
const REPORT_EVERY: Duration = Duration::from_millis(250);

/// A way to cheat. Cheaters of one kind differ in how greedy they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Cheat {
    /// A clock that runs fast: by 10%, 50% or 200%, or by just what goes unnoticed.
    Clock,
    /// Skips 150 to 600 units ahead every 2 s.
    Hop,
    /// Heads straight for its goal, through walls.
    Wall,
    /// A lag switch: holds its requests back for 2.5 s in every 8, and lets them all go.
    Hold,
    /// Rests for 10 s, then runs at three times the speed to make up for it.
    Bank,
    /// Ignores slows and roots.
    Ignore,
    /// Hops on the spot, and claims to land at 3000 units a second.
    Resume,
    /// Sprints without leave.
    Gait,
    /// On a mesh: claims to be on the floor above or below, wherever there is one.
    Floor,
    /// Echoes as old a time as keeps its sight, and spends the credit for that.
    Stale,
    /// Never echoes a new time, and spends all the credit for its rest.
    Blind,
    /// As `stale`, and also takes each slow and each end of a haste as late as its echo says.
    Farm,
    /// Goes blind only through each slow, which it ignores.
    Blink,
}

impl Cheat {
    pub(super) fn needs_effects(self) -> bool {
        matches!(self, Self::Ignore | Self::Farm | Self::Blink)
    }

    fn lie(self) -> Option<Lie> {
        match self {
            Self::Stale => Some(Lie::Stale),
            Self::Blind => Some(Lie::Blind),
            Self::Farm => Some(Lie::Farm),
            Self::Blink => Some(Lie::Blink),
            _ => None,
        }
    }

    /// Switches off what stops this cheat, to show that it is a real one.
    pub(super) fn unguard(self, rules: &mut Rules, grants: &mut Grants) {
        match self {
            Self::Clock | Self::Hop | Self::Ignore | Self::Stale | Self::Blind | Self::Farm | Self::Blink => {
                (rules.drift_ppm, rules.catch_up_percent) = (1_000_000, 1000)
            }
            Self::Hold => rules.catch_up_percent = 1000,
            Self::Bank => {
                (rules.credit, rules.catch_up_percent, rules.adaptive) = (Duration::from_secs(60), 1000, None)
            }
            Self::Wall | Self::Resume | Self::Floor => rules.observe_only = true,
            Self::Gait => grants.sprint = true,
        }
    }
}

/// On foot, with no links.
pub(super) fn route_length(map: &AnyMap, from: Point, to: Point) -> Option<f64> {
    let route = move_core::Terrain::route(map, from, to, Passage::Land).ok()?;
    Some([&from].into_iter().chain(&route).zip(&route).map(|(from, &to)| from.distance(to).to_num::<f64>()).sum())
}

#[derive(Debug)]
pub(super) struct Racer {
    pub(super) stepper: Stepper,
    /// `None` for a twin.
    cheat: Option<Cheat>,
    /// From 0 to 3.
    greed: usize,
    course: Pcg64Mcg,
    goal: Option<Point>,
    /// The rest of the route, after the points that were sent.
    route: VecDeque<[i32; 3]>,
    next_trick: Instant,
    usual_pace: Option<GaitPace>,
    has_landed: bool,
    liar: Liar,
}

impl Racer {
    pub(super) fn new(map: AnyMap, seed: u64, pair: u64, cheat: Option<Cheat>, rules: &Rules) -> Self {
        let (stepper, course, greed) = (Stepper::new(map, false), random(seed, pair << 8), pair as usize % 4);
        Self {
            stepper,
            cheat,
            greed,
            course,
            goal: None,
            route: VecDeque::new(),
            next_trick: START,
            usual_pace: None,
            has_landed: false,
            liar: Liar::new(cheat.and_then(Cheat::lie), greed, rules, START),
        }
    }

    fn seconds_in_cycle(now: Instant, cycle: u64) -> f32 {
        (now.since(START).as_millis() % u128::from(cycle * 1000)) as f32 / 1000.0
    }

    /// Whether the lag switch is pressed.
    pub(super) fn is_silent(&self, now: Instant) -> bool {
        self.cheat == Some(Cheat::Hold) && Self::seconds_in_cycle(now, 8) > 5.5
    }

    fn clock_rate(&self, now: Instant) -> f32 {
        match self.cheat {
            // The canny one spends its credit in 12 s, and then stays inside the allowance for drift.
            Some(Cheat::Clock) if self.greed == 0 && now.since(START).as_secs() < 12 => 1.235,
            Some(Cheat::Clock) => [1.0007, 1.1, 1.5, 3.0][self.greed],
            Some(Cheat::Bank) if Self::seconds_in_cycle(now, 15) < 5.0 => 3.0,
            Some(Cheat::Bank) => 0.0,
            _ => 1.0,
        }
    }

    pub(super) fn receive(&mut self, now: Instant, update: &Update) {
        self.stepper.receive(now, update);
        self.liar.receive(now, update.now, &self.stepper);
    }

    pub(super) fn frame(&mut self, now: Instant) {
        self.liar.choose_echo(now, &mut self.stepper);
        self.run(now);
        self.liar.send_echo(&mut self.stepper);
    }

    fn run(&mut self, now: Instant) {
        let mut pace = self.stepper.pace();
        self.usual_pace = self.usual_pace.or(pace.speed.map(|_| pace));
        match (self.cheat, self.usual_pace) {
            (Some(Cheat::Ignore), Some(usual)) => {
                (pace.speed, self.stepper.is_held, self.stepper.owes_acknowledgement) =
                    (pace.speed.max(usual.speed), false, false);
            }
            (Some(Cheat::Gait), Some(usual)) => pace = GaitPace::new(usual.gait, Some(800), usual.acc, usual.dec),
            _ => {}
        }
        let rate = self.clock_rate(now) * self.liar.speed_up(now, &self.stepper);
        self.stepper.step(now, pace, rate);
        if now < START || !self.stepper.is_free() {
            return;
        }
        if rate == 0.0 {
            if !self.stepper.path.is_empty() {
                self.stepper.go([]);
            }
            self.stepper.must_resend = true;
            return;
        }
        if self.cheat == Some(Cheat::Floor) && self.next_trick <= now {
            self.change_floor(now);
        }
        if self.stepper.must_resend {
            self.stepper.path.clear();
            self.route = self.goal.map(|goal| self.stepper.route_to(goal)).unwrap_or_default();
        }
        let is_trick_due = self.cheat != Some(Cheat::Floor) && self.next_trick <= now && !self.is_near_sharp_turn();
        if is_trick_due {
            self.next_trick = now + Duration::from_secs(2);
            if self.play_trick(now) {
                return;
            }
        }
        let is_report_due = now.since(self.stepper.sent_at) >= REPORT_EVERY && !self.is_near_sharp_turn();
        if is_trick_due || is_report_due || self.stepper.path.is_empty() || self.stepper.owes_acknowledgement {
            self.send_path(is_trick_due);
        }
    }

    /// Only where the goal is nearer from the other floor.
    fn change_floor(&mut self, now: Instant) {
        let stepper = &mut self.stepper;
        let here = Point::from(stepper.claim());
        let floors = [-FLOOR_REACH, FLOOR_REACH].map(|rise| (here + Point::new(0, rise, 0)).on_ground(&stepper.map));
        let way = |from: Point| route_length(&stepper.map, from, self.goal?);
        let mut others = floors.into_iter().filter(|other| other.y.dist(here.y) > FLOOR_REACH / 4);
        if let Some(other) = others.find(|&other| way(other).zip(way(here)).is_some_and(|(new, old)| new < old)) {
            stepper.height = other.round()[1];
            stepper.must_resend = true;
            self.next_trick = now + Duration::from_secs(2);
        }
    }

    /// A request just before a sharp turn lets the server cut it. The distance covered would then say less about speed.
    fn is_near_sharp_turn(&self) -> bool {
        let (here, path) = (Point::from(self.stepper.claim()), &self.stepper.path);
        let corners = [here].into_iter().chain(path.iter().map(|&point| point.into())).collect::<Vec<_>>();
        corners.windows(3).take_while(|turn| here.is_within(400.into(), turn[1])).any(|turn| {
            let [before, after] = [0, 1].map(|leg| Heading::of(turn[leg + 1] - turn[leg]).unwrap_or_default());
            before.angle_to(after) > SHARP_TURN
        })
    }

    /// Returns whether the unit is now in the air.
    fn play_trick(&mut self, now: Instant) -> bool {
        let stepper = &mut self.stepper;
        match self.cheat {
            Some(Cheat::Hop) => stepper.advance(150.0 * (self.greed + 1) as f32),
            Some(Cheat::Wall) => {
                stepper.path.clear();
                self.route = self.goal.map(Point::round).into_iter().collect();
            }
            Some(Cheat::Resume) => {
                let (mut request, duration) = (Request::default(), Duration::from_millis(50));
                request.position = stepper.claim();
                request.jump = Some(JumpRequest::new(request.position, duration, 10));
                stepper.glide_to(request.position, now, duration);
                stepper.send(request);
                (stepper.must_resend, self.has_landed) = (true, true);
                return true;
            }
            _ => {}
        }
        false
    }

    fn send_path(&mut self, is_trick_due: bool) {
        let stepper = &mut self.stepper;
        stepper.path.drain(..).rev().for_each(|point| self.route.push_front(point));
        // The next stretch is added before this one ends, so that nobody ever stops.
        if self.route.len() < 3 {
            let from = self.route.back().map_or(stepper.claim(), |&end| end).into();
            self.goal = spot_near(&stepper.map, from, u32::MAX, Passage::Land, &mut self.course);
            let next =
                self.goal.and_then(|goal| move_core::Terrain::route(&stepper.map, from, goal, Passage::Land).ok());
            self.route.extend(next.into_iter().flatten().map(Point::round));
        }
        if self.cheat == Some(Cheat::Hold) {
            // A lag switch hides a unit only if the server's path runs out.
            let (from, reach) = (Point::from(stepper.claim()), 300.into());
            if let Some(next) =
                self.route.front().map(|&next| Point::from(next)).filter(|&next| !from.is_within(reach, next))
            {
                let stop = from.toward(next, reach).round();
                let is_clear =
                    |from: Point, to: Point| move_core::Terrain::is_clear(&stepper.map, from, to, Passage::Land);
                if is_clear(from, stop.into()) && is_clear(stop.into(), next) {
                    self.route.push_front(stop);
                }
            }
        }
        let count = if self.cheat == Some(Cheat::Hold) { 1 } else { Request::POINTS_MAX };
        let (speed, asks_to_sprint) =
            (stepper.speed, self.cheat == Some(Cheat::Gait) && (is_trick_due || self.greed > 0));
        stepper.go(self.route.drain(..count.min(self.route.len())));
        let Some(request) = stepper.outbox.back_mut().filter(|request| !request.path.is_empty()) else { return };
        if asks_to_sprint {
            request.gait.state = Some(State::Sprint);
        }
        stepper.speed = speed;
        if std::mem::take(&mut self.has_landed) {
            (request.resume_speed, stepper.speed) = (Some(3000), 3000.0);
        }
    }
}
