//! Finds the checkout and runs other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

/// The top of the checkout.
pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the checkout")
}

fn target() -> std::io::Result<PathBuf> {
    std::path::absolute(env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from))
}

/// A folder of this name for a task's own files, inside the build folder. It is empty.
pub(crate) fn scratch(name: &str) -> anyhow::Result<PathBuf> {
    let folder = target()?.join("xtask").join(name);
    if folder.exists() {
        std::fs::remove_dir_all(&folder).with_context(|| format!("cannot empty {}", folder.display()))?;
    }
    std::fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Every file in a folder and below it, in order.
pub(crate) fn files_under(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in std::fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))? {
        match entry?.path() {
            inner if inner.is_dir() => files.extend(files_under(&inner)?),
            file => files.push(file),
        }
    }
    files.sort();
    Ok(files)
}

/// `cargo SUBCOMMAND` for the workspace in this folder of the checkout. The user's paths stay relative to where they are.
pub(crate) fn cargo(subcommand: &str, workspace: impl AsRef<Path>) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(root().join(workspace).join("Cargo.toml"));
    command
}

/// Runs a program that has a workspace of its own in this folder of `xtask`. Its arguments follow.
pub(crate) fn tool(name: &str) -> anyhow::Result<Command> {
    let mut command = cargo("run", format!("xtask/{name}"));
    command.arg("--quiet").arg("--target-dir").arg(target()?.join("tools")).arg("--");
    Ok(command)
}

/// Runs a command. It must succeed.
pub(crate) fn run(command: &mut Command) -> anyhow::Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "`{}` failed with {status}", describe(command));
    Ok(())
}

/// Runs a command, and returns its standard output. It must succeed.
pub(crate) fn read(command: &mut Command) -> anyhow::Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| cannot_start(command))?;
    ensure!(output.status.success(), "`{}` failed with {}", describe(command), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`; is it installed?", command.get_program().display())
}

fn describe(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    [program].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}
