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
    /// Also time a frame with 50 moving units in view, in both builds.
    #[arg(long)]
    bench: bool,
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    build_package(Builds::All)?;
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
    if args.bench {
        shell::run(
            npm().args(["run", "--silent", "bench"]).env("SUREFOOT_HARNESS", harness::program(Build::AsTested)?),
        )?;
    }
    Ok(())
}

/// Has a browser play over wss.
pub(crate) fn try_browser() -> anyhow::Result<()> {
    build_package(Builds::WasmOnly)?;
    build_page()?;
    let mut node = Command::new("node");
    node.args(["--test", "--test-reporter=spec", "tests/secure.test.js"]).current_dir(package());
    shell::run(node.env("SUREFOOT_HARNESS", harness::program(Build::AsTested)?))
}

#[derive(PartialEq)]
pub(crate) enum Builds {
    All,
    /// Without `move-wasm/plain`, which takes long to make.
    WasmOnly,
}

/// Fills the package's `dist` folder.
pub(crate) fn build_package(builds: Builds) -> anyhow::Result<()> {
    require_target()?;
    shell::read(npm().arg("--version")).context("this needs Node.js 20 or later, with npm")?;
    let mut build = shell::cargo("build", "");
    build.args(["--package", "move-wasm", "--target", TARGET, "--profile", "wasm", "--config"]);
    // Flags in the environment would replace the profile's.
    build.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
    shell::run(build.arg(package().join("profile.toml")))?;

    let module = workspace::target()?.join(TARGET).join("wasm/move_wasm.wasm");
    shell::run(shell::tool("bindgen")?.arg(module).arg(package().join("js/generated")))?;
    let modified = |path| fs::metadata(package().join(path)).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        shell::run(npm().args(["ci", "--no-audit", "--no-fund"]))?;
    }
    let only_wasm = (builds == Builds::WasmOnly).then_some("--wasm-only");
    shell::run(Command::new("node").arg("scripts/build.js").args(only_wasm).current_dir(package()))?;
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(shell::root().join(licence), package().join("dist").join(licence))?;
    }
    Ok(())
}

/// Bundles the playground's page with the package that was built, and returns its folder.
pub(crate) fn build_page() -> anyhow::Result<PathBuf> {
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
