//! The property suites, for as long as one likes.

use std::hash::{BuildHasher, RandomState};

use anyhow::Context;

use crate::shell;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Only properties whose names contain this.
    filter: Option<String>,
    /// How many cases each property gets.
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// The same seed gives the same cases. By default it is a new one.
    #[arg(long)]
    seed: Option<u64>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let (cases, seed) = (args.cases, args.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32));
    eprintln!("{cases} cases for each property, with seed {seed}");
    let mut command = shell::cargo("test", "");
    command.args(["--workspace", "--all-features", "--no-fail-fast", "--test", "properties"]).args(&args.filter);
    command.env("PROPTEST_CASES", cases.to_string()).env("PROPTEST_RNG_SEED", seed.to_string());
    // The default allowance for cases that a property turns down does not grow with their number.
    command.env("PROPTEST_MAX_GLOBAL_REJECTS", cases.max(1024).to_string());
    shell::run(&mut command).with_context(|| format!("to repeat it: cargo xtask props --cases {cases} --seed {seed}"))
}
