//! Takes the release out of git history, twice: as it was, and with today's crates in the place of its own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;

use crate::history::{self, COMMIT};
use crate::shell;
use crate::workspace::{self, Member};

/// A workspace that is made from the release.
pub(super) struct Checkout {
    root: PathBuf,
}

pub(super) struct Release {
    pub(super) as_it_was: Checkout,
    /// Only the tests, examples and documents of its published crates are left. Its other crates are whole.
    pub(super) on_today: Checkout,
    pub(super) published: Vec<Member>,
}

impl Release {
    pub(super) fn unpack() -> anyhow::Result<Self> {
        let as_it_was = Checkout::new("compat-as-it-was")?;
        let on_today = Checkout::new("compat-on-today")?;
        let members = workspace::members_of(&as_it_was.root)?;
        let today = format!("path = \"{}/crates/", shell::root().display()).replace('\\', "/");
        let own = |path: &str| format!("version = \"{}\", path = \"{path}/", members[0].version);
        replace(&on_today.root.join("Cargo.toml"), &own(&crates_folder()), &today)?;
        replace(&on_today.folder_of("move-wasm").join("Cargo.toml"), &own(".."), &today)?;

        let published: Vec<_> = members.into_iter().filter(|member| member.is_published).collect();
        for member in &published {
            on_today.hollow_out(member, &today)?;
        }
        Ok(Self { as_it_was, on_today, published })
    }
}

/// Cargo tells packages apart by their paths within a workspace. Under `crates`, these would pass for today's.
pub(super) fn crates_folder() -> String {
    format!("crates-{COMMIT}")
}

impl Checkout {
    fn new(name: &str) -> anyhow::Result<Self> {
        let checkout = Self { root: shell::scratch(name)? };
        checkout.extract()?;
        checkout.share_dependencies()?;
        checkout.leave_out_internals()?;
        Ok(checkout)
    }

    /// It has its own programs and documents, but keeps what it compiles beside today's.
    pub(super) fn cargo(&self, subcommand: &str) -> anyhow::Result<Command> {
        let mut command = shell::cargo(subcommand, &self.root);
        command.env("CARGO_TARGET_DIR", self.target()).env("CARGO_BUILD_BUILD_DIR", workspace::target()?);
        // A later compiler may warn of more.
        command.env_remove("RUSTDOCFLAGS");
        Ok(command)
    }

    pub(super) fn target(&self) -> PathBuf {
        self.root.join("target")
    }

    pub(super) fn folder_of(&self, name: &str) -> PathBuf {
        self.root.join(crates_folder()).join(name)
    }

    fn extract(&self) -> anyhow::Result<()> {
        history::unpack(&self.root)?;
        fs::rename(self.root.join("crates"), self.root.join(crates_folder()))?;
        let manifest = self.root.join("Cargo.toml");
        replace(&manifest, "\"crates/", &format!("\"{}/", crates_folder()))?;
        replace(&manifest, ", \"xtask\"]", "]")?;
        replace(&manifest, "missing_docs = \"warn\"", "warnings = \"allow\"")
    }

    /// With today's versions and profiles, cargo finds other people's crates already built.
    fn share_dependencies(&self) -> anyhow::Result<()> {
        fs::copy(shell::root().join("Cargo.lock"), self.root.join("Cargo.lock"))?;
        let today = fs::read_to_string(shell::root().join("Cargo.toml"))?;
        let profiles = &today[today.find("[profile.").context("today's manifest has no profile")?..];
        let profiles: Vec<_> = profiles.lines().filter(|line| !line.starts_with("xtask")).collect();
        edit(&self.root.join("Cargo.toml"), |text| {
            Some(text.split_once("[profile.")?.0.to_owned() + &profiles.join("\n"))
        })
    }

    /// Some tests reach past the public API, where nothing is promised.
    fn leave_out_internals(&self) -> anyhow::Result<()> {
        // This one compares two of the release's own files.
        let net = self.folder_of("move-net");
        replace(&net.join("Cargo.toml"), "prost-build = \"0.14\"\nprotox = \"0.10\"\n", "")?;
        replace(&net.join("tests/codec.rs"), "#[test]\nfn generated_code_is_current", "#[cfg(false)]\nfn left_out")?;

        // These test only the hidden simulator.
        let harness = self.folder_of("server-harness");
        fs::remove_dir_all(harness.join("tests/movement"))?;

        // These talk to the server through two hidden modules, so they take the release's own along.
        let tests = harness.join("tests/server");
        for module in ["peer", "rogue"] {
            for file in shell::files_under(&tests)? {
                edit(&file, |text| {
                    Some(text.replace(&format!("server_harness::{module}"), &format!("crate::{module}")))
                })?;
            }
            fs::copy(harness.join(format!("src/{module}.rs")), tests.join(format!("{module}.rs")))?;
            edit(&tests.join("main.rs"), |text| Some(format!("{text}mod {module};\n")))?;
        }
        Ok(())
    }

    /// Makes a crate a user of today's crate of its name. Of its source, only the examples in the docs are left.
    fn hollow_out(&self, Member { name, features, .. }: &Member, today: &str) -> anyhow::Result<()> {
        let folder = self.folder_of(name);
        let manifest = folder.join("Cargo.toml");
        replace(&manifest, &format!("name = \"{name}\""), &format!("name = \"release-{name}\""))?;
        let dependency = format!("[dev-dependencies.{name}]\n{today}{name}\"\nfeatures = {features:?}\n");
        edit(&manifest, |text| Some(format!("{text}\n{dependency}")))?;

        let source = folder.join("src");
        let mut library = "#![doc = include_str!(\"../README.md\")]\n".to_owned();
        for file in shell::files_under(&source)? {
            let text = fs::read_to_string(&file)?;
            let comments: Vec<_> = text.lines().map(str::trim_start).filter(|line| line.starts_with("///")).collect();
            if comments.iter().any(|line| line.contains("```")) {
                let module = file.strip_prefix(&source)?.to_string_lossy().replace(['/', '\\', '.'], "_");
                library += &format!("{}\nmod {module} {{}}\n", comments.join("\n"));
            }
        }
        if source.join("main.rs").exists() {
            fs::remove_file(source.join("main.rs"))?;
        }
        Ok(fs::write(source.join("lib.rs"), library)?)
    }
}

fn replace(file: &Path, old: &str, new: &str) -> anyhow::Result<()> {
    edit(file, |text| text.contains(old).then(|| text.replace(old, new)))
}

fn edit(file: &Path, change: impl FnOnce(&str) -> Option<String>) -> anyhow::Result<()> {
    let text = fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    let changed = change(&text.replace("\r\n", "\n"));
    Ok(fs::write(file, changed.with_context(|| format!("{} is not as the release had it", file.display()))?)?)
}
