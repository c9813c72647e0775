//! Units and a lying client on a mesh with floors, a link and a door.

use std::sync::LazyLock;
use std::time::Duration;

use move_assets::{MeshSettings, parse_mesh};
use move_core::{
    Charge, Event, EventKind, Fixed, Flee, Follow, Grants, Hold, Jump, JumpRequest, Move, Notice, Panic, Passage,
    Patrol, Point, Request, Role, Rules, Special, Terrain, UnitId, Wander,
};
use move_nav::NavMesh;
use move_scene::{ClientId, Command, Digest, Scene, Unit};

use crate::dice::Dice;

const STEPS_MAX: usize = 40;
const UNITS: u32 = 3;
const DOOR: u16 = 2;
/// The ends of the drop, and a place on the bridge and under it.
const LANDMARKS: [[i32; 3]; 4] = [[4400, 400, 2350], [4400, 0, 2700], [2700, 400, 1600], [2700, 0, 1600]];
const SAMPLE_EVERY: Duration = Duration::from_millis(40);
/// More than the ramp rises between two samples.
const RISE_MAX: i32 = 100;

static COURTYARD: LazyLock<NavMesh> = LazyLock::new(|| {
    let file = include_bytes!("../../server-harness/assets/courtyard.obj");
    parse_mesh(file, &MeshSettings::default()).expect("the harness plays on it")
});

/// A scene, and a twin that is ticked otherwise and restored from saves.
struct Twins {
    scenes: [Scene<NavMesh>; 2],
    client: ClientId,
    revision: Option<u32>,
}

/// No unit leaves the mesh or goes through a floor, and neither ticks nor saves change a bit.
///
/// # Panics
/// If one does.
pub fn floors(bytes: &[u8]) {
    let dice = &mut Dice::new(bytes);
    let rules = Rules::preset(dice.pick(Rules::PRESETS)).expect("that is a preset");
    let mut scene = Scene::new(COURTYARD.clone(), rules);
    for _ in 0..UNITS {
        let unit = Unit::at(standing_spot(dice)).with_speed(600).with_radius(30).with_grants(Grants::athlete());
        scene.spawn(unit).expect("there is room");
    }
    let client = scene.connect().expect("there is room");
    scene.give_control(client, Role::Hero, UnitId::new(0)).expect("both are there");
    let mut twins = Twins { scenes: [scene.clone(), scene], client, revision: None };
    for _ in 0..STEPS_MAX {
        twins.act(dice);
        twins.wait(Duration::from_millis(dice.below(1500).into()));
    }
}

fn any_spot(dice: &mut Dice) -> Point {
    let anywhere = [dice.below(6000) as i32, dice.pick(&[0, 400]), dice.below(6000) as i32];
    dice.maybe(3, |dice| dice.pick(&LANDMARKS)).unwrap_or(anywhere).into()
}

fn standing_spot(dice: &mut Dice) -> Point {
    COURTYARD.nearest(any_spot(dice), Passage::Land).expect("it has land")
}

fn command(dice: &mut Dice, other: UnitId) -> Command {
    let spot = standing_spot(dice);
    let span = Duration::from_millis(dice.below(900).into());
    let knockback = Special::knockback(spot, dice.below(900), span);
    match dice.below(14) {
        0 | 1 => Move::route_to(spot).into(),
        2 => Move::to(any_spot(dice)).into(),
        3 => Follow::attack(other, 20).with_leash(spot, dice.below(9000)).into(),
        4 => Follow::behind(other, 100).spread().into(),
        5 => Patrol::around([spot, standing_spot(dice)]).into(),
        6 => Wander::new(spot, 900, 1).into(),
        7 => knockback.into(),
        8 => knockback.off_ledges().into(),
        9 => Jump::new(spot, span, 200).into(),
        10 => Panic::fear(spot, 3 * span).into(),
        11 => Flee::from(other, 1500).into(),
        12 => Charge::at(other, 30, span).into(),
        _ => Command::Hold(dice.pick(&[Hold::Root, Hold::Death]), Some(span)),
    }
}

