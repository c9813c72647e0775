//! What cargo knows of the main workspace.

use std::path::{Path, PathBuf};

use anyhow::Context;
use serde_json::Value;

use crate::shell;

/// A crate of the workspace.
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) version: String,
    /// Without `default`.
    pub(crate) features: Vec<String>,
    pub(crate) is_published: bool,
    /// It is published, and is no program.
    pub(crate) is_library: bool,
}

pub(crate) fn members() -> anyhow::Result<Vec<Member>> {
    members_of(shell::root())
}

pub(crate) fn members_of(workspace: &Path) -> anyhow::Result<Vec<Member>> {
    let member = |package: &Value| {
        let is_published = package["publish"].is_null();
        let is_program = package["targets"].as_array()?.iter().any(|target| target["kind"][0] == "bin");
        Some(Member {
            name: package["name"].as_str()?.to_owned(),
            version: package["version"].as_str()?.to_owned(),
            features: package["features"].as_object()?.keys().filter(|&name| name != "default").cloned().collect(),
            is_published,
            is_library: is_published && !is_program,
        })
    };
    let members =
        metadata(workspace)?["packages"].as_array().and_then(|packages| packages.iter().map(member).collect());
    members.context("cannot read what `cargo metadata` printed")
}

/// The first file of every library, program, test and example.
pub(crate) fn crate_roots() -> anyhow::Result<Vec<PathBuf>> {
    let metadata = metadata(shell::root())?;
    let packages = metadata["packages"].as_array().context("cargo names no packages")?;
    let targets = packages.iter().filter_map(|package| package["targets"].as_array()).flatten();
    targets.map(|target| Ok(target["src_path"].as_str().context("a target has no file")?.into())).collect()
}

/// The build folder.
pub(crate) fn target() -> anyhow::Result<PathBuf> {
    Ok(metadata(shell::root())?["target_directory"].as_str().context("cargo names no build folder")?.into())
}

fn metadata(workspace: &Path) -> anyhow::Result<Value> {
    let text = shell::read(shell::cargo("metadata", workspace).args(["--no-deps", "--format-version", "1"]))?;
    Ok(serde_json::from_str(&text)?)
}
