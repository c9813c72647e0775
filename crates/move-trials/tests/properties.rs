//! The scene's state machine, the other trials on random bytes, and the inputs that the fuzzer has saved.

use std::path::Path;

use move_trials::{Model, TRIALS, tally};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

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

/// The bytes of one step. They have no shape of their own, so a failure shrinks by losing whole steps.
fn step() -> impl Strategy<Value = [u8; 48]> {
    any::<[u64; 6]>().no_shrink().prop_map(|words| std::array::from_fn(|at| words[at / 8].to_le_bytes()[at % 8]))
}

#[test]
fn a_scene_keeps_its_invariants_whatever_clients_send() {
    const CASES: u32 = 600;
    let mut runner = TestRunner::new(config(CASES));
    let play = |(start, steps): ([u8; 48], Vec<[u8; 48]>)| {
        let mut model = Model::new(&start);
        steps.iter().for_each(|step| model.step(step));
        model.finish();
    };
    let result = runner.run(&(step(), vec(step(), 1..80)), |case| {
        play(case);
        Ok(())
    });
    if let Err(proptest::test_runner::TestError::Fail(_, shrunk)) = &result {
        move_trials::start_tracing();
        eprintln!("the shortest failure, of {} steps:", shrunk.1.len());
        play(shrunk.clone());
    }
    result.unwrap();
    let missed: Vec<_> = tally::counts().into_iter().filter(|&(_, count)| count == 0).collect();
    assert!(missed.is_empty() || runner.config().cases < CASES, "no case reached {missed:?}");
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn a_client_survives_any_updates(steps in vec(step(), 1..24)) {
        move_trials::client(steps.as_flattened());
    }

    #[test]
    fn a_changed_save_is_refused_or_is_safe_to_play(steps in vec(step(), 1..12)) {
        move_trials::saves(steps.as_flattened());
    }

    #[test]
    fn actions_with_any_numbers_do_not_depend_on_frames(steps in vec(step(), 1..6)) {
        move_trials::actions(steps.as_flattened());
    }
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
