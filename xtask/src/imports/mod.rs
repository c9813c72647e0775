//! `cargo xtask imports`: tries each crate as a new user would, and checks what it brings with it.

mod boundaries;
mod sandbox;
mod trials;

use clap::ValueEnum;

use crate::shell;
use sandbox::Sandbox;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The checks to run. With none, all run.
    checks: Vec<Check>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Check {
    /// No crate depends on what it must not know.
    Boundaries,
    /// Every dependency has a licence that deny.toml allows. It needs cargo-deny.
    Licences,
    /// A new project takes one crate by git URL, and runs its README's examples.
    Git,
    /// The same for move-bevy, with the dependencies that its README lists.
    Bevy,
    /// A new project takes one crate from the output of `cargo package`, and runs its README's examples.
    Package,
    /// Each crate builds with no feature, each alone, and all. A no_std crate links no std with any of them.
    Features,
    /// `cargo install` of server-harness, by path and by git URL, gives a binary that runs anywhere.
    Install,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let sandbox = Sandbox::new()?;
    for check in if args.checks.is_empty() { Check::value_variants() } else { &args.checks } {
        match check {
            Check::Boundaries => boundaries::check(),
            Check::Licences => licences(),
            Check::Git => trials::by_git(&sandbox),
            Check::Bevy => trials::bevy(&sandbox),
            Check::Package => trials::by_package(&sandbox),
            Check::Features => trials::features(&sandbox),
            Check::Install => trials::install(&sandbox),
        }?;
    }
    Ok(())
}

fn licences() -> anyhow::Result<()> {
    ["", "crates/move-bevy"].into_iter().try_for_each(|workspace| {
        shell::run(shell::cargo("deny", workspace).args(["--workspace", "check", "licenses"]))
            .map_err(|error| error.context("the licence check did not pass (`cargo install cargo-deny` installs it)"))
    })
}
