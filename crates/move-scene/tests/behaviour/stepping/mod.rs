//! Random scripts, against a model that finds its events by stepping.

mod figures;
mod model;
mod script;

use std::time::Duration;

use move_core::{Event, EventKind, Fixed, HISTORY, Heading, Instant, OpenGround, Point, UnitId};
use move_scene::{Digest, Hit, Keep, Replay, Scene};

use figures::Figure;
use model::Model;
use script::{Dice, Script, Step};

/// `SUREFOOT_SEEDS` asks for more.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SUREFOOT_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn is_solved(event: &Event) -> bool {
    use EventKind::*;
    matches!(event.kind, EnteredZone { .. } | LeftZone { .. } | EnteredRange { .. } | LeftRange { .. })
}

fn digest(scene: &Scene<OpenGround>) -> u64 {
    let mut digest = Digest::default();
    digest.add_scene(scene);
    digest.value()
}

/// `pass` takes the scene to each step's instant, and may drain events on the way.
fn play(
    script: &Script,
    mut pass: impl FnMut(&mut Scene<OpenGround>, Instant, &mut Vec<Event>),
) -> (Scene<OpenGround>, Vec<Event>) {
    let mut scene = script.scene();
    let mut events = Vec::new();
    for (at, step) in &script.steps {
        pass(&mut scene, *at, &mut events);
        step.apply(&mut scene);
    }
    events.extend(scene.drain_events());
    (scene, events)
}

fn assert_same<T: PartialEq + std::fmt::Debug>(ours: &[T], theirs: &[T], seed: u64) {
    let place = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
    assert_eq!(ours.get(place), theirs.get(place), "event {place} of seed {seed}");
}

#[test]
fn the_events_are_those_of_a_model_that_steps() {
    let mut between_steps = 0;
    for seed in seeds(8) {
        let script = Script::new(seed);
        let (scene, events) = play(&script, |scene, at, _| scene.advance_to(at));
        let solved: Vec<_> = events.into_iter().filter(is_solved).map(|it| (it.at, it.unit, it.kind)).collect();
        let mut model = Model::new(script.scene());
        script.steps.iter().for_each(|(at, step)| model.take(*at, step));
        assert_same(&solved, &model.events, seed);
        assert!(scene.units().map(|unit| unit.position()).eq(model.scene.units().map(|unit| unit.position())));
        between_steps += solved.iter().filter(|event| script.steps.iter().all(|step| step.0 != event.0)).count();
    }
    assert!(between_steps > 150, "{between_steps}");
}

#[test]
fn slicing_saving_and_replaying_change_no_bit() {
    for seed in seeds(150) {
        let script = Script::new(seed);
        let mut is_recording = false;
        let (mut whole, events) = play(&script, |scene, at, _| {
            if !std::mem::replace(&mut is_recording, true) {
                scene.start_recording(Keep::All).unwrap();
            }
            scene.advance_to(at);
        });
        let dice = &mut Dice::new(!seed);
        let (sliced, sliced_events) = play(&script, |scene, at, events| {
            loop {
                let bits = dice.below(18);
                scene.advance_to(at.min(scene.now() + Duration::from_micros(dice.below(1 << bits).into())));
                events.extend(scene.drain_events());
                if dice.below(40) == 0 {
                    *scene = Scene::restore(&scene.save().unwrap()).unwrap();
                }
                if scene.now() == at {
                    break;
                }
            }
        });
        assert_same(&sliced_events, &events, seed);
        assert_eq!(digest(&sliced), digest(&whole), "seed {seed}");

        let recording = whole.stop_recording();
        let replayed: Vec<_> =
            Replay::<OpenGround>::open(&recording).unwrap().flat_map(|it| it.unwrap().events).collect();
        assert_same(&replayed, &events, seed);
    }
}

fn random_hit(dice: &mut Dice) -> (Hit, Figure) {
    let origin = dice.spot();
    let reach = dice.below(500);
    match dice.below(3) {
        0 => (Hit::circle(origin, reach), Figure::Circle(origin, reach)),
        1 => {
            let facing = Heading(dice.below(1 << 16) as u16);
            let degrees = dice.pick(&[0, 30, 90, 180, 250, 360]);
            (Hit::cone(origin, facing, reach, degrees), Figure::Cone { apex: origin, facing, reach, degrees })
        }
        _ => {
            let to = dice.spot() + Point { x: Fixed::DELTA, ..Point::ZERO };
            (Hit::line(origin, to, reach), Figure::strip(origin, to, reach))
        }
    }
}

#[test]
fn hits_are_those_found_by_trying_every_unit() {
    /// The sides of a cone are rounded to a heading.
    const DOUBT: f64 = 0.1;
    let mut count = 0;
    for seed in seeds(150) {
        let dice = &mut Dice::new(!seed);
        let mut script = Script::new(seed);
        let end = script.steps.last().unwrap().0;
        script.steps.extend((1..8).map(|wait| (end + Duration::from_millis(400 * wait), Step::Wait)));
        play(&script, |scene, at, _| {
            scene.advance_to(at);
            for _ in 0..dice.below(4) {
                let (hit, figure) = random_hit(dice);
                let then = at - HISTORY * dice.below(1001) / 1000;
                let groups = 1 + dice.below(3);
                let found: Vec<UnitId> = scene.hits(hit.at(then).for_groups(groups).edge_to_edge()).unwrap();
                for unit in scene.units() {
                    let gap = figure.signed_distance(unit.position_at(then)) - f64::from(unit.radius());
                    let is_hit = gap <= 0.0 && unit.groups() & groups != 0;
                    let is_in_cone = gap == 0.0 && matches!(figure, Figure::Cone { .. });
                    let is_doubtful = gap.abs() < DOUBT && !is_in_cone;
                    assert!(found.contains(&unit.id()) == is_hit || is_doubtful, "seed {seed}, {gap}: {hit:?}");
                }
                count += found.len();
            }
        });
    }
    assert!(count > 5000, "{count}");
}
