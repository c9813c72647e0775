//! The scene's state machine, the other trials on random bytes, and the inputs that the fuzzer has saved.

use std::path::Path;

use move_trials::{Model, TRIALS, tally};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};

fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    config
}

type Step = [u8; 48];

/// Plays lists of random steps. Their bytes have no shape of their own, so a failure shrinks by losing whole steps.
/// The shortest failure is then played again with its trace.
fn check(cases: u32, steps_max: usize, play: impl Fn(&[Step])) {
    let step = any::<[u64; 6]>().prop_map(|words| std::array::from_fn(|at| words[at / 8].to_le_bytes()[at % 8]));
    let step = step.no_shrink();
    let steps = (step.clone(), vec(step, 0..steps_max)).prop_map(|(first, rest)| [vec![first], rest].concat());
    let result = TestRunner::new(config(cases)).run(&steps, |steps| {
        play(&steps);
        Ok(())
    });
    if let Err(TestError::Fail(_, steps)) = &result {
        eprintln!("the shortest failure, of {} steps:", steps.len());
        move_trials::start_tracing();
        play(steps);
    }
    result.unwrap();
}

#[test]
fn a_scene_keeps_its_invariants_whatever_clients_send() {
    const CASES: u32 = 1000;
    check(CASES, 80, |steps| {
        let mut model = Model::new(&steps[0]);
        steps[1..].iter().for_each(|step| model.step(step));
        model.finish();
    });
    let missed: Vec<_> = tally::counts().into_iter().filter(|&(_, count)| count == 0).collect();
    assert!(missed.is_empty() || config(CASES).cases < CASES, "no case reached {missed:?}");
}

#[test]
fn no_trick_gets_a_cheater_further_than_its_speed_and_credit_allow() {
    check(100, 40, |steps| move_trials::race(steps.iter().map(|step| &step[..])));
}

#[test]
fn a_cheater_that_lies_in_its_echoes_gains_only_what_it_pays_for_in_sight() {
    let most = std::cell::Cell::new(0.0f64);
    check(100, 10, |steps| most.set(most.get().max(move_trials::liar(steps.iter().map(|step| &step[..])))));
    assert!(most.get() > 0.9, "the search is too weak, as it gained only {} s with its sight", most.get());
}

#[test]
fn an_honest_client_is_never_refused_and_ends_where_the_server_has_it() {
    check(500, 30, |steps| move_trials::honest(steps.iter().map(|step| &step[..])));
}

#[test]
fn a_faster_chaser_arrives() {
    check(300, 6, |steps| move_trials::chaser_arrives(steps.as_flattened()));
}

#[test]
fn a_unit_that_is_going_home_gets_there_once_it_is_left_alone() {
    check(500, 6, |steps| move_trials::gets_home(steps.as_flattened()));
}

#[test]
fn a_unit_at_rest_is_on_the_ground() {
    check(500, 8, |steps| move_trials::rests_on_ground(steps.as_flattened()));
}

#[test]
fn an_answer_about_the_past_never_changes() {
    check(500, 20, |steps| move_trials::past_never_changes(steps.as_flattened()));
}

#[test]
fn no_unit_leaves_a_mesh_or_goes_through_its_floors() {
    check(200, 16, |steps| move_trials::floors(steps.as_flattened()));
}

#[test]
fn who_sees_whom_is_what_looking_at_every_pair_gives() {
    check(300, 24, |steps| move_trials::views(steps.as_flattened()));
    let reached = |wanted| tally::counts().iter().any(|&(name, count)| name == wanted && count > 0);
    assert!(["blind", "capped", "rider"].into_iter().all(reached));
}

#[test]
fn a_client_survives_any_updates() {
    check(1000, 24, |steps| move_trials::client(steps.as_flattened()));
}

#[test]
fn a_changed_save_is_refused_or_is_safe_to_play() {
    check(500, 12, |steps| move_trials::saves(steps.as_flattened()));
}

#[test]
fn actions_with_any_numbers_do_not_depend_on_frames() {
    check(1000, 6, |steps| move_trials::actions(steps.as_flattened()));
}

#[test]
fn a_changed_mesh_file_is_refused_or_is_safe_to_use() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs/assets");
    let names = ["compact.sfnm", "detour-32.bin", "detour-64.bin", "recast4j.bin", "ledge.obj"];
    let seeds = names.map(|name| std::fs::read(folder.join(name)).unwrap());
    check(2000, 3, |changes| {
        let mut bytes = seeds[changes.first().map_or(0, |change| usize::from(change[3])) % seeds.len()].clone();
        for &[low, high, bit, ..] in changes {
            let at = usize::from(u16::from_le_bytes([low, high])) % bytes.len();
            bytes[at] ^= 1 << (bit % 8);
        }
        move_trials::assets(&bytes);
    });
    assert!(tally::counts().iter().any(|&(name, count)| name == "mesh" && count > 0));
}

#[test]
fn an_edited_file_of_any_format_is_refused_or_is_safe_to_use_and_many_open() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs/assets");
    let seeds: Vec<_> = folder.read_dir().unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap()).collect();
    for seed in &seeds {
        (0..100).for_each(|number| move_trials::assets(&move_trials::edit_asset(seed, number)));
    }
    let opened = tally::counts().into_iter().find(|&(name, _)| name == "opened").unwrap().1;
    assert!(opened > 20 * seeds.len() as u64, "{opened}");
}

#[test]
fn every_saved_input_passes() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs");
    for (name, trial) in TRIALS {
        let files: Vec<_> = folder.join(name).read_dir().expect(name).map(|file| file.unwrap().path()).collect();
        assert!(!files.is_empty(), "{name} has no saved input");
        for file in files {
            println!("{}", file.display());
            trial(&std::fs::read(file).unwrap());
        }
    }
}
