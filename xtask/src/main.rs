//! The project's own commands. Each has a file with its `Args` and its `run`.

mod bench;
mod shell;

use std::process::ExitCode;

use clap::Parser;

/// Surefoot's own commands.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs the benchmarks, and prints each beside its rival.
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Bench(args) => bench::run(args),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
