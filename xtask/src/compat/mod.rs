//! `cargo xtask compat`: what was written against the release still compiles and works.

mod bots;
mod corrected;
mod items;
mod programs;
mod release;

use anyhow::ensure;
use clap::ValueEnum;

use corrected::Corrected;
use release::Release;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The checks to run. With none, all run.
    checks: Vec<Check>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Check {
    /// Every documented item of the release is still there, with the same signature.
    Items,
    /// The release's examples and tests compile against today's crates.
    Compile,
    /// They pass, and so does the code in its READMEs, its manual and its comments.
    Run,
    /// The release's bots play on today's server.
    Bots,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let corrected = Corrected::parse(include_str!("corrected.txt"))?;
    let release = Release::unpack()?;
    let mut failed = 0;
    for check in if args.checks.is_empty() { Check::value_variants() } else { &args.checks } {
        let result = match check {
            Check::Items => items::missing(&release).and_then(|found| corrected.judge("item", &found)),
            Check::Compile => programs::compile(&release),
            Check::Run => programs::failures(&release).and_then(|found| corrected.judge("test", &found)),
            Check::Bots => bots::play(&release),
        };
        match result {
            Ok(()) => println!("ok: {check:?}"),
            Err(error) => {
                failed += 1;
                println!("FAILED: {check:?}: {error:#}");
            }
        }
    }
    ensure!(failed == 0, "{failed} of the checks against release {} failed", crate::history::COMMIT);
    Ok(())
}
