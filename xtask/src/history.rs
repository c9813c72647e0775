//! The release, out of git history.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use crate::shell;

/// The release that today's crates must stay compatible with, and are measured against.
pub(crate) const COMMIT: &str = "62df33a";

/// Puts the release's files into this folder.
pub(crate) fn unpack(folder: &Path) -> anyhow::Result<()> {
    let git = || {
        let mut command = Command::new("git");
        command.current_dir(shell::root());
        command
    };
    let found = git().args(["cat-file", "-e", &format!("{COMMIT}^{{commit}}")]).stderr(Stdio::null()).status();
    ensure!(
        found.context("cannot start `git`; is it installed?")?.success(),
        "the release, commit {COMMIT}, is not in this checkout's history. This needs a git clone; if yours is \
         shallow, run `git fetch --unshallow`"
    );
    shell::run(git().args(["archive", "--output"]).arg(folder.join("release.tar")).arg(COMMIT))?;
    shell::run(Command::new("tar").current_dir(folder).args(["-xf", "release.tar"]))
}