impl Twins {
    fn act(&mut self, dice: &mut Dice) {
        let [unit, other] = [(); 2].map(|()| UnitId::new(dice.below(UNITS)));
        match dice.below(10) {
            0..=5 => {
                let command = command(dice, other);
                trace!("{}: {unit} {command:?}", self.scenes[0].now());
                self.scenes.iter_mut().for_each(|scene| _ = scene.command(unit, command.clone()));
            }
            6 | 7 => {
                let request = self.lie(dice);
                trace!("{}: {request:?}", self.scenes[0].now());
                self.scenes.iter_mut().for_each(|scene| _ = scene.handle_request(self.client, &request));
            }
            8 => {
                let door = NavMesh::door(DOOR, dice.any());
                trace!("{}: {door:?}", self.scenes[0].now());
                self.scenes.iter_mut().for_each(|scene| scene.change_ground([door]).expect("it has that door"));
            }
            _ => {
                self.scenes.iter_mut().for_each(|scene| scene.drain_events().for_each(drop));
                let save = self.scenes[1].save().expect("a mesh can be written");
                self.scenes[1] = Scene::restore(&save).expect("it was just saved");
            }
        }
    }

    /// From the right x and z, at any height.
    fn lie(&self, dice: &mut Dice) -> Request {
        let [x, y, z] = self.scenes[0].unit(UnitId::new(0)).expect("it is there").position().round();
        let claim = [x, dice.pick(&[y, y, 400 - y]), z];
        let nearby = [x + dice.below(500) as i32 - 250, dice.pick(&[0, 400]), z + dice.below(500) as i32 - 250];
        let goal = if dice.any() { nearby } else { any_spot(dice).round() };
        let mut request = Request::run(claim, &[goal]);
        if dice.one_in(3) {
            request.path.clear();
            request.jump = Some(JumpRequest::new(goal, Duration::from_millis(500), 100));
        }
        request.revision = self.revision;
        request
    }

    fn wait(&mut self, span: Duration) {
        let end = self.scenes[0].now() + span;
        let mut events = Vec::new();
        loop {
            let before: Vec<_> = self.scenes[0].units().map(|unit| (unit.position(), unit.mode())).collect();
            self.scenes[0].advance_to(end.min(self.scenes[0].now() + SAMPLE_EVERY));
            let first_new = events.len();
            events.extend(self.scenes[0].drain_events().inspect(|event| trace!("  {event:?}")));
            check_places(&self.scenes[0], &before, &events[first_new..]);
            if self.scenes[0].now() == end {
                break;
            }
        }
        self.scenes[1].advance_to(end);
        assert_eq!(self.scenes[1].drain_events().collect::<Vec<_>>(), events);
        let [ours, twins] = self.scenes.each_ref().map(|scene| {
            let mut digest = Digest::default();
            digest.add_scene(scene);
            digest.value()
        });
        assert_eq!(ours, twins);
        for (_, notice) in self.scenes[0].publish().flat_map(|(_, view)| view.notices) {
            if let Notice::Correction(correction) = notice {
                self.revision = Some(correction.revision);
            }
        }
    }
}

fn check_places(scene: &Scene<NavMesh>, before: &[(Point, move_core::Mode)], events: &[Event]) {
    let is_flight = |mode| matches!(mode, move_core::Mode::Jump | move_core::Mode::Special);
    for (unit, &(was_at, mode)) in scene.units().zip(before).filter(|(unit, _)| !is_flight(unit.mode())) {
        let at = unit.position();
        // With every door open, as one may have shut on it.
        let ground = COURTYARD.ground_height(at).unwrap_or_else(|| panic!("{} is off the mesh at {at}", unit.id()));
        assert!(ground.dist(at.y) <= Fixed::from(40), "{} is at {at}, and the ground at {ground}", unit.id());
        let is_stuck = !unit.is_moving() && !COURTYARD.is_clear(at, at, Passage::LandAndWater);
        assert!(!is_stuck, "{} rests on no open ground at {at}", unit.id());
        let took_off = |event: &Event| matches!(event.kind, EventKind::MoveAccepted { mode } if is_flight(mode));
        let has_flown = is_flight(mode) || events.iter().any(|event| event.unit == unit.id() && took_off(event));
        assert!(has_flown || was_at.y.dist(at.y) <= RISE_MAX, "{} went from {was_at} to {at}", unit.id());
    }
}
