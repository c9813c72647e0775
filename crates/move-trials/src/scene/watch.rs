//! What must hold for each unit, whatever its client sends.

use std::collections::BTreeMap;

use move_core::{
    Breakdown, Event, EventKind, Fixed, Gait, Instant, Mode, Pace, Passage, Point, Rules, SPEED_MAX, Terrain, UnitId,
    Verdict,
};
use move_nav::Grid;
use move_scene::{Command, Scene, UnitRef};

use super::input::{Input, Outcome};

/// A position on a leg is rounded, so it may be this far inside a corner that the leg passes.
const ROUNDING: Fixed = Fixed::lit("0.1");
/// A waypoint's instant is rounded too, so a unit turns up to half a microsecond early. Above this speed, that is
/// further than `ROUNDING`.
const EXACT_SPEED_MAX: u32 = 100_000;

#[derive(Debug, Clone)]
struct Watch {
    /// As the events tell it.
    open: Option<Mode>,
    mode: Mode,
    gait: Gait,
    /// The host has put it on a wall, or lets it go through one.
    may_be_on_wall: bool,
    /// Its motion may be one of the host's, which no legal speed binds.
    is_led: bool,
    /// It may go back to wandering or patrolling by itself.
    may_resume: bool,
    /// Braking runs to its end, and a jump to its landing, whatever the speed does meanwhile.
    may_brake: bool,
    may_have_waiting_requests: bool,
    /// A stop hurries a waiting jump on, in a gait that shows only when its turn comes.
    has_hurried_jump: bool,
    may_hold_speed_back: bool,
    /// Until then, after the host's pause, a request may put it at its claim.
    pardoned_until: Instant,
    has_new_request: bool,
    /// The fastest that its present plan may be.
    speed_max: Fixed,
    pace: Pace,
    seen: (Instant, Point),
}

#[derive(Debug, Clone)]
pub(super) struct Watches {
    units: BTreeMap<UnitId, Watch>,
    last_event: Instant,
}

fn is_on_wall(grid: &Grid, at: Point) -> bool {
    !grid.is_clear(at, at, Passage::LandAndWater)
}

fn is_inside_wall(grid: &Grid, at: Point) -> bool {
    let shifts = [-ROUNDING, Fixed::ZERO, ROUNDING];
    is_on_wall(grid, at)
        && shifts.iter().all(|&x| shifts.iter().all(|&z| is_on_wall(grid, at + Point { x, z, ..Point::ZERO })))
}

fn is_lax(rules: &Rules) -> bool {
    rules.observe_only || rules.classic.is_some_and(|classic| classic.ends_only)
}

fn speed_max(unit: &UnitRef<'_>) -> Fixed {
    let percent = unit.rules().map_or(100, |rules| if rules.classic.is_some() { 100 } else { rules.catch_up_percent });
    unit.legal_speed() * i64::from(percent) / 100
}

fn speed_max_in_any_gait(unit: &UnitRef<'_>) -> Fixed {
    let rows: Vec<_> = unit.effects().iter().flat_map(|effect| effect.modifiers()).copied().collect();
    let speeds = Gait::all().filter_map(|gait| Breakdown::of(unit.attributes(), &rows, gait).speed);
    Fixed::from(speeds.max().unwrap_or(0)) * i64::from(unit.rules().map_or(100, |rules| rules.catch_up_percent)) / 100
}

impl Watch {
    fn new(unit: &UnitRef<'_>, grid: &Grid) -> Self {
        Self {
            open: None,
            mode: Mode::Normal,
            gait: Gait::default(),
            may_be_on_wall: is_on_wall(grid, unit.position()),
            is_led: false,
            may_resume: false,
            may_brake: false,
            may_have_waiting_requests: false,
            has_hurried_jump: false,
            may_hold_speed_back: false,
            pardoned_until: Instant::MIN,
            has_new_request: false,
            speed_max: speed_max(unit),
            pace: unit.pace(),
            seen: (unit.now(), unit.position()),
        }
    }

