//! What a simulation measures, tick by tick.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use hdrhistogram::Histogram;
use move_core::{Event, EventKind, Instant, Mode, Passage, Point, PullBack, Terrain, UnitId};
use move_nav::AnyMap;
use move_scene::{Scene, UnitRef};
use serde::Serialize;

use super::cheat::{START, route_length};
use super::player::{Pilot, Player};
use super::stepper::{Spot, spot_of};
use crate::play::Director;

/// The simulated server ticks this often, and each tick is measured.
pub(super) const TICK: Duration = Duration::from_millis(50);

const WINDOW_TICKS: usize = (Duration::from_secs(1).as_millis() / TICK.as_millis()) as usize;
/// Each tick of a body's way is looked at in this many steps.
const STEPS: u32 = 5;
/// A path is laid within 25 of its samples of the ground, and may stray further at a step between two.
const HEIGHT_ERROR_MAX: i32 = 100;
const PATH_TICKS_MAX: usize = 1200;
const EXAMPLES_MAX: usize = 5;

/// The result of a simulation. Distances are in world units.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Bots times the time simulated. Cheaters' twins do not count, here or below.
    pub player_hours: f64,
    /// Requests that reached the server.
    pub requests: u64,
    /// Pull-backs. Without a cheat, all are false.
    pub pull_backs: u64,
    /// Those, per player-hour.
    pub pull_backs_per_player_hour: f64,
    /// Every refusal, pull-backs included, by name.
    pub refusals: BTreeMap<&'static str, u64>,
    /// The distance from the server's unit to its player's own, at each tick in which either moves: the median.
    pub trail_p50: f64,
    /// The 99th percentile of the same.
    pub trail_p99: f64,
    /// The distance from where a bot draws another player to where the server has it at that very instant.
    /// `None` if no client that draws others saw any.
    pub observer_error_p99: Option<f64>,
    /// How often observers are told of a change to a player.
    pub updates_per_unit_second: f64,
    /// The bytes sent to each player.
    pub bytes_per_player_second: f64,
    /// The bytes that each player sends.
    pub upstream_bytes_per_player_second: f64,
    /// The share of the time in which a player's sightings were withheld.
    pub blind_share: f64,
    /// The players of whom the host was told that they stay late.
    pub flagged: usize,
    /// When the last of them was first flagged, from the start of the run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flagged_by_seconds: Option<f64>,
    /// Looks, 100 a second at each unit, that found it in a wall or off the mesh.
    pub samples_in_walls: u64,
    /// A cheater's greatest lead over its twin: the difference in distance covered, over the running speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gain_seconds: Option<f64>,
    /// The most that a cheater covered in one second, over the legal distance for that second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_ratio_max: Option<f64>,
    /// The first few pull-backs.
    #[serde(skip)]
    pub examples: Vec<(Instant, UnitId, PullBack)>,
    /// For the first minute of the first two players: where the client and the server had the unit at each tick.
    #[serde(skip)]
    pub paths: Vec<Vec<[Spot; 2]>>,
}

/// What is kept of one player between ticks.
#[derive(Debug, Clone, Default)]
struct Gauge {
    last: Option<[Spot; 2]>,
    is_flagged: bool,
    covered: f64,
    legal_speed: f64,
    /// Distance covered and legal distance in each tick of the last second.
    window: VecDeque<[f64; 2]>,
}

#[derive(Debug)]
pub(super) struct Meter {
    pub(super) report: Report,
    /// The players that count come first. Any after them are their twins, in the same order.
    counted: usize,
    gauges: Vec<Gauge>,
    trail: Histogram<u64>,
    observer_error: Histogram<u64>,
    pub(super) updates: u64,
    pub(super) bytes: u64,
    ticks: usize,
    blind_ticks: usize,
}

fn distance(from: Spot, to: Spot) -> f64 {
    f64::from(to[0] - from[0]).hypot(f64::from(to[1] - from[1]))
}

/// In a wall, or on a mesh also beside, above or below it. A link has no ground under it.
fn is_off_ground(map: &AnyMap, unit: UnitRef<'_>, instant: Instant) -> bool {
    if !map.has_floors() {
        let at = unit.position_at(instant);
        return !map.is_clear(at, at, Passage::LandAndWater);
    }
    let at = unit.footing_at(instant);
    let is_in_flight = at != unit.position_at(instant) || unit.mode() == Mode::Special;
    let is_level = is_in_flight || map.ground_height(at).is_some_and(|ground| ground.dist(at.y) <= HEIGHT_ERROR_MAX);
    !is_level || !map.is_clear(at, at, Passage::LandAndWater)
}

/// In a race, a change of floor is worth the way round.
fn covered(map: &AnyMap, from: Point, to: Point, is_race: bool) -> f64 {
    let straight = from.distance(to).to_num();
    let changes_floor = is_race && map.has_floors() && from.y.dist(to.y) > HEIGHT_ERROR_MAX;
    changes_floor.then(|| route_length(map, from, to)).flatten().unwrap_or(straight)
}

fn record(histogram: &mut Histogram<u64>, distance: f64) {
    histogram.saturating_record((distance * 10.0).round() as u64);
}

impl Meter {
    pub(super) fn new(counted: usize, players: usize) -> Self {
        let histogram = || Histogram::new_with_max(1 << 40, 3).expect("three digits can be kept");
        let report = Report { paths: vec![Vec::new(); counted.min(2)], ..Report::default() };
        let gauges = vec![Gauge::default(); players];
        Self {
            report,
            counted,
            gauges,
            trail: histogram(),
            observer_error: histogram(),
            updates: 0,
            bytes: 0,
            ticks: 0,
            blind_ticks: 0,
        }
    }

