//! The library as a foreign caller meets it: through its C functions, with encoded messages.
#![allow(unsafe_code, reason = "it plays the foreign caller")]

#[allow(dead_code, unreachable_pub, clippy::all)]
mod api {
    include!("../../src/generated/api.rs");
}
mod completeness;
mod guards;
mod leaks;
mod levels;
mod scenario;
mod server;
mod trial;
mod typed;

use std::path::Path;

use rand_core::{RngCore, SeedableRng};

#[test]
fn random_calls_never_panic_and_reach_every_method() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    let mut reached = std::collections::BTreeSet::new();
    for _ in 0..1500 {
        let mut bytes = [0; 4096];
        random.fill_bytes(&mut bytes);
        reached.extend(trial::play(&bytes));
    }
    let missed: Vec<_> = trial::SCHEMA.methods.iter().map(|it| it.name).filter(|it| !reached.contains(it)).collect();
    assert_eq!(missed, [""; 0], "these never succeeded");
}

#[test]
fn the_inputs_that_the_fuzzer_saved_pass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fuzz/inputs/abi");
    let inputs: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|it| std::fs::read(it.unwrap().path()).unwrap()).collect();
    assert!(inputs.iter().map(|bytes| trial::play(bytes).len()).sum::<usize>() > 0);
}
