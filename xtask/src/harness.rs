//! `cargo xtask demo` and `cargo xtask soak`: the commands of `server-harness`, built for speed.

use std::ffi::OsString;
use std::process::Command;

use crate::shell;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Args {
    /// The command's own flags, such as --map FILE, --bots N, --seconds N and --json. --help lists them all.
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    flags: Vec<OsString>,
}

pub(crate) fn demo(args: Args) -> anyhow::Result<()> {
    let mut command = Command::new(shell::build_harness("release")?);
    // A `--picture` among the flags comes later, and wins.
    shell::run(command.args(["demo", "--picture"]).arg(shell::scratch("demo")?.join("paths.png")).args(args.flags))
}

pub(crate) fn soak(args: Args) -> anyhow::Result<()> {
    shell::run(Command::new(shell::build_harness("release")?).arg("soak").args(args.flags))
}