    pub(super) fn count(&mut self, event: &Event) {
        let error = match &event.kind {
            _ if event.unit.slot as usize >= self.counted => return,
            EventKind::StaysLate { .. } => {
                if !std::mem::replace(&mut self.gauges[event.unit.slot as usize].is_flagged, true) {
                    self.report.flagged += 1;
                    self.report.flagged_by_seconds = Some(event.at.since(Instant::ZERO).as_secs_f64());
                }
                return;
            }
            EventKind::Refused(error) => **error,
            EventKind::PulledBack(pull_back) => {
                self.report.pull_backs += 1;
                if self.report.examples.len() < EXAMPLES_MAX {
                    self.report.examples.push((event.at, event.unit, **pull_back));
                }
                pull_back.cause
            }
            _ => return,
        };
        *self.report.refusals.entry(error.code().name()).or_default() += 1;
    }

    /// After the scene has advanced.
    pub(super) fn sample(&mut self, scene: &Scene<AnyMap>, players: &[Player]) {
        self.ticks += 1;
        let is_race = players.len() > self.counted;
        let mut steps = vec![0.0; players.len()];
        for (index, player) in players.iter().enumerate() {
            let Some(unit) = scene.unit(player.hero) else { continue };
            let mut before = unit.position_at(scene.now() - TICK);
            for instant in (0..STEPS).rev().map(|step| scene.now() - TICK * step / STEPS) {
                let at = unit.position_at(instant);
                self.report.samples_in_walls += u64::from(is_off_ground(scene.terrain(), unit, instant));
                steps[index] += covered(scene.terrain(), std::mem::replace(&mut before, at), at, is_race);
            }
            self.gauges[index].covered += steps[index];
            if index < self.counted {
                self.blind_ticks += usize::from(player.is_blind);
                self.sample_trail(index, player.position_at(scene.now()), unit.position());
                self.sample_observer(scene, player);
            }
        }
        for (index, twin) in players.iter().skip(self.counted).enumerate() {
            let target = scene.unit(twin.hero).map_or(0, |twin| twin.pace().speed);
            self.sample_race(scene.now(), index, steps[index], target.into());
        }
    }

    fn sample_trail(&mut self, index: usize, client: Option<Spot>, server: Point) {
        let Some(now) = client.map(|client| [client, spot_of(server)]) else { return };
        if self.gauges[index].last.replace(now).is_some_and(|last| last != now) {
            record(&mut self.trail, distance(now[0], now[1]));
        }
        if let Some(path) = self.report.paths.get_mut(index).filter(|path| path.len() < PATH_TICKS_MAX) {
            path.push(now);
        }
    }

    /// Takes one of the other players in view, in turn.
    fn sample_observer(&mut self, scene: &Scene<AnyMap>, player: &Player) {
        let (Pilot::Bot(bot), visible) = (&player.pilot, scene.visible(player.client)) else { return };
        let other = visible
            .get(self.ticks % visible.len().max(1))
            .map(|&slot| UnitId::new(slot))
            .filter(|&other| other != player.hero);
        if let Some((pose, unit)) = other.and_then(|other| bot.client().pose(other).zip(scene.unit(other))) {
            record(&mut self.observer_error, pose.position.distance(unit.position_at(player.last_frame)).to_num());
        }
    }

    /// The legal speed is the twin's target, which has the same effects. It comes down by the unit's own ramp.
    fn sample_race(&mut self, now: Instant, index: usize, step: f64, target: f64) {
        let lead = (self.gauges[index].covered - self.gauges[self.counted + index].covered)
            / f64::from(Director::RUNNER.base.a);
        let (gauge, report) = (&mut self.gauges[index], &mut self.report);
        let from = gauge.legal_speed.max(target);
        let ramp_seconds = ((from - target) / f64::from(Director::RUNNER.dec)).min(TICK.as_secs_f64());
        let to = from - f64::from(Director::RUNNER.dec) * ramp_seconds;
        gauge.legal_speed = to;
        gauge.window.push_back([step, to * TICK.as_secs_f64() + (from - to) * ramp_seconds / 2.0]);
        if gauge.window.len() > WINDOW_TICKS {
            gauge.window.pop_front();
        }
        if now >= START {
            let [covered, legal] = [0, 1].map(|part| gauge.window.iter().map(|tick| tick[part]).sum::<f64>());
            report.speed_ratio_max = Some(report.speed_ratio_max.unwrap_or(0.0).max(covered / legal));
            report.gain_seconds = Some(report.gain_seconds.unwrap_or(0.0).max(lead));
        }
    }

    pub(super) fn finish(mut self, players: &[Player]) -> Report {
        let player_seconds = (self.counted * self.ticks) as f64 * TICK.as_secs_f64();
        let quantile = |histogram: &Histogram<u64>, share| histogram.value_at_quantile(share) as f64 / 10.0;
        let report = &mut self.report;
        report.player_hours = player_seconds / 3600.0;
        report.pull_backs_per_player_hour = report.pull_backs as f64 / report.player_hours;
        (report.trail_p50, report.trail_p99) = (quantile(&self.trail, 0.5), quantile(&self.trail, 0.99));
        report.observer_error_p99 = (!self.observer_error.is_empty()).then(|| quantile(&self.observer_error, 0.99));
        report.updates_per_unit_second = self.updates as f64 / player_seconds;
        let sent_bytes: u64 = players[..self.counted].iter().map(|player| player.sent_bytes).sum();
        report.upstream_bytes_per_player_second = sent_bytes as f64 / player_seconds;
        report.blind_share = self.blind_ticks as f64 / (self.counted * self.ticks) as f64;
        report.bytes_per_player_second = self.bytes as f64 / player_seconds;
        self.report
    }
}
