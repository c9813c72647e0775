use std::time::Duration;

use move_core::*;
use move_nav::{Cell, Grid, Surface};
use move_scene::*;

use crate::{TICK, xz};

/// A small scene with something of everything under way.
fn busy_scene() -> Scene<Grid> {
    let mut scene = Scene::new(Grid::new(24, 24).unwrap(), Rules::default());
    let mut table = SpeedTable::new();
    table.add_row(1, Modifier::percent(50).only(Attitude::Ride)).unwrap();
    scene.set_speed_table(table).unwrap();
    let runner = Unit::at(xz(1200, 1200))
        .with_attributes(Attributes::from_speed(600).with_ramps(900, 900))
        .with_grants(Grants::athlete());
    let [hero, wanderer, guard, pet, passenger] = [runner; 5].map(|unit| scene.spawn(unit).unwrap());
    let client = scene.connect().unwrap();
    scene.give_control(client, Role::Hero, hero).unwrap();
    scene.command(wanderer, Wander::new(xz(1200, 1200), 500, 3)).unwrap();
    scene.command(guard, Mount::ride(1).with_seats(1)).and(scene.board(passenger, guard)).unwrap();
    scene.command(guard, Patrol::around([xz(150, 150), xz(2250, 150), xz(2250, 2250)])).unwrap();
    scene.command(pet, Follow::behind(hero, 100)).unwrap();
    scene.handle_request(client, &Request::run(xz(1200, 1200), &[xz(2000, 1200), xz(200, 2000)])).unwrap();
    scene
        .command(hero, Command::AddModifier { key: 1, modifier: Modifier::percent(-30), lasting: Some(TICK * 50) })
        .unwrap();
    scene.advance(Duration::from_millis(1234));
    scene.command(wanderer, Special::leap(xz(300, 900), TICK * 20, 200)).unwrap();
    scene.advance(TICK);
    scene.drain_events().for_each(drop);
    scene
}

/// Ten seconds with a door, a pull-back and a newcomer. Returns the digest of what happened.
fn play(scene: &mut Scene<Grid>, mut after_tick: impl FnMut(&mut Scene<Grid>)) -> u64 {
    let (client, mut digest) = (scene.clients().next().unwrap(), Digest::default());
    for tick in 0..200 {
        match tick {
            30 => _ = scene.edit_terrain(|grid| grid.set_surface(Cell::new(12, 1), Surface::Wall)),
            90 => assert!(scene.handle_request(client, &Request::stop(xz(50, 50))).is_err()),
            120 => _ = scene.spawn(Unit::at(xz(50, 50))),
            _ => {}
        }
        scene.advance(TICK);
        scene.drain_events().for_each(|event| digest.add_event(&event));
        after_tick(scene);
    }
    digest.add_scene(scene);
    digest.value()
}

fn record(keep: Keep) -> (Scene<Grid>, Vec<u8>) {
    let (mut scene, mut file) = (busy_scene(), Vec::new());
    scene.start_recording(keep).unwrap();
    play(&mut scene, |scene| file.extend(if keep == Keep::All { scene.take_recording() } else { Vec::new() }));
    file.extend(scene.stop_recording());
    (scene, file)
}

fn pull_backs(replay: &mut Replay<'_, Grid>) -> Result<usize, ReplayError> {
    let steps = replay.collect::<Result<Vec<_>, _>>()?;
    Ok(steps
        .iter()
        .flat_map(|step| &step.events)
        .filter(|event| matches!(event.kind, EventKind::PulledBack(_)))
        .count())
}

#[test]
fn a_restored_scene_goes_on_to_the_same_bits() {
    let mut scene = busy_scene();
    let mut restored = Scene::restore(&scene.save().unwrap()).unwrap();
    let mut regrounded = Scene::restore_on(scene.terrain().clone(), &scene.save_without_terrain()).unwrap();
    let digest = play(&mut scene, |_| {});
    assert_eq!([play(&mut restored, |_| {}), play(&mut regrounded, |_| {})], [digest; 2]);
    assert_eq!(restored.save().unwrap(), scene.save().unwrap());
}

#[test]
fn a_bad_save_is_refused_with_its_cause() {
    let save = busy_scene().save().unwrap();
    let error = |change: fn(&mut Vec<u8>)| {
        let mut bytes = save.clone();
        change(&mut bytes);
        Scene::<Grid>::restore(&bytes).unwrap_err()
    };
    assert_eq!(error(|bytes| bytes[0] = 0), RestoreError::WrongKind { expected: "a saved scene" });
    assert_eq!(error(|bytes| bytes[4] = 9), RestoreError::UnknownVersion { found: 9, newest: 2 });
    assert_eq!([error(|bytes| bytes[99] ^= 1), error(|bytes| bytes.truncate(99))], [RestoreError::Damaged; 2]);
}