    fn take_event(&mut self, event: &Event) {
        let is_in_order = match event.kind {
            EventKind::MoveAccepted { mode } => self.open.replace(mode).is_none() && mode == self.mode,
            EventKind::Arrived { mode, .. } => self.open.take() == Some(mode),
            EventKind::Stopped { .. } => self.open.take().is_some(),
            EventKind::Started | EventKind::LegStarted { .. } | EventKind::WaypointReached { .. } => {
                self.open.is_some()
            }
            EventKind::ModeChanged { old, new } => std::mem::replace(&mut self.mode, new) == old && old != new,
            EventKind::GaitChanged { old, new } => std::mem::replace(&mut self.gait, new) == old && old != new,
            _ => true,
        };
        assert!(is_in_order, "every move ends once, and each change starts from the last: {event:?} after {self:?}");
        self.may_be_on_wall |= event.kind == EventKind::Trapped;
        self.has_hurried_jump |=
            self.may_have_waiting_requests && event.kind == EventKind::MoveAccepted { mode: Mode::Jump };
    }

    fn check(&mut self, unit: &UnitRef<'_>, grid: &Grid) {
        let (id, at) = (unit.id(), unit.position());
        let told = (self.open.is_some(), self.mode, self.gait);
        assert_eq!(told, (unit.is_moving(), unit.mode(), unit.gait()), "the events of unit {id} tell its state");
        assert_eq!(at, unit.position_at(unit.now()), "unit {id} has one position");

        self.may_hold_speed_back |= unit.rules().and_then(|rules| rules.classic?.hold_speed_changes).is_some();
        if let (Some(speed), false) = (unit.breakdown().speed, self.may_hold_speed_back) {
            assert_eq!(unit.pace().speed, speed, "unit {id} has the speed of its gait, {}", unit.gait());
        }

        let is_excused = unit.rules().is_some_and(is_lax) || unit.carrier().is_some();
        let is_blocked = if unit.is_moving() { is_inside_wall(grid, at) } else { is_on_wall(grid, at) };
        self.may_be_on_wall |= is_excused || unit.speed() > EXACT_SPEED_MAX;
        assert!(self.may_be_on_wall || !is_blocked, "unit {id} is on blocked ground at {at}");
        self.may_be_on_wall &= is_excused || is_blocked || unit.is_moving();

        self.is_led |= unit.rules().is_none_or(|rules| rules.observe_only) || unit.carrier().is_some();
        self.check_speed(unit);
    }

    fn check_speed(&mut self, unit: &UnitRef<'_>) {
        let (since, from) = std::mem::replace(&mut self.seen, (unit.now(), unit.position()));
        let (before, seconds) = (self.speed_max, unit.now().since(since).as_secs_f64());
        let is_bound_afresh = self.pace != unit.pace() && unit.mode() == Mode::Normal && !self.may_brake;
        self.speed_max =
            if is_bound_afresh || !unit.is_moving() { speed_max(unit) } else { before.max(speed_max(unit)) };
        if std::mem::take(&mut self.has_hurried_jump) {
            self.speed_max = self.speed_max.max(speed_max_in_any_gait(unit));
        }
        self.pace = unit.pace();
        let may_be_judged = std::mem::take(&mut self.has_new_request) || self.may_have_waiting_requests;
        let may_be_placed = may_be_judged && since < self.pardoned_until;
        if self.is_led {
            return;
        }
        // One unit covers a stop beside a corner, and a speed of zero counts as one in a jump.
        let (id, distance, speed) = (unit.id(), from.distance(unit.position()), unit.speed());
        // An arrival is rounded to the microsecond, at the speed before the step or after it.
        let rounding = before.max(speed).max(unit.pace().speed.into()).to_num::<f64>() / 1e6;
        let reach = before.max(Fixed::ONE).to_num::<f64>() * seconds + 1.5 + rounding;
        assert!(
            may_be_placed || distance.to_num::<f64>() <= reach,
            "unit {id} covered {distance} in {seconds} s, at most {before}/s"
        );
        let limit = self.speed_max.min(SPEED_MAX.into());
        assert!(
            speed <= limit + limit / 1000 + Fixed::ONE,
            "unit {id} goes at {speed}, and at most {limit} is allowed"
        );
    }
}

