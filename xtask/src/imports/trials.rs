//! What a new user does with a crate.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, ensure};

use super::Sandbox;
use crate::shell;
use crate::workspace::Member;

const NO_STD: &[&str] = &["action-system", "move-core", "move-nav", "move-net"];
/// This clashes with the handler in std, so it compiles only if no dependency links std. No bare target is needed.
const PANIC_HANDLER: &str = "#[panic_handler] fn panic(_: &core::panic::PanicInfo) -> ! { loop {} }";
const CLASH: &str = "E0152";

pub(super) fn by_git(sandbox: &Sandbox) -> anyhow::Result<()> {
    let (copy, url) = sandbox.repository()?;
    sandbox.libraries().try_for_each(|Member { name, .. }| {
        run_readme(
            sandbox,
            &copy.join("crates").join(name),
            &format!("{name} = {{ git = '{url}' }}"),
            &format!("{name} by git URL"),
        )
    })
}

pub(super) fn bevy(sandbox: &Sandbox) -> anyhow::Result<()> {
    let (copy, url) = sandbox.repository()?;
    let source = copy.join("crates/move-bevy");
    let readme = fs::read_to_string(source.join("README.md"))?;
    let listed = readme.split_once("[dependencies]\n").and_then(|(_, rest)| rest.split_once("```"));
    let (tables, _) = listed.context("the README of move-bevy lists no dependencies")?;
    run_readme(sandbox, &source, &tables.replace('…', &url), "move-bevy by git URL")
}

pub(super) fn by_package(sandbox: &Sandbox) -> anyhow::Result<()> {
    let patches = sandbox.packages()?;
    sandbox.libraries().try_for_each(|member @ Member { name, version, .. }| {
        run_readme(
            sandbox,
            &sandbox.unpacked(member),
            &format!("{name} = '{version}'\n{patches}"),
            &format!("{name} from its package"),
        )
    })
}

/// The examples become the doctests of the new project, where they can use only what that depends on.
fn run_readme(sandbox: &Sandbox, source: &Path, tables: &str, what: &str) -> anyhow::Result<()> {
    let project = sandbox.project(tables, "#![doc = include_str!(\"../README.md\")]")?;
    fs::copy(source.join("README.md"), project.join("README.md"))
        .with_context(|| format!("{what} has no README.md"))?;
    let output = sandbox.cargo(&project).args(["test", "--doc"]).output()?;
    let (report, errors) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    ensure!(output.status.success(), "the README of {what} fails:\n{errors}{report}");
    let ran = report.lines().filter(|line| line.ends_with(") ... ok")).count();
    ensure!(ran > 0, "the README of {what} has no example that runs");
    println!("ok: {what} runs its README ({ran} of its examples)");
    Ok(())
}

pub(super) fn features(sandbox: &Sandbox) -> anyhow::Result<()> {
    let patches = sandbox.packages()?;
    let compile = |Member { name, version, .. }: &Member, features: &[String], is_bare: bool| {
        let tables = format!(
            "{name} = {{ version = '{version}', default-features = false, features = {features:?} }}\n{patches}"
        );
        let handler = if is_bare { PANIC_HANDLER } else { "" };
        let project = sandbox
            .project(&tables, &format!("#![no_std] pub use {} as library; {handler}", name.replace('-', "_")))?;
        let output = sandbox.cargo(&project).arg("build").output()?;
        ensure!(
            output.status.success(),
            "{name} with {features:?} fails:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(())
    };
    for member in sandbox.libraries() {
        let is_bare = NO_STD.contains(&member.name.as_str());
        let all = (member.features.len() > 1).then_some(&member.features[..]);
        for features in [&[][..]].into_iter().chain(member.features.chunks(1)).chain(all) {
            compile(member, features, is_bare)?;
            println!("ok: {} builds with {features:?}{}", member.name, if is_bare { " and no std" } else { "" });
        }
    }
    let with_std = sandbox.libraries().find(|member| member.name == "move-assets").context("move-assets is gone")?;
    let is_caught = compile(with_std, &[], true).is_err_and(|error| error.to_string().contains(CLASH));
    ensure!(is_caught, "the check for no_std does not notice that move-assets uses std");
    Ok(())
}

pub(super) fn install(sandbox: &Sandbox) -> anyhow::Result<()> {
    let (copy, url) = sandbox.repository()?;
    let path = copy.join("crates/server-harness").display().to_string();
    let ways = [("path", path), ("git", url)];
    for (way, source) in &ways {
        let mut install = sandbox.cargo(&sandbox.folder);
        // Unoptimised, which builds several times faster from the same files.
        install.env("CARGO_PROFILE_DEV_OPT_LEVEL", "0").args(["install", "--quiet", "--debug", "--root", way]);
        shell::run(install.args([&format!("--{way}"), source, "server-harness"]))?;
    }
    let town = fs::read_to_string(copy.join("crates/server-harness/assets/town.map"))?;
    // A binary that reads from where it was built fails now.
    fs::remove_dir_all(copy)?;
    for (way, _) in ways {
        let run = |arguments: &[&str]| {
            let mut harness = Command::new(sandbox.folder.join(way).join("bin/server-harness"));
            shell::read(harness.current_dir(&sandbox.folder).env_remove("SUREFOOT_TOKEN").args(arguments))
        };
        let water = |map: &str| map.matches('W').count();
        ensure!(water(&run(&["map"])?) == water(&town), "installed by {way}, server-harness lacks its map");
        let served = run(&["serve", "--listen", "127.0.0.1:0", "--npcs", "10", "--seconds", "1"])?;
        ensure!(served.starts_with("listening on"), "installed by {way}, server-harness does not serve: {served}");
        println!("ok: server-harness, installed by {way}, serves its own map");
    }
    Ok(())
}
