//! A few seconds of a small, crowded scene.

use std::time::Duration;

use move_core::{
    Attributes, Easing, Follow, Instant, Jump, Modifier, Mount, Move, OpenGround, Point, Request, Role, Rules, Special,
    UnitId, Wander, WatchId, ZoneId,
};
use move_scene::{Command, Digest, Scene, Unit, Watch, Zone};

use super::figures::Figure;

const UNITS: u32 = 5;
const STEPS: usize = 50;

pub(super) struct Dice(Digest);

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        let mut state = Digest::default();
        state.add(seed as i64);
        Self(state)
    }

    pub(super) fn below(&mut self, bound: u32) -> u32 {
        self.0.add(1);
        (self.0.value() >> 32) as u32 % bound
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    /// Half are on a coarse lattice, so that units run along borders and stop on them.
    pub(super) fn spot(&mut self) -> Point {
        let step = self.pick(&[1, 100]);
        let [x, z] = [(); 2].map(|()| (self.below(700 / step) * step) as i32 - 300);
        Point::new(x, 0, z)
    }

    fn distance(&mut self) -> u32 {
        let any = self.below(300);
        self.pick(&[100, any])
    }

    fn span(&mut self) -> Duration {
        Duration::from_micros((20_000 + self.below(600_000)).into())
    }

    fn unit(&mut self) -> UnitId {
        UnitId::new(self.below(UNITS))
    }
}

/// A zone or a watch, in the model's terms.
#[derive(Debug, Clone)]
pub(super) struct Trigger {
    /// A watch's is round the origin.
    pub(super) figure: Figure,
    pub(super) owner: Option<UnitId>,
    pub(super) target: Option<UnitId>,
    pub(super) groups: Option<u32>,
    pub(super) heights: Option<[i32; 2]>,
    pub(super) edge_to_edge: bool,
    pub(super) percent: Option<i32>,
}

#[derive(Debug, Clone)]
pub(super) enum Step {
    Wait,
    Command(UnitId, Command),
    /// The hero's client claims to be this far off, and runs to a point.
    Request {
        off: Point,
        to: Point,
    },
    Spawn(Unit),
    Despawn(UnitId),
    Board(UnitId, UnitId),
    SetGroups(UnitId, u32),
    Add(Trigger),
    Remove(u64),
}

impl Trigger {
    fn new(dice: &mut Dice) -> Self {
        let mut trigger = Self {
            figure: Figure::Circle(Point::ZERO, dice.distance()),
            owner: None,
            target: None,
            groups: Some(1 + dice.below(3)),
            heights: None,
            edge_to_edge: dice.below(3) == 0,
            percent: None,
        };
        if dice.below(2) == 0 {
            let owner = dice.unit();
            trigger.owner = Some(owner);
            if dice.below(2) == 0 {
                trigger.target = Some(UnitId::new((owner.slot + 1) % UNITS));
                trigger.groups = None;
            }
            return trigger;
        }
        let origin = dice.spot();
        let polygon = |corners: &[[i32; 2]]| {
            Figure::Polygon(corners.iter().map(|&[x, z]| origin + Point::new(x, 0, z)).collect())
        };
        trigger.figure = match dice.below(4) {
            0 => Figure::Circle(origin, dice.distance()),
            1 => polygon(&[[0, -300], [10, -300], [10, 300], [0, 300]]),
            2 => polygon(&[[-100, -100], [-100, 200], [0, 200], [0, 0], [100, 0], [200, 0], [200, -100]]),
            _ => polygon(&[[-211, -97], [13, -31], [190, -170], [60, 20], [101, 230], [-17, 55]]),
        };
        trigger.groups = trigger.groups.filter(|_| dice.below(3) == 0);
        trigger.heights = dice.pick(&[None, None, Some([0, 40]), Some([60, 100])]);
        trigger.percent = dice.pick(&[None, None, Some(-50), Some(80), Some(-100)]);
        trigger
    }

    fn add_to(&self, scene: &mut Scene<OpenGround>) {
        let mut zone = match (&self.figure, self.owner) {
            (&Figure::Circle(_, distance), Some(owner)) => {
                let watch = match self.target {
                    Some(other) => Watch::unit(other, distance),
                    None => Watch::groups(self.groups.unwrap(), distance),
                };
                // Either unit may be gone.
                let _ = scene.add_watch(owner, if self.edge_to_edge { watch.edge_to_edge() } else { watch });
                return;
            }
            (&Figure::Circle(centre, radius), None) => Zone::circle(centre, radius),
            (Figure::Polygon(corners), _) => Zone::polygon(corners.iter().copied()),
            (Figure::Cone { .. }, _) => unreachable!("only hits are cones"),
        };
        if let Some([low, high]) = self.heights {
            zone = zone.between_heights(low, high);
        }
        if let Some(groups) = self.groups {
            zone = zone.for_groups(groups);
        }
        if let Some(percent) = self.percent {
            zone = zone.with_modifier(Modifier::percent(percent));
        }
        scene.add_zone(if self.edge_to_edge { zone.edge_to_edge() } else { zone }).unwrap();
    }
}

