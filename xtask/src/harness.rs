//! Builds `server-harness`, and runs its commands for `cargo xtask demo`, `soak` and `cluster`.

use std::env;
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::Context;

use crate::shell;

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub(crate) struct Args {
    /// The command's own flags, such as --map FILE, --bots N, --seconds N and --json. --help lists them all.
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    flags: Vec<OsString>,
}

pub(crate) fn demo(args: Args) -> anyhow::Result<()> {
    let mut command = Command::new(program(Build::AsTested)?);
    // A `--picture` among the flags comes later, and wins.
    shell::run(command.args(["demo", "--picture"]).arg(shell::scratch("demo")?.join("paths.png")).args(args.flags))
}

impl Args {
    /// The one trial that the harness cannot run by itself.
    pub(crate) fn is_browser_trial(&self) -> bool {
        self.flags == ["--trial", "browser"] || self.flags == ["--trial=browser"]
    }
}

pub(crate) fn soak(args: Args) -> anyhow::Result<()> {
    shell::run(Command::new(program(Build::ForSpeed)?).arg("soak").args(args.flags))
}

pub(crate) fn cluster(args: Args) -> anyhow::Result<()> {
    shell::run(Command::new(program(Build::ForSpeed)?).arg("cluster").args(args.flags))
}

pub(crate) enum Build {
    /// The very build that `cargo test` uses, so that neither compiles anything twice.
    AsTested,
    ForSpeed,
}

impl Build {
    /// For `cargo build`, after the flag that names the target.
    pub(crate) fn flags(self, package: &str) -> Vec<&str> {
        match self {
            // Features come out as in `cargo test` only if no package is named and dev-dependencies count.
            // They count when an example is built, and this one is small.
            Self::AsTested => vec!["--example", "two_ends"],
            Self::ForSpeed => vec!["--package", package, "--release"],
        }
    }
}

/// The program that `SUREFOOT_HARNESS` names, or else one that is built now.
pub(crate) fn program(build: Build) -> anyhow::Result<PathBuf> {
    match env::var_os("SUREFOOT_HARNESS") {
        Some(program) => Ok(std::path::absolute(program)?),
        None => compile(&mut shell::cargo("build", ""), build),
    }
}

/// Has this `cargo build` make the program, and returns its path.
pub(crate) fn compile(cargo: &mut Command, build: Build) -> anyhow::Result<PathBuf> {
    cargo.args(["--bin", "server-harness", "--message-format", "json-render-diagnostics"]);
    cargo.args(build.flags("server-harness"));
    let harness = |line| {
        let message = serde_json::from_str::<serde_json::Value>(line).ok()?;
        message["executable"].as_str().filter(|_| message["target"]["name"] == "server-harness").map(PathBuf::from)
    };
    shell::read(cargo)?.lines().find_map(harness).context("cargo built no server-harness")
}

/// A server on loopback. It stops when dropped.
pub(crate) struct Server {
    pub(crate) address: SocketAddr,
    process: Child,
}

impl Server {
    /// Today's, with some NPCs. It stops after two minutes in any case.
    pub(crate) fn start(map: &Path) -> anyhow::Result<Self> {
        let mut serve = Command::new(program(Build::AsTested)?);
        Self::of(serve.args(["serve", "--listen", "127.0.0.1:0", "--seconds", "120", "--npcs", "30", "--map"]).arg(map))
    }

    /// Any whose first line ends in its address.
    pub(crate) fn of(command: &mut Command) -> anyhow::Result<Self> {
        let mut process = command.env_remove("SUREFOOT_TOKEN").stdout(Stdio::piped()).spawn()?;
        let first_line = process.stdout.as_mut().and_then(|out| BufReader::new(out).lines().next()?.ok());
        let address = first_line.and_then(|line| line.rsplit(' ').next()?.parse().ok());
        Ok(Self { address: address.context("the server did not start")?, process })
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
