//! The `server-harness` command.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Parser;
use server_harness::commands::Command;
use tracing::level_filters::LevelFilter;

/// Runs Surefoot: a server, bots, and tools for maps, packets and recordings.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// How much to log to standard error: off, error, warn, info, debug or trace.
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    tracing_subscriber::fmt()
        .with_max_level(cli.log)
        .with_target(false)
        .with_ansi(io::stderr().is_terminal())
        .with_writer(io::stderr)
        .init();
    match cli.command.run() {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as in `server-harness route … | head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
