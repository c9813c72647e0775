//! `cargo xtask npm`: builds move-wasm into an npm package.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, ensure};

use crate::harness::{self, Build};
use crate::{shell, workspace};

const TARGET: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also lint the JavaScript, and test the package and the playground's page. It needs Chromium or Chrome.
    #[arg(long)]
    test: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    build_package()?;
    let packed = shell::scratch("npm")?;
    let name = shell::read(npm().args(["pack", "--silent", "--pack-destination"]).arg(&packed))?;
    let archive = packed.join(name.trim());
    println!("packed {}", archive.display());
    if args.test {
        build_page()?;
        shell::run(npm().args(["run", "--silent", "lint"]))?;
        let harness = harness::program(Build::AsTested)?;
        shell::run(npm().args(["test", "--silent"]).env("SUREFOOT_HARNESS", harness).env("SUREFOOT_PACKAGE", archive))?;
    }
    Ok(())
}

/// Has a browser play over wss.
pub(crate) fn try_browser() -> anyhow::Result<()> {
    build_package()?;
    build_page()?;
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", "tests/secure.test.js"]).current_dir(package());
    shell::run(node.env("SUREFOOT_HARNESS", harness::program(Build::AsTested)?))
}

/// Fills the package's `dist` folder.
pub(crate) fn build_package() -> anyhow::Result<()> {
    require_target()?;
    shell::read(npm().arg("--version")).context("this needs Node.js 20 or later, with npm")?;
    let mut build = shell::cargo("build", "");
    build.args(["--package", "move-wasm", "--target", TARGET, "--profile", "wasm", "--config"]);
    shell::run(build.arg(package().join("profile.toml")))?;

    let (target, dist) = (workspace::target()?, package().join("dist"));
    shell::run(shell::tool("bindgen")?.arg(target.join(TARGET).join("wasm/move_wasm.wasm")).arg(&dist))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(shell::root().join(licence), dist.join(licence))?;
    }
    Ok(())
}

/// Bundles the playground's page with the package that was built, and returns its folder.
pub(crate) fn build_page() -> anyhow::Result<PathBuf> {
    let modified = |path| fs::metadata(package().join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        shell::run(npm().args(["ci", "--no-audit", "--no-fund"]))?;
    }
    shell::run(npm().args(["run", "--silent", "page"]))?;
    Ok(package().join("build/page"))
}

fn require_target() -> anyhow::Result<()> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    let libraries = shell::read(rustc.args(["--print", "target-libdir", "--target", TARGET]))?;
    ensure!(
        Path::new(libraries.trim()).is_dir(),
        "this Rust cannot compile to WebAssembly yet. Add the target with:\n\n    rustup target add {TARGET}\n"
    );
    Ok(())
}

fn package() -> PathBuf {
    shell::root().join("crates/move-wasm")
}

fn npm() -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(package());
    command
}
