//! One scripted unit: the input and output of `trace`.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use move_core::{
    Aim, Attitude, Attributes, EventKind, Fixed, FlightKind, GaitParts, Hold, Instant, Jump, Mode, Modifier, Move,
    OpenGround, Point, Rules, Special, SpeedType, State, Terms, Terrain, UnitId,
};
use move_nav::{Grid, Heights, Surface};
use move_scene::{Command, Scene, SceneError, Unit};
use serde::Deserialize;
use serde_json::json;

/// The most ticks that one script may take.
const TICKS_MAX: u128 = 1 << 32;

/// A unit, a map, timed commands from the host, and when to look.
#[derive(Debug, Deserialize)]
pub struct Script {
    #[serde(default)]
    name: String,
    unit: Start,
    map: Option<Map>,
    script: Vec<Timed>,
    samples_ms: Vec<f64>,
}

type Place = [f64; 3];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Start {
    at: Place,
    #[serde(default)]
    base: BaseTerms,
    swim: Option<BaseTerms>,
    #[serde(default)]
    acc: u32,
    #[serde(default)]
    dec: u32,
    #[serde(default)]
    allow_zero_speed: bool,
    #[serde(default)]
    floor: u32,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BaseTerms {
    a: i32,
    b: Option<i32>,
    c: i32,
    d: Option<i32>,
    e: i32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Map {
    cell: u32,
    rows: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Timed {
    ms: f64,
    #[serde(rename = "do")]
    step: Step,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Step {
    Move {
        path: Vec<Place>,
        attitude: Option<Attitude>,
        state: Option<State>,
        speed_type: Option<SpeedType>,
        accelerate: Option<bool>,
        #[serde(default)]
        brake: bool,
        resume_speed: Option<u32>,
    },
    Gait {
        attitude: Option<Attitude>,
        state: Option<State>,
        speed_type: Option<SpeedType>,
        accelerate: Option<bool>,
    },
    AddModifier(Row),
    RemoveModifier(i64),
    Jump {
        to: Place,
        ms: f64,
        #[serde(default)]
        height: i32,
    },
    Special {
        to: Place,
        ms: f64,
    },
    Root {
        for_ms: f64,
    },
    Teleport(Place),
    Stop,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    id: i64,
    when: GaitParts,
    a: i32,
    b: i32,
    c: i32,
    d: i32,
    e: i32,
    lock: u32,
    acc: Option<u32>,
    dec: Option<u32>,
    for_ms: Option<f64>,
}

/// What a script's unit did. It prints as one line of JSON.
#[derive(Debug, Default)]
pub struct Trace {
    name: String,
    samples: Vec<(Point, Fixed, bool)>,
    waypoints: Vec<Instant>,
    arrivals: Vec<Instant>,
    refused: Vec<(usize, &'static str)>,
}

fn point(place: Place) -> Point {
    let [x, y, z] = place.map(Fixed::saturating_from_num);
    Point { x, y, z }
}

fn instant(ms: f64) -> Instant {
    Instant::from_micros((ms * 1000.0).round() as i64)
}

fn span(ms: f64) -> anyhow::Result<Duration> {
    ensure!(ms >= 0.0, "a duration of {ms} ms is negative");
    Ok(instant(ms).since(Instant::ZERO))
}

impl From<BaseTerms> for Terms {
    fn from(BaseTerms { a, b, c, d, e }: BaseTerms) -> Self {
        Self { a, b: b.unwrap_or(10_000), c, d: d.unwrap_or(10_000), e }
    }
}

impl Step {
    fn command(&self) -> anyhow::Result<Command> {
        Ok(match *self {
            Self::Move { ref path, attitude, state, speed_type, accelerate, brake, resume_speed } => {
                let mut order =
                    Move::along(path.iter().copied().map(point)).with_gait(GaitParts { attitude, state, speed_type });
                (order.accelerate, order.brake, order.resume_speed) = (accelerate.unwrap_or(true), brake, resume_speed);
                order.into()
            }
            Self::Gait { attitude, state, speed_type, accelerate } => Command::SetGait {
                parts: GaitParts { attitude, state, speed_type },
                accelerate: accelerate.unwrap_or(true),
            },
            Self::AddModifier(Row { id, when, a, b, c, d, e, lock, acc, dec, for_ms }) => {
                let mut modifier = Modifier::adding(Terms { a, b, c, d, e }).only(when);
                (modifier.lock, modifier.acc, modifier.dec) = (lock, acc, dec);
                Command::AddModifier { key: id as u64, modifier, lasting: for_ms.map(span).transpose()? }
            }
            Self::RemoveModifier(id) => Command::RemoveEffect(id as u64),
            Self::Jump { to, ms, height } => Jump::new(point(to), span(ms)?, height).into(),
            Self::Special { to, ms } => Special::new(FlightKind::Knockback, Aim::To(point(to)), span(ms)?).into(),
            Self::Root { for_ms } => Command::Hold(Hold::Root, Some(span(for_ms)?)),
            Self::Teleport(to) => Command::Teleport(point(to)),
            Self::Stop => Command::Stop,
        })
    }
}

impl Script {
    /// Reads one line of JSON.
    ///
    /// # Errors
    /// If it is no script. The error gives the column.
    pub fn parse(line: &[u8]) -> anyhow::Result<Self> {
        Ok(serde_json::from_slice(line)?)
    }

    /// Runs it on a scene that advances by `tick`, cut short at each step and sample.
    ///
    /// # Errors
    /// If the map, the start or a time makes no sense. A refused step is no error.
    pub fn run(&self, tick: Duration) -> anyhow::Result<Trace> {
        let Some(Map { cell, rows }) = &self.map else { return self.run_on(OpenGround, tick) };
        let columns = rows.iter().map(String::len).max().unwrap_or(0);
        let grid = Grid::from_fn(columns.try_into()?, rows.len().try_into()?, |cell| {
            match rows[cell.row as usize].as_bytes().get(cell.column as usize) {
                Some(b'.') => Surface::Ground,
                _ => Surface::Wall,
            }
        });
        self.run_on(
            grid.and_then(|grid| grid.with_cell_size(*cell)).context("the map")?.with_heights(Heights::Unknown),
            tick,
        )
    }

    fn run_on(&self, terrain: impl Terrain, tick: Duration) -> anyhow::Result<Trace> {
        ensure!(self.script.is_sorted_by_key(|timed| instant(timed.ms)), "the steps are not in time order");
        ensure!(self.samples_ms.is_sorted(), "the samples are not in time order");
        let first = self.script.iter().map(|timed| timed.ms).take(1).chain(self.samples_ms.first().copied());
        let start = first.map(instant).min().unwrap_or_default();
        let ticks =
            self.samples_ms.last().map_or(0, |&end| instant(end).since(start).as_micros() / tick.as_micros().max(1));
        ensure!(ticks <= TICKS_MAX, "the run would take {ticks} ticks, and {TICKS_MAX} is the most");

        let mut attributes = Attributes::default().with_ramps(self.unit.acc, self.unit.dec).with_floor(self.unit.floor);
        (attributes.base, attributes.swim) = (self.unit.base.into(), self.unit.swim.map(Terms::from));
        attributes.allow_zero_speed = self.unit.allow_zero_speed;
        let mut scene = Scene::starting_at(start, terrain, Rules::default());
        let unit = scene.spawn(Unit::at(point(self.unit.at)).with_attributes(attributes)).context("the unit")?;

        let mut trace = Trace { name: self.name.clone(), ..Trace::default() };
        let mut steps = self.script.iter().enumerate().peekable();
        for sample in self.samples_ms.iter().copied().map(instant) {
            while let Some((number, timed)) = steps.next_if(|(_, timed)| instant(timed.ms) <= sample) {
                advance(&mut scene, instant(timed.ms), tick);
                match scene.command(unit, timed.step.command().with_context(|| format!("step {number}"))?) {
                    Ok(()) => {}
                    Err(SceneError::Move(error)) => trace.refused.push((number, error.code().name())),
                    Err(error) => bail!("step {number}: {error}"),
                }
            }
            advance(&mut scene, sample, tick);
            trace.sample(&mut scene, unit);
        }
        Ok(trace)
    }
}

fn advance(scene: &mut Scene<impl Terrain>, to: Instant, tick: Duration) {
    while scene.now() < to {
        scene.advance_to(to.min(scene.now() + tick.max(Duration::from_micros(1))));
    }
}

impl Trace {
    fn sample(&mut self, scene: &mut Scene<impl Terrain>, unit: UnitId) {
        self.samples.extend(scene.unit(unit).map(|unit| (unit.position(), unit.speed(), unit.is_moving())));
        for event in scene.drain_events() {
            match event.kind {
                EventKind::WaypointReached { .. } => self.waypoints.push(event.at),
                EventKind::Arrived { mode: Mode::Normal, .. } => self.arrivals.push(event.at),
                _ => {}
            }
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let samples = self.samples.iter().map(|(Point { x, y, z }, speed, is_moving)| {
            format!(r#"{{"position":[{x:.5},{y:.5},{z:.5}],"speed":{speed:.5},"moving":{is_moving}}}"#)
        });
        let millis = |instants: &[Instant]| {
            instants.iter().map(|at| format!("{:.4}", at.as_micros() as f64 / 1000.0)).collect::<Vec<_>>().join(",")
        };
        let refused: Vec<_> =
            self.refused.iter().map(|(step, error)| json!({ "step": step, "error": error })).collect();
        write!(f, r#"{{"name":{},"samples":[{}],"#, json!(self.name), samples.collect::<Vec<_>>().join(","))?;
        write!(f, r#""waypoints_ms":[{}],"arrivals_ms":[{}],"#, millis(&self.waypoints), millis(&self.arrivals))?;
        write!(f, r#""refused":{}}}"#, json!(refused))
    }
}
