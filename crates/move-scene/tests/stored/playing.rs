//! Every saved scene and recording plays on to the positions in its `.txt` file.

use std::fmt::Write;
use std::time::Duration;

use move_core::{Notice, Request, Role, State};
use move_nav::Grid;
use move_scene::{Digest, Keep, Replay, ReplayError, Scene};

use crate::scripts::{SCRIPTS, revision_of};
use crate::{VERSIONS, frames, path_of, read, read_text, stems, write_if_missing};

/// Fixtures whose results were corrected after they were written, with the first entry of the recording that shows it.
/// Up to the save, their `.txt` file holds. From there on, `NAME.corrected.txt` does.
const CORRECTED: &[(&str, u64, &str)] = &[("pursuit", 10, "a chaser now closes to its gap")];

fn first_corrected_entry(name: &str) -> Option<u64> {
    CORRECTED.iter().find(|(corrected, ..)| *corrected == name).map(|&(_, entry, _)| entry)
}

/// The text up to the second digest, which is all from before any time has passed.
fn as_opened(played: &str) -> &str {
    &played[..played.match_indices("digest").nth(1).unwrap().0]
}

fn positions(scene: &Scene<Grid>) -> String {
    scene.units().map(|unit| format!("{}: {} is at {}\n", scene.now(), unit.id(), unit.position())).collect()
}

/// What shows of a scene at once, besides its positions.
fn past_and_notices(scene: &Scene<Grid>) -> String {
    let mut text = String::new();
    for unit in scene.units().filter(|unit| unit.carrier().is_none()) {
        let earlier = unit.position_at(scene.now() - Duration::from_millis(400));
        write!(text, "{} has tag {} and was at {earlier}", unit.id(), unit.tag()).unwrap();
        let mut mover = unit.to_mover();
        while let Some(notice) = mover.poll_notice() {
            match notice {
                Notice::Refused(refusal) => write!(text, "; refused for {}", refusal.code),
                Notice::Status(status) => write!(text, "; status of {} gaits", status.gaits.len()),
                Notice::Correction(it) => write!(text, "; correction {} for {}", it.revision, it.cause),
                other => panic!("{other:?}"),
            }
            .unwrap();
        }
        text.push('\n');
    }
    text
}

/// Each client asks for a sprint, so that its credit, revision and grace decide what happens.
fn sprint(scene: &mut Scene<Grid>) {
    for client in scene.clients().collect::<Vec<_>>() {
        let Some(hero) = scene.controlled(client, Role::Hero) else { continue };
        let [x, y, z] = scene.unit(hero).unwrap().position().round();
        let mut request = Request::run([x, y, z], &[[x + 300, y, z]]);
        request.gait.state = Some(State::Sprint);
        request.revision = revision_of(scene, hero);
        // A refusal is part of the run too.
        let _ = scene.handle_request(client, &request);
    }
}

fn play_on(scene: &mut Scene<Grid>) -> String {
    let mut text = past_and_notices(scene);
    let mut digest = Digest::default();
    for (step, millis) in [0, 120, 900, 6000].into_iter().enumerate() {
        if step == 3 {
            sprint(scene);
        }
        scene.advance(Duration::from_millis(millis));
        scene.drain_events().for_each(|event| digest.add_event(&event));
        digest.add_scene(scene);
        writeln!(text, "digest {:016x}", digest.value()).unwrap();
        text += &positions(scene);
    }
    text
}

#[test]
fn every_saved_scene_plays_on_to_its_positions() {
    for version in VERSIONS {
        for name in stems(&format!("-v{version}.save")) {
            let mut scene = Scene::restore(&read(&format!("{name}-v{version}.save"))).unwrap();
            let played = play_on(&mut scene);
            let mut expected = read_text(&format!("{name}.txt"));
            if first_corrected_entry(&name).is_some() {
                assert_eq!(as_opened(&played), as_opened(&expected), "{name}, version {version}");
                expected = read_text(&format!("{name}.corrected.txt"));
            }
            for (played, expected) in played.lines().zip(expected.lines()) {
                assert_eq!(played, expected, "{name}, version {version}");
            }
            assert_eq!(played.len(), expected.len(), "{name}, version {version}");
        }
    }
}

/// The files of version 2 were written from the scripts, not from those of version 1.
#[test]
fn a_save_of_version_1_loses_nothing_on_its_way_to_version_2() {
    for name in stems("-v1.save") {
        let saved_again = VERSIONS
            .map(|version| Scene::<Grid>::restore(&read(&format!("{name}-v{version}.save"))).unwrap().save().unwrap());
        assert!(saved_again[0] == saved_again[1], "{name}");
    }
}

#[test]
fn a_scene_is_whole_after_a_save() {
    for script in SCRIPTS {
        let mut scene = (script.stage)();
        (script.play)(&mut scene);
        scene.drain_events().for_each(drop);
        let save = scene.save().unwrap();
        let mut restored = Scene::<Grid>::restore(&save).unwrap();
        assert!(restored.save().unwrap() == save, "{}", script.name);
        assert_eq!(play_on(&mut restored), play_on(&mut scene), "{}", script.name);
    }
}

fn played_today(name: &str) -> Scene<Grid> {
    let script = SCRIPTS.iter().find(|script| script.name == name).unwrap();
    let mut scene = (script.stage)();
    (script.play)(&mut scene);
    play_on(&mut scene);
    scene
}

#[test]
fn every_recording_replays_to_its_positions() {
    for version in VERSIONS {
        for name in stems(&format!("-v{version}.rec")) {
            let recording = read(&format!("{name}-v{version}.rec"));
            let mut replay = Replay::<Grid>::open(&recording).unwrap();
            let corrected = first_corrected_entry(&name);
            if let Some(first) = corrected {
                let error = replay.find_map(Result::err);
                assert!(matches!(error, Some(ReplayError::Diverged { entry, .. }) if entry == first), "{error:?}");
                assert!(replay.next().is_none() && replay.keep_going());
            }
            assert_eq!(replay.find_map(Result::err), None, "{name}, version {version}");
            assert_eq!((replay.entries(), replay.bytes_left()), (frames(&recording).len() as u64, 0));
            if corrected.is_some() {
                assert_eq!(positions(replay.scene()), positions(&played_today(&name)), "{name}, version {version}");
                continue;
            }
            let expected = read_text(&format!("{name}.txt"));
            let (_, last_block) = expected.rsplit_once("digest").unwrap().1.split_once('\n').unwrap();
            assert_eq!(positions(replay.scene()), last_block, "{name}, version {version}");
        }
    }
}

#[test]
#[ignore = "it writes the fixtures that are missing"]
fn write_fixtures() {
    for (name, ..) in CORRECTED {
        let mut scene = Scene::restore(&read(&format!("{name}-v2.save"))).unwrap();
        write_if_missing(&format!("{name}.corrected.txt"), play_on(&mut scene));
    }
    for script in SCRIPTS {
        let mut scene = (script.stage)();
        scene.start_recording(Keep::All).unwrap();
        (script.play)(&mut scene);
        scene.drain_events().for_each(drop);
        let save = scene.save().unwrap();
        let name = script.name;
        let version = save[4];
        if path_of(&format!("{name}-v{version}.save")).exists() {
            continue;
        }
        let played = play_on(&mut scene);
        write_if_missing(&format!("{name}.txt"), &played);
        assert_eq!(played, read_text(&format!("{name}.txt")), "{name}");
        write_if_missing(&format!("{name}-v{version}.save"), save);
        write_if_missing(&format!("{name}-v{version}.rec"), scene.stop_recording());
    }
}
