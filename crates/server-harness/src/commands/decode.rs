//! `decode`: move requests from hex to JSON.

use std::path::PathBuf;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// One bare `MoveRequest` in hex on each line.
    file: PathBuf,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    anyhow::bail!("cannot decode {}: this build has no codec", args.file.display())
}
