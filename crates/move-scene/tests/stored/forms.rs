//! Settings, commands and messages that a game stored itself, through serde.
//!
//! A field that is added without a default fails these tests, as the fixtures lack it.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use move_core::*;
use move_nav::{Grid, HeightMap, Heights, Surface};
use move_scene::{ClientId, Command, Sight, Unit};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{read, read_text, stems, write_if_missing};

/// One value, as it was written.
#[derive(Serialize, Deserialize)]
struct Form {
    name: String,
    json: Value,
    postcard: Vec<u8>,
}

trait Visitor {
    fn visit<T: Serialize + DeserializeOwned + PartialEq + Debug>(&mut self, name: &str, value: T);
}

fn classic_rules() -> Rules {
    let mut classic = Classic::default();
    classic.hold_speed_changes = Some(Duration::from_millis(600));
    let mut rules = Rules::mobile();
    rules.classic = Some(classic);
    rules
}

fn commands() -> Vec<Command> {
    let point = Point { x: Fixed::lit("1.5"), y: Fixed::lit("-2"), z: Fixed::lit("300") };
    let span = Duration::from_millis(1250);
    let modifier = Modifier::percent(-30).only(State::Sprint);
    vec![
        Move::route_to(point).with_gait(Gait::default()).brake().into(),
        Command::Stop,
        Jump::new(point, span, 150).into(),
        Special::knockback(point, 400, span).ease(Easing::Out).into(),
        Special::charge(point, 50, span).into(),
        Special::leap(point, span, 200).into(),
        Special::blink(300).into(),
        Command::Teleport(point),
        Command::Face(Heading(9)),
        Wander::new(point, 500, u64::MAX).resume_after(span).into(),
        Patrol::back_and_forth([point, Point::ZERO]).into(),
        Follow::chase(UnitId { slot: 3, generation: 1 }, 80).with_leash(point, 2500).into(),
        Command::Hold(Hold::Custom(7), Some(span)),
        Command::Release(Hold::Root),
        Command::SetSpecialsDuring(SpecialsDuring::default()),
        Command::SetGait { parts: Attitude::Swim.into(), accelerate: true },
        Attributes::from_speed(600).with_ramps(900, 1100).into(),
        Command::SetGaitSpeeds(1),
        Command::AddModifier { key: 1, modifier, lasting: None },
        Command::AddEffect { key: 2, id: 3, lasting: Some(span) },
        Command::RemoveEffect(2),
        Command::ClearEffects,
        Mount::vehicle(4).with_seats(3).into(),
        Command::Dismount,
        Grants::trusting().into(),
        classic_rules().into(),
    ]
}

fn update() -> Update {
    let mut status = Status::default();
    status.gaits.push(GaitPace::new(Gait::default(), Some(600), 900, 1100));
    status.jump = Some(JumpLimits::default());
    let notices = [
        Notice::Spawned(UnitId::new(3)),
        Notice::Released,
        Notice::Status(status),
        Notice::Correction(Correction::default()),
        Notice::Refused(MoveError::CannotMove { hold: Hold::Stun }.into()),
    ];
    let mut update = Update::default();
    update.now = Instant::from_millis(-7);
    update.notices = notices.map(|notice| (Role::Pet, notice)).into();
    update.left = vec![8];
    for course in [Course::Walk(Walk::default()), Course::Flight(Flight::default())] {
        let mut sighting = Sighting::default();
        sighting.movement.course = course;
        update.entered.push(sighting);
    }
    update
}

