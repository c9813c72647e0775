//! `cargo xtask playground`: builds the page and serves it from the real server.

use std::ffi::OsString;
use std::process::Command;

use crate::harness::{self, Build};
use crate::{npm, shell};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Flags for `server-harness playground`: --web IP:PORT, --token, --map FILE, --npcs N, --bots N, --wolves N
    /// and --seconds N.
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    npm::build_package(npm::Builds::WasmOnly)?;
    let page = npm::build_page()?;
    shell::run(
        Command::new(harness::program(Build::AsTested)?).args(["playground", "--page"]).arg(page).args(args.flags),
    )
}
