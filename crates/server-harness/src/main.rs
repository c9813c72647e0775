//! The `server-harness` command.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use clap::Parser;
use server_harness::commands::Command;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Runs Surefoot: a server, bots, and tools for maps, packets and recordings.
#[derive(Parser)]
#[command(version)]
struct Cli {
    /// How much to log to standard error: off, error, warn, info, debug or trace.
    #[arg(long, global = true, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
    /// How each line of the log is written.
    #[arg(long, global = true, env = "SUREFOOT_LOG_FORMAT", value_enum, default_value_t = LogFormat::Text)]
    log_format: LogFormat,
    #[command(subcommand)]
    command: Command,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

fn start_log(level: LevelFilter, format: LogFormat) {
    // It would report a failed write to standard error, and panic when that fails too.
    let log = tracing_subscriber::fmt().log_internal_errors(false);
    let log = log.with_max_level(level).with_target(false).with_writer(io::stderr);
    // The NATS client tells of each connection, which is for debugging.
    let nats_level = if level == LevelFilter::INFO { LevelFilter::WARN } else { level };
    let targets = Targets::new().with_default(level).with_target("async_nats", nats_level);
    match format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).finish().with(targets).init(),
        LogFormat::Json => {
            log.json().flatten_event(true).finish().with(targets).init();
            std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    start_log(cli.log, cli.log_format);
    match cli.command.run() {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as in `server-harness route … | head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) if cli.log_format == LogFormat::Json && cli.log != LevelFilter::OFF => {
            tracing::error!("{error:#}");
            ExitCode::FAILURE
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