#[test]
fn a_recording_replays_to_the_bit_whole_or_as_a_window() {
    let window = Keep::Recent { span: Duration::from_secs(2), bytes_max: 1 << 20 };
    for (keep, seconds, expected) in [(Keep::All, 10..=10, 1), (window, 2..=4, 0)] {
        let (scene, file) = record(keep);
        let mut replay = Replay::open(&file).unwrap();
        assert!(seconds.contains(&scene.now().since(replay.scene().now()).as_secs()));
        assert_eq!(pull_backs(&mut replay), Ok(expected));
        assert_eq!((replay.scene().save().unwrap(), replay.bytes_left()), (scene.save().unwrap(), 0));
    }
}

#[test]
fn a_recording_that_was_cut_replays_up_to_the_cut() {
    let file = record(Keep::All).1;
    let mut reached = Instant::MIN;
    for length in (0..file.len()).step_by(7) {
        match Replay::open(&file[..length]) {
            Ok(mut replay) => {
                pull_backs(&mut replay).unwrap();
                assert!(replay.scene().now() >= reached);
                reached = replay.scene().now();
            }
            Err(_) => assert_eq!(reached, Instant::MIN),
        }
    }
    assert!(reached > Instant::from_millis(10_000));
}

#[test]
fn a_replay_names_the_first_divergence() {
    // The same file without the door's entry. Entries are a length, a checksum and a body.
    let (file, door) = (record(Keep::All).1, 2);
    let next = |start: &usize| {
        file.get(*start..start + 4).map(|length| start + 8 + u32::from_le_bytes(length.try_into().unwrap()) as usize)
    };
    let starts: Vec<_> = std::iter::successors(Some(6), next).collect();
    let doctored = [&file[..starts[door]], &file[starts[door + 1]..]].concat();
    let error = pull_backs(&mut Replay::open(&doctored).unwrap()).unwrap_err();
    assert!(matches!(error, ReplayError::Diverged { entry: 2, at, .. } if at == Instant::from_millis(3284)), "{error}");
}

/// These files were written by the first release. They never change: a new format version adds files of its own.
#[test]
fn the_first_releases_save_and_recording_still_open() {
    let mut scene = Scene::<Grid>::restore(include_bytes!("fixtures/scene-v1.save")).unwrap();
    let modes: Vec<_> = scene.units().map(|unit| (unit.mode(), unit.is_moving(), unit.carrier().is_some())).collect();
    let (walking, flying, carried) =
        ((Mode::Normal, true, false), (Mode::Special, true, false), (Mode::Normal, false, true));
    assert_eq!(modes, [walking, flying, walking, walking, carried]);
    play(&mut scene, |_| {});
    assert_eq!(scene.units().next().unwrap().position().round(), xz(200, 2000));

    let mut replay = Replay::open(include_bytes!("fixtures/recording-v1.rec")).unwrap();
    assert_eq!(pull_backs(&mut replay), Ok(1));
    let ends = [replay.scene(), &scene].map(|scene| scene.units().map(|unit| unit.position()).collect::<Vec<_>>());
    assert_eq!(ends[0], ends[1]);
}

#[test]
fn the_first_releases_saved_unit_still_opens() {
    let mut hero = Mover::restore(include_bytes!("fixtures/unit-v1.save")).unwrap();
    assert_eq!(
        (hero.now(), hero.pace().speed, hero.rules()),
        (Instant::from_millis(1284), 420, Some(&Rules::default()))
    );
    hero.advance_to(&mut Context::new(&OpenGround, &mut Vec::new()), Instant::from_millis(10_000));
    assert_eq!((hero.position().round(), hero.pace().speed), (xz(200, 2000), 600));
}

#[test]
fn a_terrain_that_cannot_be_written_is_an_error_at_once() {
    #[derive(Debug)]
    struct Secret;
    impl Terrain for Secret {
        fn obstacle(&self, _: Point, _: Point, _: Passage) -> Option<Point> {
            None
        }
    }
    impl serde::Serialize for Secret {
        fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            Err(serde::ser::Error::custom("no"))
        }
    }
    let mut scene = Scene::new(Secret, Rules::default());
    assert_eq!([scene.save().map(drop), scene.start_recording(Keep::All)], [Err(SceneError::TerrainNotWritten); 2]);
    assert!(scene.take_recording().is_empty());
}

#[test]
fn a_table_with_too_many_rows_cannot_be_read_in() {
    let read = |rows: usize| {
        let bytes = postcard::to_allocvec(&vec![(7_u32, vec![Modifier::default(); rows])]).unwrap();
        postcard::from_bytes::<SpeedTable>(&bytes).map(|table| table.rows(7).unwrap().len()).ok()
    };
    assert_eq!([read(64), read(65)], [Some(64), None]);
}