/// Between them, these hold every public type that has a serde form.
fn visit_all(visitor: &mut impl Visitor) {
    let mut request = Request::run([1, 2, 3], &[[4, 5, 6]]);
    request.jump = Some(JumpRequest::new([7, 8, 9], Duration::from_millis(500), 120));
    let mut table = SpeedTable::new();
    table.add_row(7, Modifier::locking(450).only(SpeedType::Combat)).unwrap();
    let surfaces = [Surface::Wall, Surface::Ground, Surface::Water];
    let grid = Grid::from_fn(3, 2, |cell| surfaces[cell.column as usize]).unwrap();
    let heights = [Heights::Level, Heights::Unknown, Heights::Map(HeightMap::new(2, 2, [1, 2, 3, -4]).unwrap())];

    for (place, command) in commands().into_iter().enumerate() {
        visitor.visit(&format!("command {place}"), command);
    }
    for preset in ["strict", "default", "mobile", "classic"] {
        visitor.visit(preset, Rules::preset(preset).unwrap());
    }
    visitor.visit("request", request);
    visitor.visit("update", update());
    visitor.visit("speed table", table);
    visitor.visit("unit", Unit::at([1, 2, 3]).with_speed(600).with_gait_speeds(1).with_tag(9));
    visitor.visit("sight", Sight::default());
    visitor.visit("pace", Pace::default());
    visitor.visit("client", ClientId { slot: 2, generation: 5 });
    visitor.visit("open ground", OpenGround);
    visitor.visit("grids", heights.map(|heights| grid.clone().with_heights(heights)));
    visitor.visit("cell", move_nav::Cell::new(3, 4));
    visitor.visit("modes", [Mode::Normal, Mode::Jump, Mode::Special, Mode::Wander]);
    visitor.visit("holds", [Hold::Death, Hold::Carried, Hold::Stun, Hold::Root, Hold::Custom(1)]);
    visitor.visit("sources", [Source::Gaits, Source::Mount, Source::Key(1)]);
    visitor.visit("passages", [Passage::Land, Passage::Water, Passage::LandAndWater]);
    visitor.visit("stop reasons", [StopReason::Asked, StopReason::Held(Hold::Root), StopReason::Removed]);
}

struct Reader(BTreeMap<String, Form>);

impl Visitor for Reader {
    fn visit<T: Serialize + DeserializeOwned + PartialEq + Debug>(&mut self, name: &str, value: T) {
        let form = self.0.remove(name).unwrap_or_else(|| panic!("{name} has no fixture"));
        assert_eq!(serde_json::from_str::<T>(&form.json.to_string()).unwrap(), value, "{name}");
        // postcard knows a field only by its place, so it can promise nothing once a type has gained one.
        if serde_json::to_value(&value).unwrap() == form.json {
            assert_eq!(postcard::from_bytes::<T>(&form.postcard).unwrap(), value, "{name}");
        }
    }
}

fn stored_forms() -> BTreeMap<String, Form> {
    let files = stems(".jsonl").into_iter().map(|stem| read(&format!("{stem}.jsonl")));
    let bytes = files.collect::<Vec<_>>().concat();
    let forms = serde_json::Deserializer::from_slice(&bytes).into_iter::<Form>().map(Result::unwrap);
    forms.map(|form| (form.name.clone(), form)).collect()
}

#[test]
fn every_stored_form_still_loads() {
    let mut reader = Reader(stored_forms());
    visit_all(&mut reader);
    assert!(reader.0.is_empty(), "never read: {:?}", reader.0.keys());
}

#[derive(Debug, PartialEq, Deserialize)]
struct Settings {
    rules: Rules,
    grants: Grants,
    sight: Sight,
    attributes: Attributes,
}

#[test]
fn settings_in_toml_still_load() {
    let expected = Settings {
        rules: classic_rules(),
        grants: Grants::athlete(),
        sight: Sight::default(),
        attributes: Attributes::from_speed(600).with_ramps(900, 1100),
    };
    assert_eq!(toml::from_str::<Settings>(&read_text("settings.toml")).unwrap(), expected);
}

#[test]
fn a_misspelt_setting_is_refused_by_name() {
    for key in ["catch_up_percent", "ends_only", "gallop", "radius", "ceiling"] {
        let misspelt = read_text("settings.toml").replace(key, &format!("{key}s"));
        let error = toml::from_str::<Settings>(&misspelt).unwrap_err();
        assert_eq!(error.message(), format!("missing field `{key}`"));
    }
}

struct Writer(Vec<Form>);

impl Visitor for Writer {
    fn visit<T: Serialize>(&mut self, name: &str, value: T) {
        let json = serde_json::to_value(&value).unwrap();
        self.0.push(Form { name: name.to_owned(), json, postcard: postcard::to_allocvec(&value).unwrap() });
    }
}

#[test]
#[ignore = "it writes the forms that are missing, to a file of their own"]
fn write_forms() {
    let mut writer = Writer(Vec::new());
    visit_all(&mut writer);
    let stored = stored_forms();
    let missing = writer.0.iter().filter(|form| !stored.contains_key(&form.name));
    let lines: String = missing.map(|form| serde_json::to_string(form).unwrap() + "\n").collect();
    if !lines.is_empty() {
        write_if_missing(&format!("forms-{}.jsonl", stems(".jsonl").len() + 1), lines);
    }
    every_stored_form_still_loads();
}