impl Watches {
    pub(super) fn new(scene: &Scene<Grid>) -> Self {
        let units = scene.units().map(|unit| (unit.id(), Watch::new(&unit, scene.terrain()))).collect();
        Self { units, last_event: scene.now() }
    }

    pub(super) fn may_have_waiting_requests(&self, unit: UnitId) -> bool {
        self.units[&unit].may_have_waiting_requests
    }

    /// Notes the leave that an input gives. `events` are its own, and are not checked yet.
    pub(super) fn take_input(&mut self, scene: &Scene<Grid>, input: &Input, outcome: Outcome, events: &mut [Event]) {
        match (input, outcome) {
            (&Input::Transfer(old), Outcome::Added(new)) => {
                let watch = self.units.remove(&old).expect("every unit is watched");
                self.units.insert(new, watch);
                events.iter_mut().filter(|event| event.unit == old).for_each(|event| event.unit = new);
            }
            (_, Outcome::Added(id)) => {
                self.units.insert(id, Watch::new(&scene.unit(id).expect("it was just added"), scene.terrain()));
            }
            (Input::Command(id, command), _) => {
                let watch = self.units.get_mut(id).expect("every unit is watched");
                watch.is_led |= matches!(
                    command,
                    Command::Walk(_)
                        | Command::Jump(_)
                        | Command::Special(_)
                        | Command::Teleport(_)
                        | Command::Wander(_)
                        | Command::Patrol(_)
                        | Command::Follow(_)
                        | Command::Charge(_)
                        | Command::Flee(_)
                        | Command::Panic(_)
                );
                watch.may_resume = match command {
                    Command::Wander(wander) => wander.resume_after.is_some(),
                    Command::Patrol(patrol) => patrol.resume_after.is_some(),
                    Command::Stop | Command::Teleport(_) => false,
                    _ => watch.may_resume,
                };
                watch.may_be_on_wall |= match command {
                    Command::Walk(order) => !order.check_terrain,
                    Command::Teleport(to) => is_on_wall(scene.terrain(), *to),
                    _ => false,
                };
            }
            (&Input::Forgive(pause), _) => {
                for (&id, watch) in &mut self.units {
                    let Some(credit) = scene.unit(id).and_then(|unit| Some(unit.rules()?.credit)) else { continue };
                    let span = 2 * pause.min(move_core::PAUSE_MAX) + credit + std::time::Duration::from_secs(10);
                    watch.pardoned_until = watch.pardoned_until.max(scene.now() + span);
                }
            }
            (Input::Request(client, request), Outcome::Judged(verdict)) if !request.is_echo => {
                let id = scene.controlled(*client, request.role).expect("it was judged");
                let watch = self.units.get_mut(&id).expect("every unit is watched");
                watch.has_new_request = true;
                watch.may_brake |= request.brake;
                watch.may_have_waiting_requests |= verdict == Verdict::Waiting;
                let is_new_walk = |event: &Event| event.kind == EventKind::MoveAccepted { mode: Mode::Normal };
                if verdict == Verdict::Applied && !request.path.is_empty() && events.iter().any(is_new_walk) {
                    watch.may_brake = request.brake;
                    watch.is_led &= watch.may_resume;
                }
            }
            _ => {}
        }
    }

    pub(super) fn check(&mut self, scene: &Scene<Grid>, events: &[Event]) {
        for event in events {
            trace!("  {event:?}");
            assert!((self.last_event..=scene.now()).contains(&event.at), "events come in order of time: {event:?}");
            self.last_event = event.at;
            self.units.get_mut(&event.unit).expect("only units that exist have events").take_event(event);
        }
        self.units.retain(|&id, watch| {
            let unit = scene.unit(id);
            assert!(unit.is_some() || watch.open.is_none(), "unit {id} is gone, and its move has not ended");
            unit.inspect(|unit| watch.check(unit, scene.terrain())).is_some()
        });
    }
}
