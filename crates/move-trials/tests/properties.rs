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
fn an_honest_client_is_never_refused_and_ends_where_the_server_has_it() {
    check(500, 30, |steps| move_trials::honest(steps.iter().map(|step| &step[..])));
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
