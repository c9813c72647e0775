//! `cargo xtask bindings`: builds the packages for C, Java and C#, and tries each as a new user would.

mod c;
mod csharp;
mod java;
mod native;
mod project;
mod unity;

use std::path::PathBuf;

use clap::ValueEnum;

use crate::harness::Build;
use native::{Extra, Libraries};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The packages to build. With none, all are built.
    languages: Vec<Language>,
    /// Only build them.
    #[arg(long)]
    no_test: bool,
    /// Also pack a library for another platform, such as windows-x86_64=move_ffi.dll. It may be given again.
    #[arg(long, value_name = "SYSTEM-PROCESSOR=FILE")]
    with: Vec<Extra>,
    /// Pack the lightly optimised library of `cargo test`, which is quick to get. Do not ship it.
    #[arg(long)]
    as_tested: bool,
    /// Run the Java tests on this `java` too, such as that of Java 8.
    #[arg(long, value_name = "FILE")]
    oldest_java: Option<PathBuf>,
    /// How long the C# client plays on the Java server.
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(30..=3600))]
    seconds: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Language {
    C,
    Java,
    Csharp,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let wants = |language| args.languages.is_empty() || args.languages.contains(&language);
    let is_tested = !args.no_test;
    // The C# client plays on the Java server.
    let needs_jar = wants(Language::Java) || (wants(Language::Csharp) && is_tested);
    type Check = fn(bool) -> anyhow::Result<()>;
    let checks: [(bool, Check); 3] = [
        (wants(Language::C), c::check_tools),
        (needs_jar, java::check_tools),
        (wants(Language::Csharp), csharp::check_tools),
    ];
    checks.iter().filter(|(is_wanted, _)| *is_wanted).try_for_each(|(_, check)| check(is_tested))?;

    let libraries = Libraries::build(if args.as_tested { Build::AsTested } else { Build::ForSpeed }, &args.with)?;
    if wants(Language::C) {
        let package = c::build(&libraries)?;
        is_tested.then(|| c::test(&package)).transpose()?;
    }
    let jar = needs_jar.then(|| java::build(&libraries)).transpose()?;
    if let Some(jar) = jar.as_ref().filter(|_| wants(Language::Java) && is_tested) {
        java::test(jar, args.oldest_java.as_deref())?;
    }
    if wants(Language::Csharp) {
        let package = csharp::build(&libraries)?;
        jar.filter(|_| is_tested).map(|jar| csharp::test(&package, &libraries, &jar, args.seconds)).transpose()?;
    }
    Ok(())
}

/// The optimised jar, for the benchmarks.
pub(crate) fn jar() -> anyhow::Result<PathBuf> {
    java::check_tools(false)?;
    java::build(&Libraries::build(Build::ForSpeed, &[])?)
}