fn new_unit(dice: &mut Dice) -> Unit {
    let rate = dice.pick(&[0, 0, 900, 5000]);
    let mut attributes = Attributes::from_speed(dice.pick(&[600, 600, 35, 1900])).with_ramps(rate, rate);
    attributes.allow_zero_speed = dice.below(4) == 0;
    let unit = Unit::at(dice.spot()).with_attributes(attributes);
    unit.with_radius(dice.pick(&[0, 40])).with_groups(dice.below(4))
}

fn command(dice: &mut Dice, unit: UnitId) -> Command {
    match dice.below(20) {
        0..=3 => Move::along([dice.spot(), dice.spot(), dice.spot()]).into(),
        4..=5 => Move::along([dice.spot() + Point::new(0, 120, 0), dice.spot()]).brake().into(),
        6..=7 => Jump::new(dice.spot(), dice.span(), dice.pick(&[40, 60, 150])).into(),
        8..=10 => Special::leap(dice.spot(), dice.span(), dice.pick(&[0, 90])).ease(dice.pick(Easing::ALL)).into(),
        11..=12 => Follow::chase(UnitId::new((unit.slot + 1) % UNITS), 100).into(),
        13 => Wander::new(dice.spot(), 300, 1).into(),
        14 => Command::Teleport(dice.spot()),
        15 => Command::AddModifier { key: 1, modifier: Modifier::percent(60), lasting: Some(dice.span()) },
        16 => Command::SetRadius(dice.below(80)),
        17 => Command::Stop,
        _ => {
            let mut mount = Mount::ride(0).with_seats(2);
            mount.speeds = None;
            mount.into()
        }
    }
}

impl Step {
    fn new(dice: &mut Dice) -> Self {
        let unit = dice.unit();
        match dice.below(40) {
            0..=2 => Self::Add(Trigger::new(dice)),
            3 => Self::Remove(dice.below(10).into()),
            4 => Self::SetGroups(unit, dice.below(4)),
            5 if dice.below(2) == 0 => Self::Despawn(unit),
            6 => Self::Spawn(new_unit(dice)),
            7..=10 => Self::Board(unit, dice.unit()),
            11..=16 => Self::Request { off: Point::new(dice.below(60) as i32, 0, 0), to: dice.spot() },
            _ => Self::Command(unit, command(dice, unit)),
        }
    }

    /// Many are refused, which is part of the script.
    pub(super) fn apply(&self, scene: &mut Scene<OpenGround>) {
        match *self {
            Self::Wait => {}
            Self::Command(unit, ref command) => _ = scene.command(unit, command.clone()),
            Self::Request { off, to } => {
                let client = scene.clients().next().unwrap();
                let Some(hero) = scene.unit(UnitId::new(0)) else { return };
                let _ = scene.handle_request(client, &Request::run((hero.position() + off).round(), &[to.round()]));
            }
            Self::Spawn(unit) => _ = scene.spawn(unit),
            Self::Despawn(unit) => _ = scene.despawn(unit),
            Self::Board(passenger, carrier) => _ = scene.board(passenger, carrier),
            Self::SetGroups(unit, groups) => _ = scene.set_groups(unit, groups),
            Self::Add(ref trigger) => trigger.add_to(scene),
            Self::Remove(id) => _ = scene.remove_zone(ZoneId(id)).or_else(|_| scene.remove_watch(WatchId(id))),
        }
    }
}

pub(super) struct Script {
    start: Instant,
    units: Vec<Unit>,
    pub(super) steps: Vec<(Instant, Step)>,
}

impl Script {
    pub(super) fn new(seed: u64) -> Self {
        let dice = &mut Dice::new(seed);
        let start = Instant::from_micros(dice.pick(&[0, -1_500_000, 1 << 50]));
        let units = (0..UNITS).map(|_| new_unit(dice)).collect();
        let mut steps: Vec<_> = (0..7).map(|_| (start, Step::Add(Trigger::new(dice)))).collect();
        let mut at = start;
        for _ in 0..STEPS {
            let any = dice.below(150_000);
            at += Duration::from_micros(dice.pick(&[0, 50_000, any]).into());
            steps.push((at, Step::new(dice)));
        }
        steps.push((at + Duration::from_millis(500), Step::Wait));
        Self { start, units, steps }
    }

    pub(super) fn scene(&self) -> Scene<OpenGround> {
        let mut scene = Scene::starting_at(self.start, OpenGround, Rules::default());
        self.units.iter().for_each(|&unit| _ = scene.spawn(unit).unwrap());
        let client = scene.connect().unwrap();
        scene.give_control(client, Role::Hero, UnitId::new(0)).unwrap();
        scene.drain_events().for_each(drop);
        scene
    }
}
