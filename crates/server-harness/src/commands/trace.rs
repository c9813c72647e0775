//! `trace`: runs scripted units on a real scene, and prints where they went.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use crate::input;
use crate::script::Script;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// One script in JSON on each line, or `-` for standard input.
    file: PathBuf,
    /// The tick in microseconds. The output is the same for every tick.
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u64).range(1..))]
    tick_us: u64,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    input::for_each_line(&args.file, |number, line| {
        let line = line.trim_ascii();
        if line.is_empty() {
            return Ok(());
        }
        Ok(match Script::parse(line).and_then(|script| script.run(Duration::from_micros(args.tick_us))) {
            Ok(trace) => writeln!(out, "{trace}"),
            Err(error) => {
                writeln!(out, "{}", json!({ "error": "bad_script", "message": format!("line {number}: {error:#}") }))
            }
        }?)
    })?;
    Ok(out.flush()?)
}
