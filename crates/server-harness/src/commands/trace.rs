//! `trace`: runs scripted units on a real scene, and prints where they went.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use serde_json::json;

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
    let cannot_read = || format!("cannot read {}", args.file.display());
    let input: Box<dyn BufRead> = match args.file.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(File::open(&args.file).with_context(cannot_read)?)),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for (number, line) in (1u64..).zip(input.split(b'\n')) {
        let line = line.with_context(cannot_read)?;
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if line.is_empty() {
            continue;
        }
        match Script::parse(line).and_then(|script| script.run(Duration::from_micros(args.tick_us))) {
            Ok(trace) => writeln!(out, "{trace}")?,
            Err(error) => {
                writeln!(out, "{}", json!({ "error": "bad_script", "message": format!("line {number}: {error:#}") }))?
            }
        }
    }
    Ok(out.flush()?)
}
